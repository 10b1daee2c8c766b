//! Each request's answer, from the plain structs of `typeshade_ide`.

pub mod editing;
pub mod insight;
