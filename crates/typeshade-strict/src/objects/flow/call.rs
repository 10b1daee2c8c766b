//! Applies a callee's summary at a call.

use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::{Expr, FunctionId, LocalId, Root};

use super::access::is_inside;
use super::indexes::is_integer;
use super::{Flow, Place};
use crate::objects::path::{Equalities, Holder, Index, Path};
use crate::objects::state::{Missed, Part, keep_first};
use crate::objects::summary::{Argument, Binding, Later, Sequence};

impl Flow<'_> {
    /// Gives the holder of the result, if that shares anything.
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr], at: Span) -> Option<Path> {
        let program = self.program;
        let summary = program.summary(id);
        let (arguments, vias) = self.arguments(id, arguments);
        let binding = Binding { params: &summary.params, arguments: &arguments };
        let via = |path: &Path| binding.position(path).and_then(|position| *vias.get(position)?);

        for read in &summary.reads {
            if let Some(path) = binding.path(read) {
                self.read(&Place { path, via: via(read) }, at);
            }
        }
        self.check_sequences(id, &binding, at);
        let writes: Vec<(Part, bool, Option<LocalId>)> = (summary.writes.iter())
            .filter_map(|(part, is_direct)| Some((binding.part(part)?, *is_direct, via(&part.path))))
            .collect();
        let mut stale = Vec::new();
        for (part, is_direct, via) in &writes {
            stale.append(&mut self.write_into(part, *is_direct, at));
            if *is_direct {
                self.affect_names(part, *via, None, at);
            }
        }
        writes.iter().for_each(|(part, ..)| self.remember_written(part));
        keep_first(&mut self.state.stale, stale.iter().cloned());

        let result = (!summary.shares.is_empty()).then(|| self.temporary());
        let holder = |side: &Path| match side.holder {
            Holder::Result => Some(result.as_ref()?.with(&side.steps).map_indexes(|index| binding.index(index))),
            _ => binding.path(side),
        };
        let mut moves = Vec::new();
        let mut shares = Vec::new();
        for [first, second] in &summary.shares {
            let (target, source) =
                if matches!(first.holder, Holder::Entry(_)) { (second, first) } else { (first, second) };
            match (holder(target), holder(source)) {
                (Some(target), Some(old)) if matches!(source.holder, Holder::Entry(_)) => {
                    moves.push((self.copy_of_entry(&old, at).holder, target));
                }
                (Some(target), Some(source)) => shares.push([target, source]),
                _ => {}
            }
        }
        let assigned: Vec<Part> = summary.assigned.iter().filter_map(|part| binding.part(part)).collect();
        // The order of two writes inside the callee is unknown, so only a new holder is free of them.
        stale.retain(|(part, _)| {
            !assigned
                .iter()
                .any(|it| it.is_object && is_inside(&part.path, &it.path) && it.path.covers(&part.path, &[]))
        });
        assigned.into_iter().for_each(|part| self.overwrite(part));
        keep_first(&mut self.state.stale, stale);
        moves.into_iter().for_each(|(temporary, target)| self.state.rename(temporary, &target));
        shares.into_iter().for_each(|sides| self.state.share(sides, Equalities::new(), at));

        let effects = &program.effects()[id];
        for (argument, param) in arguments.iter().zip(&effects.params) {
            if let Argument::Place(Path { holder: Holder::Variable(root), .. }) = argument
                && param.is_written
            {
                self.change(*root, None);
            }
        }
        effects.written_globals().for_each(|global| self.change(Root::Global(global.id), None));
        result
    }

    /// Evaluates the arguments. Also gives the second name that each starts from.
    fn arguments(
        &mut self,
        id: FunctionId,
        exprs: &[Expr],
    ) -> (SmallVec<[Argument; 4]>, SmallVec<[Option<LocalId>; 4]>) {
        let lowered = &self.program.callee(id).heading;
        let changes = self.changes.len();
        let mut vias = SmallVec::new();
        let mut arguments: SmallVec<[Argument; 4]> = SmallVec::new();
        for (position, expr) in exprs.iter().enumerate() {
            let mut via = None;
            arguments.push(if self.program.is_callers_place(lowered, position) {
                // A fresh object gets a holder too, since the callee may pass on what it stores there.
                let place = self.locate(expr).unwrap_or_else(|| self.temporary().into());
                via = place.via;
                Argument::Place(place.path)
            } else {
                self.evaluate(expr);
                Argument::Value(if is_integer(&expr.ty) { self.index(expr) } else { Index::ANY })
            });
            vias.push(via);
        }
        for argument in &mut arguments {
            match argument {
                Argument::Place(path) => *path = self.blur(path.clone(), changes),
                Argument::Value(index) => *index = self.blur_index(*index, changes),
            }
        }
        (arguments, vias)
    }

    /// Refuses a callee that writes through one holder and then reads through another of the same object.
    fn check_sequences(&mut self, id: FunctionId, binding: &Binding<'_>, at: Span) {
        let is_reached = |side: &Path| {
            matches!(side.holder, Holder::Variable(Root::Global(_)))
                || binding.arguments.iter().any(|it| matches!(it, Argument::Place(path) if path.overlaps(side)))
        };
        let has_share = self.state.shares.keys().any(|share| share.sides.iter().all(is_reached));
        if !(self.wants_sequences || has_share) || self.program.summary(id).writes.is_empty() {
            return;
        }
        for sequence in self.program.sequences(id) {
            let Some((write, later)) = binding.part(&sequence.write).zip(binding.path(&sequence.later)) else {
                continue;
            };
            let is_missed = |partner: &Path| match sequence.kind {
                Later::Read => partner.overlaps(&later),
                Later::Write => write.is_object && is_inside(&later, partner),
                Later::Hold => false,
            };
            let found = self.partners(&write.path).find(|(partner, _)| is_missed(partner));
            if let Some((_, copy)) = found {
                self.refuse(Missed { write: at, copy }, Some(at), "and the same call then reads the other holder");
            }
            if self.wants_sequences {
                let laters = self.entry_views(&later);
                for path in self.written_views(&write.path) {
                    let write = Part { path, is_object: write.is_object };
                    let seen =
                        |later: &Path| Sequence { write: write.clone(), later: later.clone(), kind: sequence.kind };
                    self.record.sequences.extend(laters.iter().map(seen));
                }
            }
        }
    }
}
