//! Legalizing passes, plans, and target text with source maps.
pub mod legalize;
pub mod naga_targets;
pub mod plan;
pub mod reflect;
pub mod wgsl;
