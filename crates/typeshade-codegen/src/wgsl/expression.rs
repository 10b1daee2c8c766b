//! The text of types and expressions.

use std::fmt::{self, Display, Formatter, Write};

use smol_str::SmolStr;
use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Expr, ExprKind, Function, GlobalId, Length, Literal, LocalId, Module, Passing,
    Scalar, Type, UnaryOp,
};

use crate::names::Names;

/// What decides how an expression is written.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub module: &'a Module,
    pub names: &'a Names<'a>,
    /// Stands before each name at module scope.
    pub prefix: &'a str,
    /// The function around the expression, and the names of its locals.
    pub function: Option<(&'a Function, &'a [SmolStr])>,
}

impl<'a> Syntax<'a> {
    pub fn global(self, id: GlobalId) -> String {
        format!("{}{}", self.prefix, self.names.global(id))
    }

    pub fn local(self, local: LocalId) -> &'a str {
        self.function.map_or("", |(_, names)| &names[local.0 as usize])
    }

    pub fn is_pointer(self, expr: &Expr) -> bool {
        let (ExprKind::Local(local), Some((function, _))) = (&expr.kind, self.function) else { return false };
        function.params.iter().any(|param| param.local == *local && param.passing != Passing::Value)
    }

    pub fn ty(self, ty: &'a Type) -> impl Display + 'a {
        fmt::from_fn(move |f| self.write_type(f, ty))
    }

    pub fn expr(self, expr: &'a Expr) -> impl Display + 'a {
        fmt::from_fn(move |f| self.write_expr(f, expr))
    }

    /// An expression that a comma follows. There `a < b, c > d` would read as a template.
    pub fn argument(self, expr: &'a Expr) -> impl Display + 'a {
        fn ends_in_less(expr: &Expr) -> bool {
            match &expr.kind {
                ExprKind::Binary(BinaryOp::And | BinaryOp::Or, _, right) => ends_in_less(right),
                kind => matches!(kind, ExprKind::Binary(BinaryOp::Less, ..)),
            }
        }
        fmt::from_fn(move |f| self.write_operand(f, expr, ends_in_less(expr)))
    }

    fn write_type(self, f: &mut Formatter<'_>, ty: &Type) -> fmt::Result {
        let letter = |scalar: Scalar| &scalar.name()[..1];
        match ty {
            Type::Vector(Scalar::Bool, size) => write!(f, "vec{size}<bool>"),
            Type::Vector(scalar, size) => write!(f, "vec{size}{}", letter(*scalar)),
            Type::Matrix { scalar, columns, rows } => write!(f, "mat{columns}x{rows}{}", letter(*scalar)),
            Type::Array(array) => match array.length {
                Length::Fixed(length) => write!(f, "array<{}, {length}>", self.ty(&array.element)),
                Length::Runtime => write!(f, "array<{}>", self.ty(&array.element)),
                Length::Override(id) => write!(f, "array<{}, {}>", self.ty(&array.element), self.global(id)),
            },
            Type::Struct(strukt) => write!(f, "{}{}", self.prefix, self.names.strukt(strukt)),
            Type::Texture(texture) => f.write_str(&texture.to_string().replace('"', "")),
            _ => ty.fmt(f),
        }
    }

    fn write_expr(self, f: &mut Formatter<'_>, expr: &Expr) -> fmt::Result {
        match &expr.kind {
            ExprKind::Literal(value) => f.write_str(&literal(*value)),
            ExprKind::Local(local) => {
                write!(f, "{}{}", if self.is_pointer(expr) { "*" } else { "" }, self.local(*local))
            }
            ExprKind::Global(id) => f.write_str(&self.global(*id)),
            ExprKind::Field(whole, field) => {
                self.write_operand(f, whole, !self.is_postfix(whole))?;
                let Type::Struct(strukt) = &whole.ty else { return f.write_str(".{invalid}") };
                write!(f, ".{}", self.names.fields(strukt)[*field as usize])
            }
            ExprKind::Index(whole, index) => {
                self.write_operand(f, whole, !self.is_postfix(whole))?;
                write!(f, "[{}]", self.expr(index))
            }
            ExprKind::Swizzle(whole, swizzle) => {
                self.write_operand(f, whole, !self.is_postfix(whole))?;
                write!(f, ".{swizzle}")
            }
            ExprKind::Unary(op, operand) => {
                f.write_char(match op {
                    UnaryOp::Negate => '-',
                    UnaryOp::Not => '!',
                    UnaryOp::Complement => '~',
                })?;
                self.write_operand(f, operand, !self.is_postfix(operand))
            }
            ExprKind::Binary(op, left, right) => {
                self.write_operand(f, left, needs_parentheses(*op, left, true) || self.is_pointer(left))?;
                write!(f, " {} ", op.symbol())?;
                self.write_operand(f, right, needs_parentheses(*op, right, false) || self.is_pointer(right))
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                write!(f, "select({}, {}, {})", self.argument(otherwise), self.argument(then), self.expr(condition))
            }
            ExprKind::Convert(operand) => write!(f, "{}({})", self.ty(&expr.ty), self.expr(operand)),
            ExprKind::Construct(parts) => match (&expr.ty, parts.is_empty()) {
                (&Type::Scalar(scalar), true) => f.write_str(&literal(Literal::of(scalar, 0.0))),
                _ => self.write_call(f, self.ty(&expr.ty), parts, |_| false),
            },
            ExprKind::Call(id, arguments) => {
                let name = format_args!("{}{}", self.prefix, self.names.function(*id));
                self.write_call(f, name, arguments, |at| self.module[*id].params[at].passing != Passing::Value)
            }
            ExprKind::Builtin(Builtin::ArrayLength, args) if let [array] = args.as_slice() => match &array.ty {
                Type::Array(it) if let Length::Fixed(length) = it.length => write!(f, "{length}u"),
                Type::Array(it) if let Length::Override(id) = it.length => f.write_str(&self.global(id)),
                _ => self.write_call(f, "arrayLength", args, |_| true),
            },
            ExprKind::Builtin(Builtin::Bitcast, args) => {
                self.write_call(f, format_args!("bitcast<{}>", self.ty(&expr.ty)), args, |_| false)
            }
            ExprKind::Builtin(builtin, args) => {
                let takes_place = matches!(builtin.class(), BuiltinClass::Atomic | BuiltinClass::Barrier);
                self.write_call(f, builtin.name(), args, |at| takes_place && at == 0)
            }
            // No pass leaves these. The text is not WGSL, so naga would point at it.
            ExprKind::Console(_) | ExprKind::Copy(..) | ExprKind::Block(..) | ExprKind::Invalid => {
                f.write_str("{invalid}")
            }
        }
    }

    fn write_operand(self, f: &mut Formatter<'_>, expr: &Expr, is_enclosed: bool) -> fmt::Result {
        if is_enclosed { write!(f, "({})", self.expr(expr)) } else { self.write_expr(f, expr) }
    }

    fn write_call(
        self,
        f: &mut Formatter<'_>,
        callee: impl Display,
        args: &[Expr],
        is_place: impl Fn(usize) -> bool,
    ) -> fmt::Result {
        write!(f, "{callee}(")?;
        for (at, arg) in args.iter().enumerate() {
            f.write_str(if at == 0 { "" } else { ", " })?;
            match arg.kind {
                ExprKind::Local(local) if is_place(at) && self.is_pointer(arg) => f.write_str(self.local(local)),
                _ if is_place(at) => write!(f, "&{}", self.expr(arg)),
                _ if at + 1 < args.len() => self.argument(arg).fmt(f),
                _ => self.write_expr(f, arg),
            }?;
        }
        f.write_char(')')
    }

    /// Whether `.` or `[` may follow without parentheses.
    fn is_postfix(self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) => false,
            ExprKind::Literal(literal) => literal.as_f64().is_sign_positive(),
            _ => !self.is_pointer(expr),
        }
    }
}

