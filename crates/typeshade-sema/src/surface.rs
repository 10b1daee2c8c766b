//! What a program shows to a pipeline: decorators, directives, entries and the names that a host sees.

mod attributes;
mod decorators;
mod io;
mod stage_link;
mod workgroup;

use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, Diagnostic, Edit, FileId, Fix, Rule, Span, nearest_name};
use typeshade_ir as ir;
use typeshade_syntax::ast::{Decl, DeclKind, ExprId, ExprKind, Item};

pub use self::attributes::{INTERPOLATIONS, IO_DECORATORS};
pub use self::decorators::FUNCTION_DECORATORS;
pub use self::stage_link::entries;
pub use self::workgroup::{extent_overrides, kernel_workgroup_size};
use crate::db::item;
use crate::decl::{self, GlobalKind};
use crate::{Database, DefId, scope};

/// What `"enable NAME"` may name.
pub const EXTENSIONS: [&str; 5] = ["f16", "subgroups", "clip_distances", "dual_source_blending", "primitive_index"];

/// Whether [`check`] may have something to say.
pub fn has_surface(item: &Item) -> bool {
    let is_involved = |decl: &Decl| match decl.kind {
        DeclKind::Enable => true,
        DeclKind::Variable { .. } if ir::reserved::in_wgsl(&decl.name.text) => true,
        _ => !decl.decorators.is_empty(),
    };
    item.decls.values().any(is_involved)
        || item.functions.values().flat_map(|function| &function.params).any(|param| !param.decorators.is_empty())
        || item.types.values().any(attributes::is_io_type)
}

/// The findings on an item's decorators, directives and host-visible names. Those on stage IO come from [`entries`].
pub fn check(db: &Database, anchor: Anchor) -> Vec<Diagnostic> {
    let (item, mut diagnostics) = (item(db, anchor), Vec::new());
    if !has_surface(item) {
        return diagnostics;
    }
    for (id, decl) in item.decls.iter() {
        let def = DefId { anchor, decl: id };
        decorators::check_declaration(db, def, item, &mut diagnostics);
        check_host_name(db, def, decl, &mut diagnostics);
        if decl.kind == DeclKind::Enable && !EXTENSIONS.contains(&decl.name.text.as_str()) {
            let message = format!("there is no extension `{}`", decl.name.text);
            Diagnostic::push(&mut diagnostics, Rule::EnableName, def.span(decl.name.range), message)
                .help(choices(&decl.name.text, &EXTENSIONS));
        }
    }
    decorators::check_parameters(db, anchor, item, &mut diagnostics);
    attributes::check_types(db, anchor, item, &mut diagnostics);
    diagnostics.retain(|found| !item.broken.iter().any(|broken| found.at.range.touches(broken.start)));
    diagnostics
}

fn check_host_name(db: &Database, def: DefId, decl: &Decl, diagnostics: &mut Vec<Diagnostic>) {
    let name = &decl.name.text;
    let what = match decl.kind {
        _ if !ir::reserved::in_wgsl(name) => return,
        DeclKind::Function { .. } if decl.is_entry() => "an entry",
        DeclKind::Variable { .. } => match decl::global(db, def).kind {
            GlobalKind::Override => "an override",
            GlobalKind::Uniform(_) | GlobalKind::Storage(..) | GlobalKind::Handle => "a resource",
            _ => return,
        },
        _ => return,
    };
    let message = format!("WGSL does not allow the name `{name}`, and {what} keeps its name there");
    Diagnostic::push(diagnostics, Rule::ReservedName, def.span(decl.name.range), message).help("rename it");
}

/// The known extensions that a file's `"enable …"` directives name.
pub fn enables(db: &Database, file: FileId) -> Vec<(SmolStr, Span)> {
    let mut enables: Vec<(SmolStr, Span)> = Vec::new();
    for (name, at) in scope::directives(db, file).enables.iter() {
        if EXTENSIONS.contains(&name.as_str()) && enables.iter().all(|(seen, _)| seen != name) {
            enables.push((name.clone(), *at));
        }
    }
    enables
}

/// What the `@diagnostic` decorators of an item ask for, if that is not the default.
pub fn derivative_uniformity(item: &Item) -> Option<ir::DerivativeUniformity> {
    let written = item.decls.values().filter_map(|decl| decl.decorator("diagnostic"));
    let mut settings = written.filter_map(|decorator| decorators::diagnostic_setting(item, decorator));
    settings.find(|setting| *setting != ir::DerivativeUniformity::Required)
}

fn string(item: &Item, expr: ExprId) -> Option<&str> {
    match &item[item.bare(expr)].kind {
        ExprKind::String(text) => Some(text),
        _ => None,
    }
}

/// The help for a word that is none of `known`.
fn choices(word: &str, known: &[&str]) -> String {
    match nearest_name(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("write one of `{}`", known.join("`, `")),
    }
}

fn replacement(at: Span, text: &str) -> Fix {
    Fix::suggestion(format!("Change to `{text}`"), vec![Edit::new(at, text)])
}
