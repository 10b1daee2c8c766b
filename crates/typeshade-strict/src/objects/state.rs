//! What may be true of a function's objects at one point, over all the paths that reach it.

use typeshade_diagnostics::Span;
use typeshade_ir::{LocalId, OrderedMap, OrderedSet};

use super::path::{Base, Equalities, Holder, Index, Path};

/// Past this many shares, the elements of an array are no longer told apart.
const MAX_EXACT_SHARES: usize = 256;

/// Two holders that JavaScript may give one object, and that each have a copy of it.
///
/// Shares are closed: a new holder gets one with each holder of its source, so no lookup follows a chain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    pub sides: [Path; 2],
    pub equalities: Equalities,
}

/// A written part, and whether the write put another object there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub path: Path,
    pub is_object: bool,
}

/// A write that a copy did not get.
#[derive(Clone, Copy, Debug)]
pub struct Missed {
    pub write: Span,
    pub copy: Span,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub is_reachable: bool,
    /// Each with the copy that made it.
    pub shares: OrderedMap<Share, Span>,
    /// Parts whose value is not the one that JavaScript would read.
    pub stale: OrderedMap<Part, Missed>,
    /// Second names whose place may hold another object now.
    pub replaced: OrderedSet<LocalId>,
    /// Parts of a second name's place that were written in another way.
    pub changed: OrderedMap<(LocalId, Path), Span>,
    /// Parts that were written through a second name, which has not been stored into its place since.
    pub unstored: OrderedSet<(LocalId, Path)>,
    /// The caller's parts that have been written. Kept only when sequences are wanted.
    pub written: OrderedSet<Part>,
    /// The caller's parts that every path has assigned.
    pub assigned: Vec<Part>,
    /// Integer `const`s whose value every path agrees on.
    pub values: Vec<(LocalId, Index)>,
}

impl State {
    /// Adds the paths of `other`, and tells whether that changed anything.
    pub fn join(&mut self, other: Self) -> bool {
        if !other.is_reachable {
            return false;
        }
        if !self.is_reachable {
            *self = other;
            return true;
        }
        let size = |state: &Self| {
            let may = [state.shares.len(), state.stale.len(), state.replaced.len(), state.changed.len()];
            (may, state.unstored.len(), state.written.len(), state.assigned.len(), state.values.len())
        };
        let before = size(self);
        keep_first(&mut self.shares, other.shares);
        keep_first(&mut self.stale, other.stale);
        keep_first(&mut self.changed, other.changed);
        self.replaced.extend(other.replaced);
        self.unstored.extend(other.unstored);
        self.written.extend(other.written);
        let own = std::mem::take(&mut self.assigned);
        let is_in = |parts: &[Part], part: &Part| parts.iter().any(|whole| whole.path.covers(&part.path, &[]));
        self.assigned.extend(own.iter().filter(|part| is_in(&other.assigned, part)).cloned());
        let has_lost = self.assigned.len() != own.len();
        for part in other.assigned {
            if is_in(&own, &part) && !is_in(&self.assigned, &part) {
                self.assigned.push(part);
            }
        }
        self.values.retain(|value| other.values.contains(value));
        has_lost || size(self) != before
    }

    /// Each share from both of its sides: this side, the other, the share, and its copy.
    pub fn sides(&self) -> impl Iterator<Item = (&Path, &Path, &Share, Span)> {
        self.shares.iter().flat_map(|(share, copy)| {
            let [first, second] = &share.sides;
            [(first, second, share, *copy), (second, first, share, *copy)]
        })
    }

    pub fn share(&mut self, sides: [Path; 2], equalities: Equalities, copy: Span) {
        let is_unseen = sides.iter().all(|side| matches!(side.holder, Holder::Entry(_)));
        if !is_unseen && !sides[0].is(&sides[1], &equalities) {
            self.shares.entry(Share { sides, equalities }).or_insert(copy);
        }
    }

    /// Gives `target`, which holds nothing yet, the other holders and the stale parts of what `source` holds.
    pub fn inherit(&mut self, target: &Path, source: &Path, copy: Span) {
        let mut shares = Vec::new();
        for (side, other, share, _) in self.sides().filter(|(side, ..)| side.overlaps(source)) {
            let mut equalities = share.equalities.clone();
            side.note_equalities(source, &mut equalities);
            if let Some(steps) = side.steps_to(source) {
                shares.push(([target.clone(), other.with(steps)], equalities));
            } else {
                let own = target.with(&side.steps[source.depth()..]);
                if let Some(steps) = source.steps_to(other).filter(|steps| !steps.is_empty()) {
                    shares.push(([own.clone(), target.with(steps)], share.equalities.clone()));
                }
                shares.push(([own, other.clone()], equalities));
            }
        }
        shares.into_iter().for_each(|(sides, equalities)| self.share(sides, equalities, copy));
        let stale: Vec<_> = (self.stale.iter())
            .filter_map(|(part, missed)| {
                Some((Part { path: target.with(source.steps_to(&part.path)?), is_object: part.is_object }, *missed))
            })
            .collect();
        keep_first(&mut self.stale, stale);
    }

