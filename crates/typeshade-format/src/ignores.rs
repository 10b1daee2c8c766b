//! A `typeshade-ignore` comment applies to the next line. When that line is split, the comment follows its finding.

use typeshade_diagnostics::ignores::{Silenced, comments_above};
use typeshade_diagnostics::{LineIndex, TextRange};

use crate::verify::words;
use crate::{FormatStyle, Refusal, Replacement, format, replaced};

/// A comment that is put in changes the layout around it, which may split the line again.
const MAX_ROUNDS: usize = 4;

/// A silenced finding, in terms that hold for any layout of the text.
struct Target<'a> {
    /// The position of its first word among all words.
    word: usize,
    comment: &'a str,
    /// How many lines above the comment read the same.
    repeats: usize,
}

/// Mends `formatted`, which is `source` in another layout, so that what was silenced still is.
pub fn keep_in_force(
    source: &LineIndex,
    silenced: &[Silenced],
    mut formatted: String,
    style: FormatStyle,
) -> Result<String, Refusal> {
    let Some(first) = silenced.first() else { return Ok(formatted) };
    let source_words = words(source.text());
    let target = |it: &Silenced| {
        let comment = source.line(it.comment).trim();
        let repeats = lines_that_read(source, comment).take_while(|&line| line < it.comment).count();
        Target { word: source_words.partition_point(|word| word.1 < it.at), comment, repeats }
    };
    let targets: Vec<Target<'_>> = silenced.iter().map(target).collect();
    for round in 0..MAX_ROUNDS {
        let replacements = repairs(&LineIndex::new(formatted.as_str().into()), &targets, round == 0);
        if replacements.is_empty() {
            return Ok(formatted);
        }
        formatted =
            format(&replaced(&formatted, replacements), style).map_err(|it| Refusal::new(first.at, it.reason))?;
    }
    Err(Refusal::new(first.at, "a `typeshade-ignore` comment would stop applying"))
}

fn lines_that_read(lines: &LineIndex, comment: &str) -> impl Iterator<Item = u32> {
    (0..lines.line_count()).filter(move |&line| lines.line(line).trim() == comment)
}

/// Repeats each comment above the findings that it has lost. If `may_remove`, one that has lost them all goes.
fn repairs(lines: &LineIndex, targets: &[Target<'_>], may_remove: bool) -> Vec<Replacement> {
    let words = words(lines.text());
    let (mut replacements, mut in_force, mut left) = (Vec::new(), Vec::new(), Vec::new());
    for target in targets {
        let Some(&(_, at)) = words.get(target.word) else { continue };
        if let Some(line) = comments_above(lines, at).find(|&line| lines.line(line).trim() == target.comment) {
            in_force.push(line);
            continue;
        }
        let line_start = TextRange::empty(lines.line_range(lines.line_of(at)).start);
        replacements.push((line_start, format!("{}{}", target.comment, lines.line_end())));
        left.extend(lines_that_read(lines, target.comment).nth(target.repeats).filter(|_| may_remove));
    }
    for line in left.into_iter().filter(|line| !in_force.contains(line)) {
        let whole_line = TextRange::new(lines.line_range(line).start, lines.line_range(line + 1).start);
        replacements.push((whole_line, String::new()));
    }
    replacements.sort_unstable();
    replacements.dedup();
    replacements
}
