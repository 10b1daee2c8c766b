//! The steps by which a selection grows.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_syntax::ast::{ExprKind, Item, Property};
use typeshade_syntax::{TokenKind, tokens};

use crate::brackets;
use crate::item::{ItemView, unquoted};

/// The ranges around an offset, each inside the next. The last is the whole file.
pub fn selection_ranges(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<TextRange> {
    let text = snapshot.text(file);
    let mut ranges = vec![TextRange::new(0, text.len() as u32)];
    let touching = tokens(text).take_while(|token| token.range.start <= offset).filter(|it| it.range.touches(offset));
    let token = touching.max_by_key(|token| token.kind != TokenKind::Punctuation);
    let core = token.map_or(TextRange::empty(offset), |token| token.range);
    if let Some(view) = ItemView::at(snapshot, file, offset) {
        ranges.extend(node_ranges(view.item).into_iter().map(|range| view.place(range)));
        let code = view.code();
        for (open, close) in brackets::pairs(&code, text) {
            ranges.push(code[open].range.cover(code[close].range));
            ranges.extend((open + 1 < close).then(|| code[open + 1].range.cover(code[close - 1].range)));
        }
        ranges.push(view.range);
    }
    ranges.retain(|range| range.contains(core));
    ranges.extend([core, unquoted(text, core)].into_iter().filter(|range| !range.is_empty() && range.touches(offset)));
    ranges.sort_by_key(|range| range.len());
    ranges.dedup_by(|outer, inner| outer == inner || !outer.contains(*inner));
    ranges
}

fn node_ranges(item: &Item) -> Vec<TextRange> {
    let mut ranges: Vec<TextRange> = item.stmts.values().map(|stmt| stmt.range).collect();
    ranges.extend(item.types.values().map(|ty| ty.range));
    ranges.extend(item.patterns.values().map(|pattern| pattern.range));
    for expr in item.exprs.values() {
        ranges.push(expr.range);
        if let ExprKind::Object(properties) = &expr.kind {
            ranges.extend(properties.iter().filter_map(|property| match property {
                Property::Named { key, value } => Some(key.range.cover(item[*value].range)),
                _ => None,
            }));
        }
    }
    for decl in item.decls.values() {
        ranges.extend(decl.decorators.iter().map(|decorator| decorator.range).chain([decl.range]));
    }
    for function in item.functions.values() {
        for param in &function.params {
            ranges.extend(param.decorators.iter().map(|decorator| decorator.range).chain([param.range]));
        }
    }
    ranges
}
