//! Passes from core IR to simpler core IR, which any back end may use. They are listed in the order to run them.
//!
//! | Pass | Afterwards |
//! | --- | --- |
//! | [`prune`] | The module holds only what its scope reaches. |
//! | [`console`] | There is no `Console`. |
//! | [`initializers`] | No global starts as an infinity or a NaN. |
//! | [`constants`] | No operation is left that a shader compiler would evaluate and might refuse. |
//! | [`order`] | No expression holds a block, and the order in which operands are evaluated does not show. |
//! | [`references`] | A reference argument is one that the target can pass. |
//! | [`floats`] | Each operation on `f32` is one that the target has, and that drivers get right. |
//! | [`doubles`] | There is no `f64`. |
//! | [`flow`] | No statement is unreachable, and a function with a result ends in `return` on every path. |

pub mod console;
pub mod constants;
pub mod doubles;
pub mod floats;
pub mod flow;
pub mod initializers;
pub mod prune;
pub mod references;

use typeshade_ir::{Module, Slot};
pub use typeshade_strict::order;

/// The slot after the last one of group 0.
pub fn next_slot(module: &Module) -> Slot {
    let slots = module.globals.values().filter_map(|global| global.slot()).filter(|slot| slot.group == 0);
    Slot { group: 0, binding: slots.map(|slot| slot.binding.saturating_add(1)).max().unwrap_or(0) }
}
