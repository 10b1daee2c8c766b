//! The `exports` field of a `package.json`.

use serde_json::{Map, Value};

/// In order of preference, whatever order the package wrote them in.
const CONDITIONS: [&str; 3] = ["typeshade", "import", "default"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    NotNamed,
    Blocked,
    NoCondition,
    InvalidTarget,
}

/// The path inside the package that `exports` gives to `subpath`, which is `.` or starts with `./`.
pub fn lookup(exports: &Value, subpath: &str) -> Result<String, Miss> {
    match subpaths(exports) {
        Some(map) => match map.get(subpath).filter(|_| !subpath.contains('*')) {
            Some(exact) => target(exact, None),
            None => {
                let (value, matched) = best_pattern(map, subpath).ok_or(Miss::NotNamed)?;
                target(value, Some(matched))
            }
        },
        None if subpath == "." => target(exports, None),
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

fn target(value: &Value, matched: Option<&str>) -> Result<String, Miss> {
    match value {
        Value::String(text) => {
            let path = text.strip_prefix("./").ok_or(Miss::InvalidTarget)?;
            let path = matched.map_or_else(|| path.to_owned(), |matched| path.replace('*', matched));
            let leaves = |part: &str| matches!(part, "" | "." | "..") || part.eq_ignore_ascii_case("node_modules");
            if path.split(['/', '\\']).any(leaves) { Err(Miss::InvalidTarget) } else { Ok(path) }
        }
        Value::Null => Err(Miss::Blocked),
        Value::Array(choices) => {
            choices.iter().map(|choice| target(choice, matched)).reduce(Result::or).unwrap_or(Err(Miss::Blocked))
        }
        Value::Object(map) => (CONDITIONS.iter().filter_map(|condition| map.get(*condition)))
            .map(|nested| target(nested, matched))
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
        assert_eq!(lookup(exports, subpath), expected.map(str::to_owned));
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
