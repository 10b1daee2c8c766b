//! Writes the specifier by which one file names another.

use std::path::{Component, Path};

/// The ending of a relative specifier: `.ts`, `.js`, `.mjs`, or none.
pub(crate) fn ending(specifier: &str) -> &'static str {
    [".ts", ".js", ".mjs"].into_iter().find(|ending| specifier.ends_with(ending)).unwrap_or_default()
}

pub(crate) fn without_ending(specifier: &str) -> &str {
    &specifier[..specifier.len() - ending(specifier).len()]
}

pub(crate) fn is_relative(specifier: &str) -> bool {
    specifier.starts_with("./") || specifier.starts_with("../")
}

/// The specifier of the file `target` in the file `importer`. `None` if there is none, as across drives.
pub(crate) fn relative(importer: &Path, target: &Path, ending: &str) -> Option<String> {
    let folder = importer.parent()?;
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let down: Option<Vec<&str>> = target
        .components()
        .skip(shared)
        .map(|part| match part {
            Component::Normal(name) => name.to_str(),
            _ => None,
        })
        .collect();
    let up = match folder.components().count() - shared {
        0 => "./".to_owned(),
        levels => "../".repeat(levels),
    };
    (shared > 0).then_some(format!("{up}{}{ending}", down?.join("/").strip_suffix(".ts")?))
}

/// Text as it must be written between two of `quote`.
pub(crate) fn escaped(text: &str, quote: char) -> String {
    text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n").replace('\r', "\\r")
}
