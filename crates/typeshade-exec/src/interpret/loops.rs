//! What the facts of a kernel function add to running it as written.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::kernel::{Combine, Kernel, KernelLoop};
use typeshade_ir::value::{Value, Words};
use typeshade_ir::{LocalId, Scalar};

use super::memory::{Cell, Place};
use super::tree::Tree;

/// The state of one call from the host. Without facts it only counts pushes.
#[derive(Default)]
pub struct KernelRun<'a> {
    facts: Option<&'a Kernel>,
    first_cell: usize,
    /// The top-level statement that is running.
    statement: usize,
    pushed: Vec<(Cell, u32)>,
    iterations: u64,
    reductions: Vec<Reduction>,
    scatters: Vec<FloatScatter>,
}

/// During its loop the variable holds one iteration's value.
struct Reduction {
    cell: usize,
    start: Value,
    tree: Tree,
}

/// During its loop the array holds one iteration's sums, and zero elsewhere.
struct FloatScatter {
    cell: usize,
    start: Value,
    /// The elements that this iteration has added to, with repeats.
    touched: Vec<usize>,
    trees: FxHashMap<usize, Tree>,
}

impl<'a> KernelRun<'a> {
    pub fn new(facts: Option<&'a Kernel>, first_cell: usize) -> Self {
        let pushed = facts.iter().flat_map(|facts| &facts.pushed);
        let pushed = pushed.map(|array| (Cell::Own(first_cell + array.0 as usize), 0)).collect();
        Self { facts, first_cell, statement: usize::MAX, pushed, ..Self::default() }
    }

    fn cell(&self, local: LocalId) -> usize {
        self.first_cell + local.0 as usize
    }

    fn running_loop(&self) -> Option<&'a KernelLoop> {
        self.facts?.loop_at(self.statement)
    }

    pub fn pushed_length(&self, array: Cell) -> Option<u32> {
        self.pushed.iter().find(|(cell, _)| *cell == array).map(|(_, length)| *length)
    }

    /// Counts a push, and gives the position of its element.
    pub fn push(&mut self, array: Cell) -> u32 {
        let position = self.pushed_length(array).unwrap_or(0);
        self.pushed.retain(|(cell, _)| *cell != array);
        self.pushed.push((array, position.saturating_add(1)));
        position
    }

    pub fn note_write(&mut self, place: &Place) {
        if let Some(scatter) = self.scatters.iter_mut().find(|scatter| Cell::Own(scatter.cell) == place.cell) {
            scatter.touched.extend(place.element().map(|element| element as usize));
        }
    }

    pub fn enter_statement(&mut self, statement: usize) {
        self.statement = statement;
    }

    pub fn enter_loop(&mut self, cells: &mut [Value]) {
        let Some(running) = self.running_loop() else { return };
        self.iterations = 0;
        for reduction in running.proof().iter().flat_map(|proof| &proof.reductions) {
            let cell = self.cell(reduction.variable);
            let tree = Tree::new(reduction.combine, &cells[cell]);
            self.reductions.push(Reduction { cell, start: std::mem::replace(&mut cells[cell], tree.identity()), tree });
        }
        for &array in &running.float_scatters {
            let cell = self.cell(array);
            let zeros = Value::Words(Arc::new(Words { scalar: Scalar::F32, bits: vec![0; cells[cell].length()] }));
            let start = std::mem::replace(&mut cells[cell], zeros);
            self.scatters.push(FloatScatter { cell, start, touched: Vec::new(), trees: FxHashMap::default() });
        }
    }

    pub fn enter_iteration(&mut self) {
        self.iterations += 1;
    }

    pub fn leave_iteration(&mut self, cells: &mut [Value]) {
        for Reduction { cell, tree, .. } in &mut self.reductions {
            tree.add(self.iterations - 1, std::mem::replace(&mut cells[*cell], tree.identity()));
        }
        self.collect_scatters(cells);
    }

    fn collect_scatters(&mut self, cells: &mut [Value]) {
        for FloatScatter { cell, touched, trees, .. } in &mut self.scatters {
            touched.sort_unstable();
            touched.dedup();
            for element in touched.drain(..) {
                let sum = cells[*cell].part(element).unwrap_or_default();
                cells[*cell].set_part(element, 0_f32.into());
                trees.entry(element).or_insert_with(|| Tree::new(Combine::Add, &sum)).add(self.iterations - 1, sum);
            }
        }
    }

    /// A refused loop may be left in the middle of an iteration.
    pub fn leave_loop(&mut self, cells: &mut [Value]) {
        self.collect_scatters(cells);
        for Reduction { cell, start, tree } in self.reductions.drain(..) {
            cells[cell] = tree.finish(start, self.iterations);
        }
        for FloatScatter { cell, mut start, trees, .. } in self.scatters.drain(..) {
            for (element, tree) in trees {
                let total = tree.finish(start.part(element).unwrap_or_default(), self.iterations);
                start.set_part(element, total);
            }
            cells[cell] = start;
        }
    }
}
