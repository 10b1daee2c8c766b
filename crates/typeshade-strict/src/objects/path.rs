//! Places as the flow analysis sees them: a holder, and steps whose indexes are known as far as the code shows.

use smallvec::SmallVec;
use typeshade_ir::{LocalId, Root};

/// How far from its variable an index is followed as that variable steps. A bound makes loops settle.
const MAX_DRIFT: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(Root),
    /// What a parameter or a global held when the function was entered. The caller may have other holders of that.
    Entry(Root),
    /// The value of an expression, until its statement ends.
    Temporary(u32),
    Result,
}

/// What an index is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Zero,
    /// The present value of an integer local.
    Local(LocalId),
    /// The present value of the expression with this digest.
    Expr(u64),
    /// A value inside a callee, on which the two paths of a sequence agree.
    Inner(u32),
}

/// Some value from `base + low` to `base + high`. The ends of `i32` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    pub base: Base,
    pub low: i32,
    pub high: i32,
}

impl Index {
    pub const ANY: Self = Self { base: Base::Zero, low: i32::MIN, high: i32::MAX };

    pub const fn at(base: Base) -> Self {
        Self { base, low: 0, high: 0 }
    }

    pub fn constant(value: i64) -> Self {
        Self::at(Base::Zero).plus(value)
    }

    pub const fn is_exact(self) -> bool {
        self.low == self.high
    }

    pub fn offset_from(self, base: Base) -> Option<i64> {
        (self.base == base && self.is_exact()).then_some(self.low.into())
    }

    pub fn plus(self, amount: i64) -> Self {
        let moved = |end: i32| match end {
            i32::MIN | i32::MAX => Some(end),
            _ => i32::try_from(i64::from(end) + amount).ok().filter(|end| !matches!(*end, i32::MIN | i32::MAX)),
        };
        moved(self.low).zip(moved(self.high)).map_or(Self::ANY, |(low, high)| Self { base: self.base, low, high })
    }

    /// The same value, once its base has grown by `step`.
    pub fn after_step(self, step: i64) -> Self {
        let moved = self.plus(-step);
        Self {
            base: moved.base,
            low: if moved.low < -MAX_DRIFT { i32::MIN } else { moved.low.min(MAX_DRIFT) },
            high: if moved.high > MAX_DRIFT { i32::MAX } else { moved.high.max(-MAX_DRIFT) },
        }
    }

    /// The same value, given that of its base.
    pub fn rebased(self, base: Self) -> Self {
        if base.is_exact() { Self { base: base.base, ..self }.plus(base.low.into()) } else { Self::ANY }
    }

    fn may_equal(self, other: Self) -> bool {
        self.base != other.base || (self.low <= other.high && other.low <= self.high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(u32),
    Index(Index),
}

/// Pairs of indexes that are equal wherever a fact holds.
pub type Equalities = SmallVec<[(Index, Index); 1]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub holder: Holder,
    pub steps: SmallVec<[Step; 3]>,
}

impl Path {
    pub fn of(holder: Holder) -> Self {
        Self { holder, steps: SmallVec::new() }
    }

    pub fn variable(root: Root) -> Self {
        Self::of(Holder::Variable(root))
    }

    pub fn depth(&self) -> usize {
        self.steps.len()
    }

    pub fn with(&self, steps: &[Step]) -> Self {
        let mut path = self.clone();
        path.steps.extend_from_slice(steps);
        path
    }

    /// Whether one of the two may be the other, or a part of it.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.holder == other.holder
            && self.steps.iter().zip(&other.steps).all(|pair| match pair {
                (Step::Index(own), Step::Index(other)) => own.may_equal(*other),
                (own, other) => own == other,
            })
    }

    /// The steps from this place to `part`, if that may be this place or a part of it.
    pub fn steps_to<'a>(&self, part: &'a Self) -> Option<&'a [Step]> {
        part.steps.get(self.depth()..).filter(|_| self.overlaps(part))
    }

    /// Whether `part` certainly is this place or a part of it.
    pub fn covers(&self, part: &Self, equalities: &[(Index, Index)]) -> bool {
        let is_same = |own: Index, other: Index| {
            (own == other && own.is_exact()) || equalities.contains(&(own, other)) || equalities.contains(&(other, own))
        };
        self.holder == part.holder
            && self.depth() <= part.depth()
            && self.steps.iter().zip(&part.steps).all(|pair| match pair {
                (Step::Index(own), Step::Index(other)) => is_same(*own, *other),
                (own, other) => own == other,
            })
    }

    pub fn is(&self, other: &Self, equalities: &[(Index, Index)]) -> bool {
        self.depth() == other.depth() && self.covers(other, equalities)
    }

    /// Adds what must hold for the two to overlap. Few are kept, which only loses precision.
    pub fn note_equalities(&self, other: &Self, equalities: &mut Equalities) {
        for pair in self.steps.iter().zip(&other.steps) {
            if let (&Step::Index(own), &Step::Index(other)) = pair
                && own != other
                && own.is_exact()
                && other.is_exact()
                && equalities.len() < 2
                && !equalities.contains(&(own, other))
            {
                equalities.push((own, other));
            }
        }
    }

    pub fn indexes(&self) -> impl Iterator<Item = Index> {
        self.steps.iter().filter_map(|step| if let Step::Index(index) = step { Some(*index) } else { None })
    }

    pub fn is_exact(&self) -> bool {
        self.indexes().all(Index::is_exact)
    }

    pub fn map_indexes(mut self, mut change: impl FnMut(Index) -> Index) -> Self {
        for step in &mut self.steps {
            if let Step::Index(index) = step {
                *index = change(*index);
            }
        }
        self
    }
}
