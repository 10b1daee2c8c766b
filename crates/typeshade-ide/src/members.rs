//! What can follow a dot.

use smol_str::SmolStr;
use typeshade_compiler::Snapshot;
use typeshade_ir::Builtin;
use typeshade_sema::db::declaration;
use typeshade_sema::decl::{self, Member, MemberKind};
use typeshade_sema::scope::{self, Space, Symbol};
use typeshade_sema::ty::{ArrayTy, Length};
use typeshade_sema::{DefId, StructTy, Ty};
use typeshade_syntax::ast::{DeclKind, MethodKind};

use crate::predeclared::{self, Owner};
use crate::{Definition, Kind, render};

/// What stands before the dot.
#[derive(Clone, Debug, PartialEq)]
pub enum Receiver {
    Value(Ty),
    /// A class that is named for its statics.
    Class(StructTy),
    /// `super`, inside this class.
    Base {
        class: StructTy,
        is_static: bool,
    },
    Enum(DefId),
    /// A namespace or a module.
    Container(Symbol),
    /// `Math`, `Number` or `console`.
    Predeclared(Owner),
}

impl Receiver {
    pub fn of(snapshot: &Snapshot, definition: &Definition) -> Option<Self> {
        Some(match (definition, definition.kind(snapshot)) {
            (Definition::Namespace(file, path), _) => Self::Container(Symbol::Namespace(*file, path.clone())),
            (Definition::Module(file), _) => Self::Container(Symbol::Module(*file)),
            (Definition::Predeclared(it), _) => Self::Predeclared(it.members()?),
            (&Definition::Def(def), Kind::Class) => Self::Class(decl::class_name(snapshot.db(), def)),
            (&Definition::Def(def), Kind::Enum) => Self::Enum(def),
            (_, Kind::Function | Kind::Method) => return None,
            _ if let Some(ty) = definition.ty(snapshot) => Self::Value(ty),
            // An array of a type parameter has no type, but it has an array's members.
            _ if render::value_type(snapshot, definition)?.starts_with("array<") => {
                Self::Value(Ty::Array(ArrayTy { element: Ty::Error, length: Length::Fixed(1) }.into()))
            }
            _ => return None,
        })
    }

    pub fn member(&self, snapshot: &Snapshot, name: &str) -> Option<Definition> {
        match self {
            Self::Container(container) => {
                let in_space = |space| scope::member(snapshot.db(), container, space, name);
                Definition::of_symbol(&in_space(Space::Value).or_else(|| in_space(Space::Type))?)
            }
            Self::Value(ty) if let &Ty::Vector(scalar, size) = ty.payload() => {
                let is_from = |letters: &str| name.chars().all(|letter| letters[..usize::from(size)].contains(letter));
                let ty = match name.len() {
                    1 => Ty::Scalar(scalar),
                    length @ 2..=4 => Ty::Vector(scalar, length as u8),
                    _ => return None,
                };
                (is_from("xyzw") || is_from("rgba")).then_some(Definition::Swizzle(ty))
            }
            _ => self.members(snapshot).into_iter().find(|(known, _)| known == name).map(|(_, member)| member),
        }
    }

    /// All but swizzles and what a container holds. Of a class, the nearest declaration of each name, in the order
    /// of the class itself and then its bases.
    pub fn members(&self, snapshot: &Snapshot) -> Vec<(SmolStr, Definition)> {
        let builtins = |list: &[Builtin]| list.iter().map(|&it| (it.name().into(), Definition::Builtin(it))).collect();
        match self {
            Self::Class(class) => class_members(snapshot, class, 0, true),
            Self::Base { class, is_static } => class_members(snapshot, class, 1, *is_static),
            Self::Enum(def) => match declaration(snapshot.db(), *def) {
                Some((item, decl)) if let DeclKind::Enum { members } = &decl.kind => {
                    members.iter().map(|&it| (item[it].name.text.clone(), Definition::Def(def.sibling(it)))).collect()
                }
                _ => Vec::new(),
            },
            Self::Container(_) => Vec::new(),
            Self::Predeclared(owner) => predeclared::all(*owner),
            Self::Value(ty) => match ty.payload() {
                Ty::Struct(strukt) => class_members(snapshot, strukt, 0, false),
                Ty::Array(array) if array.length == Length::Runtime => {
                    let mut members: Vec<_> = builtins(&[Builtin::ArrayLength, Builtin::ArrayPush]);
                    members.extend(predeclared::all(Owner::Array));
                    members
                }
                Ty::Array(_) => [Owner::SizedArray, Owner::Array].into_iter().flat_map(predeclared::all).collect(),
                Ty::Record(record) => (record.keys.iter().flat_map(|keys| keys.iter()))
                    .map(|key| (key.clone(), Definition::RecordElement(record.value.clone())))
                    .collect(),
                Ty::Collection(map) if map.value.is_some() => {
                    builtins(&[Builtin::MapGet, Builtin::MapSet, Builtin::CollectionHas, Builtin::CollectionSize])
                }
                Ty::Collection(_) => builtins(&[Builtin::SetAdd, Builtin::CollectionHas, Builtin::CollectionSize]),
                Ty::Exchange(_) => predeclared::all(Owner::Exchange),
                _ => Vec::new(),
            },
        }
    }
}

fn class_members(snapshot: &Snapshot, class: &StructTy, skipped: usize, statics: bool) -> Vec<(SmolStr, Definition)> {
    let layers = decl::shape(snapshot.db(), class).layers.iter().rev().skip(skipped);
    let mut seen = rustc_hash::FxHashSet::default();
    (layers.flat_map(|layer| &layer.members))
        .filter(|member| member.is_static == statics && !is_constructor(member) && seen.insert(&member.name))
        .map(|member| (member.name.clone(), Definition::Def(member.def)))
        .collect()
}

fn is_constructor(member: &Member) -> bool {
    member.kind == MemberKind::Function(MethodKind::Constructor)
}

/// The constructor that builds a class, leaving out the `skipped` nearest classes of its chain.
pub fn constructor(snapshot: &Snapshot, class: &StructTy, skipped: usize) -> Option<DefId> {
    let layers = decl::shape(snapshot.db(), class).layers.iter().rev().skip(skipped);
    layers.flat_map(|layer| &layer.members).find(|member| is_constructor(member)).map(|member| member.def)
}
