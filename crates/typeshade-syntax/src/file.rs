//! Puts a file together from its chunks, and keeps those that an edit did not touch.

use std::hash::BuildHasher;
use std::iter::Peekable;
use std::slice::Iter;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use typeshade_diagnostics::{Diagnostic, Edit, Fix, ItemKey, Rule, TextRange, common_ends};

use crate::ast::{PlacedItem, SourceFile};
use crate::chunk::{self, Content, StatementKind};
use crate::convert::SpecialNames;
use crate::limits::{MAX_BROKEN_ITEMS, MAX_FILE_SIZE};
use crate::scanner::tokens;
use crate::split::first_chunk;

/// Chunks follow each other without gaps, so each starts with the comments above it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    start: u32,
    length: u32,
    /// How many bytes from `start` decided where it ends.
    lookahead: u32,
    needs_gauge: bool,
    content: Arc<Content>,
}

impl Chunk {
    fn range(&self) -> TextRange {
        TextRange::new(self.start, self.start + self.length)
    }
}

/// Parses `text`. It never fails: what cannot be read becomes a hole and a diagnostic.
///
/// Deep input needs [`crate::on_big_stack`].
pub fn parse(text: Arc<str>) -> SourceFile {
    reparse(&SourceFile::default(), text)
}

/// Gives what [`parse`] gives, but shares with `old` every item that the change left alone.
pub fn reparse(old: &SourceFile, text: Arc<str>) -> SourceFile {
    if !text.contains("use typeshade") {
        return without_directive(text);
    }
    if text.len() > MAX_FILE_SIZE {
        let mut diagnostics = Vec::new();
        let message = format!("the file is larger than {} MiB", MAX_FILE_SIZE >> 20);
        Diagnostic::push(&mut diagnostics, Rule::Limit, TextRange::empty(0), message)
            .help("split it into files that import each other");
        let directive = tokens(&text).next_code().map(|token| token.range).filter(|_| crate::has_directive(&text));
        return SourceFile { text, directive, diagnostics, ..SourceFile::default() };
    }
    let mut chunks = read_chunks(old, &text);
    let declared = declared_names(&chunks);
    for chunk in &mut chunks {
        if chunk.content.calls & declared != chunk.content.assumes {
            chunk.content = Arc::new(chunk::parse(chunk.range().slice(&text), chunk.needs_gauge, declared));
        }
    }
    assemble(text, chunks)
}

fn declared_names(chunks: &[Chunk]) -> SpecialNames {
    chunks.iter().fold(SpecialNames::default(), |all, chunk| all | chunk.content.declares)
}

/// Reads again the chunks between those that end before the edit and those that start after it.
fn read_chunks(old: &SourceFile, text: &str) -> Vec<Chunk> {
    let (prefix, suffix) = common_ends(old.text.as_bytes(), text.as_bytes());
    let declared = declared_names(&old.chunks);
    // The old chunk that starts at an offset. Offsets only grow, so each search goes on from the last.
    let (mut before, mut after) = (old.chunks.iter().peekable(), old.chunks.iter().peekable());
    let chunk_at = |chunks: &mut Peekable<Iter<'_, Chunk>>, start: u32| {
        while chunks.next_if(|chunk| chunk.start < start).is_some() {}
        chunks.next_if(|chunk| chunk.start == start).cloned()
    };
    let mut read = |start: u32| -> Option<Chunk> {
        let rest = &text[start as usize..];
        if rest.len() <= suffix
            && let Some(chunk) = chunk_at(&mut after, (old.text.len() - rest.len()) as u32)
        {
            return Some(Chunk { start, ..chunk });
        }
        let earlier = chunk_at(&mut before, start).filter(|chunk| chunk.range().end as usize <= prefix);
        if earlier.as_ref().is_some_and(|chunk| (start + chunk.lookahead) as usize <= prefix) {
            return earlier;
        }
        let extent = first_chunk(rest)?;
        let content = match earlier.filter(|it| it.length == extent.end && it.needs_gauge == extent.needs_gauge) {
            Some(chunk) => chunk.content,
            None => Arc::new(chunk::parse(&rest[..extent.end as usize], extent.needs_gauge, declared)),
        };
        Some(Chunk { start, length: extent.end, lookahead: extent.looked_to, needs_gauge: extent.needs_gauge, content })
    };
    let mut chunks = Vec::with_capacity(old.chunks.len() + 1);
    let (mut start, mut broken) = (0, 0);
    while broken < MAX_BROKEN_ITEMS
        && let Some(chunk) = read(start)
    {
        start = chunk.range().end;
        broken += usize::from(!chunk.content.diagnostics.is_empty());
        chunks.push(chunk);
    }
    chunks
}

