//! The specifier of an import, and the names between its braces.

use typeshade_sema::scope::{self, Space};
use typeshade_syntax::{TokenKind, tokens};

use super::Completion;
use super::list::{List, Rank, Usage};
use crate::imports::sources;
use crate::item::unquoted;
use crate::specifiers::{escaped, without_ending};
use crate::{Definition, Kind, brackets};

pub(super) fn specifiers(list: &mut List<'_>) {
    let cursor = list.cursor;
    let quote = cursor.text.as_bytes()[cursor.range.start as usize - 1].into();
    // A file that exports what the import names is the likeliest.
    let listed: Vec<&str> =
        (2..).map(|places| cursor.word(places)).take_while(|it| !matches!(*it, "" | "{" | "*")).collect();
    for source in sources(cursor.snapshot, cursor.file) {
        let has_listed = !source.exports(cursor.snapshot, |name| listed.contains(&name)).is_empty();
        let rank = if has_listed { Rank::Near } else { Rank::Declared };
        list.add(rank, Completion::new(escaped(&source.specifier, quote), Kind::Module));
    }
}

/// Returns whether the cursor is between the braces of an import or an export list.
pub(super) fn imported_names(list: &mut List<'_>) -> bool {
    let cursor = list.cursor;
    let Some(&open) = brackets::unclosed(&cursor.before, cursor.text).last() else { return false };
    let places = cursor.before.len() - open;
    let keyword = cursor.word(places + if cursor.word(places + 1) == "type" { 2 } else { 1 });
    if cursor.word(places) != "{" || !matches!(keyword, "import" | "export") {
        return false;
    }
    if !matches!(cursor.word(1), "{" | "," | "type") {
        return true;
    }
    let after = cursor.after();
    let mut rest = tokens(after).filter(|token| !token.is_comment());
    let later = rest.by_ref().map(|token| token.range.slice(after)).take_while(|&word| word != "}");
    let listed: Vec<&str> = (1..places).map(|places| cursor.word(places)).chain(later).collect();
    let has_from = rest.next().is_some_and(|token| token.range.slice(after) == "from");
    match rest.next().filter(|token| has_from && token.kind == TokenKind::String) {
        Some(string) => exports_of(list, unquoted(after, string.range).slice(after), &listed),
        None if keyword == "export" => {
            let in_space = |space| scope::visible(cursor.snapshot.db(), cursor.file, None, space);
            let own: std::collections::BTreeMap<_, _> =
                [Space::Type, Space::Value].into_iter().flat_map(in_space).collect();
            for (name, symbol) in own.iter().filter(|(name, _)| !listed.contains(&name.as_str())) {
                if let Some(definition) = Definition::of_symbol(symbol) {
                    list.add_definition(cursor.snapshot, Rank::Declared, name, &definition, Usage::Mention);
                }
            }
        }
        None => {}
    }
    true
}

/// An import that names nothing yet is not resolved, so its file is found by its specifier.
fn exports_of(list: &mut List<'_>, specifier: &str, listed: &[&str]) {
    let snapshot = list.cursor.snapshot;
    let sources = sources(snapshot, list.cursor.file);
    let source = sources.iter().find(|source| without_ending(&source.specifier) == without_ending(specifier));
    for export in source.into_iter().flat_map(|source| source.exports(snapshot, |name| !listed.contains(&name))) {
        let rank = if export.spaces.is_empty() { Rank::Rare } else { Rank::Declared };
        let item = Completion::new(export.name, export.kind);
        list.add(rank, Completion { detail: export.detail, documentation: export.documentation, ..item });
    }
}
