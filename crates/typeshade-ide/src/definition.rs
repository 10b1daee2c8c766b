//! What a name stands for, and what is known about that.

use smol_str::SmolStr;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, Location, Span, TextRange};
use typeshade_ir::{Builtin, BuiltinClass};
use typeshade_sema::body::{Body, Local, LocalKind, body};
use typeshade_sema::db::declaration;
use typeshade_sema::decl::{self, GlobalKind};
use typeshade_sema::scope::{self, Symbol};
use typeshade_sema::{DefId, Ty};
use typeshade_syntax::ast::{DeclKind, MethodKind, StructForm};

use crate::instances::{shown_instance, stand_in_instance};
use crate::item::ItemView;
use crate::predeclared::{self, Owner, Predeclared};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// A declaration at the top level, in a namespace, or a member. Imports are followed.
    Def(DefId),
    /// A local, a parameter or a local function, by its declaring name.
    Local(Span),
    /// By its declaring name.
    TypeParameter(Span),
    /// By its dotted path. It may have several blocks.
    Namespace(FileId, SmolStr),
    /// A file, named by `import * as` or by a specifier.
    Module(FileId),
    Builtin(Builtin),
    /// By its name. A call of it constructs a value.
    BuiltinType(SmolStr),
    Predeclared(&'static Predeclared),
    /// The name in `@builtin("…")` or `builtin<"…">`: see [`typeshade_ir::StageValue::named`].
    StageValue(&'static str),
    /// Components of a vector, with the type that they make.
    Swizzle(Ty),
    /// `record.name`, with its type.
    RecordElement(Ty),
}

/// What sort of thing a symbol, a completion or a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Function,
    Method,
    Constructor,
    Accessor,
    Field,
    Class,
    /// Also a `type` of an object literal.
    Interface,
    Alias,
    Enum,
    EnumMember,
    Namespace,
    Module,
    /// A module constant or an override.
    Constant,
    /// A local, `const` or not, or a module variable.
    Variable,
    /// A buffer, a texture or a sampler.
    Resource,
    Parameter,
    TypeParameter,
    BuiltinType,
    Decorator,
    /// The next three are only completions. This is the text of a string.
    Key,
    Keyword,
    Snippet,
}

/// A declaration to go to, or to list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub name: SmolStr,
    pub kind: Kind,
    /// The dotted name of the namespace, class or enum that holds it.
    pub container: Option<SmolStr>,
    pub file: FileId,
    /// The whole declaration.
    pub range: TextRange,
    /// Inside `range`.
    pub name_range: TextRange,
}

impl Definition {
    pub fn of_symbol(symbol: &Symbol) -> Option<Self> {
        match symbol {
            Symbol::Def(def, _) => Some(Self::Def(*def)),
            Symbol::Namespace(file, path) => Some(Self::Namespace(*file, path.clone())),
            Symbol::Module(file) => Some(Self::Module(*file)),
            Symbol::Math(name) => predeclared::find(Owner::Math, name),
            Symbol::Refused => None,
        }
    }

    /// What the name of a declaration stands for.
    pub fn of_declaration(snapshot: &Snapshot, def: DefId) -> Self {
        match declaration(snapshot.db(), def).map(|(_, decl)| &decl.kind) {
            Some(DeclKind::Namespace { .. }) => {
                Self::Namespace(def.file(), scope::qualified_name(snapshot.db(), def).clone())
            }
            Some(DeclKind::Destructured { key, .. }) => {
                predeclared::find(Owner::Math, &key.text).unwrap_or(Self::Def(def))
            }
            _ => Self::Def(def),
        }
    }

