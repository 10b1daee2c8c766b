//! The `[format]` table of `typeshade.toml`.

use std::num::{NonZeroU8, NonZeroU16};

use serde::Deserialize;
use serde_json::{Value, json};

/// How the formatter lays code out. The defaults are Prettier's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct FormatStyle {
    pub line_width: NonZeroU16,
    pub indent_width: NonZeroU8,
    pub tabs: bool,
    pub single_quotes: bool,
    pub semicolons: bool,
    pub trailing_commas: TrailingCommas,
    pub bracket_spacing: bool,
    pub arrow_parentheses: bool,
}

/// Which lists of several lines end with a comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrailingCommas {
    All,
    /// All but arguments and parameters.
    Es5,
    None,
}

impl Default for FormatStyle {
    fn default() -> Self {
        let (line_width, indent_width) = const { (NonZeroU16::new(80).unwrap(), NonZeroU8::new(2).unwrap()) };
        Self {
            line_width,
            indent_width,
            tabs: false,
            single_quotes: false,
            semicolons: true,
            trailing_commas: TrailingCommas::All,
            bracket_spacing: true,
            arrow_parentheses: true,
        }
    }
}

impl FormatStyle {
    pub fn schema() -> Value {
        let width =
            |about: &str, most: u16| json!({ "description": about, "type": "integer", "minimum": 1, "maximum": most });
        let switch = |about: &str| json!({ "description": about, "type": "boolean" });
        json!({
            "description": "The style of `typeshade fmt`.",
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "line-width": width("The column at which lines are broken.", u16::MAX),
                "indent-width": width("The width of one level of indentation.", u8::MAX.into()),
                "tabs": switch("Whether to indent with tabs."),
                "single-quotes": switch("Whether strings prefer single quotes."),
                "semicolons": switch("Whether statements end with a semicolon."),
                "trailing-commas": {
                    "description": "Which lists of several lines end with a comma. `es5` leaves out arguments and parameters.",
                    "enum": ["all", "es5", "none"],
                },
                "bracket-spacing": switch("Whether there are spaces inside the braces of `{ x: 1 }`."),
                "arrow-parentheses": switch("Whether the one parameter of an arrow function has parentheses."),
            },
        })
    }
}
