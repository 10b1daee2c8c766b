//! The embeddable TypeShade compiler. It prints nothing, and sees files only through a [`FileSystem`].
//!
//! A [`Project`] loads files and follows their imports. A [`Snapshot`] of it answers questions: [`Snapshot::check`],
//! [`Snapshot::tiers`], [`Snapshot::build`]. After a change, only what the change touches is computed again.
//! `examples/embed.rs` shows the whole round.

mod application;
mod batches;
mod build;
mod check;
mod config;
mod copies;
mod file_system;
mod fix;
mod format;
mod host_view;
mod policy;
mod project;
mod resolve;
mod snapshot;
mod source;
mod source_map;
pub mod threads;

pub use build::{
    BuildError, BuildOptions, Built, Contents, GeneratedCode, Mapping, Output, Target, common_folder, generated_code,
};
pub use check::{CheckOptions, Finding, KeptProgram, Report, tiers_json};
pub use config::{CONFIG_FILE_NAME, Config, ConfigError, GpuTier, Portable};
pub use file_system::{FileSystem, MemoryFiles, describe_io_error};
pub use fix::{Fixed, apply_edits, compatible_safe_fixes};
pub use project::Project;
pub use resolve::steers_imports;
pub use snapshot::{Origin, Snapshot};
pub use source_map::SourceMap;
pub use typeshade_analysis::Analysis;
pub use typeshade_analysis::tiers::{Kind, Tier, Verdicts};
pub use typeshade_codegen::{Fp64Flavor, mark};
pub use typeshade_diagnostics::{Encoding, FileId, LineIndex, Location, Position, Rule, Severity, TextRange};
pub use typeshade_format::{FormatStyle, HAS_FORMATTER, Refusal, TrailingCommas};
pub use typeshade_link::{AsWritten, NotableFunction};
pub use typeshade_query::{CancellationToken, Cancelled};
pub use typeshade_sema::Database;
pub use typeshade_syntax::has_directive;
