//! What a call does to the objects that its caller can see. Paths start at the callee's parameters and at globals.

use smallvec::SmallVec;
use typeshade_ir::{Function, FunctionId, LocalId, OrderedMap, OrderedSet, Root};

use super::names::Names;
use super::path::{Base, Holder, Index, Path};
use super::state::Part;
use super::tree::is_object;
use super::{Callee, Program, flow};

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(super) params: SmallVec<[LocalId; 4]>,
    /// The parts whose value at the call it may read.
    pub(super) reads: OrderedSet<Path>,
    /// The parts that it may write, each with whether that goes through the place and not only through a copy.
    pub(super) writes: OrderedMap<Part, bool>,
    /// The parts that it assigns on every path.
    pub(super) assigned: Vec<Part>,
    /// The holders that may have one object when it returns.
    pub(super) shares: OrderedSet<[Path; 2]>,
}

/// The order counts, since it decides which of two mistakes is reported.
impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        (&self.params, &self.assigned) == (&other.params, &other.assigned)
            && self.reads.as_slice() == other.reads.as_slice()
            && self.writes.as_slice() == other.writes.as_slice()
            && self.shares.as_slice() == other.shares.as_slice()
    }
}

/// A write, and a use that may come after it. It matters to a caller for whom both are one object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub(super) write: Part,
    pub(super) later: Path,
    pub(super) kind: Later,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Later {
    Read,
    Write,
    /// The object is stored or returned.
    Hold,
}

/// A summary in the making, whose indexes still refer to the function's locals.
#[derive(Default)]
pub struct Record {
    pub reads: OrderedSet<Path>,
    pub writes: OrderedMap<Part, bool>,
    /// `None` until a path returns.
    pub assigned: Option<Vec<Part>>,
    pub shares: OrderedSet<[Path; 2]>,
    pub sequences: OrderedSet<Sequence>,
}

impl Record {
    /// Keeps of each index what a caller can make sense of. `is_fixed` tells a parameter that is never written.
    pub fn finish(self, function: &Function, is_fixed: impl Fn(LocalId) -> bool) -> (Summary, Vec<Sequence>) {
        let is_visible = |base: Base| base == Base::Zero || matches!(base, Base::Local(local) if is_fixed(local));
        let export = |path: Path| path.map_indexes(|index| if is_visible(index.base) { index } else { Index::ANY });
        let export_part = |part: Part| Part { path: export(part.path), ..part };
        let mut writes = OrderedMap::default();
        for (part, is_direct) in self.writes {
            *writes.entry(export_part(part)).or_default() |= is_direct;
        }
        let summary = Summary {
            params: function.params.iter().map(|param| param.local).collect(),
            reads: self.reads.into_iter().map(export).collect(),
            writes,
            assigned: self.assigned.into_iter().flatten().map(export_part).filter(|it| it.path.is_exact()).collect(),
            shares: self.shares.into_iter().map(|sides| sides.map(export)).collect(),
        };
        let export_sequence = |Sequence { write, later, kind }: Sequence| {
            let common: SmallVec<[Base; 2]> = (write.path.indexes().map(|index| index.base))
                .filter(|base| later.indexes().any(|index| index.base == *base))
                .collect();
            let export = |index: Index| match common.iter().position(|base| *base == index.base) {
                _ if is_visible(index.base) => index,
                Some(position) => Index { base: Base::Inner(position as u32), ..index },
                None => Index::ANY,
            };
            Sequence {
                write: Part { path: write.path.map_indexes(export), ..write },
                later: later.map_indexes(export),
                kind,
            }
        };
        let sequences: OrderedSet<Sequence> = self.sequences.into_iter().map(export_sequence).collect();
        (summary, sequences.into_iter().collect())
    }
}

pub enum Argument {
    Place(Path),
    /// A copy, and what is known of it as an index.
    Value(Index),
}

/// Restates a callee's paths in its caller's terms.
pub struct Binding<'a> {
    pub params: &'a [LocalId],
    pub arguments: &'a [Argument],
}

impl Binding<'_> {
    /// The position of the parameter that `path` starts at.
    pub fn position(&self, path: &Path) -> Option<usize> {
        let (Holder::Variable(root) | Holder::Entry(root)) = path.holder else { return None };
        self.params.iter().position(|param| Root::Local(*param) == root)
    }

    pub fn path(&self, path: &Path) -> Option<Path> {
        let steps = path.clone().map_indexes(|index| self.index(index)).steps;
        match path.holder {
            Holder::Variable(root @ Root::Global(_)) | Holder::Entry(root @ Root::Global(_)) => {
                Some(Path { holder: Holder::Variable(root), steps })
            }
            _ => match self.arguments.get(self.position(path)?)? {
                Argument::Place(start) => Some(start.with(&steps)),
                Argument::Value(_) => None,
            },
        }
    }

    pub fn part(&self, part: &Part) -> Option<Part> {
        Some(Part { path: self.path(&part.path)?, is_object: part.is_object })
    }

    pub fn index(&self, index: Index) -> Index {
        let Base::Local(local) = index.base else { return index };
        match self.params.iter().position(|param| *param == local).and_then(|position| self.arguments.get(position)) {
            Some(Argument::Value(value)) => index.rebased(*value),
            _ => Index::ANY,
        }
    }
}

/// Summaries are made on first use, since most callers need none.
impl Program<'_> {
    pub(super) fn summary(&self, id: FunctionId) -> &Summary {
        match (&self.callee(id).call.summary, self.made.find(id)) {
            (Some(summary), _) => summary,
            (None, Some(made)) => made.summary.get_or_init(|| self.make_summary(id)),
            (None, None) => self.made.outer().summary(id),
        }
    }

    pub(super) fn sequences(&self, id: FunctionId) -> &[Sequence] {
        match self.made.find(id) {
            Some(made) => made.sequences.get_or_init(|| self.follow_callee(id, true).sequences),
            None => self.made.outer().sequences(id),
        }
    }

    pub(super) fn make_summary(&self, id: FunctionId) -> Summary {
        let Callee { heading, effects, .. } = self.callee(id);
        let has_places = (0..heading.params.len()).any(|position| self.is_callers_place(heading, position))
            || effects.globals.iter().any(|global| is_object(&self.module[global.id].ty));
        if has_places { self.follow_callee(id, false).summary } else { Summary::default() }
    }

    pub(super) fn follow_callee(&self, id: FunctionId, wants_sequences: bool) -> flow::Outcome {
        let strict = self.made.strict(id);
        let function = strict.with_copies.as_ref().unwrap_or(&strict.function);
        flow::run(self, id, &strict.lowered, function, &Names::default(), wants_sequences)
    }
}
