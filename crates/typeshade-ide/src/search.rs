//! Finds every place where a definition is named.
//!
//! Only the items whose text holds one of its spellings are resolved. Some definitions must keep one name between
//! them, and are searched for together: a member and its overrides, the halves of an accessor, a parameter property
//! and its field, a vertex output and the fragment input that reads it, the members that generic code reaches.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Anchor, FileId, Location, TextRange};
use typeshade_sema::{DefId, StructTy, Ty, decl};
use typeshade_syntax::ast::{DeclKind, Decorator, ExprKind, PatternKind, Property};

use crate::instances::{named_struct, shown_class};
use crate::item::{ItemView, given_names};
use crate::members::Receiver;
use crate::occurrences::{Occurrence, Role, is_member, occurrences, occurrences_with_uses_of};
use crate::{Definition, render};

/// One name in the text.
pub(crate) struct Site {
    pub at: Location,
    pub meanings: Vec<Occurrence>,
    /// Whether it is both a key and a variable, as in `{ x }`.
    pub is_shorthand: bool,
}

pub(crate) struct Found {
    /// What was asked for, and what shares its name.
    pub group: FxHashSet<Definition>,
    /// By file, in source order.
    pub sites: Vec<Site>,
}

impl Found {
    pub fn uses(&self) -> impl Iterator<Item = (Location, Role)> {
        self.sites.iter().filter_map(|site| {
            let meaning = site.meanings.iter().find(|it| self.group.contains(&it.definition))?;
            Some((site.at, meaning.role))
        })
    }
}

/// Searches all loaded files for what `occurrence`, a name in `file`, stands for.
pub(crate) fn everywhere(snapshot: &Snapshot, file: FileId, occurrence: &Occurrence) -> Found {
    let files = match &occurrence.definition {
        tied if may_be_tied(snapshot, tied) => snapshot.file_ids().collect(),
        Definition::Local(_) | Definition::TypeParameter(_) => vec![file],
        &Definition::Def(DefId { anchor: Anchor { file, .. }, .. })
        | &Definition::Namespace(file, _)
        | &Definition::Module(file) => std::iter::once(file).chain(snapshot.importers(file)).collect(),
        _ => snapshot.file_ids().collect(),
    };
    in_files(snapshot, &files, occurrence.range.slice(snapshot.text(file)), &occurrence.definition)
}

/// Searches `files` for a definition that is somewhere spelled `name`.
pub(crate) fn in_files(snapshot: &Snapshot, files: &[FileId], name: &str, definition: &Definition) -> Found {
    let mut views: Vec<ItemView<'_>> = files.iter().flat_map(|&file| ItemView::all(snapshot, file)).collect();
    if let Definition::Local(span) | Definition::TypeParameter(span) = definition
        && !may_be_tied(snapshot, definition)
    {
        views.retain(|view| view.anchor == span.anchor);
    }
    let spellings = spellings(snapshot, &views, name, definition);
    let mut sites: Vec<Site> = spellings.iter().flat_map(|name| sites_spelled(&views, name)).collect();
    sites.sort_by_key(|site| site.at);

    let shared = sites.iter().filter(|site| site.meanings.len() > 1).map(|site| {
        let meanings = site.meanings.iter().map(|it| it.definition.clone());
        meanings.filter(|it| !site.is_shorthand || is_member(snapshot, it)).collect()
    });
    let mut ties: Vec<Vec<Definition>> = shared.collect();
    if may_be_tied(snapshot, definition) {
        ties.extend(views.iter().flat_map(|&view| member_ties(view, name)));
        ties.extend(files.iter().map(|&file| stage_tie(snapshot, file, name)));
    }
    let mut group = FxHashSet::from_iter([definition.clone()]);
    loop {
        let joining: Vec<_> = ties.extract_if(.., |tie| tie.iter().any(|it| group.contains(it))).flatten().collect();
        if joining.is_empty() {
            break;
        }
        group.extend(joining);
    }
    sites.retain(|site| site.meanings.iter().any(|it| group.contains(&it.definition)));
    Found { group, sites }
}

/// Whether it is a member, a parameter property or the parameter of a fragment entry.
fn may_be_tied(snapshot: &Snapshot, definition: &Definition) -> bool {
    let Some((view, _, local)) = definition.local(snapshot) else { return is_member(snapshot, definition) };
    view.item.decls.values().any(|decl| match decl.kind {
        DeclKind::Field { .. } => decl.name.range == local.range,
        DeclKind::Function { function, .. } => {
            decl.decorator("fragment").is_some() && view.item[function].params_range.contains(local.range)
        }
        _ => false,
    })
}

/// Its own name, and those that imports and exports give it.
fn spellings(snapshot: &Snapshot, views: &[ItemView<'_>], name: &str, definition: &Definition) -> FxHashSet<SmolStr> {
    let mut spellings = FxHashSet::from_iter([name.into()]);
    if is_member(snapshot, definition) || definition.is_builtin() {
        return spellings;
    }
    spellings.extend(definition.targets(snapshot).into_iter().map(|target| target.name));
    let gives_names =
        |view: &&ItemView<'_>| {
            view.item.decls.values().map(given_names).any(|(names, module)| {
                module.is_some() || names.iter().any(|name| name.alias.text != name.original.text)
            })
        };
    for &view in views.iter().filter(gives_names) {
        let aliases = occurrences(view).into_iter().filter(|it| it.definition == *definition);
        spellings.extend(aliases.map(|it| it.range.slice(snapshot.text(view.file())).into()));
    }
    spellings
}

