//! Which decorator may stand where.

use typeshade_diagnostics::{Anchor, Diagnostic, Rule, Severity, nearest_name};
use typeshade_ir::{DerivativeUniformity, Stage};
use typeshade_syntax::ast::{Decl, DeclKind, Decorator, Item};

use super::attributes::{IO_DECORATORS, Reader};
use super::{replacement, string, workgroup};
use crate::decl::{self, FunctionKind};
use crate::{Database, DefId, Instance};

pub const FUNCTION_DECORATORS: [&str; 5] = ["vertex", "fragment", "compute", "workgroup_size", "diagnostic"];

pub fn stage_of(decorator: &Decorator) -> Option<Stage> {
    [Stage::Vertex, Stage::Fragment, Stage::Compute].into_iter().find(|stage| stage.name() == decorator.name.text)
}

pub fn check_declaration(db: &Database, def: DefId, item: &Item, diagnostics: &mut Vec<Diagnostic>) {
    let decl = &item[def.decl];
    let mut reader = Reader::new(db, def, item, diagnostics);
    for (position, decorator) in decl.decorators.iter().enumerate() {
        let (name, at) = (decorator.name.text.as_str(), def.span(decorator.range));
        match (&decl.kind, name) {
            (DeclKind::Refused | DeclKind::Field { is_parameter: true, .. }, _) => return,
            (DeclKind::Method { .. }, _) => {
                let message = format!("the method `{}` cannot have a decorator", decl.name.text);
                let error = Diagnostic::push(reader.diagnostics, Rule::ClassMember, at, message);
                error.help(if decl.is_entry() { "write the entry as a top-level function" } else { "remove it" });
                return;
            }
            (DeclKind::Function { .. }, _) => check_function(db, def, item, position, reader.diagnostics),
            (DeclKind::Field { .. }, "align") | (DeclKind::Struct(_), "align" | "std140") => {
                let message = format!("`@{name}` is not allowed, because the compiler lays out buffers");
                Diagnostic::push(reader.diagnostics, Rule::StructField, at, message)
                    .help("remove it; the reflection gives every offset");
            }
            (DeclKind::Field { .. }, _) if !decl.modifiers.is_static && IO_DECORATORS.contains(&name) => {
                reader.decorator(decorator);
            }
            (kind, _) => {
                let (place, known): (&str, &[&str]) = match kind {
                    DeclKind::Field { .. } if decl.modifiers.is_static => ("a static field", &[]),
                    DeclKind::Field { .. } => ("a field", &IO_DECORATORS),
                    DeclKind::Struct(_) => ("a class", &[]),
                    _ => ("this declaration", &[]),
                };
                reader.diagnostics.push(misplaced(def.anchor, decorator, place, known));
            }
        }
    }
}

fn check_function(db: &Database, def: DefId, item: &Item, position: usize, diagnostics: &mut Vec<Diagnostic>) {
    let decl = &item[def.decl];
    let (decorator, earlier) = (&decl.decorators[position], &decl.decorators[..position]);
    let (name, stage) = (decorator.name.text.as_str(), stage_of(decorator));
    let clashes = |other: &&Decorator| other.name.text == name || (stage.is_some() && stage_of(other).is_some());
    let (message, help) = match name {
        "numerics" if matches!(decl.kind, DeclKind::Function { call_form: Some(_), .. }) => return,
        _ if !FUNCTION_DECORATORS.contains(&name) => {
            return diagnostics.push(misplaced(def.anchor, decorator, "a function", &FUNCTION_DECORATORS));
        }
        _ if let Some(other) = earlier.iter().find(clashes) => {
            (format!("`{}` already has `@{}`", decl.name.text, other.name.text), "keep one of the two")
        }
        "compute" => {
            workgroup::of_entry(db, def, diagnostics);
            return;
        }
        "vertex" | "fragment" if decorator.args.as_ref().is_some_and(|args| !args.is_empty()) => {
            (format!("`@{name}` takes no arguments"), "remove the parentheses")
        }
        "workgroup_size" if decl.is_entry() => {
            ("`@workgroup_size` does not apply to an entry".into(), "write the size as in `@compute([8, 8])`")
        }
        "workgroup_size" if decl::signature(db, &Instance::of(def)).kind != FunctionKind::Kernel => (
            format!("`@workgroup_size` applies to a kernel function, and `{}` is none", decl.name.text),
            "a kernel function is exported, and takes an `array<T>` or a storage texture",
        ),
        "workgroup_size" => {
            workgroup::of_kernel(db, def, diagnostics);
            return;
        }
        "diagnostic" if decl.parent.is_some() && !decl.is_entry() => {
            ("`@diagnostic` does not apply in a namespace".into(), "put it on an entry; it covers the whole module")
        }
        "diagnostic" if diagnostic_setting(item, decorator).is_none() => (
            "`@diagnostic` takes a severity and `\"derivative_uniformity\"`".into(),
            "the severity is `\"off\"`, `\"info\"`, `\"warning\"` or `\"error\"`",
        ),
        _ => return,
    };
    Diagnostic::push(diagnostics, Rule::Decorator, def.span(decorator.range), message).help(help);
}

