//! Legalizing passes, plans, and target text with source maps.
//!
//! [`wgsl::emit`] takes a strict module with no errors, runs the passes of [`legalize`] and prints the result.
//! [`naga_targets`] checks that text and translates it further. [`glsl`] and [`webgl2`] do the same for WebGL2.

pub mod glsl;
pub mod helpers;
pub mod js;
pub mod legalize;
pub mod mark;
pub mod naga_targets;
pub mod names;
pub mod plan;
pub mod reflect;
mod shader;
pub mod tree;
pub mod verdicts;
pub mod webgl2;
pub mod wgsl;
pub mod writer;

pub use shader::*;
