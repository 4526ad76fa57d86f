//! The tool that audits the repository's documents.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{Finding, Registry};
use crate::error::{Code, Result};
use crate::mcp::paging::{DEFAULT_PAGE, Paging, page};
use crate::mcp::tool::ToolCall;
use crate::ops::audit::AuditOptions;
use crate::ops::{self, Workspace};
use crate::repo::{Scope, Target};

/// A finding with its statements is several times as long as a claim in brief.
const DEFAULT_FINDINGS: usize = 20;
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
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Audited {
    /// What was and was not looked at.
    banner: Vec<String>,
    /// Most severe first.
    findings: Vec<Finding>,
    /// The first few statements of each finding, by id.
    statements: BTreeMap<String, String>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn audit(call: &ToolCall, given: Auditing) -> Result<Audited> {
    let ws = &call.ws;
    let documents = given.documents.unwrap_or_default();
    for document in &documents {
        refuse_unless_in_repository(ws, document)?;
    }
    let options = AuditOptions {
        documents,
        target: Target::WorkingTree,
        scope: ws.scope(&given.scope.unwrap_or_default(), &Target::WorkingTree)?,
        run: false,
        since: given.since,
        model: None,
    };
    let registry = ops::audit::audit(ws, &options)?;

    let mut findings: Vec<Finding> = registry.findings().into_iter().cloned().collect();
    let limit = given.limit.or(Some(DEFAULT_FINDINGS));
    let paging = page(&mut findings, given.offset, limit);
    for finding in &mut findings {
        finding.statements.truncate(MAX_CITED);
        finding.evidence.truncate(MAX_CITED);
    }
    let statements = cited_statements(&registry, &findings);
    let mut banner = registry.coverage.banner;
    banner.truncate(DEFAULT_PAGE);
    Ok(Audited {
        banner,
        findings,
        statements,
        paging,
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
            let text = format!("{}: {}", statement.place(), statement.text);
            cited.insert(statement.id.clone(), text);
        }
    }
    cited
}
