//! Where names are mentioned. Scopes are not resolved, so an inner name of the same spelling counts as a use.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{ExprKind, TypeKind};
use typeshade_syntax::{TokenKind, tokens};

use super::Site;

/// A hash of each name above its offset in the file, sorted. A clash of hashes can only hide a hint.
pub(super) struct Uses(Vec<u64>);

fn key(name: &str, offset: u32) -> u64 {
    (FxBuildHasher.hash_one(name) << 32) | u64::from(offset)
}

impl Uses {
    /// Those in the tree. That is quick, but the tree leaves out refused code and most of a mixin's signature.
    pub fn in_tree(sites: &[Site<'_>]) -> Self {
        let mut keys = Vec::new();
        for site in sites {
            keys.extend(site.item.exprs.values().filter_map(|expr| match &expr.kind {
                ExprKind::Name(name) => Some(key(name, site.start + expr.range.start)),
                _ => None,
            }));
            keys.extend(site.item.types.values().filter_map(|ty| match &ty.kind {
                TypeKind::Name { name, .. } => Some(key(name, site.start + ty.range.start)),
                _ => None,
            }));
        }
        keys.sort_unstable();
        Self(keys)
    }

    /// Every word of `text` within `range` that `is_wanted` and is no member.
    pub fn in_text(text: &str, range: TextRange, is_wanted: impl Fn(&str) -> bool) -> Self {
        let text = range.slice(text);
        let (mut keys, mut before) = (Vec::new(), "");
        for token in tokens(text).filter(|token| !token.is_comment()) {
            let word = token.range.slice(text);
            // A `.` that ends a line may be half typed.
            let is_member = matches!(before, "." | "?.") && token.indent.is_none();
            if token.kind == TokenKind::Word && !is_member && is_wanted(word) {
                keys.push(key(word, range.start + token.range.start));
            }
            before = word;
        }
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