/// WGSL has no precedence between the bit operators and the others, nor between `&&` and `||`.
fn needs_parentheses(outer: BinaryOp, operand: &Expr, is_left: bool) -> bool {
    use BinaryOp::*;
    let ExprKind::Binary(inner, ..) = operand.kind else { return false };
    let level = |op: BinaryOp| match op {
        Multiply | Divide | Remainder => Some(3),
        Add | Subtract => Some(2),
        _ if op.is_comparison() => Some(1),
        _ => None,
    };
    match (outer, level(outer), level(inner)) {
        (And | Or | BitAnd | BitOr | BitXor, ..) if inner == outer => !is_left,
        (And | Or, _, inner) => inner.is_none(),
        (_, Some(outer), Some(inner)) => inner < outer || (inner == outer && (outer == 1 || !is_left)),
        _ => true,
    }
}

pub fn literal(literal: Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        // Its magnitude is no `i32`.
        Literal::I32(i32::MIN) => "i32(-2147483648)".to_owned(),
        Literal::I32(value) => format!("{value}i"),
        Literal::U32(value @ 0xffff..) if matches!(value & 0xfff, 0 | 0xfff) && value % 1000 != 0 => {
            format!("{value:#x}u")
        }
        Literal::U32(value) => format!("{value}u"),
        Literal::F32(value) => {
            // A compiler may read the digits as a double first, and refuses one above the largest `f32`.
            let shortest = format!("{value:?}");
            let is_safe = shortest.parse().is_ok_and(|read: f64| read as f32 == value && read.abs() <= f32::MAX.into());
            if is_safe { shortest + "f" } else { format!("{:?}f", f64::from(value)) }
        }
        Literal::F64(value) => format!("{value:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_their_value_in_every_compiler() {
        let floats = [0.1, -0.0, 1e20, f32::MAX, 7.038_531e-26].map(|value| literal(Literal::F32(value)));
        assert_eq!(floats, ["0.1f", "-0.0f", "1e20f", "3.4028234663852886e38f", "7.038530691851209e-26f"]);
        assert_eq!([65_535, 4_096_000, 7].map(|value| literal(Literal::U32(value))), ["0xffffu", "4096000u", "7u"]);
    }
}
