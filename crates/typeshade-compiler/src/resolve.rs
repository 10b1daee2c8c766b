//! From the specifier of an import to the path of a file.

mod exports;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use smol_str::SmolStr;
use typeshade_diagnostics::nearest_name;
use typeshade_sema::stdlib;

use self::exports::Miss;
use crate::FileSystem;
use crate::file_system::{describe_io_error, is_absent, normalize};

const PACKAGES: &str = "node_modules";

pub enum Target {
    /// Absolute and normal, though it may pass through links or name nothing.
    Path(PathBuf),
    /// By its specifier.
    BuiltIn(&'static str),
}

struct Manifest {
    name: Option<SmolStr>,
    version: Option<SmolStr>,
    exports: Value,
}

/// Where a file is in an installed package.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    name: SmolStr,
    version: SmolStr,
    inner: PathBuf,
}

/// Remembers what it has read, so it is replaced when files change.
#[derive(Default)]
pub struct Resolver {
    /// By the package's folder. `None` where there is no `package.json`.
    manifests: FxHashMap<PathBuf, Option<Result<Arc<Manifest>, String>>>,
    first_copies: FxHashMap<Identity, PathBuf>,
}

impl Resolver {
    /// What `specifier` names in a file of `folder`, or why it names nothing.
    pub fn resolve(&mut self, files: &dyn FileSystem, folder: &Path, specifier: &str) -> Result<Target, String> {
        if specifier.starts_with("./") || specifier.starts_with("../") {
            return Ok(Target::Path(normalize(&folder.join(with_ending(specifier)))));
        }
        if let Some((name, _)) = stdlib::MODULES.iter().find(|(name, _)| *name == specifier) {
            return Ok(Target::BuiltIn(name));
        }
        let (name, subpath) = split_package(specifier).ok_or_else(|| not_a_specifier(specifier))?;
        for above in folder.ancestors().filter(|above| !above.ends_with(PACKAGES)) {
            let root = above.join(PACKAGES).join(name);
            if let Some(manifest) = self.manifest(files, &root) {
                let manifest = manifest.map_err(|why| format!("cannot read the `package.json` of `{name}`: {why}"))?;
                return Ok(Target::Path(normalize(&root.join(path_in_package(name, &manifest, subpath)?))));
            }
        }
        Err(missing_package(name, specifier))
    }

    /// The name of the installed package that holds the file at a canonical path.
    pub fn package_name(&mut self, files: &dyn FileSystem, path: &Path) -> Option<SmolStr> {
        let (root, manifest) = self.package_of(files, path)?;
        manifest.name.clone().or_else(|| Some(root.file_name()?.to_string_lossy().into()))
    }

    /// The path that stands for all installed copies of the file at a canonical path.
    pub fn first_copy(&mut self, files: &dyn FileSystem, path: PathBuf) -> PathBuf {
        let identity = self.package_of(files, &path).and_then(|(root, manifest)| {
            let inner = path.strip_prefix(root).ok()?.to_owned();
            Some(Identity { name: manifest.name.clone()?, version: manifest.version.clone()?, inner })
        });
        match identity.filter(|_| files.canonicalize(&path).is_ok()) {
            Some(identity) => self.first_copies.entry(identity).or_insert(path).clone(),
            None => path,
        }
    }

    /// The outermost folder with a `package.json` between the last `node_modules` and the file.
    fn package_of<'a>(&mut self, files: &dyn FileSystem, path: &'a Path) -> Option<(&'a Path, Arc<Manifest>)> {
        let depth = path.ancestors().position(|above| above.ends_with(PACKAGES))?;
        let mut folders = (1..depth).rev().filter_map(|up| path.ancestors().nth(up));
        folders.find_map(|folder| Some((folder, self.manifest(files, folder)?.ok()?)))
    }

    fn manifest(&mut self, files: &dyn FileSystem, folder: &Path) -> Option<Result<Arc<Manifest>, String>> {
        self.manifests.entry(folder.to_owned()).or_insert_with(|| read_manifest(files, folder)).clone()
    }
}

