//! Statements that combine a value into a place, in any spelling.

use typeshade_ir::build::{Operand, construct, literal};
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, Literal, Scalar, Stmt, StmtKind, Type, UnaryOp};

use crate::counted::mirror;

/// An associative operator, by which a reduction, a scan or a scatter combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Add,
    Multiply,
    And,
    Or,
    Xor,
    Min,
    Max,
    /// `if (x < s) s = x` on floats, which unlike `min` keeps a NaN that `s` starts with.
    Least,
    Greatest,
}

impl Combine {
    pub const fn of_operator(op: BinaryOp) -> Option<Self> {
        match op {
            BinaryOp::Add => Some(Self::Add),
            BinaryOp::Multiply => Some(Self::Multiply),
            BinaryOp::BitAnd => Some(Self::And),
            BinaryOp::BitOr => Some(Self::Or),
            BinaryOp::BitXor => Some(Self::Xor),
            _ => None,
        }
    }

    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Multiply => "*",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Min | Self::Least => "min",
            Self::Max | Self::Greatest => "max",
        }
    }

    /// The value that a slot of the tree starts at. For `min` and `max` of floats it is a NaN: both give the other
    /// operand beside one, whereas an infinity would show when the starting value is a NaN too.
    pub fn identity(self, scalar: Scalar) -> Literal {
        // An integer saturates at its own limits.
        let largest = f64::from(f32::MAX);
        match (self, scalar) {
            (Self::Min | Self::Max, Scalar::F32 | Scalar::F64) => Literal::of(scalar, f64::NAN),
            (Self::Add | Self::Or | Self::Xor, _) => Literal::of(scalar, 0.0),
            (Self::Multiply, _) => Literal::of(scalar, 1.0),
            (Self::And, Scalar::I32) => Literal::I32(-1),
            (Self::Least, Scalar::F32) => Literal::F32(f32::INFINITY),
            (Self::Greatest, Scalar::F32) => Literal::F32(f32::NEG_INFINITY),
            (Self::And | Self::Min | Self::Least, _) => Literal::of(scalar, largest),
            (Self::Max | Self::Greatest, _) => Literal::of(scalar, -largest),
        }
    }

    /// The identity, as a scalar or a vector.
    pub fn identity_of(self, ty: &Type) -> Expr {
        let scalar = literal(self.identity(ty.scalar().unwrap_or(Scalar::U32)));
        if scalar.ty == *ty { scalar } else { construct(ty.clone(), [scalar]) }
    }

    /// Whether the grouping of its steps shows in a result of this type.
    pub fn rounds(self, ty: &Type) -> bool {
        matches!(self, Self::Add | Self::Multiply) && ty.scalar().is_some_and(Scalar::is_float)
    }

    /// The expression `left op right`.
    pub fn apply(self, left: Expr, right: Expr) -> Expr {
        let op = match self {
            Self::Add => BinaryOp::Add,
            Self::Multiply => BinaryOp::Multiply,
            Self::And => BinaryOp::BitAnd,
            Self::Or => BinaryOp::BitOr,
            Self::Xor if left.ty == Type::BOOL => BinaryOp::NotEqual,
            Self::Xor => BinaryOp::BitXor,
            Self::Least | Self::Greatest => {
                let beats = if self == Self::Least { BinaryOp::Less } else { BinaryOp::Greater };
                return (&right).op(beats, &left).choose(right, left);
            }
            Self::Min | Self::Max => {
                let builtin = if self == Self::Min { Builtin::Min } else { Builtin::Max };
                let (ty, origin) = (left.ty.clone(), left.origin);
                return Expr::new(ExprKind::Builtin(builtin, vec![left, right]), ty, origin);
            }
        };
        left.binary(op, right)
    }
}

