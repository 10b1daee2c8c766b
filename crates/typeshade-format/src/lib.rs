//! Formats TypeShade source, and proves that the program is unchanged.
//!
//! dprint does the layout. It drops decorators wherever TypeScript has none, so all of them pass through it
//! disguised as comments. The other modules mend where it differs from Prettier, or fails on a comment.

mod braces;
mod breaks;
mod comments;
mod decorators;
pub mod ignores;
mod layout;
mod numbers;
pub mod prettier;
#[cfg_attr(not(feature = "dprint"), path = "no_printer.rs")]
mod printer;
mod style;
mod verify;

use typeshade_diagnostics::{Rule, TextRange};
use typeshade_syntax::{SourceFile, on_big_stack, parse, tokens};

use crate::printer::Printer;
pub use crate::style::{FormatStyle, TrailingCommas};

/// False in a build without the feature `dprint`.
pub const HAS_FORMATTER: bool = cfg!(feature = "dprint");

/// One layout can open the way for another, as when a joined line frees the room for the next.
const MAX_PASSES: usize = 5;

/// Why a text is left as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The offset in the text of what stands in the way.
    pub at: u32,
    pub reason: String,
}

impl Refusal {
    fn new(at: u32, reason: impl Into<String>) -> Self {
        Self { at, reason: reason.into() }
    }
}

/// The formatted text, with the line ends and the byte order mark of `text`. Formatting it again changes nothing.
pub fn format(text: &str, style: FormatStyle) -> Result<String, Refusal> {
    let tree = on_big_stack(|| parse(text.into()));
    if let Some(refusal) = unreadable(&tree).or_else(|| layout::too_deep(text)) {
        return Err(refusal);
    }
    let mut leading_comments = tokens(text).take_while(|token| token.is_comment());
    if leading_comments.any(|comment| comment.range.slice(text).contains(layout::IGNORE_FILE_COMMENT)) {
        return Ok(text.to_owned());
    }
    lay_out(&tree, style).or_else(|refusal| comments::with_some_moved(&tree, style).ok_or(refusal))
}

/// Formats a text and leaves every comment where it is.
fn lay_out(tree: &SourceFile, style: FormatStyle) -> Result<String, Refusal> {
    let text = &*tree.text;
    let work = || {
        let (mark, code) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
        let code = settle(code.replace("\r\n", "\n").replace('\r', "\n"), style).map_err(|why| Refusal::new(0, why))?;
        let formatted = format!("{mark}{}", code.replace('\n', line_end(text)));
        if formatted != text {
            verify::same_program(tree, &parse(formatted.as_str().into()))?;
        }
        Ok(formatted)
    };
    // The thread is new, so a panic of dprint leaves nothing behind in its thread-local state.
    let outcome = std::thread::scope(|scope| scope.spawn(|| on_big_stack(work)).join());
    outcome.unwrap_or_else(|_| Err(Refusal::new(0, "the formatter failed on it")))
}

/// The first thing that keeps part of the text out of its tree.
fn unreadable(tree: &SourceFile) -> Option<Refusal> {
    let of_file = tree.diagnostics.iter().map(|it| (0, it));
    let of_items = tree.items.iter().flat_map(|at| at.item.diagnostics.iter().map(|it| (at.range.start, it)));
    let (origin, first) = of_file
        .chain(of_items)
        .find(|(_, it)| matches!(it.rule, Rule::Syntax | Rule::Limit | Rule::MissingDirective))?;
    Some(Refusal::new(origin + first.at.start, &first.message))
}

fn settle(mut code: String, style: FormatStyle) -> Result<String, String> {
    let printer = Printer::new(style);
    for _ in 0..MAX_PASSES {
        let (marked, marker) = breaks::mark(&code);
        let (disguised, comments) = decorators::disguise(&marked, &printer);
        let next = decorators::reveal(&printer.file(disguised)?, &comments).ok_or("a comment would be lost")?;
        let next = braces::without_added(&code, &breaks::unmark(&next, &marker));
        let next = breaks::join_what_fits(numbers::fill_lists(&next, style), style);
        if next == code {
            return Ok(code);
        }
        code = next;
    }
    Err("its layout does not settle".to_owned())
}

/// A piece of a text, and what takes its place.
type Replacement = (TextRange, String);

/// The text after replacements that do not overlap.
fn replaced(text: &str, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|(range, _)| *range);
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in replacements {
        result.extend([&text[copied..copied.max(range.start as usize)], &replacement]);
        copied = copied.max(range.end as usize);
    }
    result + &text[copied..]
}

fn line_end(text: &str) -> &'static str {
    let rest = text.find(['\n', '\r']).map_or("", |at| &text[at..]);
    ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
}
