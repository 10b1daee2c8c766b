//! Editor features for TypeShade: offsets in, plain structs out.
//!
//! Each feature takes a [`typeshade_compiler::Snapshot`] of a project whose database is
//! [for an editor](typeshade_sema::Database::for_editor), and needs a [big stack](typeshade_compiler::threads).
//! Offsets and ranges count UTF-8 bytes from the start of a file. The text of an edit ends its lines with `\n`.

// What the features share.
mod brackets;
pub mod definition;
pub mod instances;
pub mod item;
mod jsdoc;
mod kernel_loops;
mod last_good;
pub mod members;
pub mod occurrences;
pub mod predeclared;
pub mod render;
mod search;
mod specifiers;

// The features.
mod call_hierarchy;
mod code_actions;
mod code_lenses;
mod completion;
mod file_moves;
mod findings;
mod folding;
mod function_tiers;
mod generated_code;
mod hover;
mod imports;
mod inlay_hints;
mod navigation;
mod references;
mod rename;
mod selection;
mod semantic_tokens;
mod signature_help;
mod symbols;

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub use call_hierarchy::{Calls, call_item, incoming_calls, outgoing_calls};
pub use code_actions::{QuickFix, quick_fixes, safe_fixes};
pub use code_lenses::{CodeLens, LensAction, code_lenses};
pub use completion::{Completion, Completions, completions};
pub use definition::{Definition, Kind, Target};
pub use file_moves::imports_after_move;
pub use findings::findings;
pub use folding::{Fold, FoldKind, folding_ranges};
pub use function_tiers::{FunctionTiers, function_tiers};
pub use generated_code::{ShownCode, generated_code};
pub use hover::{Hover, hover};
pub use imports::import_fixes;
pub use inlay_hints::{HintKind, InlayHint, inlay_hints};
pub use last_good::LastGood;
pub use navigation::{Navigation, definitions, implementations, type_definitions};
pub use occurrences::Role;
pub use references::{Reference, highlights, references};
pub use rename::{RenameError, prepare_rename, rename};
pub use selection::selection_ranges;
pub use semantic_tokens::{Modifiers, SemanticToken, semantic_tokens};
pub use signature_help::{SignatureHelp, signature_help};
pub use symbols::{DocumentSymbol, document_symbols, workspace_symbols};