    /// Gives `target` only the shares between two parts of `source`, which a deep copy keeps.
    pub fn inherit_inner_shares(&mut self, target: &Path, source: &Path) {
        let shares: Vec<_> = (self.shares.iter())
            .filter_map(|(share, copy)| {
                let [first, second] = share.sides.each_ref().map(|side| source.steps_to(side));
                let (first, second) = first.zip(second).filter(|(a, b)| !a.is_empty() && !b.is_empty())?;
                Some(([target.with(first), target.with(second)], share.equalities.clone(), *copy))
            })
            .collect();
        shares.into_iter().for_each(|(sides, equalities, copy)| self.share(sides, equalities, copy));
    }

    /// Moves what is known of a temporary to `target`.
    pub fn rename(&mut self, temporary: Holder, target: &Path) {
        let moved = |path: Path| if path.holder == temporary { target.with(&path.steps) } else { path };
        let is_moved = |share: &Share| share.sides.iter().any(|side| side.holder == temporary);
        let shares: Vec<_> = self.shares.extract_if(.., |share, _| is_moved(share)).collect();
        for (share, copy) in shares {
            self.share(share.sides.map(moved), share.equalities, copy);
        }
        let stale: Vec<_> = self.stale.extract_if(.., |part, _| part.path.holder == temporary).collect();
        keep_first(&mut self.stale, stale.into_iter().map(|(part, at)| (Part { path: moved(part.path), ..part }, at)));
        if self.shares.len() > MAX_EXACT_SHARES {
            self.map_shares(|_| Index::ANY);
        }
    }

    /// `path` gets a new value, so it leaves its shares and is up to date.
    pub fn overwrite(&mut self, path: &Path) {
        self.shares.retain(|share, _| !share.sides.iter().any(|side| path.covers(side, &share.equalities)));
        self.stale.retain(|part, _| !path.covers(&part.path, &[]));
    }

    /// Forgets the holders that are gone.
    pub fn release(&mut self, is_gone: impl Fn(Holder) -> bool) {
        self.shares.retain(|share, _| !share.sides.iter().any(|side| is_gone(side.holder)));
        self.stale.retain(|part, _| !is_gone(part.path.holder));
    }

    /// Restates each index whose base passes `is_affected`, because that base has changed.
    pub fn restate(&mut self, is_affected: impl Fn(Base) -> bool, restated: impl Fn(Index) -> Index) {
        let change = |index: Index| if is_affected(index.base) { restated(index) } else { index };
        let has_any = |path: &Path| path.indexes().any(|index| is_affected(index.base));
        let change_part = |part: Part| Part { path: part.path.map_indexes(change), ..part };
        let is_touched = |share: &Share| share.sides.iter().any(has_any) || !share.equalities.is_empty();
        if self.shares.keys().any(is_touched) {
            self.map_shares(change);
        }
        let stale: Vec<_> = self.stale.extract_if(.., |part, _| has_any(&part.path)).collect();
        keep_first(&mut self.stale, stale.into_iter().map(|(part, missed)| (change_part(part), missed)));
        let changed: Vec<_> = self.changed.extract_if(.., |(_, path), _| has_any(path)).collect();
        keep_first(
            &mut self.changed,
            changed.into_iter().map(|((name, path), at)| ((name, path.map_indexes(change)), at)),
        );
        let written: Vec<_> = self.written.extract_if(.., |part| has_any(&part.path)).collect();
        self.written.extend(written.into_iter().map(change_part));
        self.assigned.retain(|part| !has_any(&part.path));
        self.values.retain_mut(|(_, value)| {
            *value = change(*value);
            value.is_exact()
        });
    }

    fn map_shares(&mut self, change: impl Fn(Index) -> Index + Copy) {
        for (share, copy) in std::mem::take(&mut self.shares) {
            let equalities = (share.equalities.into_iter())
                .map(|(first, second)| (change(first), change(second)))
                .filter(|(first, second)| first.is_exact() && second.is_exact());
            self.share(share.sides.map(|side| side.map_indexes(change)), equalities.collect(), copy);
        }
    }
}

pub fn keep_first<K: std::hash::Hash + Eq, V>(map: &mut OrderedMap<K, V>, more: impl IntoIterator<Item = (K, V)>) {
    for (key, value) in more {
        map.entry(key).or_insert(value);
    }
}
