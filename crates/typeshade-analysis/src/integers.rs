//! What is known of 32-bit integers before a call runs.
//!
//! | Part | Job |
//! | --- | --- |
//! | `sum`, `products` | A polynomial over symbols, which does not wrap |
//! | `operations`, `facts` | What each operator promises, and quick proofs from that |
//! | `walker` | Follows code, and gathers the facts that hold at each point |
//! | `ranges` | Asks it which indexes are inside, and which differences may be negative |
//! | `nest`, `meeting` | Ask it whether two iterations can reach one element |
//! | `definitions`, `system`, `conditions` | The equations of that question, their solver, and what is left to the call |
//! | `plausible` | Which of those conditions real calls meet |
//! | `polynomial` | The form of an index that the dialect's rules and the checks of a call compare |

mod conditions;
mod definitions;
mod facts;
mod meeting;
mod nest;
mod operations;
mod plausible;
mod polynomial;
mod products;
mod ranges;
mod record;
mod sum;
mod system;
mod walker;

pub use conditions::{Premise, PremiseKind};
pub use nest::{Cursor, Given, Nest, Position};
pub use polynomial::Polynomial;
pub use ranges::Ranges;
pub use walker::{Code, ExprSet, is_formula};
