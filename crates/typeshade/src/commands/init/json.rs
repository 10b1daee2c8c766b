//! Adds to `package.json` and `tsconfig.json`, and keeps their comments and their layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value as Json;

use crate::console::Failure;

const STARTER: &str = include_str!("../../../../../examples/particles/package.json");

const SHADERS: &str = "**/*.shade.ts";
const VIEW_SUFFIX: &str = ".typeshade";

fn parse(name: &str, text: &str) -> Result<(CstRootNode, CstObject), Failure> {
    let root = CstRootNode::parse(text, &ParseOptions::default());
    let root = root.map_err(|error| Failure::new(format!("`{name}` is not valid JSON: {error}")))?;
    let object = root.object_value_or_create().ok_or_else(|| Failure::new(format!("`{name}` must hold an object")))?;
    Ok((root, object))
}

fn text_of(object: &CstObject, name: &str) -> Option<String> {
    object.get(name)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn holds(list: &CstArray, wanted: &str) -> bool {
    list.elements().iter().filter_map(|it| it.as_string_lit()?.decoded_value().ok()).any(|it| it == wanted)
}

/// Tells whether the key was missing.
fn add(object: &CstObject, name: &str, value: impl Into<CstInputValue>) -> bool {
    let is_missing = object.get(name).is_none();
    if is_missing {
        object.append(name, value.into());
    }
    is_missing
}

pub struct Manifest {
    root: CstRootNode,
    object: CstObject,
}

impl Manifest {
    pub fn read(text: Option<&str>) -> Result<Self, Failure> {
        let (root, object) = parse("package.json", text.unwrap_or("{\n  \"private\": true\n}\n"))?;
        Ok(Self { root, object })
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    pub fn depends_on(&self, package: &str) -> bool {
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        lists.into_iter().any(|list| self.object.object_value(list).is_some_and(|list| list.get(package).is_some()))
    }

    pub fn has_script(&self, name: &str) -> bool {
        self.script(name).is_some()
    }

    fn script(&self, name: &str) -> Option<String> {
        text_of(&self.object.object_value("scripts")?, name)
    }

    /// Tells whether it has added a package.
    pub fn complete(&self, is_new: bool) -> bool {
        let starter: Json = serde_json::from_str(STARTER).expect("the example's manifest is JSON");
        let listed = |list: &str| starter[list].as_object().into_iter().flatten().filter(|_| is_new);
        let missing: Vec<_> = listed("devDependencies").filter(|(name, _)| !self.depends_on(name)).collect();
        for (name, version) in &missing {
            add(&self.object.object_value_or_set("devDependencies"), name, version.as_str().unwrap_or_default());
        }
        if is_new {
            add(&self.object, "type", "module");
            // `npm init` writes a test that only fails.
            if self.script("test").is_some_and(|test| test.contains("no test specified")) {
                self.object.object_value_or_set("scripts").get("test").into_iter().for_each(|test| test.remove());
            }
        }
        for (name, script) in listed("scripts") {
            add(&self.object.object_value_or_set("scripts"), name, script.as_str().unwrap_or_default());
        }
        // Git ignores the views, and `tsc` runs before the plugin can write them.
        if self.script("build").is_some_and(|build| build.contains("tsc") && !build.contains("typeshade sync")) {
            add(&self.object.object_value_or_set("scripts"), "prebuild", "typeshade sync --if-any");
        }
        !missing.is_empty()
    }
}

/// The text in which `tsc` reads each shader's view in its place, and what is left to the user.
pub fn with_view_settings(
    name: &str,
    text: &str,
    read: &dyn Fn(&str) -> Option<String>,
) -> Result<(String, Vec<String>), Failure> {
    let (root, object) = parse(name, text)?;
    let options = object.object_value_or_set("compilerOptions");
    // A list here replaces the base's, and adds nothing to it.
    let base = text_of(&object, "extends").and_then(|path| read(&path).or_else(|| read(&format!("{path}.json"))));
    let is_inherited = |key: &str| base.as_ref().is_some_and(|base| base.contains(&format!("\"{key}\"")));
    let mut left = Vec::new();

    match options.array_value("moduleSuffixes") {
        Some(suffixes) if holds(&suffixes, VIEW_SUFFIX) => {}
        Some(suffixes) => _ = suffixes.insert(0, VIEW_SUFFIX.into()),
        None if is_inherited("moduleSuffixes") => left.push(("moduleSuffixes", VIEW_SUFFIX)),
        None => _ = add(&options, "moduleSuffixes", vec![VIEW_SUFFIX, ""]),
    }
    // It is an error in a project that emits.
    if options.get("noEmit").and_then(|it| it.value()?.as_boolean_lit()).is_some_and(|it| it.value()) {
        add(&options, "allowImportingTsExtensions", true);
    }
    match object.array_value("exclude") {
        Some(excluded) if holds(&excluded, SHADERS) => {}
        Some(excluded) => _ = excluded.append(SHADERS.into()),
        None if is_inherited("exclude") => left.push(("exclude", SHADERS)),
        None => {
            let by_default = ["node_modules".to_owned()].into_iter().chain(text_of(&options, "outDir"));
            add(&object, "exclude", Vec::from_iter(by_default.chain([SHADERS.to_owned()])));
        }
    }
    left.retain(|(_, entry)| base.as_ref().is_none_or(|base| !base.contains(entry)));
    let task = |(key, entry)| format!("in the file that `{name}` extends, put \"{entry}\" first in `{key}`");
    Ok((root.to_string(), left.into_iter().map(task).collect()))
}
