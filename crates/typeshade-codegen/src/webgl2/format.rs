//! The format of a WebGL2 plan. It has the resources and the steps of the WebGPU plan, and passes of its own.

use serde::Serialize;
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_ir::plan::{Resource, Step, ValueName};

use crate::glsl::Shader;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Plan {
    pub resources: Vec<Resource>,
    pub passes: Vec<Pass>,
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub result: Option<ValueName>,
}

/// What stands for one dispatch. Its parts run in this order, and each shader is a fragment shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Pass {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fold: Option<Fold>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub map: Option<Redraw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub invocations: Option<Invocations>,
    /// A stage of what is drawn to a canvas. That of a vertex entry is a vertex shader.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub frame: Option<Shader>,
}

/// One level of a reduction's tree, with a block of 256 slots for each workgroup. A pixel is one word of a slot.
/// The driver takes `ts_blocks` blocks at a time, from `ts_first_block` on.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fold {
    /// Draws the slots.
    pub slots: Shader,
    /// Reads `ts_slots`, and draws blocks of `ts_half` slots. One operation a draw leaves a driver nothing to regroup.
    pub halve: Shader,
    /// Reads `ts_slots`, and keeps the one slot that is left of each block.
    pub totals: Redraw,
    /// The words of one slot.
    pub words: u32,
}

/// Changes a buffer, such as the array that a loop writes.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Redraw {
    /// Draws every word anew.
    pub shader: Shader,
    /// The position of the buffer among the shader's bindings.
    pub target: usize,
}

/// A compute entry. A pixel is an invocation, which draws a *record* of `layers` texels, each of four words:
///
/// 1. If there are `requests`, the one that it paused for: its position plus 1, an address, and two operands.
/// 2. Its log: `logEntries` pairs of an address and a word. The top five bits hold the memory's number plus 1.
/// 3. If there are `requests`, its state.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Invocations {
    pub shader: Shader,
    /// The invocations of one workgroup.
    pub size: u32,
    /// The overrides whose defaults shaped the shader, so that a call cannot change them.
    pub fixed: Vec<SmolStr>,
    /// At most 4, or a multiple of 4.
    pub layers: u32,
    pub log_entries: u32,
    pub requests: Vec<Request>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    /// It goes on when no invocation of its workgroup runs.
    Barrier,
    /// Its log is full.
    Flush,
    Atomic {
        function: &'static str,
        memory: usize,
        is_signed: bool,
    },
}

impl Pass {
    /// In the order in which they are drawn.
    pub fn shaders_mut(&mut self) -> impl Iterator<Item = &mut Shader> {
        (self.fold.iter_mut().flat_map(|fold| [&mut fold.slots, &mut fold.halve, &mut fold.totals.shader]))
            .chain(self.map.iter_mut().map(|map| &mut map.shader))
            .chain(self.invocations.iter_mut().map(|invocations| &mut invocations.shader))
            .chain(&mut self.frame)
    }
}
