//! Imports, declarations, locals and parameters that nothing mentions. A name that starts with `_` is left alone.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, Edit, FileId, Fix, Rule, TextRange};
use typeshade_syntax::ast::{
    Binding, DeclId, DeclKind, ExprKind, Name, PatternId, PatternKind, Property, StmtId, StmtKind, TypeKind,
};

use super::uses::{self, Uses};
use super::{Hint, Site, mentions};
use crate::Database;
use crate::db::{declaration, tree};
use crate::decl::{self, GlobalKind};
use crate::scope::{self, Space, Symbol};

/// A name that may never be used. Its ranges are those of its item.
#[derive(Clone, Copy)]
struct Suspect<'a> {
    site: Site<'a>,
    name: &'a str,
    /// Of the declaring name.
    at: TextRange,
    /// Where the item can use the name, and the part of that in which a mention is no use.
    scope: TextRange,
    own: TextRange,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Import(DeclId),
    Declaration(DeclId),
    /// With its statement, if that stands in a list and declares nothing else.
    Local(Option<(StmtId, Option<&'a Binding>)>),
    Parameter,
}

pub(super) fn check_locals(site: Site<'_>, hints: &mut Vec<Hint>) {
    let mut suspects = Vec::new();
    locals(site, &mut |name, at, scope, own, kind| suspects.push(Suspect { site, name, at, scope, own, kind }));
    suspects.retain(|suspect| !suspect.name.starts_with('_'));
    clear_within_item(site, &mut suspects);
    suspects.iter().for_each(|suspect| report(suspect, hints));
}

pub(super) fn check_top_level(db: &Database, file: FileId, hints: &mut Vec<Hint>) {
    let tree = tree(db, file);
    let unread = LazyCell::new(|| Uses::new(tree.unread.iter().flat_map(|&range| uses::in_text(&tree.text, range))));
    let keys = LazyCell::new(|| literal_keys(db, file));
    let whole_file = TextRange::new(0, tree.text.len() as u32);
    for group in mentions::unmentioned(db, file).chunk_by(|a, b| a.0 == b.0) {
        let Some(site) = Site::in_file(db, group[0].0) else { continue };
        let mut suspects = top_level_suspects(site);
        suspects.retain(|suspect| group.iter().any(|(_, name)| name == suspect.name));
        clear_within_item(site, &mut suspects);
        suspects.retain(|suspect| !unread.has(suspect.name, whole_file, suspect.own.shifted(site.range.start)));
        suspects.retain(|suspect| !may_be_built_by_a_literal(suspect, &|| &keys));
        suspects.iter().for_each(|suspect| report(suspect, hints));
    }
}

/// The names of an item that get a hint if nothing uses them.
pub(super) fn top_level_names(site: Site<'_>) -> impl Iterator<Item = &str> {
    top_level_suspects(site).into_iter().map(|suspect| suspect.name)
}

/// Drops the suspects that their own item uses.
fn clear_within_item(site: Site<'_>, suspects: &mut Vec<Suspect<'_>>) {
    if !suspects.is_empty() {
        let in_tree = Uses::new(uses::in_tree(site.item));
        suspects.retain(|suspect| !in_tree.has(suspect.name, suspect.scope, suspect.own));
    }
    if !suspects.is_empty() {
        let whole = TextRange::new(0, site.range.len());
        let in_text = Uses::new(uses::in_text(site.text(whole), whole));
        suspects.retain(|suspect| !in_text.has(suspect.name, suspect.scope, suspect.own));
    }
}

fn report(suspect: &Suspect<'_>, hints: &mut Vec<Hint>) {
    let at = suspect.at.shifted(suspect.site.range.start);
    let hint = Diagnostic::push(hints, Rule::Unused, at, format!("`{}` is never used", suspect.name));
    hint.fixes.extend(fix(suspect));
}

fn top_level_suspects(site: Site<'_>) -> Vec<Suspect<'_>> {
    let (scope, mut suspects) = (TextRange::new(0, site.range.len()), Vec::new());
    if site.item.broken.is_empty() {
        top_level(site, &mut |name, at, own, kind| suspects.push(Suspect { site, name, at, scope, own, kind }));
    }
    suspects.retain(|suspect| !suspect.name.starts_with('_'));
    suspects
}

fn top_level<'a>(site: Site<'a>, consider: &mut impl FnMut(&'a str, TextRange, TextRange, Kind<'a>)) {
    for &id in &site.item.roots {
        let decl = &site.item[id];
        let is_plain = || !decl.modifiers.is_exported && !decl.modifiers.is_declared && decl.decorators.is_empty();
        match &decl.kind {
            DeclKind::Import { names, namespace } => {
                for Name { text, range } in names.iter().map(|it| &it.alias).chain(namespace) {
                    consider(text, *range, decl.range, Kind::Import(id));
                }
            }
            DeclKind::ExportList { .. } | DeclKind::ExportAll { .. } | DeclKind::Enable | DeclKind::Refused => {}
            // A namespace may hold entries, and a resource or an override is the host's to use.
            DeclKind::Namespace { .. } => {}
            DeclKind::Variable { ty, init, .. } if is_plain() => {
                let may_be_bound = ty
                    .is_some_and(|ty| matches!(&site.item[ty].kind, TypeKind::Name { args, .. } if !args.is_empty()))
                    || init.is_some_and(|init| matches!(site.item[init].kind, ExprKind::Call { .. }));
                let is_bound = || {
                    matches!(
                        decl::global(site.db, site.def(id)).kind,
                        GlobalKind::Override | GlobalKind::Uniform(_) | GlobalKind::Storage(..) | GlobalKind::Refused
                    )
                };
                if !(may_be_bound && is_bound()) {
                    consider(&decl.name.text, decl.name.range, decl.range, Kind::Declaration(id));
                }
            }
            _ if is_plain() => consider(&decl.name.text, decl.name.range, decl.range, Kind::Declaration(id)),
            _ => {}
        }
    }
}

fn locals<'a>(site: Site<'a>, consider: &mut impl FnMut(&'a str, TextRange, TextRange, TextRange, Kind<'a>)) {
    let item = site.item;
    let mut declare = |pattern: PatternId, scope: TextRange, kind: Kind<'a>| {
        let mut pending = Vec::new();
        let mut next = Some((pattern, kind));
        while let Some((pattern, kind)) = next.take().or_else(|| pending.pop()) {
            let range = item[pattern].range;
            match &item[pattern].kind {
                PatternKind::Name(name) => consider(name, range, scope, range, kind),
                PatternKind::Object(fields) => pending.extend(fields.iter().map(|it| (it.1, Kind::Local(None)))),
                PatternKind::Array(elements) => {
                    pending.extend(elements.iter().flatten().map(|&it| (it, Kind::Local(None))))
                }
                PatternKind::Refused(_) => {}
            }
        }
    };
    for outer in item.stmts.values() {
        let mut declare_all = |statements: &[StmtId]| {
            for &id in statements {
                match &item[id].kind {
                    StmtKind::Let { bindings, .. } => bindings.iter().for_each(|binding| {
                        let alone = (bindings.len() == 1).then_some((id, Some(binding)));
                        declare(binding.pattern, outer.range, Kind::Local(alone));
                    }),
                    StmtKind::Function { pattern, .. } => {
                        let is_whole = item[id].range.start < item[*pattern].range.start;
                        declare(*pattern, outer.range, Kind::Local(is_whole.then_some((id, None))));
                    }
                    _ => {}
                }
            }
        };
        match &outer.kind {
            StmtKind::Block(statements) => declare_all(statements),
            StmtKind::Switch { cases, .. } => cases.iter().for_each(|case| declare_all(&case.body)),
            _ => {}
        }
    }
    // The parameters of an entry, a method or a callback are set by someone else.
    for decl in item.decls.values().filter(|decl| !decl.is_entry()) {
        if let DeclKind::Function { function, .. } = decl.kind {
            item[function]
                .params
                .iter()
                .for_each(|param| declare(param.pattern, item[function].range, Kind::Parameter));
        }
    }
}

