//! Keeps claims about a repository tied to evidence, and says when the evidence stops holding.
//!
//! The product is the `git-claims` binary. Programs should call it with `--json`.

// Each layer imports only from itself and those below it.
mod cli;
#[cfg(test)]
mod fuzz;

mod mcp;

mod report;

mod wording;

mod ops;

mod audit;

mod assertion;
mod exchange;
mod signing;

mod suite;

mod merge;

mod anchor;

mod code;

mod search;
mod syntax;

mod repo;

mod catalog;

mod atomic;
mod error;
mod process;
mod progress;
mod text;

/// Runs the command line with this process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
