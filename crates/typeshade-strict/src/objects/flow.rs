//! Follows a function's objects along every path, to find the writes that a copy would hide and the second names
//! whose place is replaced.
//!
//! A copy makes a *share* between its two holders. A write through one makes that part of the other *stale*, and
//! reading a stale part is the error.

mod access;
mod call;
mod indexes;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Span};
use typeshade_ir::{
    BinaryOp, Builtin, Child, CopyDepth, Expr, ExprKind, Function, FunctionId, Length, Literal, LocalId, LocalKind,
    Loop, Node, Root, Stmt, StmtKind, Type,
};

use super::Program;
use super::names::Names;
use super::path::{Base, Holder, Index, Path, Step};
use super::state::{Missed, State};
use super::summary::{Record, Sequence, Summary};
use super::tree::{self, is_object};
use typeshade_analysis::effects::{UseKind, place_uses_of};

/// The elements of a longer array are not told apart when it is built or sliced.
const MAX_EXACT_ELEMENTS: usize = 32;

pub struct Outcome {
    pub errors: Vec<Diagnostic>,
    /// Second names that are used after their place may have been replaced.
    pub broken_names: FxHashSet<LocalId>,
    /// Second names whose every write is stored into their own place before a copy would show.
    pub stored_back: FxHashSet<LocalId>,
    /// Second names that read what was written in another way, each with that write.
    pub seen_writes: Vec<(LocalId, Span)>,
    pub summary: Summary,
    pub sequences: Vec<Sequence>,
}

/// Whether the function gives an object a second holder, or writes a named variable in another way than by the name.
pub fn is_needed(program: &Program<'_>, function: &Function, names: &Names) -> bool {
    let is_own_local = |value: &Expr| {
        matches!(value.root().map(|root| names.resolve(root)),
            Some(Root::Local(local)) if function[local].kind != LocalKind::Param)
    };
    let mut is_needed = false;
    function.walk(&mut |node| {
        is_needed |= match node {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Let { local, init: Some(value) } => is_held(value) && names.get(*local).is_none(),
                StmtKind::Assign { value, .. } => is_held(value),
                StmtKind::Return(Some(value)) => is_held(value) && !is_own_local(value),
                _ => false,
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Construct(parts) => parts.iter().any(is_held),
                ExprKind::Conditional(_, then, otherwise) => is_held(then) || is_held(otherwise),
                ExprKind::Copy(CopyDepth::Shallow, _) => has_object_parts(&expr.ty),
                ExprKind::Builtin(Builtin::ArrayPush | Builtin::MapSet, arguments) => {
                    arguments[1..].iter().any(is_held)
                }
                ExprKind::Call(id, _) => program.made.callee(*id).is_some_and(|callee| callee.call.leaves_shares),
                _ => false,
            },
        };
    });
    let named: SmallVec<[(Root, Root); 4]> = (names.iter().filter(|(_, name)| name.holds_object))
        .map(|(local, _)| (Root::Local(local), names.resolve(Root::Local(local))))
        .collect();
    if !is_needed && !named.is_empty() {
        for stmt in &function.body {
            program.effects().writes(Node::Stmt(stmt), &mut |write| {
                let variable = names.resolve(write.root);
                is_needed |= named.iter().any(|&(name, root)| root == variable && name != write.root);
            });
        }
    }
    is_needed
}

/// Whether `value` is an object that already has a holder.
fn is_held(value: &Expr) -> bool {
    is_object(&value.ty)
        && match &tree::base(value).kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Builtin(Builtin::MapGet, _) => true,
            ExprKind::Block(_, inner) => is_held(inner),
            _ => false,
        }
}

fn has_object_parts(ty: &Type) -> bool {
    match ty {
        Type::Array(array) => is_object(&array.element),
        Type::Struct(strukt) => strukt.fields.iter().any(|field| is_object(&field.ty)),
        _ => false,
    }
}

