//! Where names are mentioned. Scopes are not resolved, so an inner name of the same spelling counts as a use.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{ExprKind, Item, TypeKind};
use typeshade_syntax::{TokenKind, tokens};

/// The names in the tree, with their offsets. That is quick, but the tree leaves out refused code and most of a
/// mixin's signature.
pub(super) fn in_tree(item: &Item) -> impl Iterator<Item = (&str, u32)> {
    let values = item.exprs.values().filter_map(|expr| match &expr.kind {
        ExprKind::Name(name) => Some((name.as_str(), expr.range.start)),
        _ => None,
    });
    let types = item.types.values().filter_map(|ty| match &ty.kind {
        TypeKind::Name { name, .. } => Some((name.as_str(), ty.range.start)),
        _ => None,
    });
    values.chain(types)
}

/// Every word of `text` within `range` that is no member, with its offset.
pub(super) fn in_text(text: &str, range: TextRange) -> impl Iterator<Item = (&str, u32)> {
    let (text, mut before) = (range.slice(text), "");
    tokens(text).filter(|token| !token.is_comment()).filter_map(move |token| {
        let word = token.range.slice(text);
        // A `.` that ends a line may be half typed.
        let is_member = matches!(before, "." | "?.") && token.indent.is_none();
        before = word;
        (token.kind == TokenKind::Word && !is_member).then_some((word, range.start + token.range.start))
    })
}

/// A hash of each name above its offset, sorted. A clash of hashes can only hide a hint.
pub(super) struct Uses(Vec<u64>);

fn key(name: &str, offset: u32) -> u64 {
    (FxBuildHasher.hash_one(name) << 32) | u64::from(offset)
}

impl Uses {
    pub fn new<'a>(mentions: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut keys: Vec<u64> = mentions.map(|(name, offset)| key(name, offset)).collect();
        keys.sort_unstable();
        Self(keys)
    }

    /// Whether `name` is mentioned within `scope` but outside `own`.
    pub fn has(&self, name: &str, scope: TextRange, own: TextRange) -> bool {
        let is_between = |start: u32, end: u32| {
            let first = self.0.partition_point(|&it| it < key(name, start));
            self.0.get(first).is_some_and(|&it| it < key(name, end))
        };
        is_between(own.end, scope.end) || is_between(scope.start, own.start)
    }
}
