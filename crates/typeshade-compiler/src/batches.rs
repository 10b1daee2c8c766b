//! Groups files for a check that keeps nothing.
//!
//! Each group gets a database of its own, which is dropped at once. Memory then stays small and in the cache, at the
//! price of checking a shared import again in each group that uses it.

use std::ops::Range;

use rustc_hash::FxHashSet;
use typeshade_diagnostics::FileId;

use crate::Snapshot;

/// Less source than this does not repay a new database.
const LEAST_BYTES: usize = 16 << 10;

pub(crate) struct Batch {
    /// Positions in the list of files.
    pub own: Range<usize>,
    /// Those files, and all that they import.
    pub needed: FxHashSet<FileId>,
}

/// A batch grows until it has as much source of its own as it imports, so the repeated work stays bounded.
pub(crate) fn split(snapshot: &Snapshot, files: &[FileId]) -> Vec<Batch> {
    let mut batches = Vec::new();
    let (mut start, mut needed, mut own_bytes, mut needed_bytes) = (0, FxHashSet::default(), 0, 0);
    for (position, &file) in files.iter().enumerate() {
        own_bytes += snapshot.text(file).len();
        let mut pending = vec![file];
        while let Some(file) = pending.pop() {
            if needed.insert(file) {
                needed_bytes += snapshot.text(file).len();
                pending.extend(snapshot.imports(file).values().flatten());
            }
        }
        if own_bytes >= LEAST_BYTES.max(needed_bytes / 2) || position + 1 == files.len() {
            batches.push(Batch { own: start..position + 1, needed: std::mem::take(&mut needed) });
            (start, own_bytes, needed_bytes) = (position + 1, 0, 0);
        }
    }
    batches
}
