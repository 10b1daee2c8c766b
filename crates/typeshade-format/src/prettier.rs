//! The style that a project's Prettier settings give a file.

use std::num::{NonZeroU8, NonZeroU16};
use std::path::Path;

use ec4rs::{ConfigParser, Properties, PropertiesSource};
use globset::GlobBuilder;
use serde::Deserialize;
use serde_json::{Map, Value};
use typeshade_syntax::{Token, tokens};

use crate::{FormatStyle, TrailingCommas};

type Object = Map<String, Value>;

/// Gives the text of a file, if there is one.
pub type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// In Prettier's order of precedence.
#[rustfmt::skip]
const FILE_NAMES: &[&str] = &[
    "package.json", "package.yaml", ".prettierrc", ".prettierrc.json", ".prettierrc.yml", ".prettierrc.yaml",
    ".prettierrc.json5", ".prettierrc.js", "prettier.config.js", ".prettierrc.ts", "prettier.config.ts",
    ".prettierrc.mjs", "prettier.config.mjs", ".prettierrc.mts", "prettier.config.mts", ".prettierrc.cjs",
    "prettier.config.cjs", ".prettierrc.cts", "prettier.config.cts", ".prettierrc.toml",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    print_width: Option<f64>,
    tab_width: Option<NonZeroU8>,
    use_tabs: Option<bool>,
    single_quote: Option<bool>,
    semi: Option<bool>,
    trailing_comma: Option<TrailingCommas>,
    bracket_spacing: Option<bool>,
    arrow_parens: Option<String>,
}

/// The style of the nearest settings above the file at `path`, or the default if there are none.
pub fn style(read: Read<'_>, path: &Path) -> Result<FormatStyle, String> {
    for folder in path.ancestors().skip(1) {
        for name in FILE_NAMES {
            let file = folder.join(name);
            let Some(text) = read(&file) else { continue };
            let unusable = |why: String| format!("cannot use the settings in {}: {why}", file.display());
            match settings(name, &text).map_err(unusable)? {
                None => {}
                Some(Value::Object(settings)) => {
                    let own = with_overrides(settings, path.strip_prefix(folder).unwrap_or(path)).map_err(unusable)?;
                    return styled(editor_config(read, path), own).map_err(unusable);
                }
                // An empty file, or what only Node.js could work out.
                Some(_) => return Ok(editor_config(read, path)),
            }
        }
    }
    Ok(FormatStyle::default())
}

/// `None` for the manifest of a package that says nothing of Prettier.
fn settings(name: &str, text: &str) -> Result<Option<Value>, String> {
    let json = |text: &str| {
        jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default()).map_err(|it| it.to_string())
    };
    let yaml = || serde_norway::from_str::<Value>(text).map_err(|error| error.to_string());
    let in_manifest = |manifest: Result<Value, String>| manifest.ok()?.get("prettier").cloned();
    Ok(match name.rsplit('.').next().unwrap_or_default() {
        _ if name == "package.json" => in_manifest(json(text)),
        _ if name == "package.yaml" => in_manifest(yaml()),
        "prettierrc" => Some(json(text).or_else(|_| yaml())?),
        "json" | "json5" => Some(json(text)?),
        "yml" | "yaml" => Some(yaml()?),
        "toml" => Some(toml::from_str(text).map_err(|error| error.message().to_owned())?),
        _ => Some(exported_literal(text).and_then(|literal| json(literal).ok()).unwrap_or_default()),
    })
}

