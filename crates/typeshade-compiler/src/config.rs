//! `typeshade.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;
use typeshade_diagnostics::{Rule, Severity, TextRange, nearest_name};
use typeshade_ir::Objects;

use crate::application::Application;
use crate::file_system::{describe_io_error, is_absent};
use crate::{Encoding, FileSystem, FormatStyle, LineIndex, Position};

pub const CONFIG_FILE_NAME: &str = "typeshade.toml";

/// A tier that a project can require.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GpuTier {
    WebGpu,
    WebGl2,
}

/// Why a file gets the reference compiler's verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Portable {
    Flag,
    Setting,
    OtherCompiler,
}

impl fmt::Display for Portable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self {
            Self::Flag => "`--portable` is given",
            Self::Setting => "`typeshade.toml` sets it",
            Self::OtherCompiler => "`package.json` depends on the reference's `typeshade` package",
        };
        write!(f, "`portable` is on, because {why}: loops get the reference compiler's verdicts.")
    }
}

/// The settings that apply to a file.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The `typeshade.toml` that they come from.
    pub path: Option<PathBuf>,
    /// Why that file cannot be used. The settings are then the defaults.
    pub error: Option<ConfigError>,
    /// `None` while no file chooses.
    pub objects: Option<Objects>,
    pub require_tier: Option<GpuTier>,
    pub format: FormatStyle,
    /// Whether the file has a `[format]` table. If not, `format` holds the defaults.
    pub has_format: bool,
    pub(crate) application: Option<Arc<Application>>,
    portable: Option<bool>,
    has_portable_flag: bool,
    exclude: Option<Gitignore>,
    /// `None` turns a rule off.
    severities: FxHashMap<Rule, Option<Severity>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub path: PathBuf,
    /// With a column in UTF-16 units.
    pub position: Position,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.path.display(), self.position.line + 1, self.position.column + 1, self.message)
    }
}

impl std::error::Error for ConfigError {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    objects: Option<Objects>,
    portable: Option<bool>,
    require_tier: Option<GpuTier>,
    #[serde(default)]
    exclude: Vec<Spanned<String>>,
    format: Option<FormatStyle>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Level>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

impl Level {
    const fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Hint => Some(Severity::Hint),
            Self::Off => None,
        }
    }
}

/// Whether some findings of the rule are no errors. Only those can be given another severity.
fn is_adjustable(rule: Rule) -> bool {
    rule.severity() != Severity::Error || matches!(rule, Rule::Backend | Rule::Uniformity | Rule::ReservedName)
}

fn adjustable_rules() -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(|&rule| is_adjustable(rule))
}

type Fault = (Range<usize>, String);

impl Config {
    /// The severity of a finding that is no error, or `None` if its rule is off.
    pub fn severity(&self, rule: Rule, default: Severity) -> Option<Severity> {
        self.severities.get(&rule).copied().unwrap_or(Some(default))
    }

    /// `None` while `portable` is off.
    pub fn portable(&self) -> Option<Portable> {
        match self.portable {
            _ if self.has_portable_flag => Some(Portable::Flag),
            Some(is_on) => is_on.then_some(Portable::Setting),
            None => self.application.as_ref()?.uses_other_compiler.then_some(Portable::OtherCompiler),
        }
    }

