//! `git claims attach`.

use owo_colors::OwoColorize;

use crate::anchor::{Expect, OUTPUT_OF, SAME_VALUE, SEEN, SearchSpec};
use crate::catalog::{Evidence, EvidenceId, EvidenceKind, Label, Name, Stance, Study, Tier};
use crate::cli::Answer;
use crate::cli::args::one_of;
use crate::cli::ui::{Ui, safe};
use crate::cli::words;
use crate::error::{Code, Result};
use crate::ops::evidence::{Attachment, Pointer};
use crate::ops::{self, Workspace};
use crate::repo::Target;
use crate::search::Pattern;
use crate::text::counted;

/// Tie a claim to lines, a symbol, a test, a search, a value or a command's output
///
/// Lines and searches are pinned as they are in the working tree, so code and its evidence can go
/// into one commit. Choose the few lines that make the point: they change far less often than a
/// whole file.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("pointer").required(true).multiple(true))]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Args {
    /// The claim, by its id or key
    id: Name,
    /// PATH, PATH:A-B, or PATH#NAME for a function, type or Markdown section
    #[arg(value_name = "PLACE", group = "pointer", value_hint = clap::ValueHint::AnyPath)]
    place: Option<String>,
    /// Check only that the path exists, whatever is in it
    #[arg(long, requires = "place", conflicts_with = "search")]
    exists: bool,
    /// A pattern for git grep -E; with no hits it shows an absence
    #[arg(
        long,
        value_name = "PATTERN",
        group = "pointer",
        allow_hyphen_values = true
    )]
    search: Option<String>,
    /// Ignore case in the search
    #[arg(short, long, requires = "search")]
    ignore_case: bool,
    /// The counts that the search may have, as 3, 1.. or 2..5 (default: 0 if it has no hits, else
    /// 1..)
    #[arg(long, value_name = "RANGE", requires = "search")]
    expect: Option<Expect>,
    /// A test, by its name or title; `git claims run` records its results
    #[arg(long, value_name = "NAME", group = "pointer")]
    #[arg(conflicts_with_all = ["place", "search", "stance", "verdict"])]
    test: Option<String>,
    /// Places that must agree on a version, number or string, which may change in all at once
    #[arg(long, value_name = "PLACE", num_args = 1.., group = "pointer")]
    #[arg(conflicts_with_all = ["search", "test", "exists"])]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    same_value: Vec<String>,
    /// The value that is meant, if those places share more than one
    #[arg(
        long,
        value_name = "TEXT",
        requires = "same_value",
        allow_hyphen_values = true
    )]
    value: Option<String>,
    /// The shell command that prints what PLACE shows, with ... for what varies; only `run` and
    /// `done` execute it
    #[arg(long, value_name = "COMMAND", requires = "place")]
    #[arg(conflicts_with_all = ["search", "exists", "same_value", "stance", "verdict"])]
    output_of: Option<String>,
    /// Evidence that cannot be rechecked: a URL, a paper, a command
    #[arg(
        long,
        value_name = "TEXT",
        group = "pointer",
        allow_hyphen_values = true
    )]
    locator: Option<String>,
    /// What the evidence shows
    #[arg(short, long, value_name = "SUMMARY", allow_hyphen_values = true)]
    message: Option<String>,
    /// Which way it points
    #[arg(long, default_value = "supports", value_parser = one_of::<Stance>())]
    stance: Stance,
    /// How it was come by (default: inspection, or other for a locator)
    #[arg(long, value_parser = one_of::<EvidenceKind>())]
    kind: Option<EvidenceKind>,
    /// A study's design
    #[arg(long, value_parser = one_of::<Tier>())]
    tier: Option<Tier>,
    /// How many took part in the study
    #[arg(long, value_name = "N")]
    sample_size: Option<u64>,
    /// The evidence that this replaces
    #[arg(long, value_name = "EVD")]
    supersedes: Option<EvidenceId>,
    /// Also record the verdict that the stance implies
    #[arg(long)]
    verdict: bool,
    /// Paths, globs and exclusions, as in git (default: the whole repository)
    #[arg(last = true, requires = "search", value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,
}

