//! Each request's answer, from the plain structs of `typeshade_ide`.

pub mod editing;
pub mod insight;
pub mod navigation;
pub mod semantic_tokens;
pub mod structure;
pub mod typing;