/// The keys of all object literals. A spread is the empty key.
fn literal_keys(db: &Database, file: FileId) -> FxHashSet<&str> {
    let literals = Site::all(db, file).flat_map(|site| site.item.exprs.values()).filter_map(|expr| match &expr.kind {
        ExprKind::Object(properties) => Some(properties),
        _ => None,
    });
    literals.flatten().map(|it| if let Property::Named { key, .. } = it { key.text.as_str() } else { "" }).collect()
}

/// A literal with no declared type builds the one struct in sight that has its fields, without naming it.
fn may_be_built_by_a_literal<'k>(suspect: &Suspect<'_>, keys: &dyn Fn() -> &'k FxHashSet<&'k str>) -> bool {
    let (Kind::Import(id) | Kind::Declaration(id)) = suspect.kind else { return false };
    let db = suspect.site.db;
    let def = match scope::lookup(db, suspect.site.def(id), Space::Type, suspect.name) {
        Some(Symbol::Def(def, _)) => def,
        symbol => return matches!(symbol, Some(Symbol::Module(_) | Symbol::Namespace(..))) && !keys().is_empty(),
    };
    let Some((item, decl)) = declaration(db, def) else { return false };
    let DeclKind::Struct(strukt) = &decl.kind else { return false };
    let keys = keys();
    let mut names = strukt.members.iter().map(|&member| item[member].name.text.as_str());
    keys.contains("") || (!keys.is_empty() && !strukt.extends.is_empty()) || names.any(|name| keys.contains(name))
}

