//! What a read, a write, a copy and a `return` do to the state.

use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{LocalId, Passing, Root};

use super::{Flow, Place};
use crate::objects::path::{Equalities, Holder, Path};
use crate::objects::rebind;
use crate::objects::state::{Missed, Part, keep_first};
use crate::objects::summary::{Later, Sequence};
use crate::objects::tree::is_object;

impl Flow<'_> {
    pub(super) fn read(&mut self, place: &Place, at: Span) {
        self.refuse_stale(|part| part.path.overlaps(&place.path), at);
        if let Some(name) = place.via {
            let is_seen =
                |((changed, path), _): &(&(LocalId, Path), &Span)| *changed == name && path.overlaps(&place.path);
            if let Some((_, write)) = self.state.changed.iter().find(is_seen)
                && self.seen_writes.iter().all(|(seen, _)| *seen != name)
            {
                self.seen_writes.push((name, *write));
            }
        }
        for (name, written) in &self.state.unstored {
            let is_through = |via: LocalId| self.names.chain(Root::Local(via)).any(|it| it == Root::Local(*name));
            if written.overlaps(&place.path) && !place.via.is_some_and(is_through) {
                self.unlike_copies.insert(*name);
            }
        }
        for path in self.entry_views(&place.path) {
            self.sequence(&path, Later::Read);
            if !self.state.assigned.iter().any(|part| part.path.covers(&path, &[])) || path.holder != place.path.holder
            {
                self.record.reads.insert(path);
            }
        }
    }

    /// Assigns `place`. `source` is where an object comes from, unless it is fresh.
    pub(super) fn store(&mut self, place: &Place, source: Option<Place>, is_object: bool, at: Span, copy: Span) {
        let kept = source.as_ref().and_then(|source| source.via.filter(|_| source.path.depth() == place.path.depth()));
        if source.as_ref().is_some_and(|source| source.path.is(&place.path, &[])) {
            self.state.unstored.retain(|(name, written)| Some(*name) != kept || !place.path.covers(written, &[]));
            return self.stored_back.extend(kept);
        }
        let temporary = source.map(|source| self.copy(&source, copy));
        let part = Part { path: place.path.clone(), is_object };
        let stale = self.write_into(&part, true, at);
        self.affect_names(&part, place.via, kept, at);
        self.remember_written(&part);
        keep_first(&mut self.state.stale, stale);
        self.overwrite(part);
        if let Some(temporary) = temporary {
            self.state.rename(temporary, &place.path);
        }
    }

    /// Gives the object at `source` a new holder, which is a temporary.
    pub(super) fn copy(&mut self, source: &Place, at: Span) -> Holder {
        if matches!(source.path.holder, Holder::Temporary(_)) && source.path.depth() == 0 {
            return source.path.holder;
        }
        let temporary = self.copy_of_entry(&source.path, at);
        self.state.share([temporary.clone(), source.path.clone()], Equalities::new(), at);
        temporary.holder
    }

    /// A temporary that shares with every other holder of the object at `source`, but not with `source`.
    pub(super) fn copy_of_entry(&mut self, source: &Path, at: Span) -> Path {
        self.refuse_stale(|part| part.path.steps_to(source).is_some(), at);
        let temporary = self.temporary();
        self.state.inherit(&temporary, source, at);
        if let Holder::Variable(root) = source.holder
            && self.is_outer(root)
            && !self.state.assigned.iter().any(|part| part.path.covers(source, &[]))
        {
            let entry = Path { holder: Holder::Entry(root), steps: source.steps.clone() };
            self.state.share([temporary.clone(), entry], Equalities::new(), at);
        }
        temporary
    }

    /// Records a write, and gives the parts of other holders that it leaves behind. It is not `is_direct` when it goes
    /// to an object that `part` held before a call.
    pub(super) fn write_into(&mut self, part: &Part, is_direct: bool, at: Span) -> Vec<(Part, Missed)> {
        self.refuse_stale(|stale| stale.is_object && is_inside(&part.path, &stale.path), at);
        for path in self.written_views(&part.path) {
            self.sequence(&path, Later::Write);
            let is_direct = is_direct && path == part.path;
            if !matches!(path.holder, Holder::Variable(root) if self.program.is_read_only(root)) {
                *self.record.writes.entry(Part { path, is_object: part.is_object }).or_default() |= is_direct;
            }
        }
        (self.partners(&part.path))
            .filter(|(path, _)| !matches!(path.holder, Holder::Entry(_)))
            .map(|(path, copy)| (Part { path, is_object: part.is_object }, Missed { write: at, copy }))
            .collect()
    }

    /// The same part in each other holder of an object that `path` is inside, with the copy.
    pub(super) fn partners(&self, path: &Path) -> impl Iterator<Item = (Path, Span)> {
        self.state.sides().filter(move |(side, ..)| is_inside(path, side)).filter_map(
            move |(side, other, share, copy)| {
                let partner = other.with(&path.steps[side.depth()..]);
                let mut equalities = share.equalities.clone();
                side.note_equalities(path, &mut equalities);
                (!partner.is(path, &equalities)).then_some((partner, copy))
            },
        )
    }

    pub(super) fn remember_written(&mut self, part: &Part) {
        if self.wants_sequences {
            let views = self.written_views(&part.path);
            self.state.written.extend(views.into_iter().map(|path| Part { path, is_object: part.is_object }));
        }
    }

    /// `part` has certainly got a new value, if its indexes are known.
    pub(super) fn overwrite(&mut self, part: Part) {
        self.state.overwrite(&part.path);
        if matches!(part.path.holder, Holder::Variable(root) if self.is_outer(root))
            && part.path.is_exact()
            && !self.state.assigned.contains(&part)
        {
            self.state.assigned.push(part);
        }
    }

    /// Notes which second names a write concerns. It goes through the name `via`, and stores the name `kept`.
    pub(super) fn affect_names(&mut self, part: &Part, via: Option<LocalId>, kept: Option<LocalId>, at: Span) {
        if let Some(name) = via.filter(|_| self.program.gives_notes) {
            self.state.unstored.insert((name, part.path.clone()));
        }
        let names = self.names;
        for position in 0..self.names_in_scope.len() {
            let name = self.names_in_scope[position];
            if Some(name) == via || Holder::Variable(names.resolve(Root::Local(name))) != part.path.holder {
                continue;
            }
            let Some(path) = names.get(name).and_then(|name| self.path(&name.place)) else { continue };
            if let Some(steps) = part.path.steps_to(&path) {
                if part.is_object && !(steps.is_empty() && Some(name) == kept) {
                    self.state.replaced.insert(name);
                }
            } else if self.program.gives_notes && via.is_none() && part.path.overlaps(&path) {
                self.state.changed.entry((name, part.path.clone())).or_insert(at);
            }
        }
    }

    /// The places whose objects, as the caller passed them, a read of `path` may look at.
    pub(super) fn entry_views(&self, path: &Path) -> SmallVec<[Path; 2]> {
        let mut views = self.own_view(path);
        for (side, other, ..) in self.state.sides() {
            if let Holder::Entry(root) = other.holder
                && side.overlaps(path)
            {
                views.push(Path::variable(root).with(&other.steps).with(side.steps_to(path).unwrap_or_default()));
            }
        }
        views
    }

    /// As [`Self::entry_views`], for a write. Replacing a holder does nothing to the object that it held.
    pub(super) fn written_views(&self, path: &Path) -> SmallVec<[Path; 2]> {
        let mut views = self.own_view(path);
        views.extend(self.partners(path).filter_map(|(partner, _)| match partner.holder {
            Holder::Entry(root) => Some(Path::variable(root).with(&partner.steps)),
            _ => None,
        }));
        views
    }

    fn own_view(&self, path: &Path) -> SmallVec<[Path; 2]> {
        let is_in_new_object =
            |part: &Part| part.is_object && part.path.depth() < path.depth() && part.path.covers(path, &[]);
        let is_seen = matches!(path.holder, Holder::Variable(root) if self.is_outer(root))
            && !self.state.assigned.iter().any(is_in_new_object);
        is_seen.then(|| path.clone()).into_iter().collect()
    }

    /// Whether the caller may have another way to the variable. It has none to a global that is no object.
    fn is_outer(&self, root: Root) -> bool {
        match root {
            Root::Local(local) => self.outer_params.contains(&local),
            Root::Global(id) => self.program.module.global(id).is_some_and(|global| is_object(&global.ty)),
        }
    }

    fn sequence(&mut self, path: &Path, kind: Later) {
        let sequence = |write: &Part| Sequence { write: write.clone(), later: path.clone(), kind };
        self.record.sequences.extend(self.state.written.iter().map(sequence));
    }

    /// Ends a path, at a `return` or at the end of the function.
    pub(super) fn leave(&mut self, at: Option<Span>) {
        if !self.state.is_reachable {
            return;
        }
        self.unlike_copies.extend(self.state.unstored.iter().map(|(name, _)| *name));
        let outlives = |flow: &Self, holder: Holder| match holder {
            Holder::Variable(root) => flow.is_outer(root),
            Holder::Entry(_) | Holder::Result => true,
            Holder::Temporary(_) => false,
        };
        for (part, missed) in std::mem::take(&mut self.state.stale) {
            match part.path.holder {
                Holder::Result => self.refuse(missed, at, "and the holder that misses it is returned here"),
                Holder::Variable(root) if self.is_outer(root) => self.refuse_outliving(root, missed),
                _ => {}
            }
        }
        for share in std::mem::take(&mut self.state.shares).into_keys() {
            if share.sides.iter().all(|side| outlives(self, side.holder)) {
                for side in &share.sides {
                    if let Holder::Entry(root) = side.holder {
                        self.sequence(&Path::variable(root).with(&side.steps), Later::Hold);
                    }
                }
                self.record.shares.insert(share.sides);
            }
        }
        let assigned = std::mem::take(&mut self.state).assigned;
        self.record.assigned.get_or_insert_with(|| assigned.clone()).retain(|part| assigned.contains(part));
    }

    fn refuse_outliving(&mut self, root: Root, missed: Missed) {
        let function = self.function;
        let (name, origin) = match root {
            Root::Global(_) if self.program.is_read_only(root) => return,
            Root::Global(id) => (&self.program.module[id].display_name, self.program.module[id].origin),
            Root::Local(local) => {
                let name = &function[local].name;
                let mut locals = (0..function.locals.len() as u32).map(LocalId);
                if locals.any(|own| rebind::stood_in_for(function, own) == Some(local)) {
                    let message = format!(
                        "this write may or may not reach the caller's object, since `{name}` is assigned on some paths only"
                    );
                    if let Some(error) = self.report(missed, message) {
                        error.help(format!("assign the other object to a new variable, and leave `{name}` alone"));
                    }
                    return;
                }
                let is_passed = function.params.iter().any(|it| it.local == local && it.passing == Passing::Shared);
                if is_passed
                    && crate::objects::tree::is_copyable(&function[local].ty)
                    && self.program.is_only_for_host(self.id)
                {
                    return;
                }
                (name, function[local].origin)
            }
        };
        self.refuse(missed, Some(origin), &format!("and `{name}`, which misses it, outlives the function"));
    }

    fn refuse_stale(&mut self, is_read: impl Fn(&Part) -> bool, at: Span) {
        let found: SmallVec<[Missed; 2]> =
            self.state.stale.iter().filter(|(part, _)| is_read(part)).map(|(_, missed)| *missed).collect();
        found.into_iter().for_each(|missed| self.refuse(missed, Some(at), "and the other holder is read here"));
    }

    pub(super) fn refuse(&mut self, missed: Missed, read: Option<Span>, how: &str) {
        let message = "this write changes an object that has a second holder, which is a copy and would not see it";
        if let Some(error) = self.report(missed, message.to_owned()) {
            error.label(missed.copy, "the object gets its second holder here");
            if let Some(read) = read {
                error.label(read, how);
            }
            error.help(
                "make a real copy with `{ ...p }`, `xs.slice()` or `structuredClone(p)`, \
                 or set `objects = \"values\"` in typeshade.toml",
            );
        }
    }

    /// One copy gives one error, and so does one write.
    fn report(&mut self, missed: Missed, message: String) -> Option<&mut Diagnostic> {
        if self.reported.iter().any(|seen| seen.write == missed.write || seen.copy == missed.copy) {
            return None;
        }
        self.reported.push(missed);
        Some(Diagnostic::push(&mut self.errors, Rule::SharedCopy, missed.write, message))
    }
}

/// Whether `part` may be a part of `whole`, and not all of it.
pub(super) fn is_inside(part: &Path, whole: &Path) -> bool {
    part.depth() > whole.depth() && part.overlaps(whole)
}
