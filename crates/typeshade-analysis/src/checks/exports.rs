//! Names of exports that mean something to JavaScript.

use typeshade_diagnostics::{Diagnostic, Rule, Severity};
use typeshade_ir::{ExportKind, Module};

pub const RESERVED_EXPORT: &str = "then";

pub fn check_exports(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let Some(export) = module.export(RESERVED_EXPORT) else { return };
    // A host gets a function for an opaque export too, which says why it cannot be used.
    if matches!(export.kind, ExportKind::Function { .. } | ExportKind::Binding(_) | ExportKind::Opaque { .. }) {
        let message = "`import()` cannot load a module that exports `then`: JavaScript takes it for a promise";
        Diagnostic::push(diagnostics, Rule::ReservedName, export.origin, message)
            .severity(Severity::Warning)
            .help("export it under another name");
    }
}
