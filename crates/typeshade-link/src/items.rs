//! What the items of a file give to a program.

use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, Diagnostic, FileId, ItemKey, TextRange};
use typeshade_sema::body::{self, Mention};
use typeshade_sema::db::Group;
use typeshade_sema::lower::{Code, FunctionRef};
use typeshade_sema::{Database, DefId, Instance, Query, db, decl, scope, surface};
use typeshade_syntax::ast::{Decl, DeclKind, MethodKind};

/// What some items give to a program of which their file is the root, in source order.
#[derive(Default)]
pub struct Outline {
    /// Checked whether or not anything uses them.
    pub instances: Vec<Instance>,
    pub globals: Vec<DefId>,
    pub functions: Vec<FunctionRef>,
    pub members: Vec<FunctionRef>,
    pub entries: Vec<DefId>,
    pub exports: Vec<SmolStr>,
    /// The files of `export *`.
    pub starred: Vec<FileId>,
}

impl Outline {
    pub fn of(db: &Database, anchors: impl IntoIterator<Item = Anchor>) -> Self {
        let mut outline = Self::default();
        for anchor in anchors {
            let item = db::item(db, anchor);
            scope::item_declarations(anchor, item).into_iter().for_each(|def| outline.add(db, def, &item[def.decl]));
            outline.instances.extend(decl::item_roots(db, anchor));
        }
        for instance in &outline.instances {
            let list = if instance.owner.is_some() { &mut outline.members } else { &mut outline.functions };
            list.extend(root_function(db, instance));
        }
        outline
    }

    fn add(&mut self, db: &Database, def: DefId, declaration: &Decl) {
        match &declaration.kind {
            _ if is_global(declaration) => self.globals.push(def),
            DeclKind::Function { .. } if declaration.is_entry() => self.entries.push(def),
            DeclKind::ExportList { names } => return self.exports.extend(names.iter().map(|it| it.alias.text.clone())),
            DeclKind::ExportAll { alias: Some(alias) } => return self.exports.push(alias.text.clone()),
            DeclKind::ExportAll { alias: None } => {
                return self.starred.extend(scope::imported_file(db, def.file(), &declaration.name.text));
            }
            _ => {}
        }
        if declaration.modifiers.is_exported && declaration.parent.is_none() {
            self.exports.push(declaration.name.text.clone());
        }
    }
}

const fn is_global(declaration: &Decl) -> bool {
    match declaration.kind {
        DeclKind::Variable { .. } => true,
        DeclKind::Field { .. } => declaration.modifiers.is_static,
        _ => false,
    }
}

/// The function that holds the code of a root, if there is one before anything calls it.
fn root_function(db: &Database, instance: &Instance) -> Option<FunctionRef> {
    let (_, declaration) = db::declaration(db, instance.def)?;
    let shape = instance.owner.as_ref().map(|class| decl::shape(db, class));
    if declaration.modifiers.is_abstract || (shape.is_some_and(|it| it.is_abstract) && !declaration.modifiers.is_static)
    {
        return None;
    }
    let (instance, code) = match declaration.kind {
        DeclKind::Method { kind: MethodKind::Constructor, .. } => (instance.clone(), Code::New),
        DeclKind::Function { .. } | DeclKind::Method { .. } => (instance.clone(), Code::Declared),
        DeclKind::Field { init: Some(_), .. } if !declaration.modifiers.is_static => {
            let class = instance.owner.as_ref()?;
            let mut members = shape?.layers.iter().flat_map(|layer| &layer.members);
            match members.rfind(|member| member.kind == decl::MemberKind::Function(MethodKind::Constructor)) {
                Some(constructor) => (Instance::member(constructor.def, class), Code::New),
                None => return Some(FunctionRef::plain(Instance::member(class.def, class), Code::New)),
            }
        }
        _ => return None,
    };
    (!body::body(db, &instance).signature.takes_function()).then(|| FunctionRef::plain(instance, code))
}

/// False for the `new` of a class that has no constructor.
pub fn has_body(instance: &Instance) -> bool {
    instance.owner.as_ref().is_none_or(|class| class.def != instance.def)
}

/// The findings of an item that belong to none of its bodies.
#[derive(PartialEq)]
pub struct Declared {
    /// On its syntax, imports, classes and enums, and the unknown names in its generics.
    pub diagnostics: Vec<Diagnostic>,
    /// On its decorators and the names that a host sees.
    pub surface: Vec<Diagnostic>,
    pub mentions: Vec<Mention>,
    /// Whether its text had to be repaired to be read.
    pub is_broken: bool,
}

