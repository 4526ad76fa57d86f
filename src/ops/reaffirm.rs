//! Recording that a person has looked at a change, and that the claim still stands.

use serde::Serialize;

use super::Workspace;
use super::claims::set_source;
use super::evidence::{Pointer, draft};
use super::recheck::{Survey, select};
use super::remedy::{can_reaffirm, remedies};
use crate::anchor::{Found, Item, Pinner, SearchSpec, Status};
use crate::catalog::*;
use crate::error::{Code, Error, Result};
use crate::repo::Scope;
use crate::search::Pattern;
use crate::text::joined;

#[derive(Serialize, schemars::JsonSchema)]
pub struct Reaffirmed {
    pub claim: ClaimId,
    pub anchors: Vec<Repinned>,
    /// The ruling that was recorded again, if the claim had one.
    pub verdict: Option<Ruling>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Repinned {
    /// Both are null for the source anchor.
    pub superseded: Option<EvidenceId>,
    pub evidence: Option<EvidenceId>,
    pub locator: String,
}

/// All or nothing: one anchor that needs more than a look refuses the whole call.
pub fn reaffirm(
    ws: &Workspace,
    ids: &[RecordId],
    note: &str,
    auditor: Option<String>,
) -> Result<Vec<Reaffirmed>> {
    let pinner = Pinner::new(&ws.repo)?;
    let act = |catalog: &mut Catalog| {
        for &id in ids {
            catalog.active(catalog.owner(id)?.id)?;
        }
        let survey = Survey::at(
            ws,
            &ws.anchor_cache(),
            catalog,
            select(ws, catalog, ids)?,
            pinner.working,
        );
        let failing: Vec<Item> = survey
            .items
            .into_iter()
            .filter(|item| !item.status.holds())
            .collect();
        if let Some(item) = failing.iter().find(|item| !can_reaffirm(item)) {
            return Err(refusal(ws, catalog, item));
        }
        let one_claim = |items: &[Item]| {
            let claim = items[0].claim;
            let overlooked = catalog
                .claim(claim)?
                .staleness(&Identities::new(catalog), |_| false);
            overlooked.iter().for_each(|reason| {
                ws.warn(format!("This also vouches for {claim} although {reason}."))
            });
            let anchors = items
                .iter()
                .map(|item| repin(ws, catalog, &pinner, item, note))
                .collect::<Result<_>>()?;
            Ok(Reaffirmed {
                claim,
                anchors,
                verdict: judge_again(ws, catalog, claim, note, &auditor)?,
            })
        };
        failing
            .chunk_by(|a, b| a.claim == b.claim)
            .map(one_claim)
            .collect::<Result<Vec<_>>>()
    };
    Ok(ws.write(act)?.1)
}

fn refusal(ws: &Workspace, catalog: &Catalog, item: &Item) -> Error {
    let name = item.evidence.map_or_else(
        || format!("the source of {}", item.claim),
        |id| id.to_string(),
    );
    let why = if item.status == Status::Changed {
        "its lines are gone".into()
    } else {
        format!("it is {}", item.status)
    };
    let ways = joined(
        remedies(ws, catalog, item)
            .iter()
            .map(|remedy| format!("{}: {}", remedy.when, remedy.command)),
        "\n",
    );
    Code::Refused.error(
        format!("cannot reaffirm {name}: {why}"),
        if ways.is_empty() {
            "Install a newer git-claims.".into()
        } else {
            ways
        },
    )
}

fn repin(
    ws: &Workspace,
    catalog: &mut Catalog,
    pinner: &Pinner,
    item: &Item,
    note: &str,
) -> Result<Repinned> {
    let pointer = match &item.found {
        Found::File {
            path: Some(path),
            symbol: Some(name),
            lines,
            ..
        } => Pointer::Symbol(
            path.clone(),
            name_at(pinner, path, *lines).unwrap_or(name.clone()),
        ),
        Found::File { pinned, .. } => Pointer::File(
            item.place()
                .filter(|_| item.status == Status::Changed)
                .unwrap_or(pinned.clone()),
        ),
        Found::Search {
            pattern,
            case_insensitive,
            scope,
            ..
        } => Pointer::Search(Box::new(SearchSpec {
            pattern: Pattern::new(pattern, *case_insensitive)?,
            scope: Scope::of(scope),
            expect: None,
        })),
    };
    if let (None, Pointer::File(place)) = (item.evidence, &pointer) {
        catalog.edit(item.claim, |claim| {
            pinner
                .file(place)
                .map(|source| set_source(claim, Some(source)))
        })?;
        return Ok(Repinned {
            superseded: None,
            evidence: None,
            locator: place.to_string(),
        });
    }
    let old = catalog
        .evidence(item.evidence.expect("a search is always evidence"))?
        .1;
    let mut new = NewEvidence {
        kind: old.kind,
        stance: old.stance,
        summary: note.into(),
        supersedes: Some(old.id),
        ..draft(ws, pinner, &pointer)?
    };
    new.ext.set(REAFFIRMS, &true);
    old.ext
        .get(TEST)
        .iter()
        .for_each(|test| new.ext.set(TEST, test));
    Study::of(&old.ext).store(&mut new.ext);
    let new = catalog.attach(item.claim, new)?;
    Ok(Repinned {
        superseded: item.evidence,
        evidence: Some(new.id),
        locator: new.locator.clone(),
    })
}

/// The full name of what stands at these lines, which may have been renamed.
fn name_at(pinner: &Pinner, path: &str, lines: Option<Lines>) -> Option<String> {
    let symbols = crate::syntax::symbols(
        crate::syntax::Language::of(path)?,
        &pinner.read(path).ok()?.1,
        |_| true,
    );
    let distance = |found: Lines| {
        lines.map(|lines| lines.start.abs_diff(found.start) + lines.end.abs_diff(found.end))
    };
    Some(
        symbols
            .into_iter()
            .filter(|symbol| lines.is_some_and(|lines| lines.overlaps(symbol.lines)))
            .min_by_key(|symbol| distance(symbol.lines))?
            .name(),
    )
}

/// Repeats the current verdict, citing whatever now stands in for the evidence that it cited.
fn judge_again(
    ws: &Workspace,
    catalog: &mut Catalog,
    id: ClaimId,
    note: &str,
    auditor: &Option<String>,
) -> Result<Option<Ruling>> {
    let claim = catalog.claim(id)?;
    let Some(old) = claim.verdicts.last() else {
        return Ok(None);
    };
    let (ruling, successors) = (old.verdict, claim.successors());
    let latest = |&cited: &EvidenceId| {
        std::iter::successors(claim.item(cited), |item| successors.get(&item.id).copied())
            .take(claim.evidence.len())
            .last()
    };
    let cited: Vec<&Evidence> = old
        .evidence_ids
        .iter()
        .filter_map(latest)
        .filter(|item| !item.ext.has(WITHDRAWAL))
        .collect();
    if ruling != Ruling::NotEnoughInfo && !cited.iter().any(|item| item.stance.ruling() == ruling) {
        ws.warn(format!(
            "The evidence behind the verdict on {id} no longer stands. Record a new verdict."
        ));
        return Ok(None);
    }
    let cites = cited.iter().map(|item| item.id).collect();
    catalog.judge(
        id,
        NewVerdict {
            ruling,
            rationale: note.into(),
            auditor: ws.auditor(auditor.clone())?,
            cites,
        },
    )?;
    Ok(Some(ruling))
}
