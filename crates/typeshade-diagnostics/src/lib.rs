//! Spans and lines, the diagnostic model with its fixes, and the one table of rules.

mod diagnostic;
pub mod ignores;
mod lines;
mod rule;
mod span;
mod wording;

pub use diagnostic::{Diagnostic, Edit, Fix, Label, Setting, Severity};
pub use lines::{Encoding, LineIndex, Position, common_ends};
pub use rule::Rule;
pub use span::{Anchor, FileId, ItemKey, Location, SourceText, Span, TextRange};
pub use wording::{count, nearest_name, with_and};
