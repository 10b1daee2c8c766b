//! What a host needs to know to use a shader, as data.

use serde::Serialize;
use typeshade_ir::Module;

use crate::Shader;

/// Serializes to an object, so `#[serde(flatten)]` can add to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reflection {}

/// Describes `shader`, which was emitted from `module`.
pub fn reflect(_module: &Module, _shader: &Shader) -> Reflection {
    todo!()
}
