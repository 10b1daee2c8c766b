//! What naga does with our WGSL: it checks it, and translates it to SPIR-V, MSL and HLSL.

use crate::{InternalError, Shader};

/// A shader that naga has accepted.
pub struct Validated {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

/// The text as naga and wgpu can read it. They have subgroups, but refuse the directive that WebGPU requires.
pub fn naga_source(wgsl: &str) -> String {
    wgsl.replacen("enable subgroups;", "//able subgroups;", 1)
}

pub fn validate(_shader: &Shader) -> Result<Validated, InternalError> {
    todo!()
}

/// The bytes of a `.spv` file. Here and in the other targets, overrides have their defaults.
pub fn spirv(_shader: &Shader) -> Result<Vec<u8>, InternalError> {
    todo!()
}

pub fn msl(_shader: &Shader) -> Result<String, InternalError> {
    todo!()
}

pub fn hlsl(_shader: &Shader) -> Result<String, InternalError> {
    todo!()
}
