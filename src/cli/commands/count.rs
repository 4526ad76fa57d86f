//! `git claims count`.

use crate::cli::Answer;
use crate::cli::args::TargetArgs;
use crate::cli::ui::Ui;
use crate::error::Result;
use crate::ops::{self, Workspace};
use crate::search::Pattern;

/// Count the lines that match a pattern, as git grep -E does
///
/// The working tree includes untracked files that are not ignored. The catalog is always left out.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// A POSIX extended regular expression, with GNU's \b, \w, \s and back-references
    #[arg(group = "what", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// The pattern, when it looks like one of these flags
    #[arg(
        short = 'e',
        value_name = "PATTERN",
        group = "what",
        allow_hyphen_values = true
    )]
    explicit: Option<String>,
    /// Ignore case
    #[arg(short, long)]
    ignore_case: bool,
    #[command(flatten)]
    target: TargetArgs,
    /// Paths, globs and exclusions, as in git (default: the whole repository)
    #[arg(last = true, value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let typed = args.pattern.or(args.explicit).unwrap_or_default();
    let pattern = Pattern::new(&typed, args.ignore_case)?;
    let target = args.target.into();
    let scope = ws.scope(&args.scope, &target)?;
    let count = ops::count::count(ws, pattern, &scope, &target)?;
    ui.report(&count, |ui, count| ui.line(count.hits));
    Ok(Answer::Yes)
}
