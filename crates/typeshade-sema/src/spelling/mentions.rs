//! Which top-level names no other item mentions. Each item's part is remembered, and most edits leave it equal.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, FileId};

use super::{Site, unused, uses};
use crate::db::Group;
use crate::{Database, Query, db, scope};

/// Top-level names of a file, sorted.
type Names = SmallVec<[SmolStr; 2]>;

#[derive(Default, PartialEq)]
struct ItemNames {
    /// Those that deserve a hint if they are never used.
    declared: Names,
    in_tree: Names,
}

/// Names, each with the item that it stands in.
type Placed = Vec<(Anchor, SmolStr)>;

/// Each such name with its item. Those of one item are together.
pub(super) fn unmentioned(db: &Database, file: FileId) -> &[(Anchor, SmolStr)] {
    static UNMENTIONED: Query<FileId, Placed> = Query::new("unmentioned_names", find);
    UNMENTIONED.get(db, &file)
}

fn find(db: &Database, &file: &FileId) -> Placed {
    let of_file = |query: &'static Query<Group, Placed>| db::groups(db, file).flat_map(|group| query.get(db, &group));
    let mut suspects: Vec<&(Anchor, SmolStr)> = of_file(&DECLARED).collect();
    for mentions in [&IN_TREE, &IN_TEXT] {
        if !suspects.is_empty() {
            clear(&mut suspects, of_file(mentions));
        }
    }
    suspects.into_iter().cloned().collect()
}

/// Drops the suspects that an item other than their own mentions.
fn clear<'a>(suspects: &mut Vec<&(Anchor, SmolStr)>, mentions: impl Iterator<Item = &'a (Anchor, SmolStr)>) {
    // Of two items that mention a name, one is not the suspect's own.
    let mut mentioners: FxHashMap<&SmolStr, [Option<Anchor>; 2]> =
        suspects.iter().map(|(_, name)| (name, [None; 2])).collect();
    for (anchor, name) in mentions {
        if let Some(last_two) = mentioners.get_mut(name) {
            *last_two = [Some(*anchor), last_two[0]];
        }
    }
    suspects.retain(|(own, name)| mentioners[name].iter().flatten().all(|mentioner| mentioner == own));
}

static DECLARED: Query<Group, Placed> =
    Query::new("declared_names", |db, &group| gather(db, group, |anchor| &NAMES.get(db, anchor).declared));
static IN_TREE: Query<Group, Placed> =
    Query::new("names_in_tree", |db, &group| gather(db, group, |anchor| &NAMES.get(db, anchor).in_tree));
static IN_TEXT: Query<Group, Placed> =
    Query::new("names_in_text", |db, &group| gather(db, group, |anchor| WORDS.get(db, anchor)));

fn gather<'db>(db: &'db Database, group: Group, names: impl Fn(&Anchor) -> &'db Names) -> Placed {
    group.anchors(db).flat_map(|anchor| names(&anchor).iter().map(move |name| (anchor, name.clone()))).collect()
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
    let declared = mentions.filter(|(name, _)| scope::declares(site.db, site.anchor.file, name));
    let mut names: Names = declared.map(|(name, _)| SmolStr::new(name)).collect();
    names.sort_unstable();
    names.dedup();
    names
}
