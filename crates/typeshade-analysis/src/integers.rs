//! What is known of 32-bit integers before a call runs.
//!
//! `polynomial` is the normal form of an index, with the machine's wrap. `sum` is a linear form that does not wrap,
//! and `facts` proves inequalities between sums. `ranges` follows a function and gathers the facts that hold at each
//! point, with the help of `operations`, which knows what each operator promises.

mod facts;
mod operations;
mod polynomial;
mod ranges;
mod sum;

pub use polynomial::Polynomial;
pub use ranges::{ExprSet, Ranges};
