//! `typeshade explain`.

use std::fmt::Write;

use typeshade_diagnostics::{Rule, nearest_name};

use crate::console::{self, Exit, Failure};

pub fn run(wanted: Option<&str>) -> Result<Exit, Failure> {
    let text = wanted.map_or_else(|| Ok(list()), explanation)?;
    console::write(text.as_bytes()).map(|()| Exit::Done)
}

/// The page of every rule with that name or code. `TS` may be left out.
fn explanation(wanted: &str) -> Result<String, Failure> {
    let is_wanted = |rule: &&Rule| {
        [rule.name(), rule.code(), rule.code().trim_start_matches("TS")]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(wanted))
    };
    let mut pages: Vec<&str> = Rule::ALL.iter().filter(is_wanted).map(|&rule| rule.page().trim_end()).collect();
    pages.dedup();
    if !pages.is_empty() {
        return Ok(pages.join("\n\n") + "\n");
    }
    let advice = match nearest_name(wanted, Rule::ALL.iter().map(|rule| rule.name())) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`typeshade explain` lists them".to_owned(),
    };
    Err(Failure::new(format!("no rule has the name or code `{wanted}`; {advice}")))
}

fn list() -> String {
    let width = Rule::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or_default();
    let mut text = String::new();
    for rule in Rule::ALL {
        let code = if rule.code() == rule.name() { "" } else { rule.code() };
        _ = writeln!(text, "{:width$}  {code:6}  {:7}  {}", rule.name(), rule.severity().name(), rule.summary());
    }
    text
}
