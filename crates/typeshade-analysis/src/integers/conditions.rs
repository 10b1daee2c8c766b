//! What a proof leaves to the call: inequalities over values that are known before the loop.

use typeshade_ir::build::{Operand, builtin, generated, literal};
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, Function, Literal, Scalar, Type};

use super::operations::{Numbers, Recipe};
use super::products::Monomial;
use super::sum::{Sum, Symbol};

/// An inequality with a constant this large only says that something fits into 32 bits.
pub(super) const ROOMY: i128 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    NotNegative(Sum),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// Something that must hold for the iterations of a loop to be independent.
#[derive(Clone, Debug, PartialEq)]
pub struct Premise {
    /// A `bool` that can be evaluated before the loop.
    pub holds: Expr,
    /// As an author would write it, such as `pitch >= w`.
    pub text: String,
    pub kind: PremiseKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PremiseKind {
    /// Nothing wraps at 32 bits. Any sensible call meets it.
    Room,
    /// A stride is long enough.
    Stride,
    /// Two ranges of elements are far enough apart.
    Gap,
}

impl Condition {
    pub const TRUE: Self = Self::All(Vec::new());

    /// The conditions that must all hold.
    pub fn into_parts(self) -> Vec<Self> {
        if let Self::All(parts) = self { parts } else { vec![self] }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = distinct(parts.into_iter().flat_map(Self::into_parts));
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    /// `None` when there is no choice.
    pub fn any(choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flatten = |choice| if let Self::Any(inner) = choice { inner } else { vec![choice] };
        let mut choices = distinct(choices.into_iter().flat_map(flatten));
        match choices.len() {
            _ if choices.contains(&Self::TRUE) => Some(Self::TRUE),
            0 | 1 => choices.pop(),
            _ => Some(Self::Any(choices)),
        }
    }

    pub fn sums(&self) -> Vec<&Sum> {
        match self {
            Self::NotNegative(sum) => vec![sum],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::sums).collect(),
        }
    }

    pub fn is_about_room(&self) -> bool {
        self.sums().iter().all(|sum| sum.constant >= ROOMY)
    }
}

fn distinct(conditions: impl Iterator<Item = Condition>) -> Vec<Condition> {
    let mut distinct = Vec::new();
    for condition in conditions {
        if !distinct.contains(&condition) {
            distinct.push(condition);
        }
    }
    distinct
}

impl Numbers {
    /// Whether code before the loop can compute it.
    pub fn is_evaluable(&self, symbol: Symbol) -> bool {
        self.facts.depth(symbol) == 0
            && (self.meanings.contains_key(&symbol)
                || self.recipe(symbol).is_some_and(|recipe| {
                    let operands = recipe.operands();
                    !operands.is_empty() && operands.into_iter().all(|operand| self.is_evaluable(operand))
                }))
    }

    /// The value of an evaluable symbol that is no product.
    fn symbol_expr(&self, symbol: Symbol) -> Option<Expr> {
        if let Some(meaning) = self.meanings.get(&symbol) {
            return Some(meaning.clone());
        }
        Some(match self.recipe(symbol)? {
            Recipe::Wrapped(sum, scalar) => self.wrapping_expr(sum, *scalar)?,
            &Recipe::Binary(op, ref left, ref right, scalar) => {
                let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                let left = self.wrapping_expr(left, scalar)?;
                let right = self.wrapping_expr(right, if is_shift { Scalar::U32 } else { scalar })?;
                match op {
                    BinaryOp::Less => left.at_most(right),
                    BinaryOp::Greater => left.at_least(right),
                    _ => left.binary(op, right),
                }
            }
            Recipe::Part(whole, position) => {
                let whole = self.symbol_expr(whole.as_symbol()?)?;
                match whole.ty {
                    Type::Struct(_) => whole.field(position.as_constant()? as u32),
                    Type::Vector(..) if let Some(lane) = position.as_constant() => whole.component(lane as u8),
                    _ => whole.at(self.wrapping_expr(position, Scalar::U32)?),
                }
            }
            _ => return None,
        })
    }

    /// `sum` in the machine's arithmetic.
    pub fn wrapping_expr(&self, sum: &Sum, scalar: Scalar) -> Option<Expr> {
        let number = |value: i128| literal(Literal::from_word(scalar, value as u32));
        let mut terms = self.monomials(sum);
        terms.sort_by_key(|term| term.coefficient < 0);
        let mut total = number(0);
        for term in terms {
            let value = self.product_expr(&term, &number)?;
            total = if term.coefficient < 0 { total.minus(value) } else { total.plus(value) };
        }
        Some(total)
    }

