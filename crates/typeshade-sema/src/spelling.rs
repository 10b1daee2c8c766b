//! Hints on withdrawn spellings and on names that are never used, with their fixes.
//!
//! What is remembered is only which items have a hint. A fix may reach beyond its item, so the hints of those items
//! are made anew each time. The checks read the syntax, and ask for a typed body only where they have met a suspect.

mod builtins;
mod copies;
mod declarations;
mod lookups;
mod marks;
mod mentions;
mod results;
mod unused;
mod uses;

use typeshade_diagnostics::{Anchor, Diagnostic, Edit, FileId, Fix, Rule, TextRange};
use typeshade_ir::{BuiltinClass, Objects};
use typeshade_syntax::ast::{DeclId, ExprId, ExprKind, Item};
use typeshade_syntax::tokens;

pub use self::copies::{object_mark, second_name_fixes};
pub use self::lookups::{annotation, declares};
use crate::body::{Body, Callee, Meaning, body};
use crate::db::Group;
use crate::scope::{self, Space};
use crate::{Database, DefId, Query, db, decl};

/// A hint, with ranges that count from the start of its file.
pub type Hint = Diagnostic<TextRange>;

/// What the hints depend on beside the file.
pub struct Context {
    /// `None` while no `typeshade.toml` chooses.
    pub objects: Option<Objects>,
    /// Whether the program would be refused without its `@diagnostic`.
    pub needs_diagnostic_filter: bool,
}

/// The `old-spelling` and `unused` findings of a file, in no order.
pub fn hints(db: &Database, file: FileId, context: &Context) -> Vec<Hint> {
    let (mut hints, mut calls) = (Vec::new(), results::Calls::in_file(db, file));
    let hinted = db::groups(db, file).flat_map(|group| HINTED.get(db, &(group, context.objects)));
    for site in hinted.filter_map(|&anchor| Site::in_file(db, anchor)) {
        check_item(site, context, &mut calls, &mut hints);
    }
    unused::check_top_level(db, file, &mut hints);
    hints
}

static HINTED: Query<(Group, Option<Objects>), Vec<Anchor>> = Query::new("hinted_items", |db, &(group, objects)| {
    group.anchors(db).filter(|&anchor| HAS_HINTS.get_as_shield(db, &(anchor, objects))).collect()
});

static HAS_HINTS: Query<(Anchor, Option<Objects>), bool> = Query::new("has_hints", |db, &(anchor, objects)| {
    let Some(site) = Site::alone(db, anchor) else { return false };
    // What lies outside the item bears only on the fixes.
    let (context, mut hints) = (Context { objects, needs_diagnostic_filter: true }, Vec::new());
    check_item(site, &context, &mut results::Calls::unknown(), &mut hints);
    !hints.is_empty()
});

fn check_item(site: Site<'_>, context: &Context, calls: &mut results::Calls<'_>, hints: &mut Vec<Hint>) {
    if site.item.broken.is_empty() {
        builtins::check(site, hints);
        declarations::check(site, context, hints);
        marks::check(site, context, calls, hints);
        unused::check_locals(site, hints);
    }
}

/// An item in a text. The ranges that its methods take are the item's own.
#[derive(Clone, Copy)]
struct Site<'db> {
    db: &'db Database,
    anchor: Anchor,
    item: &'db Item,
    /// That of the file, or of the item alone.
    source: &'db str,
    /// Of the item in `source`.
    range: TextRange,
}

impl<'db> Site<'db> {
    /// A query that uses it depends on no other item.
    fn alone(db: &'db Database, anchor: Anchor) -> Option<Self> {
        let (item, source) = db::item_and_text(db, anchor)?;
        Some(Self { db, anchor, item, source, range: TextRange::new(0, source.len() as u32) })
    }

    fn in_file(db: &'db Database, anchor: Anchor) -> Option<Self> {
        let tree = db::tree(db, anchor.file);
        let placed = tree.item(anchor.item)?;
        Some(Self { db, anchor, item: &placed.item, source: &tree.text, range: placed.range })
    }

    fn all(db: &'db Database, file: FileId) -> impl Iterator<Item = Self> {
        db::anchors(db, file).filter_map(move |anchor| Self::in_file(db, anchor))
    }

    /// The innermost declaration around a range.
    fn holder(self, range: TextRange) -> Option<DeclId> {
        let holders = self.item.decls.iter().filter(|(_, decl)| decl.range.contains(range));
        Some(holders.min_by_key(|(_, decl)| decl.range.len())?.0)
    }

    fn def(self, decl: DeclId) -> DefId {
        DefId { anchor: self.anchor, decl }
    }

    fn text(self, range: TextRange) -> &'db str {
        range.shifted(self.range.start).slice(self.source)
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
        Edit::new(range.shifted(self.range.start), text)
    }

    /// Removes a range with the spaces after it, or its whole lines if they hold nothing else.
    fn removal(self, range: TextRange) -> Edit<TextRange> {
        let (text, range) = (self.source, range.shifted(self.range.start));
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
        let hint = Diagnostic::push(hints, Rule::OldSpelling, at.shifted(self.range.start), message).help(advice);
        let comments = |text: &str| tokens(text).filter(|token| token.is_comment()).count();
        let keeps_comments = |edit: &Edit<TextRange>| comments(edit.at.slice(self.source)) <= comments(&edit.text);
        if let Some(edits) = edits.filter(|edits| edits.iter().all(keeps_comments)) {
            hint.fix(Fix::safe("Update the spelling", edits));
        }
    }
}