    /// Whether `exclude` keeps the file at a canonical path out of folder searches.
    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.as_ref().is_some_and(|patterns| {
            path.strip_prefix(patterns.path())
                .is_ok_and(|inner| patterns.matched_path_or_any_parents(inner, false).is_ignore())
        })
    }

    /// The JSON schema of `typeshade.toml`.
    pub fn schema() -> Value {
        let level = |description: &str| json!({ "description": description, "$ref": "#/definitions/severity" });
        let mut rules: BTreeMap<&str, Value> = BTreeMap::new();
        for rule in adjustable_rules() {
            rules.insert(rule.name(), level(rule.summary()));
            rules.entry(rule.code()).or_insert_with(|| level("Every rule with this code."));
        }
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": CONFIG_FILE_NAME,
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "objects": {
                    "description": "Whether structs and arrays are shared, as in JavaScript, or copied.",
                    "enum": ["references", "values"],
                },
                "portable": {
                    "description": "Whether loops and spellings get the verdicts of the reference compiler.",
                    "type": "boolean",
                },
                "require-tier": {
                    "description": "A kernel function or entry that cannot run on this tier is an error.",
                    "enum": ["webgpu", "webgl2"],
                },
                "exclude": {
                    "description": "Patterns, as in .gitignore, of files that a folder search leaves out.",
                    "type": "array",
                    "items": { "type": "string" },
                },
                "format": FormatStyle::schema(),
                "rules": {
                    "description": "The severities of findings that are no errors.",
                    "type": "object",
                    "additionalProperties": false,
                    "properties": rules,
                },
            },
            "definitions": { "severity": { "enum": ["error", "warning", "info", "hint", "off"] } },
        })
    }

    fn parse(folder: &Path, text: &str) -> Result<Self, Fault> {
        let written: Written = toml::from_str(text).map_err(|error| {
            let range = error.span().unwrap_or_default();
            let found = TextRange::new(range.start as u32, range.end as u32).slice(text);
            let message = error.message().replace("unknown field", "unknown key").replace("variant", "value");
            let expected = message.split('`').skip(3).step_by(2);
            let guess = did_you_mean(found.trim_matches(['"', '\'']), expected);
            (range, format!("{message}{guess}"))
        })?;
        let mut exclude = GitignoreBuilder::new(folder);
        for pattern in &written.exclude {
            let line =
                pattern.get_ref().strip_prefix('.').filter(|it| it.starts_with('/')).unwrap_or(pattern.get_ref());
            exclude.add_line(None, line).map_err(|error| (pattern.span(), error.to_string()))?;
        }
        let mut severities = FxHashMap::default();
        // Codes sort first, so a rule's name overrides the code that it shares.
        for (key, level) in &written.rules {
            let rules = rules_named(key.get_ref()).map_err(|message| (key.span(), message))?;
            severities.extend(rules.into_iter().map(|rule| (rule, level.severity())));
        }
        Ok(Self {
            objects: written.objects,
            portable: written.portable,
            require_tier: written.require_tier,
            format: written.format.unwrap_or_default(),
            has_format: written.format.is_some(),
            exclude: Some(exclude.build().map_err(|error| (0..0, error.to_string()))?),
            severities,
            ..Self::default()
        })
    }

    /// The settings in `folder`, if it has any.
    fn read(files: &dyn FileSystem, folder: &Path) -> Option<Self> {
        let path = folder.join(CONFIG_FILE_NAME);
        let outcome = match files.read(&path) {
            Ok(text) => Self::parse(folder, &text).map_err(|(range, message)| {
                (LineIndex::new(text.into()).position(range.start as u32, Encoding::Utf16), message)
            }),
            Err(error) if is_absent(&error) => return None,
            Err(error) => Err((Position::default(), format!("cannot read the file: {}", describe_io_error(&error)))),
        };
        let config = outcome.unwrap_or_else(|(position, message)| Self {
            error: Some(ConfigError { path: path.clone(), position, message }),
            ..Self::default()
        });
        Some(Self { path: Some(path), ..config })
    }
}

fn rules_named(key: &str) -> Result<Vec<Rule>, String> {
    let matches = |rule: &Rule| rule.name() == key || rule.code() == key;
    let rules: Vec<Rule> = adjustable_rules().filter(matches).collect();
    if !rules.is_empty() {
        Ok(rules)
    } else if Rule::ALL.iter().any(matches) {
        Err(format!("`{key}` is always an error, so its severity cannot be set"))
    } else {
        Err(format!("unknown rule `{key}`{}", did_you_mean(key, adjustable_rules().map(Rule::name))))
    }
}

fn did_you_mean<'a>(found: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    nearest_name(found, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// The nearest settings of each folder that has been asked about.
#[derive(Default)]
pub(crate) struct Configs {
    by_folder: FxHashMap<PathBuf, Arc<Config>>,
    pub requires_portable: bool,
}

impl Configs {
    pub fn forget(&mut self) {
        self.by_folder.clear();
    }

    pub fn for_file(&mut self, files: &dyn FileSystem, path: &Path) -> Arc<Config> {
        let has_portable_flag = self.requires_portable;
        let Some(folder) = path.parent() else { return Arc::new(Config { has_portable_flag, ..Config::default() }) };
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let above = self.for_file(files, folder);
        let config = match (Config::read(files, folder), Application::read(files, folder)) {
            (None, None) => above,
            (own, application) => {
                let application = application.map(Arc::new).or_else(|| above.application.clone());
                Arc::new(Config { application, has_portable_flag, ..own.unwrap_or_else(|| Config::clone(&above)) })
            }
        };
        self.by_folder.insert(folder.to_owned(), config.clone());
        config
    }
}
