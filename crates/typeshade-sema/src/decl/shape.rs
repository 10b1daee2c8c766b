//! The members of a class or an interface, through its bases and mixins.

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, FileId, Rule};
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind, MethodKind, StructForm, TypeId, TypeKind, Visibility};

use crate::db::{declaration, tree};
use crate::limits::BASES;
use crate::resolve::{Resolver, name_at};
use crate::scope::{self, DefKind, Space, Symbol, dotted_name};
use crate::ty::StructName;
use crate::{Database, DefId, Query, StructTy, Ty};

/// The members of a struct type, without their types.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: StructForm,
    /// From the first base to the type itself, with mixins spliced in.
    pub layers: Vec<Layer>,
    pub is_abstract: bool,
    /// Whether a base is unknown, so that it may have other members.
    pub is_incomplete: bool,
    pub(crate) is_cyclic: bool,
}

/// One declaration in a chain of `extends`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub ty: StructTy,
    /// In written order. For any of them `Instance::member(member.def, concrete_class)` gives the body; for a field
    /// that is the body of its initializer.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// A private name keeps its `#`.
    pub name: SmolStr,
    pub def: DefId,
    pub kind: MemberKind,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_readonly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field { has_initializer: bool, is_optional: bool, is_parameter: bool },
    Function(MethodKind),
    Refused,
}

impl MemberKind {
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Field { .. } | Self::Refused => "a field",
            Self::Function(MethodKind::Getter | MethodKind::Setter) => "an accessor",
            Self::Function(MethodKind::Constructor) => "a constructor",
            Self::Function(MethodKind::Method | MethodKind::FieldFunction) => "a method",
        }
    }
}

impl Layer {
    pub fn member(&self, name: &str, is_static: bool) -> Option<&Member> {
        let is_constructor = |member: &Member| member.kind == MemberKind::Function(MethodKind::Constructor);
        self.members.iter().find(|it| it.name == name && it.is_static == is_static && !is_constructor(it))
    }

    pub fn function(&self, kind: MethodKind, like: &Member) -> Option<&Member> {
        (self.members.iter())
            .find(|it| it.kind == MemberKind::Function(kind) && it.name == like.name && it.is_static == like.is_static)
    }
}

impl Shape {
    /// The nearest declaration of a member, with the position of its layer.
    pub fn find(&self, name: &str, is_static: bool) -> Option<(usize, &Member)> {
        self.find_below(self.layers.len(), name, is_static)
    }

    /// As [`Self::find`], in the layers before `end`.
    pub fn find_below(&self, end: usize, name: &str, is_static: bool) -> Option<(usize, &Member)> {
        self.layers
            .iter()
            .enumerate()
            .take(end)
            .rev()
            .find_map(|(at, layer)| Some((at, layer.member(name, is_static)?)))
    }

    /// The nearest constructor in the layers before `end`.
    pub fn constructor_below(&self, end: usize) -> Option<&Member> {
        let mut members = self.layers.iter().take(end).rev().flat_map(|layer| &layer.members);
        members.find(|member| member.kind == MemberKind::Function(MethodKind::Constructor))
    }

    pub fn position(&self, class: DefId) -> Option<usize> {
        self.layers.iter().rposition(|layer| layer.ty.def == class)
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = &Member> {
        self.layers.iter().flat_map(|layer| &layer.members)
    }
}

/// What it takes to write a struct's name as a type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Header {
    /// With no arguments.
    pub name: StructTy,
    pub form: StructForm,
    /// One for each type parameter. A default names earlier parameters as `Variable`s.
    pub defaults: Vec<Option<Ty>>,
    pub is_contract: bool,
}

