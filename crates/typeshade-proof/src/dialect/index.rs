//! Normalizes an index to a polynomial in the loop's counter, the inner counters and invariant values.

use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Child, Expr, ExprKind, GlobalKind, LocalId, Loop, Stmt, StmtKind, UnaryOp,
};

use super::accesses::Body;
use crate::context::Context;
use typeshade_analysis::counted::{Counted, Step};

/// The nodes that one index may expand to. Each `const` can double its size.
const BUDGET: u32 = 512;
const MAX_TERMS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Counter,
    InnerCounter(LocalId),
    /// By its position in [`Indexes::invariants`].
    Invariant(u32),
}

pub type Polynomial = typeshade_analysis::integers::Polynomial<Atom>;

/// An index that is `stride * i + rest`, where neither part holds `i`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    pub stride: Polynomial,
    pub rest: Polynomial,
}

/// Why an index is no polynomial: the part of it that can change from one iteration to the next.
#[derive(Clone, Copy, Debug)]
pub struct Opaque<'a>(pub &'a Expr);

pub fn is_invariant(polynomial: &Polynomial) -> bool {
    polynomial.atoms().all(|atom| matches!(atom, Atom::Invariant(_)))
}

impl Linear {
    /// `None` when `i` is multiplied by itself.
    pub fn of(index: &Polynomial) -> Option<Self> {
        index.split(Atom::Counter).map(|(stride, rest)| Self { stride, rest })
    }
}

pub struct Indexes<'c, 'a> {
    context: &'c Context<'a>,
    body: &'c Body<'a>,
    counter: LocalId,
    /// Integer expressions that read only what is declared before the loop.
    invariants: SmallVec<[Expr; 2]>,
    budget: u32,
}

impl<'c, 'a> Indexes<'c, 'a> {
    pub fn new(context: &'c Context<'a>, body: &'c Body<'a>, counter: LocalId) -> Self {
        Self { context, body, counter, invariants: SmallVec::new(), budget: 0 }
    }

    pub fn normalize(&mut self, index: &'a Expr) -> Result<Polynomial, Opaque<'a>> {
        self.budget = BUDGET;
        self.polynomial(index)
    }

    /// The `W` of an inner loop that counts `counter` up from 0 while it is below an invariant `W`.
    pub fn row_width(&mut self, counter: LocalId) -> Option<(Polynomial, &'a Expr)> {
        let header = self.inner_header(counter)?;
        let counts_up = header.comparison == BinaryOp::Less && matches!(header.step, Step::Add(1..));
        let width = self.normalize(header.bound).ok().filter(is_invariant)?;
        (counts_up && self.normalize(header.start).ok()?.is_zero()).then_some((width, header.bound))
    }

    /// Only the counter of a counted loop keeps one value through an iteration of that loop.
    fn inner_header(&self, counter: LocalId) -> Option<Counted<'a>> {
        let declares = |looped: &&Loop| matches!(looped.init[..], [Stmt { kind: StmtKind::Let { local, .. }, .. }] if local == counter);
        self.context.counted(self.body.inner_loops.iter().copied().find(declares)?).ok()
    }

