//! Hover on generic code: the types that it has where it is used.

use typeshade_compiler::Snapshot;
use typeshade_ir::OrderedSet;
use typeshade_sema::body::{Callee, Meaning, body};
use typeshade_sema::{Instance, Ty, decl};
use typeshade_syntax::ast::{ExprId, ExprKind};

use crate::instances::{is_open, used_instances};
use crate::item::ItemView;
use crate::occurrences::Occurrence;
use crate::{Definition, Kind, render};

/// The call or the field that a name stands in, with the types that it has there. `None` when one is unknown, or when
/// the declaration says as much.
pub fn at_use(view: ItemView<'_>, occurrence: &Occurrence) -> Option<String> {
    let (snapshot, item) = (view.snapshot, view.item);
    let (decl, body) = view.body_at(occurrence.range.start)?;
    let name = occurrence.range.slice(snapshot.text(view.file()));
    let named = view.exprs_of(decl).find(|&expr| match &item[expr].kind {
        ExprKind::Name(_) => view.place(item[expr].range) == occurrence.range,
        ExprKind::Member { name, .. } => view.place(name.range) == occurrence.range,
        _ => false,
    })?;
    let call = view.exprs_of(decl).find_map(|expr| match (&item[expr].kind, body.meaning(expr)) {
        (ExprKind::Call { callee, args, .. } | ExprKind::New { callee, args, .. }, Meaning::Call(called)) => {
            (*callee == named).then_some((expr, args, &**called))
        }
        _ => None,
    });
    let Some((call, args, callee)) = call else {
        let &ExprKind::Member { object, .. } = &item[named].kind else { return None };
        let owner = Some(body.narrowed_ty(object)).filter(|ty| matches!(ty, Ty::Struct(it) if !it.args.is_empty()))?;
        return Some(format!("{}.{name}: {}", known(owner)?, known(body.ty(named))?));
    };
    let result = known(body.ty(call))?;
    let given = || {
        let forms = render::signatures(snapshot, &occurrence.definition);
        let form = forms.iter().find(|form| form.params.len() == args.len())?;
        let ty = |arg: ExprId| known(body.converted.get(&arg).unwrap_or_else(|| body.narrowed_ty(arg)));
        let params = args.iter().enumerate().map(|(at, &arg)| Some(format!("{}: {}", form.param_name(at)?, ty(arg)?)));
        Some(params.collect::<Option<Vec<_>>>()?.join(", "))
    };
    match callee {
        Callee::Function(instance) | Callee::Method(instance) => {
            let owner = instance.owner.clone().map(Ty::Struct);
            let is_generic = !instance.type_args.is_empty() || instance.owner.iter().any(|it| !it.args.is_empty());
            let head = owner.map_or(Some("function ".to_owned()), |owner| Some(known(&owner)? + "."))?;
            let type_args = instance.type_args.iter().map(known).collect::<Option<Vec<_>>>()?.join(", ");
            let type_args = if type_args.is_empty() { type_args } else { format!("<{type_args}>") };
            let params = params(snapshot, instance)?;
            is_generic.then(|| format!("{head}{name}{type_args}({params}): {result}"))
        }
        Callee::New { constructor, .. } => {
            let params = constructor.as_ref().map_or(Some(String::new()), |it| params(snapshot, it))?;
            Some(format!("new {result}({params})"))
        }
        &Callee::Builtin(builtin) if super::has_letters(builtin) => {
            Some(format!("function {name}({}): {result}", given()?))
        }
        Callee::Construct if matches!(body.ty(call), Ty::Scalar(_)) => Some(format!("{name}({}): {result}", given()?)),
        _ => None,
    }
}

/// For a local of generic code that has no type there, the types that the project gives it.
pub fn of_local(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    let (view, _, local) = definition.local(snapshot).filter(|(.., local)| local.ty.is_error())?;
    let def = view.def(view.body_at(view.place(local.range).start)?.0);
    if definition.kind(snapshot) == Kind::Function || !is_open(view, def) {
        return None;
    }
    let instances = used_instances(snapshot, def);
    let copies = instances.iter().flat_map(|instance| &body(snapshot.db(), instance).locals);
    let mut types: OrderedSet<String> =
        copies.filter(|it| it.range == local.range).filter_map(|it| known(&it.ty)).collect();
    types.sort();
    let types: Vec<String> = types.iter().map(|ty| format!("`{ty}`")).collect();
    (!types.is_empty()).then(|| format!("With the type arguments that the project uses, it is {}.", types.join(" or ")))
}

fn params(snapshot: &Snapshot, instance: &Instance) -> Option<String> {
    let params = decl::signature(snapshot.db(), instance).params.iter();
    let params = params.map(|param| Some(format!("{}: {}", param.name, known(&param.ty)?)));
    Some(params.collect::<Option<Vec<_>>>()?.join(", "))
}

fn known(ty: &Ty) -> Option<String> {
    (!ty.mentions(&Ty::is_error)).then(|| ty.to_string())
}
