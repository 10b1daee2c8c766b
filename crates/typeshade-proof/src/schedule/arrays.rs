//! What becomes of each array, collection and texture that a loop writes: its iterations have elements of their own,
//! or append, or scatter.

use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::integers::{Nest, Premise, PremiseKind};
use typeshade_analysis::schedule::{Scatter, element_of};
use typeshade_diagnostics::Span;
use typeshade_ir::{Block, Builtin, Expr, ExprKind, FunctionId, LocalId, Loop, Node, Scalar, Stmt, StmtKind, Type};

use super::counting::Counted;
use super::parallel::Roles;
use super::variables::{accumulations, other_read};
use super::{Fault, Scheduler, Unscattered};
use crate::code;
use crate::context::Resource;
use crate::witness::{self, Collision, FALLING, RISING, Search};

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub array: LocalId,
    pub is_write: bool,
    /// The element, or the coordinate of the texel. `None` when a call takes the whole array.
    pub site: Option<&'a Expr>,
    pub place: &'a Expr,
    /// The function that takes the place by reference.
    pub callee: Option<FunctionId>,
}

/// A write, and an access that it may meet.
pub type Conflict<'a> = (Access<'a>, Access<'a>);

impl Scheduler<'_> {
    /// The reads and writes of elements and texels. A push is neither.
    pub(super) fn accesses<'b>(&self, body: &'b [Stmt]) -> Vec<Access<'b>> {
        let mut coordinates: Vec<(&Expr, &Expr)> = Vec::new();
        for stmt in body {
            stmt.walk(&mut |node| {
                if let Node::Expr(Expr {
                    kind: ExprKind::Builtin(Builtin::TextureLoad | Builtin::TextureStore, arguments),
                    ..
                }) = node
                    && let [texture, coordinate, ..] = &arguments[..]
                {
                    coordinates.push((texture, coordinate));
                }
            });
        }
        let mut accesses = Vec::new();
        for used in code::uses(self.effects, body).into_iter().filter(|used| used.kind != UseKind::Measure) {
            let (Some(array), Some(place)) = (used.root.local(), used.place) else { continue };
            let site = match self.resource(array) {
                Some(Resource::Array) if place.whole().is_none() && used.callee.is_none() => continue,
                Some(Resource::Array) => element_of(place).map(|(element, _)| element),
                Some(Resource::Texture) => coordinates.iter().find(|(it, _)| std::ptr::eq(*it, place)).map(|it| it.1),
                _ => continue,
            };
            accesses.push(Access { array, is_write: used.kind == UseKind::Write, site, place, callee: used.callee });
        }
        accesses
    }

    /// What must hold so that no iteration of `looped` touches what another writes in `array`.
    pub(super) fn owned<'b>(
        &self,
        nest: &mut Nest<'_>,
        looped: &'b Loop,
        array: LocalId,
        accesses: &[Access<'b>],
    ) -> Result<Vec<Premise>, Conflict<'b>> {
        let mut own: Vec<Access<'b>> = accesses.iter().copied().filter(|access| access.array == array).collect();
        // The read of `xs[i] += 1` says nothing that its write does not.
        let is_update = |read: &Access<'_>| accesses.iter().any(|it| it.is_write && std::ptr::eq(it.place, read.place));
        own.retain(|access| access.is_write || access.callee.is_some() || !is_update(access));
        own.sort_by_key(|access| !access.is_write);
        let parts: Vec<u64> = own.iter().map(|access| self.parts(access, &looped.body)).collect();
        let mut premises = Vec::new();
        for (position, other) in own.iter().enumerate() {
            for (write, written) in own[..=position].iter().zip(&parts).filter(|(access, _)| access.is_write) {
                // A store to a part may write the rest again as it was, which only another store could tell.
                let is_exact = |access: &Access<'_>| {
                    access.callee.is_none() && matches!(access.site, Some(Expr { ty: Type::Struct(_), .. }))
                };
                if written & parts[position] == 0 && (!other.is_write || (is_exact(write) && is_exact(other))) {
                    continue;
                }
                let (first, second) = write.site.zip(other.site).ok_or((*write, *other))?;
                for (earlier, later) in [(first, second), (second, first)] {
                    let found = nest.apart(looped, earlier, later).ok_or((*write, *other))?;
                    // A gap that only the device knows is as likely closed as not.
                    if found.iter().any(|it| it.kind == PremiseKind::Gap && !self.is_known(Node::Expr(&it.holds))) {
                        return Err((*write, *other));
                    }
                    for premise in found {
                        if premises
                            .iter()
                            .all(|seen: &Premise| seen.text != premise.text || !seen.holds.is_same(&premise.holds))
                        {
                            premises.push(premise);
                        }
                    }
                }
            }
        }
        Ok(premises)
    }

    pub(super) fn classify_arrays(
        &mut self,
        counted: &Counted,
        roles: &mut Roles,
        may_stage: Option<&Loop>,
    ) -> Result<Vec<Premise>, Fault> {
        if roles.written.is_empty() {
            return Ok(Vec::new());
        }
        let stmt = counted.clone().into_stmt();
        let Some(looped) = code::as_loop(&stmt) else { return Ok(Vec::new()) };
        let accesses = self.accesses(&looped.body);
        for &target in &roles.written {
            roles.appends.extend(self.appended(&looped.body, target)?);
        }
        let keeps_order = !roles.appends.is_empty() || !roles.scans.is_empty();
        let stored: Vec<LocalId> = roles.written.iter().copied().filter(|it| !roles.appends.contains(it)).collect();
        let verdicts: Vec<_> = self.with_nest(&stmt, &roles.cursors, |nest| {
            stored.iter().map(|&array| self.owned(nest, looped, array, &accesses)).collect()
        });
        let mut premises = Vec::new();
        for (array, verdict) in stored.into_iter().zip(verdicts) {
            let needs =
                verdict.as_ref().ok().map(|found| found.iter().map(|it| it.kind).max().unwrap_or(PremiseKind::Room));
            let scatters = if needs == Some(PremiseKind::Room) {
                Err(Unscattered::Form)
            } else {
                self.scatters(&looped.body, array)
            };
            // Atomics cost less than a test that may fail, and any scatter less than a gap.
            let scatters = scatters.and_then(|scatters| match (scatters.iter().all(Scatter::is_direct), may_stage) {
                (true, _) => Ok(scatters),
                (_, None) => Err(Unscattered::Operator),
                _ if needs == Some(PremiseKind::Stride) || keeps_order => Err(Unscattered::Scans),
                (_, Some(written))
                    if scatters.iter().any(|it| it.combine.is_none()) && self.overwrites(written, array) =>
                {
                    Err(Unscattered::Overwrites)
                }
                _ => Ok(scatters),
            });
            match (scatters, verdict) {
                (Ok(scatters), _) => roles.scatters.extend(scatters),
                (_, Ok(found)) => premises.extend(found),
                (Err(why), Err(conflict)) => return Err(self.conflict(conflict, why, &looped.body, may_stage)),
            }
        }
        Ok(premises)
    }

    /// `target`, if the loop pushes or adds to it.
    fn appended(&self, body: &Block, target: LocalId) -> Result<Option<LocalId>, Fault> {
        let uses: Vec<_> =
            code::uses(self.effects, body).into_iter().filter(|it| it.root.local() == Some(target)).collect();
        let is_whole = |used: &&typeshade_analysis::effects::Use<'_>| used.place.is_some_and(|it| it.whole().is_none());
        let mut writes = uses.iter().filter(|used| used.kind == UseKind::Write);
        let add = writes.clone().filter(|it| it.callee.is_none()).find(is_whole).map(|add| add.site.via);
        let Some(add) = add.filter(|_| self.resource(target) != Some(Resource::Texture)) else { return Ok(None) };
        if let Some(write) = writes.find(|write| !is_whole(write) || write.callee.is_some()) {
            return Err(Fault::Writes {
                array: target,
                write: write.site.via,
                why: Unscattered::Pushed(add),
                collision: None,
            });
        }
        match uses.iter().find(|used| used.kind != UseKind::Write) {
            Some(read) => {
                Err(Fault::Collecting { target, add, read: read.site.via, is_length: read.kind == UseKind::Measure })
            }
            None => Ok(Some(target)),
        }
    }

    /// One scatter for each part of the elements, if the loop does nothing else with the array.
    fn scatters(&self, body: &Block, array: LocalId) -> Result<Vec<Scatter>, Unscattered> {
        let combined = accumulations(body, array);
        let mut writes: Vec<(&Expr, Option<Combine>)> = Vec::new();
        code::each_stmt(body, &mut |stmt| {
            if let StmtKind::Assign { target, .. } = &stmt.kind
                && code::is_rooted_at(target, array)
            {
                let combine = combined.iter().find(|(_, it)| std::ptr::eq(it.target, target)).map(|(_, it)| it.combine);
                // A `bool` that is set is as well a plain store.
                writes.push((target, combine.filter(|_| target.ty != Type::BOOL)));
            }
        });
        if writes.len() != self.writes_of(body, array).len() || other_read(self.effects, body, array).is_some() {
            return Err(Unscattered::Form);
        }
        if combined.iter().any(|(stmt, it)| it.target.ty.scalar() == Some(Scalar::Bool) && it.own_reads(stmt) > 0) {
            return Err(Unscattered::Operator);
        }
        let mut scatters: Vec<Scatter> = Vec::new();
        for (place, combine) in writes {
            let path = fixed_path(place).ok_or(Unscattered::Form)?;
            if combine.is_some_and(|it| it == Combine::Multiply || place.ty.scalar() == Some(Scalar::F64)) {
                return Err(Unscattered::Operator);
            }
            let overlaps =
                |it: &&Scatter| fixed_path(&it.place).is_some_and(|it| it.iter().zip(&path).all(|(a, b)| a == b));
            match scatters.iter().find(overlaps) {
                Some(same) if same.index_of(place).is_some() && same.combine == combine => {}
                Some(other) => return Err(Unscattered::Mixed(other.place.origin)),
                None => scatters.push(Scatter { array, place: place.clone(), combine }),
            }
        }
        // Two iterations that each win one component of a vector would both store the whole.
        let wins_lane =
            |it: &Scatter| it.combine.is_none() && it.place.whole().is_some_and(|whole| !whole.ty.is_object());
        if scatters.len() > 1 && scatters.iter().any(wins_lane) { Err(Unscattered::Form) } else { Ok(scatters) }
    }

    fn witness(
        &self,
        looped: &Loop,
        array: LocalId,
        kind: UseKind,
        samples: Option<witness::Samples>,
    ) -> Option<Collision> {
        let header = counted::header(self.context.module, self.context.function, looped).ok()?;
        let is_steady = !code::written(self.effects, &looped.body).contains(&header.counter);
        is_steady.then(|| {
            witness::find(Search { context: self.context, header, body: &looped.body, array }, kind, samples)
        })?
    }

    /// Whether iterations write one element whatever the arguments, as far as two sets of them show.
    fn overwrites(&self, looped: &Loop, array: LocalId) -> bool {
        let collides = |samples| self.witness(looped, array, UseKind::Write, samples).is_some();
        collides(None) || (collides(Some(RISING)) && collides(Some(FALLING)))
    }

    fn conflict(&self, (write, other): Conflict<'_>, why: Unscattered, body: &Block, written: Option<&Loop>) -> Fault {
        let array = write.array;
        let collision = |kind| {
            [None, Some(RISING), Some(FALLING)]
                .into_iter()
                .find_map(|samples| self.witness(written?, array, kind, samples))
        };
        let span = |access: Access<'_>| -> Span {
            if access.place.whole().is_some() { access.place } else { access.site.unwrap_or(access.place) }.origin
        };
        // An update that is no scatter needs the value that another iteration left.
        let read = if other.is_write {
            other_read(self.effects, body, array).filter(|_| why == Unscattered::Form)
        } else {
            Some(span(other))
        };
        match read {
            Some(read) => {
                Fault::Reads { array, write: span(write), read, collision: collision(UseKind::Read).map(Box::new) }
            }
            None => {
                Fault::Writes { array, write: span(other), why, collision: collision(UseKind::Write).map(Box::new) }
            }
        }
    }
}

/// The fields and components below the element, if all are constants.
fn fixed_path(place: &Expr) -> Option<Vec<u32>> {
    let (element, _) = element_of(place)?;
    let below =
        std::iter::successors(Some(place), |part| part.whole()).take_while(|part| !std::ptr::eq(*part, element));
    let steps = below.map(|part| match &part.kind {
        ExprKind::Field(_, field) => Some(*field),
        ExprKind::Swizzle(_, swizzle) if let &[lane] = swizzle.lanes() => Some(lane.into()),
        ExprKind::Index(_, index) if let ExprKind::Literal(index) = index.kind => Some(index.word()),
        _ => None,
    });
    let mut path: Vec<u32> = steps.collect::<Option<_>>()?;
    path.reverse();
    Some(path)
}
