//! Generated code to show beside the source.

use typeshade_compiler::{BuildError, BuildOptions, GeneratedCode, Snapshot, Target};
use typeshade_diagnostics::FileId;

use crate::LastGood;

pub struct ShownCode {
    pub code: GeneratedCode,
    pub is_stale: bool,
}

/// The code of the file, or of the function at `offset`, from the last time that the file had no error.
pub fn generated_code(
    snapshot: &Snapshot,
    file: FileId,
    last_good: &LastGood,
    target: Target,
    offset: Option<u32>,
) -> Result<Option<ShownCode>, BuildError> {
    let Some(facts) = last_good.program(snapshot) else { return Ok(None) };
    // A function keeps its id through edits.
    let function = offset
        .and_then(|offset| snapshot.function_at(last_good.present(snapshot)?, file, offset))
        .filter(|function| facts.analysis.module.functions.contains_key(function));
    if offset.is_some() && function.is_none() {
        return Ok(None);
    }
    let options = BuildOptions { target, ..BuildOptions::default() };
    let locate = |span| facts.locate(snapshot, span);
    let code = typeshade_compiler::generated_code(facts.analysis, function, &options, &locate)?;
    Ok(Some(ShownCode { code, is_stale: facts.is_stale }))
}
