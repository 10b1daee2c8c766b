//! The `paths` and the `baseUrl` of a `tsconfig.json`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{PACKAGES, is_relative, with_ending};
use crate::FileSystem;
use crate::file_system::{describe_io_error, is_absent, normalize};
use crate::source::name;

const FILE_NAMES: [&str; 2] = ["tsconfig.json", "jsconfig.json"];

/// Stands for the folder of the outermost file of an `extends` chain.
const CONFIG_DIR: &str = "${configDir}";

/// What a `tsconfig.json` and those that it extends say about specifiers.
#[derive(Clone, Default)]
pub struct Aliases {
    /// The outermost file.
    file: PathBuf,
    /// Each of these comes with the folder of the file that sets it.
    base_url: Option<(PathBuf, String)>,
    paths: Option<(PathBuf, Map<String, Value>)>,
    references: Vec<PathBuf>,
    /// Why a file of the chain cannot be used. The others still count.
    pub fault: Option<String>,
}

impl Aliases {
    /// Where `specifier` may lead, in the order in which `tsc` looks.
    pub fn candidates(&self, specifier: &str) -> Vec<PathBuf> {
        match self.best_match(specifier) {
            Some((_, targets)) => targets,
            None => Vec::from_iter(self.base().map(|base| self.path(&base, &with_ending(specifier)))),
        }
    }

    /// Why `specifier` is an alias of no shader. `None` if it matches no pattern, or only the one for everything.
    pub fn describe_miss(&self, specifier: &str) -> Option<String> {
        let (_, targets) = self.best_match(specifier).filter(|(pattern, _)| *pattern != "*")?;
        let shown = |path: &PathBuf| {
            let inner = path.strip_prefix(self.folder()).unwrap_or(path);
            format!("`{}`", inner.display()).replace('\\', "/")
        };
        let targets = targets.iter().map(shown).reduce(|all, next| format!("{all} or {next}"))?;
        Some(format!("the `paths` of `{}` map `{specifier}` to {targets}, and no shader is there", name(&self.file)))
    }

    /// An exact key wins, and then the pattern with the longest text before its `*`.
    fn best_match(&self, specifier: &str) -> Option<(&str, Vec<PathBuf>)> {
        let (folder, paths) = self.paths.as_ref()?;
        let matches = paths.iter().filter_map(|(key, targets)| match key.split_once('*') {
            None => (key == specifier).then_some((usize::MAX, key, "", targets)),
            Some((before, after)) => {
                Some((before.len(), key, specifier.strip_prefix(before)?.strip_suffix(after)?, targets))
            }
        });
        let (_, key, matched, targets) = matches.rev().max_by_key(|(specificity, ..)| *specificity)?;
        let base = self.base().unwrap_or_else(|| folder.clone());
        let path = |target: &str| self.path(&base, &with_ending(&target.replacen('*', matched, 1)));
        Some((key, strings(targets).map(path).collect()))
    }

    fn base(&self) -> Option<PathBuf> {
        self.base_url.as_ref().map(|(folder, written)| self.path(folder, written))
    }

    fn path(&self, base: &Path, written: &str) -> PathBuf {
        normalize(&match written.strip_prefix(CONFIG_DIR) {
            Some(rest) => self.folder().join(rest.trim_start_matches('/')),
            None => base.join(written),
        })
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    fn is_empty(&self) -> bool {
        self.base_url.is_none() && self.paths.is_none()
    }
}

/// The files that have been read. `None` where there is none.
#[derive(Default)]
pub struct TsConfigs(FxHashMap<PathBuf, Option<Arc<Aliases>>>);

impl TsConfigs {
    /// Those of the nearest `tsconfig.json`, whatever it includes: a host's leaves the shaders out. One that sets
    /// none may refer to one that does, as in Vite's templates.
    pub fn for_folder(&mut self, files: &dyn FileSystem, folder: &Path) -> Option<Arc<Aliases>> {
        if folder.ancestors().any(|above| above.ends_with(PACKAGES)) {
            return None;
        }
        let mut places = folder.ancestors().flat_map(|above| FILE_NAMES.map(|name| above.join(name)));
        let nearest = places.find_map(|path| self.load(files, &path))?;
        if !nearest.is_empty() {
            return Some(nearest);
        }
        let mut referred = nearest.references.iter().filter_map(|path| self.load(files, path));
        let applies = |other: &Arc<Aliases>| !other.is_empty() && folder.starts_with(other.folder());
        referred.find(applies).or_else(|| Some(nearest.clone()))
    }

    fn load(&mut self, files: &dyn FileSystem, path: &Path) -> Option<Arc<Aliases>> {
        if let Some(known) = self.0.get(path) {
            return known.clone();
        }
        // A file that extends itself finds nothing there.
        self.0.insert(path.to_owned(), None);
        let json = match files.read(path) {
            Ok(text) => jsonc_parser::parse_to_serde_value(&text, &Default::default()).map_err(|it| it.to_string()),
            Err(error) if is_absent(&error) => return None,
            Err(error) => Err(describe_io_error(&error)),
        };
        let aliases = match json {
            Ok(json) => self.interpret(files, path.parent()?, &json),
            Err(why) => {
                Aliases { fault: Some(format!("`{}` cannot be read: {why}", name(path))), ..Aliases::default() }
            }
        };
        let aliases = Arc::new(Aliases { file: path.to_owned(), ..aliases });
        self.0.insert(path.to_owned(), Some(aliases.clone()));
        Some(aliases)
    }

    fn interpret(&mut self, files: &dyn FileSystem, folder: &Path, json: &Value) -> Aliases {
        let mut aliases = Aliases::default();
        for written in strings(&json["extends"]) {
            if let Some(base) = extended(files, folder, written).and_then(|path| self.load(files, &path)) {
                aliases.base_url = base.base_url.clone().or(aliases.base_url);
                aliases.paths = base.paths.clone().or(aliases.paths);
                aliases.fault = base.fault.clone().or(aliases.fault);
            }
        }
        let options = &json["compilerOptions"];
        if let Some(base_url) = options.get("baseUrl") {
            aliases.base_url = base_url.as_str().map(|written| (folder.to_owned(), written.to_owned()));
        }
        if let Some(paths) = options.get("paths") {
            aliases.paths = paths.as_object().map(|paths| (folder.to_owned(), paths.clone()));
        }
        for written in json["references"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str()) {
            let path = normalize(&folder.join(written));
            aliases.references.push(if written.ends_with(".json") { path } else { path.join(FILE_NAMES[0]) });
        }
        aliases
    }
}

/// The file that an `extends` in `folder` names.
fn extended(files: &dyn FileSystem, folder: &Path, written: &str) -> Option<PathBuf> {
    let starts: Vec<PathBuf> = match is_relative(written) || Path::new(written).is_absolute() {
        true => vec![folder.to_owned()],
        false => folder.ancestors().map(|above| above.join(PACKAGES)).collect(),
    };
    let forms = [written.to_owned(), format!("{written}.json"), format!("{written}/{}", FILE_NAMES[0])];
    let mut paths = starts.iter().flat_map(|start| forms.iter().map(|form| normalize(&start.join(form))));
    files.canonicalize(&paths.find(|path| files.read(path).is_ok())?).ok()
}

/// A string, or those of a list.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}
