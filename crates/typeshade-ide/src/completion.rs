//! What could be written at the cursor.
//!
//! Half-typed code says little about itself, so a copy of the file is read in which a made-up name stands at the
//! cursor. The node that this name becomes tells what is wanted there, and the typed IR around it which type.

mod attributes;
mod expected;
mod list;
mod members;
mod names;
mod paths;
mod place;
mod templates;

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Edit, FileId, Location, TextRange};
use typeshade_sema::Ty;
use typeshade_syntax::ast::ExprKind;
use typeshade_syntax::{Token, TokenKind, tokens};

use self::list::{List, Rank};
use self::place::Place;
use crate::Kind;
use crate::item::{ItemView, unquoted};

/// Ends the word at the cursor, so that it is no keyword, no declared name and not empty.
const PLACEHOLDER: &str = "$cursor$";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What each item replaces: the word, or the inside of the string, that holds the cursor.
    pub range: TextRange,
    /// What an item replaces when the editor inserts: a word only up to the cursor, but still a whole string.
    pub insert_range: TextRange,
    /// Best first. The editor filters them by their labels.
    pub items: Vec<Completion>,
    /// Whether typing more may bring other items, so that the editor must ask again.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// Also the text to insert, when there is no snippet or the editor takes none.
    pub label: String,
    pub kind: Kind,
    /// The type of a value, or the parameters and the result of a function.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// The text to insert, in the snippet syntax of LSP. An item of [`Kind::Snippet`] is nothing without it.
    pub snippet: Option<String>,
    /// Whether the snippet leaves the cursor among a call's arguments, where signature help is wanted.
    pub opens_call: bool,
    /// The specifier of the file that `edits` import it from.
    pub source: Option<String>,
    /// Edits elsewhere in the file.
    pub edits: Vec<Edit<Location>>,
    pub is_deprecated: bool,
}

/// What the text alone says about the cursor.
struct Cursor<'a> {
    snapshot: &'a Snapshot,
    file: FileId,
    text: &'a str,
    /// The word, or the inside of the string.
    range: TextRange,
    /// The part of it before the cursor.
    prefix: &'a str,
    /// The tokens before it, back to the end of the previous item.
    before: Vec<Token>,
}

/// The characters `.`, `@`, `"`, `'` and `/` should trigger it.
pub fn completions(snapshot: &Snapshot, file: FileId, offset: u32) -> Completions {
    let text = snapshot.text(file);
    let mut before: Vec<Token> = tokens(text).take_while(|token| token.range.start <= offset).collect();
    before.pop_if(|token| token.range.start == offset && token.kind != TokenKind::Word);
    let touched = before.last().copied().filter(|token| offset <= token.range.end);
    let is_string = touched.is_some_and(|token| token.range.slice(text).starts_with(['"', '\'']));
    let range = match touched.map(|token| (token.kind, token.range)) {
        Some((TokenKind::Word, range)) => range,
        Some((TokenKind::String, range)) if offset < range.end => unquoted(text, range),
        Some((TokenKind::Unterminated, range)) if is_string => TextRange::new(range.start + 1, offset),
        Some((TokenKind::Punctuation, range)) if range.slice(text) != "/" && offset == range.end => {
            TextRange::empty(offset)
        }
        Some((TokenKind::BlockComment, range)) if offset == range.end => TextRange::empty(offset),
        Some(_) => return Completions::default(),
        None => TextRange::empty(offset),
    };
    before.retain(|token| !token.is_comment() && token.range.end < range.start + u32::from(!is_string));
    let start =
        before.last().and_then(|last| ItemView::at(snapshot, file, last.range.end)).map_or(0, |it| it.territory.start);
    before.drain(..before.partition_point(|token| token.range.start < start));

    let cursor =
        Cursor { snapshot, file, text, range, prefix: TextRange::new(range.start, offset).slice(text), before };
    let mut list = List::new(&cursor);
    match touched.filter(|_| is_string) {
        Some(string) => in_string(&mut list, string),
        None if snapshot.tree(file).directive.is_none() => templates::directive(&mut list),
        None if cursor.word(1) == "@" => attributes::decorators(&mut list),
        None => in_code(&mut list),
    }
    list.finish(if is_string { range } else { TextRange::new(range.start, offset) })
}

fn in_code(list: &mut List<'_>) {
    let cursor = list.cursor;
    if paths::imported_names(list) {
        return;
    }
    let trial = cursor.with_insertion(PLACEHOLDER);
    let Some(view) = ItemView::at(&trial, cursor.file, cursor.range.start + 1) else {
        return templates::top_level(list);
    };
    match Place::of(cursor, view) {
        Place::Member { expr, is_type } => {
            list.expected = expr.and_then(|expr| expected::type_of(view, expr));
            members::after_dot(list, view, is_type);
        }
        Place::Key { ty, given } => members::keys(list, view, &ty, &given),
        Place::Type { takes_length } => names::types(list, view, takes_length),
        Place::Class { is_built } => names::classes(list, view, is_built),
        Place::Value { expr, starts_statement } => {
            list.expected = expr.and_then(|expr| expected::type_of(view, expr));
            if let Some(written) =
                expr.filter(|_| list.expected == Some(Ty::I32)).and_then(|it| expected::written_type(view, it))
            {
                names::enum_members(list, view, &written);
            }
            names::values(list, view);
            if starts_statement {
                templates::statements(list, view);
            }
        }
        Place::ClassMember => templates::class_members(list, view),
        Place::Declaration => templates::top_level(list),
        Place::Connective => templates::connectives(list),
        Place::NewName => {}
    }
}

fn in_string(list: &mut List<'_>, string: Token) {
    let cursor = list.cursor;
    if cursor.word(1) == "from" {
        return paths::specifiers(list);
    }
    if attributes::strings(list, string) {
        return;
    }
    let quote = &string.range.slice(cursor.text)[..1];
    let trial = cursor.with_insertion(if string.kind == TokenKind::Unterminated { quote } else { "" });
    let keys = ItemView::at(&trial, cursor.file, cursor.range.start).and_then(|view| {
        let expr = view.expr_at(cursor.range.start).filter(|&it| matches!(view.item[it].kind, ExprKind::String(_)))?;
        expected::type_of(view, expr)
    });
    if let Some(Ty::Key(keys)) = keys.as_ref().map(Ty::payload) {
        for key in keys.iter() {
            list.add(
                Rank::Near,
                Completion::new(crate::specifiers::escaped(key, quote.as_bytes()[0].into()), Kind::Key),
            );
        }
    }
}

impl Cursor<'_> {
    /// The text of the token that stands so many places before the cursor's own, counting from 1.
    fn word(&self, places: usize) -> &str {
        self.before.len().checked_sub(places).map_or("", |at| self.before[at].range.slice(self.text))
    }

    fn after(&self) -> &str {
        &self.text[self.range.end as usize..]
    }

    /// The project with some text after the cursor's word.
    fn with_insertion(&self, insertion: &str) -> Snapshot {
        let text = [&self.text[..self.range.end as usize], insertion, self.after()].concat();
        self.snapshot.with_texts(&[(self.file, text)])
    }
}

impl Completion {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        let (detail, documentation, snippet, source, edits) = Default::default();
        Self {
            label: label.into(),
            kind,
            detail,
            documentation,
            snippet,
            opens_call: false,
            source,
            edits,
            is_deprecated: false,
        }
    }
}
