//! The `exports` and `imports` fields of a `package.json`.

use serde_json::{Map, Value};

/// In order of preference, whatever order the package wrote them in.
const FOR_CODE: &[&str] = &["typeshade", "import", "default"];

/// A package that ships built JavaScript may give the shader itself as its types.
const FOR_TYPES: &[&str] = &["typeshade", "types", "import", "default"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A path inside the package.
    File(String),
    /// A specifier of another package, which only `imports` may give.
    Package(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    NotNamed,
    Blocked,
    NoCondition,
    InvalidTarget,
}

/// What a field gives to `key`, best first. A key of `exports` is `.` or starts with `./`, and one of `imports`
/// starts with `#`.
pub fn goals(field: &Value, key: &str) -> Result<Vec<Goal>, Miss> {
    match (lookup(field, key, FOR_CODE), lookup(field, key, FOR_TYPES)) {
        (Ok(code), Ok(types)) if code != types => Ok(vec![code, types]),
        (Ok(only), _) | (Err(Miss::NoCondition), Ok(only)) => Ok(vec![only]),
        (Err(miss), _) => Err(miss),
    }
}

/// What is the same throughout the walk of one entry.
#[derive(Clone, Copy)]
struct Search<'a> {
    conditions: &'a [&'a str],
    /// What the key's `*` stands for.
    matched: Option<&'a str>,
    allows_packages: bool,
}

fn lookup(field: &Value, key: &str, conditions: &[&str]) -> Result<Goal, Miss> {
    let is_import = key.starts_with('#');
    let search = Search { conditions, matched: None, allows_packages: is_import };
    match if is_import { field.as_object() } else { subpaths(field) } {
        Some(map) => match map.get(key).filter(|_| !key.contains('*')) {
            Some(exact) => target(exact, search),
            None => {
                let (value, matched) = best_pattern(map, key).ok_or(Miss::NotNamed)?;
                target(value, Search { matched: Some(matched), ..search })
            }
        },
        None if key == "." => target(field, search),
        None => Err(Miss::NotNamed),
    }
}

/// `exports` as a map from subpaths, unless it is the target of `.` alone.
pub fn subpaths(exports: &Value) -> Option<&Map<String, Value>> {
    exports.as_object().filter(|map| map.keys().all(|key| key.starts_with('.')))
}

fn best_pattern<'a>(map: &'a Map<String, Value>, subpath: &'a str) -> Option<(&'a Value, &'a str)> {
    let matches = map.iter().filter_map(|(key, value)| {
        let (before, after) = key.split_once('*').filter(|(_, after)| !after.contains('*'))?;
        let matched = subpath.strip_prefix(before)?.strip_suffix(after).filter(|matched| !matched.is_empty())?;
        Some(((before.len(), key.len()), (value, matched)))
    });
    matches.max_by_key(|(specificity, _)| *specificity).map(|(_, found)| found)
}

fn target(value: &Value, search: Search<'_>) -> Result<Goal, Miss> {
    let filled = |text: &str| search.matched.map_or_else(|| text.to_owned(), |matched| text.replace('*', matched));
    match value {
        Value::String(text) if search.allows_packages && !text.starts_with(['.', '/', '#']) => {
            Ok(Goal::Package(filled(text)))
        }
        Value::String(text) => {
            let path = filled(text.strip_prefix("./").ok_or(Miss::InvalidTarget)?);
            let leaves = |part: &str| matches!(part, "" | "." | "..") || part.eq_ignore_ascii_case("node_modules");
            if path.split(['/', '\\']).any(leaves) { Err(Miss::InvalidTarget) } else { Ok(Goal::File(path)) }
        }
        Value::Null => Err(Miss::Blocked),
        Value::Array(choices) => {
            choices.iter().map(|choice| target(choice, search)).reduce(Result::or).unwrap_or(Err(Miss::Blocked))
        }
        Value::Object(map) => (search.conditions.iter().filter_map(|condition| map.get(*condition)))
            .map(|nested| target(nested, search))
            .find(|outcome| *outcome != Err(Miss::NoCondition))
            .unwrap_or(Err(Miss::NoCondition)),
        _ => Err(Miss::InvalidTarget),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(exports: &Value, subpath: &str, expected: Result<&str, Miss>) {
        assert_eq!(lookup(exports, subpath, FOR_CODE), expected.map(|path| Goal::File(path.to_owned())));
    }

    #[test]
    fn a_bare_target_stands_for_the_package_itself() {
        for exports in
            [json!("./a.ts"), json!(["a.ts", null, "./a.ts"]), json!({ "node": "./b.ts", "import": "./a.ts" })]
        {
            check(&exports, ".", Ok("a.ts"));
            check(&exports, "./a.ts", Err(Miss::NotNamed));
        }
    }

    #[test]
    fn conditions_go_by_preference_and_nest() {
        check(&json!({ "default": "./d.js", "import": "./i.js", "typeshade": "./t.ts" }), ".", Ok("t.ts"));
        check(&json!({ "import": { "default": "./d.js", "typeshade": "./t.ts" } }), ".", Ok("t.ts"));
        check(&json!({ "typeshade": { "browser": "./b.ts" }, "default": "./d.ts" }), ".", Ok("d.ts"));
        check(&json!({ "typeshade": null, "default": "./d.ts" }), ".", Err(Miss::Blocked));
        check(&json!({ "require": "./r.js" }), ".", Err(Miss::NoCondition));
    }

    #[test]
    fn the_most_specific_key_wins() {
        let exports = json!({
            "./*": "./all/*.ts", "./noise/*": "./noise/*/*.ts", "./noise/*.gpu": "./gpu/*.ts",
            "./noise/white": "./white.ts", "./own/*": null, "./*/*": "./two.ts",
        });
        check(&exports, "./a/b", Ok("all/a/b.ts"));
        check(&exports, "./noise/pink", Ok("noise/pink/pink.ts"));
        check(&exports, "./noise/pink.gpu", Ok("gpu/pink.ts"));
        check(&exports, "./noise/white", Ok("white.ts"));
        check(&exports, "./own/x", Err(Miss::Blocked));
        check(&exports, ".", Err(Miss::NotNamed));
    }

    #[test]
    fn a_target_stays_inside_its_package() {
        for target in ["a.ts", "../a.ts", "./x/../a.ts", "././a.ts", ".//a.ts", "./node_modules/a.ts"] {
            check(&json!(target), ".", Err(Miss::InvalidTarget));
        }
        check(&json!({ "./*": "./gpu/*" }), "./../../a.ts", Err(Miss::InvalidTarget));
    }
}
