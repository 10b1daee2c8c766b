//! One module for each command.

pub mod build;
pub mod check;
pub mod explain;
pub mod fmt;
pub mod init;
pub mod job;
pub mod lsp;
pub mod render;
pub mod run;
pub mod sync;
pub mod tiers;
mod watch;

use clap::CommandFactory;
use clap_complete::Shell;
use typeshade_compiler::Config;

use crate::args::Cli;
use crate::console::{self, Exit, Failure};

pub fn completions(shell: Shell) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "typeshade", &mut script);
    console::write(&script).map(|()| Exit::Done)
}

pub fn schema() -> Result<Exit, Failure> {
    console::print_json(&Config::schema()).map(|()| Exit::Done)
}

pub fn dap() -> Result<Exit, Failure> {
    typeshade_debug::serve();
    Ok(Exit::Done)
}
