//! What sort of thing each name is, for colours. The editor's grammar does keywords, numbers and strings.

use rustc_hash::FxHashMap;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_ir::Access;
use typeshade_sema::body::LocalKind;
use typeshade_sema::db::declaration;
use typeshade_sema::decl::{self, GlobalKind};

use crate::item::ItemView;
use crate::occurrences::occurrences;
use crate::{Definition, Kind, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    /// One name, on one line.
    pub range: TextRange,
    pub kind: Kind,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_declaration: bool,
    pub is_readonly: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    /// The language supplies it.
    pub is_builtin: bool,
    /// It is assigned here.
    pub is_modified: bool,
}

/// The names in a range of a file, in order and without overlaps.
pub fn semantic_tokens(snapshot: &Snapshot, file: FileId, range: TextRange) -> Vec<SemanticToken> {
    let overlaps = |other: TextRange| other.start < range.end && range.start < other.end;
    let views = ItemView::all(snapshot, file).filter(|view| overlaps(view.territory));
    let mut classes = FxHashMap::default();
    let mut tokens: Vec<SemanticToken> = Vec::new();
    for occurrence in views.flat_map(occurrences).filter(|occurrence| overlaps(occurrence.range)) {
        let (kind, modifiers) = *classes.entry(occurrence.definition).or_insert_with_key(|it| classify(snapshot, it));
        let is_free = tokens.last().is_none_or(|last| last.range.end <= occurrence.range.start);
        let is_one_word = !occurrence.range.slice(snapshot.text(file)).contains(char::is_whitespace);
        if is_free && is_one_word && !matches!(kind, Kind::Key | Kind::Constructor) {
            let (is_declaration, is_modified) = (occurrence.role == Role::Declaration, occurrence.role == Role::Write);
            let modifiers = Modifiers { is_declaration, is_modified, ..modifiers };
            tokens.push(SemanticToken { range: occurrence.range, kind, modifiers });
        }
    }
    tokens
}

fn classify(snapshot: &Snapshot, definition: &Definition) -> (Kind, Modifiers) {
    let kind = definition.kind(snapshot);
    let is_readonly = matches!(kind, Kind::Constant | Kind::EnumMember);
    let mut modifiers = Modifiers { is_builtin: definition.is_builtin(), is_readonly, ..Modifiers::default() };
    if let Some((_, _, local)) = definition.local(snapshot) {
        modifiers.is_readonly = kind == Kind::Variable && local.kind != LocalKind::Let;
    }
    if let &Definition::Def(def) = definition
        && let Some((_, decl)) = declaration(snapshot.db(), def)
    {
        let is_writable =
            || matches!(decl::global(snapshot.db(), def).kind, GlobalKind::Storage(_, None | Some(Access::ReadWrite)));
        modifiers.is_readonly |= decl.modifiers.is_readonly || (kind == Kind::Resource && !is_writable());
        (modifiers.is_static, modifiers.is_abstract) = (decl.modifiers.is_static, decl.modifiers.is_abstract);
    }
    (kind, modifiers)
}
