//! What the user can choose in the editor. A project's own choices are in `typeshade.toml`.

use serde::Deserialize;
use serde_json::Value as Json;

pub const SECTION: &str = "typeshade";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub type_hints: bool,
    pub parameter_hints: bool,
    pub loop_hints: bool,
    pub code_lenses: bool,
    pub step_limit: u64,
    pub timeout_seconds: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Json::Null)
    }
}

impl Settings {
    /// A value of the wrong type gives way to its default, and leaves the others in force.
    pub fn read(section: &Json) -> Self {
        Self {
            type_hints: setting(section, "/inlayHints/types", true),
            parameter_hints: setting(section, "/inlayHints/parameterNames", true),
            loop_hints: setting(section, "/inlayHints/loopVerdicts", true),
            code_lenses: setting(section, "/codeLens/enabled", true),
            step_limit: setting(section, "/run/stepLimit", 100_000_000),
            timeout_seconds: setting(section, "/run/timeoutSeconds", 60),
        }
    }
}

fn setting<'a, T: Deserialize<'a>>(section: &'a Json, path: &str, default: T) -> T {
    let read = |value| T::deserialize(value).inspect_err(|error| tracing::warn!("the setting {path}: {error}")).ok();
    section.pointer(path).and_then(read).unwrap_or(default)
}
