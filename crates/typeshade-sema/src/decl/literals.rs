//! The structs that an object literal with no declared type may build.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_diagnostics::FileId;

use super::{field_slots, header};
use crate::scope::{self, DefKind, Space, Symbol};
use crate::{Database, DefId, Query, StructTy};

/// By the sorted names of their fields.
type Structs = FxHashMap<Vec<SmolStr>, Vec<StructTy>>;

/// The structs in sight of the declaration `within` that have exactly these fields, in the order of their names.
pub(crate) fn structs_with_fields<'db, 'a>(
    db: &'db Database,
    within: DefId,
    fields: impl Iterator<Item = &'a str>,
) -> &'db [StructTy] {
    static IN_SIGHT: Query<(FileId, Option<DefId>), Structs> = Query::new("structs_in_sight", in_sight);
    let structs = IN_SIGHT.get(db, &(within.file(), scope::enclosing_block(db, within)));
    structs.get(&sorted(fields)).map_or(&[], Vec::as_slice)
}

fn in_sight(db: &Database, &(file, block): &(FileId, Option<DefId>)) -> Structs {
    let mut structs = Structs::default();
    for (_, symbol) in scope::visible_in_block(db, file, block, Space::Type) {
        let Symbol::Def(def, DefKind::Struct(_)) = symbol else { continue };
        let header = header(db, def);
        if header.defaults.is_empty() && !header.is_contract {
            let fields = field_slots(db, &header.name).iter().map(|slot| slot.name.as_str());
            let alike = structs.entry(sorted(fields)).or_default();
            // One struct may be in sight under two names.
            if !alike.contains(&header.name) {
                alike.push(header.name.clone());
            }
        }
    }
    structs
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<SmolStr> {
    let mut names: Vec<SmolStr> = names.map(SmolStr::new).collect();
    names.sort_unstable();
    names
}
