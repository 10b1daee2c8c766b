//! From a name to its declaration, to that of its type, and to what implements it.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_sema::db::declaration;
use typeshade_sema::{DefId, Ty, scope};
use typeshade_syntax::ast::{DeclKind, ExprKind, TypeId};

use crate::instances::shown_class;
use crate::item::{ItemView, imported_file, specifier};
use crate::occurrences::{occurrence_at, occurrences, occurrences_at};
use crate::search::lineage;
use crate::{Definition, Kind, Role, Target, members, render};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Navigation {
    /// The name at the cursor.
    pub origin: TextRange,
    /// At least one. A file may be a built-in module, which is not on disk.
    pub targets: Vec<Target>,
}

impl Navigation {
    fn to(snapshot: &Snapshot, origin: TextRange, definitions: impl IntoIterator<Item = Definition>) -> Option<Self> {
        let mut targets: Vec<Target> = Vec::new();
        for target in definitions.into_iter().flat_map(|definition| definition.targets(snapshot)) {
            if !targets.iter().any(|known| (known.file, known.name_range) == (target.file, target.name_range)) {
                targets.push(target);
            }
        }
        (!targets.is_empty()).then_some(Self { origin, targets })
    }
}

/// Where the name at an offset is declared, past any imports. A specifier leads to its file.
pub fn definitions(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Navigation> {
    let meanings = occurrences_at(snapshot, file, offset);
    let Some(origin) = meanings.first().map(|meaning| meaning.range) else {
        let (origin, definition) = nameless_definition(ItemView::at(snapshot, file, offset)?, offset)?;
        return Navigation::to(snapshot, origin, [definition]);
    };
    // In `const { x } = p`, the field is where there is to go.
    let has_use = meanings.iter().any(|meaning| meaning.role != Role::Declaration);
    let wanted = meanings.into_iter().filter(|meaning| !has_use || meaning.role != Role::Declaration);
    Navigation::to(snapshot, origin, wanted.map(|meaning| meaning.definition))
}

/// What a specifier, `this` or `super` leads to.
fn nameless_definition(view: ItemView<'_>, offset: u32) -> Option<(TextRange, Definition)> {
    let snapshot = view.snapshot;
    for decl in view.item.decls.values() {
        if let Some(range) = specifier(decl).map(|name| view.place(name.range)).filter(|range| range.touches(offset)) {
            return Some((range, Definition::Module(imported_file(snapshot, view.file(), decl)?)));
        }
    }
    let (expr, class) = (&view.item[view.expr_at(offset)?], view.class_at(offset)?);
    let def = match expr.kind {
        ExprKind::This => class,
        ExprKind::Super => {
            let class = shown_class(snapshot.db(), class)?;
            let is_call = snapshot.text(view.file()).get(view.place(expr.range).end as usize..)?.starts_with('(');
            let base = typeshade_sema::decl::shape(snapshot.db(), &class).layers.iter().rev().nth(1)?;
            members::constructor(snapshot, &class, 1).filter(|_| is_call).unwrap_or(base.ty.def)
        }
        _ => return None,
    };
    Some((view.place(expr.range), Definition::Def(def)))
}

/// Where the types are declared that make up the type of the name at an offset.
pub fn type_definitions(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Navigation> {
    let Some(occurrence) = occurrence_at(snapshot, file, offset) else { return definitions(snapshot, file, offset) };
    let definition = occurrence.definition;
    let mut types = match (&definition, definition.kind(snapshot)) {
        (_, kind) if is_type(kind) => vec![definition.clone()],
        (&Definition::Def(def), Kind::EnumMember) => Vec::from_iter(parent(snapshot, def).map(Definition::Def)),
        _ => written_types(snapshot, &definition).unwrap_or_default(),
    };
    if types.is_empty() {
        definition.ty(snapshot).iter().for_each(|ty| add_structs(ty, &mut types));
    }
    Navigation::to(snapshot, occurrence.range, types)
}

const fn is_type(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::Interface | Kind::Alias | Kind::Enum | Kind::TypeParameter)
}

fn parent(snapshot: &Snapshot, def: DefId) -> Option<DefId> {
    Some(def.sibling(declaration(snapshot.db(), def)?.1.parent?))
}

/// An inferred type has forgotten aliases, enums and type parameters, so the annotation is asked first.
fn written_types(snapshot: &Snapshot, definition: &Definition) -> Option<Vec<Definition>> {
    let (view, ty): (_, TypeId) = match definition {
        Definition::Local(span) => {
            let view = ItemView::of(snapshot, span.anchor)?;
            (view, render::annotation(view, span.range)?)
        }
        Definition::Def(def) => {
            let (view, decl) = ItemView::declaring(snapshot, *def)?;
            match decl.kind {
                DeclKind::Variable { ty, .. } | DeclKind::Field { ty, .. } => (view, ty?),
                _ => (view, view.item[decl.function()?].result?),
            }
        }
        _ => return None,
    };
    let inside = occurrences(view).into_iter().filter(|it| view.place(view.item[ty].range).contains(it.range));
    Some(inside.map(|it| it.definition).filter(|it| is_type(it.kind(snapshot))).collect())
}

fn add_structs(ty: &Ty, found: &mut Vec<Definition>) {
    if let Ty::Struct(strukt) = ty {
        found.push(Definition::Def(strukt.def));
    }
    ty.parts().into_iter().for_each(|part| add_structs(part, found));
}

/// The types that extend or implement the one at an offset, or their own versions of the member there.
pub fn implementations(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Navigation> {
    let occurrence = occurrence_at(snapshot, file, offset)?;
    let Definition::Def(def) = occurrence.definition else { return None };
    let (item, decl) = declaration(snapshot.db(), def)?;
    let (base, member) = match decl.kind {
        DeclKind::Struct(_) => (def, None),
        DeclKind::Mixin { class, .. } => (def.sibling(class), None),
        DeclKind::Field { .. } | DeclKind::Method { .. } => (parent(snapshot, def)?, Some(&item[def.decl])),
        _ => return None,
    };
    let files = std::iter::once(def.file()).chain(snapshot.importers(def.file()));
    let classes = files.flat_map(|file| scope::declarations(snapshot.db(), file)).filter(|&class| class != base);
    let mut found = Vec::new();
    for class in classes.filter_map(|class| shown_class(snapshot.db(), class)) {
        if !lineage(snapshot, &class).iter().any(|layer| layer.ty.def == base) {
            continue;
        }
        let Some(member) = member else {
            found.push(class.def);
            continue;
        };
        let members = typeshade_sema::decl::shape(snapshot.db(), &class).layers.iter().rev().flat_map(|it| &it.members);
        let mut same = members.filter(|it| it.name == member.name.text && it.is_static == member.modifiers.is_static);
        found.extend(same.next().map(|nearest| nearest.def).filter(|&nearest| nearest != def));
    }
    Navigation::to(snapshot, occurrence.range, found.into_iter().map(Definition::Def))
}
