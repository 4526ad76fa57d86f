use super::*;
use crate::ops::verify::Damage;

/// Check that no record was edited or deleted by hand
#[derive(clap::Args)]
pub struct Args {
    /// Also check that nothing was lost or renumbered since this branch left REV
    #[arg(long, value_name = "REV")]
    against: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let report = ops::verify::verify(ws, args.against.as_deref())?;
    ui.report(&report, |ui, report| {
        describe(ui, &report.problems);
        if report.ok {
            ui.line(format_args!(
                "{} and {}: {}",
                counted(report.claims, "claim"),
                counted(report.seals, "seal"),
                "all good".green()
            ));
        }
    });
    Ok(report.ok.into())
}

/// Problems that share a way out get it once, after them.
pub fn describe(ui: &mut Ui, problems: &[Damage]) {
    for group in problems.chunk_by(|a, b| a.hint == b.hint) {
        for damage in group {
            ui.line(safe(&damage.message).red().bold());
            for difference in &damage.differences {
                let sides = [('-', &difference.committed), ('+', &difference.now)];
                for (sign, value) in sides.into_iter().filter(|(_, value)| !value.is_null()) {
                    let text = format!(
                        "{sign} {}: {}",
                        safe(&difference.field),
                        safe(&value.to_string())
                    );
                    if sign == '-' {
                        ui.line(format_args!("    {}", text.red()))
                    } else {
                        ui.line(format_args!("    {}", text.green()))
                    }
                }
            }
        }
        group[0].hint.lines().for_each(|line| ui.line(safe(line)));
    }
}
