//! What the facts of a kernel function add to running it as written.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::kernel::Kernel;
use typeshade_ir::value::{Value, Words};
use typeshade_ir::{Expr, ExprKind, LocalId, Loop, Root, Scalar};

use super::memory::{Cell, Place};
use super::tree::Tree;

/// The state of one call from the host. Without facts it only counts pushes.
#[derive(Default)]
pub struct KernelRun<'a> {
    facts: Option<&'a Kernel>,
    first_cell: usize,
    pushed: Vec<(Cell, u32)>,
    iterations: u64,
    reductions: Vec<Reduction>,
    scatters: Vec<FloatScatter>,
}

/// During its loop the place holds one iteration's value.
struct Reduction {
    cell: usize,
    /// The parts that lead from the variable to the place.
    path: Vec<usize>,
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
        Self { facts, first_cell, pushed, ..Self::default() }
    }

    fn cell(&self, local: LocalId) -> usize {
        self.first_cell + local.0 as usize
    }

    pub fn pushed_length(&self, array: Cell) -> Option<u32> {
        self.pushed.iter().find(|(cell, _)| *cell == array).map(|(_, length)| *length)
    }

    pub fn grows(&self, array: Cell) -> bool {
        let grown = self.facts.and_then(|facts| facts.schedule.function.grown_array());
        grown.is_some_and(|grown| array == Cell::Own(self.cell(grown)))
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

    pub fn enter_loop(&mut self, looped: &Loop, cells: &mut [Value]) {
        let Some(facts) = self.facts else { return };
        self.iterations = 0;
        for fold in facts.folds_in(looped) {
            let Some(Root::Local(variable)) = fold.place.root() else { continue };
            let (cell, path) = (self.cell(variable), path_to(&fold.place));
            let tree = Tree::new(fold.combine, &Value::zero(&fold.place.ty).unwrap_or_default());
            let start = exchange(&mut cells[cell], &path, tree.identity());
            self.reductions.push(Reduction { cell, path, start, tree });
        }
        for array in facts.float_scatters_at(looped.header) {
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
        for Reduction { cell, path, tree, .. } in &mut self.reductions {
            tree.add(self.iterations - 1, exchange(&mut cells[*cell], path, tree.identity()));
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
        for Reduction { cell, path, start, tree } in self.reductions.drain(..) {
            exchange(&mut cells[cell], &path, tree.finish(start, self.iterations));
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

/// Every step of the place is a constant.
fn path_to(place: &Expr) -> Vec<usize> {
    let step = match &place.kind {
        ExprKind::Field(_, field) => *field,
        ExprKind::Swizzle(_, swizzle) => swizzle.lanes()[0].into(),
        ExprKind::Index(_, index) if let ExprKind::Literal(index) = index.kind => index.word(),
        _ => return Vec::new(),
    };
    [place.whole().map(path_to).unwrap_or_default(), vec![step as usize]].concat()
}

/// Puts `new` at the end of `path`, and gives what was there.
fn exchange(whole: &mut Value, path: &[usize], new: Value) -> Value {
    let Some((&step, rest)) = path.split_first() else { return std::mem::replace(whole, new) };
    let mut part = whole.part(step).unwrap_or_default();
    let old = exchange(&mut part, rest, new);
    whole.set_part(step, part);
    old
}
