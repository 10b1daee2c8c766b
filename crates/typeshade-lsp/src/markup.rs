//! Markdown for the clients that render it, and plain text for the others.

use tower_lsp::lsp_types::{Documentation, MarkupContent, MarkupKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    Markdown,
    #[default]
    PlainText,
}

impl Format {
    pub fn content(self, markdown: String) -> MarkupContent {
        match self {
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
            Self::PlainText => MarkupContent { kind: MarkupKind::PlainText, value: plain_text(&markdown) },
        }
    }

    pub fn documentation(self, markdown: String) -> Documentation {
        match self {
            Self::Markdown => Documentation::MarkupContent(self.content(markdown)),
            Self::PlainText => Documentation::String(plain_text(&markdown)),
        }
    }
}

/// Drops the marks that we write and that read badly: fences, rules, bold, and the frame of a table.
fn plain_text(markdown: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut fence: Option<&str> = None;
    for line in markdown.lines() {
        let backticks = &line[..line.len() - line.trim_start_matches('`').len()];
        match fence {
            Some(opening) if line == opening => fence = None,
            Some(_) => lines.push(line.to_owned()),
            None if backticks.len() >= 3 => fence = Some(backticks),
            None if line.contains("--") && line.chars().all(|letter| "-|: ".contains(letter)) => {}
            None if line.is_empty() && lines.last().is_none_or(String::is_empty) => {}
            None => lines.push(without_bold(&without_frame(line))),
        }
    }
    lines.join("\n")
}

/// The cells of a row are padded already, so its columns stay in line.
fn without_frame(line: &str) -> String {
    match line.strip_prefix("| ") {
        Some(row) => row.replace(" | ", "  ").replace("\\|", "|"),
        None => line.to_owned(),
    }
}

/// A `**` in code, or with no partner, or with a space after it, is the operator.
fn without_bold(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, marked)) = rest.split_once("**")
        && let Some((bold, after)) = marked.split_once("**")
        && before.matches('`').count() % 2 == 0
        && bold.starts_with(char::is_alphabetic)
        && !before.ends_with(char::is_alphanumeric)
    {
        plain.extend([before, bold]);
        rest = after;
    }
    plain + rest
}
