//! The fixed order of a sum or a product of floats: blocks of 256 slots, folded by halves, level after level.

use typeshade_analysis::accumulation::Combine;
use typeshade_ir::value::Value;
use typeshade_ir::{BinaryOp, eval};

const BLOCK: u64 = 256;

/// Takes one value for each iteration, in order, and keeps only the open block of each level. An iteration that is
/// skipped holds the identity.
pub struct Tree {
    combine: Combine,
    identity: Value,
    /// For each level, the values of its open block, with their positions in the level.
    levels: Vec<Vec<(u64, Value)>>,
}

impl Tree {
    /// For values of the type of `model`.
    pub fn new(combine: Combine, model: &Value) -> Self {
        let identity = Value::from_components(model.components().map(|x| combine.identity(x.scalar())));
        Self { combine, identity, levels: Vec::new() }
    }

    pub fn identity(&self) -> Value {
        self.identity.clone()
    }

    pub fn add(&mut self, iteration: u64, value: Value) {
        self.add_at(0, iteration, value);
    }

    /// Combines `start` with the values of a loop of `iterations`.
    pub fn finish(mut self, start: Value, iterations: u64) -> Value {
        if self.levels.is_empty() {
            return start;
        }
        let (mut level, mut count) = (0, iterations);
        while count > BLOCK {
            self.close(level);
            (level, count) = (level + 1, count.div_ceil(BLOCK));
        }
        let total = self.fold(level);
        self.apply(&start, &total)
    }

    fn add_at(&mut self, level: usize, position: u64, value: Value) {
        if level == self.levels.len() {
            self.levels.push(Vec::new());
        }
        if self.levels[level].first().is_some_and(|(first, _)| first / BLOCK != position / BLOCK) {
            self.close(level);
        }
        self.levels[level].push((position, value));
    }

    fn close(&mut self, level: usize) {
        let block = self.levels[level][0].0 / BLOCK;
        let total = self.fold(level);
        self.add_at(level + 1, block, total);
    }

    fn fold(&mut self, level: usize) -> Value {
        let mut slots = vec![self.identity(); BLOCK as usize];
        self.levels[level].drain(..).for_each(|(position, value)| slots[(position % BLOCK) as usize] = value);
        for stride in (0..BLOCK.ilog2()).rev().map(|power| 1 << power) {
            (0..stride).for_each(|at| slots[at] = self.apply(&slots[at], &slots[at + stride]));
        }
        slots.swap_remove(0)
    }

    fn apply(&self, left: &Value, right: &Value) -> Value {
        let op = if self.combine == Combine::Multiply { BinaryOp::Multiply } else { BinaryOp::Add };
        eval::binary(op, left, right)
    }
}
