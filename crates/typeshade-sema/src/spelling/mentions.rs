//! Which top-level names no other item mentions. Each item's part is remembered, and most edits leave it equal.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, FileId};

use super::{Site, unused, uses};
use crate::{Database, Query, db, scope};

/// Top-level names of a file, sorted.
type Names = SmallVec<[SmolStr; 2]>;

#[derive(Default, PartialEq)]
struct ItemNames {
    /// Those that deserve a hint if they are never used.
    declared: Names,
    in_tree: Names,
}

/// Each such name with its item, in source order.
pub(super) fn unmentioned(db: &Database, file: FileId) -> &[(Anchor, SmolStr)] {
    static UNMENTIONED: Query<FileId, Vec<(Anchor, SmolStr)>> = Query::new("unmentioned_names", find);
    UNMENTIONED.get(db, &file)
}

fn find(db: &Database, &file: &FileId) -> Vec<(Anchor, SmolStr)> {
    let items: Vec<_> = db::anchors(db, file).map(|anchor| (anchor, NAMES.get(db, &anchor))).collect();
    let declared = items.iter().flat_map(|&(anchor, names)| names.declared.iter().map(move |name| (anchor, name)));
    let mut suspects: Vec<(Anchor, &SmolStr)> = declared.collect();
    clear(&mut suspects, items.iter().map(|&(anchor, names)| (anchor, &names.in_tree)));
    if !suspects.is_empty() {
        clear(&mut suspects, items.iter().map(|&(anchor, _)| (anchor, WORDS.get(db, &anchor))));
    }
    suspects.into_iter().map(|(anchor, name)| (anchor, name.clone())).collect()
}

/// Drops the suspects that an item other than their own mentions.
fn clear<'a>(suspects: &mut Vec<(Anchor, &SmolStr)>, mentions: impl Iterator<Item = (Anchor, &'a Names)>) {
    // Of two items that mention a name, one is not the suspect's own.
    let mut mentioners: FxHashMap<&SmolStr, [Option<Anchor>; 2]> =
        suspects.iter().map(|&(_, name)| (name, [None; 2])).collect();
    for (anchor, names) in mentions {
        for name in names {
            if let Some(last_two) = mentioners.get_mut(name) {
                *last_two = [Some(anchor), last_two[0]];
            }
        }
    }
    suspects.retain(|(own, name)| mentioners[name].iter().flatten().all(|mentioner| mentioner == own));
}

static NAMES: Query<Anchor, ItemNames> = Query::new("item_names", |db, &anchor| {
    let Some(site) = Site::alone(db, anchor) else { return ItemNames::default() };
    let declared = unused::top_level_names(site).map(SmolStr::new).collect();
    ItemNames { declared, in_tree: top_level(site, uses::in_tree(site.item)) }
});

static WORDS: Query<Anchor, Names> = Query::new("item_words", |db, &anchor| {
    Site::alone(db, anchor).map(|site| top_level(site, uses::in_text(site.source, site.range))).unwrap_or_default()
});

fn top_level<'a>(site: Site<'_>, mentions: impl Iterator<Item = (&'a str, u32)>) -> Names {
    let mut names: SmallVec<[&str; 32]> = mentions.map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().filter(|name| scope::declares(site.db, site.anchor.file, name)).map(SmolStr::new).collect()
}