pub(crate) fn header(db: &Database, def: DefId) -> &Header {
    fn without_defaults(db: &Database, def: DefId) -> Header {
        let found = declaration(db, def);
        let name = found.map(|(item, _)| dotted_name(item, def.decl)).unwrap_or_default();
        let name = Arc::new(StructName { def, name, args: Vec::new() });
        let Some((item, DeclKind::Struct(strukt))) = found.map(|(item, decl)| (item, &decl.kind)) else {
            return Header { name, form: StructForm::Class, defaults: Vec::new(), is_contract: false };
        };
        let is_contract = strukt.members.iter().any(|&member| matches!(item[member].kind, DeclKind::Method { .. }));
        Header { name, form: strukt.form, defaults: vec![None; strukt.type_params.len()], is_contract }
    }
    static HEADER: Query<DefId, Header> =
        Query::new("struct_header", struct_header).in_cycle(|db, &def| without_defaults(db, def));
    fn struct_header(db: &Database, &def: &DefId) -> Header {
        let mut header = without_defaults(db, def);
        if !header.defaults.is_empty()
            && let Some(mut resolver) = Resolver::quiet(db, def)
            && let DeclKind::Struct(strukt) = &resolver.decl().kind
        {
            let placeholders: Vec<Ty> = (0..header.defaults.len() as u32).map(Ty::Variable).collect();
            resolver.bind_params(&strukt.type_params, &placeholders);
            header.defaults =
                strukt.type_params.iter().map(|param| param.default.map(|ty| resolver.resolve_value(ty))).collect();
        }
        header
    }
    HEADER.get(db, &def)
}

/// A class as it is named for its statics.
pub fn class_name(db: &Database, def: DefId) -> StructTy {
    header(db, def).name.clone()
}

/// A struct with `Error` for each type argument.
pub(super) fn template(db: &Database, def: DefId) -> StructTy {
    let header = header(db, def);
    Arc::new(StructName { args: vec![Ty::Error; header.defaults.len()], ..StructName::clone(&header.name) })
}

pub fn shape<'db>(db: &'db Database, ty: &StructTy) -> &'db Shape {
    static SHAPE: Query<StructTy, Shape> = Query::new("shape", struct_shape).in_cycle(cyclic);
    fn struct_shape(db: &Database, ty: &StructTy) -> Shape {
        let mut shape = own_shape(db, ty);
        if let Some(mut resolver) = Resolver::quiet(db, ty.def) {
            let mut bases = resolver.bases(ty);
            shape.is_incomplete = bases.is_incomplete;
            bases.layers.append(&mut shape.layers);
            shape.layers = bases.layers;
        }
        shape
    }
    fn cyclic(db: &Database, ty: &StructTy) -> Shape {
        Shape { is_incomplete: true, is_cyclic: true, ..own_shape(db, ty) }
    }
    SHAPE.get(db, ty)
}

fn own_shape(db: &Database, ty: &StructTy) -> Shape {
    let is_abstract = declaration(db, ty.def).is_some_and(|(_, decl)| decl.modifiers.is_abstract);
    Shape {
        form: header(db, ty.def).form,
        layers: vec![layer(db, ty)],
        is_abstract,
        is_incomplete: false,
        is_cyclic: false,
    }
}

fn layer(db: &Database, ty: &StructTy) -> Layer {
    let mut members = Vec::new();
    if let Some((item, DeclKind::Struct(strukt))) = declaration(db, ty.def).map(|(item, decl)| (item, &decl.kind)) {
        members.extend(strukt.members.iter().map(|&id| {
            let decl = &item[id];
            let kind = match decl.kind {
                DeclKind::Field { init, is_optional, is_parameter, .. } => {
                    MemberKind::Field { has_initializer: init.is_some(), is_optional, is_parameter }
                }
                DeclKind::Method { kind, .. } => MemberKind::Function(kind),
                _ => MemberKind::Refused,
            };
            Member {
                name: decl.name.text.clone(),
                def: ty.def.sibling(id),
                kind,
                visibility: decl.modifiers.visibility,
                is_static: decl.modifiers.is_static,
                is_abstract: decl.modifiers.is_abstract,
                is_readonly: decl.modifiers.is_readonly,
            }
        }));
    }
    Layer { ty: ty.clone(), members }
}

#[derive(Default)]
pub(super) struct Bases {
    layers: Vec<Layer>,
    is_incomplete: bool,
    /// The applied mixins that are being followed.
    following: Vec<DefId>,
}

impl Bases {
    pub(super) fn first(&self) -> Option<&StructTy> {
        self.layers.first().map(|layer| &layer.ty)
    }
}