/// `lowered` is a form of `function` whose parameters have yet to learn how they are passed.
pub fn run(
    program: &Program<'_>,
    id: FunctionId,
    lowered: &Function,
    function: &Function,
    names: &Names,
    wants_sequences: bool,
) -> Outcome {
    let mut flow = Flow {
        program,
        id,
        function,
        names,
        wants_sequences,
        outer_params: (function.params.iter().enumerate())
            .filter(|(position, _)| program.is_callers_place(lowered, *position))
            .map(|(_, param)| param.local)
            .collect(),
        state: State { is_reachable: true, ..State::default() },
        jumps: Vec::new(),
        loop_heads: FxHashMap::default(),
        names_in_scope: Vec::new(),
        temporaries: 0,
        dependencies: FxHashMap::default(),
        changes: Vec::new(),
        record: Record::default(),
        reported: Vec::new(),
        errors: Vec::new(),
        broken_names: FxHashSet::default(),
        stored_back: FxHashSet::default(),
        unlike_copies: FxHashSet::default(),
        seen_writes: Vec::new(),
    };
    flow.stmts(&function.body);
    flow.leave(None);
    let is_fixed =
        |local: LocalId| function[local].kind == LocalKind::Param && !flow.changes.contains(&Root::Local(local));
    let (summary, sequences) = flow.record.finish(function, is_fixed);
    let Flow { errors, broken_names, mut stored_back, unlike_copies, seen_writes, .. } = flow;
    stored_back.retain(|name| !unlike_copies.contains(name));
    Outcome { errors, broken_names, stored_back, seen_writes, summary, sequences }
}

/// A path as the source reaches it.
#[derive(Clone)]
struct Place {
    path: Path,
    /// The second name that it starts from.
    via: Option<LocalId>,
}

impl From<Path> for Place {
    fn from(path: Path) -> Self {
        Self { path, via: None }
    }
}

/// The paths that leave a loop or a `switch`, and those that go on to a loop's next trip.
struct Jumps {
    breaks: State,
    continues: Option<State>,
}

struct Flow<'a> {
    program: &'a Program<'a>,
    id: FunctionId,
    function: &'a Function,
    names: &'a Names,
    wants_sequences: bool,
    /// The parameters that stand for something of the caller's.
    outer_params: SmallVec<[LocalId; 4]>,
    state: State,
    jumps: Vec<Jumps>,
    /// Kept between the trips of an outer loop, so that nesting does not multiply the work.
    loop_heads: FxHashMap<*const Loop, State>,
    names_in_scope: Vec<LocalId>,
    temporaries: u32,
    /// The variables that each `Base::Expr` reads.
    dependencies: FxHashMap<u64, SmallVec<[Root; 3]>>,
    /// Every variable that has been written, in order.
    changes: Vec<Root>,
    record: Record,
    reported: Vec<Missed>,
    errors: Vec<Diagnostic>,
    broken_names: FxHashSet<LocalId>,
    stored_back: FxHashSet<LocalId>,
    /// Second names with a write that is read in another way, or stays, before it is stored back.
    unlike_copies: FxHashSet<LocalId>,
    seen_writes: Vec<(LocalId, Span)>,
}

