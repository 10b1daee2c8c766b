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
use crate::db::{item, tree};
use crate::decl::{self, GlobalKind};
use crate::{Db, DefId};

/// What `"enable NAME"` may name.
pub const EXTENSIONS: [&str; 5] = ["f16", "subgroups", "clip_distances", "dual_source_blending", "primitive_index"];

/// The findings on a file's decorators, directives and host-visible names. Those on stage IO come from [`entries`].
pub fn check(db: &dyn Db, file: FileId) -> Vec<Diagnostic> {
    let items = tree(db, file).items.iter().filter(|placed| has_surface(&placed.item));
    items.flat_map(|placed| check_item(db, file, placed.key)).cloned().collect()
}

fn has_surface(item: &Item) -> bool {
    let is_involved = |decl: &Decl| match decl.kind {
        DeclKind::Enable => true,
        DeclKind::Variable { .. } if ir::reserved::in_wgsl(&decl.name.text) => true,
        _ => !decl.decorators.is_empty(),
    };
    item.decls.values().any(is_involved)
        || item.functions.values().flat_map(|function| &function.params).any(|param| !param.decorators.is_empty())
        || item.types.values().any(attributes::is_io_type)
}

#[salsa::tracked]
fn check_item(db: &dyn Db, file: FileId, key: typeshade_diagnostics::ItemKey) -> Vec<Diagnostic> {
    let anchor = Anchor { file, item: key };
    let (item, mut diagnostics) = (item(db, anchor), Vec::new());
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

fn check_host_name(db: &dyn Db, def: DefId, decl: &Decl, diagnostics: &mut Vec<Diagnostic>) {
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
pub fn enables(db: &dyn Db, file: FileId) -> Vec<(SmolStr, Span)> {
    let mut enables: Vec<(SmolStr, Span)> = Vec::new();
    for placed in &tree(db, file).items {
        for decl in placed.item.roots.iter().map(|&id| &placed.item[id]).filter(|decl| decl.kind == DeclKind::Enable) {
            let name = &decl.name.text;
            if EXTENSIONS.contains(&name.as_str()) && enables.iter().all(|(seen, _)| seen != name) {
                enables.push((name.clone(), Anchor { file, item: placed.key }.span(decl.name.range)));
            }
        }
    }
    enables
}

/// What a file's `@diagnostic` decorators ask for. The first that is not the default wins.
pub fn derivative_uniformity(db: &dyn Db, file: FileId) -> ir::DerivativeUniformity {
    let mut settings = tree(db, file).items.iter().flat_map(|placed| {
        let written = placed.item.decls.values().filter_map(|decl| decl.decorator("diagnostic"));
        written.filter_map(|decorator| decorators::diagnostic_setting(&placed.item, decorator))
    });
    settings.find(|setting| *setting != ir::DerivativeUniformity::Required).unwrap_or_default()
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
