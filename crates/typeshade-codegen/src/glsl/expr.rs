//! Expressions, with WGSL's answer wherever GLSL has none.

use typeshade_ir::{BinaryOp, Expr, ExprKind, Literal, Node, Scalar, Type, UnaryOp};

use super::Printer;
use super::types::{is_nested, numeric, vector_size};

/// How tightly an expression holds together. Operators that readers mix up share a level, and so get parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Logical,
    Comparison,
    Sum,
    Product,
    Bitwise,
    Unary,
    Atom,
}

pub(super) struct Code {
    pub text: String,
    level: Level,
}

impl From<String> for Code {
    fn from(text: String) -> Self {
        Self { text, level: Level::Atom }
    }
}

impl Code {
    /// As an operand that must hold at least as tightly as `level`.
    fn at(self, level: Level) -> String {
        let is_loose = self.level < level || (self.level == Level::Bitwise && level > Level::Conditional);
        if is_loose { format!("({})", self.text) } else { self.text }
    }
}

pub(super) fn literal(literal: Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::I32(i32::MIN) => "int(0x80000000u)".to_owned(),
        Literal::I32(value) => value.to_string(),
        Literal::U32(value) => format!("{value}u"),
        _ => match literal.as_f64() as f32 {
            value if value.is_finite() => format!("{value:?}"),
            value => format!("uintBitsToFloat({:#x}u)", value.to_bits()),
        },
    }
}