impl Resolver<'_> {
    /// The layers above the struct that this resolver is in.
    pub(super) fn bases(&mut self, ty: &StructTy) -> Bases {
        let mut bases = Bases::default();
        let DeclKind::Struct(strukt) = &self.decl().kind else { return bases };
        self.bind_params(&strukt.type_params, &ty.args);
        if let Some(DeclKind::Mixin { base: Some(_), .. }) = self.decl().parent.map(|parent| &self.item[parent].kind) {
            bases.is_incomplete = true;
            return bases;
        }
        for heritage in &strukt.extends {
            self.add_base(heritage.expr, &heritage.type_args, &mut bases);
        }
        if bases.layers.len() > BASES {
            self.error(Rule::Limit, self.decl().name.range, format!("`{}` has more than {BASES} bases", ty.name));
            return Bases { is_incomplete: true, ..Bases::default() };
        }
        bases
    }

    fn add_base(&mut self, expr: ExprId, type_args: &[TypeId], bases: &mut Bases) {
        if self.try_add_base(expr, type_args, bases).is_none() {
            self.findings.has_errors = true;
            bases.is_incomplete = true;
        }
    }

    fn try_add_base(&mut self, expr: ExprId, type_args: &[TypeId], bases: &mut Bases) -> Option<()> {
        let expr = self.item.bare(expr);
        let range = self.item[expr].range;
        if let ExprKind::Call { callee, args, .. } = &self.item[expr].kind {
            return self.add_mixin(*callee, args, bases);
        }
        let base = match self.base_symbol(expr)? {
            Symbol::Def(def, DefKind::Struct(_)) => {
                let args = if self.has_unknown_type_argument() {
                    Vec::new()
                } else {
                    self.type_arguments(def, type_args, range)?
                };
                Ty::Struct(Arc::new(StructName { args, ..StructName::clone(&header(self.db, def).name) }))
            }
            Symbol::Def(def, DefKind::Alias) => crate::resolve::alias(self.db, def).as_ref()?.0.clone(),
            Symbol::Def(def, DefKind::Variable) if !bases.following.contains(&def) => {
                let mut resolver = Self::quiet(self.db, def)?;
                if let Some(init) = resolver.applied_mixin() {
                    bases.following.push(def);
                    if self.is_reporting {
                        resolver = resolver.reporting();
                    }
                    resolver.add_base(init, &[], bases);
                    self.findings.diagnostics.append(&mut resolver.findings.diagnostics);
                    return Some(());
                }
                Ty::Void
            }
            Symbol::Refused => return None,
            _ => Ty::Void,
        };
        let Ty::Struct(base) = base else {
            if !base.is_error() {
                self.error(Rule::StructField, range, "only a class, an interface or an applied mixin can be extended");
            }
            return None;
        };
        let shape = shape(self.db, &base);
        bases.is_incomplete |= shape.is_incomplete;
        for layer in &shape.layers {
            if !bases.layers.contains(layer) {
                bases.layers.push(layer.clone());
            }
        }
        Some(())
    }

    /// The initializer of `const Heavy = Weighted(Dot)`.
    pub(super) fn applied_mixin(&mut self) -> Option<ExprId> {
        let DeclKind::Variable { is_const: true, init: Some(init), .. } = self.decl().kind else { return None };
        let ExprKind::Call { callee, .. } = self.item[self.item.bare(init)].kind else { return None };
        matches!(self.path_symbol(callee)?, Symbol::Def(_, DefKind::Mixin)).then_some(init)
    }

    fn base_symbol(&mut self, expr: ExprId) -> Option<Symbol> {
        let range = self.item[expr].range;
        let (name, symbol) = match &self.item[expr].kind {
            ExprKind::Name(name) => {
                let symbol = self.scope.lookup(Space::Type, name).or_else(|| self.scope.lookup(Space::Value, name));
                (name_at(name, range), symbol)
            }
            ExprKind::Member { object, name, .. } => {
                (name.clone(), scope::member_of_any_space(self.db, &self.base_symbol(*object)?, &name.text))
            }
            ExprKind::Missing => return None,
            _ => {
                self.error(Rule::StructField, range, "only a class, an interface or an applied mixin can be extended");
                return None;
            }
        };
        match &symbol {
            Some(symbol) => self.refer_to_symbol(name.range, symbol),
            None if crate::resolve::numeric_type(&name.text).is_some() => {
                self.error(Rule::StructField, range, format!("`{}` is no struct, and cannot be extended", name.text));
            }
            None => {
                let scope = self.scope.clone();
                self.unknown(
                    Rule::UnknownType,
                    &name,
                    format!("`{}` is not declared", name.text),
                    scope.names(Space::Type),
                );
            }
        }
        symbol
    }

    fn add_mixin(&mut self, callee: ExprId, args: &[ExprId], bases: &mut Bases) -> Option<()> {
        let range = self.item[callee].range;
        let mixin = match self.path_symbol(callee) {
            Some(Symbol::Def(mixin, DefKind::Mixin)) => mixin,
            Some(Symbol::Refused) => return None,
            _ => {
                self.error(Rule::StructField, range, "this is no mixin")
                    .help("a mixin is a function whose whole body is `return class … { … }`");
                return None;
            }
        };
        let mut inside = Self::quiet(self.db, mixin)?;
        let DeclKind::Mixin { base: param, class } = &inside.decl().kind else { return None };
        let DeclKind::Struct(strukt) = &inside.item[*class].kind else { return None };
        let extends = strukt.extends.first();
        let extends_param = extends.zip(param.as_ref()).is_some_and(|(heritage, param)| {
            matches!(&inside.item[inside.item.bare(heritage.expr)].kind, ExprKind::Name(name) if *name == param.text)
        });
        let class = class_name(self.db, mixin.sibling(*class));
        match (extends_param, args) {
            (true, &[base]) => self.add_base(base, &[], bases),
            (false, []) if !bases.following.contains(&mixin) => {
                bases.following.push(mixin);
                extends.into_iter().for_each(|heritage| inside.add_base(heritage.expr, &heritage.type_args, bases));
            }
            _ => {
                let takes =
                    if extends_param { "one base class" } else { "no base class, since its class extends none" };
                self.error(Rule::StructField, range, format!("the mixin `{}` takes {takes}", class.name));
                return None;
            }
        }
        if bases.layers.iter().any(|layer| layer.ty == class) {
            self.error(Rule::StructField, range, format!("the mixin `{}` is applied twice", class.name));
            return None;
        }
        bases.layers.push(layer(self.db, &class));
        Some(())
    }
}

