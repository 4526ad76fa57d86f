use std::collections::BTreeMap;

use super::*;
use crate::anchor::Status;

/// Check that the evidence still holds
///
/// Lines that have only moved still hold, even in another file. Exits 1 if any anchor has changed, is
/// overturned or missing, or could not be checked.
#[derive(clap::Args)]
pub struct Args {
    /// Claims or evidence to check (default: all)
    #[arg(value_name = "ID")]
    ids: Vec<RecordId>,
    #[command(flatten)]
    target: TargetArgs,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Also list the anchors that hold
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let report = ops::recheck::recheck(ws, &args.ids, &args.target.into(), !args.no_cache)?;
    ui.report(&report, |ui, report| {
        let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
        for finding in &report.items {
            *counts.entry(finding.item.status).or_default() += 1;
            if !finding.item.status.holds() {
                words::finding(ui, ws, finding);
            } else if args.verbose || !args.ids.is_empty() {
                words::headline(ui, ws, &finding.item);
            }
        }
        ui.line(words::anchor_totals(&counts));
        if !report.stale.is_empty() {
            ui.line(format_args!(
                "{}: git claims list --stale",
                counted(report.stale.len(), "stale verdict").yellow()
            ));
        }
    });
    Ok(report.holds.into())
}
