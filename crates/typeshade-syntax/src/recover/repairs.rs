//! The edits that might mend a syntax error, the likeliest first. They add before they take away.

use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, TextRange};

use super::Repair;
use super::completion::{completions, insertion};
use super::layout::{Layout, closer};
use crate::draft::{Draft, PLACEHOLDER};
use crate::scanner::{TokenKind, ends_operand};
use crate::split::is_naming_keyword;
use crate::swc::excerpt;

/// The repair of a token that is wrong in itself, if one is behind the error that swc found at `position`.
pub(super) fn bad_token(layout: &Layout<'_>, position: u32) -> Option<Repair> {
    let error = layout.index_at(position);
    let line = layout.line_start(error)..layout.line_end(error);
    // swc notices an open comment or template only at the end of the text.
    let unterminated = (0..line.start).find(|&index| layout.kind(index) == Some(TokenKind::Unterminated));
    unterminated.into_iter().chain(line).find_map(|index| mend_token(layout, index))
}

/// Repairs for the error that swc found at `position`.
pub(super) fn candidates<'a>(layout: &'a Layout<'a>, position: u32) -> impl Iterator<Item = Repair> + 'a {
    let error = layout.index_at(position);
    let completed = gaps(layout, error).into_iter().flat_map(|gap| completions(layout, gap));
    let blanked = [error, error.wrapping_sub(1), error + 1].into_iter().filter(|&index| index < layout.end());
    (mend_unopened_brace(layout, error).into_iter())
        .chain(completed.filter(|repair| !repair.insertion.is_empty()))
        .chain(lost_tokens(layout, error))
        .chain(blanked.map(|index| blank_token(layout, index)))
        .chain(cuts(layout, error).into_iter().flat_map(|gap| cut_line(layout, gap)))
        .chain(layout.unopened_brace().map(|index| blank_token(layout, index)))
}

/// The last resort: repairs that drop the text from some line on, and close what is open there.
pub(super) fn truncations(layout: &Layout<'_>, position: u32) -> Vec<Repair> {
    let line = layout.line_start(layout.index_at(position));
    let open = layout.open_at(line);
    let blocks = open.iter().rev().filter(|it| it.mark == b'{').map(|it| it.index + 1);
    let outermost = blocks.clone().next_back();
    let truncate = |gap: usize| {
        let closers = layout.open_at(gap).into_iter().rev().filter(|it| it.is_bracket()).map(|it| closer(it.mark));
        let dropped = TextRange::new(layout.offset(gap), layout.offset(layout.end()));
        let insertion = format!("\n{PLACEHOLDER}{}", closers.collect::<String>());
        Repair { blanks: vec![dropped], at: dropped.start, insertion, doubtful: dropped, complaint: None }
    };
    let mut gaps: Vec<usize> = [line].into_iter().chain(blocks.take(1)).chain(outermost).filter(|&it| it > 0).collect();
    gaps.dedup();
    gaps.into_iter().map(truncate).collect()
}

