//! The `typeshade` command.

mod allocator;
mod args;
mod commands;
mod console;
mod render;
mod workspace;

use clap::Parser;
use typeshade_compiler::threads;

use crate::args::{Cli, Command};
use crate::console::{Exit, Failure};

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> Exit {
    let cli = Cli::parse();
    cli.color.apply();
    let outcome = match threads::spawn("main", || run(cli.command)).map(|thread| thread.join()) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(Failure::new("typeshade itself failed; please report the message above")),
        Err(error) => Err(Failure::io("cannot start a thread", &error)),
    };
    outcome.unwrap_or_else(Failure::report)
}

fn run(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Check(args) => commands::check::run(&args),
        Command::Build(args) => commands::build::run(&args),
        Command::Run(args) => commands::run::run(&args),
        Command::Render(args) => commands::render::run(&args),
        Command::Init(args) => commands::init::run(&args),
        Command::Tiers(args) => commands::tiers::run(&args),
        Command::Sync(args) => commands::sync::run(&args),
        Command::Fmt(args) => commands::fmt::run(&args),
        Command::Lsp { .. } => commands::lsp::serve(),
        Command::Dap => commands::dap(),
        Command::RunJob => commands::job::run(),
        Command::Explain { rule } => commands::explain::run(rule.as_deref()),
        Command::Completions { shell } => commands::completions(shell),
        Command::Schema => commands::schema(),
    }
}
