//! The author's text around a piece of core IR, for fixes that keep its layout.

use std::ops::Deref;

use typeshade_analysis::phrases::quote;
use typeshade_diagnostics::{SourceText, Span, TextRange};
use typeshade_ir::Expr;

use crate::context::Context;

/// A kernel function with its source. Only reports have one.
pub struct Text<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a dyn SourceText,
}

impl<'a> Deref for Text<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.context
    }
}

impl<'a> Text<'a> {
    pub fn text(&self, span: Span) -> &'a str {
        self.source.text(span)
    }

    pub fn quote(&self, span: Span) -> String {
        quote(self.source, span)
    }

    /// The text from the end of `first` to the start of `second`.
    pub fn between(&self, first: Span, second: Span) -> &'a str {
        self.text(first.with_range(TextRange::new(first.range.end, second.range.start)))
    }

    /// An expression as the operand of any operator. Its span leaves out the parentheses around it.
    pub fn operand(&self, expr: &Expr) -> String {
        let text = self.text(expr.origin);
        let mut depth = 0;
        let is_primary = text.chars().all(|letter| {
            let is_inside = depth > 0;
            depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
            is_inside || letter.is_alphanumeric() || matches!(letter, '_' | '$' | '.' | '(' | '[')
        });
        if is_primary { text.to_owned() } else { format!("({text})") }
    }

    /// What stands before `span` on its line.
    pub fn line_before(&self, span: Span) -> &'a str {
        let before = self.text(span.with_range(TextRange::new(0, span.range.start)));
        before.rsplit('\n').next().unwrap_or_default()
    }

    pub fn indentation(&self, span: Span) -> &'a str {
        let line = self.line_before(span);
        &line[..line.len() - line.trim_start().len()]
    }

    /// A statement with the space before it, and with its line if it starts one.
    pub fn with_leading_space(&self, span: Span) -> Span {
        let before = self.text(span.with_range(TextRange::new(0, span.range.start)));
        let rest = before.trim_end_matches([' ', '\t']);
        let line_above = rest.strip_suffix('\n').map(|it| it.trim_end_matches('\r'));
        // Without its line end, a comment above would swallow what follows the statement.
        let is_alone = self.after(span).lines().next().is_some_and(|it| it.trim().is_empty());
        let start = line_above.filter(|_| is_alone).unwrap_or(if line_above.is_some() { before } else { rest });
        span.with_range(TextRange::new(start.len() as u32, span.range.end))
    }

    /// Whether a declaration that the function can see has this name.
    pub fn is_taken(&self, name: &str) -> bool {
        self.source.declares(self.function.origin, name)
    }

    /// How the function can call `min` or `max`, if the program's own names leave a way.
    pub fn math_function(&self, name: &str) -> Option<String> {
        if !self.is_taken(name) {
            return Some(name.to_owned());
        }
        (!self.is_taken("Math")).then(|| format!("Math.{name}"))
    }

    /// The function's text after `span`.
    pub fn after(&self, span: Span) -> &'a str {
        self.between(span, self.function.extent.end())
    }
}

pub fn has_comment(text: &str) -> bool {
    text.contains("//") || text.contains("/*")
}

/// The names and numbers of `text`, outside its line comments.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$')))
}

/// Whether `name` is one of the [`words`] of `text`.
pub fn has_word(text: &str, name: &str) -> bool {
    text.contains(name) && words(text).any(|word| word == name)
}
