//! One claim, with the present state of everything that it rests on.

use super::Workspace;
use super::recheck::{Finding, Survey};
use crate::anchor::{Found, MatchingLine, excerpt, matching_lines};
use crate::catalog::{Claim, ClaimId, RecordId, Staleness};
use crate::error::Result;
use crate::search::Pattern;

const EXCERPT_LINES: usize = 20;

pub struct Shown {
    pub claim: Claim,
    pub anchors: Vec<ShownAnchor>,
    pub staleness: Vec<Staleness>,
    pub children: Vec<ClaimId>,
}

pub struct ShownAnchor {
    pub finding: Finding,
    /// The start of the anchored lines, or the first hits of a search, as they are now.
    pub code: Vec<MatchingLine>,
    pub more_lines: usize,
}

pub fn stored(ws: &Workspace, id: RecordId) -> Result<Claim> {
    ws.read()?.owner(id).cloned()
}

pub fn show(ws: &Workspace, id: RecordId) -> Result<Shown> {
    let catalog = ws.read()?;
    let claim = catalog.owner(id)?;
    let mut survey = Survey::of(ws, &catalog, [claim])?;
    survey.explain(ws, ws.repo.head()?, usize::MAX, |_| true);
    let shown = |item: &crate::anchor::Item| {
        let (code, total) = match &item.found {
            Found::File {
                path: Some(path),
                lines,
                pinned,
                ..
            } if lines.is_some() || pinned.lines.is_none() => {
                let blob = ws.repo.file(survey.target, path).ok().flatten();
                let data = blob
                    .and_then(|blob| ws.repo.blob(blob).ok())
                    .filter(|data| !data.contains(&0))
                    .unwrap_or_default();
                let numbered =
                    (lines.map_or(1, |lines| lines.start as usize)..).zip(excerpt(&data, *lines));
                let code = numbered
                    .take(EXCERPT_LINES)
                    .map(|(line, text)| MatchingLine {
                        path: path.clone(),
                        line,
                        text,
                    });
                (code.collect(), excerpt(&data, *lines).count())
            }
            Found::Search {
                pattern,
                case_insensitive,
                tallies: [_, Some(now)],
                ..
            } => {
                let pattern = Pattern::new(pattern, *case_insensitive);
                (
                    pattern
                        .map(|pattern| {
                            matching_lines(&ws.repo, survey.target, &pattern, &now.named)
                        })
                        .unwrap_or_default(),
                    now.hits as usize,
                )
            }
            _ => (Vec::new(), 0),
        };
        ShownAnchor {
            finding: Finding::new(ws, &catalog, item.clone()),
            more_lines: total.saturating_sub(code.len()),
            code,
        }
    };
    Ok(Shown {
        claim: claim.clone(),
        anchors: survey.items.iter().map(shown).collect(),
        staleness: survey.staleness(claim),
        children: catalog
            .claims
            .iter()
            .filter(|other| other.derived_from.contains(&claim.id))
            .map(|other| other.id)
            .collect(),
    })
}