    /// The `W` of a coordinate `(i % W, i / W)`.
    pub fn texel_width(&mut self, coordinate: &'a Expr) -> Option<(Polynomial, &'a Expr)> {
        let ExprKind::Construct(parts) = &self.resolve(coordinate).kind else { return None };
        let [x, y] = &parts[..] else { return None };
        let (x, y) = (self.resolve(x), self.resolve(y));
        let mut divisor = |part: &'a Expr, wanted: BinaryOp| match &part.kind {
            ExprKind::Binary(op, dividend, divisor) if *op == wanted && is_integer(part) => {
                let width = self.normalize(divisor).ok().filter(is_invariant)?;
                (self.normalize(dividend).ok()?.as_atom() == Some(Atom::Counter)).then_some((width, &**divisor))
            }
            _ => None,
        };
        let (width, height) = (divisor(x, BinaryOp::Remainder)?, divisor(y, BinaryOp::Divide)?);
        (width.0 == height.0).then_some(width)
    }

    /// Looks through the `const`s of the loop, and through conversions between integers.
    pub fn resolve(&self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match &expr.kind {
                ExprKind::Local(local) if self.body.is_inner(*local) => match self.context.initializer(*local) {
                    Some(initializer) => initializer,
                    None => return expr,
                },
                ExprKind::Convert(inner) if is_integer(expr) && is_integer(inner) => inner,
                _ => return expr,
            };
        }
    }

    /// An invariant polynomial as an `i32` expression.
    pub fn expression(&self, polynomial: &Polynomial, origin: Span) -> Expr {
        let invariant =
            |atom| if let Atom::Invariant(id) = atom { Some(self.invariants[id as usize].clone()) } else { None };
        polynomial.expression(invariant, origin).unwrap_or_else(|| Expr::invalid(origin))
    }

    /// An invariant expression that can be evaluated before the loop, in its own type.
    pub fn hoisted(&mut self, polynomial: &Polynomial, written: &'a Expr) -> Expr {
        self.budget = BUDGET;
        let rebuilt = |this: &Self| this.expression(polynomial, written.origin).convert(written.ty.clone());
        self.invariant(written).unwrap_or_else(|| rebuilt(self))
    }

    fn polynomial(&mut self, expr: &'a Expr) -> Result<Polynomial, Opaque<'a>> {
        self.budget = self.budget.checked_sub(1).ok_or(Opaque(expr))?;
        let expr = self.resolve(expr);
        let result = match &expr.kind {
            ExprKind::Local(local) if *local == self.counter => Polynomial::atom(Atom::Counter),
            ExprKind::Local(local) if self.inner_header(*local).is_some() => {
                Polynomial::atom(Atom::InnerCounter(*local))
            }
            ExprKind::Unary(UnaryOp::Negate, inner) => Polynomial::default().plus(-1, self.polynomial(inner)?),
            ExprKind::Binary(BinaryOp::Add, left, right) => self.polynomial(left)?.plus(1, self.polynomial(right)?),
            ExprKind::Binary(BinaryOp::Subtract, left, right) => {
                self.polynomial(left)?.plus(-1, self.polynomial(right)?)
            }
            ExprKind::Binary(BinaryOp::Multiply, left, right) => self.polynomial(left)?.times(&self.polynomial(right)?),
            _ => match self.context.constant(expr) {
                Some(value) => Polynomial::constant(value),
                None => {
                    let invariant = self.invariant(expr).ok_or(Opaque(expr))?;
                    let known = self.invariants.iter().position(|seen| seen.is_same(&invariant));
                    let id = known.unwrap_or_else(|| {
                        self.invariants.push(invariant);
                        self.invariants.len() - 1
                    });
                    Polynomial::atom(Atom::Invariant(id as u32))
                }
            },
        };
        if result.terms().len() > MAX_TERMS { Err(Opaque(expr)) } else { Ok(result) }
    }

    /// `expr` with the `const`s of the loop written out, if it has one value for the whole loop.
    fn invariant(&mut self, expr: &Expr) -> Option<Expr> {
        let mut copy = expr.clone();
        self.write_out(&mut copy).then_some(copy)
    }

    fn write_out(&mut self, expr: &mut Expr) -> bool {
        let Some(budget) = self.budget.checked_sub(1) else { return false };
        self.budget = budget;
        match &expr.kind {
            ExprKind::Local(local) if self.body.is_inner(*local) => {
                let Some(initializer) = self.context.initializer(*local) else { return false };
                *expr = initializer.clone();
                return self.write_out(expr);
            }
            ExprKind::Local(local) => return self.context.resource(*local).is_none() && !self.body.is_written(*local),
            ExprKind::Global(id) => {
                let is_memory = |kind: &GlobalKind| matches!(kind, GlobalKind::Storage(..) | GlobalKind::Workgroup);
                return self.context.module.global(*id).is_some_and(|global| !is_memory(&global.kind))
                    && self.body.written_globals.iter().all(|(written, _)| written != id);
            }
            ExprKind::Builtin(Builtin::ArrayLength | Builtin::TextureDimensions, arguments) => {
                let [Expr { kind: ExprKind::Local(local), .. }] = &arguments[..] else { return false };
                return !self.body.writes(*local).any(|write| write.is_push());
            }
            ExprKind::Builtin(builtin, _) if builtin.class() != BuiltinClass::Math => return false,
            ExprKind::Call(..) | ExprKind::Console(_) | ExprKind::Block(..) | ExprKind::Invalid => return false,
            _ => {}
        }
        let mut is_invariant = true;
        expr.children_mut(|child| match child {
            Child::Expr(child) if is_invariant => is_invariant = self.write_out(child),
            _ => is_invariant = false,
        });
        is_invariant
    }
}

fn is_integer(expr: &Expr) -> bool {
    expr.ty.scalar().is_some_and(|scalar| scalar.is_integer())
}
