//! Withdrawn built-in functions and constants.

use typeshade_syntax::ast::{BinaryOp, DeclId, ExprId, ExprKind, Item, Property};

use super::{Hint, Site};
use crate::body::{Body, Meaning};
use crate::scope::Space;
use crate::{Ty, decl};

/// Each hint searches its item, so an item gives only so many. The rest show once those are fixed.
const MAX_HINTS: usize = 200;

pub(super) fn check(site: Site<'_>, hints: &mut Vec<Hint>) {
    let item = site.item;
    let suspects = item.exprs.iter().filter_map(|(id, expr)| match &expr.kind {
        ExprKind::Name(name) if is_constant(name) => Some((id, id, name)),
        ExprKind::Call { callee, args, .. } => match &item[*callee].kind {
            ExprKind::Name(name) if is_function(name, args.len()) => Some((id, *callee, name)),
            _ => None,
        },
        _ => None,
    });
    for (expr, name_expr, name) in suspects.take(MAX_HINTS) {
        let Some(owner) = site.owner(expr).filter(|&owner| !site.may_hide(owner, Space::Value, name)) else { continue };
        let at = item[name_expr].range;
        let as_member = || {
            let key = if is_shorthand(item, expr) { format!("{name}: ") } else { String::new() };
            let edit =
                (!site.may_hide(owner, Space::Value, "Math")).then(|| site.edit(at, format!("{key}Math.{name}")));
            (format!("Math.{name}"), edit)
        };
        let (current, edit) = if let ExprKind::Call { args, .. } = &item[expr].kind {
            let Some(body) = site.body(owner) else { continue };
            match rewritten(Call { site, body, owner, expr, args }, name) {
                Some((current, text)) => (current.to_owned(), text.map(|text| site.edit(item[expr].range, text))),
                None if is_of_math(name) && *body.ty(expr) == Ty::F32 => as_member(),
                None => continue,
            }
        } else {
            as_member()
        };
        site.withdrawn(hints, at, &format!("`{name}`"), &format!("write `{current}`"), edit.map(|edit| vec![edit]));
    }
}

fn is_constant(name: &str) -> bool {
    matches!(name, "PI" | "E" | "LN2" | "LN10" | "LOG2E" | "LOG10E")
}

fn is_of_math(name: &str) -> bool {
    matches!(name, "log10" | "log1p" | "expm1" | "cbrt" | "hypot")
}

fn is_function(name: &str, arguments: usize) -> bool {
    is_of_math(name) || matches!((name, arguments), ("pow" | "any" | "all" | "none", 2) | ("sum" | "arrayLength", 1))
}

fn is_shorthand(item: &Item, name: ExprId) -> bool {
    let is_it =
        |it: &Property| matches!(it, Property::Named { key, value } if *value == name && key.range == item[name].range);
    item.exprs.values().any(|expr| matches!(&expr.kind, ExprKind::Object(properties) if properties.iter().any(is_it)))
}

#[derive(Clone, Copy)]
struct Call<'a> {
    site: Site<'a>,
    body: &'a Body,
    owner: DeclId,
    expr: ExprId,
    args: &'a [ExprId],
}

/// The current spelling in general, and the text of this call in it if that means the same.
fn rewritten(call: Call<'_>, name: &str) -> Option<(&'static str, Option<String>)> {
    let Call { site, args, .. } = call;
    let method = |prefix: &str, method: &str| {
        let array = call.receiver().filter(|_| call.takes_only_the_element())?;
        Some(format!("{prefix}{array}.{method}({})", site.expr_text(args[1])))
    };
    Some(match name {
        "pow" => ("a ** b", Some(call.power())),
        "arrayLength" => ("xs.length", call.receiver().map(|array| format!("{array}.length"))),
        "sum" => {
            ("xs.reduce((a, b) => a + b)", call.receiver().map(|array| format!("{array}.reduce((a, b) => a + b)")))
        }
        "any" => ("xs.some(test)", method("", "some")),
        "all" => ("xs.every(test)", method("", "every")),
        "none" => ("!xs.some(test)", method("!", "some")),
        _ => return None,
    })
}

impl<'a> Call<'a> {
    /// The first argument, if a method can be called on it as it stands.
    fn receiver(self) -> Option<&'a str> {
        let item = self.site.item;
        // A constant's initializer calls no method.
        let is_in_function = item[self.owner].function().is_some();
        (is_in_function && is_primary(item, self.args[0])).then(|| self.site.expr_text(self.args[0]))
    }

    /// A method also passes the index, which a second parameter with a default would take.
    fn takes_only_the_element(self) -> bool {
        match (self.body.meaning(self.args[1]), self.body.ty(self.args[1])) {
            (Meaning::Function(instance), _) => decl::signature(self.site.db, instance).params.len() <= 1,
            (Meaning::Closure(function), _) => self.site.item[*function].params.len() <= 1,
            (_, Ty::Function(function)) => function.params.len() <= 1,
            _ => false,
        }
    }

    fn power(self) -> String {
        let item = self.site.item;
        let enclosed = |text: &str, is_bare: bool| if is_bare { text.to_owned() } else { format!("({text})") };
        let operand = |expr: ExprId| enclosed(self.site.expr_text(expr), is_primary(item, expr));
        let binds_tighter = item.exprs.values().any(|parent| match parent.kind {
            ExprKind::Unary { operand: inner, .. }
            | ExprKind::Member { object: inner, .. }
            | ExprKind::Index { object: inner, .. }
            | ExprKind::Binary { op: BinaryOp::Power, left: inner, .. }
            | ExprKind::Claim { value: inner, .. }
            | ExprKind::NonNull(inner) => inner == self.expr,
            _ => false,
        });
        enclosed(&format!("{} ** {}", operand(self.args[0]), operand(self.args[1])), !binds_tighter)
    }
}

fn is_primary(item: &Item, expr: ExprId) -> bool {
    use ExprKind::{Call, Index, Member, Name, NonNull, Number, Paren};
    matches!(item[expr].kind, Name(_) | Number(_) | Paren(_) | Member { .. } | Index { .. } | Call { .. } | NonNull(_))
}