    /// The magnitude of `term`, in the type that `number` gives.
    fn product_expr(&self, term: &Monomial, number: &dyn Fn(i128) -> Expr) -> Option<Expr> {
        let coefficient = number(term.coefficient.abs());
        let mut factors = Vec::new();
        for &factor in &term.factors {
            factors.push(self.symbol_expr(factor)?.convert(coefficient.ty.clone()));
        }
        factors.push(coefficient);
        factors.into_iter().reduce(Operand::times)
    }

    /// The terms that are added and those that are taken away.
    fn sides(&self, sum: &Sum) -> [Vec<Monomial>; 2] {
        let (added, taken) = self.monomials(sum).into_iter().partition(|term| term.coefficient > 0);
        [added, taken]
    }

    fn condition_expr(&self, condition: &Condition) -> Option<Expr> {
        let (parts, op) = match condition {
            Condition::All(parts) => (parts, BinaryOp::And),
            Condition::Any(parts) => (parts, BinaryOp::Or),
            Condition::NotNegative(sum) => {
                let double = |value: i128| literal(Literal::F64(value as f64));
                let [added, taken] = self.sides(sum).map(|terms| {
                    terms.iter().try_fold(double(0), |total, term| Some(total.plus(self.product_expr(term, &double)?)))
                });
                return Some(added?.op(BinaryOp::GreaterEqual, taken?));
            }
        };
        let parts: Vec<Expr> = parts.iter().map(|part| self.condition_expr(part)).collect::<Option<_>>()?;
        parts.into_iter().reduce(|left, right| left.op(op, right))
    }

    fn condition_text(&self, condition: &Condition, function: &Function) -> String {
        let joined = |parts: &[Condition], separator: &str| {
            parts.iter().map(|part| self.condition_text(part, function)).collect::<Vec<_>>().join(separator)
        };
        let sum = match condition {
            Condition::All(parts) => return joined(parts, " && "),
            Condition::Any(parts) => return joined(parts, " || "),
            Condition::NotNegative(sum) => sum,
        };
        let (sum, comparison) = if sum.constant == -1 { (sum.clone() + 1, ">") } else { (sum.clone(), ">=") };
        let [added, taken] = self.sides(&sum).map(|terms| {
            let number = |value: i128| literal(Literal::F64(value as f64));
            let terms = terms.iter().filter_map(|term| self.product_expr(term, &number));
            text_of(&terms.fold(number(0), Operand::plus), function, 0)
        });
        format!("{added} {comparison} {taken}")
    }

    pub fn premise(&self, condition: &Condition, kind: PremiseKind, function: &Function) -> Option<Premise> {
        let kind = if condition.is_about_room() { PremiseKind::Room } else { kind };
        Some(Premise { holds: self.condition_expr(condition)?, text: self.condition_text(condition, function), kind })
    }
}

/// The meaning of a length.
pub(super) fn length_of(array: &Expr) -> Expr {
    builtin(Builtin::ArrayLength, Type::U32, [generated(array.kind.clone(), array.ty.clone())])
}

/// A short spelling of an integer expression, inside an operator that binds with `strength`.
fn text_of(expr: &Expr, function: &Function, strength: u8) -> String {
    let inner = |part: &Expr| text_of(part, function, u8::MAX);
    let list = |parts: &[Expr]| parts.iter().map(|it| text_of(it, function, 0)).collect::<Vec<_>>().join(", ");
    match &expr.kind {
        ExprKind::Literal(number) => number.as_f64().to_string(),
        ExprKind::Local(local) => function[*local].name.to_string(),
        ExprKind::Convert(value) => text_of(value, function, strength),
        ExprKind::Field(whole, field) if let Type::Struct(strukt) = &whole.ty => {
            format!("{}.{}", inner(whole), strukt.fields[*field as usize].name)
        }
        ExprKind::Swizzle(whole, lanes) => format!("{}.{lanes}", inner(whole)),
        ExprKind::Index(whole, index) => format!("{}[{}]", inner(whole), text_of(index, function, 0)),
        ExprKind::Builtin(Builtin::ArrayLength, arguments) => format!("{}.length", list(arguments)),
        ExprKind::Builtin(name, arguments) => format!("{}({})", name.name(), list(arguments)),
        ExprKind::Binary(op, left, right) => {
            let own = match op {
                BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder => 3,
                BinaryOp::Add | BinaryOp::Subtract => 2,
                _ => 0,
            };
            let text =
                format!("{} {} {}", text_of(left, function, own), op.symbol(), text_of(right, function, own + 1));
            if own < strength || own == 0 { format!("({text})") } else { text }
        }
        _ => "…".to_owned(),
    }
}
