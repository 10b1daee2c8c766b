//! The types of unannotated fields and module variables, which come from their uses in the file that declares them.
//!
//! Every body of the file is first *probed*: inferred with a variable for each such type. The constraints on those
//! variables are then solved together. A file that has no such declaration is never probed.

use rustc_hash::FxHashMap;

use super::check::{roots, templates};
use crate::db::File;
use crate::infer::{Bounds, Numbers, summary};
use crate::{Db, DefId};

pub(crate) fn settled(db: &dyn Db, def: DefId) -> Bounds {
    #[salsa::tracked(cycle_result = cyclic)]
    fn settle(db: &dyn Db, file: File) -> FxHashMap<DefId, Bounds> {
        let mut numbers = Numbers::default();
        let mut variables = FxHashMap::default();
        for instance in roots(db, file.id(db)).iter().chain(&templates(db, file.id(db))) {
            for (defs, bounds) in &summary(db, instance, true).shared {
                // Where uses disagree the first one wins, and checking reports the others.
                let group = numbers.fresh(*bounds);
                for def in defs {
                    let variable = *variables.entry(*def).or_insert(group);
                    numbers.unite(variable, group);
                }
            }
        }
        variables.into_iter().map(|(def, variable)| (def, numbers.bounds(variable))).collect()
    }
    fn cyclic(_: &dyn Db, _: salsa::Id, _: File) -> FxHashMap<DefId, Bounds> {
        FxHashMap::default()
    }
    settle(db, db.file(def.file())).get(&def).copied().unwrap_or_default()
}