impl Declared {
    pub const fn has_findings(&self) -> bool {
        !(self.diagnostics.is_empty() && self.surface.is_empty())
    }
}

pub fn declared(db: &Database, anchor: Anchor) -> &Declared {
    static DECLARED: Query<Anchor, Declared> = Query::new("declared", |db, &anchor| {
        let item = db::item(db, anchor);
        let (mut diagnostics, mut mentions) = (anchored(&item.diagnostics, anchor), Vec::new());
        if decl::needs_item_check(item) {
            let findings = decl::check_item(db, anchor);
            diagnostics.extend_from_slice(&findings.diagnostics);
            mentions.clone_from(&findings.mentions);
        }
        Declared { diagnostics, surface: surface::check(db, anchor), mentions, is_broken: !item.broken.is_empty() }
    });
    static NOTHING: Declared =
        Declared { diagnostics: Vec::new(), surface: Vec::new(), mentions: Vec::new(), is_broken: false };
    let item = db::item(db, anchor);
    let is_plain = item.diagnostics.is_empty() && item.broken.is_empty() && !decl::needs_item_check(item);
    if is_plain && !surface::has_surface(item) { &NOTHING } else { DECLARED.get(db, &anchor) }
}

/// The findings of a file that belong to no item: on its text, and on the names that it declares twice.
pub fn file_diagnostics(db: &Database, file: FileId) -> Vec<Diagnostic> {
    let mut diagnostics = anchored(&db::tree(db, file).diagnostics, Anchor { file, item: ItemKey::FILE });
    diagnostics.extend_from_slice(scope::duplicates(db, file));
    diagnostics
}

fn anchored(diagnostics: &[Diagnostic<TextRange>], anchor: Anchor) -> Vec<Diagnostic> {
    diagnostics.iter().map(|diagnostic| diagnostic.clone().map(|range| anchor.span(range))).collect()
}

/// What an importer may have to report of a file: all that is [`declared`], and the [`file_diagnostics`].
#[derive(Default, PartialEq)]
pub struct Imported {
    pub diagnostics: Vec<Diagnostic>,
    pub surface: Vec<Diagnostic>,
}

pub fn imported(db: &Database, file: FileId) -> &Imported {
    static OF_GROUP: Query<Group, Vec<Anchor>> = Query::new("items_with_findings", |db, group| {
        group.anchors(db).filter(|&anchor| declared(db, anchor).has_findings()).collect()
    });
    static IMPORTED: Query<FileId, Imported> = Query::new("imported", |db, &file| {
        let mut anchors: Vec<Anchor> =
            db::groups(db, file).flat_map(|group| OF_GROUP.get(db, &group)).copied().collect();
        anchors.sort_by_cached_key(|&anchor| db::item_position(db, anchor));
        let mut all = Imported { diagnostics: file_diagnostics(db, file), surface: Vec::new() };
        for declared in anchors.into_iter().map(|anchor| declared(db, anchor)) {
            all.diagnostics.extend_from_slice(&declared.diagnostics);
            all.surface.extend_from_slice(&declared.surface);
        }
        all
    });
    IMPORTED.get(db, &file)
}

/// The files that a file imports or re-exports, in written order.
pub fn imported_files(db: &Database, file: FileId) -> impl DoubleEndedIterator<Item = FileId> {
    scope::directives(db, file).specifiers.iter().filter_map(move |specifier| scope::imported_file(db, file, specifier))
}

/// False only if nothing that is [`imported`], directly or not, is an error.
pub fn may_import_errors(db: &Database, file: FileId) -> bool {
    static MAY: Query<FileId, bool> = Query::new("may_import_errors", |db, &file| {
        let has_errors = |other: FileId| imported(db, other).diagnostics.iter().any(Diagnostic::is_error);
        imported_files(db, file).any(|other| has_errors(other) || may_import_errors(db, other))
    })
    .in_cycle(|_, _| true);
    *MAY.get(db, &file)
}

/// The [roots](decl::roots) of a file that are no functions.
pub fn initializers(db: &Database, file: FileId) -> &[Instance] {
    static INITIALIZERS: Query<FileId, Vec<Instance>> = Query::new("initializers", |db, &file| {
        let is_initializer =
            |it: &&Instance| db::declaration(db, it.def).is_some_and(|(_, it)| it.function().is_none());
        decl::roots(db, file).iter().filter(is_initializer).cloned().collect()
    });
    INITIALIZERS.get(db, &file)
}
