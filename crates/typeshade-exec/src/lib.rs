//! Runs TypeShade code: the CPU interpreter and a WebGPU executor of plans.

mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod interpret;
pub mod json;
pub mod run;
pub mod table;
pub mod text;
