//! The statements around the loops. The host runs what it can. From the first one that needs the device, a pass of one
//! invocation runs those that matter there, and the host still repeats the ones that it is able to.

use std::ops::Range;

use typeshade_ir::build::{Builder, Operand, assign, construct};
use typeshade_ir::plan::{MAX_ITERATIONS, MAX_WORKGROUPS, Resource, Workgroups};
use typeshade_ir::{Access, Expr, GlobalKind, LocalId, LocalKind, Node, OrderedSet, Root, Scalar, Stmt, Type};

use super::binder::{Binder, Needs};
use super::state::Total;
use super::{Looped, Planner};
use crate::plan::single::RESULT;
use crate::plan::unit::EntryBuilder;

/// What follows a run of statements.
#[derive(Clone, Copy)]
pub enum Next<'a> {
    Loop(Looped<'a>),
    /// More host code.
    Host,
    /// A place where two ways meet or part. These variables must be in the state, and no total may be left over.
    Jump(&'a [Root]),
    /// The end of the function, where the host may wait for the device.
    Result,
}

/// The fields of the state that hold a loop's range.
#[derive(Clone, Copy)]
pub struct DeviceRange {
    pub start: u32,
    pub count: u32,
    /// The resource with the extents of its dispatch.
    pub extents: usize,
}

impl Planner<'_> {
    /// Plans the statements at these positions. Gives the range of the next loop, if only the device can know it.
    pub(super) fn statements(&mut self, mut run: Range<usize>, next: Next<'_>) -> Option<DeviceRange> {
        let (source, mut lost) = (self.source, self.lost());
        while !run.is_empty() && source.touches[run.start].suits_host(|variable| !lost.contains(&variable)) {
            self.host.statement(run.start);
            run.start += 1;
        }
        let is_written = |variable: &Root| run.clone().any(|it| source.touches[it].written.contains(variable));
        let is_last = matches!(next, Next::Result);
        if is_last {
            lost.retain(|variable| source.is_container(*variable) && is_written(variable));
        }
        let mut repeated = Vec::new();
        for position in run.clone() {
            let touches = &source.touches[position];
            if touches.suits_host(|variable| !lost.contains(&variable)) {
                repeated.push(position);
            } else {
                lost.extend(&touches.written);
            }
        }
        let wants_total = |variable: Root| match next {
            Next::Loop(looped) => self.inputs(looped).used.contains(&variable),
            Next::Jump(_) => true,
            Next::Host | Next::Result => false,
        };
        let is_changed = |it: &Root| is_written(it) || (self.has_total(*it) && wants_total(*it));
        let mut saved: OrderedSet<Root> = lost.iter().copied().filter(is_changed).collect();
        if let Next::Jump(variables) = next {
            saved.extend(variables.iter().filter(|&it| !self.on_device.contains_key(it)));
        }
        saved.retain(|&variable| source.is_used_from(run.end, variable) && !source.is_container(variable));
        let ranged = match next {
            Next::Loop(looped) if looped.step.is_plain() && looped.step.levels.len() == 1 => {
                Some(looped).filter(|&it| !source.touches(header(it)).suits_host(|variable| !lost.contains(&variable)))
            }
            _ => None,
        };

        let host_repeats = !is_last || source.facts.schedule.result.is_some();
        let is_on_host = |position: &usize| host_repeats && repeated.contains(position);
        let logs = |position: &usize| source.records_console && source.touches[*position].logs && !is_on_host(position);
        let logged: Vec<usize> = run.clone().filter(logs).collect();
        let (fields, range) = self.run_on_device(run.clone(), &logged, &saved, ranged, is_last);
        if is_last && source.facts.schedule.result.is_some() {
            let used = repeated.iter().flat_map(|&position| &source.touches[position].used);
            let in_result = source.touches[run.end].used.iter().filter(|&it| !saved.contains(it));
            self.fetch(&used.chain(in_result).copied().collect());
        }
        if host_repeats {
            repeated.into_iter().for_each(|position| self.host.statement(position));
        }
        self.totals.retain(|total| !saved.contains(&total.variable()) && !matches!(next, Next::Jump(_)));
        self.on_device.extend(saved.into_iter().zip(fields));
        range
    }

    /// Gives the field of the state that each of `saved` is left in. The statements at `logged` run for what they print.
    fn run_on_device(
        &mut self,
        run: Range<usize>,
        logged: &[usize],
        saved: &OrderedSet<Root>,
        ranged: Option<Looped>,
        is_last: bool,
    ) -> (Vec<u32>, Option<DeviceRange>) {
        let source = self.source;
        let header: Vec<Node> = ranged.into_iter().flat_map(header).collect();
        let wanted = &source.touches(header.iter().copied()).used | saved;
        let kept = source.slice(run.clone(), wanted, |it| source.touches[it].stores() || logged.contains(&it));
        if kept.is_empty() && saved.is_empty() && ranged.is_none() {
            return (Vec::new(), None);
        }
        self.call_host(run.start);

        // At the end the host reads the values from before this pass too, so those must stay.
        let fields = saved.iter().map(|&it| if is_last { self.new_field_for(it) } else { self.home_of(it) });
        let fields: Vec<u32> = fields.collect();
        let range = ranged.map(|looped| self.device_range(looped));
        let name = format!("{}_{}", source.function.name, if is_last { "stores" } else { "prepare" });
        let statements: Vec<&Stmt> = kept.iter().filter_map(|&position| source.statements[position]).collect();
        let nodes = || statements.iter().map(|stmt| Node::Stmt(stmt)).chain(header.iter().copied());
        let mut touches = source.touches(nodes());
        touches.used.extend(saved);
        touches.used.retain(|&variable| source.is_declared_before(run.start, variable));
        let totals: Vec<Total> =
            self.totals.iter().filter(|it| touches.used.contains(&it.variable())).cloned().collect();
        let pushed = source.facts.pushed.iter().copied().filter(|&it| touches.written.contains(&Root::Local(it)));
        let pushed: Vec<LocalId> = pushed.collect();
        let needs = Needs {
            values: totals.iter().map(|total| (total.count.clone(), "count".into(), Type::U32)).collect(),
            state: (!fields.is_empty() || range.is_some() || !pushed.is_empty()).then_some(Access::ReadWrite),
            guarded: self.guarded_arrays(nodes()),
            filled: pushed.clone(),
            ..Needs::default()
        };
        let mut binder = self.binder(&name, &touches, needs);
        for array in pushed {
            let length = binder.state_field(self.on_device[&Root::Local(array)]);
            self.push_at(array, &length, &mut binder);
        }

        let origin = statements.first().map(|stmt| stmt.origin).or(ranged.map(|looped| looped.step.header()));
        let code = Builder::inside(source.function, name, Type::Void);
        let mut entry = EntryBuilder::new(code, 1, origin.unwrap_or(source.function.origin));
        let code = &mut entry.code;
        for &variable in &touches.used {
            if touches.written.contains(&variable) || saved.contains(&variable) || self.has_total(variable) {
                binder.copy_to_local(variable, LocalKind::Let, code);
            }
        }
        self.combine_totals(&totals, &binder, code);
        code.extend(statements.into_iter().cloned());
        for (variable, &field) in saved.iter().zip(&fields) {
            code.extend(variable.local().map(|local| assign(binder.state_field(field), code.read(local))));
        }
        if let Some((looped, fields)) = ranged.zip(range) {
            self.store_range(looped, fields, &binder, code);
        }
        binder.bind(&mut code.function, self.unit);
        let what = if ranged.is_some() { "the range of a loop" } else { "statements outside the loops" };
        let comment = format!("`{}`: {what}, in one invocation.", source.function.display_name);
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::One);
        (fields, range)
    }

    pub(super) fn combine_totals(&mut self, totals: &[Total], binder: &Binder, code: &mut Builder) {
        for of_loop in totals.chunk_by(|left, right| left.resource == right.resource) {
            let result = self.bind_totals(of_loop[0].resource, &of_loop[0].element, Access::Read).element(0);
            for total in of_loop {
                let value = total.field.map_or(result.clone(), |field| result.clone().field(field));
                let variable = code.read(total.reducer.variable);
                let mut combining = vec![total.combining(variable, value, binder.value(&total.count))];
                self.skip_identities(&mut combining, |_| true);
                code.extend(combining);
            }
        }
    }

    fn device_range(&mut self, looped: Looped) -> DeviceRange {
        let extents = Resource::Scratch { name: "extents".into(), stride: 16, length: None, zeroed: true };
        let extents = self.draft.widest.unwrap_or_else(|| self.draft.resource(extents));
        self.draft.widest = Some(extents);
        let start = self.add_state_field("start", looped.step.levels[0].range.start.ty.clone());
        DeviceRange { start, count: self.add_state_field("count", Type::U32), extents }
    }

    /// The extents are those that [`typeshade_ir::plan::grid`] gives, and the width of the widest loop so far.
    fn store_range(&mut self, looped: Looped, fields: DeviceRange, binder: &Binder, code: &mut Builder) {
        let (range, ty) = (&looped.step.levels[0].range, Type::Vector(Scalar::U32, 4));
        let (start, bound) = (code.constant("start", &range.start), code.constant("bound", &range.bound));
        let count = code.constant("count", range.count_between(&start, &bound).at_most(MAX_ITERATIONS));
        let groups = code.constant("groups", self.workgroups_for(looped, &count));
        let rows = code.constant("rows", (&groups).over_rounding_up(MAX_WORKGROUPS).at_least(1));
        let columns = groups.plus(&rows).minus(1).over(&rows);
        let kind = |slot| GlobalKind::Storage(slot, Access::ReadWrite);
        let extents = self.draft.bind(self.unit, "extents", ty.clone(), kind, fields.extents);
        let width = looped.step.in_order.as_ref().map_or(count.clone(), |in_order| in_order.choose(1, &count));
        let widest: Expr = (&extents).component(3).at_least(width);
        code.push(assign(extents, construct(ty, [columns, rows, 1.expr(), widest])));
        code.push(assign(binder.state_field(fields.start), start));
        code.push(assign(binder.state_field(fields.count), count));
    }

    /// Plans the statements at the end of the function, and its result.
    pub(super) fn return_result(&mut self, run: Range<usize>) {
        let (source, position) = (self.source, run.end);
        self.keep_result(run.clone());
        self.statements(run, Next::Result);
        if let Some(result) = &source.facts.schedule.result {
            self.fetch(&source.touches[position].used);
            self.host.admit(&source.touches[position]);
            self.host.output(RESULT, "result", result.clone());
            self.draft.result = Some(RESULT);
        }
        self.call_host(usize::MAX);
    }
}

/// What decides how many iterations of a loop run side by side.
fn header(looped: Looped<'_>) -> impl Iterator<Item = Node<'_>> {
    looped.step.range_nodes().chain(looped.step.in_order.iter().map(Node::Expr))
}
