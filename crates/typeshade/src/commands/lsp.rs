//! `typeshade lsp`.

use std::io;

use tracing::level_filters::LevelFilter;
use typeshade_lsp::Ending;

use crate::console::{Exit, Failure};

pub fn serve() -> Result<Exit, Failure> {
    let level = std::env::var("TYPESHADE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::WARN);
    tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).log_internal_errors(false).init();
    let ending = typeshade_lsp::serve().map_err(|error| Failure::io("cannot start the server", &error))?;
    // The protocol asks for 1 when there was no `shutdown`.
    Ok(Exit::findings_if(ending == Ending::Abrupt))
}