/// A statement that does `target = target combine operand`. The operand may read the target too: callers count that.
#[derive(Clone, Copy, Debug)]
pub struct Accumulation<'a> {
    pub target: &'a Expr,
    pub combine: Combine,
    spelling: Spelling<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Spelling<'a> {
    /// `s += e`, `s = e + s`, `if (e > s) s = e`
    Plain(&'a Expr),
    /// `s -= e`, `s = s - e`
    Negated(&'a Expr),
    /// `s = s + a - b`: the whole value, and the `s` in it.
    Chain(&'a Expr, &'a Expr),
    /// `found = true`
    Flag(&'a Expr),
    /// `inside = !inside`
    Toggle,
}

impl<'a> Accumulation<'a> {
    pub fn of(stmt: &'a Stmt) -> Option<Self> {
        let (target, combine, spelling) = match &stmt.kind {
            StmtKind::If { condition, then, otherwise } if otherwise.is_empty() => {
                let [Stmt { kind: StmtKind::Assign { target, op: None, value }, .. }] = &then[..] else { return None };
                (target, extreme(condition, value, target)?, Spelling::Plain(value))
            }
            StmtKind::Assign { target, op: Some(BinaryOp::Subtract), value } => {
                (target, Combine::Add, Spelling::Negated(value))
            }
            StmtKind::Assign { target, op: Some(op), value } => {
                (target, Combine::of_operator(*op)?, Spelling::Plain(value))
            }
            StmtKind::Assign { target, op: None, value } => {
                let (combine, spelling) = assigned(target, value)?;
                (target, combine, spelling)
            }
            _ => return None,
        };
        // Matrices do not commute, and do not multiply a vector component by component.
        let is_number = |expr: &Expr| matches!(expr.ty, Type::Scalar(_) | Type::Vector(..));
        let takes_numbers = match spelling {
            Spelling::Plain(operand) | Spelling::Negated(operand) => is_number(operand),
            _ => true,
        };
        (is_number(target) && takes_numbers).then_some(Self { target, combine, spelling })
    }

    /// How often the statement reads its target in order to combine.
    pub fn own_reads(&self, stmt: &Stmt) -> usize {
        match (&stmt.kind, self.spelling) {
            (_, Spelling::Flag(_)) => 0,
            (StmtKind::Assign { op: None, value: Expr { kind: ExprKind::Conditional(..), .. }, .. }, _) => 2,
            _ => 1,
        }
    }

    /// Whether a chain of several operands would round otherwise if they were combined first.
    pub const fn is_chain(&self) -> bool {
        matches!(self.spelling, Spelling::Chain(..))
    }

    /// The value that is combined in, with the target's type.
    pub fn operand(&self) -> Expr {
        let identity = self.combine.identity_of(&self.target.ty);
        let operand = match self.spelling {
            Spelling::Plain(operand) | Spelling::Flag(operand) => operand.clone(),
            Spelling::Negated(operand) => identity.binary(BinaryOp::Subtract, operand.clone()),
            Spelling::Toggle => literal(Literal::Bool(true)),
            Spelling::Chain(value, own) => {
                let mut value = value.clone();
                value.rewrite(&mut |part| {
                    if part.origin == own.origin && part.is_same(own) {
                        part.clone_from(&identity);
                    }
                });
                value
            }
        };
        if operand.ty == self.target.ty { operand } else { construct(self.target.ty.clone(), [operand]) }
    }
}

fn assigned<'a>(target: &Expr, value: &'a Expr) -> Option<(Combine, Spelling<'a>)> {
    match &value.kind {
        ExprKind::Literal(Literal::Bool(flag)) => {
            Some((if *flag { Combine::Or } else { Combine::And }, Spelling::Flag(value)))
        }
        ExprKind::Unary(UnaryOp::Not, inner) if inner.is_same(target) && target.ty == Type::BOOL => {
            Some((Combine::Xor, Spelling::Toggle))
        }
        ExprKind::Conditional(condition, then, otherwise) if otherwise.is_same(target) => {
            Some((extreme(condition, then, target)?, Spelling::Plain(then)))
        }
        // Beside a NaN, `s > x ? s : x` takes the new value.
        ExprKind::Conditional(condition, then, otherwise)
            if then.is_same(target) && target.ty.scalar()?.is_integer() =>
        {
            Some((extreme(condition, target, otherwise)?, Spelling::Plain(otherwise)))
        }
        _ => {
            let (combine, [left, right]) = operation(value)?;
            let subtracts = matches!(value.kind, ExprKind::Binary(BinaryOp::Subtract, ..));
            let spelling = match (left.is_same(target), right.is_same(target)) {
                (true, _) if subtracts => Spelling::Negated(right),
                (true, _) => Spelling::Plain(right),
                (_, true) if !subtracts => Spelling::Plain(left),
                _ => Spelling::Chain(value, link_of(target, value, combine)?),
            };
            Some((combine, spelling))
        }
    }
}

fn operation(value: &Expr) -> Option<(Combine, [&Expr; 2])> {
    let (combine, operands) = match &value.kind {
        ExprKind::Binary(op, left, right) => {
            let combine = match op {
                BinaryOp::Subtract => Combine::Add,
                BinaryOp::And => Combine::And,
                BinaryOp::Or => Combine::Or,
                BinaryOp::NotEqual if left.ty == Type::BOOL => Combine::Xor,
                _ => Combine::of_operator(*op)?,
            };
            (combine, [&**left, &**right])
        }
        ExprKind::Builtin(Builtin::Min, arguments) if let [left, right] = &arguments[..] => {
            (Combine::Min, [left, right])
        }
        ExprKind::Builtin(Builtin::Max, arguments) if let [left, right] = &arguments[..] => {
            (Combine::Max, [left, right])
        }
        _ => return None,
    };
    operands.iter().all(|it| !matches!(it.ty, Type::Matrix { .. })).then_some((combine, operands))
}

/// The operand of a chain of one operator that is `target`, and is not taken away.
fn link_of<'a>(target: &Expr, value: &'a Expr, combine: Combine) -> Option<&'a Expr> {
    if value.is_same(target) {
        return Some(value);
    }
    let (_, [left, right]) = operation(value).filter(|(own, _)| *own == combine)?;
    let subtracts = matches!(value.kind, ExprKind::Binary(BinaryOp::Subtract, ..));
    link_of(target, left, combine).or_else(|| link_of(target, right, combine).filter(|_| !subtracts))
}

/// The extreme that is kept by taking `new` in the place of `old` when `condition` holds.
fn extreme(condition: &Expr, new: &Expr, old: &Expr) -> Option<Combine> {
    let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
    let comparison = match (left.is_same(new) && right.is_same(old), left.is_same(old) && right.is_same(new)) {
        (true, _) => *op,
        (_, true) => mirror(*op),
        _ => return None,
    };
    let Type::Scalar(scalar) = old.ty else { return None };
    match (comparison, scalar.is_float()) {
        (BinaryOp::Less | BinaryOp::LessEqual, false) => Some(Combine::Min),
        (BinaryOp::Less | BinaryOp::LessEqual, true) => Some(Combine::Least),
        (BinaryOp::Greater | BinaryOp::GreaterEqual, false) => Some(Combine::Max),
        (BinaryOp::Greater | BinaryOp::GreaterEqual, true) => Some(Combine::Greatest),
        _ => None,
    }
}
