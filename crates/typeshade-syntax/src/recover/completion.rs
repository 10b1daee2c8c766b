//! The ways to finish a statement that breaks off at some gap.

use typeshade_diagnostics::{Diagnostic, Rule, TextRange};

use super::Repair;
use super::layout::{Layout, Open, closer};
use crate::draft::PLACEHOLDER;
use crate::scanner::{TokenKind, is_infix_word};
use crate::split::is_naming_keyword;
use crate::swc::excerpt;

/// Insertions that finish the statement before `gap`, the likeliest first.
pub(super) fn completions(layout: &Layout<'_>, gap: usize) -> Vec<Repair> {
    let open = layout.open_at(gap);
    let unclosed = unclosed(layout, &open, gap);
    // Blocks are closed after the end of the statement, and other brackets before it.
    let (inside, blocks) =
        unclosed.split_at(unclosed.iter().rposition(|it| !layout.is_block(*it)).map_or(0, |it| it + 1));
    let braces = "}".repeat(blocks.len());
    let mut texts: Vec<String> = Vec::new();
    for depth in (0..=inside.len()).rev().filter(|&depth| depth + 3 > inside.len() || depth == 0) {
        for &operand in operands(layout, gap) {
            for closers in closers(layout, &inside[..depth], gap) {
                let braces = if depth == inside.len() { braces.as_str() } else { "" };
                for ending in endings(layout, gap) {
                    let text = [operand, &closers, ending, braces].concat();
                    if !texts.contains(&text) {
                        texts.push(text);
                    }
                }
            }
        }
    }
    let repair = |text: String| {
        let mut repair = insertion(layout, gap, open.last().copied(), text);
        if let Some(brace) = blocks.first().filter(|_| repair.insertion.trim_start_matches(';') == braces) {
            let mut complaint = Diagnostic::new(Rule::Syntax, layout.range(brace.index), "this `{` is never closed");
            complaint.label(TextRange::empty(repair.at), "the `}` seems to be missing here");
            repair.complaint = Some(complaint);
        }
        repair
    };
    texts.into_iter().map(repair).collect()
}

/// Inserts `text`, and complains that its first token is missing.
pub(super) fn insertion(layout: &Layout<'_>, gap: usize, inner: Option<Open>, text: String) -> Repair {
    let at = layout.offset(gap);
    let missing = match crate::tokens(&text).next().map_or("", |token| token.range.slice(&text)) {
        "_" => describe_operand(layout, gap, inner).to_owned(),
        "\"\"" => "a path in quotes".to_owned(),
        token => format!("`{token}`"),
    };
    let (complaint, doubtful) = if layout.indent(gap).is_some() {
        let before = layout.range(gap.saturating_sub(1));
        let message = format!("expected {missing} after `{}`", excerpt(layout.word_before(gap)));
        (Diagnostic::new(Rule::Syntax, before, message), TextRange::empty(at))
    } else {
        let after = layout.range(gap);
        let message = format!("expected {missing} before `{}`", excerpt(layout.word(gap)));
        (Diagnostic::new(Rule::Syntax, after, message), TextRange::new(at, after.start))
    };
    Repair { blanks: Vec::new(), at, insertion: text, doubtful, complaint: Some(complaint) }
}

