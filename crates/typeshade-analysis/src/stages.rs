//! What only some stages may do, and what a buffer cannot hold.

mod buffers;

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{
    Access, Builtin, BuiltinClass, Definitions, Entry, Expr, ExprKind, GlobalKind, Module, Node, Stage, TextureClass,
    TextureType, Type,
};

use crate::effects::{EffectLookup, Site, Special};

/// Checks the entries and the resources of `module`. What the entries reach is read through `code`.
pub fn check(module: &Module, code: &dyn Definitions, effects: &dyn EffectLookup, diagnostics: &mut Vec<Diagnostic>) {
    buffers::check(module, diagnostics);
    let mut reported = FxHashSet::default();
    for entry in &module.entries {
        match misplaced_operation(code, effects, entry) {
            Some(misplaced) => diagnostics.push(misplaced),
            None if entry.stage == Stage::Vertex => check_vertex_storage(module, code, effects, entry, diagnostics),
            None => {}
        }
        if entry.stage != Stage::Compute {
            check_workgroup_uses(code, effects, entry, &mut reported, diagnostics);
        }
    }
}

/// The stages in which an operation may run.
pub fn stages_of(special: Special) -> &'static [Stage] {
    if special == Special::Discard || special.is_class(BuiltinClass::Derivative) || special.is_implicit_sample() {
        &[Stage::Fragment]
    } else if special.is_class(BuiltinClass::Barrier) {
        &[Stage::Compute]
    } else if special.is_class(BuiltinClass::Atomic)
        || special.is_class(BuiltinClass::Subgroup)
        || special == Special::Builtin(Builtin::TextureStore)
    {
        &[Stage::Fragment, Stage::Compute]
    } else {
        &[Stage::Vertex, Stage::Fragment, Stage::Compute]
    }
}

fn describe(module: &dyn Definitions, entry: &Entry) -> String {
    format!("the {} entry `{}`", entry.stage.name(), module[entry.function].display_name)
}

/// The first operation that the entry's stage lacks, apart from a barrier.
fn misplaced_operation(module: &dyn Definitions, effects: &dyn EffectLookup, entry: &Entry) -> Option<Diagnostic> {
    let reached = &effects[entry.function];
    let is_misplaced =
        |special: Special| !special.is_class(BuiltinClass::Barrier) && !stages_of(special).contains(&entry.stage);
    let (what, site, help) = if let Some((special, site)) = reached.reaches(is_misplaced) {
        let name = if let Special::Builtin(builtin) = special { builtin.name() } else { "discard" };
        let help = match special {
            Special::Builtin(Builtin::TextureSampleCompare) => "`textureSampleCompareLevel` works in every stage",
            _ if special.is_implicit_sample() => "`textureSampleLevel` works in every stage",
            _ if stages_of(special).len() == 1 => "only a fragment entry can",
            _ => "only a fragment or a compute entry can",
        };
        (format!("use `{name}`"), site, help)
    } else if entry.stage == Stage::Vertex {
        let (what, site) = reached.globals.iter().find_map(|used| {
            let global = &module[used.id];
            match global.ty {
                Type::Texture(TextureType { class: TextureClass::Storage(_, access), .. })
                    if access != Access::Read =>
                {
                    Some((format!("use the writable storage texture `{}`", global.display_name), used.site))
                }
                _ => None,
            }
        })?;
        (what, site, "only a fragment or a compute entry can")
    } else {
        return None;
    };
    let message = format!("{} cannot {what}", describe(module, entry));
    let mut diagnostic = Diagnostic::new(Rule::StageOperation, module[entry.function].origin, message);
    let Site { at, via } = site;
    if via != at {
        diagnostic.label(via, "this call leads to it");
    }
    diagnostic.label(at, "it is used here").help(help);
    Some(diagnostic)
}

/// The vertex stage has no writable storage, and a binding has one access in the whole program.
fn check_vertex_storage(
    module: &Module,
    code: &dyn Definitions,
    effects: &dyn EffectLookup,
    entry: &Entry,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for used in effects[entry.function].globals.iter().filter(|it| matches!(code[it.id].kind, GlobalKind::Storage(..)))
    {
        let (name, subject) = (&code[used.id].display_name, describe(code, entry));
        let write_of = |other: &Entry| effects[other.function].global(used.id).filter(|it| it.is_written);
        let (message, write, help) = if used.is_written {
            let message = format!("{subject} cannot write the storage buffer `{name}`");
            (message, used.site, "only a fragment or a compute entry can")
        } else if code[used.id].is_inferred
            && let Some((writer, write)) = module.entries.iter().find_map(|it| Some((it, write_of(it)?)))
        {
            let message = format!("{subject} cannot read `{name}`, since {} writes it", describe(code, writer));
            (message, write.site, "declare a second binding for the vertex stage, and give the host's buffer to both")
        } else {
            continue;
        };
        let diagnostic = Diagnostic::push(diagnostics, Rule::StageOperation, code[entry.function].origin, message);
        if write.via != write.at {
            diagnostic.label(write.via, "this call leads to it");
        }
        diagnostic.label(write.at, "it is written here").help(help);
    }
}

/// Reports each barrier and each use of workgroup memory that a vertex or a fragment entry reaches.
fn check_workgroup_uses(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    entry: &Entry,
    reported: &mut FxHashSet<Span>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let reached = &effects[entry.function];
    if reached.reaches(|special| special.is_class(BuiltinClass::Barrier)).is_none()
        && reached.globals.iter().all(|used| module[used.id].kind != GlobalKind::Workgroup)
    {
        return;
    }
    for id in effects.reachable([entry.function]) {
        // The operand of a `workgroupUniformLoad` is part of the same mistake.
        let mut last_barrier = Span::default();
        let mut seen = FxHashSet::default();
        module[id].walk(&mut |node| {
            let Node::Expr(Expr { kind, origin, .. }) = node else { return };
            let (rule, what) = match kind {
                ExprKind::Builtin(builtin, _) if builtin.class() == BuiltinClass::Barrier => {
                    last_barrier = *origin;
                    (Rule::BarrierPlacement, format!("`{}`", builtin.name()))
                }
                ExprKind::Global(id)
                    if let Some(global) = module.global(*id).filter(|it| it.kind == GlobalKind::Workgroup)
                        && !(last_barrier.anchor == origin.anchor && last_barrier.range.contains(origin.range))
                        && seen.insert(*id) =>
                {
                    (Rule::ModuleVariable, format!("the workgroup memory `{}`", global.display_name))
                }
                _ => return,
            };
            if reported.insert(*origin) {
                let message = format!("{} reaches {what}, which only a compute entry has", describe(module, entry));
                Diagnostic::push(diagnostics, rule, *origin, message)
                    .label(module[entry.function].origin, "this stage has no workgroups");
            }
        });
    }
}
