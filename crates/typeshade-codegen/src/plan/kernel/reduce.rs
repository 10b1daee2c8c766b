//! A loop that reduces, in the order of the dialect's tree.
//!
//! A block of 256 slots is folded by halves. With `lanes` invocations to a block, each holds the slots that are `lanes`
//! apart, which are exactly those that the strides from 128 down to `lanes` bring together. It folds them by itself,
//! and only the smaller strides go through workgroup memory.
//!
//! One buffer holds the results of all levels, the last level's first. So the total is always its first element.

mod level;
mod subgroups;

use typeshade_analysis::schedule::{Reduce, Reducer, WORKGROUP_MEMORY};
use typeshade_ir::build::{Builder, Callee, Operand, builtin, construct, returning, rewrite, struct_type, type_name};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{Resource, Workgroups};
use typeshade_ir::{
    Access, BinaryOp, Block, Builtin, Expr, ExprKind, GlobalKind, Length, LocalId, LocalKind, Root, Scalar, Type,
};

use self::level::Level;
use super::iteration::{BoundLoop, LIGHT_RUN};
use super::state::Total;
use super::{Looped, Planner};
use crate::helpers::Helpers;
use crate::legalize::floats;
use crate::plan::draft::{DraftTuned, TreeLevel, global_of, values};

const BLOCK: u32 = 256;

/// The lanes of a block whose order is free. Fewer leave less to do in workgroup memory.
const FREE_LANES: u32 = 8;

/// Enough for any count of 32 bits.
const LEVELS: usize = 4;

/// What the passes of one loop's levels share.
#[derive(Clone)]
struct Tree {
    /// A slot: the one reduced variable, or a struct of them all.
    slot: Type,
    identity: Expr,
    combine: Callee,
    /// A variable that `combine` needs to be 0, in a way that no driver can foresee.
    hidden_zero: Option<Expr>,
    workgroup: u32,
    shared: Expr,
    results: Expr,
}