fn read_manifest(files: &dyn FileSystem, folder: &Path) -> Option<Result<Arc<Manifest>, String>> {
    let json = match files.read(&folder.join("package.json")) {
        Ok(text) => serde_json::from_str::<Value>(&text).map_err(|error| error.to_string()),
        Err(error) if is_absent(&error) => return None,
        Err(error) => Err(describe_io_error(&error)),
    };
    Some(json.map(|json| {
        let text = |key: &str| json[key].as_str().map(SmolStr::from);
        Arc::new(Manifest { name: text("name"), version: text("version"), exports: json["exports"].clone() })
    }))
}

/// For a relative specifier whose file at `path` is missing, the end of a message that names the shader beside it.
pub fn guess(files: &dyn FileSystem, specifier: &str, path: &Path) -> Option<String> {
    let written = with_ending(specifier);
    let (written, stem) = (written.strip_suffix(".ts")?, path.to_str()?.strip_suffix(".ts")?);
    let exists = |ending: &&str| files.read(Path::new(&format!("{stem}{ending}"))).is_ok();
    let ending = [".shade.ts", "/index.shade.ts"].into_iter().filter(|_| specifier.starts_with('.')).find(exists)?;
    Some(format!("; did you mean `{written}{ending}`?"))
}

fn with_ending(path: &str) -> String {
    let stem = [".ts", ".js", ".mjs"].iter().find_map(|ending| path.strip_suffix(ending));
    format!("{}.ts", stem.unwrap_or(path))
}

/// The package's name, and what follows the `/` after it.
fn split_package(specifier: &str) -> Option<(&str, Option<&str>)> {
    let parts_in_name = if specifier.starts_with('@') { 2 } else { 1 };
    let (name, subpath) = match specifier.match_indices('/').nth(parts_in_name - 1) {
        Some((at, _)) => (&specifier[..at], Some(&specifier[at + 1..])),
        None => (specifier, None),
    };
    let is_word = |part: &str| !part.is_empty() && !part.starts_with(['.', '#']) && !part.contains(['\\', '%', ':']);
    let words = name.strip_prefix('@').unwrap_or(name).split('/');
    (words.clone().count() == parts_in_name && words.clone().all(is_word)).then_some((name, subpath))
}

fn path_in_package(name: &str, manifest: &Manifest, subpath: Option<&str>) -> Result<String, String> {
    if manifest.exports.is_null() {
        let file = subpath.map(|subpath| with_ending(subpath.trim_start_matches('/')));
        return file
            .ok_or_else(|| format!("package `{name}` has no `exports`, so an import must name one of its files"));
    }
    let key = subpath.map_or_else(|| ".".to_owned(), |subpath| format!("./{subpath}"));
    exports::lookup(&manifest.exports, &key).map_err(|miss| match miss {
        Miss::NotNamed => {
            let keys = exports::subpaths(&manifest.exports).into_iter().flat_map(|map| map.keys());
            let guess = nearest_name(&key, keys.map(String::as_str).filter(|key| !key.contains('*')));
            let guess = guess.map(|key| format!("; did you mean `{name}{}`?", &key[1..])).unwrap_or_default();
            format!("the `exports` of package `{name}` do not name `{key}`{guess}")
        }
        Miss::Blocked => format!("the `exports` of package `{name}` keep `{key}` private"),
        Miss::NoCondition => {
            format!("the `exports` of package `{name}` have no `typeshade`, `import` or `default` target for `{key}`")
        }
        Miss::InvalidTarget => format!("the `exports` of package `{name}` map `{key}` to no path inside the package"),
    })
}

fn not_a_specifier(specifier: &str) -> String {
    if specifier.starts_with('#') {
        format!("`{specifier}` cannot be imported: the `imports` of a `package.json` are not followed")
    } else {
        format!("`{specifier}` is neither a package name nor a path that starts with `./` or `../`")
    }
}

fn missing_package(name: &str, specifier: &str) -> String {
    if name == "typeshade" {
        let known: Vec<String> = stdlib::MODULES.iter().map(|(name, _)| format!("`{name}`")).collect();
        format!("`{specifier}` is not one of the built-in modules, {}", known.join(" and "))
    } else if name.ends_with(".ts") || name.ends_with(".shade") {
        format!("no package `{name}` is installed; a file beside this one is `./{specifier}`")
    } else {
        format!("no `node_modules` above this file holds package `{name}`")
    }
}
