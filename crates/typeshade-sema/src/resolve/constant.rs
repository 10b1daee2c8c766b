//! Numbers that types depend on: open constants, array lengths, enum members and `case` labels.

use typeshade_ir::Scalar;
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::{Resolver, numeric_type};
use crate::decl::{self, GlobalKind};
use crate::infer::{MathMember, global_constant, math_member, number_member};
use crate::scope::{DefKind, Space, Symbol};
use crate::ty::Length;
use crate::{DefId, Ty};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Constant {
    pub value: f64,
    /// `None` while nothing has given it a type.
    pub scalar: Option<Scalar>,
    /// Whether it is built only from literals, open constants and `+ - * / %`.
    pub is_open: bool,
    pub is_float: bool,
}

impl Constant {
    pub const fn open(value: f64, is_float: bool) -> Self {
        Self { value, scalar: None, is_open: true, is_float }
    }

    pub fn typed(value: f64, scalar: Scalar) -> Self {
        let value = match scalar {
            Scalar::I32 => f64::from(value as i64 as i32),
            Scalar::U32 => f64::from(value as i64 as u32),
            Scalar::F32 => f64::from(value as f32),
            Scalar::F64 | Scalar::Bool => value,
        };
        Self { value, scalar: Some(scalar), is_open: false, is_float: scalar.is_float() }
    }

    pub fn integer(self) -> Option<i64> {
        (!self.is_float && self.value.fract() == 0.0).then_some(self.value as i64)
    }

    fn combined(self, other: Self, value: f64, is_open: bool) -> Self {
        match self.scalar.or(other.scalar) {
            Some(scalar) => Self::typed(value, scalar),
            None => Self {
                value,
                scalar: None,
                is_open: is_open && self.is_open && other.is_open,
                is_float: self.is_float || other.is_float,
            },
        }
    }

    fn binary(self, op: BinaryOp, right: Self) -> Option<Self> {
        let is_integer = self.scalar.or(right.scalar).is_some_and(Scalar::is_integer);
        if let Some(value) = fold(op, self.value, right.value).filter(|_| !is_integer) {
            return has_value(op, self.value, right.value).then(|| self.combined(right, value, true));
        }
        let (a, b) = (self.integer()?, right.integer()?);
        let amount = u32::try_from(b).ok().filter(|&amount| amount < 32);
        let value = match op {
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Subtract => a.wrapping_sub(b),
            BinaryOp::Multiply => a.wrapping_mul(b) & 0xffff_ffff,
            BinaryOp::Divide => a.checked_div(b)?,
            BinaryOp::Remainder => a.checked_rem(b)?,
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::ShiftLeft => {
                let shifted = a << amount?;
                let shifted = if self.scalar.is_some() { shifted & 0xffff_ffff } else { shifted };
                return Some(self.combined(self, shifted as f64, false));
            }
            BinaryOp::ShiftRight => return Some(self.combined(self, (a >> amount?) as f64, false)),
            BinaryOp::LogicalShift => return Some(self.combined(self, ((a & 0xffff_ffff) >> amount?) as f64, false)),
            _ => return None,
        };
        Some(self.combined(right, value as f64, false))
    }
}

/// Arithmetic on open constants, which is JavaScript's.
pub(crate) fn fold(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        _ => return None,
    })
}

/// False where [`fold`] divides by zero or overflows. An infinity or a NaN must come from one that is written.
pub(crate) fn has_value(op: BinaryOp, a: f64, b: f64) -> bool {
    let overflows = a.is_finite() && b.is_finite() && !fold(op, a, b).is_some_and(f64::is_finite);
    !(overflows || (b == 0.0 && matches!(op, BinaryOp::Divide | BinaryOp::Remainder)))
}

/// Gives the value of a name that is nearer than the module's: `Some(None)` if it is no constant.
pub(crate) type NearerNames<'a> = &'a dyn Fn(&str) -> Option<Option<Constant>>;

const fn member_value(member: MathMember) -> Option<Constant> {
    match member {
        MathMember::Constant(value) => Some(Constant::open(value, true)),
        MathMember::Function(_) | MathMember::Fround => None,
    }
}

