//! Recognises a counted loop: `for (let i = START; i CMP BOUND; STEP)` whose body writes neither `i` nor the bound.

use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    BinaryOp, Definitions, Expr, ExprKind, Function, FunctionId, GlobalKind, Literal, LocalId, LocalKind, Loop,
    LoopForm, Node, Root, Scalar, Stmt, StmtKind, Type, UnaryOp,
};

use crate::effects::{BodyFacts, EffectLookup, UseKind, WriteCounts};

/// The header of a counted loop.
#[derive(Clone, Copy, Debug)]
pub struct Counted<'a> {
    /// An `i32` or a `u32`.
    pub counter: LocalId,
    pub start: &'a Expr,
    /// With the counter on its left.
    pub comparison: BinaryOp,
    pub bound: &'a Expr,
    pub step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Negative for `i--` and `i -= c`.
    Add(i64),
    Multiply(i64),
    Divide(i64),
}

/// Why a loop is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    While,
    /// The loop does not declare exactly one counter, with a value.
    Declaration,
    FloatCounter(LocalId),
    /// The condition is not the counter compared with a bound.
    Condition(LocalId),
    /// The update is not one step by a constant.
    Update(LocalId),
    /// The counter, and the write.
    WritesCounter(LocalId, Span),
    /// What the bound reads, and the write.
    WritesBound(Root, Span),
}

/// The header of `looped`, a loop of `function` in a strict module.
pub fn counted<'a>(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    function: &Function,
    write_counts: &WriteCounts,
    looped: &'a Loop,
) -> Result<Counted<'a>, Uncounted> {
    let header = header(module, function, looped)?;
    let counter = Root::Local(header.counter);
    let mut bound_reads: SmallVec<[Root; 4]> = SmallVec::new();
    let mut fault = None;
    effects.uses(Node::Expr(header.bound), &mut |used| match used.kind {
        UseKind::Write => _ = fault.get_or_insert(Uncounted::WritesBound(used.root, used.site.via)),
        UseKind::Read if !matches!(used.place, Some(Expr { ty: Type::Collection(_), .. })) => {
            bound_reads.push(used.root);
        }
        _ => {}
    });
    if bound_reads.contains(&counter) {
        return Err(Uncounted::Condition(header.counter));
    }
    // The update is one write of the counter.
    let is_fixed = |root: &Root| matches!(*root, Root::Local(local) if write_counts.of(local) == 0);
    let is_body_harmless = write_counts.of(header.counter) == 1 && bound_reads.iter().all(is_fixed);
    for stmt in looped.body.iter().filter(|_| !is_body_harmless) {
        effects.writes(Node::Stmt(stmt), &mut |write| {
            if write.root == counter {
                fault.get_or_insert(Uncounted::WritesCounter(header.counter, write.site.via));
            } else if bound_reads.contains(&write.root) {
                fault.get_or_insert(Uncounted::WritesBound(write.root, write.site.via));
            }
        });
    }
    fault.map_or(Ok(header), Err)
}

/// The header of `looped`, if it is a counted loop of the function `id`.
pub fn counted_in<'a>(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    id: FunctionId,
    looped: &'a Loop,
) -> Option<Counted<'a>> {
    counted(module, effects, &module[id], &effects.body(id).write_counts, looped).ok()
}

/// The test that a `u32` counter, which falls by `step`, has not gone below zero.
pub fn has_not_wrapped(counter: Expr, step: u32) -> Expr {
    let limit = Expr::literal(Literal::U32(step.wrapping_neg()), Span::default());
    counter.binary(BinaryOp::Less, limit).located(Span::default())
}

/// The condition without [`has_not_wrapped`], which a count of the iterations has no need of.
pub fn written_condition(looped: &Loop) -> Option<&Expr> {
    let is_wrap_test = |test: &Expr| match &test.kind {
        ExprKind::Binary(BinaryOp::Less, _, limit) if test.origin.is_generated() => {
            matches!(limit.kind, ExprKind::Literal(Literal::U32(limit)) if limit > i32::MAX as u32)
        }
        _ => false,
    };
    looped.condition.as_ref().map(|condition| match &condition.kind {
        ExprKind::Binary(BinaryOp::And, written, test) if is_wrap_test(test) => written,
        _ => condition,
    })
}

