//! What an earlier revision's audit found, for `--since` to compare with.
//!
//! A branch is compared with the same commit many times over, so this is cached.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{AuditOptions, State, awaits_download, stages};
use crate::audit::plan::{Class, Plan, Statement};
use crate::audit::{AuditSettings, Registry, Severity};
use crate::error::Result;
use crate::ops::Workspace;
use crate::repo::{CacheKey, Commit};

#[derive(Serialize, Deserialize)]
pub(super) struct Earlier {
    /// By the finding's id.
    severities: HashMap<String, Severity>,
    tasks: Vec<Statement>,
}

impl Earlier {
    pub fn at(
        ws: &Workspace,
        options: &AuditOptions,
        settings: &AuditSettings,
        revision: &str,
    ) -> Result<Self> {
        let commit = ws.repo.resolve(revision)?;
        // A document that is named may lie outside the repository, and change by itself.
        if !options.documents.is_empty() {
            return Ok(Self::of(&audit(ws, options, settings, commit)?));
        }
        let cache = ws.repo.cache("earlier");
        let key = CacheKey::of(&(
            commit.id,
            &options.scope,
            settings,
            ws.repo.hidden(),
            ws.repo.holdings(),
        ));
        if let Some(earlier) = cache.get(key) {
            return Ok(earlier);
        }
        let snapshot = commit.snapshot;
        let registry = audit(ws, options, settings, commit)?;
        let earlier = Self::of(&registry);
        // A missing program or download can be put right with no change to the commit.
        let coverage = &registry.coverage;
        if coverage.documents_read() == coverage.documents.len()
            && !awaits_download(&ws.repo, snapshot, &coverage.unread_sources)
        {
            cache.put(key, &earlier);
        }
        Ok(earlier)
    }

    fn of(registry: &Registry) -> Self {
        let findings = registry.findings().into_iter();
        let statements = registry.plan.statements.iter();
        Self {
            severities: findings.map(|it| (it.id.clone(), it.severity)).collect(),
            tasks: statements
                .filter(|it| it.class == Class::Task)
                .cloned()
                .collect(),
        }
    }

    /// A finding that has grown more severe is new as well.
    pub fn mark_new(&self, registry: &mut Registry) {
        for findings in [&mut registry.gap.findings, &mut registry.plan.findings] {
            for finding in findings {
                let before = self.severities.get(&finding.id);
                finding.new = Some(before.is_none_or(|&before| finding.severity.exceeds(before)));
            }
        }
    }

    /// With nothing but its tasks.
    pub fn into_plan(self) -> Plan {
        Plan {
            statements: self.tasks,
            ..Plan::default()
        }
    }
}

fn audit(
    ws: &Workspace,
    options: &AuditOptions,
    settings: &AuditSettings,
    commit: Commit,
) -> Result<Registry> {
    let state = State {
        snapshot: commit.snapshot,
        catalog: &ws.past_catalog(&commit)?,
        tip: Some(commit),
        settings,
        is_baseline: true,
    };
    stages::run(ws, options, &state)
}
