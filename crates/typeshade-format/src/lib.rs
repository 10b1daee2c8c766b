//! Formats TypeShade source, and proves that the program is unchanged.
//!
//! dprint does the layout. It drops decorators wherever TypeScript has none, so all of them pass through it
//! disguised as comments.

mod decorators;
mod layout;
mod numbers;
mod verify;

use std::panic::{AssertUnwindSafe, catch_unwind};

use typeshade_compiler::{FormatStyle, Rule};
use typeshade_syntax::{SourceFile, on_big_stack, parse};

use crate::layout::Printer;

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
    // The thread is new, so a panic of dprint leaves nothing behind in its thread-local state.
    on_big_stack(|| {
        let tree = parse(text.into());
        if let Some(refusal) = unreadable(&tree).or_else(|| layout::too_deep(text)) {
            return Err(refusal);
        }
        let (mark, code) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
        let code = code.replace("\r\n", "\n").replace('\r', "\n");
        let code = catch_unwind(AssertUnwindSafe(|| settle(code, style)))
            .unwrap_or_else(|_| Err("the formatter failed on it".to_owned()))
            .map_err(|reason| Refusal::new(0, reason))?;
        let formatted = format!("{mark}{}", code.replace('\n', line_end(text)));
        if formatted != text {
            verify::same_program(&tree, &parse(formatted.as_str().into()))?;
        }
        Ok(formatted)
    })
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
        let (disguised, comments) = decorators::disguise(&code, &printer);
        let next = decorators::reveal(&printer.file(disguised)?, &comments).ok_or("a comment would be lost")?;
        let next = numbers::fill_lists(&next, style);
        if next == code {
            return Ok(code);
        }
        code = next;
    }
    Err("its layout does not settle".to_owned())
}

fn line_end(text: &str) -> &'static str {
    let rest = text.find(['\n', '\r']).map_or("", |at| &text[at..]);
    ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
}
