use std::path::PathBuf;

use super::*;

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
    let outcome = match ops::join::drive(ws, [&args.base, &args.ours, &args.theirs], args.inner) {
        // To git, a side that cannot be trusted is a conflict like any other.
        Err(error)
            if matches!(
                error.code,
                Code::BrokenSeal | Code::BadCatalog | Code::Conflict
            ) && !ui.json =>
        {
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
