//! What code says of its source: where a debugger can stop, which variables it sees there, and what counts each loop.

use std::ops::Range;

use typeshade_diagnostics::{Span, TextRange};
use typeshade_ir::{
    BinaryOp, Expr, ExprKind, Function, FunctionId, Local, LocalId, Loop, LoopForm, SecondName, Stmt, StmtKind,
};

use super::{Flattener, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// Before a statement, which stands in this many loops of its function.
    Statement { loop_depth: usize },
    /// A step out of a function ends here.
    AfterCall,
}

pub struct Variable<'a> {
    pub local: &'a Local,
    /// The operations that can see it.
    pub scope: Range<usize>,
    /// Its own local, or for a second name its place, with the cell of each index from the outermost on.
    pub home: Home<'a>,
}

pub enum Home<'a> {
    Local(LocalId),
    Place(&'a Expr, Vec<usize>),
}

/// What tells the iterations of a loop apart.
pub struct Counter<'a> {
    /// `None` where the author has no counter, and the cell holds the number of trips so far.
    pub name: Option<&'a str>,
    pub cell: usize,
    pub scope: Range<usize>,
}

/// The state of flattening.
#[derive(Default)]
pub struct Open<'a> {
    /// Those whose declaration is still ahead.
    names: Vec<&'a SecondName>,
    /// The function's own heading, and the headers of the loops that are open.
    headers: Vec<Span>,
    loop_depth: usize,
    /// Whether the statements are the compiler's, so that nothing stops at them.
    is_quiet: bool,
}

const STILL_OPEN: usize = usize::MAX;

impl<'a> Flattener<'_, 'a> {
    const fn is_debugged(&self) -> bool {
        self.program.mode.second_names.is_some()
    }

    pub(super) fn open_function(&mut self, id: FunctionId, function: &'a Function) {
        let Some(names) = self.program.mode.second_names else { return };
        self.symbols.names = names.get(&id).into_iter().flatten().collect();
        self.symbols.headers = function.params.iter().map(|param| function[param.local].origin).collect();
        self.symbols.headers.push(function.origin);
        function.params.iter().for_each(|param| self.declare(param.local));
    }

    /// The closing brace is the last chance to look at the variables.
    pub(super) fn close_function(&mut self, function: &Function) {
        let end = function.extent.range.end;
        if end > 0 {
            self.pause(function.extent.with_range(TextRange::new(end - 1, end)));
        }
    }

    pub(super) fn quietly(&mut self, flatten: impl FnOnce(&mut Self)) {
        let was_quiet = std::mem::replace(&mut self.symbols.is_quiet, true);
        flatten(self);
        self.symbols.is_quiet = was_quiet;
    }

    pub(super) fn announce(&mut self, stmt: &'a Stmt) {
        if !self.is_debugged() {
            return;
        }
        let names: Vec<&SecondName> = self.symbols.names.extract_if(.., |name| name.before == stmt.origin).collect();
        for name in names {
            self.pause_outside_headers(name.declaration);
            self.declare_second_name(name);
        }
        let is_whole_function = self.code.function.is_some_and(|id| self.program.module[id].extent == stmt.origin);
        if !matches!(stmt.kind, StmtKind::Block(_)) && !is_whole_function {
            self.pause_outside_headers(stmt.origin);
        }
    }

    fn pause_outside_headers(&mut self, at: Span) {
        if !self.symbols.headers.iter().any(|header| header.contains(at)) {
            self.pause(at);
        }
    }

    fn pause(&mut self, at: Span) {
        if self.is_debugged() && !self.symbols.is_quiet && !at.is_generated() {
            self.emit(Op::Pause(Pause::Statement { loop_depth: self.symbols.loop_depth }), at);
        }
    }

    pub(super) fn pause_at_header(&mut self, looped: &Loop) {
        if !matches!(looped.form, LoopForm::Method(_)) {
            self.pause(looped.header);
        }
    }

    pub(super) fn pause_after_call(&mut self, at: Span) {
        if self.is_debugged() && !at.is_generated() {
            self.emit(Op::Pause(Pause::AfterCall), at);
        }
    }

    /// Of an array method, only the callback is the author's.
    pub(super) fn loop_body(&mut self, looped: &'a Loop) {
        if matches!(looped.form, LoopForm::Method(_)) {
            return self.quietly(|this| this.block(&looped.body));
        }
        self.symbols.headers.push(looped.header);
        self.symbols.loop_depth += 1;
        self.block(&looped.body);
        self.symbols.loop_depth -= 1;
        self.symbols.headers.pop();
    }

    pub(super) fn declare(&mut self, id: LocalId) {
        let local = &self.locals[id.0 as usize];
        if self.is_debugged() && !local.is_hidden {
            self.code.variables.push(Variable { local, scope: self.code.ops.len()..STILL_OPEN, home: Home::Local(id) });
        }
    }

    fn declare_second_name(&mut self, name: &'a SecondName) {
        let mut cells = Vec::new();
        for part in std::iter::successors(Some(&name.place), |part| part.whole()) {
            if let ExprKind::Index(_, index) = &part.kind {
                let cell = self.new_cell();
                self.value(index);
                self.emit(Op::Set(cell), name.declaration);
                cells.push(cell);
            }
        }
        let (scope, home) = (self.code.ops.len()..STILL_OPEN, Home::Place(&name.place, cells));
        self.code.variables.push(Variable { local: &name.local, scope, home });
    }

    /// Ends the scope of the variables from position `first` on.
    pub(super) fn close_scope(&mut self, first: usize) {
        for variable in &mut self.code.variables[first..] {
            variable.scope.end = variable.scope.end.min(self.code.ops.len());
        }
    }

    pub(super) fn start_counter(&mut self, looped: &'a Loop) -> Option<Counter<'a>> {
        if !self.program.mode.is_checked {
            return None;
        }
        let stepped = looped.update.iter().find_map(|stmt| match &stmt.kind {
            StmtKind::Assign { target: Expr { kind: ExprKind::Local(local), .. }, .. } => Some(*local),
            _ => None,
        });
        let own = stepped.filter(|local| !self.locals[local.0 as usize].is_hidden && !self.references.contains(local));
        let name = own.map(|local| self.locals[local.0 as usize].name.as_str());
        let cell = own.map_or_else(|| self.new_cell(), |local| local.0 as usize);
        if own.is_none() {
            self.emit(Op::Push(0_u32.into()), looped.header);
            self.emit(Op::Set(cell), looped.header);
        }
        Some(Counter { name, cell, scope: self.code.ops.len()..STILL_OPEN })
    }

    pub(super) fn end_counter(&mut self, counter: Option<Counter<'a>>, at: Span) {
        let Some(mut counter) = counter else { return };
        if counter.name.is_none() {
            let count =
                [Op::Get(counter.cell), Op::Push(1_u32.into()), Op::Binary(BinaryOp::Add), Op::Set(counter.cell)];
            count.into_iter().for_each(|op| self.emit(op, at));
        }
        counter.scope.end = self.code.ops.len();
        self.code.counters.push(counter);
    }
}
