//! The TypeShade language server. `docs/lsp.md` describes it from a client's side.
//!
//! Three threads serve. One reads frames. One runs the protocol: it keeps the open documents in ropes, and never
//! computes. One owns the project, and takes edits and questions from a queue in the order of their arrival, so each
//! answer is about the text that its request saw. Builds get a thread and a project of their own, and runs a process.

mod capabilities;
mod commands;
mod diagnostics;
mod documents;
mod events;
mod features;
mod markup;
mod progress;
pub mod protocol;
mod scratch;
mod server;
mod settings;
mod state;
mod transport;
mod uri;
mod view;
mod worker;

use std::io;
use std::sync::Arc;

pub use commands::job::{Call, Drawing, JobAnswer, RUN_JOB_COMMAND, RunJob};
pub use diagnostics::Fault;
pub use transport::{Ending, frames};

/// Serves one client on standard input and output, until it leaves.
pub fn serve() -> io::Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let scratch = Arc::new(scratch::Scratch::default());
    let ending = runtime.block_on(async {
        let (service, socket) = server::Server::start(scratch.clone())?;
        transport::serve(service, socket).await
    });
    scratch.remove();
    ending
}
