//! The operations on `f32` that a shader language lacks, or leaves open where the dialect has an answer.

mod functions;

use typeshade_ir::build;
use typeshade_ir::fold::Folder;
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, Module, Scalar, Type};

pub(crate) use self::functions::{is_finite, is_nan};
use crate::helpers::{Helpers, Term};
use crate::tree::{self, type_word};

/// Up to this constant exponent, a power is a few products.
const MAX_MULTIPLIED: f64 = 64.0;

/// Run it after [`super::order`], and before [`super::doubles`].
pub fn write_out(module: &mut Module) {
    let constants = Module { globals: module.globals.clone(), ..Module::default() };
    let (helpers, folder) = (Helpers::default(), Folder::new(&constants));
    tree::each_body(module, |_, body| {
        build::rewrite(body, compare_with_nan);
        build::rewrite(body, |expr| {
            if let Some(call) = helper_call(&helpers, &folder, expr) {
                *expr = call.located(expr.origin);
            }
        });
    });
    helpers.add_to(module);
}

/// Makes a `min` or a `max` of `f32` give the other operand beside a NaN, which not every driver's own does.
pub fn skip_nan(helpers: &Helpers, expr: &mut Expr) {
    let ExprKind::Builtin(extreme @ (Builtin::Min | Builtin::Max), args) = &expr.kind else { return };
    if expr.ty.scalar() != Some(Scalar::F32) {
        return;
    }
    let name = format!("{}_number", extreme.name());
    let call = each_lane(helpers, &name, &["a", "b"], args, |it| {
        let [a_is_nan, b_is_nan] = [it[0], it[1]].map(is_nan);
        a_is_nan.choose(it[1], b_is_nan.choose(it[0], helpers.builtin(*extreme, it, Type::F32)))
    });
    *expr = call.located(expr.origin);
}

/// A driver may fold `x == x`, and the `!=` that Tint and naga write for Vulkan is false beside a NaN.
fn compare_with_nan(expr: &mut Expr) {
    let ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) = &mut expr.kind else { return };
    if !left.ty.scalar().is_some_and(Scalar::is_float) {
        return;
    }
    let is_negated = *op == BinaryOp::NotEqual;
    let equal = if left.is_same(right) {
        build::not(build::builtin(Builtin::IsNan, expr.ty.clone(), [left.take()]).located(expr.origin))
    } else {
        *op = BinaryOp::Equal;
        expr.take()
    };
    *expr = if is_negated { build::not(equal) } else { equal };
}

fn helper_call<'h>(helpers: &'h Helpers, folder: &Folder<'_>, expr: &Expr) -> Option<Term<'h>> {
    let ExprKind::Builtin(builtin, args) = &expr.kind else { return None };
    args.first().filter(|first| first.ty.scalar() == Some(Scalar::F32))?;
    let formula = match builtin {
        Builtin::Pow => return power(helpers, folder, args),
        Builtin::Hypot => {
            let parts =
                build::construct(Type::Vector(Scalar::F32, args.len() as u8), args.clone()).located(expr.origin);
            let name = format!("hypot_{}", type_word(&parts.ty));
            return Some(helpers.call(&name, &[("v", helpers.term(parts))], |v| functions::hypot(v[0])));
        }
        Builtin::Atan2 => {
            return Some(each_lane(helpers, "atan2", &["y", "x"], args, |it| functions::atan2(it[0], it[1])));
        }
        Builtin::Log | Builtin::Log2 => {
            return Some(each_lane(helpers, builtin.name(), &["x"], args, |x| functions::logarithm(x[0], *builtin)));
        }
        Builtin::IsNan => is_nan,
        Builtin::IsFinite => is_finite,
        Builtin::Cbrt => functions::cbrt,
        Builtin::Log1p => functions::log1p,
        Builtin::Expm1 => functions::expm1,
        Builtin::Sinh => functions::sinh,
        Builtin::Cosh => functions::cosh,
        Builtin::Tanh => functions::tanh,
        Builtin::Asinh => functions::asinh,
        Builtin::Acosh => functions::acosh,
        Builtin::Atanh => functions::atanh,
        _ => return None,
    };
    Some(each_lane(helpers, builtin.name(), &["x"], args, |x| formula(x[0])))
}

/// `None` where the shader language's `pow` will do.
fn power<'h>(helpers: &'h Helpers, folder: &Folder<'_>, args: &[Expr]) -> Option<Term<'h>> {
    let [base, exponent] = args else { return None };
    let constant = |expr: &Expr| {
        let value = folder.value(expr)?;
        let first = value.component(0);
        value.components().all(|lane| lane == first).then(|| first.as_f64())
    };
    if let Some(whole) = constant(exponent).filter(|it| it.fract() == 0.0 && (1.0..=MAX_MULTIPLIED).contains(&it.abs()))
    {
        let name = format!("power{}{}_{}", if whole < 0.0 { "_minus" } else { "" }, whole.abs(), type_word(&base.ty));
        let args = [("x", helpers.term(base.clone()))];
        return Some(helpers.call(&name, &args, |x| functions::whole_power(x[0], whole as i32)));
    }
    if constant(base).is_some_and(|base| base > 0.0 && base != 1.0) {
        return None;
    }
    Some(each_lane(helpers, "power", &["x", "y"], args, |it| functions::power(it[0], it[1])))
}

/// A call of the helper with this `formula` for scalars. For vectors, another helper calls that for each lane.
fn each_lane<'h>(
    helpers: &'h Helpers,
    name: &str,
    params: &[&str],
    args: &[Expr],
    formula: impl Fn(&[Term<'h>]) -> Term<'h>,
) -> Term<'h> {
    let named = |terms: Vec<Term<'h>>| params.iter().copied().zip(terms).collect::<Vec<_>>();
    let for_scalars = |scalars: Vec<Term<'h>>| helpers.call(&format!("{name}_f32"), &named(scalars), &formula);
    let terms = args.iter().map(|arg| helpers.term(arg.clone())).collect();
    let Type::Vector(_, size) = args[0].ty else { return for_scalars(terms) };
    helpers.call(&format!("{name}_{}", type_word(&args[0].ty)), &named(terms), |vectors| {
        let lane = |lane: u8| for_scalars(vectors.iter().map(|vector| vector.swizzle([lane])).collect());
        let lanes: Vec<Term<'h>> = (0..size).map(lane).collect();
        helpers.construct(Type::Vector(lanes[0].ty().scalar().unwrap_or(Scalar::F32), size), &lanes)
    })
}
