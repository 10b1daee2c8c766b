//! Why a loop stays sequential, as data.

use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted::Uncounted;
use typeshade_analysis::effects::Site;
use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{GlobalId, LocalId, Loop};

use crate::dialect::accesses::Sync;
use crate::witness::Collision;

#[derive(Clone, Debug)]
pub struct Refusal {
    pub looped: Loop,
    pub fault: Fault,
}

#[derive(Clone, Debug)]
pub enum Fault {
    Uncounted(Uncounted),
    /// The step multiplies or divides.
    GeometricStep,
    /// The step and the comparison give no number of iterations.
    NoTripCount,
    /// The loop may be left, and an iteration that stays has this effect.
    Exit {
        exit: Span,
        effect: Span,
    },
    /// The loop may be left, and an iteration after that might not end.
    EndlessSearch {
        exit: Span,
        inner: Span,
    },
    /// An iteration reads what an earlier one left in a variable, in a way that is no scan.
    Carried {
        variable: LocalId,
        read: Span,
        write: Span,
    },
    TwoOperators {
        variable: LocalId,
        first: (Combine, Span),
        second: (Combine, Span),
    },
    /// The iterations share a sized array of the function's own.
    OwnArray {
        variable: LocalId,
        write: Span,
    },
    /// What an iteration adds to `target` depends on a running value, or on an element that the iteration has written.
    Unforeseen {
        target: LocalId,
        source: LocalId,
        read: Span,
    },
    Writes {
        array: LocalId,
        write: Span,
        why: Unscattered,
        collision: Option<Box<Collision>>,
    },
    Reads {
        array: LocalId,
        write: Span,
        read: Span,
        collision: Option<Box<Collision>>,
    },
    /// It reads an array or a collection that it appends to.
    Collecting {
        target: LocalId,
        add: Span,
        read: Span,
        is_length: bool,
    },
    Global(GlobalId, Site),
    Sync(Sync, Site),
}

/// Why writes that may meet are no scatter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unscattered {
    /// Iterations are seen to overwrite each other, which is usually a mistake.
    Overwrites,
    /// This other write combines in another way.
    Mixed(Span),
    /// No atomic does this.
    Operator,
    /// The loop also scans or appends.
    Scans,
    /// The loop also pushes to the array, here.
    Pushed(Span),
    /// The write is a texel, an argument of a call, or a part at an index of its own.
    Form,
}

impl Fault {
    pub const fn rule(&self) -> Rule {
        match self {
            Self::Uncounted(_) | Self::GeometricStep | Self::NoTripCount => Rule::CountedLoop,
            Self::Exit { .. } | Self::EndlessSearch { .. } => Rule::NoEarlyExit,
            Self::Carried { .. } | Self::TwoOperators { .. } | Self::Unforeseen { .. } => Rule::ReductionShape,
            Self::OwnArray { .. } | Self::Writes { .. } => Rule::WriteOwnElement,
            Self::Reads { .. } => Rule::ReadOwnElement,
            Self::Collecting { .. } => Rule::ReadWhileCollecting,
            Self::Global(..) => Rule::PureCall,
            Self::Sync(..) => Rule::NoSync,
        }
    }
}
