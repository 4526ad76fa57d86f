//! The traceability matrix of a catalog.

use super::Workspace;
use super::import::KEY;
use super::list::Row;
use super::recheck::{Survey, select};
use crate::catalog::{Catalog, Claim, Evidence};
use crate::error::Result;
use crate::exchange::MatrixRow;

/// With a revision, both the catalog and the code are that revision's.
pub fn export(ws: &Workspace, revision: Option<&str>) -> Result<Vec<MatrixRow>> {
    let (catalog, snapshot) = match revision {
        Some(name) => {
            let snapshot = ws.repo.resolve(name)?.snapshot;
            (
                ws.vetted(ws.catalog_in(snapshot, name)?.unwrap_or_default()),
                snapshot,
            )
        }
        None => (ws.read()?, ws.present()?),
    };
    Ok(matrix(
        &catalog,
        &Survey::at(
            ws,
            &ws.anchor_cache(),
            &catalog,
            select(ws, &catalog, &[])?,
            snapshot,
        ),
    ))
}

pub(super) fn matrix(catalog: &Catalog, survey: &Survey) -> Vec<MatrixRow> {
    let mut children = catalog.children();
    let row = |claim: &Claim| {
        let describe = |item: &Evidence| {
            let checked = survey
                .items_of(claim.id)
                .iter()
                .find(|checked| checked.evidence == Some(item.id));
            format!(
                "{} {}{}: {}",
                item.id,
                item.stance,
                checked
                    .map(|checked| format!(", {}", checked.status))
                    .unwrap_or_default(),
                item.locator
            )
        };
        MatrixRow {
            id: claim.id,
            key: claim.ext.get(KEY),
            statement: claim.statement.clone(),
            kind: claim.kind,
            level: claim.level,
            integrity_level: claim.integrity_level,
            verification_method: claim.verification_method,
            source: claim.source.clone(),
            source_anchor: claim
                .source_anchor
                .as_ref()
                .map(|anchor| anchor.place().to_string()),
            parents: claim.derived_from.clone(),
            children: children.remove(&claim.id).unwrap_or_default(),
            artifacts: claim.artifacts.clone(),
            tags: claim.tags.clone(),
            state: claim.status.state,
            reason: claim.status.reason.clone(),
            verdict: claim.ruling(),
            stale: Row::new(claim, survey).stale,
            auditor: claim.verdicts.last().map(|verdict| verdict.auditor.clone()),
            evidence: claim.standing_evidence().map(describe).collect(),
            created_at: claim.created_at,
        }
    };
    catalog.claims.iter().map(row).collect()
}
