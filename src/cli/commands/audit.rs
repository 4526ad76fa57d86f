//! `git claims audit`

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use owo_colors::{OwoColorize, Style};

use crate::audit::model::Model;
use crate::audit::plan::Statement;
use crate::audit::{Finding, Registry, Severity};
use crate::catalog::vocabulary;
use crate::cli::args::{TargetArgs, one_of};
use crate::cli::commands::check::print_report;
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, words};
use crate::error::Result;
use crate::ops::annotate::CatalogLines;
use crate::ops::audit::AuditOptions;
use crate::ops::{self, Workspace};
use crate::repo::Target;
use crate::report::{self, ReportFormat, guide};
use crate::text::counted;

/// More low findings than this would push the severe ones off the screen.
const MAX_LOW: usize = 10;
/// Of the lines under a finding's heading.
const INDENT: usize = 4;

vocabulary! {
    Threshold { High = "high", Medium = "medium", Low = "low", Info = "info", Never = "never" }
}

/// Compare what the documents promise with what the code shows
///
/// It needs no set-up, no model and no network. It finds READMEs, docs, roadmaps, decision records,
/// and the layouts of spec-kit, Kiro, OpenSpec and BMAD. Exits 1 if a finding is as severe as
/// --fail-on.
#[derive(clap::Args)]
pub struct Args {
    /// Read only these documents or folders: Markdown, MDX, text, HTML, DOCX, PDF, or tickets in
    /// CSV
    #[arg(value_name = "DOC", value_hint = clap::ValueHint::AnyPath)]
    documents: Vec<String>,
    #[command(flatten)]
    target: TargetArgs,
    /// Report only on this part of the repository
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,
    /// Also run the declared build and tests, which executes the repository's code
    #[arg(long, conflicts_with = "staged")]
    run: bool,
    /// Fail only on findings that this revision did not have
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The least severity that fails
    #[arg(
        long,
        value_name = "SEVERITY",
        default_value = "high",
        value_parser = one_of::<Threshold>()
    )]
    fail_on: Threshold,
    /// Turn the statements into claims, so that recheck and the hook notice when what they name is
    /// gone
    #[arg(long, conflicts_with_all = ["at", "staged"])]
    record: bool,
    /// Remember in the catalog that this finding needs no action
    #[arg(
        long,
        value_name = "FINDING",
        requires = "message",
        conflicts_with = "record"
    )]
    dismiss: Option<String>,
    /// Why it is dismissed
    #[arg(
        short,
        long,
        value_name = "REASON",
        requires = "dismiss",
        allow_hyphen_values = true
    )]
    message: Option<String>,
    /// Write a guide as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print each finding with its file and line, for a pull request
    #[arg(
        long,
        value_parser = one_of::<ReportFormat>(),
        conflicts_with_all = ["json", "dismiss", "validate"]
    )]
    format: Option<ReportFormat>,
    /// Have a model read the prose too: a program that takes a prompt on stdin, such as
    /// 'claude -p'
    #[arg(long, value_name = "CMD")]
    model_command: Option<String>,
    /// The time that the model has for one answer
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 300,
        requires = "model_command"
    )]
    model_timeout: u64,
    /// The size of the input in one prompt; lower it for a small model
    #[arg(
        long,
        value_name = "BYTES",
        default_value_t = 24_000,
        requires = "model_command",
        value_parser = clap::value_parser!(u32).range(500..)
    )]
    model_batch: u32,
    /// Check a registry that --json printed, instead of auditing
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with_all = ["documents", "record", "dismiss", "html", "run"]
    )]
    pub validate: Option<PathBuf>,
    /// List every finding, and the agreements too
    #[arg(short, long)]
    verbose: bool,
}

impl Threshold {
    fn is_reached_by(self, finding: &Finding) -> bool {
        let least = match self {
            Self::High => Severity::High,
            Self::Medium => Severity::Medium,
            Self::Low => Severity::Low,
            Self::Info => Severity::Info,
            Self::Never => return false,
        };
        !finding.is_old() && !least.exceeds(finding.severity)
    }
}

