//! The tool that audits the repository's documents.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::rules::RuleEntry;
use crate::audit::{Finding, Registry, Tally};
use crate::catalog::Place;
use crate::error::{Code, Result};
use crate::mcp::paging::{Paging, Room};
use crate::mcp::tool::ToolCall;
use crate::ops::audit::{AuditOptions, Explanation, OpenPromise};
use crate::ops::{self, Workspace};
use crate::repo::{Scope, Target};
use crate::report::audit::Citations;
use crate::text::clipped;

/// What a finding cites is about as long again.
const FINDINGS_ROOM: Room = Room {
    items: 20,
    bytes: 6_000,
};
/// `next_steps` has more.
const PROMISES_ROOM: Room = Room {
    items: 5,
    bytes: 2_500,
};
const BANNER_ROOM: Room = Room {
    bytes: 3_000,
    ..Room::USUAL
};
const MAX_QUOTED: usize = 200;
/// One finding may gather hundreds of statements, and a few show what it is about.
const MAX_CITED: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Auditing {
    /// By default they are found by their layout.
    documents: Option<Vec<String>>,
    scope: Option<Vec<String>>,
    /// Mark the findings that this revision did not have as new.
    since: Option<String>,
    /// PATH:LINE. Say what was read there, how each name resolved, and what came of it.
    explain: Option<String>,
    /// Also describe each rule.
    rules: Option<bool>,
    no_cache: Option<bool>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Audited {
    /// What was and was not looked at.
    banner: Vec<String>,
    /// What came of the statements.
    tally: Tally,
    /// Why the audit could not check what it was asked to. No findings then mean nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    unchecked: Option<String>,
    /// Most severe first. With `explain`, only those that cite the place.
    findings: Vec<Finding>,
    /// The first few statements of each finding, by id.
    statements: BTreeMap<String, String>,
    /// By the finding's id: where to look, or what to search for, to check it.
    evidence: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<RuleEntry>>,
    /// The first of those that only a reader can decide.
    promises: Vec<OpenPromise>,
    promises_total: usize,
    #[serde(flatten)]
    paging: Paging,
}

pub fn audit(call: &ToolCall, given: Auditing) -> Result<Audited> {
    let ws = &call.ws;
    let audit = ops::audit::audit(ws, &options(ws, &given)?)?;
    let unchecked = match &audit.shortfall {
        Some(shortfall) if shortfall.is_bad_input => return Err(shortfall.error.clone()),
        Some(shortfall) => Some(shortfall.error.message.clone()),
        None => None,
    };
    let registry = &audit.registry;
    let mut whole = registry.findings();
    let explanation = given.explain.map(|place| audit.explain(ws, &place));
    let explanation = explanation.transpose()?;
    if let Some(explanation) = &explanation {
        let citing = explanation.findings.iter().map(|it| &it.finding.id);
        let citing: HashSet<&String> = citing.collect();
        whole.retain(|finding| citing.contains(&finding.id));
    }
    let mut findings: Vec<Finding> = whole.iter().copied().map(in_brief).collect();
    let paging = FINDINGS_ROOM.page(&mut findings, given.offset, given.limit);
    let citations = Citations::new(registry);
    let mut evidence = BTreeMap::new();
    let on_the_page = whole.iter().skip(given.offset.unwrap_or(0));
    for finding in on_the_page.take(findings.len()) {
        let lines = citations.lines(finding, Place::to_string);
        evidence.insert(finding.id.clone(), lines);
    }
    let mut banner = registry.coverage.banner.clone();
    BANNER_ROOM.page(&mut banner, None, None);
    let mut promises = audit.open_promises(ws)?;
    let promises_total = PROMISES_ROOM.page(&mut promises, None, None).total;
    Ok(Audited {
        banner,
        promises,
        promises_total,
        tally: registry.coverage.tally,
        unchecked,
        statements: cited_statements(registry, &findings),
        findings,
        evidence,
        explanation,
        rules: (given.rules == Some(true)).then(RuleEntry::all),
        paging,
    })
}

fn in_brief(whole: &Finding) -> Finding {
    let mut finding = whole.clone();
    finding.statements.truncate(MAX_CITED);
    finding.evidence.truncate(MAX_CITED);
    finding.searched = finding.searched.into_iter().take(MAX_CITED).collect();
    finding
}

fn options(ws: &Workspace, given: &Auditing) -> Result<AuditOptions> {
    let documents = given.documents.clone().unwrap_or_default();
    for document in &documents {
        refuse_unless_in_repository(ws, document)?;
    }
    let scope = given.scope.as_deref().unwrap_or_default();
    Ok(AuditOptions {
        documents,
        scope: ws.scope(scope, &Target::WorkingTree)?,
        since: given.since.clone(),
        no_cache: given.no_cache == Some(true),
        ..AuditOptions::default()
    })
}

/// The command line reads any file, but a client must not see ignored ones, or those outside.
fn refuse_unless_in_repository(ws: &Workspace, document: &str) -> Result<()> {
    let path = ws.repo.path_from_root(document)?;
    let scope = Scope::of([&path]);
    let snapshot = ws.repo.snapshot(&Target::WorkingTree, &scope)?;
    if ws.repo.has_searchable(snapshot, path.as_bytes())? {
        return Ok(());
    }
    Err(Code::Refused.error(
        format!("{document} is not a file of this repository"),
        "Name one that git tracks or would add.",
    ))
}

fn cited_statements(registry: &Registry, findings: &[Finding]) -> BTreeMap<String, String> {
    let mut cited = BTreeMap::new();
    for statement in &registry.plan.statements {
        let cites_it = |finding: &Finding| finding.statements.contains(&statement.id);
        if findings.iter().any(cites_it) {
            let text = format!(
                "{}: {}",
                statement.place(),
                clipped(&statement.text, MAX_QUOTED)
            );
            cited.insert(statement.id.clone(), text);
        }
    }
    cited
}
