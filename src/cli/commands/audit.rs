use std::path::PathBuf;
use std::time::Duration;

use owo_colors::Style;

use super::*;
use crate::audit::model::Model;
use crate::audit::{Finding, Registry, Severity};
use crate::catalog::vocabulary;
use crate::ops::audit::AuditOptions;

vocabulary! {
    Threshold { High = "high", Medium = "medium", Low = "low", Info = "info", Never = "never" }
}

/// Compare what the documents promise with what the code shows
///
/// It needs no set-up, no model and no network. It finds READMEs, docs, roadmaps, decision records, and the
/// layouts of spec-kit, Kiro, OpenSpec and BMAD. Exits 1 if a finding is as severe as --fail-on.
#[derive(clap::Args)]
pub struct Args {
    /// Read only these documents or folders: Markdown, MDX, text, HTML, DOCX, PDF, or tickets in CSV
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
    #[arg(long, value_name = "SEVERITY", default_value = "high", value_parser = one_of::<Threshold>())]
    fail_on: Threshold,
    /// Turn the statements into claims, so that recheck and the hook notice when what they name is gone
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
    /// Have a model read the prose too: a program that takes a prompt on stdin, such as 'claude -p'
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
    #[arg(long, value_name = "BYTES", default_value_t = 24_000, requires = "model_command", value_parser = clap::value_parser!(u32).range(500..))]
    model_batch: u32,
    /// Check a registry that --json printed, instead of auditing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["documents", "record", "dismiss", "html", "run"])]
    pub validate: Option<PathBuf>,
    /// List every finding, and the agreements too
    #[arg(short, long)]
    verbose: bool,
}

const MAX_LOW: usize = 10;

pub fn validate(ui: &mut Ui, path: &std::path::Path) -> Result<Answer> {
    let flaws = ops::audit::validate(path)?;
    ui.report(
        &serde_json::json!({ "valid": flaws.is_empty(), "problems": flaws }),
        |ui, _| {
            flaws.iter().for_each(|flaw| ui.line(safe(flaw)));
            ui.line(if flaws.is_empty() {
                "The registry is valid"
            } else {
                "The registry is not valid"
            });
        },
    );
    Ok(flaws.is_empty().into())
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let announcer = Ui::new(false, anstream::ColorChoice::Auto);
    let announce = Box::new(move |text| announcer.notice(&ops::Notice::Hint(text)));
    let model = args.model_command.map(|command| Model {
        command,
        limit: Duration::from_secs(args.model_timeout),
        batch: args.model_batch as usize,
        announce,
    });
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
    if let Some((id, reason)) = args.dismiss.zip(args.message) {
        let claim = ops::audit::dismiss(ws, &registry, &id, &reason)?;
        ui.report(&claim, |ui, claim| {
            ui.line(format_args!(
                "Dismissed {}, as {1}. To take that back: git claims retire {1} -m WHY",
                safe(&id),
                claim.id
            ))
        });
        return Ok(Answer::Yes);
    }
    let recorded = args
        .record
        .then(|| ops::audit::record(ws, &registry))
        .transpose()?;
    if let Some(path) = &args.html {
        let (catalog, matrix) = ops::audit::catalog_view(ws, &options.target)?;
        let project = ws
            .repo
            .root()
            .ok()
            .and_then(|root| root.file_name())
            .unwrap_or_default()
            .to_string_lossy();
        ws.write_output(
            path,
            crate::audit::guide::render(&project, &registry, &catalog, &matrix).as_bytes(),
        )?;
        ws.hint(format!("Wrote the guide to {}", path.display()));
    }
    ui.report(&registry, |ui, registry| {
        describe(ui, ws, registry, args.verbose)
    });
    if let Some(recorded) = recorded {
        ws.hint(format!(
            "Recorded {} and updated {}; {} refuted. See `git claims status`.",
            counted(recorded.added.len(), "new claim"),
            recorded.updated.len(),
            recorded.refuted
        ));
    }
    let fails = |finding: &&Finding| {
        args.fail_on != Threshold::Never
            && finding.severity as u8 <= args.fail_on as u8
            && finding.new != Some(false)
    };
    Ok((!registry.findings().iter().any(fails)).into())
}

fn style(severity: Severity) -> Style {
    match severity {
        Severity::High => Style::new().red().bold(),
        Severity::Medium => Style::new().yellow().bold(),
        Severity::Low => Style::new().cyan(),
        Severity::Info => Style::new().green(),
    }
}

fn describe(ui: &mut Ui, ws: &Workspace, registry: &Registry, verbose: bool) {
    let coverage = &registry.coverage;
    coverage
        .banner
        .iter()
        .take(if verbose { usize::MAX } else { 1 })
        .for_each(|line| ui.line(safe(line).dimmed()));
    for document in coverage
        .documents
        .iter()
        .filter(|document| document.problem.is_some() || !document.unread_pages.is_empty())
    {
        ws.warn(document.to_string());
    }
    registry
        .notices
        .iter()
        .for_each(|notice| ws.warn(format!("{}: {}", notice.location, notice.message)));
    ui.line("");

    let statements: std::collections::HashMap<_, _> = registry
        .plan
        .statements
        .iter()
        .map(|statement| (&statement.id, statement))
        .collect();
    let (old, findings): (Vec<&Finding>, Vec<&Finding>) = registry
        .findings()
        .into_iter()
        .partition(|finding| finding.new == Some(false) && !verbose);
    let (mut counts, mut hidden) = (std::collections::BTreeMap::new(), 0);
    for finding in findings {
        let count = *counts
            .entry(finding.severity)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if !verbose
            && (finding.severity == Severity::Info
                || (finding.severity == Severity::Low && count > MAX_LOW))
        {
            hidden += 1;
            continue;
        }
        ui.line(format_args!(
            "{}  {}  {}",
            finding.severity.style(style(finding.severity)),
            safe(&ws.typed_here(&finding.location)).magenta(),
            finding.id.dimmed()
        ));
        ui.wrap(4, &finding.title);
        let mut others = finding
            .statements
            .iter()
            .map(|id| statements[id])
            .filter(|statement| {
                statement.place() != finding.location && finding.severity != Severity::Info
            });
        if let Some(statement) = others.next() {
            let more = Some(others.count())
                .filter(|&more| more > 0)
                .map(|more| format!(" and {more} more"))
                .unwrap_or_default();
            ui.wrap(
                4,
                &format!("said in {}{more}", ws.typed_here(&statement.place())),
            );
        }
        finding.remark.iter().for_each(|remark| ui.wrap(4, remark));
        ui.wrap(4, &format!("{}: {}", finding.action, finding.advice));
    }
    let total = if counts.is_empty() {
        "No findings".into()
    } else {
        format!("\nFindings: {}", words::breakdown(&counts, style))
    };
    let old = Some(old.len())
        .filter(|&old| old > 0)
        .map(|old| format!("; {old} more are not new"))
        .unwrap_or_default();
    ui.line(format_args!(
        "{total}{old}{}",
        if hidden > 0 {
            " (-v lists them all)"
        } else {
            ""
        }
    ));
}
