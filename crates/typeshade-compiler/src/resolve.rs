//! From the specifier of an import to the path of a file.

mod aliases;
mod exports;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use smol_str::SmolStr;
use typeshade_diagnostics::nearest_name;
use typeshade_sema::stdlib;

use self::aliases::TsConfigs;
use self::exports::{Goal, Miss};
use crate::FileSystem;
use crate::file_system::{describe_io_error, is_absent, normalize};

const PACKAGES: &str = "node_modules";

#[derive(Clone)]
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
    imports: Value,
    /// `types` and `main`.
    entries: Vec<SmolStr>,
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
    ts_configs: TsConfigs,
}

/// One import, and the files around it.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub files: &'a dyn FileSystem,
    /// Unsaved text counts, which `files` does not hold.
    pub is_shader: &'a dyn Fn(&Path) -> bool,
    /// Of the importing file.
    pub folder: &'a Path,
    pub specifier: &'a str,
}

/// Whether a file of this name can change where imports lead.
pub fn steers_imports(path: &Path) -> bool {
    let name = crate::source::name(path);
    name == "package.json" || name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
}

impl Resolver {
    /// What an import names, or why it names nothing.
    ///
    /// Where Node or `tsc` would try several places, the first shader wins: a project's aliases and a package's
    /// entries are written for its hosts too.
    pub fn resolve(&mut self, import: Import<'_>) -> Result<Target, String> {
        let Import { files, folder, specifier, is_shader } = import;
        if is_relative(specifier) {
            return Ok(Target::Path(normalize(&folder.join(with_ending(specifier)))));
        }
        if let Some(target) = built_in(specifier) {
            return Ok(target);
        }
        let aliases = self.ts_configs.for_folder(files, folder).unwrap_or_default();
        if let Some(path) = aliases.candidates(specifier).into_iter().find(|path| is_shader(path)) {
            return Ok(Target::Path(path));
        }
        let found = if specifier.starts_with('#') { self.in_imports(import) } else { self.in_packages(import) };
        found.map_err(|why| match (aliases.describe_miss(specifier), &aliases.fault) {
            (Some(miss), _) => miss,
            (None, Some(fault)) => format!("{why}; {fault}"),
            (None, None) => why,
        })
    }

    fn in_imports(&mut self, import: Import<'_>) -> Result<Target, String> {
        let specifier = import.specifier;
        let Some((root, manifest)) = self.own_package(import) else {
            return Err(format!("no `package.json` above this file has `imports` that could name `{specifier}`"));
        };
        let manifest = manifest.map_err(|why| format!("cannot read the nearest `package.json`: {why}"))?;
        let goals = exports::goals(&manifest.imports, specifier).map_err(|miss| {
            let keys = manifest.imports.as_object().into_iter().flat_map(|map| map.keys());
            let guess = nearest_key(specifier, keys).map(str::to_owned);
            describe_miss(miss, "the `imports` of the nearest `package.json`", specifier, guess)
        })?;
        self.first_shader(import, root, goals)
    }

    fn in_packages(&mut self, import: Import<'_>) -> Result<Target, String> {
        let (name, subpath) = split_package(import.specifier).ok_or_else(|| not_a_specifier(import.specifier))?;
        let own = self.own_package(import).and_then(|(root, manifest)| Some((root, manifest.ok()?)));
        let itself = own.filter(|(_, manifest)| manifest.name.as_deref() == Some(name)).map(|(root, manifest)| {
            if manifest.exports.is_null() {
                return Err(format!("package `{name}` can import itself by name only through `exports`, and has none"));
            }
            self.in_package(import, root, &manifest, (name, subpath))
        });
        if let Some(Ok(Target::Path(path))) = &itself
            && (import.is_shader)(path)
        {
            return Ok(Target::Path(path.clone()));
        }
        for above in import.folder.ancestors().filter(|above| !above.ends_with(PACKAGES)) {
            let root = above.join(PACKAGES).join(name);
            if let Some(manifest) = self.manifest(import.files, &root) {
                let manifest = manifest.map_err(|why| format!("cannot read the `package.json` of `{name}`: {why}"))?;
                return self.in_package(import, &root, &manifest, (name, subpath));
            }
        }
        itself.unwrap_or_else(|| Err(missing_package(name, import.specifier)))
    }

    fn in_package(
        &mut self,
        import: Import<'_>,
        root: &Path,
        manifest: &Manifest,
        (name, subpath): (&str, Option<&str>),
    ) -> Result<Target, String> {
        if manifest.exports.is_null() {
            let subpath = subpath.ok_or_else(|| no_exports(import, root, manifest))?;
            return Ok(Target::Path(normalize(&root.join(with_ending(subpath.trim_start_matches('/'))))));
        }
        let key = subpath.map_or_else(|| ".".to_owned(), |subpath| format!("./{subpath}"));
        let goals = exports::goals(&manifest.exports, &key).map_err(|miss| {
            let keys = exports::subpaths(&manifest.exports).into_iter().flat_map(|map| map.keys());
            let guess = nearest_key(&key, keys).map(|key| format!("{name}{}", &key[1..]));
            describe_miss(miss, &format!("the `exports` of package `{name}`"), &key, guess)
        })?;
        self.first_shader(import, root, goals)
    }

