//! Moves the comments that dprint fails on, such as one between `enum` and its name, to the nearest place that it takes.

use std::ops::Range;

use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{Decorator, PlacedItem, StmtKind};
use typeshade_syntax::{SourceFile, Token, TokenKind, on_big_stack, parse, tokens};

use crate::{FormatStyle, Replacement, lay_out, line_end, replaced, verify};

/// The removal of a comment, and its insertion elsewhere.
type Move = [Replacement; 2];

/// Formats a text with as few of its comments moved as that takes.
pub fn with_some_moved(tree: &SourceFile, style: FormatStyle) -> Option<String> {
    let moves = moves(tree);
    if moves.is_empty() {
        return None;
    }
    let attempt = |is_moved: &[bool]| {
        let chosen = moves.iter().zip(is_moved).filter(|(_, is_moved)| **is_moved);
        let text = replaced(&tree.text, chosen.flat_map(|(it, _)| it.clone()).collect());
        let moved = on_big_stack(|| parse(text.as_str().into()));
        verify::same_code(tree, &moved).and_then(|()| lay_out(&moved, style)).ok()
    };
    let mut is_moved = vec![true; moves.len()];
    let mut formatted = attempt(&is_moved)?;
    let halves = |run: Range<usize>| {
        let middle = run.start.midpoint(run.end);
        if run.len() > 1 { vec![run.start..middle, middle..run.end] } else { Vec::new() }
    };
    let mut to_put_back = halves(0..moves.len());
    while let Some(run) = to_put_back.pop() {
        let mut fewer = is_moved.clone();
        fewer[run.clone()].fill(false);
        match attempt(&fewer) {
            Some(text) => (is_moved, formatted) = (fewer, text),
            None => to_put_back.extend(halves(run)),
        }
    }
    Some(formatted)
}

/// One for each comment in the middle of a statement, a member or a parameter.
fn moves(tree: &SourceFile) -> Vec<Move> {
    let text = &*tree.text;
    let all: Vec<Token> = tokens(text).collect();
    let holders: Vec<TextRange> = tree.items.iter().flat_map(holders).collect();
    let find_move = |(index, comment): (usize, &Token)| {
        let next = all[index..].iter().find(|token| !token.is_comment())?.range;
        if next.slice(text) == "}" || holders.iter().any(|holder| holder.start == next.start) {
            return None;
        }
        let holder =
            holders.iter().filter(|holder| holder.contains(comment.range)).min_by_key(|holder| holder.len())?;
        let at = if next.slice(text) == "," { next.end } else { holder.start };
        Some([removal(text, *comment), insertion(text, *comment, at, next.slice(text) == ",")])
    };
    all.iter().enumerate().filter(|(_, token)| token.is_comment()).filter_map(find_move).collect()
}

/// What a comment can stand above.
fn holders(placed: &PlacedItem) -> Vec<TextRange> {
    let item = &placed.item;
    let decorated =
        |range: TextRange, decorators: &[Decorator]| decorators.iter().fold(range, |all, it| all.cover(it.range));
    let members = item.decls.values().filter(|decl| decl.parent.is_some());
    let mut ranges: Vec<TextRange> = members.map(|decl| decorated(decl.range, &decl.decorators)).collect();
    let params = item.functions.values().flat_map(|function| &function.params);
    ranges.extend(params.map(|param| decorated(param.range, &param.decorators)));
    for stmt in item.stmts.values() {
        match &stmt.kind {
            StmtKind::Block(list) => ranges.extend(list.iter().map(|&inner| item[inner].range)),
            StmtKind::Switch { cases, .. } => {
                ranges.extend(cases.iter().map(|case| case.head));
                ranges.extend(cases.iter().flat_map(|case| &case.body).map(|&inner| item[inner].range));
            }
            _ => {}
        }
    }
    ranges.into_iter().map(|range| range.shifted(placed.range.start)).chain([placed.range]).collect()
}

/// A line break stays wherever there was one, since it may end a statement.
fn removal(text: &str, comment: Token) -> Replacement {
    let start = text[..comment.range.start as usize].trim_end().len() as u32;
    let range = TextRange::new(start, comment.range.end);
    let rest = match comment.kind {
        TokenKind::LineComment => "",
        _ if range.slice(text).contains(['\n', '\r']) => line_end(text),
        _ => " ",
    };
    (range, rest.to_owned())
}

fn insertion(text: &str, comment: Token, at: u32, is_trailing: bool) -> Replacement {
    let (before, after) = text.split_at(at as usize);
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let ends_line = after.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
    let opening = match (is_trailing, starts_line) {
        (true, _) => " ",
        (false, true) => "",
        (false, false) => line_end(text),
    };
    let closing = if ends_line { "" } else { line_end(text) };
    (TextRange::empty(at), [opening, comment.range.slice(text), closing].concat())
}
