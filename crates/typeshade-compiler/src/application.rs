//! What the nearest `package.json` says about the project that a file belongs to.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::FileSystem;

const PACKAGE: &str = "typeshade";

#[derive(Debug)]
pub(crate) struct Application {
    pub folder: PathBuf,
    /// Whether it depends on a `typeshade` package that is not ours.
    pub uses_other_compiler: bool,
}

impl Application {
    /// `None` if `folder` has no `package.json`. One that cannot be read depends on nothing.
    pub fn read(files: &dyn FileSystem, folder: &Path) -> Option<Self> {
        let manifest = manifest(files, folder)?;
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        let wanted = lists.iter().find_map(|list| manifest[list][PACKAGE].as_str());
        let uses_other_compiler = wanted.is_some_and(|wanted| !is_ours(files, folder, wanted));
        Some(Self { folder: folder.to_owned(), uses_other_compiler })
    }
}

fn manifest(files: &dyn FileSystem, folder: &Path) -> Option<Value> {
    let text = files.read(&folder.join("package.json")).ok()?;
    Some(serde_json::from_str(&text).unwrap_or_default())
}

/// Ours has the entry point that generated modules import. It is in no registry, so a project names it by a path.
fn is_ours(files: &dyn FileSystem, folder: &Path, wanted: &str) -> bool {
    match folder.ancestors().find_map(|above| manifest(files, &above.join("node_modules").join(PACKAGE))) {
        Some(installed) => !installed["exports"]["./internal"].is_null(),
        None => wanted.starts_with("file:"),
    }
}
