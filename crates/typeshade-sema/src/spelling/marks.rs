//! `@inout`, `@out`, `inout<T>`, `out<T>` and `Ref<T>` on parameters.

use typeshade_diagnostics::{Edit, TextRange};
use typeshade_ir::Objects;
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, FunctionId, Param, TypeKind};

use super::results::{self, Calls};
use super::{Context, Hint, Site};
use crate::Instance;
use crate::body::{Body, Callee, LocalId, Meaning, Qualifier};
use crate::decl::{self, FunctionKind};
use crate::scope::Space;

/// A marked parameter.
pub(super) struct Mark {
    pub position: usize,
    pub is_out: bool,
    pub at: TextRange,
    /// The parameter's type, without the mark.
    pub ty: TextRange,
    pub removal: Edit<TextRange>,
}

pub(super) fn check(site: Site<'_>, context: &Context, calls: &mut Calls<'_>, hints: &mut Vec<Hint>) {
    let first = hints.len();
    for (id, decl) in site.item.decls.iter() {
        let DeclKind::Function { function, .. } = decl.kind else { continue };
        let marks = of_function(site, id, function);
        let Some(body) = Some(id).filter(|_| !marks.is_empty()).and_then(|id| site.body(id)) else { continue };
        let signature = decl::signature(site.db, &Instance::of(site.def(id)));
        let is_kernel = signature.kind == FunctionKind::Kernel;
        let (objects, values): (Vec<Mark>, Vec<Mark>) =
            marks.into_iter().partition(|mark| is_kernel || signature.params[mark.position].ty.is_object());
        let is_withdrawn = |mark: &Mark| match is_kernel {
            true => site.text(mark.at) != "@inout",
            false => context.objects != Some(Objects::Values),
        };
        for mark in objects.into_iter().filter(is_withdrawn) {
            let local = body.params[mark.position];
            let is_needed = !is_kernel && (body[local].is_reassigned || is_passed_on(site, id, body, local));
            let advice = if is_needed {
                "return the new object, and assign it at each call"
            } else if is_kernel || context.objects.is_some() {
                "remove it: a write to an element or a field reaches the caller anyway"
            } else {
                "choose `objects` in typeshade.toml: \"values\" needs it, and with \"references\" it can go"
            };
            let edits = (!is_needed).then(|| vec![mark.removal.clone()]);
            site.withdrawn(hints, mark.at, &name(site, &mark), advice, edits);
        }
        let edits =
            Some(&values).filter(|it| !it.is_empty()).and_then(|it| results::rewrite(site, id, body, it, calls));
        for mark in &values {
            let advice = "return the value, or a tuple of values, and assign it at each call";
            site.withdrawn(hints, mark.at, &name(site, mark), advice, edits.clone());
        }
    }
    // A mark is the sign that the code may be written for copies, so only the author removes one until that is settled.
    if context.objects.is_none() {
        hints[first..].iter_mut().flat_map(|hint| &mut hint.fixes).for_each(|fix| fix.is_safe = false);
    }
}

pub(super) fn of_function(site: Site<'_>, id: DeclId, function: FunctionId) -> Vec<Mark> {
    let params = site.item[function].params.iter().enumerate();
    params.filter_map(|(position, param)| mark(site, id, position, param)).collect()
}

fn name(site: Site<'_>, mark: &Mark) -> String {
    let text = site.text(mark.at);
    match text.split_once('<') {
        Some((word, _)) => format!("`{}<T>`", word.trim()),
        None => format!("`{text}`"),
    }
}

fn mark(site: Site<'_>, function: DeclId, position: usize, param: &Param) -> Option<Mark> {
    let is_mark = |name: &str| matches!(name, "inout" | "out");
    let ty = &site.item[param.ty?];
    if let Some(it) = param.decorators.iter().find(|it| is_mark(&it.name.text)) {
        return Some(Mark {
            position,
            is_out: it.name.text == "out",
            at: it.range,
            ty: ty.range,
            removal: site.removal(it.range),
        });
    }
    let TypeKind::Name { name, args } = &ty.kind else { return None };
    if !(is_mark(name) || name == "Ref")
        || crate::scope::lookup(site.db, site.def(function), Space::Type, name).is_some()
    {
        return None;
    }
    let inner = site.item[*args.first()?].range;
    Some(Mark {
        position,
        is_out: name == "out",
        at: ty.range,
        ty: inner,
        removal: site.edit(ty.range, site.text(inner)),
    })
}

/// Whether the function hands a parameter, whole, to a marked parameter of another.
pub(super) fn is_passed_on(site: Site<'_>, function: DeclId, body: &Body, local: LocalId) -> bool {
    marked_arguments(site, function, body).any(|arg| *body.meaning(site.item.bare(arg)) == Meaning::Local(local))
}

/// What a function passes for marked parameters.
pub(super) fn marked_arguments<'a>(
    site: Site<'a>,
    function: DeclId,
    body: &'a Body,
) -> impl Iterator<Item = ExprId> + 'a {
    let calls = exprs_of(site, function).filter_map(move |expr| match (&site.item[expr].kind, body.meaning(expr)) {
        (ExprKind::Call { args, .. }, Meaning::Call(callee)) => match &**callee {
            Callee::Function(instance) => Some(args.iter().zip(&decl::signature(site.db, instance).params)),
            _ => None,
        },
        _ => None,
    });
    calls
        .flatten()
        .filter(|(_, param)| param.qualifier != Qualifier::None)
        .map(move |(&arg, _)| body.without_ref(site.item, arg))
}

pub(super) fn exprs_of(site: Site<'_>, decl: DeclId) -> impl Iterator<Item = ExprId> + use<> {
    site.item[decl].exprs.clone().map(|raw| ExprId::from_raw(raw.into()))
}