/// The names with a meaning that are spelled `name`.
pub(crate) fn sites_spelled(views: &[ItemView<'_>], name: &str) -> Vec<Site> {
    let mut sites = Vec::new();
    for &view in views {
        let text = view.snapshot.text(view.file());
        if !view.territory.slice(text).contains(name) {
            continue;
        }
        let all = occurrences_with_uses_of(view, name);
        let spelled = all.chunk_by(|a, b| a.range == b.range).filter(|meanings| meanings[0].range.slice(text) == name);
        let shorthands = shorthands(view);
        sites.extend(spelled.map(|meanings| Site {
            at: Location { file: view.file(), range: meanings[0].range },
            meanings: meanings.to_vec(),
            is_shorthand: shorthands.contains(&meanings[0].range),
        }));
    }
    sites
}

fn shorthands(view: ItemView<'_>) -> FxHashSet<TextRange> {
    let item = view.item;
    let mut pairs = Vec::new();
    for expr in item.exprs.values() {
        if let ExprKind::Object(properties) = &expr.kind {
            pairs.extend(properties.iter().filter_map(|property| match property {
                Property::Named { key, value } => Some((key.range, item[*value].range)),
                _ => None,
            }));
        }
    }
    for pattern in item.patterns.values() {
        if let PatternKind::Object(entries) = &pattern.kind {
            pairs.extend(entries.iter().map(|(key, bound)| (key.range, item[*bound].range)));
        }
    }
    pairs.into_iter().filter(|(key, value)| key.start == value.start).map(|(key, _)| view.place(key)).collect()
}

/// The sets of members called `name` that the classes and the spreads of an item tie together.
fn member_ties(view: ItemView<'_>, name: &str) -> Vec<Vec<Definition>> {
    let mut ties = Vec::new();
    for (id, decl) in view.item.decls.iter() {
        let has_relatives = match &decl.kind {
            DeclKind::Struct(it) => {
                !it.extends.is_empty()
                    || !it.implements.is_empty()
                    || it.members.iter().filter(|&&member| view.item[member].name.text == name).count() > 1
            }
            _ => false,
        };
        if let Some(class) = has_relatives.then(|| shown_class(view.snapshot.db(), view.def(id))).flatten() {
            let chain = lineage(view.snapshot, &class);
            for is_static in [false, true] {
                let members = chain.iter().flat_map(|layer| &layer.members);
                let named = members.filter(|it| it.name == name && it.is_static == is_static);
                ties.push(named.map(|member| Definition::Def(member.def)).collect());
            }
        }
        for expr in view.exprs_of(id).filter(|_| !matches!(decl.kind, DeclKind::Struct(_) | DeclKind::Namespace { .. }))
        {
            let ExprKind::Object(properties) = &view.item[expr].kind else { continue };
            for property in properties {
                if let Property::Spread(source) = property
                    && let Some(body) = view.body(id)
                {
                    let field = |ty: &Ty| Receiver::Value(ty.clone()).member(view.snapshot, name);
                    ties.push([body.ty(expr), body.ty(*source)].into_iter().filter_map(field).collect());
                }
            }
        }
    }
    ties
}

/// The vertex outputs and the fragment inputs of a file that are called `name`, since the stages meet by name.
fn stage_tie(snapshot: &Snapshot, file: FileId, name: &str) -> Vec<Definition> {
    let is_user_io = |value: &Definition, decorators: &[Decorator]| {
        decorators.iter().all(|decorator| decorator.name.text != "builtin")
            && !render::value_type(snapshot, value).is_some_and(|ty| ty.starts_with("builtin<"))
    };
    let field_of = |ty: Option<Ty>| {
        let field @ Definition::Def(def) = Receiver::Value(ty?).member(snapshot, name)? else { return None };
        is_user_io(&field, &ItemView::declaring(snapshot, def)?.1.decorators).then_some(field)
    };
    let (mut outputs, mut inputs) = (Vec::new(), Vec::new());
    for view in ItemView::all(snapshot, file) {
        for (id, decl) in view.item.decls.iter() {
            if decl.decorator("vertex").is_some() {
                outputs.extend(field_of(Definition::Def(view.def(id)).ty(snapshot)));
            }
            let fragment = decl.function().filter(|_| decl.decorator("fragment").is_some());
            for param in fragment.iter().flat_map(|&function| &view.item[function].params) {
                let local = Definition::Local(view.anchor.span(view.item[param.pattern].range));
                match local.ty(snapshot) {
                    ty @ Some(Ty::Struct(_)) => inputs.extend(field_of(ty)),
                    _ if view.item.pattern_name(param.pattern).is_none_or(|it| it != name) => {}
                    _ => inputs.extend(is_user_io(&local, &param.decorators).then_some(local)),
                }
            }
        }
    }
    if outputs.is_empty() || inputs.is_empty() { Vec::new() } else { [outputs, inputs].concat() }
}

/// A class, its bases, and the interfaces that any of them implements.
pub(crate) fn lineage<'a>(snapshot: &'a Snapshot, class: &StructTy) -> Vec<&'a decl::Layer> {
    let db = snapshot.db();
    let mut layers: Vec<_> = decl::shape(db, class).layers.iter().collect();
    for layer in layers.clone() {
        if let Some((item, decl)) = typeshade_sema::db::declaration(db, layer.ty.def)
            && let DeclKind::Struct(strukt) = &decl.kind
        {
            let contracts = strukt.implements.iter().filter_map(|&ty| named_struct(db, layer.ty.def, item, ty));
            layers.extend(contracts.flat_map(|contract| &decl::shape(db, &contract).layers));
        }
    }
    layers
}
