//! The shader modules that the toolchain supplies.

/// The specifier and the source of each built-in module.
pub const MODULES: [(&str, &str); 2] = [
    ("typeshade/random", include_str!("stdlib/random.shade.ts")),
    ("typeshade/algorithms", include_str!("stdlib/algorithms.shade.ts")),
];

/// The source of the built-in module that `specifier` names.
pub fn source(specifier: &str) -> Option<&'static str> {
    MODULES.iter().find(|(name, _)| *name == specifier).map(|(_, text)| *text)
}
