//! Facts about core IR: effects, integer ranges, schedules, uniformity, lints and tier verdicts. Nothing here changes code.
//!
//! Most passes take one function, and read its callees and the globals through [`Definitions`] and [`EffectLookup`].
//! The modules depend on each other in one direction only, which a test checks.
//!
//! [`Definitions`]: typeshade_ir::Definitions

pub mod accumulation;
mod analysis;
pub mod calls;
pub mod cancellation;
pub mod capabilities;
pub mod checks;
pub mod counted;
pub mod effects;
pub mod identity;
pub mod integers;
pub mod kernel;
mod operations;
pub mod phrases;
pub mod races;
pub mod scene;
pub mod schedule;
pub mod stages;
pub mod survey;
pub mod tiers;
pub mod uniformity;

pub use analysis::Analysis;
pub use effects::{EffectLookup, Effects};
