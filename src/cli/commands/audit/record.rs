//! `git claims audit --record`.

use owo_colors::OwoColorize;

use crate::audit::Registry;
use crate::catalog::{Claim, Ruling};
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, words};
use crate::error::Result;
use crate::ops::audit::{Audit, Recorded};
use crate::ops::{self, Workspace};
use crate::text::{counted, joined};

pub fn record(ui: &mut Ui, ws: &Workspace, registry: &Registry) -> Result<()> {
    let recorded = ops::audit::record(ws, registry, false)?;
    let totals = totals(&recorded, "updated");
    ui.hint(format!("Recorded {totals}. See `git claims status`."));
    Ok(())
}

pub fn preview(ui: &mut Ui, ws: &Workspace, audit: &Audit) -> Result<Answer> {
    if let Some(error) = super::bad_input(audit) {
        return Err(error);
    }
    let recorded = ops::audit::record(ws, &audit.registry, true)?;
    ui.report(&recorded, |ui, recorded| {
        for claim in recorded.added.iter().chain(&recorded.updated) {
            describe(ui, claim);
        }
        ui.line(format_args!("Would record {}", totals(recorded, "update")));
    });
    Ok(Answer::Yes)
}

fn describe(ui: &mut Ui, claim: &Claim) {
    words::claim_heading(ui, "", &claim.label(), &claim.statement);
    let mut details = Vec::from_iter(claim.source.clone());
    details.extend(claim.derived_from.iter().map(|id| format!("under {id}")));
    let anchors = claim.standing_evidence().filter(|it| it.anchor.is_some());
    details.push(counted(anchors.count(), "anchor"));
    details.extend(claim.ruling().map(|ruling| ruling.to_string()));
    ui.line(format_args!(
        "    {}",
        safe(&joined(details, ", ")).dimmed()
    ));
}

/// `2 new claims and updated 1; 1 refuted`
fn totals(Recorded { added, updated }: &Recorded, verb: &str) -> String {
    let all = added.iter().chain(updated);
    let refuted = all
        .filter(|it| it.ruling() == Some(Ruling::Refuted))
        .count();
    let added = counted(added.len(), "new claim");
    format!("{added} and {verb} {}; {refuted} refuted", updated.len())
}
