//! The tools that only read.

use super::*;
use crate::assertion::{Assertion, Contract};
use crate::audit;
use crate::catalog::{Claim, ClaimId, ClaimKind, Level, Lines, Place, State};
use crate::exchange::MatrixRow;
use crate::ops::count::Count;
use crate::ops::list::{Filter, Row, Standing};
use crate::ops::recheck::{Finding, StaleVerdict};
use crate::ops::status::{Gap, Totals};
use crate::ops::trace::{Direction, Trace};
use crate::ops::{self, audit::AuditOptions};
use crate::repo::{Scope, Target};

pub fn tools() -> Vec<Entry> {
    use Effect::Reads;
    vec![
        entry(
            "get_claim",
            Reads,
            "One claim as stored, with all its evidence and verdicts. The last verdict counts.",
            get_claim,
        ),
        entry(
            "list_claims",
            Reads,
            "Claims in brief, narrowed by any of the filters. Look here before adding a claim, so as not to record one twice.",
            list_claims,
        ),
        entry(
            "trace",
            Reads,
            "The claims that one is derived from, and those that refine it. A parent should be supported only when its children are.",
            trace,
        ),
        entry(
            "audit_report",
            Reads,
            "Totals of the catalog, its broken seals and its gaps, and on request the traceability matrix.",
            audit_report,
        ),
        entry(
            "next_steps",
            Reads,
            "What to work on, most urgent first. Start here.",
            next_steps,
        ),
        entry(
            "recheck",
            Reads,
            "Whether the anchored evidence still holds in the working tree, with failures first. Only current and moved hold; treat any other status, even one that you do not know, as not holding.",
            recheck,
        ),
        entry(
            "count",
            Reads,
            "Count the lines that match a pattern, as git grep -E does. Before you trust a zero, check that the pattern finds something that you know is there.",
            count,
        ),
        entry(
            "blame",
            Reads,
            "Which claims rest on a file or line, or with no path on the uncommitted changes. Ask before you edit.",
            blame,
        ),
        entry(
            "audit",
            Reads,
            "Compare the repository's documents with its code: ticked tasks that were never built, documented things that are gone. It reads only, so presence is not proof that anything works.",
            audit,
        ),
        entry(
            "assert",
            Reads,
            "Weigh a claim's evidence into a verdict and a confidence that others can check. Pass its uncertainties on with it.",
            assert,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneClaim {
    id: Typed,
}

fn get_claim(call: &Call, wanted: OneClaim) -> Result<Claim> {
    ops::show::stored(&call.ws, wanted.id.id()?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Listing {
    verdict: Option<Standing>,
    kind: Option<ClaimKind>,
    level: Option<Level>,
    tag: Option<String>,
    /// A part of an artifact.
    artifact: Option<String>,
    /// A part of the statement, in any case.
    text: Option<String>,
    include_retired: Option<bool>,
    /// Only those with a stale verdict or a failing anchor.
    stale: Option<bool>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    claims: Vec<Row>,
    #[serde(flatten)]
    paging: Paging,
}

fn list_claims(call: &Call, listing: Listing) -> Result<Listed> {
    let Listing {
        verdict,
        kind,
        level,
        tag,
        artifact,
        text,
        include_retired,
        stale,
        offset,
        limit,
    } = listing;
    let state = (include_retired != Some(true)).then_some(State::Active);
    let mut claims = ops::list::list(
        &call.ws,
        &Filter {
            verdict,
            stale: stale == Some(true),
            kind,
            level,
            tags: Vec::from_iter(tag),
            artifact,
            text,
            state,
        },
    )?;
    Ok(Listed {
        paging: page(&mut claims, offset, limit),
        claims,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tracing {
    id: Typed,
    direction: Option<Direction>,
    max_depth: Option<usize>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Traced {
    #[serde(flatten)]
    trace: Trace,
    /// Of the longer of the two lists.
    #[serde(flatten)]
    paging: Paging,
}

fn trace(call: &Call, given: Tracing) -> Result<Traced> {
    let mut trace = ops::trace::trace(
        &call.ws,
        given.id.id()?,
        given.direction.unwrap_or(Direction::Both),
        given.max_depth,
    )?;
    let [up, down] = [&mut trace.ancestors, &mut trace.descendants]
        .map(|links| page(links, given.offset, given.limit));
    Ok(Traced {
        trace,
        paging: if up.total > down.total { up } else { down },
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reporting {
    include_matrix: Option<bool>,
    /// These page the matrix, and the claims of each gap.
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    totals: Totals,
    broken_seals: Vec<String>,
    gaps: Vec<OpenGap>,
    matrix: Option<Vec<MatrixRow>>,
    #[serde(flatten)]
    paging: Option<Paging>,
}

#[derive(Serialize, JsonSchema)]
struct OpenGap {
    gap: Gap,
    claims: Vec<ClaimId>,
    #[serde(flatten)]
    paging: Paging,
}

fn audit_report(call: &Call, given: Reporting) -> Result<Report> {
    let mut overview = ops::status::status(&call.ws)?;
    overview.problems.truncate(MAX_PAGE);
    let gaps = overview.steps.into_iter().map(|mut step| OpenGap {
        gap: step.gap,
        paging: page(&mut step.claims, given.offset, given.limit),
        claims: step.claims.iter().map(|row| row.id).collect(),
    });
    let mut matrix = (given.include_matrix == Some(true))
        .then(|| ops::export::export(&call.ws, None))
        .transpose()?;
    let paging = matrix
        .as_mut()
        .map(|rows| page(rows, given.offset, given.limit));
    Ok(Report {
        totals: overview.totals,
        broken_seals: overview.problems,
        gaps: gaps.collect(),
        matrix,
        paging,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Page {
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Steps {
    /// These come before every step, and nothing can be written until a person mends them.
    broken_seals: Vec<String>,
    steps: Vec<NextStep>,
    open_by_area: std::collections::BTreeMap<String, usize>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct NextStep {
    gap: Gap,
    why: &'static str,
    claim: Row,
}

fn next_steps(call: &Call, given: Page) -> Result<Steps> {
    let mut overview = ops::status::status(&call.ws)?;
    overview.problems.truncate(MAX_PAGE);
    let mut seen = std::collections::HashSet::new();
    let all = overview.steps.into_iter().flat_map(|step| {
        step.claims.into_iter().map(move |claim| NextStep {
            gap: step.gap,
            why: step.title,
            claim,
        })
    });
    let mut steps: Vec<NextStep> = all.filter(|step| seen.insert(step.claim.id)).collect();
    Ok(Steps {
        broken_seals: overview.problems,
        open_by_area: overview.totals.open_by_area,
        paging: page(&mut steps, given.offset, given.limit.or(Some(10))),
        steps,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rechecking {
    /// Claims or evidence; by default all.
    ids: Option<Vec<Typed>>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Anchors {
    /// Whether all of them hold, on every page.
    holds: bool,
    items: Vec<Finding>,
    /// The stale verdicts of the claims on this page.
    stale: Vec<StaleVerdict>,
    #[serde(flatten)]
    paging: Paging,
}

fn anchors(
    mut items: Vec<Finding>,
    mut stale: Vec<StaleVerdict>,
    offset: Option<usize>,
    limit: Option<usize>,
) -> Anchors {
    items.sort_by_key(|finding| finding.item.status.holds());
    let (holds, paging) = (
        items.iter().all(|finding| finding.item.status.holds()),
        page(&mut items, offset, limit),
    );
    stale.retain(|stale| {
        items
            .iter()
            .any(|finding| finding.item.claim == stale.claim)
    });
    Anchors {
        holds,
        items,
        stale,
        paging,
    }
}

fn recheck(call: &Call, given: Rechecking) -> Result<Anchors> {
    let ids = ids(given.ids)?;
    let report = ops::recheck::recheck(&call.ws, &ids, &Target::WorkingTree, true)?;
    Ok(anchors(
        report.items,
        report.stale,
        given.offset,
        given.limit,
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Blaming {
    path: Option<String>,
    line: Option<u32>,
    offset: Option<usize>,
    limit: Option<usize>,
}

fn blame(call: &Call, given: Blaming) -> Result<Anchors> {
    let path = given
        .path
        .map(|path| call.ws.repo.path_from_root(path))
        .transpose()?;
    let place = path.map(|path| Place {
        path,
        lines: given.line.map(|line| Lines {
            start: line,
            end: line,
        }),
    });
    Ok(anchors(
        ops::blame::blame(&call.ws, place.as_ref())?,
        Vec::new(),
        given.offset,
        given.limit,
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Counting {
    pattern: String,
    /// Paths, globs and exclusions; by default the whole repository.
    scope: Option<Vec<String>>,
    case_insensitive: Option<bool>,
    /// A revision, instead of the working tree.
    at: Option<String>,
}

fn count(call: &Call, given: Counting) -> Result<Count> {
    let (pattern, target) = (
        crate::search::Pattern::new(&given.pattern, given.case_insensitive == Some(true))?,
        given.at.map_or(Target::WorkingTree, Target::Revision),
    );
    ops::count::count(
        &call.ws,
        pattern,
        &call.ws.scope(&given.scope.unwrap_or_default(), &target)?,
        &target,
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Auditing {
    /// By default they are found by their layout.
    documents: Option<Vec<String>>,
    scope: Option<Vec<String>>,
    /// Mark the findings that this revision did not have as new.
    since: Option<String>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Audited {
    /// What was and was not looked at.
    banner: Vec<String>,
    /// Most severe first.
    findings: Vec<audit::Finding>,
    /// The first few statements of each finding, by id.
    statements: std::collections::BTreeMap<String, String>,
    #[serde(flatten)]
    paging: Paging,
}

fn audit(call: &Call, given: Auditing) -> Result<Audited> {
    let (ws, documents) = (&call.ws, given.documents.unwrap_or_default());
    for document in &documents {
        let path = ws.repo.path_from_root(document)?;
        if !ws.repo.has_searchable(
            ws.repo
                .snapshot(&Target::WorkingTree, &Scope::of([&path]))?,
            path.as_bytes(),
        )? {
            return Err(Code::Refused.error(
                format!("{document} is not a file of this repository"),
                "Name one that git tracks or would add.",
            ));
        }
    }
    let scope = ws.scope(&given.scope.unwrap_or_default(), &Target::WorkingTree)?;
    let registry = ops::audit::audit(
        ws,
        &AuditOptions {
            documents,
            target: Target::WorkingTree,
            scope,
            run: false,
            since: given.since,
            model: None,
        },
    )?;
    let mut findings: Vec<audit::Finding> = registry.findings().into_iter().cloned().collect();
    let paging = page(&mut findings, given.offset, given.limit.or(Some(20)));
    findings
        .iter_mut()
        .flat_map(|finding| [&mut finding.statements, &mut finding.evidence])
        .for_each(|ids| ids.truncate(3));
    let cited = registry.plan.statements.iter().filter(|statement| {
        findings
            .iter()
            .any(|finding| finding.statements.contains(&statement.id))
    });
    let statements = cited
        .map(|statement| {
            (
                statement.id.clone(),
                format!("{}: {}", statement.place(), statement.text),
            )
        })
        .collect();
    Ok(Audited {
        banner: registry
            .coverage
            .banner
            .into_iter()
            .take(DEFAULT_PAGE)
            .collect(),
        findings,
        statements,
        paging,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Asserting {
    id: Typed,
    /// Make a HealthAssertion/v1, which weighs study designs alone.
    health: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Asserted {
    assertion: Assertion,
    /// Only if the server was started with --sign. Save it as FILE.sig beside the assertion in FILE.
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

fn assert(call: &Call, given: Asserting) -> Result<Asserted> {
    let assertion = ops::assert::assert(
        &call.ws,
        given.id.id()?,
        if given.health == Some(true) {
            Contract::Health
        } else {
            Contract::Claim
        },
    )?
    .assertion;
    Ok(Asserted {
        signature: call
            .signs
            .then(|| ops::assert::sign(&call.ws, &assertion))
            .transpose()?,
        assertion,
    })
}
