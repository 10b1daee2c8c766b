//! The second half of lowering: rewrites of core IR that need to know what calls do.
//!
//! [`objects`] makes one function strict, from what is known of its callees. [`loop_bounds`] then makes a loop whose
//! unsigned bound would wrap stop as it does in JavaScript. [`order`] spells out the order of evaluation, for the
//! scheduler and the back ends. [`grown`] checks the indexes of a grown array, and [`gradients`] moves derivatives out
//! of branches. [`inline`] and [`jumps`] write a call in place.

pub mod gradients;
pub mod grown;
pub mod inline;
pub mod jumps;
pub mod loop_bounds;
pub mod objects;
pub mod order;