/// Clap would put the group, and PLACE with it, before the id.
const USAGE: &str = "git claims attach [OPTIONS] <ID> \
    <PLACE|--search <PATTERN>|--test <NAME>|--same-value <PLACE>...|--locator <TEXT>> \
    [-- <SCOPE>...]";

const EXAMPLES: &str = "\
Examples:
  git claims attach 1 src/net.rs:3-10 --verdict
  git claims attach 1 src/net.rs#retry
  git claims attach 1 --test gives_up
  git claims attach 2 --search 'unsafe \\{' -- src ':!src/ffi'
  git claims attach 4 --same-value README.md:5 Cargo.toml:5
  git claims attach 5 README.md#usage --output-of 'cargo run -q -- -h'
  git claims attach 3 --locator https://example.com/report -m 'The outside review'";

impl Args {
    fn pointer(&self, ws: &Workspace) -> Result<Pointer> {
        if !self.same_value.is_empty() {
            let mut places = ws.places(self.place.as_slice())?;
            places.extend(ws.places(&self.same_value)?);
            let value = self.value.clone();
            return Ok(Pointer::SameValue { places, value });
        }
        if let (Some(typed), Some(command)) = (&self.place, &self.output_of) {
            return Pointer::output(ws, ws.place_or_symbol(typed)?, command);
        }
        match (&self.place, &self.search, &self.test) {
            (Some(_), Some(_), _) => Err(Code::Usage.error(
                "a path and --search cannot go together",
                "To search in a path, put it after --",
            )),
            (Some(typed), None, _) if self.exists => existence(ws, typed),
            (Some(typed), None, _) => Ok(ws.place_or_symbol(typed)?.into()),
            (None, Some(pattern), _) => Ok(Pointer::Search(Box::new(SearchSpec {
                pattern: Pattern::new(pattern, self.ignore_case)?,
                scope: ws.scope(&self.scope, &Target::WorkingTree)?,
                expect: self.expect,
            }))),
            (None, None, Some(test)) => Ok(Pointer::Test(test.clone())),
            (None, None, None) => Ok(Pointer::Nothing),
        }
    }
}

fn existence(ws: &Workspace, typed: &str) -> Result<Pointer> {
    let place = ws.place(typed)?;
    if place.lines.is_some() {
        return Err(Code::Usage.error(
            "--exists is about a whole path, not lines",
            "Leave out the lines, or --exists.",
        ));
    }
    Ok(Pointer::Exists(place.path))
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let attachment = Attachment {
        pointer: args.pointer(ws)?,
        believed_hits: None,
        locator: args.locator,
        summary: args.message,
        kind: args.kind,
        stance: args.stance,
        supersedes: args.supersedes,
        study: Study::new(args.tier, args.sample_size)?,
        with_verdict: args.verdict,
    };
    let (claim, evidence) = ops::evidence::attach(ws, &args.id, attachment)?;
    ui.report(&evidence, |ui, evidence| {
        describe(ui, &claim, evidence);
        if args.verdict {
            let claim = words::label(&claim);
            ui.line(format_args!("{claim} is {}", evidence.stance.ruling()));
        }
    });
    Ok(Answer::Yes)
}

pub fn describe(ui: &mut Ui, claim: &Label, evidence: &Evidence) {
    let ext = &evidence.ext;
    let hits = ext.get(SEEN).map(|seen| counted(seen, "hit"));
    let value = ext.get(SAME_VALUE).map(|spots| spots[0].text.clone());
    let command = ext.get(OUTPUT_OF).map(|it| format!("$ {}", it.command));
    let detail = hits
        .or(value)
        .or(command)
        .map(|it| format!("  ({})", safe(&it)));
    let detail = detail.unwrap_or_default();
    let used = "Attached EVD-0001 to ".len() + words::label_columns(claim) + detail.len();
    let locator = ui.fit(&evidence.locator, used);
    let (id, claim) = (evidence.id.bold(), words::label(claim));
    ui.line(format_args!("Attached {id} to {claim}  {locator}{detail}"));
}
