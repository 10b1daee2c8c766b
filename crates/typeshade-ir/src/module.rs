//! A whole program: a root file and what it reaches.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use typeshade_diagnostics::{Severity, Span};

use crate::{Access, Export, Expr, Function, Literal, Type};

pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub type OrderedSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A digest of what identifies the function, so the same in every program. Output must never depend on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u64);

/// As [`FunctionId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId(pub u64);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    /// In emit order: the root's first. It holds every function that another one calls.
    pub functions: OrderedMap<FunctionId, Arc<Function>>,
    /// Resources are in slot order, and a constant comes after those that it reads.
    pub globals: OrderedMap<GlobalId, Arc<Global>>,
    pub entries: Vec<Entry>,
    pub exports: Vec<Export>,
    /// The extensions that `"enable …"` names.
    pub enables: Vec<(SmolStr, Span)>,
    /// What `@diagnostic` asked for.
    pub derivative_uniformity: DerivativeUniformity,
    /// Whether the checker found an error anywhere, in a declaration too.
    pub has_errors: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DerivativeUniformity {
    #[default]
    Required,
    Reported(Severity),
    Off,
}

/// What the `objects` setting selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objects {
    #[default]
    References,
    Values,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// A resource or an override keeps it. Back ends may rename the others.
    pub name: SmolStr,
    /// The name for messages, such as `Meter.total`.
    pub display_name: SmolStr,
    pub ty: Type,
    pub kind: GlobalKind,
    /// For storage: whether its type names no access, so that the program's writes decide.
    pub is_inferred: bool,
    pub origin: Span,
}

/// An initializer has no locals, no blocks and no calls of functions.
#[derive(Clone, Debug, PartialEq)]
pub enum GlobalKind {
    Constant(Expr),
    /// Nothing may fold it. This is its default.
    Override(Literal),
    /// One for each invocation or host call. With no initializer it starts at zero.
    Private(Option<Expr>),
    Workgroup,
    Uniform(Slot),
    Storage(Slot, Access),
    /// A texture or a sampler.
    Handle(Slot),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub group: u32,
    pub binding: u32,
}

impl Global {
    /// One that the compiler adds.
    pub fn generated(name: impl Into<SmolStr>, ty: Type, kind: GlobalKind) -> Self {
        let name = name.into();
        Self { display_name: name.clone(), name, ty, kind, is_inferred: false, origin: Span::default() }
    }

    /// This storage binding with another access.
    pub fn with_access(&self, access: Access) -> Self {
        Self { kind: GlobalKind::Storage(self.slot().unwrap_or_default(), access), ..self.clone() }
    }

    pub const fn slot(&self) -> Option<Slot> {
        match self.kind {
            GlobalKind::Uniform(slot) | GlobalKind::Storage(slot, _) | GlobalKind::Handle(slot) => Some(slot),
            _ => None,
        }
    }

    /// Whether an assignment may change it.
    pub const fn is_writable(&self) -> bool {
        matches!(self.kind, GlobalKind::Private(_) | GlobalKind::Workgroup | GlobalKind::Storage(_, Access::ReadWrite))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// Its name is the entry's.
    pub function: FunctionId,
    pub stage: Stage,
    /// All ones outside compute.
    pub workgroup_size: [Extent; 3],
    /// One for each parameter.
    pub inputs: Vec<StageIo>,
    pub output: Option<StageIo>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Fixed(u32),
    Override(GlobalId),
}

/// The attributes of a parameter or a result. They belong to the entry, since one struct may get different
/// locations in two entries.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StageIo {
    Value(IoBinding),
    /// One for each field.
    Struct(Vec<IoBinding>),
}

impl StageIo {
    pub fn bindings(&self) -> &[IoBinding] {
        match self {
            Self::Value(binding) => std::slice::from_ref(binding),
            Self::Struct(bindings) => bindings,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IoBinding {
    /// By its WGSL name, such as `global_invocation_id`.
    Builtin { name: &'static str, is_invariant: bool },
    /// `interpolation` holds WGSL's words for the type and the sampling, with `flat` filled in for integers.
    Location { location: u32, interpolation: Option<(&'static str, Option<&'static str>)>, blend_src: Option<u32> },
}

impl Module {
    pub fn entry(&self, function: FunctionId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.function == function)
    }

    pub fn export(&self, name: &str) -> Option<&Export> {
        self.exports.iter().find(|export| export.name == name)
    }
}

impl Index<FunctionId> for Module {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[&id]
    }
}

impl Index<GlobalId> for Module {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[&id]
    }
}
