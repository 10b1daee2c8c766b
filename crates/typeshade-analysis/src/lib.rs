//! Facts about core IR: effects, the loop proof, uniformity, lints and tier verdicts.

pub mod calls;
pub mod cancellation;
pub mod capabilities;
pub mod checks;
pub mod counted;
pub mod effects;
pub mod integers;
pub mod kernel;
mod loop_bounds;
mod memo;
pub mod objects;
pub mod pipeline;
pub mod stages;
mod survey;
pub mod tiers;
pub mod uniformity;

pub use effects::Effects;
pub use memo::Memo;
pub use pipeline::{Analysis, Options, analyze};
