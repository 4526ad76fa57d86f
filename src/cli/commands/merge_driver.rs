//! `git claims merge-driver`.

use std::path::PathBuf;

use crate::cli::Answer;
use crate::cli::commands::resolve;
use crate::cli::ui::Ui;
use crate::error::{Code, Result};
use crate::ops::join::DriverFiles;
use crate::ops::{self, Workspace};

/// Join three versions of the catalog; git calls this
#[derive(clap::Args)]
pub struct Args {
    /// The common ancestor (%O)
    base: PathBuf,
    /// Our version, which gets the result (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The catalog's path in the repository (%P)
    pub path: Option<PathBuf>,
    /// Join two merge bases into one, which never conflicts
    #[arg(long)]
    inner: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let files = DriverFiles {
        base: &args.base,
        ours: &args.ours,
        theirs: &args.theirs,
    };
    let outcome = match ops::join::drive(ws, &files, args.inner) {
        Err(error) if is_about_a_side(error.code) && !ui.json => {
            ui.error(&error);
            return Ok(Answer::No);
        }
        outcome => outcome?,
    };
    ui.report(&outcome, |ui, outcome| {
        resolve::describe(ui, outcome);
        ui.divert();
    });
    Ok(outcome.joined.into())
}

/// To git, a side that cannot be trusted is a conflict like any other.
fn is_about_a_side(code: Code) -> bool {
    matches!(code, Code::BrokenSeal | Code::BadCatalog | Code::Conflict)
}