/// The object literal that a script exports, directly or under a name.
fn exported_literal(script: &str) -> Option<&str> {
    let all: Vec<Token> = tokens(script).filter(|token| !token.is_comment()).collect();
    let words: Vec<&str> = all.iter().map(|token| token.range.slice(script)).collect();
    let mut first = words.windows(2).position(|pair| matches!(pair, ["export", "default"] | ["exports", "="]))? + 2;
    let exported = *words.get(first)?;
    if exported != "{" {
        let declaration =
            words.windows(2).position(|pair| matches!(pair, ["const" | "let", name] if *name == exported))?;
        first = declaration + words[declaration..].iter().position(|word| *word == "=")? + 1;
    }
    let mut depth = 0;
    let length = words[first..].iter().position(|word| {
        depth += i32::from(*word == "{") - i32::from(*word == "}");
        depth == 0
    })?;
    Some(all[first].range.cover(all[first + length].range).slice(script))
}

/// The options for the file at a path that is relative to the settings.
fn with_overrides(mut settings: Object, path: &Path) -> Result<Object, String> {
    let Some(Value::Array(overrides)) = settings.remove("overrides") else { return Ok(settings) };
    for entry in overrides {
        let applies = matches(&entry["files"], path)? && !matches(&entry["excludeFiles"], path)?;
        if let Some(options) = entry["options"].as_object().filter(|_| applies) {
            settings.extend(options.clone());
        }
    }
    Ok(settings)
}

/// `patterns` is one or a list. One without a `/` is about the file's name alone.
fn matches(patterns: &Value, path: &Path) -> Result<bool, String> {
    let patterns = patterns.as_array().map_or(std::slice::from_ref(patterns), Vec::as_slice);
    for pattern in patterns.iter().filter_map(Value::as_str) {
        let whole =
            if pattern.contains('/') { pattern.trim_start_matches("./").to_owned() } else { format!("**/{pattern}") };
        let glob = GlobBuilder::new(&whole).literal_separator(true).build().map_err(|error| error.to_string())?;
        if glob.compile_matcher().is_match(path) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn styled(base: FormatStyle, options: Object) -> Result<FormatStyle, String> {
    let options = Options::deserialize(Value::Object(options)).map_err(|error| error.to_string())?;
    Ok(FormatStyle {
        line_width: options.print_width.and_then(|width| NonZeroU16::new(width as u16)).unwrap_or(base.line_width),
        indent_width: options.tab_width.unwrap_or(base.indent_width),
        tabs: options.use_tabs.unwrap_or(base.tabs),
        single_quotes: options.single_quote.unwrap_or(base.single_quotes),
        semicolons: options.semi.unwrap_or(base.semicolons),
        trailing_commas: options.trailing_comma.unwrap_or(base.trailing_commas),
        bracket_spacing: options.bracket_spacing.unwrap_or(base.bracket_spacing),
        arrow_parentheses: options.arrow_parens.map_or(base.arrow_parentheses, |choice| choice != "avoid"),
    })
}

/// Prettier takes from `.editorconfig` files what its own settings leave open, and passes over their mistakes.
fn editor_config(read: Read<'_>, path: &Path) -> FormatStyle {
    let mut nearest_first = Vec::new();
    for folder in path.ancestors().skip(1) {
        let Some(text) = read(&folder.join(".editorconfig")) else { continue };
        let Ok(mut parser) = ConfigParser::new(text.as_bytes()) else { continue };
        let mut properties = Properties::new();
        _ = (&mut parser).apply_to(&mut properties, path.strip_prefix(folder).unwrap_or(path));
        nearest_first.push(properties);
        if parser.is_root {
            break;
        }
    }
    let value = |key: &str| nearest_first.iter().find_map(|it| it.get_raw_for_key(key).into_option());
    let tabs = value("indent_style").is_some_and(|style| style.eq_ignore_ascii_case("tab"));
    let width_keys = if tabs { ["tab_width", "indent_size"] } else { ["indent_size", "tab_width"] };
    let default = FormatStyle::default();
    FormatStyle {
        tabs,
        indent_width: width_keys.iter().find_map(|key| value(key)?.parse().ok()).unwrap_or(default.indent_width),
        line_width: value("max_line_length").and_then(|width| width.parse().ok()).unwrap_or(default.line_width),
        ..default
    }
}
