//! What can be folded: brackets, the clauses of a `switch`, comments, imports and `// #region`s.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_syntax::ast::StmtKind;
use typeshade_syntax::{Token, TokenKind, tokens};

use crate::brackets;
use crate::item::{ItemView, specifier};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    /// It hides the lines after that of its start, up to and with that of its end. A closing bracket stays visible.
    pub range: TextRange,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Imports,
    Region,
}

/// In source order, with at most one that starts on a line.
pub fn folding_ranges(snapshot: &Snapshot, file: FileId) -> Vec<Fold> {
    let text = snapshot.text(file);
    let views: Vec<ItemView<'_>> = ItemView::all(snapshot, file).collect();
    let mut folds = comment_folds(text);
    let is_import = |view: &ItemView<'_>| view.item.decls.values().any(|decl| specifier(decl).is_some());
    for run in views.chunk_by(|a, b| is_import(a) && is_import(b)).filter(|run| run.len() > 1) {
        folds.push(Fold { range: run[0].range.cover(run[run.len() - 1].range), kind: FoldKind::Imports });
    }
    for view in views {
        let code = view.code();
        for (open, close) in brackets::pairs(&code, text) {
            let range = TextRange::new(code[open].range.start, previous_line_end(text, code[close].range.start));
            folds.push(Fold { range, kind: FoldKind::Code });
        }
        for stmt in view.item.stmts.values() {
            let StmtKind::Switch { cases, .. } = &stmt.kind else { continue };
            for case in cases {
                let last =
                    case.body.last().map(|&last| &view.item[last]).filter(|it| !matches!(it.kind, StmtKind::Block(_)));
                folds.extend(
                    last.map(|last| Fold { range: view.place(case.head.cover(last.range)), kind: FoldKind::Code }),
                );
            }
        }
    }
    folds.retain(|fold| fold.range.slice(text).contains(LINE_ENDS));
    folds.sort_by_key(|fold| (fold.range.start, std::cmp::Reverse(fold.range.end)));
    folds.dedup_by(|next, kept| !TextRange::new(kept.range.start, next.range.start).slice(text).contains(LINE_ENDS));
    folds
}

fn previous_line_end(text: &str, offset: u32) -> u32 {
    let before = &text[..offset as usize];
    before.rfind(LINE_ENDS).map_or(0, |end| end - usize::from(before[..=end].ends_with("\r\n"))) as u32
}

fn comment_folds(text: &str) -> Vec<Fold> {
    let marker = |token: &Token| {
        let word = token.range.slice(text).strip_prefix("//")?.split_whitespace().next()?;
        matches!(word, "#region" | "#endregion").then_some(word)
    };
    let is_plain_line = |it: &Token| it.kind == TokenKind::LineComment && it.indent.is_some() && marker(it).is_none();
    let continues = |a: &Token, b: &Token| {
        let between = TextRange::new(a.range.end, b.range.start).slice(text);
        is_plain_line(a) && is_plain_line(b) && between.trim().is_empty() && between.matches('\n').count() <= 1
    };
    let comments: Vec<Token> = tokens(text).filter(|token| token.is_comment()).collect();
    let (mut folds, mut regions) = (Vec::new(), Vec::new());
    for run in comments.chunk_by(continues) {
        let range = run[0].range.cover(run[run.len() - 1].range);
        match marker(&run[0]) {
            Some("#region") => regions.push(range),
            Some(_) => {
                folds.extend(regions.pop().map(|start| Fold { range: start.cover(range), kind: FoldKind::Region }))
            }
            None => folds.push(Fold { range, kind: FoldKind::Comment }),
        }
    }
    folds
}
