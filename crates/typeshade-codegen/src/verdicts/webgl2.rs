//! The least that a WebGL2 device has.

use typeshade_analysis::effects::Special;
use typeshade_analysis::tiers::Lost;
use typeshade_ir::{BuiltinClass, GlobalKind, IoBinding, Stage, StageIo, Type};

use super::{Check, Pipeline};
use crate::glsl::is_memory;

/// The textures that the runtime adds to a compute entry: workgroup memory, and two to resume an invocation that
/// pauses, as any that writes may.
pub(super) fn own_textures(pipeline: &Pipeline<'_>) -> u64 {
    if pipeline.entry.stage != Stage::Compute {
        return 0;
    }
    let effects = &pipeline.effects[pipeline.entry.function];
    let may_pause = effects.writes() || effects.reaches(|it: Special| it.is_class(BuiltinClass::Barrier)).is_some();
    let has_memory = pipeline.globals().any(|global| global.kind == GlobalKind::Workgroup);
    u64::from(has_memory) + 2 * u64::from(may_pause)
}

pub(super) fn check(pipeline: &Pipeline<'_>, own_textures: u64) -> Check {
    let admit = |needed: u64, what: &str, name: &str, most: u64| {
        if needed <= most {
            return Ok(());
        }
        let reason = format!("it needs {needed} {what}, and WebGL2's `{name}` may be as low as {most}");
        Err(Lost { reason, at: pipeline.origin() })
    };
    let textures = pipeline.count_globals(|it| is_memory(it) || matches!(it.ty, Type::Texture(_))) + own_textures;
    admit(textures, "textures, which also hold its arrays", "MAX_TEXTURE_IMAGE_UNITS", 16)?;
    let blocks = pipeline.count_globals(|it| matches!(it.kind, GlobalKind::Uniform(_)) && !is_memory(it));
    admit(blocks, "uniform blocks", "MAX_FRAGMENT_UNIFORM_BLOCKS", 12)?;
    let entry = pipeline.entry;
    match entry.stage {
        Stage::Compute => Ok(()),
        Stage::Vertex => {
            admit(Pipeline::locations(&entry.inputs), "attribute locations", "MAX_VERTEX_ATTRIBS", 16)?;
            admit(varyings(&entry.output), "varyings", "MAX_VARYING_VECTORS", 15)
        }
        Stage::Fragment => {
            admit(varyings(&entry.inputs), "varyings", "MAX_VARYING_VECTORS", 15)?;
            admit(Pipeline::locations(&entry.output), "output locations", "MAX_DRAW_BUFFERS", 4)
        }
    }
}

/// GLSL matches them by name, so their locations do not matter.
fn varyings<'a>(values: impl IntoIterator<Item = &'a StageIo>) -> u64 {
    let bindings = values.into_iter().flat_map(StageIo::bindings);
    bindings.filter(|binding| matches!(binding, IoBinding::Location { .. })).count() as u64
}
