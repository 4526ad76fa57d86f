use super::*;
use crate::anchor::Found;
use crate::catalog::{Claim, Evidence, Study};
use crate::merge::FORMERLY;
use crate::ops::list::Standing;
use crate::ops::show::{Shown, ShownAnchor};

/// Show a claim with its evidence, the anchored code, and its verdicts
#[derive(clap::Args)]
pub struct Args {
    /// The claim, or one of its evidence items
    id: RecordId,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    if ui.json {
        ui.report(&ops::show::stored(ws, args.id)?, |_, _| {});
        return Ok(Answer::Yes);
    }
    let shown = ops::show::show(ws, args.id)?;
    let anchor_of = |evidence| {
        shown
            .anchors
            .iter()
            .find(|anchor| anchor.finding.item.evidence == evidence)
    };
    heading(ui, &shown);
    match (anchor_of(None), &shown.claim.source_anchor) {
        (Some(source), _) => {
            ui.line(format_args!("\n{}", "Said in".bold()));
            anchor(ui, ws, source);
        }
        (None, Some(source)) => ui.wrap(4, &format!("said in: {}", source.place())),
        (None, None) => {}
    }
    let successors = shown.claim.successors();
    for item in &shown.claim.evidence {
        evidence(ui, item, successors.get(&item.id).copied());
        match anchor_of(Some(item.id)) {
            Some(shown) => anchor(ui, ws, shown),
            None if successors.contains_key(&item.id) => {}
            None => ui.wrap(4, &item.locator),
        }
    }
    verdicts(ui, &shown.claim);
    Ok(Answer::Yes)
}

fn heading(
    ui: &mut Ui,
    Shown {
        claim,
        staleness,
        children,
        ..
    }: &Shown,
) {
    let standing = Standing::of(claim.ruling());
    let state = match () {
        () if !claim.is_active() => format!(", {}", "retired".dimmed()),
        () if !staleness.is_empty() => format!(", {}", "stale".yellow()),
        () => String::new(),
    };
    ui.line(format_args!(
        "{}  {}{state}",
        claim.id.bold(),
        standing.style(words::standing_style(standing))
    ));
    ui.wrap(4, &claim.statement);
    ui.line("");
    let integrity = claim
        .integrity_level
        .map(|level| format!(", integrity level {level}"))
        .unwrap_or_default();
    ui.wrap(
        4,
        &format!(
            "{}, {}, by {}{integrity}",
            claim.kind, claim.level, claim.verification_method
        ),
    );
    let fields = [
        ("source", claim.source.clone().unwrap_or_default()),
        ("parents", joined(&claim.derived_from, " ")),
        ("children", joined(children, " ")),
        ("artifacts", claim.artifacts.join(", ")),
        ("tags", claim.tags.join(", ")),
        (
            "formerly",
            claim.ext.get(FORMERLY).unwrap_or_default().join(" "),
        ),
        ("retired", claim.status.reason.clone().unwrap_or_default()),
        ("stale", joined(staleness, "; ")),
    ];
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        ui.wrap(4, &format!("{name}: {value}"));
    }
}

fn evidence(ui: &mut Ui, item: &Evidence, successor: Option<&Evidence>) {
    let formerly = item
        .ext
        .get(FORMERLY)
        .map(|names| format!(", formerly {}", safe(&names.join(" "))))
        .unwrap_or_default();
    let Study { tier, sample_size } = Study::of(&item.ext);
    let kind = tier.map_or(item.kind.to_string(), |tier| tier.to_string());
    let size = sample_size
        .map(|size| format!(", n = {size}"))
        .unwrap_or_default();
    let about = format!(
        "{}, {kind}{size}, {}{formerly}",
        item.stance,
        item.recorded_at.date()
    );
    match successor {
        Some(newer) => ui.line(format_args!(
            "\n{}",
            format_args!("{}  {about}, superseded by {}", item.id, newer.id).dimmed()
        )),
        None => ui.line(format_args!("\n{}  {about}", item.id.bold())),
    }
    if item.summary != item.locator || successor.is_some() {
        ui.wrap(4, &item.summary);
    }
}

fn anchor(
    ui: &mut Ui,
    ws: &Workspace,
    ShownAnchor {
        finding,
        code,
        more_lines,
    }: &ShownAnchor,
) {
    let item = &finding.item;
    let place = ui.fit(&words::whereabouts(ws, item), 18);
    ui.line(format_args!(
        "    {}  {place}",
        item.status.style(words::status_style(item.status))
    ));
    if item.explanation.diff.is_empty() && item.explanation.matches.is_empty() {
        match item.found {
            Found::Search { .. } => words::matches(ui, ws, 4, code),
            Found::File { .. } => {
                for line in code {
                    let text = ui.fit(&line.text, 12);
                    ui.line(
                        format!("    {} {text}", format_args!("{:>5} │", line.line).dimmed())
                            .trim_end(),
                    );
                }
            }
        }
        if *more_lines > 0 {
            ui.line(format_args!(
                "    {}",
                format_args!("and {}", counted(*more_lines, "more line")).dimmed()
            ));
        }
    }
    words::failure(ui, ws, 4, finding);
}

fn verdicts(ui: &mut Ui, claim: &Claim) {
    if !claim.verdicts.is_empty() {
        ui.line(format_args!("\n{}", "Verdicts, newest first".bold()));
    }
    for verdict in claim.verdicts.iter().rev() {
        let ruling = verdict
            .verdict
            .style(words::standing_style(Standing::of(Some(verdict.verdict))));
        let cites = if verdict.evidence_ids.is_empty() {
            String::new()
        } else {
            format!(", citing {}", joined(&verdict.evidence_ids, " "))
        };
        ui.line(format_args!(
            "    {}  {ruling} by {}{cites}",
            verdict.recorded_at.date(),
            safe(&verdict.auditor)
        ));
        ui.wrap(8, &verdict.rationale);
    }
}