/// Where a statement may have broken off. swc notices that only once the next lines stop making sense.
fn gaps(layout: &Layout<'_>, error: usize) -> Vec<usize> {
    let (line_start, line_end) = (layout.line_start(error), layout.line_end(error));
    let left_open = layout.gaps_left_open(line_end);
    let (earlier, later) = left_open.split_at(left_open.partition_point(|&gap| gap <= error));
    let dangles = line_start.checked_sub(1).is_some_and(|last| {
        let is_finished = layout.kind(last).is_some_and(|kind| ends_operand(kind, layout.word(last)))
            || matches!(layout.word(last), ";" | "{" | "," | ":");
        !is_finished && layout.line_indent(error) <= layout.line_indent(last)
    });
    let inner = layout.open_at(error).into_iter().rfind(|it| matches!(it.mark, b'(' | b'['));
    let all = (earlier.iter().copied().take(2))
        .chain(dangles.then_some(line_start))
        .chain([error])
        .chain(later.first().copied())
        .chain([line_end, line_start])
        .chain(inner.map(|it| layout.line_end(it.index)))
        .chain(earlier.last().copied())
        // swc blames some errors on the start of their expression.
        .chain((error + 1..line_end).filter(|&gap| lacks_operand(layout, gap)).take(1))
        .chain(is_naming_keyword(layout.word(error)).then_some(error + 1));
    let mut gaps = Vec::new();
    for gap in all.filter(|&gap| gap > 0) {
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    gaps
}

fn lacks_operand(layout: &Layout<'_>, gap: usize) -> bool {
    let before = layout.word_before(gap);
    let is_operator = layout.kind(gap - 1).is_some_and(|kind| !ends_operand(kind, before))
        && !matches!(before, "(" | "[" | "{" | "," | ";" | ">");
    is_operator && matches!(layout.word(gap), ")" | "]" | "}" | "," | ";" | "=")
}

fn mend_token(layout: &Layout<'_>, index: usize) -> Option<Repair> {
    let (word, range) = (layout.word(index), layout.range(index));
    let complain = |message: &str| Diagnostic::new(Rule::Syntax, range, message);
    let (blank, insertion, complaint) = match layout.kind(index)? {
        TokenKind::Unterminated if word.starts_with("/*") => {
            (Some(range), "", complain("this comment is never closed"))
        }
        TokenKind::Unterminated if word.starts_with(['"', '\'', '`']) => {
            (None, &word[..1], complain("this string is never closed"))
        }
        TokenKind::Unknown => {
            let letter = word.chars().next()?;
            let mut complaint = complain(&format!("unexpected character `{}`", letter.escape_debug()));
            if !letter.is_ascii() {
                complaint.help(format!("it is U+{:04X}; type it again if it was pasted", u32::from(letter)));
            }
            (Some(range), "", complaint)
        }
        TokenKind::Number if !word.starts_with("0x") => {
            let number = word.strip_suffix(['u', 'i', 'f', 'h']).filter(|it| it.parse::<f64>().is_ok())?;
            let suffix = TextRange::new(range.end - 1, range.end);
            let ty = if word.ends_with('h') { "f16".to_owned() } else { format!("{}32", &word[number.len()..]) };
            let mut complaint = complain("a number cannot have a suffix");
            complaint.help(format!("write `{number}`, which takes its type from its use, or `{ty}({number})`"));
            if !word.ends_with('h') {
                let cast = format!("{ty}({number})");
                complaint.fix(Fix::suggestion(format!("Write `{cast}`"), vec![Edit::new(range, cast)]));
            }
            let title = "Remove the suffix, and let its use decide the type";
            complaint.fix(Fix::suggestion(title, vec![Edit::new(suffix, "")]));
            (Some(suffix), "", complaint)
        }
        TokenKind::Punctuation if word == "@" && layout.word(index + 1) == "in" => {
            let mark = range.cover(layout.range(index + 1));
            let mut complaint = Diagnostic::new(Rule::Syntax, mark, "there is no `@in`");
            complaint.help("remove it: a parameter with no mark is an input");
            (Some(mark), "", complaint)
        }
        _ => return None,
    };
    let (blanks, insertion) = (Vec::from_iter(blank), insertion.to_owned());
    Some(Repair { blanks, at: range.end, insertion, doubtful: range, complaint: Some(complaint) })
}

/// For a `}` too many: a `{` on the line that its indentation points to, or else its removal.
fn mend_unopened_brace(layout: &Layout<'_>, error: usize) -> Vec<Repair> {
    let Some(brace) = layout.unopened_brace() else { return Vec::new() };
    let header = layout
        .indent(brace)
        .and_then(|own| (0..brace).rfind(|&gap| layout.indent(gap).is_some_and(|indent| indent <= own)));
    let gap = header.map(|header| layout.line_end(header)).filter(|&gap| layout.word_before(gap) != "{");
    // An earlier mistake has its turn first.
    if header.unwrap_or(brace) > layout.line_end(error) {
        return Vec::new();
    }
    let opened = gap.filter(|&gap| gap < brace || !matches!(layout.word_before(gap), ";" | "}"));
    let opened = opened.map(|gap| completions(layout, gap)).unwrap_or_default();
    let mut repairs: Vec<Repair> = opened.into_iter().filter(|repair| repair.insertion.ends_with('{')).collect();
    if repairs.is_empty() && error >= brace {
        repairs.push(blank_token(layout, brace));
    }
    repairs
}

/// One token put back before the token at which swc stopped.
fn lost_tokens<'a>(layout: &'a Layout<'a>, error: usize) -> impl Iterator<Item = Repair> + 'a {
    let tokens = [PLACEHOLDER, "(", "=", ":", " => ", "[", "{", "}", "<", " from ", " of ", " function "];
    let is_wanted = move |token: &&str| match token.as_bytes()[0] {
        mark @ (b'(' | b'[' | b'{') => layout.surplus(mark) < 0,
        b'}' => layout.surplus(b'{') > 0,
        _ => true,
    };
    let tokens = tokens.into_iter().filter(is_wanted).filter(move |_| error > 0);
    tokens.map(move |token| insertion(layout, error, None, token.to_owned()))
}

fn blank_token(layout: &Layout<'_>, index: usize) -> Repair {
    let range = layout.range(index);
    let complaint = Diagnostic::new(Rule::Syntax, range, format!("unexpected `{}`", excerpt(layout.word(index))));
    Repair { blanks: vec![range], at: range.end, insertion: String::new(), doubtful: range, complaint: Some(complaint) }
}

/// Gaps from which to drop the rest of a line, for the line of the error and the one above. What a line declares is
/// given up last, since each use of it would be reported.
fn cuts(layout: &Layout<'_>, error: usize) -> Vec<usize> {
    let line = |index: usize| {
        let start = layout.line_start(index);
        let value = (start..index).find(|&it| matches!(layout.word(it), "=" | "(")).map(|it| it + 1);
        let name = (start..index).find(|&it| matches!(layout.word(it), "let" | "const")).map(|it| it + 2);
        value.into_iter().chain(name).chain([start])
    };
    let above = layout.line_start(error).checked_sub(1);
    let mut gaps: Vec<usize> = [error].into_iter().chain(line(error)).chain(above.into_iter().flat_map(line)).collect();
    gaps.retain(|&gap| gap < layout.end());
    gaps.dedup();
    gaps
}

/// Repairs that drop a line from `gap` on, except for the braces that pair with those of other lines.
fn cut_line(layout: &Layout<'_>, gap: usize) -> Vec<Repair> {
    let end = layout.line_end(gap);
    let mut kept: Vec<usize> = Vec::new();
    for index in (gap..end).filter(|&index| matches!(layout.word(index), "{" | "}")) {
        if layout.word(index) == "{" || kept.pop_if(|last| layout.word(*last) == "{").is_none() {
            kept.push(index);
        }
    }
    let dropped = layout.range(gap).cover(layout.range(end - 1));
    let ranges = || kept.iter().map(|&index| layout.range(index));
    let starts = [dropped.start].into_iter().chain(ranges().map(|it| it.end));
    let ends = ranges().map(|it| it.start).chain([dropped.end]);
    let blanks: Vec<TextRange> = starts.zip(ends).map(|(start, end)| TextRange::new(start, end)).collect();
    let cut = |at: u32, insertion: String| {
        let doubtful = TextRange::new(at, dropped.end);
        Repair { blanks: blanks.clone(), at, insertion, doubtful, complaint: None }
    };
    if layout.indent(gap).is_some() {
        let fillers = ["_ ;", "", "_ ()", "function _ ()"];
        return fillers.map(|filler| cut(dropped.start, filler.to_owned())).into();
    }
    // What is dropped may have held the closers, so the completions are worked out on the text without it.
    let mut shortened = Draft::new(layout.text());
    blanks.iter().for_each(|&range| shortened.blank(range));
    let shortened = Layout::new(shortened.text());
    completions(&shortened, gap).into_iter().take(8).map(|it| cut(it.at, it.insertion)).collect()
}
