//! The names that generated code prefers. Back ends make them legal and unique.

use std::fmt::Write;

use smol_str::SmolStr;
use typeshade_syntax::ast::MethodKind;

use super::key::{Callable, Code, Key};
use crate::decl::{self, Member, MemberKind};
use crate::{Database, Instance, StructTy, Ty, scope};

/// `text` with each run of other characters as one `_`: `array<f32, 2>` gives `array_f32_2`.
pub fn identifier(text: &str) -> String {
    let words = text.split(|it: char| !(it.is_alphanumeric() || matches!(it, '_' | '$')));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub(super) fn struct_name(db: &Database, strukt: &StructTy) -> String {
    with_arguments(db, identifier(&strukt.name), &strukt.args)
}

fn with_arguments(db: &Database, mut name: String, arguments: &[Ty]) -> String {
    for argument in arguments {
        name.push('_');
        name += &match argument {
            Ty::Struct(strukt) => struct_name(db, strukt),
            _ => identifier(&argument.to_string()),
        };
    }
    name
}

/// The name in generated code, and the name in messages.
pub(super) fn function_names(db: &Database, key: &Key) -> (SmolStr, SmolStr) {
    let Callable { instance, code, .. } = &key.callee;
    if *code == Code::Declared && key.handed.is_empty() && *instance == Instance::of(instance.def) {
        let name = scope::qualified_name(db, instance.def);
        return (if name.contains('.') { identifier(name).into() } else { name.clone() }, name.clone());
    }
    let mut name = callable_name(db, &key.callee);
    for handed in &key.handed {
        name.push('_');
        match &handed.code {
            Code::Closure(closure) => name += closure.name.as_deref().unwrap_or("callback"),
            _ => name += &instance_name(db, &handed.instance),
        }
    }
    let display_name = match (code, &instance.owner) {
        (Code::New, Some(class)) => format!("new {}", class.name).into(),
        (Code::Closure(closure), _) if let Some(name) = &closure.name => name.clone(),
        _ => scope::qualified_name(db, instance.def).clone(),
    };
    (name.into(), display_name)
}

fn callable_name(db: &Database, callable: &Callable) -> String {
    let instance = &callable.instance;
    match (&callable.code, &instance.owner) {
        (Code::New, Some(class)) => struct_name(db, class) + "_new",
        (Code::Default(position), _) => {
            let param = decl::signature(db, instance).params.get(*position).map_or("", |param| &param.name);
            format!("{}_default_{param}", instance_name(db, instance))
        }
        (Code::ArrayStart, _) => instance_name(db, instance) + "_start",
        (Code::Closure(closure), _) => {
            format!("{}_{}", instance_name(db, instance), closure.name.as_deref().unwrap_or("callback"))
        }
        (Code::Declared | Code::New, _) => instance_name(db, instance),
    }
}

fn instance_name(db: &Database, instance: &Instance) -> String {
    let name = instance.owner.as_ref().and_then(|class| member_name(db, class, instance));
    let name = name.unwrap_or_else(|| identifier(scope::qualified_name(db, instance.def)));
    let mut name = with_arguments(db, name, &instance.type_args);
    if let Some(scalar) = instance.open_result {
        _ = write!(name, "_{}", scalar.name());
    }
    name
}

/// `Sub_area`, or `Sub_super_Base_area` for a member that only `super` reaches.
fn member_name(db: &Database, class: &StructTy, instance: &Instance) -> Option<String> {
    let layers = &decl::shape(db, class).layers;
    let (position, member) = layers.iter().enumerate().rev().find_map(|(position, layer)| {
        Some((position, layer.members.iter().find(|member| member.def == instance.def)?))
    })?;
    let replaces = |other: &Member| other.name == member.name && other.kind == member.kind;
    let is_constructor = member.kind == MemberKind::Function(MethodKind::Constructor);
    let below = &layers[position + 1..];
    let mut name = struct_name(db, class);
    if !below.is_empty() && (is_constructor || below.iter().any(|layer| layer.members.iter().any(replaces))) {
        _ = write!(name, "_super_{}", identifier(&layers[position].ty.name));
    }
    name += match member.kind {
        MemberKind::Function(MethodKind::Getter) => "_get_",
        MemberKind::Function(MethodKind::Setter) => "_set_",
        _ => "_",
    };
    name += if is_constructor { "new" } else { member.name.trim_start_matches('#') };
    Some(name)
}

/// What sets an instance apart from the code as it is written, for a message: `first<f32>`, `Pair<vec2>`.
pub fn instance_label(db: &Database, instance: &Instance) -> String {
    match &instance.owner {
        Some(class) if instance.type_args.is_empty() => class.to_string(),
        _ => {
            let arguments: Vec<_> = instance.type_args.iter().map(Ty::to_string).collect();
            let name = scope::qualified_name(db, instance.def);
            if arguments.is_empty() { name.to_string() } else { format!("{name}<{}>", arguments.join(", ")) }
        }
    }
}
