//! Calls of names that mean something only where the program does not declare them: the call forms and `require`.

use std::ops::{BitAnd, BitOr};

use swc_common::Spanned;
use swc_ecma_ast as js;
use typeshade_diagnostics::Rule;

use super::Converter;
use super::function::FunctionNode;
use crate::ast::{CallForm, Decl, DeclId, DeclKind, Decorator, Item, PatternKind};

/// A set of those names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpecialNames(u8);

impl SpecialNames {
    fn of(name: &str) -> Self {
        Self(match name {
            "vertex" => 1,
            "fragment" => 2,
            "compute" => 4,
            "workgroup_size" => 8,
            "numerics" => 16,
            "require" => 32,
            _ => 0,
        })
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn declared_at_top(item: &Item) -> Self {
        item.roots.iter().fold(Self::default(), |all, &root| all | Self::declared_by(&item[root]))
    }

    /// Those that are locals, parameters or members of a namespace anywhere in `item`.
    pub(super) fn declared_inside(item: &Item) -> Self {
        let locals = item.patterns.values().filter_map(|pattern| match &pattern.kind {
            PatternKind::Name(name) => Some(Self::of(name)),
            _ => None,
        });
        let is_in_namespace =
            |decl: &&Decl| decl.parent.is_some_and(|parent| matches!(item[parent].kind, DeclKind::Namespace { .. }));
        let members = item.decls.values().filter(is_in_namespace).map(Self::declared_by);
        // No local is in scope around a call form at the top level.
        let is_call_form = |&root: &DeclId| matches!(item[root].kind, DeclKind::Function { call_form: Some(_), .. });
        let all = locals.chain(members).fold(Self::default(), BitOr::bitor);
        if item.roots.iter().any(is_call_form) { Self::default() } else { all }
    }

    fn declared_by(decl: &Decl) -> Self {
        match &decl.kind {
            DeclKind::Import { names, namespace } => (names.iter().map(|name| &name.alias).chain(namespace))
                .fold(Self::default(), |all, name| all | Self::of(&name.text)),
            DeclKind::ExportList { .. } | DeclKind::ExportAll { .. } | DeclKind::Enable => Self::default(),
            DeclKind::Function { call_form: Some(_), .. } => Self::default(),
            _ => Self::of(&decl.name.text),
        }
    }
}

impl BitOr for SpecialNames {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for SpecialNames {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The arguments of a well-formed call form.
struct Parts<'a> {
    list: Option<&'a js::Expr>,
    function: FunctionNode<'a>,
    diagnostic: Option<(&'a js::PropName, &'a js::ArrayLit)>,
}

impl Converter<'_> {
    /// The callee, if it is a special name that the program does not declare.
    pub(super) fn special_callee<'n>(&mut self, call: &'n js::CallExpr) -> Option<&'n js::Ident> {
        let callee = call.callee.as_expr()?.as_ident()?;
        let name = SpecialNames::of(&callee.sym);
        self.calls = self.calls | name;
        (!name.is_empty() && (name & self.declared).is_empty()).then_some(callee)
    }

    /// Reports a special call that is not a well-formed call form at the top level.
    pub(super) fn refuse_special_call(&mut self, callee: &js::Ident, call: &js::CallExpr) {
        let help = match &*callee.sym {
            "require" => return self.refuse_dynamic_import("require", call.span),
            "numerics" => "declare a plain function; `numerics` has no effect".to_owned(),
            name @ ("compute" | "workgroup_size") => format!("write `@{name}([64])` before a function declaration"),
            name => format!("write `@{name}` before a function declaration"),
        };
        let message = format!("`{}(…)` can only wrap a function written in place, in a top-level `const`", callee.sym);
        self.refuse(Rule::Decorator, call.span, message, help);
    }

    /// Converts the initializer of a top-level `const`, and appends the decorators that it stands for.
    pub(super) fn call_form(
        &mut self,
        callee: &js::Ident,
        call: &js::CallExpr,
        decorators: &mut Vec<Decorator>,
    ) -> DeclKind {
        let Some(parts) = parts(&callee.sym, call) else {
            self.refuse_special_call(callee, call);
            return DeclKind::Refused;
        };
        if self.refuse_coroutine(parts.function) {
            return DeclKind::Refused;
        }
        let name = self.ident(callee);
        if callee.sym != "numerics" {
            let range = parts.list.map_or(name.range, |list| name.range.cover(self.range(list.span())));
            let args = parts.list.map(|list| vec![self.expr(list)]);
            decorators.push(Decorator { name: name.clone(), args, range });
        }
        let function = self.function(parts.function);
        if let Some((key, list)) = parts.diagnostic {
            let args = Some(list.elems.iter().flatten().map(|arg| self.argument(arg)).collect());
            let range = self.range(key.span()).cover(self.range(list.span));
            decorators.push(Decorator { name: self.name("diagnostic", key.span()), args, range });
        }
        DeclKind::Function { function, call_form: Some(CallForm { callee: name, range: self.range(call.span) }) }
    }
}

fn parts<'a>(callee: &str, call: &'a js::CallExpr) -> Option<Parts<'a>> {
    if call.args.iter().any(|arg| arg.spread.is_some()) {
        return None;
    }
    let position = call.args.iter().position(|arg| FunctionNode::of(&arg.expr).is_some())?;
    let list = match (callee, position) {
        ("vertex" | "fragment" | "compute", 0) => None,
        ("compute" | "workgroup_size" | "numerics", 1) => Some(&*call.args[0].expr),
        _ => return None,
    };
    let options = match &call.args[position + 1..] {
        [] => &[][..],
        [options] => &options.expr.as_object()?.props,
        _ => return None,
    };
    let mut diagnostic = None;
    for option in options {
        let js::KeyValueProp { key, value } = option.as_prop()?.as_key_value()?;
        let name = key.as_ident().map(|it| &*it.sym).or_else(|| key.as_str()?.value.as_str())?;
        match name {
            "diagnostic" => diagnostic = Some((key, value.as_array()?)),
            "numerics" => {}
            _ => return None,
        }
    }
    Some(Parts { list, function: FunctionNode::of(&call.args[position].expr)?, diagnostic })
}
