//! `git claims audit`

mod explain;
mod findings;
mod record;
pub mod rules;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::audit::model::Model;
use crate::audit::{Finding, Registry, Severity};
use crate::catalog::vocabulary;
use crate::cli::args::{TargetArgs, one_of};
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, WithError, print_report};
use crate::error::{Error, Result};
use crate::ops::annotate::CatalogLines;
use crate::ops::audit::{Audit, AuditOptions, Shortfall};
use crate::ops::{self, Workspace};
use crate::repo::Target;
use crate::report::pages::{self, Edition};
use crate::report::{self, ReportFormat};

vocabulary! {
    Threshold { High = "high", Medium = "medium", Low = "low", Info = "info", Never = "never" }
}

/// Compare what the documents promise with what the code shows
///
/// It needs no set-up, no model and no network. It finds READMEs, docs, roadmaps, decision records
/// and the folders of planning tools. Exits 1 if a finding is as severe as --fail-on, and 2 if it
/// could not check: it read no document, or not one that you named, or --run could not run a suite.
#[derive(clap::Args)]
pub struct Args {
    /// Read only these documents or folders: Markdown and other markup, HTML, DOCX, PDF, or tickets
    /// in CSV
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
    /// Turn the promises into claims, so that recheck and the hook notice when what they name is
    /// gone, or a value that they state differs
    #[arg(long, conflicts_with_all = ["at", "staged"])]
    record: bool,
    /// Only show the claims that --record would add or update
    #[arg(long, requires = "record", conflicts_with_all = ["html", "format"])]
    dry_run: bool,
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
    /// Who the guide is for: a stakeholder's has the same banner and findings, and no code
    #[arg(long, default_value = "full", value_parser = one_of::<Edition>(), requires = "html")]
    edition: Edition,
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
    /// Say what was read at this place, how each name resolved, and what came of it
    #[arg(
        long,
        value_name = "PATH:LINE",
        value_hint = clap::ValueHint::FilePath,
        conflicts_with_all = ["record", "dismiss", "html", "format", "validate"]
    )]
    explain: Option<String>,
    /// List the rules, instead of auditing
    #[arg(
        long,
        conflicts_with_all = [
            "documents", "record", "dismiss", "html", "run", "format", "validate", "explain"
        ]
    )]
    pub rules: bool,
    /// Neither read nor write the caches, a model's answers included
    #[arg(long)]
    no_cache: bool,
    /// List every finding, the agreements and the whole banner; with --rules, each rule in full
    #[arg(short, long)]
    pub verbose: bool,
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
    let target = args.target.clone().into();
    let options = AuditOptions {
        documents: args.documents.clone(),
        scope: ws.scope(&args.scope, &target)?,
        target,
        run: args.run,
        since: args.since.clone(),
        model: model(ui, &args),
        no_cache: args.no_cache,
    };
    let audit = ops::audit::audit(ws, &options)?;
    let registry = &audit.registry;
    if let Some(place) = &args.explain {
        return explain(ui, ws, &audit, place);
    }
    if let (Some(id), Some(reason)) = (&args.dismiss, &args.message) {
        return dismiss(ui, ws, registry, id, reason);
    }
    if args.dry_run {
        return record::preview(ui, ws, &audit);
    }
    if args.record && bad_input(&audit).is_none() {
        record::record(ui, ws, registry)?;
    }
    if let Some(path) = &args.html {
        write_guide(ws, &audit, &options.target, args.edition, path)?;
        ui.hint(format!("Wrote the guide to {}", path.display()));
    }
    let answer = answer(ui, &audit, args.fail_on);
    ui.report(&WithError::new(registry, &answer), |ui, _| {
        findings::describe(ui, ws, registry, args.verbose);
    });
    if let Some(format) = args.format {
        let fails = |finding: &Finding| args.fail_on.is_reached_by(finding);
        let diagnostics = report::audit::diagnostics(registry, &CatalogLines::read(ws), fails);
        print_report(ui, format, &diagnostics)?;
    }
    Ok(answer)
}

/// Why a document that was named could not be read, if one could not.
fn bad_input(audit: &Audit) -> Option<Error> {
    let shortfall = audit.shortfall.as_ref()?;
    shortfall.is_bad_input.then(|| shortfall.error.clone())
}

/// What could not be checked is never a success, unless the audit was only asked to report.
fn answer(ui: &mut Ui, audit: &Audit, fail_on: Threshold) -> Answer {
    let mut findings = audit.registry.findings().into_iter();
    let fails = findings.any(|finding| fail_on.is_reached_by(finding));
    if let Some(Shortfall {
        error,
        is_bad_input,
    }) = &audit.shortfall
    {
        if *is_bad_input || (!fails && fail_on != Threshold::Never) {
            return Answer::Failed(error.clone());
        }
        ui.warn(&error.message);
        ui.hint(&error.hint);
    }
    (!fails).into()
}

fn explain(ui: &mut Ui, ws: &Workspace, audit: &Audit, place: &str) -> Result<Answer> {
    let explanation = audit.explain(ws, place)?;
    let answer = bad_input(audit).map_or(Answer::Yes, Answer::Failed);
    ui.report(&WithError::new(&explanation, &answer), |ui, _| {
        explain::describe(ui, ws, &audit.registry, &explanation);
    });
    Ok(answer)
}

fn model(ui: &Ui, args: &Args) -> Option<Model> {
    let command = args.model_command.clone()?;
    let announcer = ui.announcer();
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

fn write_guide(
    ws: &Workspace,
    audit: &Audit,
    target: &Target,
    edition: Edition,
    path: &Path,
) -> Result<()> {
    let entries = ops::dossier::entries_at(ws, target)?;
    let page = pages::guide(&ws.project_name(), audit, &entries, edition);
    ws.write_output(path, page.as_bytes())
}
