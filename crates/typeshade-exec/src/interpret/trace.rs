//! Records what each iteration of a loop touches, so that a run can judge the proof.

use rustc_hash::FxHashMap;
use typeshade_diagnostics::Span;
use typeshade_ir::{GlobalKind, LocalId, Loop, Module, Node, Root, Stmt, StmtKind};

use super::memory::Cell;

/// What the iterations of one run of a loop did to variables that are declared outside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoopTrace {
    pub header: Span,
    /// The accesses of each iteration's body, in program order.
    pub iterations: Vec<Vec<Access>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub root: Root,
    /// The element of an array or the texel of a texture, even one past the end. `None` for the whole variable.
    pub element: Option<i64>,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// A `push`, an `add` or a `set`.
    Append,
    /// A read of `.length` or `.size`.
    Measure,
}

#[derive(Default)]
pub(super) struct Tracer {
    /// How many locals the function has.
    locals: usize,
    loops: Vec<LoopTrace>,
    /// The variables that are declared outside the running loop.
    outer: FxHashMap<Cell, Root>,
    is_in_iteration: bool,
}

impl Tracer {
    pub fn new(locals: usize) -> Self {
        Self { locals, ..Self::default() }
    }

    /// The module variables come first among an invocation's cells, and then the locals of the function.
    pub fn enter_loop(&mut self, module: &Module, looped: &Loop) {
        self.outer.clear();
        let mut base = 0;
        for (position, (&id, global)) in module.globals.iter().enumerate() {
            match global.kind {
                GlobalKind::Constant(_) => {}
                GlobalKind::Private(_) => {
                    self.outer.insert(Cell::Own(base), Root::Global(id));
                    base += 1;
                }
                _ => {
                    self.outer.insert(Cell::Shared(position), Root::Global(id));
                }
            }
        }
        let locals = (0..self.locals).map(|at| (Cell::Own(base + at), Root::Local(LocalId(at as u32))));
        self.outer.extend(locals);
        for stmt in looped.init.iter().chain(&looped.body) {
            stmt.walk(&mut |node| {
                if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
                    self.outer.remove(&Cell::Own(base + local.0 as usize));
                }
            });
        }
        self.loops.push(LoopTrace { header: looped.header, iterations: Vec::new() });
    }

    pub fn enter_iteration(&mut self) {
        self.is_in_iteration = true;
        if let Some(trace) = self.loops.last_mut() {
            trace.iterations.push(Vec::new());
        }
    }

    pub fn leave_iteration(&mut self) {
        self.is_in_iteration = false;
    }

    pub fn record(&mut self, cell: Cell, element: Option<i64>, kind: AccessKind) {
        if self.is_in_iteration
            && let Some(&root) = self.outer.get(&cell)
            && let Some(accesses) = self.loops.last_mut().and_then(|trace| trace.iterations.last_mut())
        {
            accesses.push(Access { root, element, kind });
        }
    }

    pub fn into_loops(self) -> Vec<LoopTrace> {
        self.loops
    }
}
