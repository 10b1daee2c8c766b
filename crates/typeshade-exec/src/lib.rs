//! Runs TypeShade code: the CPU interpreter and a WebGPU executor of plans.
pub mod gpu;
pub mod interpret;
pub mod json;
pub mod run;
