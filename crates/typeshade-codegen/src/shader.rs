//! What a back end is asked for, and what it gives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use typeshade_diagnostics::{Span, TextRange};
use typeshade_ir::{FunctionId, GlobalId, Slot, Type};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub scope: Scope,
    pub fp64_flavor: Fp64Flavor,
    /// Whether `console` calls write to `_console`. Otherwise only the effects of their arguments stay.
    pub records_console: bool,
    /// Whether the buffer of a struct with a runtime-sized field has the size that a plan asks for.
    pub has_padded_tails: bool,
    /// Whether to leave out the entries for which a browser would refuse the whole module.
    pub is_for_browsers: bool,
    pub comments: Vec<Comment>,
    /// Put before each name at module scope, so that the text can be spliced with others.
    pub prefix: SmolStr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// Every global and every function, but for kernel functions and what only they can call.
    #[default]
    Whole,
    /// One entry or function, and what it reaches. Slots stay those of the whole module.
    Function(FunctionId),
}

/// How the two error-free transforms behind `f64` are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fp64Flavor {
    /// In `f32`, guarded by the texture `_fp64`.
    #[default]
    Float,
    /// In `u32`, on the bit patterns.
    Integer,
}

impl FromStr for Fp64Flavor {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "float" => Ok(Self::Float),
            "integer" => Ok(Self::Integer),
            _ => Err("expected `float` or `integer`".to_owned()),
        }
    }
}

/// Plain text of any number of lines.
#[derive(Clone, Debug)]
pub struct Comment {
    /// `None` is the top of the module.
    pub above: Option<FunctionId>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shader {
    pub text: String,
    /// In the order of their starts. A function's range holds those of its statements.
    pub mappings: Vec<Mapping>,
    /// The resources that the text declares. Under [`Scope::Function`], exactly those that the function reaches.
    pub bindings: Vec<Binding>,
    /// The name of each entry in the text: its own, unless that is illegal, taken, or hides a name that the text needs.
    pub entries: Vec<(FunctionId, SmolStr)>,
    /// The overrides that the text declares, named as the entries are.
    pub overrides: Vec<(GlobalId, SmolStr)>,
    /// Everything at module scope, in the order of the text.
    pub declarations: Vec<Declaration>,
    /// When recording: every `console` call of the whole module. A record names its call by its position here.
    pub console_calls: Vec<ConsoleCall>,
}

impl Shader {
    pub fn entry_name(&self, function: FunctionId) -> Option<&str> {
        self.entries.iter().find(|(id, _)| *id == function).map(|(_, name)| name.as_str())
    }

    pub fn slot_of(&self, source: BindingSource) -> Option<Slot> {
        self.bindings.iter().find(|binding| binding.source == source).map(|binding| binding.slot)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// Bytes of the text.
    pub generated: TextRange,
    pub source: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: Declared,
    /// As in the text. A directive has none.
    pub name: SmolStr,
    pub range: TextRange,
}

/// A global or a function may be one that a pass added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Directive,
    Struct,
    Global(GlobalId),
    Function(FunctionId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// As in the text.
    pub name: SmolStr,
    pub slot: Slot,
    pub source: BindingSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingSource {
    Global(GlobalId),
    /// `_console`: read-write storage of `{ cursor: atomic<u32>, dropped: atomic<u32>, words: array<u32> }`.
    Console,
    /// `_fp64`: a 1 by 1 `texture_2d<f32>` that holds 1.0. It is loaded, never sampled.
    Fp64,
}

/// A record in `_console.words` is the call's position plus one, the invocation's x, y and z, and then one word for
/// each scalar of each value, in order. An `f64` takes two words: high, then low.
#[derive(Clone, Debug, PartialEq)]
pub struct ConsoleCall {
    pub method: SmolStr,
    /// For each written argument, its text if it is a string; `types` has the others, in order.
    pub labels: Vec<Option<SmolStr>>,
    pub types: Vec<Type>,
    pub origin: Span,
    /// Why the call is not recorded, if it is not: "a vertex entry reaches it".
    pub obstacle: Option<&'static str>,
}

/// Generated code that naga refused. It is never the author's mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InternalError {
    /// naga's report, with an excerpt of the generated code.
    pub details: String,
    /// The source of the code that was refused, where known.
    pub origin: Option<Span>,
}

impl fmt::Display for InternalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the generated code is not valid, which is a bug in typeshade:\n{}", self.details)
    }
}

impl std::error::Error for InternalError {}