fn fix(suspect: &Suspect<'_>) -> Option<Fix<TextRange>> {
    let Suspect { site, name, at, .. } = *suspect;
    let item = site.item;
    let remove = |edit: Edit<TextRange>| Fix::suggestion(format!("Remove `{name}`"), vec![edit]);
    match suspect.kind {
        Kind::Import(id) => Some(Fix { is_safe: true, ..remove(import_removal(site, id, at)?) }),
        Kind::Declaration(id) => (item.roots.len() == 1).then(|| remove(declaration_removal(site, id))),
        Kind::Local(statement) => {
            let (statement, binding) = statement?;
            let range = item[statement].range;
            let Some(init) = binding.and_then(|it| it.init) else { return Some(remove(site.removal(range))) };
            if !site.may_write(site.body(site.owner(init)?)?, init) {
                return Some(remove(site.removal(range)));
            }
            let declaration = TextRange::new(range.start, item[init].range.start);
            let edits = vec![site.edit(declaration, "_ = ")];
            matches!(item[init].kind, ExprKind::Call { .. })
                .then(|| Fix::suggestion(format!("Remove `{name}`, but keep the call"), edits))
        }
        Kind::Parameter => {
            Some(Fix::suggestion(format!("Rename to `_{name}`"), vec![site.edit(TextRange::empty(at.start), "_")]))
        }
    }
}

/// Removes a top-level declaration with the `/** … */` directly above it, which would pass to the next one.
fn declaration_removal(site: Site<'_>, id: DeclId) -> Edit<TextRange> {
    let mut edit = site.removal(site.item[id].range);
    let before = site.source[..edit.at.start as usize].trim_end();
    let comment = before.strip_suffix("*/").and_then(|it| it.rfind("/*")).filter(|&at| before[at..].starts_with("/**"));
    let starts_line = |&at: &usize| before[..at].ends_with('\n');
    edit.at.start = comment.filter(starts_line).map_or(edit.at.start, |at| at as u32);
    edit
}

fn import_removal(site: Site<'_>, id: DeclId, alias: TextRange) -> Option<Edit<TextRange>> {
    let decl = &site.item[id];
    let names = match &decl.kind {
        DeclKind::Import { names, .. } if names.len() > 1 => names,
        _ => return Some(site.removal(decl.range)),
    };
    // Each name goes with what stands between it and a neighbour: a comma, and any `type`.
    let position = names.iter().position(|it| it.alias.range == alias)?;
    let range = match position.checked_sub(1) {
        Some(previous) => TextRange::new(names[previous].alias.range.end, alias.end),
        None => {
            let head = site.text(TextRange::new(0, names[1].original.range.start));
            let skip_space = |at: usize| (head.len() - head[at + 1..].trim_start().len()) as u32;
            TextRange::new(skip_space(head.find('{')?), skip_space(head.rfind(',')?))
        }
    };
    (!site.text(range).contains('/')).then(|| site.edit(range, ""))
}