impl Planner<'_> {
    pub(super) fn reduce(&mut self, mut bound: BoundLoop) {
        let (looped, reductions) = (bound.looped, &bound.looped.step.reducers);
        let slot = self.slot_type(&bound.name, "Totals", reductions.iter().map(|it| it.variable));
        let stride = layout::stride(&slot, Space::Storage);
        let scratch =
            Resource::Scratch { name: "totals".into(), stride, length: Some(looped.value("totals")), zeroed: false };
        let resource = self.draft.resource(scratch);
        let tree = self.tree(&bound.name, reductions, slot, resource);

        let preloads = self.preloads(&bound);
        let mut code = self.begin_iteration(&bound, preloads.role(), tree.slot.clone());
        for reduction in reductions {
            let identity = reduction.how.identity(&self.source.function[reduction.variable].ty);
            code.redeclare(reduction.variable, LocalKind::Let, identity);
        }
        let result = pack(&tree.slot, reductions.iter().map(|reduction| code.read(reduction.variable)));
        let mut body = preloads.apply(looped, &mut code, looped.step.body.clone());
        self.skip_identities(&mut body, |operand| reductions.iter().any(|it| operand == Root::Local(it.variable)));
        let body = self.finish_iteration(code, body, Some(result), &mut bound);
        let iteration = self.loading_iteration(&bound, &preloads, &body);
        let light_lanes = tree.workgroup.min(BLOCK / LIGHT_RUN);
        let is_free = !reductions.iter().any(|it| it.how.rounds(&self.source.function[it.variable].ty));
        let first = Level {
            name: bound.name.clone(),
            slot: &|number| iteration.call([number]),
            whole: &|numbers, code| {
                let (loads, arguments) = preloads.load(&bound, numbers, code);
                (loads, arguments.into_iter().map(|arguments| body.call(arguments)).collect())
            },
            count: bound.count.clone(),
            output: bound.binder.value(&looped.value("output")),
            lanes: match self.is_light(looped) {
                true if is_free => light_lanes.min(FREE_LANES),
                true => light_lanes,
                false => tree.workgroup,
            },
            is_free: is_free && self.is_light(looped),
        };
        let comment =
            format!("{}: runs the iterations, and folds each block of {BLOCK} by halves.", self.title(looped));
        let entry = self.level(looped, &tree, &first, false);
        let pass = self.draft.add_pass(entry, Some(bound.iterations(iteration.clone())), comment);
        self.draft.passes[pass].level = Some(tree.described(&first, None));
        let workgroups = Workgroups::Count { count: looped.value("count"), per: tree.per_workgroup(first.lanes) };
        self.draft.dispatch_loop(pass, workgroups, bound.width.clone());
        if self.source.may_use_features && subgroups::can_shuffle(&tree.slot) && tree.workgroup == BLOCK {
            let entry = self.level(looped, &tree, &first, true);
            let text = format!(
                "{}, where the device has subgroups: the same, with the last halves in those.",
                self.title(looped)
            );
            self.draft.add_tuned(DraftTuned { cooperates: true, ..DraftTuned::new(entry) }, text);
        }

        self.fold_levels(looped, &bound.name, &tree, light_lanes);
        self.totals.extend((0..).zip(reductions).map(|(field, reduction)| Total {
            reducer: *reduction,
            resource,
            element: tree.slot.clone(),
            field: (reductions.len() > 1).then_some(field),
            count: looped.value("count"),
        }));
    }

    /// Makes each `min` and `max` with an operand in a slot pass over a NaN, which is their identity.
    pub(super) fn skip_identities(&mut self, code: &mut Block, is_slot: impl Fn(Root) -> bool) {
        let helpers = Helpers::default();
        rewrite(code, |expr| {
            if matches!(&expr.kind, ExprKind::Builtin(_, args) if args.iter().filter_map(Expr::root).any(&is_slot)) {
                floats::skip_nan(&helpers, expr);
            }
        });
        helpers.add_to(&mut self.unit.module);
    }

    /// `fn(left, right)`, for slots with one value for each of `hows`. A driver may regroup its steps.
    pub(super) fn combine_function(
        &mut self,
        owner: &str,
        slot: &Type,
        hows: impl ExactSizeIterator<Item = Reduce>,
    ) -> Callee {
        let mut code = Builder::new(format!("{owner}_combine"), slot.clone());
        let [left, right] = ["left", "right"].map(|name| unpack(&code.param(name, slot.clone()), hows.len()));
        let combined = hows.zip(left.into_iter().zip(right)).map(|(how, (left, right))| how.apply(left, right));
        let mut body = vec![returning(pack(slot, combined))];
        self.skip_identities(&mut body, |_| true);
        code.extend(body);
        self.unit.add_function(code)
    }

    /// Has the host compute how many values each further level takes, which is 0 once one is left, and where each
    /// level's results go.
    pub(super) fn size_levels(&mut self, looped: Looped, mut count: Expr) {
        let mut results = Vec::new();
        for level in 1..=LEVELS {
            let blocks = self.host.code.constant(&format!("blocks{level}"), count.clone().over_rounding_up(BLOCK));
            if level < LEVELS {
                let name = format!("count{}", level + 1);
                count = self.host.output(looped.value(&name), &name, (&blocks).above(1).choose(&blocks, 0));
            }
            results.push(blocks);
        }
        let mut end = 0.expr();
        for (level, blocks) in (1..LEVELS + 1).zip(results).rev() {
            end = self.host.output(looped.value(&output_name(level)), &output_name(level), end).plus(blocks);
        }
        self.host.output(looped.value("totals"), "totals", end);
    }

    fn fold_levels(&mut self, looped: Looped, owner: &str, tree: &Tree, lanes: u32) {
        let name = format!("{owner}_fold");
        let ty =
            struct_type(type_name(&name, "Args"), ["count", "input", "output"].map(|name| (name.into(), Type::U32)));
        let mut resource_of = |level: usize| {
            let names = [format!("count{level}"), output_name(level - 1), output_name(level)];
            (level, self.draft.resource(values(&ty, Space::Uniform, names.map(|name| looped.value(&name)))))
        };
        let resources: Vec<(usize, usize)> = (2..=LEVELS).map(&mut resource_of).collect();
        let args = self.draft.bind(self.unit, "level", ty, GlobalKind::Uniform, resources[0].1);
        let slot = |number: Expr| (&tree.results).element(args.clone().field(1).plus(number));
        let whole = |numbers: &[Expr], _: &mut Builder| (Block::new(), numbers.iter().cloned().map(slot).collect());
        let level = Level {
            name,
            slot: &slot,
            whole: &whole,
            count: args.clone().field(0),
            output: args.clone().field(2),
            lanes,
            is_free: false,
        };
        let entry = self.level(looped, tree, &level, false);
        let comment = format!("{}: folds the results of the level before, until one is left.", self.title(looped));
        let pass = self.draft.add_pass(entry, None, comment);
        self.draft.passes[pass].level = Some(tree.described(&level, Some(args.clone().field(1))));
        for (level, resource) in resources {
            self.draft.rebound.insert((self.draft.steps.len(), global_of(&args)), resource);
            let count = looped.value(&format!("count{level}"));
            self.draft.dispatch(pass, Workgroups::Count { count, per: tree.per_workgroup(lanes) });
        }
    }

    /// The type of the one variable, or a struct of them all.
    pub(super) fn slot_type(
        &self,
        owner: &str,
        noun: &str,
        variables: impl ExactSizeIterator<Item = LocalId> + Clone,
    ) -> Type {
        let mut variables = variables.map(|variable| &self.source.function[variable]);
        match (variables.len(), variables.clone().next()) {
            (1, Some(only)) => only.ty.clone(),
            _ => struct_type(type_name(owner, noun), (&mut variables).map(|it| (it.name.clone(), it.ty.clone()))),
        }
    }

    pub(super) fn bind_totals(&mut self, resource: usize, slot: &Type, access: Access) -> Expr {
        let ty = Type::array(slot.clone(), Length::Runtime);
        self.draft.bind(self.unit, "totals", ty, |slot| GlobalKind::Storage(slot, access), resource)
    }

    fn tree(&mut self, owner: &str, reductions: &[Reducer], slot: Type, resource: usize) -> Tree {
        let type_of = |reduction: &Reducer| &self.source.function[reduction.variable].ty;
        let rounds = |reduction: &Reducer| {
            reduction.how.rounds(type_of(reduction)) && type_of(reduction).scalar() == Some(Scalar::F32)
        };
        let hidden_zero =
            reductions.iter().any(rounds).then(|| self.unit.add_global("zero", Type::U32, GlobalKind::Private(None)));
        let mut code = Builder::new(format!("{owner}_combine"), slot.clone());
        let operands = ["left", "right"].map(|name| code.param(name, slot.clone()));
        let parts = (0..).zip(reductions).map(|(field, reduction)| {
            let [left, right] = operands.clone().map(|slot| {
                let value = if reductions.len() > 1 { slot.field(field) } else { slot };
                hidden_zero.as_ref().filter(|_| rounds(reduction)).into_iter().fold(value, hide)
            });
            reduction.how.apply(left, right)
        });
        let mut body = vec![returning(pack(&slot, parts))];
        self.skip_identities(&mut body, |_| true);
        code.extend(body);
        let combine = self.unit.add_function(code);
        if hidden_zero.is_some() {
            let text =
                "Flipping no bit keeps a driver from regrouping the steps, or fusing one with a product.".to_owned();
            self.draft.comments.push(crate::Comment { above: Some(combine.id), text });
        }

        let fitting = (WORKGROUP_MEMORY / layout::stride(&slot, Space::Storage)).clamp(1, BLOCK.into());
        let workgroup = 1 << fitting.ilog2();
        Tree {
            identity: pack(&slot, reductions.iter().map(|reduction| reduction.how.identity(type_of(reduction)))),
            shared: self.unit.add_global(
                "slots",
                Type::array(slot.clone(), Length::Fixed(workgroup)),
                GlobalKind::Workgroup,
            ),
            results: self.bind_totals(resource, &slot, Access::ReadWrite),
            slot,
            combine,
            hidden_zero,
            workgroup,
        }
    }
}

