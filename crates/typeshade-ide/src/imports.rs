use typeshade_compiler::{Finding, Snapshot};
use typeshade_diagnostics::{Fix, Location};

/// For a finding on an unknown name, one fix for each file that it can be imported from, nearest first.
pub fn import_fixes(_: &Snapshot, _: &Finding) -> Vec<Fix<Location>> {
    todo!()
}
