//! The value of a constant expression, and the mistakes that constants can show.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use typeshade_diagnostics::Span;

use crate::value::Value;
use crate::{
    BinaryOp, Builtin, BuiltinClass, Definitions, Expr, ExprKind, GlobalId, GlobalKind, Length, Literal, LocalId,
    Scalar, Type, eval,
};

/// A longer array of zeros is not worth building to learn that an element is zero.
const MAX_ZERO_LENGTH: u32 = 4096;

/// Gives the value of each local that is a constant.
pub type Locals<'a> = &'a dyn Fn(LocalId) -> Option<Value>;

/// Treats no local as a constant.
pub const NO_LOCALS: Locals<'static> = &|_| None;

/// Why an expression has no constant value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfolded {
    /// It needs something that is known only at run time, or that had an error.
    Variable,
    /// The operation at this span has constant operands that it does not take. WGSL would refuse it too.
    Fault(Fault, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    ZeroDivisor,
    /// Outside 0 to 31.
    ShiftAmount,
    /// The low bound of `clamp` is above the high one.
    ClampBounds,
    /// The edges of `smoothstep` are equal.
    EqualEdges,
    /// The arguments are outside the built-in's domain, or its result is beyond the range of `f32`.
    Domain(Builtin),
    /// The operands of an operator are finite, and its result is NaN, infinite, or beyond the range of `f32`.
    NotFinite,
    /// A float is converted to an integer type that cannot hold it.
    Conversion(Scalar),
    IndexOutOfRange,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroDivisor => f.write_str("the divisor is zero"),
            Self::ShiftAmount => f.write_str("the shift amount is outside 0 to 31"),
            Self::ClampBounds => f.write_str("the low bound of `clamp` is above its high bound"),
            Self::EqualEdges => f.write_str("the two edges of `smoothstep` are equal"),
            Self::Domain(builtin) => write!(f, "`{}` has no finite result for these constants", builtin.name()),
            Self::NotFinite => f.write_str("the constant is beyond the range of `f32`"),
            Self::Conversion(scalar) => write!(f, "the constant is outside the range of `{}`", scalar.name()),
            Self::IndexOutOfRange => f.write_str("the index is out of range"),
        }
    }
}

/// Folds the expressions of one module, through its constants and never through its overrides. It remembers the
/// value of each module constant, so keep one for as long as the module is unchanged. Making one allocates nothing.
pub struct Folder<'m> {
    module: &'m dyn Definitions,
    constants: RefCell<FxHashMap<GlobalId, Result<Value, Unfolded>>>,
}

impl<'m> Folder<'m> {
    pub fn new(module: &'m dyn Definitions) -> Self {
        Self { module, constants: RefCell::default() }
    }

