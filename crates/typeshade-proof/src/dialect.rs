//! The dialect's own rules, which the reference compiler applies and `portable` follows.
//!
//! They read the form of the code, with no value ranges. `shape` sorts the top-level statements. For each loop among
//! them, `accesses` lists what the body does to outer variables, `index` normalizes the indexes, and `judge` applies
//! the rules. Last, `gpu_form` finds what keeps a proved function on the CPU.

pub mod accesses;
pub mod gpu_form;
pub mod growth;
pub mod index;
pub mod judge;
pub mod shape;
