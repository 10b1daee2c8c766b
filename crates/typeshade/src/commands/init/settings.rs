//! Writes the two choices that every project should make in `typeshade.toml`.

use typeshade_compiler::{CONFIG_FILE_NAME, CheckOptions, Rule};

use super::{Plan, line_end};
use crate::args::Verdicts;
use crate::console::Failure;
use crate::workspace::Workspace;

/// Each is written as it is in effect, so that no shader changes its meaning.
pub(super) fn add(plan: &mut Plan) -> Result<(), Failure> {
    let mut workspace = Workspace::new(std::slice::from_ref(&plan.folder), Verdicts::default());
    let folder = workspace.project.canonical_path(&plan.folder);
    let own = plan.read(CONFIG_FILE_NAME)?;
    // A file here would hide the one above, with all its settings.
    if own.is_none() && folder.ancestors().any(|above| above.join(CONFIG_FILE_NAME).exists()) {
        return Ok(());
    }
    let text = own.unwrap_or_default();
    let known: toml::Table = text.parse().map_err(|error| Failure::new(format!("`{CONFIG_FILE_NAME}`: {error}")))?;
    let mut lines = Vec::new();
    if !known.contains_key("portable") {
        let is_portable = workspace.project.config_at(&folder.join("any.shade.ts")).portable().is_some();
        lines.push(
            "# With true, only the loops and spellings that the reference compiler accepts run on a GPU.".to_owned(),
        );
        lines.push(format!("portable = {is_portable}"));
    }
    if !known.contains_key("objects") {
        let found = workspace.find();
        workspace.load(&found);
        let findings = workspace.project.check(&workspace.roots, &CheckOptions::default()).findings;
        if findings.iter().any(|finding| finding.rule == Rule::WrittenForCopies) {
            plan.left
                .push("choose `objects`, since a shader may count on copies: `typeshade check` shows where".to_owned());
        } else {
            lines
                .push(r#"# With "values", structs and arrays are copied, and not shared as in JavaScript."#.to_owned());
            lines.push(r#"objects = "references""#.to_owned());
        }
    }
    let added: String = lines.into_iter().map(|line| line + line_end(&text)).collect();
    plan.set(CONFIG_FILE_NAME, added + text.as_str())
}