/// The form of the header alone, whatever the body writes.
pub fn header<'a>(module: &dyn Definitions, function: &Function, looped: &'a Loop) -> Result<Counted<'a>, Uncounted> {
    if looped.form == LoopForm::While {
        return Err(Uncounted::While);
    }
    let [Stmt { kind: StmtKind::Let { local: counter, init: Some(start) }, .. }] = &looped.init[..] else {
        return Err(Uncounted::Declaration);
    };
    let counter = *counter;
    match function[counter].ty {
        Type::Scalar(Scalar::I32 | Scalar::U32) => {}
        Type::Scalar(Scalar::F32 | Scalar::F64) => return Err(Uncounted::FloatCounter(counter)),
        _ => return Err(Uncounted::Declaration),
    }
    let is_counter = |expr: &Expr| expr.kind == ExprKind::Local(counter);
    let (comparison, bound) = match written_condition(looped).map(|condition| &condition.kind) {
        Some(ExprKind::Binary(op, left, right)) if op.is_comparison() && is_counter(left) => (*op, &**right),
        Some(ExprKind::Binary(op, left, right)) if op.is_comparison() && is_counter(right) => (mirror(*op), &**left),
        _ => return Err(Uncounted::Condition(counter)),
    };
    let step = || {
        let [Stmt { kind: StmtKind::Assign { target, op, value }, .. }] = &looped.update[..] else { return None };
        let (op, amount) = match (op, &value.kind) {
            (Some(op), _) => (*op, value),
            (None, ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right)) if is_counter(left) => {
                (*op, &**right)
            }
            (None, ExprKind::Binary(BinaryOp::Add, left, right)) if is_counter(right) => (BinaryOp::Add, &**left),
            _ => return None,
        };
        let amount = integer_constant(module, function, amount).filter(|_| is_counter(target))?;
        match op {
            BinaryOp::Add => Some(Step::Add(amount)),
            BinaryOp::Subtract => Some(Step::Add(-amount)),
            BinaryOp::Multiply => Some(Step::Multiply(amount)),
            BinaryOp::Divide => Some(Step::Divide(amount)),
            _ => None,
        }
    };
    Ok(Counted { counter, start, comparison, bound, step: step().ok_or(Uncounted::Update(counter))? })
}

/// The comparison that holds with the operands swapped.
pub const fn mirror(comparison: BinaryOp) -> BinaryOp {
    match comparison {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessEqual => BinaryOp::GreaterEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterEqual => BinaryOp::LessEqual,
        other => other,
    }
}

/// The value of an integer expression that is built of literals, module constants and local `const`s of such values.
pub fn integer_constant(module: &dyn Definitions, function: &Function, expr: &Expr) -> Option<i64> {
    constant_with(module, expr, &|local| initializer(function, local))
}

/// As [`integer_constant`], for a caller that knows the initializer of each `const`.
pub fn constant_with<'a>(module: &dyn Definitions, expr: &Expr, initializer: Initializers<'_, 'a>) -> Option<i64> {
    // Constants that each name the one before them twice would take exponential time.
    let mut budget = 256;
    evaluate(module, initializer, expr, &mut budget)
}

/// The initializer of each variable of a function that nothing else writes.
pub struct Constants<'a>(Vec<Option<&'a Expr>>);

impl<'a> Constants<'a> {
    pub fn of(function: &'a Function, own: &BodyFacts) -> Self {
        let mut initializers = vec![None; function.locals.len()];
        own.traits.each_stmt(function, &mut |stmt| {
            if let StmtKind::Let { local, init } = &stmt.kind
                && own.write_counts.of(*local) == 0
            {
                initializers[local.0 as usize] = init.as_ref();
            }
        });
        Self(initializers)
    }

    /// What `expr` stands for, if it only names such a variable.
    pub fn resolve<'e>(&'e self, mut expr: &'e Expr) -> &'e Expr {
        while let ExprKind::Local(local) = expr.kind
            && let Some(initializer) = self.0[local.0 as usize]
        {
            expr = initializer;
        }
        expr
    }

    pub fn value(&self, module: &dyn Definitions, expr: &Expr) -> Option<i64> {
        constant_with(module, expr, &|local| self.0[local.0 as usize])
    }
}

type Initializers<'f, 'a> = &'f dyn Fn(LocalId) -> Option<&'a Expr>;

fn evaluate(module: &dyn Definitions, initializer: Initializers<'_, '_>, expr: &Expr, budget: &mut u32) -> Option<i64> {
    let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32)) = expr.ty else { return None };
    *budget = budget.checked_sub(1)?;
    let mut value_of = |expr: &Expr| evaluate(module, initializer, expr, budget);
    let value = match &expr.kind {
        ExprKind::Literal(literal) => literal.as_integer()?,
        ExprKind::Local(local) => value_of(initializer(*local)?)?,
        ExprKind::Global(id) => match &module.global(*id)?.kind {
            GlobalKind::Constant(value) => value_of(value)?,
            _ => return None,
        },
        ExprKind::Convert(inner) => value_of(inner)?,
        ExprKind::Unary(UnaryOp::Negate, inner) => -value_of(inner)?,
        ExprKind::Binary(op, left, right) => integer_operation(*op, value_of(left)?, value_of(right)?)?,
        _ => return None,
    };
    Some(wrap(scalar, value))
}

/// The result before it wraps, or `None` for a case with a rule of its own, such as a division by zero.
pub fn integer_operation(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => Some(left.wrapping_mul(right)),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::ShiftLeft => (0..32).contains(&right).then(|| left << right),
        BinaryOp::ShiftRight => (0..32).contains(&right).then(|| left >> right),
        _ => None,
    }
}

pub fn wrap(scalar: Scalar, value: i64) -> i64 {
    if scalar == Scalar::I32 { i64::from(value as i32) } else { i64::from(value as u32) }
}

fn initializer(function: &Function, local: LocalId) -> Option<&Expr> {
    if function[local].kind != LocalKind::Const {
        return None;
    }
    let mut found = None;
    function.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Let { local: declared, init }, .. }) if *declared == local => {
            found = init.as_ref();
        }
        _ => {}
    });
    found
}
