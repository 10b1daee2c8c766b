//! The WGSL printer.

use typeshade_ir::Module;

use crate::{Options, Shader};

/// The WGSL of a strict module with no errors.
pub fn emit(_module: &Module, _options: &Options) -> Shader {
    todo!()
}