fn assemble(text: Arc<str>, chunks: Vec<Chunk>) -> SourceFile {
    let mut file = SourceFile { text, items: Vec::with_capacity(chunks.len()), ..SourceFile::default() };
    let mut signature = None;
    for chunk in &chunks {
        for statement in &chunk.content.statements {
            let range = statement.range.shifted(chunk.start);
            let StatementKind::Item { item, key, function, is_signature } = &statement.kind else {
                place_directive(&mut file, range);
                continue;
            };
            if signature.is_some() && signature == function.as_ref() {
                file.unread.extend(file.items.pop().map(|signature| signature.range));
            }
            signature = function.as_ref().filter(|_| *is_signature);
            file.items.push(PlacedItem { key: *key, range, item: item.clone() });
        }
        if !chunk.content.diagnostics.is_empty() {
            file.unread.push(chunk.range());
        }
        let diagnostics = chunk.content.diagnostics.iter().cloned();
        file.diagnostics.extend(diagnostics.map(|diagnostic| diagnostic.map(|range| range.shifted(chunk.start))));
    }
    file.positions.reserve(file.items.len());
    for (position, placed) in file.items.iter_mut().enumerate() {
        let mut key = placed.key.0;
        // After two tries the position joins in, so that thousands of nameless items do not probe one long run.
        let mut step = 0;
        while key == ItemKey::FILE.0 || file.positions.contains_key(&ItemKey(key)) {
            step += 1;
            key = FxBuildHasher.hash_one((key, step, if step > 2 { position } else { 0 })) as u32;
        }
        placed.key = ItemKey(key);
        file.positions.insert(placed.key, position as u32);
    }
    if file.directive.is_none() {
        // The directive may be part of what could not be read.
        if !crate::has_directive(&file.text) {
            return without_directive(file.text);
        }
        file.directive = tokens(&file.text).next_code().map(|token| token.range);
    }
    let end = chunks.last().map_or(0, |chunk| chunk.range().end);
    if let Some(unread) = tokens(&file.text[end as usize..]).next_code() {
        let message = format!("the file is not read past {MAX_BROKEN_ITEMS} declarations with syntax errors");
        Diagnostic::push(&mut file.diagnostics, Rule::Limit, unread.range.shifted(end), message);
        file.unread.push(TextRange::new(end, file.text.len() as u32));
    }
    file.chunks = chunks;
    file
}

fn place_directive(file: &mut SourceFile, range: TextRange) {
    let is_repeated = file.directive.is_some();
    file.directive.get_or_insert(range);
    if !is_repeated && file.items.is_empty() {
        return;
    }
    let semicolon = u32::from(file.text[range.end as usize..].starts_with(';'));
    let mut edits = vec![Edit::new(TextRange::new(range.start, range.end + semicolon), "")];
    let (message, advice) = if is_repeated {
        ("`\"use typeshade\"` is repeated", "remove this directive")
    } else {
        edits.insert(0, directive_insertion(&file.text));
        ("`\"use typeshade\"` must be the first statement", "move the directive to the top of the file")
    };
    let fix = Fix::safe(if is_repeated { "Remove the directive" } else { "Move the directive to the top" }, edits);
    Diagnostic::push(&mut file.diagnostics, Rule::MisplacedDirective, range, message).help(advice).fix(fix);
}

fn without_directive(text: Arc<str>) -> SourceFile {
    let insertion = directive_insertion(&text);
    let at = tokens(&text).next_code().map_or(insertion.at, |token| token.range);
    let mut diagnostics = Vec::new();
    Diagnostic::push(&mut diagnostics, Rule::MissingDirective, at, "the file does not start with `\"use typeshade\"`")
        .help("add `\"use typeshade\";` as the first statement")
        .fix(Fix::suggestion("Add `\"use typeshade\"`", vec![insertion]));
    SourceFile { text, diagnostics, ..SourceFile::default() }
}

/// Inserts the directive at the top, but below a shebang and `/// <reference>` lines, which must stay first.
fn directive_insertion(text: &str) -> Edit<TextRange> {
    let stays_first = |token: &crate::Token| ["#!", "///"].iter().any(|it| token.range.slice(text).starts_with(it));
    let at = tokens(text).find(|token| !stays_first(token)).map_or(text.len() as u32, |token| token.range.start);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Edit::new(TextRange::empty(at), format!("\"use typeshade\";{line_end}{line_end}"))
}