pub fn validate(ui: &mut Ui, path: &Path) -> Result<Answer> {
    let flaws = ops::audit::validate(path)?;
    let problems: Vec<String> = flaws.iter().map(ToString::to_string).collect();
    let result = serde_json::json!({ "valid": problems.is_empty(), "problems": problems });
    ui.report(&result, |ui, _| {
        for problem in &problems {
            ui.line(safe(problem));
        }
        if problems.is_empty() {
            ui.line("The registry is valid");
        } else {
            ui.line("The registry is not valid");
        }
    });
    Ok(problems.is_empty().into())
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let model = model(&args);
    let target = args.target.into();
    let options = AuditOptions {
        documents: args.documents,
        scope: ws.scope(&args.scope, &target)?,
        target,
        run: args.run,
        since: args.since,
        model,
    };
    let registry = ops::audit::audit(ws, &options)?;
    if let (Some(id), Some(reason)) = (&args.dismiss, &args.message) {
        return dismiss(ui, ws, &registry, id, reason);
    }
    let mut recorded = None;
    if args.record {
        recorded = Some(ops::audit::record(ws, &registry)?);
    }
    if let Some(path) = &args.html {
        write_guide(ws, &registry, &options.target, path)?;
        ui.hint(format!("Wrote the guide to {}", path.display()));
    }
    ui.report(&registry, |ui, registry| {
        describe_coverage(ui, registry, args.verbose);
        describe_findings(ui, ws, registry, args.verbose);
    });
    if let Some(recorded) = recorded {
        ui.hint(format!(
            "Recorded {} and updated {}; {} refuted. See `git claims status`.",
            counted(recorded.added.len(), "new claim"),
            recorded.updated.len(),
            recorded.refuted
        ));
    }
    let fails = |finding: &Finding| args.fail_on.is_reached_by(finding);
    if let Some(format) = args.format {
        let diagnostics = report::audit::diagnostics(&registry, &CatalogLines::read(ws), fails);
        print_report(ui, format, &diagnostics)?;
    }
    Ok((!registry.findings().into_iter().any(fails)).into())
}

fn model(args: &Args) -> Option<Model> {
    let command = args.model_command.clone()?;
    let announcer = Ui::new(false, anstream::ColorChoice::Auto);
    Some(Model {
        command,
        limit: Duration::from_secs(args.model_timeout),
        batch: args.model_batch as usize,
        announce: Box::new(move |text| announcer.hint_now(text)),
    })
}

fn dismiss(
    ui: &mut Ui,
    ws: &Workspace,
    registry: &Registry,
    id: &str,
    reason: &str,
) -> Result<Answer> {
    let claim = ops::audit::dismiss(ws, registry, id, reason)?;
    ui.report(&claim, |ui, claim| {
        ui.line(format_args!(
            "Dismissed {}, as {claim}. To take that back: git claims retire {claim} -m WHY",
            safe(id),
            claim = claim.id
        ));
    });
    Ok(Answer::Yes)
}

fn write_guide(ws: &Workspace, registry: &Registry, target: &Target, path: &Path) -> Result<()> {
    let (catalog, matrix) = ops::audit::catalog_view(ws, target)?;
    let folder = ws.repo.root().ok().and_then(|root| root.file_name());
    let project = folder.unwrap_or_default().to_string_lossy();
    let page = guide::render(&project, registry, &catalog, &matrix);
    ws.write_output(path, page.as_bytes())
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::High => Style::new().red().bold(),
        Severity::Medium => Style::new().yellow().bold(),
        Severity::Low => Style::new().cyan(),
        Severity::Info => Style::new().green(),
    }
}

fn describe_coverage(ui: &mut Ui, registry: &Registry, verbose: bool) {
    let coverage = &registry.coverage;
    let shown = if verbose { coverage.banner.len() } else { 1 };
    for line in coverage.banner.iter().take(shown) {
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

fn describe_findings(ui: &mut Ui, ws: &Workspace, registry: &Registry, verbose: bool) {
    let statements = registry.plan.statements.iter();
    let statements = statements.map(|it| (it.id.as_str(), it)).collect();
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
            describe_finding(ui, ws, finding, &statements);
        } else {
            hides_some = true;
        }
    }

    let mut total = if counts.is_empty() {
        "No findings".into()
    } else {
        format!("\nFindings: {}", words::breakdown(&counts, style))
    };
    if old > 0 {
        total += &format!("; {old} more are not new");
    }
    if hides_some {
        total += " (-v lists them all)";
    }
    ui.line(total);
}

fn describe_finding(
    ui: &mut Ui,
    ws: &Workspace,
    finding: &Finding,
    statements: &HashMap<&str, &Statement>,
) {
    ui.line(format_args!(
        "{}  {}  {}",
        finding.severity.style(style(finding.severity)),
        safe(&ws.typed_here(&finding.location)).magenta(),
        finding.id.dimmed()
    ));
    ui.wrap(INDENT, &finding.title);

    let cited = finding.statements.iter().map(|id| statements[id.as_str()]);
    let mut elsewhere = cited.filter(|statement| statement.place() != finding.location);
    if finding.severity != Severity::Info
        && let Some(first) = elsewhere.next()
    {
        let place = ws.typed_here(&first.place());
        match elsewhere.count() {
            0 => ui.wrap(INDENT, &format!("said in {place}")),
            more => ui.wrap(INDENT, &format!("said in {place} and {more} more")),
        }
    }
    if let Some(remark) = &finding.remark {
        ui.wrap(INDENT, remark);
    }
    ui.wrap(INDENT, &format!("{}: {}", finding.action, finding.advice));
}
