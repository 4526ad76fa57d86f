//! An audit's result in the terminal.

use std::collections::{BTreeMap, HashMap};

use owo_colors::{OwoColorize, Style};

use crate::audit::plan::Statement;
use crate::audit::{Coverage, Finding, Registry, Severity};
use crate::cli::ui::{Ui, safe};
use crate::cli::words::{self, INDENT};
use crate::ops::Workspace;
use crate::report::audit::Citations;
use crate::text::counted;

/// More low findings than this would push the severe ones off the screen.
const MAX_LOW: usize = 10;

/// Prints findings, with the statements and evidence that they cite.
pub(super) struct FindingPrinter<'r> {
    ws: &'r Workspace,
    statements: HashMap<&'r String, &'r Statement>,
    citations: Citations<'r>,
}

pub(super) fn style(severity: Severity) -> Style {
    match severity {
        Severity::High => Style::new().red().bold(),
        Severity::Medium => Style::new().yellow().bold(),
        Severity::Low => Style::new().cyan(),
        Severity::Info => Style::new().green(),
    }
}

pub(super) fn describe(ui: &mut Ui, ws: &Workspace, registry: &Registry, verbose: bool) {
    describe_coverage(ui, registry, verbose);
    let printer = FindingPrinter::new(ws, registry);
    let mut counts: BTreeMap<Severity, usize> = BTreeMap::new();
    let mut old = 0;
    let mut hides_some = false;
    for finding in registry.findings() {
        if finding.is_old() && !verbose {
            old += 1;
            continue;
        }
        let count = counts.entry(finding.severity).or_default();
        *count += 1;
        let is_worth_room = match finding.severity {
            Severity::High | Severity::Medium => true,
            Severity::Low => *count <= MAX_LOW,
            Severity::Info => false,
        };
        if verbose || is_worth_room {
            printer.print(ui, finding);
        } else {
            hides_some = true;
        }
    }

    if verbose {
        for finding in &registry.gap.withdrawn {
            printer.print_set_aside(ui, "withdrawn", finding);
        }
        for finding in &registry.gap.dismissed {
            printer.print_set_aside(ui, "dismissed", finding);
        }
    }
    ui.line(total(&registry.coverage, &counts, old, hides_some));
}

/// `old` findings are not among the `counts`.
fn total(
    coverage: &Coverage,
    counts: &BTreeMap<Severity, usize>,
    old: usize,
    hides_some: bool,
) -> String {
    let mut total = if !counts.is_empty() {
        format!("\nFindings: {}", words::breakdown(counts, style))
    } else if old > 0 {
        "No new findings".into()
    } else {
        without_findings(coverage)
    };
    if old > 0 {
        total += &format!("; {} from before", counted(old, "finding"));
    }
    if hides_some {
        total += " (-v lists them all)";
    }
    total
}

/// Finding nothing means only as much as was checked.
fn without_findings(coverage: &Coverage) -> String {
    let tally = coverage.tally;
    if coverage.documents_read() == 0 {
        "Nothing was checked: no document was read".into()
    } else if tally.promises() + tally.not_due == 0 {
        "Nothing was checked: no statement was read in the documents".into()
    } else if coverage.documents_read() < coverage.documents.len() {
        "Nothing was found in the documents that could be read".into()
    } else if tally.undecided > 0 {
        let promises = counted(tally.promises(), "promise");
        format!(
            "No findings, with {} of {promises} undecided",
            tally.undecided
        )
    } else {
        "No findings".into()
    }
}

fn describe_coverage(ui: &mut Ui, registry: &Registry, verbose: bool) {
    let coverage = &registry.coverage;
    let headline = coverage.headline();
    for line in if verbose { &coverage.banner } else { &headline } {
        ui.line(safe(line).dimmed());
    }
    ui.line("");
    for document in &coverage.documents {
        if document.problem.is_some() || !document.unread_pages.is_empty() {
            ui.warn(document.to_string());
        }
    }
    for steering in &registry.notices {
        ui.warn(format!("{}: {}", steering.location, steering.message));
    }
}

impl<'r> FindingPrinter<'r> {
    pub(super) fn new(ws: &'r Workspace, registry: &'r Registry) -> Self {
        let statements = registry.plan.statements.iter();
        Self {
            ws,
            statements: statements.map(|it| (&it.id, it)).collect(),
            citations: Citations::new(registry),
        }
    }

    pub(super) fn print(&self, ui: &mut Ui, finding: &Finding) {
        self.heading(ui, finding.severity.style(style(finding.severity)), finding);
        if finding.own_severity() != Severity::Info {
            self.said_in(ui, finding);
            for line in self.citations.lines(finding, |it| self.ws.typed_here(it)) {
                ui.wrap(INDENT, &line);
            }
        }
        if let Some(remark) = &finding.remark {
            ui.wrap(INDENT, remark);
        }
        ui.wrap(INDENT, &format!("{}: {}", finding.action, finding.advice));
    }

    /// A finding that does not count. `fate` says what became of it, and its remark why.
    pub(super) fn print_set_aside(&self, ui: &mut Ui, fate: &str, finding: &Finding) {
        self.heading(ui, fate.dimmed(), finding);
        if let Some(remark) = &finding.remark {
            ui.wrap(INDENT, &format!("why: {remark}"));
        }
    }

    fn heading(&self, ui: &mut Ui, label: impl std::fmt::Display, finding: &Finding) {
        ui.line(format_args!(
            "{label}  {}  {}",
            safe(&self.ws.typed_here(&finding.location)).magenta(),
            format!("{} {}", finding.id, finding.rule).dimmed()
        ));
        ui.wrap(INDENT, &finding.title);
    }

    fn said_in(&self, ui: &mut Ui, finding: &Finding) {
        let cited = finding.statements.iter();
        let places = cited.filter_map(|id| Some(self.statements.get(id)?.place()));
        let mut elsewhere = places.filter(|place| *place != finding.location);
        let Some(first) = elsewhere.next() else {
            return;
        };
        let place = self.ws.typed_here(&first);
        match elsewhere.count() {
            0 => ui.wrap(INDENT, &format!("said in {place}")),
            more => ui.wrap(INDENT, &format!("said in {place} and {more} more")),
        }
    }
}
