//! `// typeshade-ignore RULE` comments.

use crate::{Diagnostic, LineIndex, Location};

pub const IGNORE: &str = "typeshade-ignore";

/// A finding that an ignore comment keeps from being shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Silenced {
    /// The offset at which the finding starts.
    pub at: u32,
    /// The line of the comment, from 0.
    pub comment: u32,
}

/// The comment directly above the finding that names its rule or its code.
pub fn silencing(lines: &LineIndex, finding: &Diagnostic<Location>) -> Option<Silenced> {
    let at = finding.at.range.start;
    let names_it = |&line: &u32| {
        let comment = lines.line(line).trim().strip_prefix("//").unwrap_or_default();
        let mut names = comment.trim_start().strip_prefix(IGNORE).into_iter().flat_map(ignored_names);
        names.any(|name| name == finding.rule.name() || name == finding.rule.code())
    };
    comments_above(lines, at).find(names_it).map(|comment| Silenced { at, comment })
}

/// The lines on which an ignore comment applies to the code at this offset.
pub fn comments_above(lines: &LineIndex, at: u32) -> impl Iterator<Item = u32> {
    let above = (0..lines.line_of(at)).rev().filter(|&line| !is_only_decorators(lines.line(line).trim()));
    above.take_while(|&line| lines.line(line).trim().starts_with("//"))
}

/// The words up to the reason, which follows `:` or ` --`.
fn ignored_names(rest: &str) -> impl Iterator<Item = &str> {
    let list = rest.trim_start_matches(':').split(':').next().unwrap_or_default();
    list.split([' ', '\t', ',']).take_while(|word| !word.starts_with("--"))
}

fn is_only_decorators(line: &str) -> bool {
    let mut depth = 0;
    let mut outside = line.to_owned();
    outside.retain(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    line.starts_with('@') && outside.split_whitespace().all(|word| word.starts_with('@'))
}