    /// The value of an expression that reads no local.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        self.fold(expr, NO_LOCALS).ok()
    }

    pub fn integer(&self, expr: &Expr, locals: Locals<'_>) -> Option<i64> {
        self.fold(expr, locals).ok()?.as_integer()
    }

    /// The value of `expr`. It stops at the first operand that has none. The side of `&&`, `||` or `?:` that is not
    /// evaluated need not be constant.
    pub fn fold(&self, expr: &Expr, locals: Locals<'_>) -> Result<Value, Unfolded> {
        let fold = |operand: &Expr| self.fold(operand, locals);
        let fault = |fault: Fault| Unfolded::Fault(fault, expr.origin);
        // An infinity or a NaN is no mistake where the author wrote one.
        let finite = |value: Value, operands: &[Value], kind: Fault| {
            if is_finite(&value) || !operands.iter().all(is_finite) { Ok(value) } else { Err(fault(kind)) }
        };
        let all = |operands: &[Expr]| operands.iter().map(fold).collect::<Result<SmallVec<[Value; 4]>, _>>();
        let value = match &expr.kind {
            ExprKind::Literal(literal) => Value::Scalar(*literal),
            ExprKind::Local(local) => locals(*local).ok_or(Unfolded::Variable)?,
            ExprKind::Global(global) => self.global(*global)?,
            ExprKind::Field(whole, index) => fold(whole)?.part(*index as usize).ok_or(Unfolded::Variable)?,
            ExprKind::Index(whole, index) => {
                let index = fold(index)?.as_integer().ok_or(Unfolded::Variable)?;
                fold(whole)?.part(usize::try_from(index).unwrap_or(usize::MAX)).ok_or(fault(Fault::IndexOutOfRange))?
            }
            ExprKind::Swizzle(vector, swizzle) => eval::swizzle(&fold(vector)?, *swizzle),
            ExprKind::Unary(op, operand) => eval::unary(*op, &fold(operand)?),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = fold(left)?;
                if left.as_bool() == Some(*op == BinaryOp::Or) { left } else { fold(right)? }
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (fold(left)?, fold(right)?);
                right_operand_fault(*op, &right).map_or(Ok(()), |kind| Err(fault(kind)))?;
                finite(eval::binary(*op, &left, &right), &[left, right], Fault::NotFinite)?
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                fold(if fold(condition)?.as_bool().ok_or(Unfolded::Variable)? { then } else { otherwise })?
            }
            ExprKind::Convert(operand) => {
                let value = fold(operand)?;
                conversion_fault(&value, &expr.ty).map_or(Ok(()), |kind| Err(fault(kind)))?;
                eval::convert(&value, &expr.ty)
            }
            ExprKind::Construct(parts) if parts.is_empty() && expr.ty.contains(&is_too_long) => Value::Void,
            ExprKind::Construct(parts) => eval::construct(&expr.ty, &all(parts)?).unwrap_or_default(),
            ExprKind::Builtin(builtin, args) if builtin.class() == BuiltinClass::Math => {
                let args = all(args)?;
                argument_fault(*builtin, &args).map_or(Ok(()), |kind| Err(fault(kind)))?;
                finite(eval::math(*builtin, &args).unwrap_or_default(), &args, Fault::Domain(*builtin))?
            }
            ExprKind::Copy(_, value) => fold(value)?,
            ExprKind::Builtin(..)
            | ExprKind::Call(..)
            | ExprKind::Console(_)
            | ExprKind::Block(..)
            | ExprKind::Invalid => Value::Void,
        };
        if matches!(value, Value::Void) { Err(Unfolded::Variable) } else { Ok(value) }
    }

    /// The value of a module constant.
    pub fn global(&self, id: GlobalId) -> Result<Value, Unfolded> {
        let Some(GlobalKind::Constant(init)) = self.module.global(id).map(|global| &global.kind) else {
            return Err(Unfolded::Variable);
        };
        if let ExprKind::Literal(literal) = init.kind {
            return Ok(Value::Scalar(literal));
        }
        if let Some(known) = self.constants.borrow().get(&id).cloned().or_else(|| self.module.known_value(id)) {
            return known;
        }
        // A program with errors may define a constant by itself.
        self.constants.borrow_mut().insert(id, Err(Unfolded::Variable));
        let value = self.fold(init, NO_LOCALS);
        self.constants.borrow_mut().insert(id, value.clone());
        value
    }

    /// The mistake of this very operation, not of those inside it. A constant divisor, shift amount or pair of
    /// bounds is enough, whatever the other operands are.
    pub fn fault(&self, expr: &Expr, locals: Locals<'_>) -> Option<Fault> {
        let constant = |operand: &Expr| self.fold(operand, locals).ok();
        let partial = match &expr.kind {
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => return None,
            ExprKind::Binary(op, _, right) => self.operand_fault(*op, right, locals),
            ExprKind::Builtin(builtin, args) => match (builtin, args.as_slice()) {
                (Builtin::Clamp, [_, low, high]) | (Builtin::Smoothstep, [low, high, _]) => {
                    bounds_fault(*builtin, &constant(low)?, &constant(high)?)
                }
                _ => None,
            },
            ExprKind::Convert(_) | ExprKind::Index(..) => None,
            _ => return None,
        };
        partial.or_else(|| {
            let Err(Unfolded::Fault(fault, _)) = self.fold(expr, locals) else { return None };
            let mut is_own = true;
            expr.children(|child| {
                is_own &= matches!(child, crate::Child::Expr(operand) if constant(operand).is_some())
            });
            is_own.then_some(fault)
        })
    }

    /// The mistake in the right side of `op` or `op=`, whatever the left side is.
    pub fn operand_fault(&self, op: BinaryOp, right: &Expr, locals: Locals<'_>) -> Option<Fault> {
        limits_right_operand(op).then(|| right_operand_fault(op, &self.fold(right, locals).ok()?))?
    }
}

/// Whether some constants are a mistake on the right side of `op`, whatever the left side is.
pub const fn limits_right_operand(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
}

/// An expression of literals and constructors that gives `value`.
pub fn to_expr(value: &Value, ty: &Type, origin: Span) -> Expr {
    let parts = match (value, ty) {
        (Value::Scalar(literal), _) => return Expr::literal(*literal, origin),
        (Value::Vector(vector), _) => {
            let is_splat = vector.lanes().all(|lane| lane == vector.lane(0));
            vector.lanes().take(if is_splat { 1 } else { 4 }).map(|lane| Expr::literal(lane, origin)).collect()
        }
        (Value::Composite(_), _) if !value.any_scalar(&|x| x.as_f64().to_bits() != 0) => Vec::new(),
        (Value::Composite(fields), Type::Struct(strukt)) => {
            fields.iter().zip(&strukt.fields).map(|(value, field)| to_expr(value, &field.ty, origin)).collect()
        }
        (Value::Composite(elements), _) => {
            let element_ty = ty.element().unwrap_or(Type::Invalid);
            elements.iter().map(|element| to_expr(element, &element_ty, origin)).collect()
        }
        (Value::Void | Value::Words(_) | Value::Collection(_) | Value::Texture(_), _) => return Expr::invalid(origin),
    };
    Expr::new(ExprKind::Construct(parts), ty.clone(), origin)
}

fn is_too_long(ty: &Type) -> bool {
    matches!(ty, Type::Array(array) if !matches!(array.length, Length::Fixed(..=MAX_ZERO_LENGTH)))
}

