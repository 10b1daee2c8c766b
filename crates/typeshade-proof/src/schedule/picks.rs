//! Variables that take their values from one iteration: the best by some key, or the last that assigns them.
//!
//! Each iteration works on copies that start from the values before the loop, and offers them if it assigns them. The
//! offers are then reduced to one.

use smol_str::SmolStr;
use typeshade_analysis::accumulation::Accumulation;
use typeshade_analysis::counted::mirror;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::schedule::{ORDER, Reduce, Reducer};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, assign, construct, each_block, struct_type, type_name, when};
use typeshade_ir::{BinaryOp, Block, Expr, ExprKind, LocalId, LocalKind, Node, OrderedSet, Stmt, StmtKind, Type};

use super::Scheduler;
use crate::code;

pub struct Pick {
    pub variables: Vec<LocalId>,
    /// For an extreme: how a new key must compare to win, and the key of what the variables hold.
    pub test: Option<(BinaryOp, Expr)>,
}

/// The code that a pick adds around its loop.
pub struct Picked {
    pub before: Stmt,
    pub reducer: Reducer,
    pub after: Stmt,
}

fn assigned_variable(stmt: &Stmt) -> Option<(LocalId, &Expr)> {
    match &stmt.kind {
        StmtKind::Assign { target: Expr { kind: ExprKind::Local(local), .. }, op: None, value } => {
            Some((*local, value))
        }
        _ => None,
    }
}

/// The same element, whether its index is an `i32` or a `u32`.
fn without_index_casts(mut expr: Expr) -> Expr {
    expr.rewrite(&mut |part| {
        if let ExprKind::Index(_, index) = &mut part.kind {
            while let ExprKind::Convert(inner) = &mut index.kind
                && matches!(inner.ty, Type::I32 | Type::U32)
            {
                **index = inner.take();
            }
        }
    });
    expr
}

