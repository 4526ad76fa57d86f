use std::path::PathBuf;

use super::*;
use crate::assertion::{Built, Contract, LeftOut};
use crate::ops::assert::Checked;
use crate::text::short_id;

/// Weigh a claim's evidence into one answer that others can check
///
/// It prints JSON: a verdict, a confidence, the sources, the uncertainties, and a provenance. With --check it
/// builds such an answer again from the catalog or its history, and exits 1 if any field differs.
#[derive(clap::Args)]
pub struct Args {
    /// The claim
    #[arg(required_unless_present = "check")]
    id: Option<ClaimId>,
    /// Make a HealthAssertion/v1, which weighs study designs alone
    #[arg(long)]
    health: bool,
    /// Show the weighing in words
    #[arg(long)]
    explain: bool,
    /// Write it to FILE, and a signature by git's SSH key to FILE.sig
    #[arg(short, long, value_name = "FILE", group = "file")]
    output: Option<PathBuf>,
    /// Check an assertion, and its signature if it has one
    #[arg(long, value_name = "FILE", group = "file", conflicts_with_all = ["id", "health", "explain"])]
    check: Option<PathBuf>,
    /// Insist on a signature
    #[arg(long, requires = "file")]
    sign: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let Some(id) = args.id else {
        let checked = ops::assert::check(ws, &args.check.unwrap_or_default(), args.sign)?;
        ui.report(&checked, describe_check);
        return Ok(checked.authentic.into());
    };
    let built = ops::assert::assert(
        ws,
        id,
        if args.health {
            Contract::Health
        } else {
            Contract::Claim
        },
    )?;
    let signed = args
        .output
        .as_ref()
        .map(|path| ops::assert::save(ws, &built.assertion, path, args.sign))
        .transpose()?;
    ui.json |= !args.explain && args.output.is_none();
    ui.report(&built.assertion, |ui, _| {
        if args.explain {
            explain(ui, &built);
        }
        if let Some((path, signed)) = args.output.zip(signed) {
            ui.line(format_args!(
                "Wrote {}{}",
                safe(&path.to_string_lossy()),
                if signed { " and its signature" } else { "" }
            ));
        }
    });
    Ok(Answer::Yes)
}

fn explain(
    ui: &mut Ui,
    Built {
        assertion,
        weighed,
        balance,
    }: &Built,
) {
    ui.line(format_args!(
        "{}, confidence {}",
        assertion.verdict.bold(),
        assertion.confidence
    ));
    ui.wrap(4, &assertion.claim);
    ui.line("");
    for item in weighed {
        let weight = match item.left_out {
            None => format!("weighs {}", item.source.weight),
            Some(LeftOut::Superseded) => "superseded".into(),
            Some(LeftOut::Stale) => "stale".into(),
            Some(LeftOut::SameSourceAs(other)) => format!("the same source as {other}"),
        };
        let size = item
            .source
            .sample_size
            .map(|size| format!(", n = {size}"))
            .unwrap_or_default();
        ui.line(format_args!(
            "{}  {}, {}{size}: {weight}",
            item.id.bold(),
            item.source.stance,
            item.source.tier
        ));
        ui.wrap(4, &item.source.source);
    }
    ui.line("");
    ui.wrap(
        0,
        &format!(
            "With weak evidence capped: {} for, {} against, {} neutral. So {}.",
            balance.supporting, balance.refuting, balance.neutral, balance.because
        ),
    );
    assertion
        .uncertainties
        .iter()
        .for_each(|uncertainty| ui.wrap(0, &format!("- {uncertainty}")));
}

fn describe_check(ui: &mut Ui, checked: &Checked) {
    if !checked.authentic {
        ui.line("Not authentic".red().bold());
        return checked
            .problems
            .iter()
            .for_each(|problem| ui.wrap(4, problem));
    }
    let signer = checked
        .signer
        .as_ref()
        .map_or("with no verified signature".into(), |signer| {
            format!("signed by {}", safe(signer))
        });
    let currency = if checked.current {
        "still current"
    } else {
        "no longer current: the claim, its evidence or the code has changed"
    };
    ui.line(format_args!(
        "{}, {signer}, and {currency}",
        "Authentic".green().bold()
    ));
    ui.line(format_args!(
        "Built again from {} in {}",
        joined(checked.claim, ""),
        checked
            .found_in
            .as_deref()
            .map_or("the working tree", short_id)
    ));
    for source in &checked.sources {
        let pinned = source
            .commit
            .as_deref()
            .map(|commit| format!(" at {}", short_id(commit)))
            .unwrap_or_default();
        ui.wrap(
            4,
            &format!("{}  {}{pinned}", source.evidence, source.locator),
        );
    }
}