/// An `f64` has the range of an `f32` on a GPU, so that range holds for both.
fn is_finite(value: &Value) -> bool {
    !value.any_scalar(&|x| !(x.as_f64() as f32).is_finite())
}

fn right_operand_fault(op: BinaryOp, right: &Value) -> Option<Fault> {
    let any = |test: fn(f64) -> bool| right.components().any(|x| test(x.as_f64()));
    match op {
        BinaryOp::Divide | BinaryOp::Remainder => any(|x| x == 0.0).then_some(Fault::ZeroDivisor),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => any(|x| !(0.0..32.0).contains(&x)).then_some(Fault::ShiftAmount),
        _ => None,
    }
}

fn any_pair(a: &Value, b: &Value, test: fn(f64, f64) -> bool) -> bool {
    a.components().zip(b.components()).any(|(a, b)| test(a.as_f64(), b.as_f64()))
}

fn bounds_fault(builtin: Builtin, low: &Value, high: &Value) -> Option<Fault> {
    match builtin {
        Builtin::Clamp => any_pair(low, high, |low, high| low > high).then_some(Fault::ClampBounds),
        _ => any_pair(low, high, |low, high| low == high).then_some(Fault::EqualEdges),
    }
}

/// The mistakes that a finite result would hide.
fn argument_fault(builtin: Builtin, args: &[Value]) -> Option<Fault> {
    let is_outside = match (builtin, args) {
        (Builtin::Clamp, [_, low, high]) | (Builtin::Smoothstep, [low, high, _]) => {
            return bounds_fault(builtin, low, high);
        }
        (Builtin::Pack2x16float, [v]) => v.components().any(|x| x.as_f64().abs() > half::f16::MAX.to_f64()),
        _ => false,
    };
    is_outside.then_some(Fault::Domain(builtin))
}

fn conversion_fault(value: &Value, to: &Type) -> Option<Fault> {
    let scalar = to.scalar().filter(|scalar| scalar.is_integer())?;
    let is_outside =
        |x: Literal| x.scalar().is_float() && Literal::of(scalar, x.as_f64()).as_f64() != x.as_f64().trunc();
    value.components().any(is_outside).then_some(Fault::Conversion(scalar))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Global, Module};

    fn float(value: f32) -> Expr {
        Expr::literal(Literal::F32(value), Span::default())
    }

    fn float_of(kind: ExprKind) -> Expr {
        Expr::new(kind, Type::F32, Span::default())
    }

    fn global(id: u64) -> Expr {
        float_of(ExprKind::Global(GlobalId(id)))
    }

    fn module(kinds: impl IntoIterator<Item = GlobalKind>) -> Module {
        let global = |kind| Arc::new(Global::generated("g", Type::F32, kind));
        Module { globals: (0..).map(GlobalId).zip(kinds.into_iter().map(global)).collect(), ..Module::default() }
    }

    #[test]
    fn folds_through_constants_once_each_and_never_through_overrides() {
        let doubled = (0..100).map(|id| GlobalKind::Constant(global(id).binary(BinaryOp::Add, global(id))));
        let last = [GlobalKind::Override(Literal::F32(1.0)), GlobalKind::Constant(global(102))];
        let module = module([GlobalKind::Constant(float(1.0))].into_iter().chain(doubled).chain(last));
        let folder = Folder::new(&module);
        assert_eq!(folder.value(&global(100)), Some(2_f32.powi(100).into()));
        assert_eq!(folder.fold(&global(101), NO_LOCALS), Err(Unfolded::Variable));
        assert_eq!(folder.fold(&global(102), NO_LOCALS), Err(Unfolded::Variable));
    }

    #[test]
    fn a_fault_belongs_to_one_operation() {
        let module = Module::default();
        let fault = |expr: &Expr| Folder::new(&module).fault(expr, NO_LOCALS);
        let call = |builtin, args| float_of(ExprKind::Builtin(builtin, args));
        let variable = || float_of(ExprKind::Local(LocalId(0)));
        let root = call(Builtin::Sqrt, vec![float(-1.0)]);
        assert_eq!(fault(&root), Some(Fault::Domain(Builtin::Sqrt)));
        assert_eq!(fault(&root.binary(BinaryOp::Add, float(1.0))), None);
        assert_eq!(fault(&variable().binary(BinaryOp::Divide, float(0.0))), Some(Fault::ZeroDivisor));
        assert_eq!(fault(&float(3e38).binary(BinaryOp::Add, float(3e38))), Some(Fault::NotFinite));
        assert_eq!(fault(&call(Builtin::Clamp, vec![variable(), float(1.0), float(0.0)])), Some(Fault::ClampBounds));
        assert_eq!(fault(&call(Builtin::Pow, vec![float(-2.0), float(0.5)])), Some(Fault::Domain(Builtin::Pow)));
        assert_eq!(fault(&call(Builtin::Pow, vec![float(-2.0), float(3.0)])), None);
        assert_eq!(fault(&float(f32::INFINITY).binary(BinaryOp::Add, float(1.0))), None);
        assert_eq!(fault(&float(-2.0).convert(Type::U32)), Some(Fault::Conversion(Scalar::U32)));
    }
}
