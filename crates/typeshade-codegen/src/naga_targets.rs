//! What naga does with our WGSL: it checks it, and translates it to SPIR-V, MSL and HLSL.

mod bools;
mod direct3d;
mod metal;
mod spirv;
mod workgroup_count;

use std::error::Error;

use naga::back::pipeline_constants;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use typeshade_ir::{OrderedMap, Slot};

use self::bools::widen_bools;
pub use self::direct3d::hlsl;
pub use self::metal::msl;
pub use self::spirv::spirv;
use crate::writer::Writer;
use crate::{InternalError, Shader, mark};

/// WebGPU's guarantee: an index outside an array or a texture is moved inside.
const INSIDE_BOUNDS: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// A shader that naga has accepted.
pub struct Validated {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

/// A module in MSL or HLSL.
pub struct Translation {
    pub text: String,
    /// For each entry, by its name in the WGSL: its name in the text.
    pub entries: OrderedMap<String, String>,
    /// Where the host must supply the number of workgroups, which HLSL has no input for.
    pub workgroup_count: Option<Slot>,
}

impl Translation {
    /// Puts before `code` the mark, and what a host could not guess.
    fn new(
        module: &naga::Module,
        code: &str,
        entry_names: Vec<Result<String, impl Error>>,
        workgroup_count: Option<Slot>,
    ) -> Result<Self, InternalError> {
        let mut head = Writer::default();
        head.comment(&mark::notice());
        let mut entries = OrderedMap::default();
        for (entry, name) in module.entry_points.iter().zip(entry_names) {
            let name = name.map_err(failure)?;
            if name != entry.name {
                head.comment(&format!("The entry `{}` is named `{name}` here.", entry.name));
            }
            entries.insert(entry.name.clone(), name);
        }
        if let Some(Slot { group, binding }) = workgroup_count {
            head.comment(&format!("Put the arguments of `Dispatch`, a uint3, in register(b{binding}, space{group})."));
        }
        Ok(Self { text: format!("{}\n{code}", head.finish().0), entries, workgroup_count })
    }
}

/// The text as naga and wgpu can read it. They have subgroups, but refuse the directive that WebGPU requires.
fn naga_source(wgsl: &str) -> String {
    wgsl.replacen("enable subgroups;", "//able subgroups;", 1)
}

/// The module to hand to wgpu, which validates it.
pub fn for_wgpu(wgsl: &str) -> Result<naga::Module, InternalError> {
    let mut module = naga::front::wgsl::parse_str(&naga_source(wgsl)).map_err(failure)?;
    widen_bools(&mut module);
    Ok(module)
}

pub fn validate(shader: &Shader) -> Result<Validated, InternalError> {
    let source = naga_source(&shader.text);
    let refusal = |details: String, at: Option<naga::SourceLocation>| {
        let around = |offset| shader.mappings.iter().rfind(|mapping| mapping.generated.touches(offset));
        InternalError { details, origin: at.and_then(|at| around(at.offset)).map(|mapping| mapping.source) }
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| refusal(error.emit_to_string(&source), error.location(&source)))?;
    let info = validator().validate(&module).map_err(|error| {
        let innermost = error.spans().last().map(|(span, _)| span.location(&source));
        refusal(error.emit_to_string(&source), innermost)
    })?;
    Ok(Validated { module, info })
}

fn validator() -> Validator {
    Validator::new(ValidationFlags::all(), Capabilities::all())
}

/// In every translation, overrides have their defaults.
fn with_defaults(shader: &Shader) -> Result<Validated, InternalError> {
    let Validated { module, info } = validate(shader)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default()).map_err(failure)?;
    Ok(Validated { module: module.into_owned(), info: info.into_owned() })
}

fn failure(error: impl Error) -> InternalError {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    InternalError { details: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), origin: None }
}