impl Scheduler<'_> {
    /// Each `if (key > best) { best = key; at = i }` whose variables the loop uses nowhere else.
    pub(super) fn extremes(&self, body: &Block, counter: LocalId) -> Vec<Pick> {
        let (declared, mut varying) = (code::declared(body), code::varying(self.effects, body));
        varying.insert(counter);
        let mut picks = Vec::new();
        code::each_stmt(body, &mut |stmt| picks.extend(self.extreme(stmt, body, &declared, &varying)));
        picks
    }

    fn extreme(
        &self,
        stmt: &Stmt,
        body: &Block,
        declared: &OrderedSet<LocalId>,
        varying: &OrderedSet<LocalId>,
    ) -> Option<Pick> {
        let StmtKind::If { condition, then, otherwise } = &stmt.kind else { return None };
        if !otherwise.is_empty() || Accumulation::of(stmt).is_some() || self.effects.is_observable(condition) {
            return None;
        }
        let assignments: Vec<(LocalId, &Expr)> = then.iter().filter_map(assigned_variable).collect();
        let variables: OrderedSet<LocalId> = assignments.iter().map(|(variable, _)| *variable).collect();
        let is_plain = then.iter().all(|it| assigned_variable(it).is_some() || matches!(it.kind, StmtKind::Let { .. }));
        let is_assigned_once = |variable: &LocalId| self.writes_of(body, *variable).len() == 1;
        if !is_plain
            || !variables.is_disjoint(declared)
            || !variables.iter().all(is_assigned_once)
            || code::written(self.effects, then) != variables
        {
            return None;
        }
        let reads = |node: Node<'_>| {
            let uses = code::uses_of(self.effects, node);
            uses.iter()
                .filter(|it| it.kind == UseKind::Read && it.root.local().is_some_and(|it| variables.contains(&it)))
                .count()
        };
        let all_reads: usize = body.iter().map(|stmt| reads(Node::Stmt(stmt))).sum();
        for test in code::conjuncts(condition) {
            let ExprKind::Binary(op, left, right) = &test.kind else { continue };
            for (comparison, new, held) in [(*op, left, right), (mirror(*op), right, left)] {
                let is_order = op.is_comparison() && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
                let holds_all = all_reads > 0 && reads(Node::Expr(held)) == all_reads;
                if !is_order || !holds_all || !self.is_steady(held, &(varying - &variables)) {
                    continue;
                }
                let mut afterwards = (**held).clone();
                assignments.iter().for_each(|(variable, value)| code::replace_in(&mut afterwards, *variable, value));
                if self.is_same_value(afterwards, (**new).clone(), body) {
                    return Some(Pick {
                        variables: variables.into_iter().collect(),
                        test: Some((comparison, (**held).clone())),
                    });
                }
            }
        }
        None
    }

    /// Whether two expressions at one point of `body` are the same, once its constants are written out.
    fn is_same_value(&self, left: Expr, right: Expr, body: &Block) -> bool {
        let constants = self.constants_in(body);
        let resolved = |expr: &Expr| without_index_casts(self.written_out(expr, &constants));
        left.is_same(&right) || resolved(&left).is_same(&resolved(&right))
    }

    /// The declarations, at any depth, whose value is the same wherever `body` reads it.
    pub(super) fn constants_in(&self, body: &[Stmt]) -> Block {
        let (written, mut constants) = (code::written(self.effects, body), Block::new());
        code::each_stmt(body, &mut |stmt| match &stmt.kind {
            StmtKind::Let { local, init: Some(value) }
                if !written.contains(local) && self.is_steady(value, &written) =>
            {
                constants.push(stmt.clone());
            }
            _ => {}
        });
        constants
    }

    /// Makes `body`, the iteration with this `number`, offer its values.
    pub(super) fn write_pick(&mut self, pick: &Pick, body: &mut Block, number: &Expr, origin: Span) -> Picked {
        let mut key = pick.test.as_ref().map(|(_, key)| key.clone());
        let is_key = |variable: &LocalId| key.as_ref().is_some_and(|key| key.kind == ExprKind::Local(*variable));
        let payload: Vec<LocalId> = pick.variables.iter().copied().filter(|it| !is_key(it)).collect();
        let in_key = pick.variables.iter().copied().find(is_key);
        let mut fields: Vec<(SmolStr, Type)> = vec![("order".into(), Type::U32)];
        fields.extend(
            key.iter().map(|key| (in_key.map_or("key".into(), |it| self.function[it].name.clone()), key.ty.clone())),
        );
        let first_payload = fields.len() as u32;
        fields.extend(payload.iter().map(|&it| (self.function[it].name.clone(), self.function[it].ty.clone())));
        let name = format!("{}_pick", self.function[pick.variables[0]].name);
        let ty = struct_type(type_name(&name, ""), fields);
        let variable = self.local(&name, ty.clone(), LocalKind::Let);
        let offer = self.read(variable);

        let (mut copies, mut values) = (OrderedSet::default(), Vec::new());
        let mut declarations = Block::new();
        for &original in &pick.variables {
            let copy = self.copy_of(original);
            code::replace(body, original, &self.read(copy));
            let is_read = key.as_ref().is_some_and(|key| key.mentions(original));
            key.iter_mut().for_each(|key| code::replace_in(key, original, &self.read(copy)));
            declarations
                .push(Stmt::new(StmtKind::Let { local: copy, init: is_read.then(|| self.read(original)) }, origin));
            values.extend(payload.contains(&original).then(|| self.read(copy)));
            copies.insert(copy);
        }
        let offering = assign(&offer, construct(ty, [number.plus(1)].into_iter().chain(key).chain(values)));
        each_block(body, &mut |block| {
            let assigns = |stmt: &Stmt| {
                code::is_simple(stmt) && !code::written(self.effects, std::slice::from_ref(stmt)).is_disjoint(&copies)
            };
            let mut positions: Vec<usize> = (0..block.len()).rev().filter(|&it| assigns(&block[it])).collect();
            // An extreme's variables are assigned together. A last value may be followed by a jump at any point.
            positions.truncate(if pick.test.is_some() { 1 } else { usize::MAX });
            for position in positions {
                block.insert(position + 1, offering.clone().located(block[position].origin));
            }
        });
        body.splice(0..0, declarations);

        let places =
            in_key.into_iter().map(|it| (it, first_payload - 1)).chain(payload.into_iter().zip(first_payload..));
        let takes = places.map(|(original, field)| assign(self.read(original), offer.clone().field(field)));
        Picked {
            before: Stmt::new(StmtKind::Let { local: variable, init: None }, origin),
            reducer: Reducer { variable, how: Reduce::Pick(pick.test.as_ref().map(|(comparison, _)| *comparison)) },
            after: when(offer.clone().field(ORDER).above(0), takes).located(origin),
        }
    }
}