    /// The first of the `goals` of the package at `root` that is a shader. With none, the first is reported.
    fn first_shader(&mut self, import: Import<'_>, root: &Path, goals: Vec<Goal>) -> Result<Target, String> {
        let mut targets = Vec::new();
        for goal in goals {
            match goal {
                Goal::File(file) => {
                    let source = file.ends_with("js").then(|| with_ending(&file));
                    let paths = [Some(file), source].into_iter().flatten();
                    targets.extend(paths.map(|path| Ok(Target::Path(normalize(&root.join(path))))));
                }
                Goal::Package(specifier) => targets.push(match built_in(&specifier) {
                    Some(target) => Ok(target),
                    None => self.in_packages(Import { folder: root, specifier: &specifier, ..import }),
                }),
            }
        }
        let is_shader = |target: &Result<Target, String>| match target {
            Ok(Target::Path(path)) => targets.len() == 1 || (import.is_shader)(path),
            other => other.is_ok(),
        };
        let chosen = targets.iter().position(is_shader).unwrap_or(0);
        targets.swap_remove(chosen)
    }

    /// The nearest `package.json` of the importing file, with its folder.
    fn own_package<'a>(&mut self, import: Import<'a>) -> Option<(&'a Path, Result<Arc<Manifest>, String>)> {
        let mut folders = import.folder.ancestors().take_while(|above| !above.ends_with(PACKAGES));
        folders.find_map(|folder| Some((folder, self.manifest(import.files, folder)?)))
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
        Arc::new(Manifest {
            name: text("name"),
            version: text("version"),
            exports: json["exports"].clone(),
            imports: json["imports"].clone(),
            entries: ["types", "main"].into_iter().filter_map(text).collect(),
        })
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

fn is_relative(specifier: &str) -> bool {
    specifier.starts_with("./") || specifier.starts_with("../")
}

fn built_in(specifier: &str) -> Option<Target> {
    stdlib::MODULES.iter().find(|(name, _)| *name == specifier).map(|(name, _)| Target::BuiltIn(name))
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

/// The dialect never follows `main`, so the message gives the specifier that names the same file.
fn no_exports(import: Import<'_>, root: &Path, manifest: &Manifest) -> String {
    let name = import.specifier;
    let entries = manifest.entries.iter().map(|entry| entry.trim_start_matches("./")).chain(["index", "index.shade"]);
    let shader = entries.map(with_ending).find(|entry| (import.is_shader)(&normalize(&root.join(entry))));
    let advice = shader.map(|entry| format!("; did you mean `{name}/{entry}`?")).unwrap_or_default();
    format!("package `{name}` has no `exports`, so an import must name one of its files{advice}")
}

fn nearest_key<'a>(key: &str, keys: impl Iterator<Item = &'a String>) -> Option<&'a str> {
    nearest_name(key, keys.map(String::as_str).filter(|key| !key.contains('*')))
}

fn describe_miss(miss: Miss, field: &str, key: &str, guess: Option<String>) -> String {
    match miss {
        Miss::NotNamed => {
            let guess = guess.map(|specifier| format!("; did you mean `{specifier}`?")).unwrap_or_default();
            format!("{field} do not name `{key}`{guess}")
        }
        Miss::Blocked => format!("{field} keep `{key}` private"),
        Miss::NoCondition => format!("{field} have no `typeshade`, `import` or `default` target for `{key}`"),
        Miss::InvalidTarget => format!("{field} map `{key}` to no path inside the package"),
    }
}

/// The end of a message, for a specifier that starts as aliases usually do.
fn no_alias(specifier: &str) -> Option<&'static str> {
    specifier.starts_with(['@', '~', '$']).then_some(", and no `paths` of a `tsconfig.json` match it")
}

fn not_a_specifier(specifier: &str) -> String {
    let no_alias = no_alias(specifier).unwrap_or_default();
    format!("`{specifier}` is neither a package name nor a path that starts with `./` or `../`{no_alias}")
}

fn missing_package(name: &str, specifier: &str) -> String {
    let no_alias = no_alias(specifier);
    if name == "typeshade" {
        let known: Vec<String> = stdlib::MODULES.iter().map(|(name, _)| format!("`{name}`")).collect();
        format!("`{specifier}` is not one of the built-in modules, {}", known.join(" and "))
    } else if no_alias.is_none() && (name.ends_with(".ts") || name.ends_with(".shade")) {
        format!("no package `{name}` is installed; a file beside this one is `./{specifier}`")
    } else {
        format!("no `node_modules` above this file holds package `{name}`{}", no_alias.unwrap_or_default())
    }
}