impl Tree {
    fn described(&self, level: &Level, input: Option<Expr>) -> TreeLevel {
        let Self { identity, combine, results, .. } = self.clone();
        TreeLevel { count: level.count.clone(), identity, combine, results, input, output: level.output.clone() }
    }

    const fn per_workgroup(&self, lanes: u32) -> u32 {
        self.workgroup / lanes * BLOCK
    }
}

fn output_name(level: usize) -> String {
    if level == 1 { "output".to_owned() } else { format!("output{level}") }
}

/// A slot, from one value for each variable.
pub fn pack(slot: &Type, parts: impl Iterator<Item = Expr>) -> Expr {
    match <[Expr; 1]>::try_from(parts.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(parts) => construct(slot.clone(), parts),
    }
}

/// The values in a slot of `count` variables.
pub fn unpack(slot: &Expr, count: usize) -> Vec<Expr> {
    if count == 1 { vec![slot.clone()] } else { (0..count as u32).map(|field| slot.clone().field(field)).collect() }
}

/// The same floats, by way of their bits.
fn hide(value: Expr, zero: &Expr) -> Expr {
    let ty = value.ty.clone();
    let (words, zero) = match ty {
        Type::Vector(_, size) => {
            (Type::Vector(Scalar::U32, size), construct(Type::Vector(Scalar::U32, size), [zero.clone()]))
        }
        _ => (Type::U32, zero.clone()),
    };
    builtin(Builtin::Bitcast, ty, [builtin(Builtin::Bitcast, words, [value]).op(BinaryOp::BitXor, zero)])
}
