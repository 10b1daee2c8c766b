//! WebGPU's default limits.

use typeshade_analysis::Effects;
use typeshade_analysis::effects::Special;
use typeshade_analysis::tiers::Lost;
use typeshade_diagnostics::Span;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    Access, Entry, Extent, Global, GlobalId, GlobalKind, IoBinding, Length, Module, Stage, StageIo, TextureClass,
    TextureType, Type,
};

use super::{Check, Pipeline};

pub struct Limit {
    name: &'static str,
    pub most: u64,
}

const fn limit(name: &'static str, most: u64) -> Limit {
    Limit { name, most }
}

pub const STORAGE_BUFFERS: Limit = limit("maxStorageBuffersPerShaderStage", 8);
pub const STORAGE_TEXTURES: Limit = limit("maxStorageTexturesPerShaderStage", 4);
pub const WORKGROUP_MEMORY: Limit = limit("maxComputeWorkgroupStorageSize", 16_384);
const UNIFORM_BUFFERS: Limit = limit("maxUniformBuffersPerShaderStage", 12);
const TEXTURES: Limit = limit("maxSampledTexturesPerShaderStage", 16);
const SAMPLERS: Limit = limit("maxSamplersPerShaderStage", 16);
const UNIFORM_BYTES: Limit = limit("maxUniformBufferBindingSize", 65_536);
const STORAGE_BYTES: Limit = limit("maxStorageBufferBindingSize", 128 << 20);
const GROUPS: Limit = limit("maxBindGroups", 4);
const BINDINGS: Limit = limit("maxBindingsPerBindGroup", 1000);
/// Those along x and y equal it.
const INVOCATIONS: Limit = limit("maxComputeInvocationsPerWorkgroup", 256);
const DEPTH: Limit = limit("maxComputeWorkgroupSizeZ", 64);
const ATTRIBUTES: Limit = limit("maxVertexAttributes", 16);
const VARYINGS: Limit = limit("maxInterStageShaderVariables", 16);
const TARGETS: Limit = limit("maxColorAttachments", 8);

impl Limit {
    /// `claim` says that `needed` are needed.
    fn admit(&self, needed: u64, at: Span, claim: impl FnOnce() -> String) -> Check {
        let Self { name, most } = *self;
        if needed <= most {
            return Ok(());
        }
        Err(Lost { reason: format!("{}, and WebGPU's default `{name}` is {most}", claim()), at })
    }

    /// For a limit on the locations from 0 up to `end`.
    fn admit_locations(&self, end: u64, at: Span, what: &str) -> Check {
        self.admit(end, at, || format!("its {what} take the locations 0 to {}", end - 1))
    }
}

pub(super) fn check(pipeline: &Pipeline<'_>) -> Check {
    vertex_storage(pipeline.module, pipeline.effects, pipeline.entry)?;
    storage_buffers(pipeline)?;
    binding_counts(pipeline)?;
    pipeline.globals().try_for_each(binding)?;
    let (entry, at) = (pipeline.entry, pipeline.origin());
    let (inputs, outputs) = (Pipeline::locations(&entry.inputs), Pipeline::locations(&entry.output));
    match entry.stage {
        Stage::Compute => workgroup(pipeline),
        Stage::Vertex => {
            ATTRIBUTES.admit_locations(inputs, at, "attributes")?;
            VARYINGS.admit_locations(outputs, at, "varyings")?;
            let needed = outputs + clip_distances(pipeline).div_ceil(4);
            VARYINGS.admit(needed, at, || format!("its varyings and clip distances take {needed} locations"))
        }
        Stage::Fragment => {
            VARYINGS.admit_locations(inputs, at, "varyings")?;
            let is_position = |it: &IoBinding| matches!(it, IoBinding::Builtin { name: "position", .. });
            let needed = entry.inputs.iter().flat_map(StageIo::bindings).filter(|it| !is_position(it)).count() as u64;
            VARYINGS.admit(needed, at, || format!("it takes {needed} varyings and built-ins"))?;
            TARGETS.admit_locations(outputs, at, "outputs")
        }
    }
}

/// WebGPU goes by the type, whether or not anything writes.
pub fn vertex_storage(module: &Module, effects: &Effects, entry: &Entry) -> Check {
    let is_writable = |id: GlobalId| matches!(module[id].kind, GlobalKind::Storage(_, Access::ReadWrite));
    let writable = effects[entry.function].globals.iter().find(|used| is_writable(used.id));
    let Some(used) = writable.filter(|_| entry.stage == Stage::Vertex) else { return Ok(()) };
    let reason = format!(
        "it reads `{}`, which is `\"read_write\"`, and a vertex stage binds only read-only storage; \
         give the buffer a second, read-only binding",
        module[used.id].name
    );
    Err(Lost { reason, at: used.site.via })
}

