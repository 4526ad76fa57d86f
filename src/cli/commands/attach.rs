use super::*;
use crate::anchor::{Expect, SEEN, SearchSpec};
use crate::catalog::{EvidenceKind, Stance, Study, Tier};
use crate::ops::evidence::{Attachment, Pointer};
use crate::search::Pattern;

/// Tie a claim to lines, a symbol, a test, a search, or an outside source
///
/// Lines and searches are pinned as they are in the working tree, so code and its evidence can go into one
/// commit. Choose the few lines that make the point: they change far less often than a whole file.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("pointer").required(true).multiple(true), after_help = EXAMPLES)]
pub struct Args {
    /// The claim
    id: ClaimId,
    /// A file, lines of it, or with PATH#NAME a function, type or Markdown section
    #[arg(value_name = "PATH[:A[-B]]", group = "pointer", value_hint = clap::ValueHint::AnyPath)]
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
    /// The counts that the search may have, as 3, 1.. or 2..5 (default: 0 if it has no hits, else 1..)
    #[arg(long, value_name = "RANGE", requires = "search")]
    expect: Option<Expect>,
    /// A test, by its name or title; `git claims run` records its results
    #[arg(long, value_name = "NAME", group = "pointer", conflicts_with_all = ["place", "search", "stance", "verdict"])]
    test: Option<String>,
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

const EXAMPLES: &str = "\
Examples:
  git claims attach 1 src/retry.rs:14-22 --verdict
  git claims attach 1 src/net.rs#Client::retry
  git claims attach 1 --test gives_up_after_three
  git claims attach 2 --search 'unsafe \\{' -- src ':!src/ffi'
  git claims attach 3 --locator https://example.com/report -m 'The outside review'";

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let exists = |path: &str| std::path::Path::new(path).symlink_metadata().is_ok();
    let named = args
        .place
        .as_deref()
        .filter(|typed| !exists(typed) && !args.exists)
        .and_then(|typed| {
            let splits = || {
                typed
                    .match_indices('#')
                    .map(|(mark, _)| (&typed[..mark], &typed[mark + 1..]))
            };
            splits().find(|(path, _)| exists(path))
        });
    let pointer = match (
        args.place
            .as_deref()
            .map(|typed| ws.place(typed))
            .transpose()?,
        args.search,
    ) {
        (Some(_), Some(_)) => {
            return Err(Code::Usage.error(
                "a path and --search cannot go together",
                "To search in a path, put it after --",
            ));
        }
        (Some(place), _) if args.exists && place.lines.is_some() => {
            return Err(Code::Usage.error(
                "--exists is about a whole path, not lines",
                "Leave out the lines, or --exists.",
            ));
        }
        (Some(place), _) if args.exists => Pointer::Exists(place.path),
        (Some(_), _) if let Some((path, name)) = named => {
            Pointer::Symbol(ws.repo.path_from_root(path)?, name.into())
        }
        (Some(place), _) => Pointer::File(place),
        (None, Some(pattern)) => {
            let (pattern, scope) = (
                Pattern::new(&pattern, args.ignore_case)?,
                ws.scope(&args.scope, &Default::default())?,
            );
            Pointer::Search(Box::new(SearchSpec {
                pattern,
                scope,
                expect: args.expect,
            }))
        }
        (None, None) => args.test.map_or(Pointer::Nothing, Pointer::Test),
    };
    let Args {
        locator,
        message: summary,
        kind,
        stance,
        supersedes,
        ..
    } = args;
    let attachment = Attachment {
        pointer,
        locator,
        summary,
        kind,
        stance,
        supersedes,
        study: Study::new(args.tier, args.sample_size)?,
    };
    let evidence = ops::evidence::attach(ws, args.id, attachment, args.verdict)?;
    ui.report(&evidence, |ui, evidence| {
        let hits = evidence
            .ext
            .get(SEEN)
            .map(|seen| format!("  ({})", counted(seen, "hit")))
            .unwrap_or_default();
        let locator = ui.fit(&evidence.locator, 31 + hits.len());
        ui.line(format_args!(
            "Attached {} to {}  {locator}{hits}",
            evidence.id.bold(),
            args.id
        ));
        if args.verdict {
            ui.line(format_args!("{} is {}", args.id, stance.ruling()));
        }
    });
    Ok(Answer::Yes)
}
