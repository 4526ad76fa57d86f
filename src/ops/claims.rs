//! Adding, editing and retiring claims.

use std::fmt::Display;

use crate::anchor::{FINGERPRINT, Pinned, Pinner};
use crate::catalog::{Claim, ClaimId, ClaimKind, FileAnchor, Level, Method, Place, vocabulary};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::notice::RecordNotice;

/// The fields to set on a claim. Lists are added to what it has.
#[derive(Clone, Default)]
pub struct ClaimFields {
    pub statement: Option<String>,
    pub kind: Option<ClaimKind>,
    pub level: Option<Level>,
    pub method: Option<Method>,
    pub integrity: Option<u8>,
    pub source: Option<String>,
    pub from: Option<Place>,
    pub parents: Vec<ClaimId>,
    /// The positions of parents that are added in the same batch.
    pub parents_in_batch: Vec<u32>,
    pub artifacts: Vec<String>,
    pub tags: Vec<String>,
}

vocabulary! {
    /// A field that a claim can do without.
    OptionalField {
        Integrity = "integrity",
        Source = "source",
        From = "from",
        Parents = "parents",
        Artifacts = "artifacts",
        Tags = "tags",
    }
}

/// What to take off a claim, before any fields are set.
#[derive(Default)]
pub struct Removals {
    pub clear: Vec<OptionalField>,
    pub parents: Vec<ClaimId>,
    pub artifacts: Vec<String>,
    pub tags: Vec<String>,
}

pub struct Edited {
    /// As it is stored.
    pub claim: Claim,
    pub changed: bool,
}

/// Adds all of the claims, or none.
pub fn add(ws: &Workspace, batch: Vec<ClaimFields>) -> Result<Vec<Claim>> {
    let pinner = pinner_if_needed(ws, &batch)?;
    let (catalog, ids) = ws.write(|catalog| {
        let mut drafts = Vec::new();
        for (position, mut fields) in (0..).zip(batch) {
            fields.name_parents_in_batch(position, catalog.next_claim_seq)?;
            let mut draft = Claim::draft("");
            fields.apply(&mut draft, pinner.as_ref())?;
            drafts.push(draft);
        }
        catalog.add_claims(drafts)
    })?;
    let mut added = Vec::new();
    for id in ids {
        let claim = catalog.claim(id)?;
        let says_it_too = |other: &&Claim| other.id < id && other.statement == claim.statement;
        if let Some(earlier) = catalog.active_claims().find(says_it_too) {
            ws.notify(RecordNotice::SameStatement {
                claim: id,
                earlier: earlier.id,
            });
        }
        added.push(claim.clone());
    }
    Ok(added)
}

pub fn edit(
    ws: &Workspace,
    id: ClaimId,
    removals: Removals,
    fields: ClaimFields,
) -> Result<Edited> {
    let pinner = pinner_if_needed(ws, std::slice::from_ref(&fields))?;
    let (catalog, changed) = ws.write(|catalog| {
        catalog.edit(id, |claim| {
            removals.apply(claim)?;
            fields.apply(claim, pinner.as_ref())
        })
    })?;
    Ok(Edited {
        claim: catalog.claim(id)?.clone(),
        changed,
    })
}

pub fn retire(ws: &Workspace, id: ClaimId, reason: &str) -> Result<Claim> {
    let (catalog, ()) = ws.write(|catalog| catalog.retire(id, reason))?;
    for child in catalog.active_claims() {
        if child.derived_from.contains(&id) {
            ws.notify(RecordNotice::ParentRetired {
                child: child.id,
                parent: id,
            });
        }
    }
    catalog.claim(id).cloned()
}

/// Sets or clears the source anchor together with its fingerprint.
pub(super) fn set_source(claim: &mut Claim, source: Option<Pinned<FileAnchor>>) {
    claim.ext.remove(FINGERPRINT);
    claim.source_anchor = None;
    if let Some(Pinned { anchor, ext }) = source {
        claim.ext.0.extend(ext.0);
        claim.source_anchor = Some(anchor);
    }
}

/// Making one reads the working tree, which only a source anchor needs.
fn pinner_if_needed<'w>(ws: &'w Workspace, batch: &[ClaimFields]) -> Result<Option<Pinner<'w>>> {
    if batch.iter().all(|fields| fields.from.is_none()) {
        return Ok(None);
    }
    ws.pinner().map(Some)
}

impl ClaimFields {
    /// Turns positions in the batch into the ids that those claims are about to get.
    fn name_parents_in_batch(&mut self, own_position: u32, first_number: u32) -> Result<()> {
        for &position in &self.parents_in_batch {
            if position >= own_position {
                return Err(Code::BadInput.error(
                    format!("@{position} is not an earlier entry"),
                    "Entries count from 0. Put parents first.",
                ));
            }
            let parent = ClaimId(first_number.saturating_add(position));
            self.parents.push(parent);
        }
        Ok(())
    }

    fn apply(self, claim: &mut Claim, pinner: Option<&Pinner>) -> Result<()> {
        if let (Some(place), Some(pinner)) = (&self.from, pinner) {
            set_source(claim, Some(pinner.file(place)?));
        }
        if let Some(statement) = self.statement {
            claim.statement = statement;
        }
        if let Some(source) = self.source {
            claim.source = Some(source);
        }
        claim.kind = self.kind.unwrap_or(claim.kind);
        claim.level = self.level.unwrap_or(claim.level);
        claim.verification_method = self.method.unwrap_or(claim.verification_method);
        claim.integrity_level = self.integrity.or(claim.integrity_level);
        claim.derived_from.extend(self.parents);
        claim.artifacts.extend(self.artifacts);
        claim.tags.extend(self.tags);
        Ok(())
    }
}

impl Removals {
    fn apply(self, claim: &mut Claim) -> Result<()> {
        remove(claim.id, "parent", &mut claim.derived_from, &self.parents)?;
        remove(claim.id, "artifact", &mut claim.artifacts, &self.artifacts)?;
        remove(claim.id, "tag", &mut claim.tags, &self.tags)?;
        for field in self.clear {
            match field {
                OptionalField::Integrity => claim.integrity_level = None,
                OptionalField::Source => claim.source = None,
                OptionalField::From => set_source(claim, None),
                OptionalField::Parents => claim.derived_from.clear(),
                OptionalField::Artifacts => claim.artifacts.clear(),
                OptionalField::Tags => claim.tags.clear(),
            }
        }
        Ok(())
    }
}

/// Removing what is not there is an error, since it is most likely a typo.
fn remove<T>(id: ClaimId, noun: &str, list: &mut Vec<T>, unwanted: &[T]) -> Result<()>
where
    T: PartialEq + Display,
{
    if let Some(absent) = unwanted.iter().find(|item| !list.contains(item)) {
        return Err(Code::NotFound.error(
            format!("{id} has no {noun} {absent}"),
            format!("See `git claims show {id}`."),
        ));
    }
    list.retain(|item| !unwanted.contains(item));
    Ok(())
}