impl Printer<'_> {
    pub fn text(&mut self, expr: &Expr) -> String {
        self.expr(expr).text
    }

    /// The text, in parentheses unless it is a name, a call or the like.
    pub fn atom(&mut self, expr: &Expr) -> String {
        self.expr(expr).at(Level::Atom)
    }

    /// Arguments. A sampler is a part of its texture, and is left out.
    pub(super) fn list(&mut self, args: &[Expr]) -> String {
        let passed = args.iter().filter(|arg| !matches!(arg.ty, Type::Sampler { .. }));
        passed.map(|arg| self.text(arg)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Code {
        match &expr.kind {
            ExprKind::Literal(value) => {
                let text = literal(*value);
                Code { level: if text.starts_with('-') { Level::Unary } else { Level::Atom }, text }
            }
            ExprKind::Local(local) => self.locals[local.0 as usize].to_string().into(),
            ExprKind::Global(id) => self.global_name(*id).to_string().into(),
            ExprKind::Field(whole, index) => {
                let Type::Struct(strukt) = &whole.ty else { unreachable!("only a struct has fields") };
                format!("{}.{}", self.atom(whole), self.names.fields(strukt)[*index as usize]).into()
            }
            ExprKind::Index(whole, index) => self.index(whole, index).into(),
            ExprKind::Swizzle(vector, swizzle) => format!("{}.{swizzle}", self.atom(vector)).into(),
            ExprKind::Unary(UnaryOp::Not, operand) if vector_size(&expr.ty).is_some() => {
                format!("not({})", self.text(operand)).into()
            }
            ExprKind::Unary(op, operand) => {
                let symbol = match op {
                    UnaryOp::Negate => '-',
                    UnaryOp::Not => '!',
                    UnaryOp::Complement => '~',
                };
                Code { text: format!("{symbol}{}", self.atom(operand)), level: Level::Unary }
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, &expr.ty),
            ExprKind::Conditional(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            ExprKind::Convert(operand) => self.convert(operand, &expr.ty).into(),
            ExprKind::Construct(parts) if parts.is_empty() => self.zero(&expr.ty).into(),
            ExprKind::Construct(parts) if is_nested(&expr.ty) => {
                let mut wrapped = Vec::new();
                for part in parts {
                    let text = self.text(part);
                    wrapped.push(self.as_element(&part.ty, text));
                }
                format!("{}({})", self.ty(&expr.ty), wrapped.join(", ")).into()
            }
            ExprKind::Construct(parts) => format!("{}({})", self.ty(&expr.ty), self.list(parts)).into(),
            ExprKind::Call(id, args) => format!("{}({})", self.function_name(*id).clone(), self.list(args)).into(),
            ExprKind::Builtin(builtin, args) => self.builtin(*builtin, args, &expr.ty),
            ExprKind::Console(_) | ExprKind::Copy(..) | ExprKind::Block(..) | ExprKind::Invalid => {
                unreachable!("no legal module holds this")
            }
        }
    }

    fn index(&mut self, whole: &Expr, index: &Expr) -> String {
        if let Some(load) = self.load(whole, index) {
            return load;
        }
        match (&whole.ty, &index.kind) {
            (Type::Vector(..), ExprKind::Literal(lane)) => {
                format!("{}.{}", self.atom(whole), ['x', 'y', 'z', 'w'][lane.as_f64() as usize & 3])
            }
            (ty, _) => {
                format!("{}[{}]{}", self.atom(whole), self.text(index), if is_nested(ty) { ".items" } else { "" })
            }
        }
    }

    /// Whether `operand` is a constant whose every component passes `test`.
    fn is_always(&self, operand: &Expr, test: impl Fn(f64) -> bool) -> bool {
        self.folder.value(operand).is_some_and(|value| value.components().all(|x| test(x.as_f64())))
    }

    /// Whether GLSL's own operator gives WGSL's answer.
    pub(super) fn is_native(&self, op: BinaryOp, left: &Expr, right: &Expr) -> bool {
        match (op, left.ty.scalar()) {
            (BinaryOp::Divide, Some(Scalar::I32 | Scalar::U32)) | (BinaryOp::Remainder, Some(Scalar::U32)) => {
                self.is_always(right, |divisor| divisor > 0.0)
            }
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) => self.is_always(right, |by| (0.0..32.0).contains(&by)),
            (BinaryOp::Remainder, _) | (BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor, Some(Scalar::Bool)) => {
                false
            }
            _ => true,
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, ty: &Type) -> Code {
        use BinaryOp::*;
        let size = vector_size(ty);
        if op.is_comparison() && size.is_some() {
            let name = match op {
                Less => "lessThan",
                LessEqual => "lessThanEqual",
                Greater => "greaterThan",
                GreaterEqual => "greaterThanEqual",
                Equal => "equal",
                _ => "notEqual",
            };
            return format!("{name}({}, {})", self.text(left), self.text(right)).into();
        }
        if self.is_native(op, left, right) {
            return self.infix(op, left, right);
        }
        match op {
            Divide => self.lanewise("ts_div", &[left, right], ty).into(),
            Remainder if ty.scalar() == Some(Scalar::F32) => self.lanewise("ts_fmod", &[left, right], ty).into(),
            Remainder => self.lanewise("ts_rem", &[left, right], ty).into(),
            ShiftLeft | ShiftRight => {
                let text = format!("{} {} ({} & 31u)", self.atom(left), op.symbol(), self.atom(right));
                Code { text, level: Level::Bitwise }
            }
            // The operands have no effect, but either may take a derivative, so both are evaluated.
            _ => {
                let (bits, flags) = (numeric(Scalar::U32, size), numeric(Scalar::Bool, size));
                format!("{flags}({bits}({}) {} {bits}({}))", self.text(left), op.symbol(), self.text(right)).into()
            }
        }
    }

    fn infix(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        use BinaryOp::*;
        let is_chain = matches!(left.kind, ExprKind::Binary(inner, ..) if inner == op);
        let (level, for_left, for_right) = match op {
            Add | Subtract => (Level::Sum, Level::Sum, Level::Product),
            Multiply | Divide | Remainder => (Level::Product, Level::Product, Level::Unary),
            And | Or if is_chain => (Level::Logical, Level::Logical, Level::Comparison),
            And | Or => (Level::Logical, Level::Comparison, Level::Comparison),
            BitAnd | BitOr | BitXor if is_chain => (Level::Bitwise, Level::Conditional, Level::Unary),
            BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => (Level::Bitwise, Level::Unary, Level::Unary),
            _ => (Level::Comparison, Level::Sum, Level::Sum),
        };
        let text = format!("{} {} {}", self.expr(left).at(for_left), op.symbol(), self.expr(right).at(for_right));
        Code { text, level }
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Code {
        let mut evaluates_both = !matches!(then.ty, Type::Scalar(_) | Type::Vector(..));
        for arm in [then, otherwise] {
            self.effects.specials(Node::Expr(arm), &mut |special, _| evaluates_both |= special.needs_uniform_flow());
        }
        if evaluates_both {
            return self.select(otherwise, then, condition).into();
        }
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.expr(it).at(Level::Logical));
        Code { text: format!("{condition} ? {then} : {otherwise}"), level: Level::Conditional }
    }

    fn convert(&mut self, operand: &Expr, ty: &Type) -> String {
        let (name, value) = (self.ty(ty), self.text(operand));
        match (operand.ty.scalar(), ty.scalar()) {
            (Some(Scalar::F32), Some(Scalar::I32)) => format!("{name}(clamp({value}, -2147483648.0, 2147483520.0))"),
            (Some(Scalar::F32), Some(Scalar::U32)) => format!("{name}(clamp({value}, 0.0, 4294967040.0))"),
            _ => format!("{name}({value})"),
        }
    }
}
