//! Looks for two iterations that certainly meet at one element.
//!
//! It runs the first iterations on the integers that the source alone decides, or on sample arguments. Whatever depends
//! on the data is unknown, and an access counts only when it certainly happens, at a known index.

use rustc_hash::FxHashMap;
use typeshade_analysis::integers::is_formula;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    BinaryOp, Block, Builtin, Child, Expr, ExprKind, FunctionId, Literal, LocalId, LocalKind, Loop, Node, Root, Scalar,
    Stmt, StmtKind, Type, UnaryOp,
};

use crate::context::Context;
use typeshade_analysis::counted::{Counted, Step, integer_operation, wrap};
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::kernel::{Iteration, Witness};

/// The nodes that one search may evaluate.
const FUEL: u32 = 8192;

/// The length of every array, where samples are taken.
const SAMPLE_LENGTH: i64 = 64;

/// How deep the walk goes into index functions.
const DEEPEST_CALL: u32 = 4;

/// A witness, with the two places that meet.
#[derive(Clone, Debug)]
pub struct Collision {
    pub witness: Witness,
    pub write: Span,
    pub other: Span,
    /// The sample values that it needs.
    pub samples: Vec<(Sampled, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampled {
    Variable(LocalId),
    Length(LocalId),
}

/// The values that the integers from outside the loop get, in the order in which the loop reads them.
#[derive(Clone, Copy)]
pub struct Samples {
    pub first: i64,
    pub step: i64,
}

pub const RISING: Samples = Samples { first: 4, step: 1 };
pub const FALLING: Samples = Samples { first: 11, step: -1 };

/// The loop in question.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub context: &'a Context<'a>,
    pub header: Counted<'a>,
    pub body: &'a Block,
    pub array: LocalId,
}

/// Finds a write to the array that meets an access of `kind` in another iteration.
pub fn find(search: Search<'_>, kind: UseKind, samples: Option<Samples>) -> Option<Collision> {
    let Search { context, header, body, array } = search;
    let Step::Add(step) = header.step else { return None };
    let scalar = header.start.ty.scalar()?;
    let mut inner = vec![header.counter];
    for stmt in body {
        context.effects.writes(Node::Stmt(stmt), &mut |it| inner.extend(it.root.local()));
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
                inner.push(*local);
            }
        });
    }
    let (values, touches, taken) = Default::default();
    let mut run = Run { context, array, inner, values, touches, samples, taken, calls: 0, fuel: FUEL };
    let (mut counter, bound) = match samples {
        Some(_) => (run.expr(header.start)?, Some(run.expr(header.bound)?)),
        None => (context.constant(header.start)?, context.constant(header.bound)),
    };
    if bound.is_none() && (step < 0 || !can_be_large(context, header.bound, &mut Vec::new())) {
        return None;
    }
    run.touches.clear();
    let mut earlier: FxHashMap<(bool, i64), (Iteration, &Expr)> = FxHashMap::default();
    for number in 0.. {
        let runs = bound.is_none_or(|bound| compare(header.comparison, counter, bound) == Some(true));
        if !runs || run.fuel == 0 || wrap(scalar, counter) != counter {
            break;
        }
        run.fuel -= 1;
        run.values = FxHashMap::from_iter([(header.counter, counter)]);
        let flow = run.block(body);
        if run.fuel == 0 {
            break;
        }
        let now = Iteration { number, counter };
        for &Touch { is_write, element, place } in &run.touches {
            let wants_write = if kind == UseKind::Write { is_write.then_some(true) } else { Some(!is_write) };
            let Some(&before) = wants_write.and_then(|it| earlier.get(&(it, element))) else { continue };
            let ((writer, write), (other, other_place)) =
                if wants_write == Some(true) { (before, (now, place)) } else { ((now, place), before) };
            if !overlap(write, other_place) {
                continue;
            }
            let witness = Witness { array, element, writer, other };
            return Some(Collision { witness, write: write.origin, other: other_place.origin, samples: run.taken });
        }
        if flow == Flow::Break {
            break;
        }
        for touch in run.touches.drain(..) {
            earlier.entry((touch.is_write, touch.element)).or_insert((now, touch.place));
        }
        counter += step;
    }
    None
}