impl Flow<'_> {
    fn stmts(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            if self.state.is_reachable {
                let temporaries = self.temporaries;
                self.stmt(stmt);
                self.release_temporaries(temporaries);
            }
        }
    }

    fn scope(&mut self, stmts: &[Stmt]) {
        let names = self.names_in_scope.len();
        self.stmts(stmts);
        self.names_in_scope.truncate(names);
        for stmt in stmts {
            if let StmtKind::Let { local, .. } = stmt.kind {
                self.forget(local);
            }
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init } => self.declare(*local, init.as_ref()),
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value, stmt.origin),
            StmtKind::Evaluate(expr) => _ = self.locate(expr),
            StmtKind::Block(block) => self.scope(block),
            StmtKind::If { condition, then, otherwise } => {
                self.condition(condition);
                self.branch(|flow| flow.scope(then), |flow| flow.scope(otherwise));
            }
            StmtKind::Switch { selector, cases } => {
                self.condition(selector);
                let before = std::mem::take(&mut self.state);
                self.jumps.push(Jumps { breaks: State::default(), continues: None });
                let mut after = State::default();
                for case in cases {
                    self.state = before.clone();
                    self.scope(&case.body);
                    after.join(std::mem::take(&mut self.state));
                }
                if cases.iter().all(|case| !case.labels.is_empty()) {
                    after.join(before);
                }
                after.join(self.jumps.pop().map(|jumps| jumps.breaks).unwrap_or_default());
                self.state = after;
            }
            StmtKind::Loop(looped) => self.repeat(looped),
            StmtKind::Break => {
                let state = std::mem::take(&mut self.state);
                self.jumps.last_mut().map(|jumps| jumps.breaks.join(state));
            }
            StmtKind::Continue => {
                let state = std::mem::take(&mut self.state);
                self.jumps.iter_mut().rev().find_map(|jumps| jumps.continues.as_mut()).map(|it| it.join(state));
            }
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    self.initialize(&Path::of(Holder::Result), value);
                }
                self.leave(Some(stmt.origin));
            }
            StmtKind::Discard => {}
            StmtKind::Invalid => self.state.release(|_| true),
        }
    }

    fn condition(&mut self, condition: &Expr) {
        let temporaries = self.temporaries;
        self.evaluate(condition);
        self.release_temporaries(temporaries);
    }

    fn branch(&mut self, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        let before = self.state.clone();
        first(self);
        let after_first = std::mem::replace(&mut self.state, before);
        second(self);
        let after_second = std::mem::replace(&mut self.state, after_first);
        self.state.join(after_second);
    }

    fn repeat(&mut self, looped: &Loop) {
        self.stmts(&looped.init);
        let mut head = self.loop_heads.remove(&std::ptr::from_ref(looped)).unwrap_or_default();
        head.join(std::mem::take(&mut self.state));
        let after = loop {
            self.state = head.clone();
            let mut after = State::default();
            if let Some(condition) =
                looped.condition.as_ref().filter(|it| it.kind != ExprKind::Literal(Literal::Bool(true)))
            {
                self.condition(condition);
                after = self.state.clone();
            }
            self.jumps.push(Jumps { breaks: after, continues: Some(State::default()) });
            self.scope(&looped.body);
            let Some(Jumps { breaks, continues }) = self.jumps.pop() else { return };
            self.state.join(continues.unwrap_or_default());
            self.scope(&looped.update);
            if !head.join(std::mem::take(&mut self.state)) {
                break breaks;
            }
        };
        self.loop_heads.insert(looped, head);
        self.state = after;
    }

    fn declare(&mut self, local: LocalId, init: Option<&Expr>) {
        self.forget(local);
        let Some(init) = init else { return };
        if let Some(name) = self.names.get(local) {
            self.locate(init);
            if name.holds_object && !self.names_in_scope.contains(&local) {
                self.names_in_scope.push(local);
            }
            return;
        }
        let changes = self.changes.len();
        self.initialize(&Path::variable(Root::Local(local)), init);
        let is_integer = matches!(init.ty, Type::Scalar(scalar) if scalar.is_integer());
        if is_integer && self.function[local].kind == LocalKind::Const && self.changes.len() == changes {
            let value = self.index(init);
            if value.is_exact() {
                self.state.values.push((local, value));
            }
        }
    }

    /// Ends the life of a local. On a loop's next trip it is a new holder.
    fn forget(&mut self, local: LocalId) {
        let root = Root::Local(local);
        if is_object(&self.function[local].ty) {
            self.state.release(|holder| holder == Holder::Variable(root));
            self.state.replaced.shift_remove(&local);
            self.state.changed.retain(|(name, _), _| *name != local);
            self.unlike_copies.extend(self.state.unstored.extract_if(.., |it| it.0 == local).map(|it| it.0));
        }
        self.state.values.retain(|(known, _)| *known != local);
        self.restate_after_change(root, None);
    }

    fn assign(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr, at: Span) {
        let Some(mut place) = self.locate(target) else {
            self.locate(value);
            return;
        };
        if op.is_some() {
            self.read(&place, target.origin);
        }
        let changes = self.changes.len();
        let source = if is_object(&value.ty) { self.locate(value) } else { None };
        if !is_object(&value.ty) {
            self.evaluate(value);
        }
        // The value may have replaced the very object that the target is in.
        self.broken_names.extend(place.via.filter(|name| self.state.replaced.contains(name)));
        place.path = self.blur(place.path, changes);
        let step = (self.changes.len() == changes).then(|| self.step_of(&place.path, op, value)).flatten();
        self.store(&place, source, is_object(&target.ty), at, value.origin);
        if let Holder::Variable(root) = place.path.holder {
            self.change(root, step);
        }
    }

    /// Evaluates `expr`, and reads all of its value.
    fn evaluate(&mut self, expr: &Expr) {
        if let Some(place) = self.locate(expr) {
            self.read(&place, expr.origin);
        }
    }

    /// Evaluates `value` into a holder that has nothing yet.
    fn initialize(&mut self, target: &Path, value: &Expr) {
        if !is_object(&value.ty) {
            self.evaluate(value);
        } else if let Some(source) = self.locate(value) {
            let temporary = self.copy(&source, value.origin);
            self.state.rename(temporary, target);
        }
    }

    /// Evaluates `expr` without reading the place that has its value. `None` is a value that nothing else holds.
    fn locate(&mut self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Invalid => None,
            ExprKind::Local(local) => {
                let via = self.names.get(*local).map(|_| *local);
                if via.is_some() && self.state.replaced.contains(local) {
                    self.broken_names.insert(*local);
                }
                Some(Place { path: self.path(expr)?, via })
            }
            ExprKind::Global(global) => Some(Path::variable(Root::Global(*global)).into()),
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => {
                let place = self.locate(whole);
                if let ExprKind::Index(_, index) = &expr.kind {
                    self.evaluate(index);
                }
                let mut place = place?;
                place.path.steps.extend(self.step(expr));
                Some(place)
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.evaluate(left);
                self.branch(|flow| flow.evaluate(right), |_| {});
                None
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.evaluate(condition);
                let result = self.temporary();
                self.branch(|flow| flow.initialize(&result, then), |flow| flow.initialize(&result, otherwise));
                Some(result.into())
            }
            ExprKind::Construct(parts) if has_object_parts(&expr.ty) => {
                let result = self.temporary();
                for (position, part) in parts.iter().enumerate() {
                    self.initialize(&result.with(&[part_step(&expr.ty, position)]), part);
                }
                Some(result.into())
            }
            ExprKind::Copy(depth, value) => {
                let source = self.locate(value)?;
                Some(self.real_copy(*depth, &source, expr).into())
            }
            ExprKind::Call(id, arguments) if self.program.made.callee(*id).is_some() => {
                self.call(*id, arguments, expr.origin).map(Place::from)
            }
            ExprKind::Builtin(builtin, arguments) if !place_uses_of(*builtin).is_empty() && !arguments.is_empty() => {
                self.builtin(*builtin, arguments, expr.origin)
            }
            ExprKind::Block(block, value) => {
                self.stmts(block);
                self.locate(value)
            }
            _ => {
                expr.children(|child| {
                    if let Child::Expr(operand) = child {
                        self.evaluate(operand);
                    }
                });
                None
            }
        }
    }

    fn real_copy(&mut self, depth: CopyDepth, source: &Place, copy: &Expr) -> Path {
        let result = self.temporary();
        if depth == CopyDepth::Deep || !has_object_parts(&copy.ty) {
            self.read(source, copy.origin);
            self.state.inherit_inner_shares(&result, &source.path);
            return result;
        }
        let parts: Vec<&Type> = match &copy.ty {
            Type::Struct(strukt) => strukt.fields.iter().map(|field| &field.ty).collect(),
            Type::Array(array) => vec![&array.element; exact_length(&copy.ty).unwrap_or(1)],
            _ => Vec::new(),
        };
        for (position, ty) in parts.into_iter().enumerate() {
            let step = [part_step(&copy.ty, position)];
            let part = Place { path: source.path.with(&step), via: source.via };
            if is_object(ty) {
                let temporary = self.copy(&part, copy.origin);
                self.state.rename(temporary, &result.with(&step));
            } else {
                self.read(&part, copy.origin);
            }
        }
        result
    }

    /// A built-in whose first argument is a place.
    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], at: Span) -> Option<Place> {
        let place = self.locate(&arguments[0]);
        let is_store = matches!(builtin, Builtin::ArrayPush | Builtin::MapSet);
        let mut stored = None;
        for argument in &arguments[1..] {
            if is_store && is_object(&argument.ty) { stored = self.locate(argument) } else { self.evaluate(argument) }
        }
        let mut place = place?;
        if is_store || builtin == Builtin::MapGet {
            place.path.steps.push(Step::Index(Index::ANY));
        }
        if builtin == Builtin::MapGet {
            return Some(place);
        }
        for kind in place_uses_of(builtin) {
            match kind {
                UseKind::Read => self.read(&place, at),
                UseKind::Write => {
                    // Adding an element replaces none that a name could stand for.
                    self.store(&place, stored.take(), false, at, at);
                    if let Holder::Variable(root) = place.path.holder {
                        self.change(root, None);
                    }
                }
                UseKind::Measure => {}
            }
        }
        None
    }

    fn temporary(&mut self) -> Path {
        self.temporaries += 1;
        Path::of(Holder::Temporary(self.temporaries))
    }

    fn release_temporaries(&mut self, kept: u32) {
        if std::mem::replace(&mut self.temporaries, kept) > kept {
            self.state.release(|holder| matches!(holder, Holder::Temporary(number) if number > kept));
        }
    }
}

fn exact_length(ty: &Type) -> Option<usize> {
    match ty {
        Type::Array(array) => match array.length {
            Length::Fixed(length) => Some(length as usize).filter(|length| *length <= MAX_EXACT_ELEMENTS),
            _ => None,
        },
        _ => None,
    }
}

fn part_step(ty: &Type, position: usize) -> Step {
    match ty {
        Type::Struct(_) => Step::Field(position as u32),
        _ if exact_length(ty).is_some() => Step::Index(Index::at(Base::Zero).plus(position as i64)),
        _ => Step::Index(Index::ANY),
    }
}
