//! The statements around the loops. The host runs what it can. From the first one that needs the device, a pass of one
//! invocation runs those that matter there, and the host still repeats the ones that it is able to.

use std::ops::Range;

use typeshade_analysis::kernel::Role;
use typeshade_ir::build::{Builder, Operand, assign, construct};
use typeshade_ir::plan::{MAX_ITERATIONS, MAX_WORKGROUPS, Workgroups};
use typeshade_ir::{Access, Expr, LocalKind, Node, OrderedSet, Root, Scalar, StmtKind, Type};

use super::binder::Needs;
use super::source::{range_nodes, trip_count};
use super::{Looped, Planner, WORKGROUPS_FIELD};
use crate::plan::single::RESULT;
use crate::plan::unit::EntryBuilder;

/// The fields of the state that hold a loop's range.
#[derive(Clone, Copy)]
pub struct DeviceRange {
    pub start: u32,
    pub count: u32,
}

impl Planner<'_> {
    /// Plans the statements before the loop `next`, or after the last. Gives the range of `next`, if only the device
    /// can know it.
    pub(super) fn statements(&mut self, mut run: Range<usize>, next: Option<Looped>) -> Option<DeviceRange> {
        let source = self.source;
        while !run.is_empty() && source.touches[run.start].suits_host(|variable| self.is_on_host(variable)) {
            self.host.statement(run.start);
            run.start += 1;
        }
        // The host waits for the device only to give the result.
        let mut lost: OrderedSet<Root> = self.on_device.keys().copied().filter(|_| next.is_some()).collect();
        let mut repeated = Vec::new();
        for statement in run.clone() {
            let touches = &source.touches[statement];
            if touches.suits_host(|variable| !lost.contains(&variable)) {
                repeated.push(statement);
            } else {
                lost.extend(&touches.written);
            }
        }
        let is_written = |variable: &Root| run.clone().any(|it| source.touches[it].written.contains(variable));
        let saved = lost.iter().copied().filter(|it| is_written(it) && source.is_used_from(run.end, *it));
        let saved: Vec<Root> = saved.collect();
        let ranged =
            next.filter(|it| !source.touches(range_nodes(&it.proof.range)).suits_host(|it| !lost.contains(&it)));

        let (fields, range) = self.run_on_device(run.clone(), &saved, ranged);
        if next.is_some() || source.function.result != Type::Void {
            let used = repeated.iter().flat_map(|&statement| &source.touches[statement].used);
            let used_later = source.touches.get(run.end).filter(|_| next.is_none()).into_iter().flat_map(|it| &it.used);
            self.fetch(&used.chain(used_later.filter(|it| !saved.contains(it))).copied().collect::<Vec<_>>());
            repeated.into_iter().for_each(|statement| self.host.statement(statement));
        }
        self.totals.retain(|total| !saved.contains(&Root::Local(total.variable)));
        self.on_device.extend(saved.into_iter().zip(fields));
        range
    }

    /// Gives the field of the state that each of `saved` is left in.
    fn run_on_device(
        &mut self,
        run: Range<usize>,
        saved: &[Root],
        ranged: Option<Looped>,
    ) -> (Vec<u32>, Option<DeviceRange>) {
        let source = self.source;
        let header: Vec<Node> = ranged.iter().flat_map(|looped| range_nodes(&looped.proof.range)).collect();
        let mut wanted = source.touches(header.iter().copied()).used;
        wanted.extend(saved);
        let kept = source.slice(run.clone(), wanted, |statement| source.facts.roles[statement] == Role::Store);
        if kept.is_empty() && ranged.is_none() {
            return (Vec::new(), None);
        }
        self.call_host(run.start);

        let field_for = |variable: &Root| (source.name(*variable).clone(), source.type_of(*variable).clone());
        let fields: Vec<u32> = saved.iter().map(field_for).map(|(name, ty)| self.add_state_field(&name, ty)).collect();
        let range = ranged.map(|looped| DeviceRange {
            start: self.add_state_field("start", looped.proof.range.start.ty.clone()),
            count: self.add_state_field("count", Type::U32),
        });
        let name =
            format!("{}_{}", source.function.name, if run.end < self.last_loop() { "prepare" } else { "stores" });
        let statements = || kept.iter().map(|&statement| &source.function.body[statement]);
        let nodes = || statements().map(Node::Stmt).chain(header.iter().copied());
        let (mut touches, guarded) = (source.touches(nodes()), self.guarded_arrays(nodes()));
        let is_declared_here = |variable: &Root| {
            statements().any(|stmt| matches!(stmt.kind, StmtKind::Let { local, .. } if Root::Local(local) == *variable))
        };
        touches.used.retain(|variable| !is_declared_here(variable));
        let totals = self.totals.iter().filter(|total| touches.used.contains(&Root::Local(total.variable)));
        let totals: Vec<_> = totals.cloned().collect();
        let mut binder = self.binder(
            &name,
            &touches,
            Needs {
                values: totals.iter().map(|total| (total.count.clone(), "count", Type::U32)).collect(),
                state: (!fields.is_empty() || range.is_some()).then_some(Access::ReadWrite),
                guarded,
                ..Needs::default()
            },
        );

        let origin = statements().next().map(|stmt| stmt.origin).or(ranged.map(|looped| looped.facts.header));
        let mut entry =
            EntryBuilder::new(Builder::inside(source.function, name, Type::Void), 1, origin.unwrap_or_default());
        let code = &mut entry.code;
        for &variable in &touches.used {
            if touches.written.contains(&variable) || totals.iter().any(|it| Root::Local(it.variable) == variable) {
                binder.copy_to_local(variable, LocalKind::Let, code);
            }
        }
        for of_loop in totals.chunk_by(|left, right| left.resource == right.resource) {
            let result = self.bind_totals(of_loop[0].resource, &of_loop[0].element, Access::Read).element(0);
            for total in of_loop {
                let value = total.field.map_or(result.clone(), |field| result.clone().field(field));
                let mut combining = vec![total.combining(code.read(total.variable), value, binder.value(&total.count))];
                self.skip_identities(&mut combining, |_| true);
                code.extend(combining);
            }
        }
        code.extend(statements().cloned());
        for (variable, &field) in saved.iter().zip(&fields) {
            if let Root::Local(local) = *variable {
                code.push(assign(binder.state_field(field), code.read(local)));
            }
        }
        if let Some((looped, fields)) = ranged.zip(range) {
            let range = &looped.proof.range;
            let (start, bound) = (code.constant("start", &range.start), code.constant("bound", &range.bound));
            let count = code.constant("count", trip_count(range, &start, &bound).at_most(MAX_ITERATIONS));
            let workgroups = code.constant("groups", (&count).over_rounding_up(self.shape(looped).per_workgroup()));
            let grid = grid(workgroups, code);
            code.push(assign(binder.state_field(WORKGROUPS_FIELD), grid));
            code.push(assign(binder.state_field(fields.start), start));
            code.push(assign(binder.state_field(fields.count), count));
        }
        binder.bind(&mut code.function, self.unit);
        let what = if ranged.is_some() { "the range of a loop" } else { "statements outside the loops" };
        let comment = format!("`{}`: {what}, in one invocation.", source.function.display_name);
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::One);
        (fields, range)
    }

    /// One past the position of the last loop.
    fn last_loop(&self) -> usize {
        self.source.facts.loops.last().map_or(0, |looped| looped.statement + 1)
    }

    /// `statement` is the `return`, or the end of the body.
    pub(super) fn return_result(&mut self, statement: usize) {
        let source = self.source;
        if let Some(StmtKind::Return(Some(result))) = source.function.body.get(statement).map(|stmt| &stmt.kind)
            && result.ty != Type::Void
        {
            let touches = &source.touches[statement];
            self.fetch(&touches.used.iter().copied().collect::<Vec<_>>());
            self.host.admit(touches);
            self.host.output(RESULT, "result", result.clone());
            self.draft.result = Some(RESULT);
        }
        self.call_host(usize::MAX);
    }
}

/// [`typeshade_ir::plan::grid`], on the device.
fn grid(workgroups: Expr, code: &mut Builder) -> Expr {
    let rows = code.constant("rows", (&workgroups).over_rounding_up(MAX_WORKGROUPS).at_least(1));
    let columns = workgroups.plus(&rows).minus(1).over(&rows);
    construct(Type::Vector(Scalar::U32, 3), [columns, rows, 1.expr()])
}
