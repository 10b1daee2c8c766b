//! The direction of dependencies, as `docs/architecture.md` states it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::repository;

fn text_below(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| text_below(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_crate_depends_only_on_those_above_it() {
    let page = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let crates: Vec<&str> = rows.filter(|name| name.starts_with("typeshade")).collect();
    assert_eq!(crates.len(), repository().join("crates").read_dir().unwrap().count());
    for (position, name) in crates.iter().enumerate() {
        let manifest = std::fs::read_to_string(repository().join(format!("crates/{name}/Cargo.toml"))).unwrap();
        for later in &crates[position + 1..] {
            assert!(!manifest.contains(&format!("\n{later}.")), "{name} depends on {later}");
        }
    }
}

#[test]
fn no_module_of_the_analysis_imports_one_that_imports_it() {
    let mut texts: BTreeMap<String, String> = BTreeMap::new();
    for entry in repository().join("crates/typeshade-analysis/src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        texts.entry(path.file_stem().unwrap().display().to_string()).or_default().push_str(&text_below(&path));
    }
    texts.remove("lib");
    // A name from the crate's root would hide its module.
    let paths = texts.values().flat_map(|text| text.split("crate::").skip(1));
    assert!(paths.into_iter().all(|path| path.starts_with(char::is_lowercase)));

    let imports = |name: &str, other: &str| {
        name != other && ["::", ";"].iter().any(|end| texts[name].contains(&format!("crate::{other}{end}")))
    };
    let mut left: BTreeSet<&str> = texts.keys().map(String::as_str).collect();
    while let Some(&lowest) = left.iter().find(|name| left.iter().all(|other| !imports(name, other))) {
        left.remove(lowest);
    }
    assert_eq!(left, BTreeSet::new());
}
