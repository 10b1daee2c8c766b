//! Where each exported function and entry can run, whatever the machine.

use smol_str::SmolStr;
use typeshade_diagnostics::Span;
use typeshade_ir::FunctionId;

use crate::pipeline::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    WebGpu,
    WebGl2,
    Cpu,
}

impl Tier {
    /// In the order in which a call tries them.
    pub const ALL: [Self; 3] = [Self::WebGpu, Self::WebGl2, Self::Cpu];

    /// The name in flags and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
            Self::Cpu => "cpu",
        }
    }

    /// The name in prose.
    pub const fn title(self) -> &'static str {
        match self {
            Self::WebGpu => "WebGPU",
            Self::WebGl2 => "WebGL2",
            Self::Cpu => "CPU",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Kernel,
    Compute,
    Vertex,
    Fragment,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Kernel => "kernel",
            Self::Compute => "compute",
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        }
    }
}

/// Why a function cannot run on a tier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lost {
    /// A clause that stands alone, such as "the loop reduces `total`, and WebGL2 has no workgroup memory".
    pub reason: String,
    pub at: Span,
}

/// The three verdicts of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdicts {
    /// `None` for an export that has no code of its own, such as a generic function.
    pub function: Option<FunctionId>,
    /// The exported name.
    pub name: SmolStr,
    /// The name in the declaration.
    pub origin: Span,
    pub kind: Kind,
    lost: [Option<Lost>; 3],
}

impl Verdicts {
    /// `None` when the function runs on `tier`.
    pub fn lost(&self, tier: Tier) -> Option<&Lost> {
        self.lost[tier as usize].as_ref()
    }

    pub fn runs(&self, tier: Tier) -> bool {
        self.lost(tier).is_none()
    }
}

/// The verdicts of every exported function and entry. A function with an error loses every tier.
pub fn verdicts(_analysis: &Analysis) -> Vec<Verdicts> {
    todo!()
}

/// The verdicts of one function, or `None` when it is neither exported nor an entry.
pub fn verdicts_of(_analysis: &Analysis, _function: FunctionId) -> Option<Verdicts> {
    todo!()
}
