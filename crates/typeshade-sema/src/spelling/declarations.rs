//! Withdrawn forms of entries, resources and module variables.

use typeshade_diagnostics::{Edit, TextRange};
use typeshade_syntax::ast::{
    CallForm, Decl, DeclId, DeclKind, Decorator, ExprId, ExprKind, FunctionBody, FunctionId, Property, TypeId, TypeKind,
};

use super::{Context, Hint, Site};
use crate::decl::{self, GlobalKind};
use crate::scope::Space;

pub(super) fn check(site: Site<'_>, context: &Context, hints: &mut Vec<Hint>) {
    for (id, decl) in site.item.decls.iter() {
        match decl.kind {
            DeclKind::Function { function, call_form: Some(ref form) } => call_form(site, id, function, form, hints),
            DeclKind::Function { .. } => {
                if let Some(filter) = decl.decorator("diagnostic") {
                    let edits = (!context.needs_diagnostic_filter).then(|| vec![site.removal(filter.range)]);
                    let advice = "take derivatives and samples before the branch, and remove it";
                    site.withdrawn(hints, filter.range, "`@diagnostic`", advice, edits);
                }
            }
            DeclKind::Variable { is_const: false, ty: Some(ty), .. } => variable(site, id, ty, hints),
            DeclKind::Variable { is_const: true, ty: None, init: Some(init) } => {
                _ = access_option(site, id, init, hints)
            }
            _ => {}
        }
    }
}

/// Replaces a whole declaration, unless it shares its statement with others.
fn redeclaration(site: Site<'_>, decl: &Decl, decorators: &str, text: &str) -> Option<Vec<Edit<TextRange>>> {
    let export = if decl.modifiers.is_exported { "export " } else { "" };
    (site.item.roots.len() == 1).then(|| vec![site.edit(decl.range, format!("{decorators}{export}{text}"))])
}

fn call_form(site: Site<'_>, id: DeclId, function: FunctionId, form: &CallForm, hints: &mut Vec<Hint>) {
    let decl = &site.item[id];
    let name = &form.callee.text;
    let advice = match name.as_str() {
        "numerics" => "declare the plain function".to_owned(),
        _ => format!("write `@{name}` above a function declaration"),
    };
    let decorators: String = decl.decorators.iter().map(|decorator| decorator_line(site, decorator)).collect();
    let edits = declared_function(site, decl, function).and_then(|text| redeclaration(site, decl, &decorators, &text));
    site.withdrawn(hints, form.callee.range, &format!("`{name}(…)` around a function"), &advice, edits);
}

fn decorator_line(site: Site<'_>, decorator: &Decorator) -> String {
    let args = decorator.args.as_ref().map(|args| args.iter().map(|&arg| site.expr_text(arg)).collect::<Vec<_>>());
    format!("@{}{}\n", decorator.name.text, args.map(|args| format!("({})", args.join(", "))).unwrap_or_default())
}

/// A function expression or an arrow as a declaration.
fn declared_function(site: Site<'_>, decl: &Decl, function: FunctionId) -> Option<String> {
    let item = site.item;
    let function = Some(&item[function]).filter(|it| it.type_params.is_empty())?;
    let params = Some(site.text(function.params_range)).filter(|it| it.starts_with('('))?;
    let result = function.result.map(|ty| format!(": {}", site.text(item[ty].range))).unwrap_or_default();
    let body = match function.body {
        FunctionBody::Block(block) => site.text(item[block].range).to_owned(),
        FunctionBody::Expr(expr) => {
            let is_statement = matches!(item[item.bare(expr)].kind, ExprKind::Assign { .. } | ExprKind::Step { .. });
            format!("{{\n  {}{};\n}}", if is_statement { "" } else { "return " }, site.expr_text(expr))
        }
        FunctionBody::None => return None,
    };
    Some(format!("function {}{params}{result} {body}", decl.name.text))
}

fn variable(site: Site<'_>, id: DeclId, ty: TypeId, hints: &mut Vec<Hint>) {
    let (item, decl) = (site.item, &site.item[id]);
    let TypeKind::Name { name, args } = &item[ty].kind else { return };
    let Some(inner) = args.first().map(|&inner| site.text(item[inner].range)) else { return };
    match (name.as_str(), decl.modifiers.is_declared) {
        ("storage", true) | ("perInvocation", false) if site.may_hide(id, Space::Type, name) => {}
        ("storage", true) => {
            let text =
                format!("declare const {}: storage<{inner}, \"read_write\">{}", decl.name.text, semicolon(site, decl));
            let head = TextRange::new(decl.range.start, decl.name.range.end);
            let advice = "write `declare const`, with `storage<T, \"read_write\">`";
            site.withdrawn(hints, head, "`declare let`", advice, redeclaration(site, decl, "", &text));
        }
        ("perInvocation", false) => {
            let edits = Some(vec![site.edit(item[ty].range, inner)]);
            site.withdrawn(
                hints,
                item[ty].range,
                "`perInvocation<T>`",
                "write `T`: each invocation has its own",
                edits,
            );
        }
        _ => {}
    }
}

fn access_option(site: Site<'_>, id: DeclId, init: ExprId, hints: &mut Vec<Hint>) -> Option<()> {
    let (item, decl) = (site.item, &site.item[id]);
    let ExprKind::Call { type_args, args, .. } = &item[init].kind else { return None };
    let ExprKind::Object(options) = &item[*args.first()?].kind else { return None };
    let (key, access) = options.iter().find_map(|option| match option {
        Property::Named { key, value } if key.text == "access" => Some((key, site.expr_text(*value))),
        _ => None,
    })?;
    if !matches!(decl::global(site.db, site.def(id)).kind, GlobalKind::Storage(..)) {
        return None;
    }
    let ty = format!("storage<{}, {access}>", site.text(item[*type_args.first()?].range));
    let slot: Vec<&str> = (options.iter())
        .filter_map(|option| match option {
            Property::Named { key, value } if key.text != "access" => {
                Some(site.text(key.range.cover(item[*value].range)))
            }
            _ => None,
        })
        .collect();
    // Only the call can name a slot.
    let edits = match slot.is_empty() {
        true => {
            redeclaration(site, decl, "", &format!("declare const {}: {ty}{}", decl.name.text, semicolon(site, decl)))
        }
        false => Some(vec![site.edit(item[init].range, format!("{ty}({{ {} }})", slot.join(", ")))]),
    };
    let advice = "write the access in the type: `storage<T, \"read_write\">`";
    site.withdrawn(hints, key.range, "the `access` option", advice, edits.filter(|_| type_args.len() == 1));
    Some(())
}

fn semicolon(site: Site<'_>, decl: &Decl) -> &'static str {
    if site.text(decl.range).ends_with(';') { ";" } else { "" }
}