    /// For a local, its entry in the body that declares it.
    pub fn local<'a>(&self, snapshot: &'a Snapshot) -> Option<(ItemView<'a>, &'a Body, &'a Local)> {
        let Self::Local(span) = self else { return None };
        let view = ItemView::of(snapshot, span.anchor)?;
        let (_, body) = view.body_at(view.place(span.range).start)?;
        let local = body.locals.iter().find(|local| local.range == span.range && local.kind != LocalKind::This)?;
        Some((view, body, local))
    }

    pub fn kind(&self, snapshot: &Snapshot) -> Kind {
        match self {
            Self::Def(def) => declaration_kind(snapshot, *def),
            Self::Local(_) => match self.local(snapshot).map(|(_, _, local)| local.kind) {
                Some(LocalKind::Param(_)) => Kind::Parameter,
                Some(LocalKind::Function(_)) => Kind::Function,
                _ => Kind::Variable,
            },
            Self::TypeParameter(_) => Kind::TypeParameter,
            Self::Namespace(..) => Kind::Namespace,
            Self::Module(_) => Kind::Module,
            Self::Builtin(Builtin::ArrayLength | Builtin::CollectionSize) => Kind::Field,
            Self::Builtin(builtin) if builtin.class() == BuiltinClass::Member => Kind::Method,
            Self::Builtin(_) => Kind::Function,
            Self::BuiltinType(_) => Kind::BuiltinType,
            Self::Predeclared(it) => it.kind,
            Self::StageValue(_) => Kind::Key,
            Self::Swizzle(_) | Self::RecordElement(_) => Kind::Field,
        }
    }

    /// The type of a value, or what a function or a getter returns. `None` where that is unknown.
    pub fn ty(&self, snapshot: &Snapshot) -> Option<Ty> {
        let ty = match self {
            Self::Def(def) => declaration_type(snapshot, *def)?,
            Self::Local(_) => match self.local(snapshot)? {
                (_, body, Local { kind: LocalKind::Function(id), .. }) => body.closures.get(id)?.result.clone(),
                (_, _, local) => local.ty.clone(),
            },
            Self::Builtin(Builtin::ArrayLength | Builtin::CollectionSize) => Ty::U32,
            Self::Swizzle(ty) | Self::RecordElement(ty) => ty.clone(),
            _ => return None,
        };
        (!ty.is_error()).then_some(ty)
    }

    /// Where it is declared: nowhere for a built-in, and in each block for a namespace.
    pub fn targets(&self, snapshot: &Snapshot) -> Vec<Target> {
        match self {
            Self::Def(def) => Vec::from_iter(Target::of(snapshot, *def)),
            Self::Local(span) | Self::TypeParameter(span) => {
                let Location { file, range: name_range } = snapshot.locate(*span);
                let range = match self.local(snapshot) {
                    Some((view, _, &Local { kind: LocalKind::Function(function), .. })) => {
                        view.place(view.item[function].range).cover(name_range)
                    }
                    _ => name_range,
                };
                let name = name_range.slice(snapshot.text(file)).into();
                vec![Target { name, kind: self.kind(snapshot), container: None, file, range, name_range }]
            }
            Self::Namespace(file, _) => (scope::declarations(snapshot.db(), *file).into_iter())
                .filter(|&def| Self::of_declaration(snapshot, def) == *self)
                .filter_map(|def| Target::of(snapshot, def))
                .collect(),
            &Self::Module(file) => {
                let name = snapshot.path(file).file_name().unwrap_or_default().to_string_lossy().into();
                let start = TextRange::empty(0);
                vec![Target { name, kind: Kind::Module, container: None, file, range: start, name_range: start }]
            }
            _ => Vec::new(),
        }
    }

    /// Whether the language supplies it.
    pub const fn is_builtin(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::BuiltinType(_) | Self::Predeclared(_) | Self::StageValue(_))
    }
}

impl Target {
    pub fn of(snapshot: &Snapshot, def: DefId) -> Option<Self> {
        let (view, decl) = ItemView::declaring(snapshot, def)?;
        Some(Self {
            name: decl.name.text.clone(),
            kind: declaration_kind(snapshot, def),
            container: decl.parent.map(|parent| scope::qualified_name(snapshot.db(), def.sibling(parent)).clone()),
            file: def.file(),
            range: view.place(decl.range.cover(decl.name.range)),
            name_range: view.place(decl.name.range),
        })
    }
}

fn declaration_kind(snapshot: &Snapshot, def: DefId) -> Kind {
    let Some((_, decl)) = declaration(snapshot.db(), def) else { return Kind::Variable };
    match &decl.kind {
        DeclKind::Function { .. } | DeclKind::Mixin { .. } => Kind::Function,
        DeclKind::Struct(strukt) if strukt.form == StructForm::Class => Kind::Class,
        DeclKind::Struct(_) => Kind::Interface,
        DeclKind::Alias { .. } => Kind::Alias,
        DeclKind::Enum { .. } => Kind::Enum,
        DeclKind::EnumMember { .. } => Kind::EnumMember,
        DeclKind::Namespace { .. } => Kind::Namespace,
        DeclKind::Variable { is_const, .. } => match decl::global(snapshot.db(), def).kind {
            GlobalKind::Uniform(_) | GlobalKind::Storage(..) | GlobalKind::Handle => Kind::Resource,
            _ if *is_const => Kind::Constant,
            _ => Kind::Variable,
        },
        DeclKind::Destructured { .. } => Kind::Constant,
        DeclKind::Field { .. } => Kind::Field,
        DeclKind::Method { kind: MethodKind::Constructor, .. } => Kind::Constructor,
        DeclKind::Method { kind: MethodKind::Getter | MethodKind::Setter, .. } => Kind::Accessor,
        DeclKind::Method { .. } => Kind::Method,
        DeclKind::Import { .. } | DeclKind::ExportList { .. } | DeclKind::ExportAll { .. } => Kind::Module,
        DeclKind::Enable | DeclKind::Refused => Kind::Variable,
    }
}

fn declaration_type(snapshot: &Snapshot, def: DefId) -> Option<Ty> {
    let db = snapshot.db();
    let (_, decl) = declaration(db, def)?;
    match decl.kind {
        DeclKind::Variable { .. } => Some(decl::global(db, def).ty),
        DeclKind::Field { .. } if decl.modifiers.is_static => Some(decl::global(db, def).ty),
        DeclKind::Field { .. } => {
            let fields = decl::fields(db, &stand_in_instance(db, def)?.owner?);
            fields.iter().find(|field| field.name == decl.name.text).map(|field| field.ty.clone())
        }
        DeclKind::EnumMember { .. } => Some(Ty::I32),
        DeclKind::Method { kind: MethodKind::Setter, .. } => {
            decl::signature(db, &stand_in_instance(db, def)?).params.first().map(|param| param.ty.clone())
        }
        DeclKind::Function { .. } | DeclKind::Method { .. } => {
            let written = decl::signature(db, &stand_in_instance(db, def)?).result.clone();
            written.or_else(|| Some(body(db, &shown_instance(snapshot, def)?).result.clone()))
        }
        _ => None,
    }
}
