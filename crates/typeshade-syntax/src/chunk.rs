//! Parses one chunk: a run of top-level statements, usually a single one.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, ItemKey, TextRange};

use crate::ast::{Decl, DeclKind, Item, Modifiers, Name};
use crate::convert::{self, SpecialNames};
use crate::draft::Draft;
use crate::recover::{self, Reading};
use crate::scanner::{TokenKind, tokens};
use crate::split::{is_declaration_keyword, is_naming_keyword};
use crate::{gauge, swc};

/// What a chunk holds. Its ranges count from the start of the chunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Content {
    pub statements: Vec<Statement>,
    pub diagnostics: Vec<Diagnostic<TextRange>>,
    /// The special names that it calls, whose meaning depends on what the file declares.
    pub calls: SpecialNames,
    /// Those of `calls` that it took the file to declare.
    pub assumes: SpecialNames,
    pub declares: SpecialNames,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    pub range: TextRange,
    pub kind: StatementKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum StatementKind {
    Directive,
    /// `function` is the name of a function declaration. One with no body is a signature.
    Item {
        item: Arc<Item>,
        /// Its key, unless an item above has taken that.
        key: ItemKey,
        function: Option<SmolStr>,
        is_signature: bool,
    },
}

impl StatementKind {
    pub(crate) fn item(item: Item, function: Option<SmolStr>, is_signature: bool) -> Self {
        Self::Item { key: ItemKey(first_key(&item)), item: Arc::new(item), function, is_signature }
    }
}

fn first_key(item: &Item) -> u32 {
    let first = item.roots.first().map(|&root| &item[root]);
    // A declaration keeps its key while it is too broken to be read.
    let kind = first.map(|decl| match decl.kind {
        DeclKind::Import { .. } => 1,
        DeclKind::ExportList { .. } | DeclKind::ExportAll { .. } => 2,
        DeclKind::Enable => 3,
        _ => 0,
    });
    FxBuildHasher.hash_one((kind, first.map(|decl| decl.name.text.as_str()))) as u32
}

pub(crate) fn parse(text: &str, needs_gauge: bool, declared: SpecialNames) -> Content {
    if needs_gauge && let Some(excess) = gauge::excess(text) {
        let statements = Vec::from_iter(stand_in(text));
        return Content { statements, diagnostics: vec![excess], ..Content::default() };
    }
    let mut reading = Reading { draft: Draft::new(text), tree: None, diagnostics: Vec::new(), broken: Vec::new() };
    match swc::parse(reading.draft.text()) {
        Ok(tree) => reading.tree = Some(tree),
        Err(error) => recover::repair(&mut reading, text, error),
    }
    let Reading { draft, tree, mut diagnostics, mut broken } = reading;
    let tree = tree.unwrap_or(swc::Tree { statements: Vec::new(), errors: Vec::new() });
    for error in tree.errors {
        let error = error.map(|range| draft.original_range(range));
        if !broken.iter().any(|range| range.touches(error.at.start)) {
            broken.push(error.at);
            diagnostics.push(error);
        }
    }
    let (mut statements, calls) = convert::statements(&draft, &tree.statements, &broken, declared);
    let items = || {
        statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Item { item, .. } => Some(&**item),
            StatementKind::Directive => None,
        })
    };
    let declares = items().fold(SpecialNames::default(), |all, item| all | SpecialNames::declared_at_top(item));
    if !diagnostics.is_empty()
        && items().all(|item| item.roots.is_empty())
        && let Some(statement) = stand_in(text)
    {
        statements.retain(|earlier| earlier.range.end <= statement.range.start);
        statements.push(statement);
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.at);
    Content { statements, diagnostics, calls, assumes: calls & declared, declares }
}

/// An item that binds the name of a declaration that could not be read, so that its uses report nothing.
fn stand_in(text: &str) -> Option<Statement> {
    let mut code = tokens(text).filter(|token| !token.is_comment());
    let first = code.find(|token| is_declaration_keyword(token.range.slice(text)))?;
    let range = TextRange::new(first.range.start, text.trim_end().len() as u32);
    let opening = first.range.slice(text);
    let mut is_named = is_naming_keyword(opening);
    let mut item = Item { broken: vec![TextRange::new(0, range.len())], ..Item::default() };
    for token in code {
        let word = token.range.slice(text);
        if is_declaration_keyword(word) {
            is_named |= is_naming_keyword(word);
            continue;
        }
        if token.kind == TokenKind::Word && (is_named || opening == "import") && !matches!(word, "as" | "from") {
            let at = TextRange::new(token.range.start - range.start, token.range.end - range.start);
            item.roots.push(item.decls.alloc(Decl {
                name: Name { text: word.into(), range: at },
                range: TextRange::new(0, range.len()),
                parent: None,
                modifiers: Modifiers { is_exported: opening == "export", ..Modifiers::default() },
                decorators: Vec::new(),
                exprs: 0..0,
                kind: DeclKind::Refused,
            }));
        }
        if opening != "import" || word == "from" {
            break;
        }
    }
    Some(Statement { range, kind: StatementKind::item(item, None, false) })
}