/// Whether two places in one element certainly share a part of it.
fn overlap(first: &Expr, second: &Expr) -> bool {
    fn path(place: &Expr) -> impl Iterator<Item = &ExprKind> {
        let parts: Vec<&Expr> = std::iter::successors(Some(place), |part| part.whole()).collect();
        // The variable and the element come first.
        parts.into_iter().rev().skip(2).map(|part| &part.kind)
    }
    path(first).zip(path(second)).all(|steps| match steps {
        (ExprKind::Field(_, a), ExprKind::Field(_, b)) => a == b,
        (ExprKind::Swizzle(_, a), ExprKind::Swizzle(_, b)) => a.lanes().iter().any(|lane| b.lanes().contains(lane)),
        (ExprKind::Index(_, a), ExprKind::Index(_, b)) => matches!(a.kind, ExprKind::Literal(_)) && a.kind == b.kind,
        _ => false,
    })
}

/// Whether some arguments make `bound` as large as one likes.
fn can_be_large(context: &Context<'_>, bound: &Expr, seen: &mut Vec<LocalId>) -> bool {
    let is_positive = |expr: &Expr| context.constant(expr).is_some_and(|value| value > 0);
    match &bound.kind {
        ExprKind::Local(local) => match context.initializer(*local) {
            Some(_) if seen.contains(local) => false,
            Some(initializer) => {
                seen.push(*local);
                can_be_large(context, initializer, seen)
            }
            None => context.function[*local].kind == LocalKind::Param && !context.is_written(*local),
        },
        ExprKind::Builtin(Builtin::ArrayLength, _) => true,
        ExprKind::Convert(inner) | ExprKind::Field(inner, _) | ExprKind::Swizzle(inner, _) => {
            inner.ty != Type::BOOL && can_be_large(context, inner, seen)
        }
        ExprKind::Binary(BinaryOp::Subtract | BinaryOp::Divide, left, right) => {
            is_positive(right) && can_be_large(context, left, seen)
        }
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Multiply, left, right) => {
            [left, right].into_iter().all(|side| is_positive(side) || can_be_large(context, side, seen))
        }
        _ => false,
    }
}

fn compare(op: BinaryOp, left: i64, right: i64) -> Option<bool> {
    match op {
        BinaryOp::Less => Some(left < right),
        BinaryOp::LessEqual => Some(left <= right),
        BinaryOp::Greater => Some(left > right),
        BinaryOp::GreaterEqual => Some(left >= right),
        BinaryOp::Equal => Some(left == right),
        BinaryOp::NotEqual => Some(left != right),
        _ => None,
    }
}

struct Touch<'a> {
    is_write: bool,
    element: i64,
    place: &'a Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    /// It may have jumped, so nothing more of the enclosing loop is certain.
    Unknown,
}

struct Run<'a> {
    context: &'a Context<'a>,
    array: LocalId,
    /// What the loop declares or writes.
    inner: Vec<LocalId>,
    /// The known integer and `bool` locals.
    values: FxHashMap<LocalId, i64>,
    samples: Option<Samples>,
    taken: Vec<(Sampled, i64)>,
    calls: u32,
    touches: Vec<Touch<'a>>,
    fuel: u32,
}

