use typeshade_diagnostics::Diagnostic;
use typeshade_ir::Module;

use crate::Effects;

pub fn check(_module: &Module, _effects: &Effects, _diagnostics: &mut Vec<Diagnostic>) {}
