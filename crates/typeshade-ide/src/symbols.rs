use typeshade_compiler::Snapshot;
use typeshade_diagnostics::FileId;

use crate::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentSymbol {
    pub target: Target,
    pub detail: Option<String>,
    pub children: Vec<DocumentSymbol>,
}

pub fn document_symbols(_: &Snapshot, _: FileId) -> Vec<DocumentSymbol> {
    todo!()
}
/// The best matches for a query in all loaded files, best first.
pub fn workspace_symbols(_: &Snapshot, _query: &str) -> Vec<Target> {
    todo!()
}