impl Resolver<'_> {
    pub fn constant(&mut self, expr: ExprId) -> Option<Constant> {
        self.constant_among(expr, &|_| None)
    }

    pub fn constant_among(&mut self, expr: ExprId, nearer: NearerNames<'_>) -> Option<Constant> {
        let item = self.item;
        match &item[expr].kind {
            ExprKind::Number(number) => number.value.is_finite().then(|| Constant::open(number.value, number.is_float)),
            ExprKind::Paren(inner) | ExprKind::Claim { value: inner, ty: None } => self.constant_among(*inner, nearer),
            ExprKind::Claim { value, ty: Some(ty) } => {
                let value = self.constant_among(*value, nearer)?.value;
                Some(Constant::typed(value, self.clone().resolve(*ty).scalar()?))
            }
            ExprKind::Unary { op, operand } => {
                let operand = self.constant_among(*operand, nearer)?;
                match op {
                    UnaryOp::Plus => Some(operand),
                    UnaryOp::Negate => Some(operand.combined(operand, -operand.value, true)),
                    UnaryOp::Complement => Some(operand.combined(operand, !operand.integer()? as f64, false)),
                    UnaryOp::Not => None,
                }
            }
            ExprKind::Binary { op, left, right } => {
                self.constant_among(*left, nearer)?.binary(*op, self.constant_among(*right, nearer)?)
            }
            ExprKind::Name(name) => nearer(name).unwrap_or_else(|| match self.path_symbol(expr) {
                Some(symbol) => self.symbol_constant(&symbol),
                None => Some(Constant::open(global_constant(name)?, true)),
            }),
            ExprKind::Member { object, name, .. } => {
                if let Some(symbol) = self.path_symbol(expr) {
                    return self.symbol_constant(&symbol);
                }
                match (&item[*object].kind, self.path_symbol(*object)) {
                    (ExprKind::Name(root), _) if nearer(root).is_some() => None,
                    (ExprKind::Name(root), None) if root == "Math" => {
                        self.symbol_constant(&Symbol::Math(name.text.clone()))
                    }
                    (ExprKind::Name(root), None) if root == "Number" => member_value(number_member(&name.text)?),
                    (ExprKind::This, _) if self.decl().modifiers.is_static => {
                        let class = self.owner.as_ref().map(|owner| owner.def);
                        let class = class.or(self.decl().parent.map(|parent| self.def.sibling(parent)))?;
                        self.static_constant(class, name)
                    }
                    (_, container) => self.member_constant(&container?, name),
                }
            }
            ExprKind::Call { callee, args, .. } => self.call_constant(*callee, args, nearer),
            _ => None,
        }
    }

    fn call_constant(&mut self, callee: ExprId, args: &[ExprId], nearer: NearerNames<'_>) -> Option<Constant> {
        let is_free = |name: &str| self.scope.lookup(Space::Value, name).is_none() && nearer(name).is_none();
        let is_math = |object: ExprId| self.item[object].kind == ExprKind::Name("Math".into()) && is_free("Math");
        let name = match &self.item[callee].kind {
            ExprKind::Name(name) if is_free(name) => name,
            ExprKind::Member { object, name, .. } if is_math(*object) => &name.text,
            _ => return None,
        };
        let args = args.iter().map(|&arg| self.constant_among(arg, nearer)).collect::<Option<Vec<_>>>()?;
        match (name.as_str(), args.as_slice()) {
            ("min", &[a, b]) => Some(a.combined(b, a.value.min(b.value), false)),
            ("max", &[a, b]) => Some(a.combined(b, a.value.max(b.value), false)),
            ("abs", &[a]) => Some(a.combined(a, a.value.abs(), false)),
            ("floor", &[a]) => Some(Constant::typed(a.value.floor(), Scalar::F32)),
            ("ceil", &[a]) => Some(Constant::typed(a.value.ceil(), Scalar::F32)),
            (name, &[a]) => match numeric_type(name)? {
                Ty::Scalar(scalar) if scalar != Scalar::Bool => Some(Constant::typed(a.value, scalar)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn symbol_constant(&self, symbol: &Symbol) -> Option<Constant> {
        match symbol {
            Symbol::Def(def, DefKind::Variable) => decl::global_info(self.db, *def).constant,
            Symbol::Math(name) => member_value(math_member(name)?),
            _ => None,
        }
    }

    /// An enum's member, a class's static, or the length of a sized array.
    pub(super) fn member_constant(
        &mut self,
        container: &Symbol,
        name: &typeshade_syntax::ast::Name,
    ) -> Option<Constant> {
        match *container {
            Symbol::Def(def, DefKind::Enum) => {
                let &(_, member, value) = decl::enum_members(self.db, def).iter().find(|it| it.0 == name.text)?;
                self.refer(name.range, crate::body::Target::Def(member));
                Some(Constant::typed(f64::from(value), Scalar::I32))
            }
            Symbol::Def(def, DefKind::Struct(_)) => self.static_constant(def, name),
            Symbol::Def(def, DefKind::Variable) if name.text == "length" => match &decl::global_info(self.db, def).ty {
                Ty::Array(array) => match array.length {
                    Length::Fixed(length) => Some(Constant::typed(f64::from(length), Scalar::I32)),
                    Length::Runtime | Length::Override(_) => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    fn static_constant(&mut self, class: DefId, name: &typeshade_syntax::ast::Name) -> Option<Constant> {
        let (_, member) = decl::shape(self.db, &decl::class_name(self.db, class)).find(&name.text, true)?;
        self.refer(name.range, crate::body::Target::Def(member.def));
        let info = decl::global_info(self.db, member.def);
        info.constant.filter(|_| info.kind != GlobalKind::Refused)
    }
}
