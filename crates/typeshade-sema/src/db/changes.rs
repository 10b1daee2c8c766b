//! Which inputs an edit of a file has changed.

use std::sync::{Arc, OnceLock};

use typeshade_diagnostics::{Anchor, FileId, ItemKey};
use typeshade_syntax::ast::{PlacedItem, SourceFile};

use super::groups::group_of;
use super::{File, Input};
use crate::scope::FileScope;

type Touch<'a> = &'a mut dyn FnMut(Input<'_>);

/// Gives a file its new tree, and touches each input that differs.
pub(super) fn replace_tree(id: FileId, file: &mut File, tree: Arc<SourceFile>, touch: Touch<'_>) {
    let old = std::mem::replace(&mut file.tree, tree);
    let new = &*file.tree;
    touch(Input::Tree(id));

    let (old_items, new_items) = without_common_ends(&old.items, &new.items);
    if !old_items.iter().map(|placed| placed.key).eq(new_items.iter().map(|placed| placed.key)) {
        touch(Input::Items(id));
    }
    let is_reordered = !also_in(old_items, new).eq(also_in(new_items, &old));
    if is_reordered {
        touch(Input::Order(id));
    }

    let mut rebound = Vec::new();
    let removed = old_items.iter().filter(|placed| new.item(placed.key).is_none());
    for key in removed.chain(new_items).map(|placed| placed.key) {
        let (before, after) = (old.item(key), new.item(key));
        if before.is_none() || after.is_none() {
            touch(Input::Group(id, group_of(key)));
        }
        let is_same = before.zip(after).is_some_and(|(before, after)| is_same_item((before, &old), (after, new)));
        if is_same && !is_reordered {
            continue;
        }
        touch(Input::Item(Anchor { file: id, item: key }));
        let [before, after] = [before, after].map(|placed| FileScope::of(id, placed));
        // Of two declarations of one name the first wins, so a new order may change what any of them means.
        if before != after || is_reordered {
            touch_names(id, &before, touch);
            touch_names(id, &after, touch);
            rebound.push((before, after));
        }
    }
    // The table's messages on duplicates depend on more than the items that have changed.
    let usable = file.scope.get().filter(|scope| !scope.has_duplicates() && !is_reordered);
    if usable.is_none() || !rebound.is_empty() {
        let patched = usable.and_then(|scope| patched(scope, &rebound));
        file.scope = Arc::new(patched.map_or_else(OnceLock::new, OnceLock::from));
        touch(Input::Names(id));
    }
}

/// Copying a table is several times as fast as reading every item again.
fn patched(scope: &FileScope, rebound: &[(FileScope, FileScope)]) -> Option<FileScope> {
    let mut scope = scope.clone();
    rebound.iter().all(|(before, after)| scope.exchange(before, after)).then_some(scope)
}

/// The parser shares with the old tree each item that it did not read again.
fn without_common_ends<'a>(old: &'a [PlacedItem], new: &'a [PlacedItem]) -> (&'a [PlacedItem], &'a [PlacedItem]) {
    let is_shared = |(old, new): &(&PlacedItem, &PlacedItem)| old.key == new.key && Arc::ptr_eq(&old.item, &new.item);
    let start = old.iter().zip(new).take_while(is_shared).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(is_shared).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

fn also_in(items: &[PlacedItem], other: &SourceFile) -> impl Iterator<Item = ItemKey> {
    items.iter().map(|placed| placed.key).filter(|&key| other.item(key).is_some())
}

fn is_same_item(old: (&PlacedItem, &SourceFile), new: (&PlacedItem, &SourceFile)) -> bool {
    let ((old, old_tree), (new, new_tree)) = (old, new);
    Arc::ptr_eq(&old.item, &new.item)
        || (old.range.slice(&old_tree.text) == new.range.slice(&new_tree.text) && old.item == new.item)
}

fn touch_names(id: FileId, scope: &FileScope, touch: Touch<'_>) {
    scope.all_names().for_each(|name| touch(Input::Name(id, name)));
    if scope.has_directives() {
        touch(Input::Directives(id));
    }
}