impl<'a> Run<'a> {
    fn block(&mut self, block: &'a Block) -> Flow {
        block.iter().map(|stmt| self.stmt(stmt)).find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Flow {
        if self.fuel == 0 {
            return Flow::Unknown;
        }
        self.fuel -= 1;
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let value = init.as_ref().and_then(|it| self.expr(it));
                self.set(*local, value);
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value),
            StmtKind::Evaluate(expr) => _ = self.expr(expr),
            StmtKind::Block(block) => return self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                return match self.expr(condition) {
                    Some(0) => self.block(otherwise),
                    Some(_) => self.block(then),
                    None => self.skip(stmt),
                };
            }
            StmtKind::Switch { selector, cases } => {
                let Some(value) = self.expr(selector) else { return self.skip(stmt) };
                let labelled = cases.iter().find(|it| it.labels.iter().any(|label| label.as_integer() == Some(value)));
                let case = labelled.or_else(|| cases.iter().find(|case| case.labels.is_empty()));
                let flow = case.map_or(Flow::Next, |case| self.block(&case.body));
                return if flow == Flow::Break { Flow::Next } else { flow };
            }
            StmtKind::Loop(looped) => {
                if self.inner_loop(looped).is_none() {
                    self.forget(Node::Stmt(stmt));
                }
            }
            StmtKind::Break => return Flow::Break,
            StmtKind::Continue => return Flow::Continue,
            StmtKind::Return(_) | StmtKind::Discard | StmtKind::Invalid => return Flow::Unknown,
        }
        Flow::Next
    }

    /// `None` when its course became unknown.
    fn inner_loop(&mut self, looped: &'a Loop) -> Option<()> {
        self.block(&looped.init);
        while looped.condition.as_ref().map_or(Some(1), |condition| self.expr(condition))? != 0 {
            self.fuel = self.fuel.checked_sub(1)?;
            match self.block(&looped.body) {
                Flow::Break => break,
                Flow::Unknown => return None,
                Flow::Next | Flow::Continue => _ = self.block(&looped.update),
            }
        }
        Some(())
    }

    /// Passes over a statement of which an unknown part runs.
    fn skip(&mut self, stmt: &'a Stmt) -> Flow {
        self.forget(Node::Stmt(stmt));
        let mut may_jump = false;
        stmt.walk(&mut |node| {
            self.fuel = self.fuel.saturating_sub(1);
            may_jump |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Break | StmtKind::Continue, .. }));
        });
        if may_jump { Flow::Unknown } else { Flow::Next }
    }

    fn forget(&mut self, node: Node<'a>) {
        self.context.effects.writes(node, &mut |write| {
            if let Root::Local(local) = write.root {
                self.values.remove(&local);
            }
        });
    }

    fn assign(&mut self, target: &'a Expr, op: Option<BinaryOp>, value: &'a Expr) {
        let element = self.place(target);
        if let ExprKind::Local(local) = target.kind {
            let (old, value) = (self.values.get(&local).copied(), self.expr(value));
            return self.set(local, op.map_or(value, |op| operate(op, &target.ty, old?, value?)));
        }
        if op.is_some() {
            self.touch(false, element, target);
        }
        self.expr(value);
        self.touch(true, element, target);
    }

    fn touch(&mut self, is_write: bool, element: Option<i64>, place: &'a Expr) {
        if let Some(element) = element.filter(|it| (0..=i64::from(i32::MAX)).contains(it)) {
            self.touches.push(Touch { is_write, element, place });
        }
    }

    /// Evaluates the indexes of `place`, and gives the known element of the array that it names.
    fn place(&mut self, place: &'a Expr) -> Option<i64> {
        match &place.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => None,
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.place(whole),
            ExprKind::Index(whole, index) => {
                let (element, index) = (self.place(whole), self.expr(index));
                if whole.kind == ExprKind::Local(self.array) && self.calls == 0 { index } else { element }
            }
            _ => self.expr(place).and(None),
        }
    }

    fn expr(&mut self, expr: &'a Expr) -> Option<i64> {
        self.fuel = self.fuel.saturating_sub(1);
        let value = match &expr.kind {
            ExprKind::Literal(Literal::Bool(value)) => i64::from(*value),
            ExprKind::Local(local) => self.local(*local, expr)?,
            ExprKind::Builtin(Builtin::ArrayLength, arguments) if self.calls == 0 => {
                self.sample(Sampled::Length(arguments[0].root()?.local()?))?
            }
            ExprKind::Literal(_) | ExprKind::Global(_) => self.context.constant(expr)?,
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => {
                let element = self.place(expr);
                self.touch(false, element, expr);
                return None;
            }
            ExprKind::Convert(inner) => self.expr(inner)?,
            ExprKind::Unary(op, inner) => match (op, self.expr(inner)?) {
                (UnaryOp::Negate, value) => -value,
                (UnaryOp::Not, value) => i64::from(value == 0),
                (UnaryOp::Complement, value) => !value,
            },
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => match self.expr(left) {
                Some(left) if (left != 0) == (*op == BinaryOp::Or) => left,
                Some(_) => self.expr(right)?,
                None => return self.unknown(expr),
            },
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                return operate(*op, &expr.ty, left?, right?);
            }
            ExprKind::Conditional(condition, then, otherwise) => match self.expr(condition) {
                Some(0) => self.expr(otherwise)?,
                Some(_) => self.expr(then)?,
                None => return self.unknown(expr),
            },
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), arguments) if arguments.len() == 2 => {
                let (left, right) = (self.expr(&arguments[0]), self.expr(&arguments[1]));
                if *builtin == Builtin::Min { left?.min(right?) } else { left?.max(right?) }
            }
            ExprKind::Call(callee, arguments) if self.is_formula(*callee) => self.formula(*callee, arguments)?,
            ExprKind::Call(callee, arguments) => {
                for (argument, param) in arguments.iter().zip(&self.context.effects[*callee].params) {
                    _ = if param.is_reference { self.place(argument) } else { self.expr(argument) };
                }
                return self.unknown(expr);
            }
            ExprKind::Block(..) => return self.unknown(expr),
            _ => {
                expr.children(|child| {
                    if let Child::Expr(child) = child {
                        self.expr(child);
                    }
                });
                return None;
            }
        };
        fit(&expr.ty, value)
    }

    fn set(&mut self, local: LocalId, value: Option<i64>) {
        self.values.remove(&local);
        self.values.extend(value.map(|value| (local, value)));
    }

    fn local(&mut self, local: LocalId, read: &Expr) -> Option<i64> {
        let known = self.values.get(&local).copied();
        if known.is_some() || self.calls > 0 {
            return known;
        }
        let constant = self.context.constant(read);
        if constant.is_some() || self.inner.contains(&local) || self.samples.is_none() || self.fuel == 0 {
            return constant;
        }
        let touches = self.touches.len();
        let derived = self.context.initializer(local).and_then(|value| self.expr(value));
        self.touches.truncate(touches);
        derived.or_else(|| matches!(read.ty, Type::I32 | Type::U32).then(|| self.sample(Sampled::Variable(local)))?)
    }

    fn sample(&mut self, of: Sampled) -> Option<i64> {
        let Samples { first, step } = self.samples?;
        if let Some((_, value)) = self.taken.iter().find(|(taken, _)| *taken == of) {
            return Some(*value);
        }
        let value = if let Sampled::Length(_) = of { SAMPLE_LENGTH } else { first + step * self.taken.len() as i64 };
        self.taken.push((of, value));
        Some(value)
    }

    /// The dialect's rules do not look into a call, so only a search with samples does.
    fn is_formula(&self, callee: FunctionId) -> bool {
        self.samples.is_some()
            && self.calls < DEEPEST_CALL
            && is_formula(self.context.module, self.context.effects, callee)
    }

    fn formula(&mut self, callee: FunctionId, arguments: &'a [Expr]) -> Option<i64> {
        let function = &self.context.module[callee];
        let values =
            function.params.iter().zip(arguments).filter_map(|(it, value)| Some((it.local, self.expr(value)?)));
        let values = values.collect();
        let caller = std::mem::replace(&mut self.values, values);
        self.calls += 1;
        let mut result = None;
        for stmt in &function.body {
            match &stmt.kind {
                StmtKind::Return(Some(value)) => result = self.expr(value),
                _ => _ = self.stmt(stmt),
            }
        }
        self.calls -= 1;
        self.values = caller;
        result
    }

    fn unknown(&mut self, expr: &'a Expr) -> Option<i64> {
        self.forget(Node::Expr(expr));
        None
    }
}

fn operate(op: BinaryOp, ty: &Type, left: i64, right: i64) -> Option<i64> {
    fit(ty, compare(op, left, right).map(i64::from).or_else(|| integer_operation(op, left, right))?)
}

fn fit(ty: &Type, value: i64) -> Option<i64> {
    match ty {
        Type::Scalar(Scalar::Bool) => Some(i64::from(value != 0)),
        Type::Scalar(scalar) if scalar.is_integer() => Some(wrap(*scalar, value)),
        _ => None,
    }
}
