//! Hints on withdrawn spellings and on names that are never used, with their fixes.
//!
//! They are found again on each keystroke, so the pass reads the syntax, and asks for a typed body only where it
//! has met a suspect.

mod builtins;
mod copies;
mod declarations;
mod lookups;
mod marks;
mod results;
mod unused;
mod uses;

use typeshade_diagnostics::{Anchor, Diagnostic, Edit, FileId, Fix, Rule, Span, TextRange};
use typeshade_ir::{BuiltinClass, Objects};
use typeshade_syntax::ast::{DeclId, ExprId, ExprKind, Item, PlacedItem, SourceFile};
use typeshade_syntax::tokens;

pub use self::copies::{object_mark, second_name_fixes};
pub use self::lookups::{annotation, declares};
use crate::body::{Body, Callee, Meaning, body};
use crate::db::tree;
use crate::scope::{self, Space};
use crate::{Db, DefId, decl};

/// A hint, with ranges that count from the start of its file.
pub type Hint = Diagnostic<TextRange>;

/// What the hints depend on beside the file.
pub struct Context<'a> {
    /// `None` while no `typeshade.toml` chooses.
    pub objects: Option<Objects>,
    /// Whether the program would be refused without its `@diagnostic`.
    pub needs_diagnostic_filter: &'a dyn Fn() -> bool,
}

/// The `old-spelling` and `unused` findings of a file.
pub fn hints(db: &dyn Db, file: FileId, context: &Context<'_>) -> Vec<Hint> {
    let sites: Vec<Site<'_>> = Site::all(db, file).collect();
    let mut hints = Vec::new();
    let mut calls = results::Calls::new(&sites);
    for &site in sites.iter().filter(|site| site.item.broken.is_empty()) {
        builtins::check(site, &mut hints);
        declarations::check(site, context, &mut hints);
        marks::check(site, context, &mut calls, &mut hints);
    }
    unused::check(&sites, &mut hints);
    hints
}

/// An item in its file. The ranges that its methods take are the item's own.
#[derive(Clone, Copy)]
struct Site<'db> {
    db: &'db dyn Db,
    tree: &'db SourceFile,
    anchor: Anchor,
    start: u32,
    item: &'db Item,
}

impl<'db> Site<'db> {
    fn in_tree(db: &'db dyn Db, tree: &'db SourceFile, file: FileId, placed: &'db PlacedItem) -> Self {
        let anchor = Anchor { file, item: placed.key };
        Self { db, tree, anchor, start: placed.range.start, item: &placed.item }
    }

    fn all(db: &'db dyn Db, file: FileId) -> impl Iterator<Item = Self> {
        let tree = tree(db, file);
        tree.items.iter().map(move |placed| Self::in_tree(db, tree, file, placed))
    }

    /// The item of a span, and the innermost declaration around it.
    fn around(db: &'db dyn Db, at: Span) -> Option<(Self, DeclId)> {
        let tree = tree(db, at.anchor.file);
        let site = Self::in_tree(db, tree, at.anchor.file, tree.item(at.anchor.item)?);
        let holders = site.item.decls.iter().filter(|(_, decl)| decl.range.contains(at.range));
        Some((site, holders.min_by_key(|(_, decl)| decl.range.len())?.0))
    }

    fn def(self, decl: DeclId) -> DefId {
        DefId { anchor: self.anchor, decl }
    }

    fn text(self, range: TextRange) -> &'db str {
        range.shifted(self.start).slice(&self.tree.text)
    }

    fn expr_text(self, expr: ExprId) -> &'db str {
        self.text(self.item[expr].range)
    }

    /// The innermost declaration around an expression.
    fn owner(self, expr: ExprId) -> Option<DeclId> {
        let position = expr.into_raw().into_u32();
        self.item.decls.iter().rev().find(|(_, decl)| decl.exprs.contains(&position)).map(|(id, _)| id)
    }

    /// The typed body of a declaration, unless it has errors.
    fn body(self, decl: DeclId) -> Option<&'db Body> {
        let body = body(self.db, &decl::instance_to_show(self.db, self.def(decl))?);
        (!body.findings.has_errors).then_some(body)
    }

    /// Whether `name` might mean something of the program's own in the declaration `within`.
    fn may_hide(self, within: DeclId, space: Space, name: &str) -> bool {
        let item = self.item;
        scope::lookup(self.db, self.def(within), space, name).is_some()
            || item.patterns.iter().any(|(pattern, _)| item.pattern_name(pattern).is_some_and(|it| it == name))
            || item.decls.values().any(|decl| decl.name.text == name)
    }

    /// The expression and its parts, which are allocated before it in one run.
    fn parts(self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let range = self.item[expr].range;
        let earlier = (0..=expr.into_raw().into_u32()).rev().map(|raw| ExprId::from_raw(raw.into()));
        earlier.take_while(move |&part| range.contains(self.item[part].range))
    }

    /// Whether evaluating an expression might write something.
    fn may_write(self, body: &Body, expr: ExprId) -> bool {
        self.parts(expr).any(|part| match body.meaning(part) {
            Meaning::Call(callee) => match **callee {
                Callee::Builtin(builtin) => !matches!(builtin.class(), BuiltinClass::Math | BuiltinClass::Derivative),
                Callee::Construct | Callee::StructuredClone => false,
                _ => true,
            },
            Meaning::Accessor(_) => true,
            _ => matches!(self.item[part].kind, ExprKind::Assign { .. } | ExprKind::Step { .. }),
        })
    }

    fn edit(self, range: TextRange, text: impl Into<String>) -> Edit<TextRange> {
        Edit::new(range.shifted(self.start), text)
    }

    /// Removes a range with the spaces after it, or its whole lines if they hold nothing else.
    fn removal(self, range: TextRange) -> Edit<TextRange> {
        let (text, range) = (&*self.tree.text, range.shifted(self.start));
        let before = text[..range.start as usize].trim_end_matches([' ', '\t']);
        let after = text[range.end as usize..].trim_start_matches([' ', '\t']);
        let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'));
        let (start, rest) = match next_line {
            Some(rest) if before.ends_with('\n') => (before.len() as u32, rest),
            Some(_) => (before.len() as u32, after),
            None => (range.start, after),
        };
        Edit::new(TextRange::new(start, (text.len() - rest.len()) as u32), "")
    }

    /// Adds an `old-spelling` hint. Its fix is left out if it would drop a comment.
    fn withdrawn(
        self,
        hints: &mut Vec<Hint>,
        at: TextRange,
        what: &str,
        advice: &str,
        edits: Option<Vec<Edit<TextRange>>>,
    ) {
        let message = format!("{what} is a withdrawn spelling");
        let hint = Diagnostic::push(hints, Rule::OldSpelling, at.shifted(self.start), message).help(advice);
        let comments = |text: &str| tokens(text).filter(|token| token.is_comment()).count();
        let keeps_comments = |edit: &Edit<TextRange>| comments(edit.at.slice(&self.tree.text)) <= comments(&edit.text);
        if let Some(edits) = edits.filter(|edits| edits.iter().all(keeps_comments)) {
            hint.fix(Fix::safe("Update the spelling", edits));
        }
    }
}
