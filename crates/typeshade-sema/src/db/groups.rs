//! The items of a long file in groups. A query that sums up a file asks one query for each group, so that an edit has
//! it look at the groups and at the items of one, and not at every item.

use typeshade_diagnostics::{Anchor, FileId, ItemKey};

use super::{Database, Input};

const GROUPS: u32 = 48;

/// A file with fewer items is one group.
const LEAST_ITEMS: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    pub file: FileId,
    /// `None` for all items.
    number: Option<u32>,
}

pub(super) const fn group_of(item: ItemKey) -> u32 {
    item.0 % GROUPS
}

pub fn groups(db: &Database, file: FileId) -> impl Iterator<Item = Group> {
    let is_long = db.read(file, Input::Items(file)).tree.items.len() >= LEAST_ITEMS;
    let count = if is_long { GROUPS } else { 1 };
    (0..count).map(move |number| Group { file, number: is_long.then_some(number) })
}

impl Group {
    /// In no order that a query may rely on.
    pub fn anchors(self, db: &Database) -> impl Iterator<Item = Anchor> {
        let Self { file, number } = self;
        let input = number.map_or(Input::Items(file), |number| Input::Group(file, number));
        let keys = db.read(file, input).tree.items.iter().map(|placed| placed.key);
        keys.filter(move |&item| number.is_none_or(|it| it == group_of(item))).map(move |item| Anchor { file, item })
    }
}

/// The place of an item among those of its file.
pub fn item_position(db: &Database, anchor: Anchor) -> Option<u32> {
    db.read(anchor.file, Input::Items(anchor.file)).tree.position(anchor.item)
}
