use super::*;
use crate::catalog::vocabulary;

vocabulary! {
    Hook { PreCommit = "pre-commit", PreMergeCommit = "pre-merge-commit" }
}

/// Judge what is about to be committed; git calls this
///
/// It blocks what `check` would fail on, but only if this commit causes it. With nothing to say, it is silent.
#[derive(clap::Args)]
pub struct Args {
    /// The hook that git is running
    #[arg(value_parser = one_of::<Hook>())]
    hook: Hook,
}

pub fn run(ui: &mut Ui, ws: &Workspace) -> Result<Answer> {
    let report = ops::guard::hook(ws)?;
    ui.report(&report, |ui, report| {
        check::describe(ui, ws, report);
        if !report.ok {
            let next = format!(
                "Fix the code, or run a command above and `git add {}`.",
                safe(&ws.file.name)
            );
            ui.line(format_args!(
                "{} {next}",
                "git claims stopped this commit.".red().bold()
            ));
        } else if !report.warnings.is_empty() {
            ui.line("This is only a warning, and the commit goes ahead.");
        }
        ui.divert();
    });
    Ok(report.ok.into())
}