fn binding_counts(pipeline: &Pipeline<'_>) -> Check {
    let admit = |limit: &Limit, needed: u64, what: &str| {
        limit.admit(needed, pipeline.origin(), || format!("it binds {needed} {what}"))
    };
    admit(&UNIFORM_BUFFERS, pipeline.count_globals(|it| matches!(it.kind, GlobalKind::Uniform(_))), "uniforms")?;
    admit(&SAMPLERS, pipeline.count_globals(|it| matches!(it.ty, Type::Sampler { .. })), "samplers")?;
    let stored = pipeline
        .count_globals(|it| matches!(it.ty, Type::Texture(TextureType { class: TextureClass::Storage(..), .. })));
    admit(&STORAGE_TEXTURES, stored, "storage textures")?;
    let sampled = pipeline.count_globals(|it| matches!(it.ty, Type::Texture(_))) - stored;
    admit(&TEXTURES, sampled, "textures")?;
    let has_guard = pipeline.effects[pipeline.entry.function].reaches(|it| it == Special::F64).is_some();
    admit(&TEXTURES, sampled + u64::from(has_guard), "textures, with the one that `f64` needs")
}

/// A pass has buffers beside the author's arrays, so its count is a riddle without their names.
fn storage_buffers(pipeline: &Pipeline<'_>) -> Check {
    const MOST_LISTED: usize = 12;
    let buffers = pipeline.globals().filter(|global| matches!(global.kind, GlobalKind::Storage(..)));
    let names: Vec<&str> = buffers.map(|global| global.name.as_str()).collect();
    STORAGE_BUFFERS.admit(names.len() as u64, pipeline.origin(), || match names.len() {
        count @ ..=MOST_LISTED => format!("it binds {count} storage buffers (`{}`)", names.join("`, `")),
        count => format!("it binds {count} storage buffers"),
    })
}

fn binding(global: &Global) -> Check {
    let (Some(slot), name, at) = (global.slot(), &global.name, global.origin) else { return Ok(()) };
    GROUPS.admit(u64::from(slot.group) + 1, at, || format!("`{name}` is in group {}, counting from 0", slot.group))?;
    let claim = || format!("`{name}` is binding {}, counting from 0", slot.binding);
    BINDINGS.admit(u64::from(slot.binding) + 1, at, claim)?;
    let (limit, space) = match global.kind {
        GlobalKind::Uniform(_) => (UNIFORM_BYTES, Space::Uniform),
        _ => (STORAGE_BYTES, Space::Storage),
    };
    let bytes = layout::binding_size(&global.ty, space);
    limit.admit(bytes, at, || format!("`{name}` takes {bytes} bytes"))
}

/// An override counts with its default.
fn workgroup(pipeline: &Pipeline<'_>) -> Check {
    let default = |id: GlobalId| match pipeline.module.globals.get(&id).map(|global| &global.kind) {
        Some(GlobalKind::Override(default)) => default.as_f64() as u64,
        _ => 1,
    };
    let [x, y, z] = pipeline.entry.workgroup_size.map(|extent| match extent {
        Extent::Fixed(size) => u64::from(size),
        Extent::Override(id) => default(id),
    });
    let (invocations, at) = (x.saturating_mul(y).saturating_mul(z), pipeline.origin());
    INVOCATIONS.admit(invocations, at, || format!("its workgroup has {invocations} invocations"))?;
    DEPTH.admit(z, at, || format!("its workgroup is {z} deep"))?;
    let bytes_of = |global: &Global| {
        let times = match &global.ty {
            Type::Array(array) if let Length::Override(id) = array.length => default(id),
            _ => 1,
        };
        layout::size(&global.ty, Space::Storage).saturating_mul(times).div_ceil(16).saturating_mul(16)
    };
    let shared = pipeline.globals().filter(|global| global.kind == GlobalKind::Workgroup);
    let bytes = shared.map(bytes_of).fold(0, u64::saturating_add);
    WORKGROUP_MEMORY.admit(bytes, at, || format!("it takes {bytes} bytes of workgroup memory"))
}

/// How many a vertex entry gives.
fn clip_distances(pipeline: &Pipeline<'_>) -> u64 {
    let Type::Struct(output) = &pipeline.module[pipeline.entry.function].result else { return 0 };
    let mut fields = pipeline.entry.output.iter().flat_map(StageIo::bindings).zip(&output.fields);
    let distances = fields.find(|(binding, _)| matches!(binding, IoBinding::Builtin { name: "clip_distances", .. }));
    distances.map_or(0, |(_, field)| layout::size(&field.ty, Space::Storage) / 4)
}
