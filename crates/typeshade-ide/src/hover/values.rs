//! Hover on a value of the module: a constant's value, and a resource's slot and users.

use typeshade_compiler::{Analysis, Snapshot};
use typeshade_ir::fold::Folder;
use typeshade_ir::value::Value;
use typeshade_ir::{ExportKind, FunctionId, GlobalId, GlobalKind, Literal, OrderedSet, Type};
use typeshade_sema::body::{LocalKind, Meaning};
use typeshade_sema::db::declaration;
use typeshade_sema::lower::global_id;
use typeshade_sema::{DefId, Ty, decl};
use typeshade_syntax::ast::DeclKind;

use super::listed;
use crate::item::ItemView;
use crate::occurrences::Occurrence;
use crate::{Definition, LastGood, render};

/// A value is cut short once its text is this long.
const LONGEST_VALUE: usize = 160;

/// The value of a constant, or the default of an override, as source text.
pub fn constant(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    let db = snapshot.db();
    let &Definition::Def(def) = definition else {
        let LocalKind::Number(value) = definition.local(snapshot)?.2.kind else { return None };
        return Some(number(value));
    };
    let (_, declared) = declaration(db, def)?;
    match declared.kind {
        DeclKind::EnumMember { .. } => {
            let members = decl::enum_members(db, def.sibling(declared.parent?));
            return members.iter().find(|member| member.1 == def).map(|member| member.2.to_string());
        }
        DeclKind::Variable { is_const: true, .. } => {}
        DeclKind::Field { .. } if declared.modifiers.is_static => {}
        _ => return None,
    }
    let global = decl::global(db, def);
    if let decl::GlobalKind::OpenConstant { value, .. } = global.kind {
        return Some(number(value));
    }
    let analysis = snapshot.analysis(def.file())?;
    let lowered = analysis.module.globals.get(&global_id(def))?;
    let value = match &lowered.kind {
        GlobalKind::Constant(value) => Folder::new(&analysis.module).value(value)?,
        &GlobalKind::Override(default) => default.into(),
        _ => return None,
    };
    if let (Ty::Key(keys), Some(Literal::U32(id))) = (&global.ty, value.as_literal()) {
        return keys.get(id as usize).map(|key| format!("{:?}", key.as_str()));
    }
    // These have another form in the core IR than in the source.
    let is_lowered = |ty: &Ty| matches!(ty, Ty::Key(_) | Ty::Record(_) | Ty::Optional(..));
    if global.ty.mentions(&is_lowered) {
        let (DeclKind::Variable { init, .. } | DeclKind::Field { init, .. }) = declared.kind else { return None };
        let view = ItemView::of(snapshot, def.anchor)?;
        return Some(render::one_line(view, view.item[init?].range)).filter(|text| text.len() <= LONGEST_VALUE);
    }
    let mut text = String::new();
    write_value(&mut text, &value, &lowered.ty);
    Some(text)
}

/// The value of a constant such as `Math.PI`, where it is used.
pub fn predeclared(view: ItemView<'_>, occurrence: &Occurrence) -> Option<String> {
    let Definition::Predeclared(_) = occurrence.definition else { return None };
    let start = occurrence.range.start;
    let &Meaning::Number(value) = view.body_at(start)?.1.meaning(view.expr_at(start)?) else { return None };
    Some(number(value)).filter(|_| occurrence.definition.kind(view.snapshot) == crate::Kind::Constant)
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e16 {
        format!("{value}")
    } else {
        format!("{value:?}").replace("inf", "Infinity")
    }
}

fn literal(value: Literal) -> String {
    match value {
        Literal::Bool(value) => value.to_string(),
        Literal::F32(value) if value.is_finite() && (value.fract() != 0.0 || value.abs() >= 1e16) => {
            format!("{value:?}")
        }
        _ => number(value.as_f64()),
    }
}

fn write_value(text: &mut String, value: &Value, ty: &Type) {
    let (open, close) = match (value, ty) {
        (Value::Scalar(value), _) => return *text += &literal(*value),
        (Value::Vector(lanes), _) => {
            return *text += &format!("{ty}({})", lanes.lanes().map(literal).collect::<Vec<_>>().join(", "));
        }
        (_, Type::Struct(_)) => ("{ ".to_owned(), " }"),
        (_, Type::Matrix { .. }) => (format!("{ty}("), ")"),
        _ => ("[".to_owned(), "]"),
    };
    *text += &open;
    for (index, part) in value.parts().iter().enumerate() {
        *text += if index > 0 { ", " } else { "" };
        if text.len() > LONGEST_VALUE {
            *text += "…";
            break;
        }
        let field = if let Type::Struct(strukt) = ty { strukt.fields.get(index) } else { None };
        text.extend(field.map(|field| format!("{}: ", field.name)));
        write_value(text, part, &field.map(|field| field.ty.clone()).or_else(|| ty.element()).unwrap_or(Type::Invalid));
    }
    *text += close;
}

/// Where a resource, an override or a module variable lives in this file's program, and what reaches it.
pub fn global(snapshot: &Snapshot, last_good: &LastGood, def: DefId) -> Option<String> {
    let (analysis, id) = (last_good.present(snapshot)?, global_id(def));
    let global = analysis.module.globals.get(&id)?;
    let place = match (&global.kind, global.slot()) {
        (_, Some(slot)) => format!("Group {}, binding {}.", slot.group, slot.binding),
        (GlobalKind::Override(_), _) => "An override: the host may set it for each pipeline.".to_owned(),
        (GlobalKind::Workgroup, _) => "One for each workgroup, shared by its invocations.".to_owned(),
        (GlobalKind::Private(_), _) => "One for each invocation.".to_owned(),
        _ => return None,
    };
    // A use in a statement with an error is not known.
    let is_sound = last_good.program(snapshot).is_some_and(|facts| !facts.is_stale);
    let users =
        users(analysis, id).or_else(|| is_sound.then(|| "No entry or exported function reaches it.".to_owned()));
    Some(users.map_or_else(|| place.clone(), |users| format!("{place} {users}")))
}

fn users(analysis: &Analysis, global: GlobalId) -> Option<String> {
    let module = &analysis.module;
    let exported = module.exports.iter().filter_map(|export| match export.kind {
        ExportKind::Function { id, .. } => Some(id),
        _ => None,
    });
    let roots: OrderedSet<FunctionId> = module.entries.iter().map(|entry| entry.function).chain(exported).collect();
    let uses = || roots.iter().filter_map(|&root| Some((root, analysis.effects.get(root)?.global(global)?)));
    let sentence = |(verb, is_written): (&str, bool)| {
        let names = listed(uses().filter(|it| it.1.is_written == is_written).map(|it| &module[it.0].display_name));
        (!names.is_empty()).then(|| format!("{verb} by {names}."))
    };
    let sentences: Vec<String> = [("Written", true), ("Read", false)].into_iter().filter_map(sentence).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
