//! One attempt to make parallel steps of a loop.

use typeshade_analysis::effects::UseKind;
use typeshade_analysis::integers::{Cursor, Premise, PremiseKind};
use typeshade_analysis::kernel::Fold;
use typeshade_analysis::schedule::{Reduce, Reducer, Scatter, Step};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, not};
use typeshade_ir::{BinaryOp, Block, Expr, LocalId, Loop, Node, OrderedSet};

use super::counting::Counted;
use super::picks::Pick;
use super::{Fault, Scheduler, Sequence};
use crate::code;
use crate::dialect::accesses::Body;

/// What the iterations of a loop share, and how each such thing is made safe.
#[derive(Default)]
pub struct Roles {
    pub extent: Span,
    pub reducers: Vec<Reducer>,
    pub scans: Vec<Reducer>,
    /// The scans that may tell elements apart.
    pub cursors: Vec<Cursor>,
    pub picks: Vec<Pick>,
    pub appends: Vec<LocalId>,
    pub scatters: Vec<Scatter>,
    /// Every array, collection and texture that the loop writes.
    pub written: OrderedSet<LocalId>,
    pub in_order: Option<Expr>,
    pub is_search: bool,
    /// The most that an inner level may leave to the call. It must not cost a call the GPU that its outer loop had.
    pub allowed: Option<PremiseKind>,
}

impl Roles {
    /// The variables that the steps take care of.
    pub fn variables(&self) -> impl Iterator<Item = LocalId> {
        let folded = self.reducers.iter().chain(&self.scans).map(|reducer| reducer.variable);
        folded.chain(self.picks.iter().flat_map(|pick| pick.variables.iter().copied()))
    }
}

impl Scheduler<'_> {
    /// With `may_stage`, it may use the scatters that go by way of a buffer.
    pub(super) fn parallel(
        &mut self,
        extent: Span,
        written: &Loop,
        may_stage: bool,
        out: &mut Sequence,
    ) -> Result<(), Fault> {
        let mut looped = written.clone();
        self.close_inner_loops(&mut looped);
        let mut counted = self.counted(&looped)?;
        self.is_self_contained(written)?;
        self.all_once(std::mem::take(&mut counted.before), out);
        for premise in std::mem::take(&mut counted.premises) {
            if !self.is_known(Node::Expr(&premise.holds)) {
                return Err(self.why_uncounted(written));
            }
            self.emit(Step::Assume(premise), out);
        }
        let range = &mut counted.level.range;
        range.start = self.apart_from_elements("start", range.start.take(), out);
        range.bound = self.apart_from_elements("bound", range.bound.take(), out);
        let roles = Roles { extent, ..Roles::default() };
        match code::breaks(&counted.body) {
            true => self.search(counted, roles, out),
            false => self.independent(counted, roles, Some(written).filter(|_| may_stage), out),
        }
    }

    fn is_self_contained(&self, looped: &Loop) -> Result<(), Fault> {
        let body = Body::among(self.context, self.function.locals.len(), looped);
        if let Some(&(global, site)) = body.written_globals.first() {
            return Err(Fault::Global(global, site));
        }
        body.sync.map_or(Ok(()), |(sync, site)| Err(Fault::Sync(sync, site)))
    }

    /// For a loop with no `break`. `may_stage` is the loop as it is written, if it may use every kind of scatter.
    pub(super) fn independent(
        &mut self,
        mut counted: Counted,
        mut roles: Roles,
        may_stage: Option<&Loop>,
        out: &mut Sequence,
    ) -> Result<(), Fault> {
        self.carry_elements(&mut counted, out);
        let parts = self.split_variables(&mut counted.body, out);
        let written = code::written_outside(self.effects, &counted.body);
        roles.written = written.into_iter().filter(|&local| self.resource(local).is_some()).collect();
        self.classify_variables(&mut counted, &mut roles, &parts)?;
        let premises = self.classify_arrays(&counted, &mut roles, may_stage)?;
        self.trial(&counted.body, &roles)?;

        let Counted { level, body, .. } = counted;
        roles.allowed =
            Some(premises.iter().map(|it| it.kind).max().unwrap_or(PremiseKind::Room).min(PremiseKind::Stride));
        let is_single = level.range.count().op(BinaryOp::LessEqual, 1);
        let (tested, late): (Vec<Premise>, Vec<Premise>) = premises
            .into_iter()
            .map(|premise| Premise { holds: (&is_single).op(BinaryOp::Or, premise.holds), ..premise })
            .partition(|premise| self.is_known(Node::Expr(&premise.holds)));
        tested.into_iter().for_each(|premise| self.emit(Step::Assume(premise), out));
        if let Some(holds) =
            late.into_iter().map(|premise| premise.holds).reduce(|all, next| all.op(BinaryOp::And, next))
        {
            let mut declaration = Block::new();
            roles.in_order = Some(self.hold("in_order", not(holds), &mut declaration));
            self.all_once(declaration, out);
        }
        // The host must know the count of every level of a nest.
        if roles.in_order.is_some() || !level.range.nodes().into_iter().all(|node| self.is_known(node)) {
            roles.allowed = None;
        }

        for &Reducer { variable, how } in &roles.reducers {
            if let (Reduce::By(combine), true) = (how, how.rounds(&self.function[variable].ty)) {
                let place =
                    parts.iter().find(|(part, _)| *part == variable).map_or(self.read(variable), |it| it.1.clone());
                out.folds.push(Fold { header: level.header, place, combine });
            }
        }
        let steps = self.nest(vec![level], body, &roles).ok_or(Fault::NoTripCount)?;
        steps.into_iter().for_each(|step| self.emit(step, out));
        self.join_variables(parts, out);
        Ok(())
    }

    pub(super) fn emit(&mut self, step: Step, out: &mut Sequence) {
        if let Step::Once(stmt) = step {
            return self.once(stmt, out);
        }
        self.preview(&step, &mut out.preview);
        if let Step::Parallel(parallel) = &step {
            let written = code::written_outside(self.effects, &parallel.body);
            self.known.forget(&written);
            self.lose(written);
        }
        out.steps.push(step);
    }

    /// Whether the code reads an element of one of `arrays`.
    pub(super) fn reads_any(&self, code: &Block, arrays: &OrderedSet<LocalId>) -> bool {
        let mut reads = code::uses(self.effects, code).into_iter().filter(|used| used.kind == UseKind::Read);
        reads.any(|used| used.root.local().is_some_and(|local| arrays.contains(&local)))
    }
}
