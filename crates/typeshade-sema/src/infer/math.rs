//! The members of `Math` and `Number`, and the global constants.

use std::f64::consts;

use typeshade_diagnostics::Rule;
use typeshade_ir::Builtin;
use typeshade_syntax::ast::Name;

use crate::body::Target;
use crate::resolve::Resolver;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MathMember {
    Constant(f64),
    Function(Builtin),
    Fround,
}

pub const MATH_CONSTANTS: &[(&str, f64)] = &[
    ("PI", consts::PI),
    ("E", consts::E),
    ("LN2", consts::LN_2),
    ("LN10", consts::LN_10),
    ("LOG2E", consts::LOG2_E),
    ("LOG10E", consts::LOG10_E),
    ("SQRT2", consts::SQRT_2),
    ("SQRT1_2", consts::FRAC_1_SQRT_2),
];

/// The constants that need no `Math.` before them.
pub const GLOBAL_CONSTANTS: &[&str] = &["PI", "TAU", "E", "LN2", "LN10", "LOG2E", "LOG10E", "Infinity", "NaN"];

const NUMBER_MEMBERS: &[(&str, MathMember)] = &[
    ("POSITIVE_INFINITY", MathMember::Constant(f64::INFINITY)),
    ("NEGATIVE_INFINITY", MathMember::Constant(f64::NEG_INFINITY)),
    ("NaN", MathMember::Constant(f64::NAN)),
    ("isNaN", MathMember::Function(Builtin::IsNan)),
    ("isFinite", MathMember::Function(Builtin::IsFinite)),
];

/// Each is the built-in function of its name, but for `fround`, which is `f32`.
#[rustfmt::skip]
pub const MATH_FUNCTIONS: &[&str] = &[
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh", "exp", "expm1",
    "floor", "fround", "hypot", "log", "log10", "log1p", "log2", "max", "min", "pow", "round", "sign", "sin", "sinh",
    "sqrt", "tan", "tanh", "trunc",
];

fn math_constant(name: &str) -> Option<f64> {
    MATH_CONSTANTS.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

pub(crate) fn global_constant(name: &str) -> Option<f64> {
    match name {
        "TAU" => Some(consts::TAU),
        "Infinity" => Some(f64::INFINITY),
        "NaN" => Some(f64::NAN),
        _ => math_constant(name).filter(|_| GLOBAL_CONSTANTS.contains(&name)),
    }
}

pub(crate) fn number_member(name: &str) -> Option<MathMember> {
    NUMBER_MEMBERS.iter().find(|(known, _)| *known == name).map(|(_, member)| *member)
}

/// As [`number_member`], and reports a name that `Number` lacks.
pub(crate) fn checked_number_member(resolver: &mut Resolver<'_>, name: &Name) -> Option<MathMember> {
    let member = number_member(&name.text);
    match member {
        Some(MathMember::Function(builtin)) => resolver.refer(name.range, Target::Builtin(builtin)),
        Some(_) => {}
        None if name.text.is_empty() => resolver.findings.has_errors = true,
        None => {
            let message = format!("`Number.{}` is not available in a shader", name.text);
            resolver.unknown(Rule::UnknownName, name, message, NUMBER_MEMBERS.iter().map(|(name, _)| *name));
        }
    }
    member
}

pub(crate) fn math_member(name: &str) -> Option<MathMember> {
    if MATH_FUNCTIONS.contains(&name) {
        return Some(Builtin::named(name).map_or(MathMember::Fround, MathMember::Function));
    }
    math_constant(name).map(MathMember::Constant)
}

/// As [`math_member`], and reports a name that `Math` lacks.
pub(crate) fn checked_math_member(resolver: &mut Resolver<'_>, name: &Name) -> Option<MathMember> {
    let member = math_member(&name.text);
    let message = || format!("`Math.{}` is not available in a shader", name.text);
    match (member, name.text.as_str()) {
        (Some(MathMember::Function(builtin)), _) => resolver.refer(name.range, Target::Builtin(builtin)),
        (Some(_), _) => {}
        (None, "") => resolver.findings.has_errors = true,
        (None, "random") => {
            resolver
                .error(Rule::ArgumentCount, name.range, "a GPU has no random state, so `Math.random()` cannot run")
                .help("hash a seed with `random(seed)`, or import from \"typeshade/random\"");
        }
        (None, "imul") => {
            _ = resolver.error(Rule::UnknownName, name.range, message()).help("`*` on integers already wraps")
        }
        (None, "clz32") => {
            _ = resolver.error(Rule::UnknownName, name.range, message()).help("write `countLeadingZeros(…)`")
        }
        (None, _) => {
            let known = MATH_FUNCTIONS.iter().copied().chain(MATH_CONSTANTS.iter().map(|(name, _)| *name));
            resolver.unknown(Rule::UnknownName, name, message(), known);
        }
    }
    member
}
