//! What tells one function of the core IR from another.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_ir as ir;
use typeshade_syntax::ast;

use crate::ty::FunctionTy;
use crate::{Instance, lower};

/// A piece of an instance's code, with what it uses of the function around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callable {
    pub instance: Instance,
    pub code: Code,
    /// One for each of [`crate::body::Closure::captures`].
    pub captures: Vec<Captured>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// The function itself. For a constructor it is what `super(…)` runs.
    Declared,
    /// All of `new`, for the instance's owner. The instance is the nearest constructor, or else the class.
    New,
    /// The default of the parameter at this position.
    Default(usize),
    /// What a host runs before it calls a kernel function that makes an array.
    ArrayStart,
    Closure(Arc<ClosureCode>),
}

/// All that a caller needs, so that it does not depend on the body that holds the closure.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClosureCode {
    pub function: ast::FunctionId,
    pub name: Option<SmolStr>,
    pub ty: FunctionTy,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Captured {
    /// A local of the function that is being lowered; inside a [`Key`], a position in [`Key::variables`].
    Variable(u32),
    Function(Callable),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub callee: Callable,
    /// One for each function-typed parameter.
    pub handed: Vec<Callable>,
    /// What `callee` and `handed` capture, once each. They follow the written parameters, so that they are read after
    /// every argument has run.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: SmolStr,
    pub ty: ir::Type,
}

/// A key with its digest, by which it is compared.
#[derive(Clone, Debug)]
pub struct FunctionRef {
    pub id: ir::FunctionId,
    pub key: Arc<Key>,
}

impl Callable {
    pub const fn new(instance: Instance, code: Code) -> Self {
        Self { instance, code, captures: Vec::new() }
    }

    /// Replaces the number of each captured variable, at any depth.
    pub fn renumber(&mut self, change: &mut impl FnMut(u32) -> u32) {
        for captured in &mut self.captures {
            match captured {
                Captured::Variable(number) => *number = change(*number),
                Captured::Function(function) => function.renumber(change),
            }
        }
    }

    /// How many times the code of `other` stands on one path from here down through captured functions.
    pub fn nesting_of(&self, other: &Self) -> usize {
        let below = self.captures.iter().filter_map(|captured| match captured {
            Captured::Function(function) => Some(function.nesting_of(other)),
            Captured::Variable(_) => None,
        });
        below.max().unwrap_or(0) + usize::from(self.instance.def == other.instance.def && self.code == other.code)
    }
}

impl FunctionRef {
    pub fn new(key: Key) -> Self {
        let is_plain = key.callee.code == Code::Declared && key.handed.is_empty();
        let id =
            if is_plain { lower::function_id(&key.callee.instance) } else { ir::FunctionId(ir::fingerprint(&key)) };
        Self { id, key: Arc::new(key) }
    }

    /// For code that captures nothing and takes no function.
    pub fn plain(instance: Instance, code: Code) -> Self {
        let callee = Callable::new(instance, code);
        Self::new(Key { callee, handed: Vec::new(), variables: Vec::new() })
    }
}

impl PartialEq for FunctionRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for FunctionRef {}

impl Hash for FunctionRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Borrow<ir::FunctionId> for FunctionRef {
    fn borrow(&self) -> &ir::FunctionId {
        &self.id
    }
}