/// The instances of a generic class that a file writes out.
pub(crate) fn written_instances(db: &Database, file: FileId, class: DefId) -> &[Ty] {
    static WRITTEN: Query<(FileId, DefId), Vec<Ty>> = Query::new("written_instances", find_written_instances);
    WRITTEN.get(db, &(file, class))
}

fn find_written_instances(db: &Database, &(file, class): &(FileId, DefId)) -> Vec<Ty> {
    let mut found = Vec::new();
    for placed in &tree(db, file).items {
        let item = &placed.item;
        let types = item.types.iter().filter(
            |(_, ty)| matches!(&ty.kind, TypeKind::Name { args, .. } | TypeKind::Path { args, .. } if !args.is_empty()),
        );
        let built = item.exprs.values().filter_map(|expr| match &expr.kind {
            ExprKind::New { callee, type_args, .. } => Some((*callee, &type_args[..])),
            _ => None,
        });
        let extended = item.decls.values().flat_map(|decl| match &decl.kind {
            DeclKind::Struct(strukt) => &strukt.extends[..],
            _ => &[],
        });
        let anchor = Anchor { file, item: placed.key };
        let Some(mut resolver) = item.roots.first().and_then(|&decl| Resolver::quiet(db, DefId { anchor, decl }))
        else {
            continue;
        };
        found.extend(types.map(|(id, _)| resolver.resolve_marked(id).0));
        for (callee, args) in built.chain(extended.map(|heritage| (heritage.expr, &heritage.type_args[..]))) {
            if !args.is_empty() && matches!(resolver.path_symbol(callee), Some(Symbol::Def(def, _)) if def == class) {
                found.push(resolver.struct_type(class, args, item[callee].range));
            }
        }
    }
    let instances = found.into_iter().filter(|ty| matches!(ty, Ty::Struct(strukt) if strukt.def == class));
    instances.collect::<typeshade_ir::OrderedSet<_>>().into_iter().collect()
}
