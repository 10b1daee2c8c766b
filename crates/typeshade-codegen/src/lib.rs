//! Legalizing passes, plans, and target text with source maps.
//!
//! [`wgsl::emit`] takes a strict module with no errors, runs the passes of [`legalize`] and prints the result.
//! [`naga_targets`] checks that text and translates it further.

pub mod legalize;
pub mod naga_targets;
pub mod plan;
pub mod reflect;
mod shader;
pub mod wgsl;

pub use shader::*;
