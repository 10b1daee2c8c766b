//! The types of unannotated fields and module variables, which come from their uses in the file that declares them.
//!
//! Every body of the file is first *probed*: inferred with a variable for each such type. The constraints on those
//! variables are then solved together. A file that has no such declaration is never probed.

use rustc_hash::FxHashMap;
use typeshade_diagnostics::FileId;

use super::check::{roots, templates};
use crate::infer::{Bounds, Numbers, summary};
use crate::{Database, DefId, Query};

pub(crate) fn settled(db: &Database, def: DefId) -> Bounds {
    static SETTLED: Query<FileId, FxHashMap<DefId, Bounds>> =
        Query::new("settled", settle).in_cycle(|_, _| FxHashMap::default());
    fn settle(db: &Database, &file: &FileId) -> FxHashMap<DefId, Bounds> {
        let mut numbers = Numbers::default();
        let mut variables = FxHashMap::default();
        for instance in roots(db, file).iter().chain(templates(db, file)) {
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
    SETTLED.get(db, &def.file()).get(&def).copied().unwrap_or_default()
}
