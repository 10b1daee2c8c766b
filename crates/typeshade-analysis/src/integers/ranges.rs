//! What the ranges of a function's integers say of its indexes and its differences.

use typeshade_ir::{Definitions, Function, LocalId};

use super::walker::{Code, ExprSet, Walker};
use crate::effects::EffectLookup;

#[derive(Default)]
pub struct Ranges<'a> {
    /// The elements, components and columns whose index is inside whenever they are reached.
    pub inside: ExprSet<'a>,
    /// The `u32` sums, differences and variables that might have wrapped below zero. For `x -= e` it is the `x`.
    pub maybe_negative: ExprSet<'a>,
}

impl<'a> Ranges<'a> {
    /// `function` is strict. The `.length` of a `pushed` array says nothing of how many elements it has room for.
    pub fn of(
        module: &dyn Definitions,
        effects: &dyn EffectLookup,
        function: &'a Function,
        pushed: &dyn Fn(LocalId) -> bool,
    ) -> Self {
        let mut walker = Walker::new(Code { module, effects, function, pushed }, None);
        walker.block(&function.body);
        Self { inside: walker.inside.attached(), maybe_negative: walker.maybe_negative.attached() }
    }
}
