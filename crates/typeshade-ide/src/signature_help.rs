use typeshade_compiler::Snapshot;
use typeshade_diagnostics::FileId;

use crate::render::Signature;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active_signature: usize,
    /// It may be past the last parameter.
    pub active_parameter: usize,
    /// Markdown, for all the signatures.
    pub documentation: Option<String>,
}

pub fn signature_help(_: &Snapshot, _: FileId, _offset: u32) -> Option<SignatureHelp> {
    todo!()
}
