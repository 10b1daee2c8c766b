//! Unsigned numbers that the code expects to go below zero: `unsigned-wrap`.
//!
//! A finding needs both a test that only makes sense for a negative number, and a difference that no range keeps at
//! or above zero. So arithmetic that wraps on purpose, and a difference under a guard, have none.

mod signed;

use typeshade_diagnostics::{Diagnostic, Rule, SourceText};
use typeshade_ir::{
    BinaryOp, Builtin, Definitions, Expr, ExprKind, Function, FunctionId, LocalId, Node, Root, Stmt, StmtKind, Type,
};

use crate::counted::Constants;
use crate::effects::{BodyFacts, EffectLookup};
use crate::integers::Ranges;

pub fn check(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    source: &dyn SourceText,
    id: FunctionId,
    found: &mut Vec<Diagnostic>,
) {
    let (function, own) = (&module[id], effects.body(id));
    if !own.traits.has_unsigned_difference {
        return;
    }
    let constants = Constants::of(function, own);
    let is_zero = |expr: &Expr| match expr.kind {
        ExprKind::Literal(literal) => literal.as_f64() == 0.0,
        _ => constants.value(module, expr) == Some(0),
    };
    let mut tests = Vec::new();
    function.walk(&mut |node| {
        if let Node::Expr(expr) = node {
            tests.extend(SignTest::of(expr, &is_zero));
        }
    });
    if tests.is_empty() {
        return;
    }
    let ranges = Ranges::of(module, effects, function, &|_| false);
    let signs = Signs::of(function, own, ranges);
    for test in tests {
        let Some(cause) = signs.cause(test.operand) else { continue };
        // A constant header that never ends has been reported as such.
        let at = test.whole.origin;
        if found.iter().all(|it| it.rule == Rule::UnsignedWrap || !it.at.contains(at)) {
            report(function, source, &test, cause, found);
        }
    }
}

/// An operation that has a purpose only if `operand` can be negative.
struct SignTest<'a> {
    whole: &'a Expr,
    /// A `u32`.
    operand: &'a Expr,
}

impl<'a> SignTest<'a> {
    fn of(whole: &'a Expr, is_zero: &dyn Fn(&Expr) -> bool) -> Option<Self> {
        let operand = match &whole.kind {
            ExprKind::Binary(BinaryOp::GreaterEqual | BinaryOp::Less, operand, zero)
            | ExprKind::Binary(BinaryOp::LessEqual | BinaryOp::Greater, zero, operand) => {
                is_zero(zero).then_some(&**operand)?
            }
            ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[..]) {
                (Builtin::Abs, [operand]) => operand,
                (Builtin::Max, [operand, zero]) | (Builtin::Clamp, [operand, zero, _]) if is_zero(zero) => operand,
                (Builtin::Max, [zero, operand]) if is_zero(zero) => operand,
                _ => return None,
            },
            _ => return None,
        };
        let operand = match &operand.kind {
            ExprKind::Convert(inner) if operand.ty.scalar().is_some_and(|scalar| scalar.is_float()) => inner,
            _ => operand,
        };
        (operand.ty == Type::U32).then_some(Self { whole, operand })
    }
}

/// What may take a value below zero.
#[derive(Clone, Copy)]
enum Cause<'a> {
    Difference(&'a Expr),
    /// The variable, and the statement that may leave it so.
    Variable(LocalId, &'a Stmt),
}

struct Signs<'a> {
    own: &'a BodyFacts,
    ranges: Ranges<'a>,
    /// By local: the first statement that may store a wrapped difference there.
    wrapping: Vec<Option<&'a Stmt>>,
}

impl<'a> Signs<'a> {
    fn of(function: &'a Function, own: &'a BodyFacts, ranges: Ranges<'a>) -> Self {
        let mut signs = Self { own, ranges, wrapping: vec![None; function.locals.len()] };
        own.traits.each_stmt(function, &mut |stmt| {
            let (local, may_wrap) = match &stmt.kind {
                StmtKind::Let { local, init: Some(value) } => (*local, signs.cause(value).is_some()),
                StmtKind::Assign { target: target @ Expr { kind: ExprKind::Local(local), .. }, op, value } => {
                    let goes_down = *op == Some(BinaryOp::Subtract) && signs.ranges.maybe_negative.contains(target);
                    (*local, goes_down || (op.is_none() && signs.cause(value).is_some()))
                }
                _ => return,
            };
            if may_wrap {
                signs.wrapping[local.0 as usize].get_or_insert(stmt);
            }
        });
        signs
    }

    fn cause(&self, expr: &'a Expr) -> Option<Cause<'a>> {
        let is_unsure = self.ranges.maybe_negative.contains(expr);
        match &expr.kind {
            _ if expr.ty != Type::U32 => None,
            // A loop gives the variables that it writes a new range, which no longer tells how they came about.
            ExprKind::Local(local) if is_unsure || self.own.write_counts.of(*local) > 0 => {
                Some(Cause::Variable(*local, self.wrapping[local.0 as usize]?))
            }
            ExprKind::Binary(BinaryOp::Subtract, left, _) => match self.cause(left) {
                None => is_unsure.then_some(Cause::Difference(expr)),
                cause => cause,
            },
            ExprKind::Binary(BinaryOp::Add, left, right) if is_unsure => self.cause(left).or_else(|| self.cause(right)),
            ExprKind::Binary(BinaryOp::Multiply, left, right) => self.cause(left).or_else(|| self.cause(right)),
            ExprKind::Binary(BinaryOp::Divide, left, _) => self.cause(left),
            // In `min(i - 1, n - 1)`, the operand that does not change is only a limit.
            ExprKind::Builtin(Builtin::Min, operands) => {
                operands.iter().filter(|operand| self.changes(operand)).find_map(|operand| self.cause(operand))
            }
            _ => None,
        }
    }

    fn changes(&self, expr: &Expr) -> bool {
        expr.any_part(|part| {
            let is_written = matches!(part.root(), Some(Root::Local(local)) if self.own.write_counts.of(local) > 0);
            is_written && part.ty == Type::U32
        })
    }
}

fn report(function: &Function, source: &dyn SourceText, test: &SignTest, cause: Cause, found: &mut Vec<Diagnostic>) {
    let subject = match cause {
        Cause::Difference(difference) => crate::phrases::quote(source, difference.origin),
        Cause::Variable(local, _) => crate::phrases::variable_phrase(function, local),
    };
    let message = format!("{subject} is a `u32`, so it wraps to a large number where this code expects a negative one");
    let finding = Diagnostic::push(found, Rule::UnsignedWrap, test.whole.origin, message);
    finding
        .help("make the arithmetic signed, as in `i32(i) - 1`; a `.length` is a `u32`, and so is a counter below one");
    let variable = match cause {
        Cause::Difference(_) => None,
        Cause::Variable(local, stmt) => {
            finding.label(stmt.origin, "it can go below zero here");
            // The callers of the function rely on the type of a parameter.
            Some(local).filter(|&local| function.params.iter().all(|param| param.local != local))
        }
    };
    finding.fixes.extend(signed::fix(function, source, test.operand, variable));
}
