//! Inference variables over the number types.

use typeshade_ir::Scalar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Limit {
    #[default]
    Any,
    Integer,
    Float,
}

/// What the uses of a number have asked of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub bound: Option<Scalar>,
    pub limit: Limit,
    /// Tied to a `for` counter.
    pub is_counter: bool,
    /// Tied to a variable that meets a declared type whole, so that the author knows its type.
    pub is_declared: bool,
    /// Tied to a constant above the range of `i32`.
    pub is_large: bool,
    /// Tied to a whole constant that an `f32` would round.
    pub is_inexact: bool,
    /// Tied to a variable or a field that has no annotation, or to the argument of a cast that could keep every digit.
    pub is_held: bool,
    /// Tied to a field or a module variable that no use in its file decided. The `bound` is then only its default.
    pub is_default: bool,
}

impl Bounds {
    pub const ANY: Self = Self {
        bound: None,
        limit: Limit::Any,
        is_counter: false,
        is_declared: false,
        is_large: false,
        is_inexact: false,
        is_held: false,
        is_default: false,
    };
    pub const INTEGER: Self = Self { limit: Limit::Integer, ..Self::ANY };
    pub const HELD: Self = Self { is_held: true, ..Self::ANY };
    pub const FLOAT: Self = Self { limit: Limit::Float, ..Self::ANY };

    pub const fn exactly(scalar: Scalar) -> Self {
        Self { bound: Some(scalar), ..if scalar.is_float() { Self::FLOAT } else { Self::INTEGER } }
    }

    /// The type, or the default while nothing has decided.
    pub const fn scalar(self) -> Scalar {
        match (self.bound, self.limit, self.is_counter) {
            (Some(scalar), ..) => scalar,
            (_, Limit::Integer, _) | (_, Limit::Any, true) if self.is_large => Scalar::U32,
            (_, Limit::Integer, _) | (_, Limit::Any, true) => Scalar::I32,
            _ => Scalar::F32,
        }
    }

    /// Whether it is an `f32` only because nothing decided.
    pub const fn is_f32_by_default(self) -> bool {
        self.is_default || (matches!(self.limit, Limit::Any) && !self.is_counter)
    }

    /// Both demands together, unless they conflict.
    pub fn meet(self, other: Self) -> Option<Self> {
        let limit = match (self.limit, other.limit) {
            (Limit::Any, limit) | (limit, Limit::Any) => limit,
            (a, b) => (a == b).then_some(a)?,
        };
        let bound = self.bound.or(other.bound);
        (bound != Some(Scalar::Bool) && other.bound.is_none_or(|it| Some(it) == bound)).then_some(Self {
            bound,
            limit,
            is_counter: self.is_counter || other.is_counter,
            is_declared: self.is_declared || other.is_declared,
            is_large: self.is_large || other.is_large,
            is_inexact: self.is_inexact || other.is_inexact,
            is_held: self.is_held || other.is_held,
            is_default: self.is_default || other.is_default,
        })
    }
}

/// A union-find. A demand that conflicts changes nothing.
#[derive(Clone, Default)]
pub(crate) struct Numbers(Vec<Node>);

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    rank: u8,
    bounds: Bounds,
}

impl Numbers {
    pub fn fresh(&mut self, bounds: Bounds) -> u32 {
        let variable = self.0.len() as u32;
        self.0.push(Node { parent: variable, rank: 0, bounds });
        variable
    }

    pub fn root(&self, mut variable: u32) -> u32 {
        while self.0[variable as usize].parent != variable {
            variable = self.0[variable as usize].parent;
        }
        variable
    }

    pub fn bounds(&self, variable: u32) -> Bounds {
        self.0[self.root(variable) as usize].bounds
    }

    pub fn demand(&mut self, variable: u32, bounds: Bounds) -> bool {
        let root = self.root(variable) as usize;
        self.0[root].bounds.meet(bounds).map(|met| self.0[root].bounds = met).is_some()
    }

    pub fn unite(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a) as usize, self.root(b) as usize);
        let Some(bounds) = self.0[a].bounds.meet(self.0[b].bounds) else { return false };
        if a != b {
            let (low, high) = if self.0[a].rank < self.0[b].rank { (a, b) } else { (b, a) };
            self.0[low].parent = high as u32;
            self.0[high].rank = self.0[high].rank.max(self.0[low].rank + 1);
            self.0[high].bounds = bounds;
        }
        true
    }
}
