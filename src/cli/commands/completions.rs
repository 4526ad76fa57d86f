//! `git claims completions`.

use crate::catalog::vocabulary;
use crate::cli::Answer;
use crate::cli::args::one_of;
use crate::cli::ui::Ui;
use crate::error::Result;

vocabulary! {
    Shell { Bash = "bash", Zsh = "zsh", Fish = "fish", PowerShell = "powershell" }
}

/// Print a completion script for a shell
///
/// It completes commands, flags, paths and ids, for `git claims` as well as `git-claims`.
#[derive(clap::Args)]
#[command(after_help = INSTALL)]
pub struct Args {
    /// The shell
    #[arg(value_parser = one_of::<Shell>())]
    shell: Shell,
}

const INSTALL: &str = "\
To install:
  mkdir -p ~/.local/share/bash-completion/completions
  git claims completions bash > ~/.local/share/bash-completion/completions/git-claims
  mkdir -p ~/.zfunc        (or any folder in $fpath)
  git claims completions zsh > ~/.zfunc/_git-claims
  mkdir -p ~/.config/fish/conf.d
  git claims completions fish > ~/.config/fish/conf.d/git-claims.fish
  New-Item -Force -ItemType Directory (Split-Path $PROFILE)
  git claims completions powershell >> $PROFILE";

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    // Each script only hands the words to `git-claims complete`, which answers from the flag
    // definitions and the catalog.
    let script = match args.shell {
        Shell::Bash => include_str!("completions/git-claims.bash"),
        Shell::Zsh => include_str!("completions/git-claims.zsh"),
        Shell::Fish => include_str!("completions/git-claims.fish"),
        Shell::PowerShell => include_str!("completions/git-claims.ps1"),
    };
    ui.report_under("script", script, |ui, script| ui.line(script.trim_end()));
    Ok(Answer::Yes)
}