fn describe_operand(layout: &Layout<'_>, gap: usize, inner: Option<Open>) -> &'static str {
    let holds_values = |open: Open| open.mark == b'{' && !layout.is_block(open);
    let mut line = layout.line_start(gap.saturating_sub(1))..gap;
    match layout.word_before(gap) {
        word if matches!(word, "." | "?." | "@") || is_naming_keyword(word) => "a name",
        "as" | "satisfies" | "extends" | "implements" => "a type",
        _ if inner.is_some_and(|open| open.mark == b'<') => "a type",
        ":" if !inner.is_some_and(holds_values) && !line.any(|index| layout.word(index) == "?") => "a type",
        _ => "an expression",
    }
}

/// What of `open` nothing later closes, the innermost first.
fn unclosed(layout: &Layout<'_>, open: &[Open], gap: usize) -> Vec<Open> {
    let is_unclosed = |it: &Open| match it.mark {
        b'{' => layout.is_left_open(*it, gap),
        b'(' | b'[' => layout.surplus(it.mark) > 0,
        _ => true,
    };
    open.iter().rev().copied().take_while(is_unclosed).collect()
}

/// What may have to stand directly after the last token.
fn operands(layout: &Layout<'_>, gap: usize) -> &'static [&'static str] {
    let word = layout.word_before(gap);
    match word {
        "if" | "while" | "switch" => &["( _ )"],
        "for" => &["(;;)"],
        ")" | "]" | "}" | ";" | "++" | "--" | "" => &[""],
        "(" | "[" | "{" | "," | ">" | "!" | "=>" | "else" | "*" => &["", PLACEHOLDER],
        "let" | "const" | "var" | "new" | "case" => &[PLACEHOLDER],
        ":" if layout.word(layout.line_start(gap - 1)) == "case" => &[""],
        _ if is_naming_keyword(word) || is_infix_word(word) || word == "of" => &[PLACEHOLDER, ""],
        _ if layout.kind(gap - 1) == Some(TokenKind::Punctuation) => &[PLACEHOLDER],
        _ => &[""],
    }
}

/// Texts that close all of `open`. A `<` may have been a comparison, which needs no closing.
fn closers(layout: &Layout<'_>, open: &[Open], gap: usize) -> Vec<String> {
    let close = |it: &Open| match it.mark {
        b'?' => ": _ ".to_owned(),
        b'(' if layout.word_before(it.index) == "for"
            && layout.word(it.index + 1) == "const"
            && gap == it.index + 3 =>
        {
            " of _ )".to_owned()
        }
        b'(' if layout.word_before(it.index) == "for" && !(it.index..gap).any(|it| layout.word(it) == "of") => {
            ";".repeat(2usize.saturating_sub(it.semicolons as usize)) + ")"
        }
        mark => closer(mark).to_owned(),
    };
    let mut texts =
        vec![open.iter().map(close).collect(), open.iter().filter(|it| it.mark != b'<').map(close).collect()];
    texts.dedup();
    texts
}

/// What may have to follow the closed brackets. A made-up body holds a hole, so that it lacks no `return`.
fn endings(layout: &Layout<'_>, gap: usize) -> Vec<&'static str> {
    let last = gap.saturating_sub(1);
    let line = layout.line_start(last)..gap;
    let has = |words: &[&str]| line.clone().any(|index| words.contains(&layout.word(index)));
    let is_function = has(&["function", "constructor", "get", "set", "static"]);
    let Some(next_indent) = layout.indent(gap) else {
        let opener = (layout.surplus(b'{') < 0).then_some(" {");
        return opener.into_iter().chain([""]).chain(is_function.then_some("()")).chain([";", ","]).collect();
    };
    let mut endings = Vec::new();
    if layout.surplus(b'{') < 0 && (next_indent >= layout.line_indent(last) || layout.word(gap) == "}") {
        endings.extend([" {", "() {", " => {", " function _ () {"]);
    }
    let is_header = is_function || has(&["class", "interface", "enum", "namespace", "switch"]);
    // A method has no keyword, and would pass for a signature if it ended with `;`.
    if (is_header || layout.word(line.start + 1) == "(") && !matches!(layout.word(last), "{" | "}" | ";") {
        endings.push(" { _ }");
    }
    endings.extend(has(&["@"]).then_some(""));
    endings.extend(has(&["import", "export"]).then_some(" {} from \"\";"));
    endings.extend([";", "", ","]);
    endings.extend(is_header.then_some(" {}"));
    endings.extend(is_function.then_some("() { _ }"));
    endings.extend(has(&["case", "default"]).then_some(":"));
    endings.extend(has(&["type", "const"]).then_some(" = _ ;"));
    endings.extend(has(&["("]).then_some(" => _ ;"));
    if has(&["import", "export", "from"]) {
        endings.extend([" from \"\";", " \"\";", " as _ from \"\";"]);
    }
    endings
}