pub fn diagnostic_setting(item: &Item, decorator: &Decorator) -> Option<DerivativeUniformity> {
    let &[severity, rule] = decorator.args.as_deref()? else { return None };
    match (string(item, severity)?, string(item, rule)? == "derivative_uniformity") {
        ("off", true) => Some(DerivativeUniformity::Off),
        ("info" | "warning", true) => Some(DerivativeUniformity::Reported(Severity::Warning)),
        ("error", true) => Some(DerivativeUniformity::Required),
        _ => None,
    }
}

/// Checks the parameters of every function of an item, local ones too.
pub fn check_parameters(db: &Database, anchor: Anchor, item: &Item, diagnostics: &mut Vec<Diagnostic>) {
    for (id, function) in item.functions.iter() {
        let owner = item.decls.iter().find(|(_, decl)| decl.function() == Some(id));
        let is_refused = |decl: &Decl| decl.kind == DeclKind::Refused && decl.range.contains(function.range);
        for decorator in function.params.iter().flat_map(|param| &param.decorators) {
            let name = decorator.name.text.as_str();
            match owner {
                _ if matches!(name, "inout" | "out") || item.decls.values().any(is_refused) => {}
                Some((decl, owner)) if IO_DECORATORS.contains(&name) && is_meant_as_entry(owner) => {
                    Reader::new(db, DefId { anchor, decl }, item, diagnostics).decorator(decorator);
                }
                _ if IO_DECORATORS.contains(&name) => {
                    diagnostics.push(misplaced(anchor, decorator, "a parameter of a function that is no entry", &[]));
                }
                _ => diagnostics.push(misplaced(anchor, decorator, "a parameter", &IO_DECORATORS)),
            }
        }
    }
}

/// A misspelled stage is one mistake, however many inputs the function has.
fn is_meant_as_entry(decl: &Decl) -> bool {
    decl.is_entry() || decl.decorators.iter().any(|it| nearest_name(&it.name.text, FUNCTION_DECORATORS).is_some())
}

fn misplaced(anchor: Anchor, decorator: &Decorator, place: &str, allowed: &[&str]) -> Diagnostic {
    let name = decorator.name.text.as_str();
    let elsewhere = match name {
        "vertex" | "fragment" | "compute" | "diagnostic" => Some("it goes on a top-level function"),
        "workgroup_size" => Some("it goes on a kernel function"),
        "inout" | "out" => Some("it goes on a parameter"),
        _ if IO_DECORATORS.contains(&name) => Some("it goes on a parameter of an entry, or on a field of a class"),
        _ => None,
    };
    let message = match elsewhere {
        Some(_) => format!("`@{name}` does not apply to {place}"),
        None => format!("there is no decorator `@{name}`"),
    };
    let mut diagnostic = Diagnostic::new(Rule::Decorator, anchor.span(decorator.range), message);
    match (elsewhere, name) {
        (Some(help), _) => diagnostic.help(help),
        (_, "group" | "binding") => diagnostic.help("remove it: resources get their slots in source order"),
        (_, "id") => diagnostic.help("remove it: the host sets an override by its name"),
        (_, "size" | "offset" | "ignore" | "align") => diagnostic.help("remove it: the compiler lays out buffers"),
        _ => match nearest_name(name, allowed.iter().copied()) {
            Some(nearest) => diagnostic
                .help(format!("did you mean `@{nearest}`?"))
                .fix(replacement(anchor.span(decorator.name.range), nearest)),
            None => diagnostic.help("remove it"),
        },
    };
    diagnostic
}
