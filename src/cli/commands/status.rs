use super::*;
use crate::ops::status::{Gap, Overview, Step};

/// Sum up the catalog and say what to do next
#[derive(clap::Args)]
pub struct Args {}

/// How many claims a step names, so that all the steps fit on one screen.
const IN_FULL: usize = 3;
const BY_ID: usize = 5;

pub fn run(ui: &mut Ui, ws: &Workspace) -> Result<Answer> {
    ui.report(&ops::status::status(ws)?, describe);
    Ok(Answer::Yes)
}

fn describe(
    ui: &mut Ui,
    Overview {
        totals,
        problems,
        steps,
    }: &Overview,
) {
    if totals.active + totals.retired == 0 && problems.is_empty() {
        return ui
            .line("No claims yet. Record one: git claims add \"A sentence that could be false\"");
    }
    let retired = if totals.retired > 0 {
        format!(" (and {} retired)", totals.retired)
    } else {
        String::new()
    };
    let verdicts = words::breakdown(&totals.by_verdict, words::standing_style);
    ui.line(
        format!("{}{retired}: {verdicts}", counted(totals.active, "claim")).trim_end_matches(": "),
    );
    ui.line(words::anchor_totals(&totals.anchors));
    if !totals.open_by_area.is_empty() {
        let areas = joined(
            totals
                .open_by_area
                .iter()
                .map(|(area, count)| format!("{count} {area}")),
            ", ",
        );
        let areas = ui.fit(&areas, 14);
        ui.line(format_args!("Open by area: {areas}"));
    }
    ui.line("");
    if let Some(first) = problems.first() {
        ui.line(format_args!(
            "{} ({})  {}",
            "Broken seals".red().bold(),
            problems.len(),
            "git claims verify".cyan()
        ));
        ui.wrap(4, first);
    } else if steps.is_empty() {
        ui.line("Every claim is supported, and nothing is stale.");
    }
    for Step {
        gap,
        title,
        command,
        claims,
    } in steps
    {
        ui.line(format_args!(
            "{} ({})  {}",
            title.bold(),
            claims.len(),
            command.cyan()
        ));
        if *gap <= Gap::Stale {
            for row in claims.iter().take(IN_FULL) {
                let statement = ui.fit(&row.statement, 14);
                ui.line(format_args!("    {}  {statement}", row.id));
            }
            if claims.len() > IN_FULL {
                ui.line(format_args!("    and {} more", claims.len() - IN_FULL));
            }
        } else if claims.len() > 1 {
            let more = if claims.len() > BY_ID { " …" } else { "" };
            ui.line(format_args!(
                "    {}{more}",
                joined(claims.iter().take(BY_ID).map(|row| row.id), " ")
            ));
        }
    }
}
