//! Adding, editing and retiring claims.

use super::Workspace;
use crate::anchor::{FINGERPRINT, Pinned, Pinner};
use crate::catalog::{
    Catalog, Claim, ClaimId, ClaimKind, FileAnchor, Level, Method, Place, vocabulary,
};
use crate::error::{Code, Result};

/// The fields to set on a claim. Lists are added to what it has.
#[derive(Clone, Default)]
pub struct Fields {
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
    Optional { Integrity = "integrity", Source = "source", From = "from", Parents = "parents", Artifacts = "artifacts", Tags = "tags" }
}

/// What to take off a claim, before any fields are set.
#[derive(Default)]
pub struct Removals {
    pub clear: Vec<Optional>,
    pub parents: Vec<ClaimId>,
    pub artifacts: Vec<String>,
    pub tags: Vec<String>,
}

/// Sets or clears the source anchor together with its fingerprint.
pub(super) fn set_source(claim: &mut Claim, source: Option<Pinned<FileAnchor>>) {
    claim.ext.remove(FINGERPRINT);
    claim.source_anchor = source.map(|Pinned { anchor, ext }| {
        claim.ext.0.extend(ext.0);
        anchor
    });
}

impl Fields {
    fn apply(self, claim: &mut Claim, pinner: Option<&Pinner>) -> Result<()> {
        if let (Some(place), Some(pinner)) = (&self.from, pinner) {
            set_source(claim, Some(pinner.file(place)?));
        }
        claim.statement = self.statement.unwrap_or_else(|| claim.statement.clone());
        claim.kind = self.kind.unwrap_or(claim.kind);
        claim.level = self.level.unwrap_or(claim.level);
        claim.verification_method = self.method.unwrap_or(claim.verification_method);
        claim.integrity_level = self.integrity.or(claim.integrity_level);
        claim.source = self.source.or(claim.source.take());
        claim.derived_from.extend(self.parents);
        claim.artifacts.extend(self.artifacts);
        claim.tags.extend(self.tags);
        Ok(())
    }
}

impl Removals {
    fn apply(self, claim: &mut Claim) -> Result<()> {
        fn remove<T: PartialEq + std::fmt::Display>(
            id: ClaimId,
            what: &str,
            list: &mut Vec<T>,
            unwanted: &[T],
        ) -> Result<()> {
            if let Some(absent) = unwanted.iter().find(|item| !list.contains(item)) {
                return Err(Code::NotFound.error(
                    format!("{id} has no {what} {absent}"),
                    format!("See `git claims show {id}`."),
                ));
            }
            list.retain(|item| !unwanted.contains(item));
            Ok(())
        }
        remove(claim.id, "parent", &mut claim.derived_from, &self.parents)?;
        remove(claim.id, "artifact", &mut claim.artifacts, &self.artifacts)?;
        remove(claim.id, "tag", &mut claim.tags, &self.tags)?;
        for field in self.clear {
            match field {
                Optional::Integrity => claim.integrity_level = None,
                Optional::Source => claim.source = None,
                Optional::From => set_source(claim, None),
                Optional::Parents => claim.derived_from.clear(),
                Optional::Artifacts => claim.artifacts.clear(),
                Optional::Tags => claim.tags.clear(),
            }
        }
        Ok(())
    }
}

fn stored(catalog: &Catalog, id: ClaimId) -> Result<Claim> {
    catalog.claim(id).cloned()
}

/// All or nothing.
pub fn add(ws: &Workspace, batch: Vec<Fields>) -> Result<Vec<Claim>> {
    let pinner = batch
        .iter()
        .any(|fields| fields.from.is_some())
        .then(|| Pinner::new(&ws.repo))
        .transpose()?;
    let (catalog, ids) = ws.write(|catalog| {
        let draft = |(position, mut fields): (u32, Fields)| {
            if let Some(later) = fields
                .parents_in_batch
                .iter()
                .find(|&&parent| parent >= position)
            {
                return Err(Code::BadInput.error(
                    format!("@{later} is not an earlier entry"),
                    "Entries count from 0. Put parents first.",
                ));
            }
            fields.parents.extend(
                fields
                    .parents_in_batch
                    .iter()
                    .map(|earlier| ClaimId(catalog.next_claim_seq.saturating_add(*earlier))),
            );
            let mut draft = Claim::draft("");
            fields.apply(&mut draft, pinner.as_ref()).map(|()| draft)
        };
        let drafts = (0..).zip(batch).map(draft).collect::<Result<Vec<_>>>()?;
        catalog.add_claims(drafts)
    })?;
    let added = ids
        .into_iter()
        .map(|id| stored(&catalog, id))
        .collect::<Result<Vec<_>>>()?;
    for claim in &added {
        if let Some(same) = catalog
            .active_claims()
            .find(|other| other.id < claim.id && other.statement == claim.statement)
        {
            ws.warn(format!(
                "{} has the same statement as {}",
                claim.id, same.id
            ));
        }
    }
    Ok(added)
}

/// The claim as stored, and whether anything changed.
pub fn edit(
    ws: &Workspace,
    id: ClaimId,
    removals: Removals,
    fields: Fields,
) -> Result<(Claim, bool)> {
    let pinner = fields
        .from
        .as_ref()
        .map(|_| Pinner::new(&ws.repo))
        .transpose()?;
    let change = |claim: &mut Claim| {
        removals
            .apply(claim)
            .and_then(|()| fields.apply(claim, pinner.as_ref()))
    };
    let (catalog, changed) = ws.write(|catalog| catalog.edit(id, change))?;
    Ok((stored(&catalog, id)?, changed))
}

pub fn retire(ws: &Workspace, id: ClaimId, reason: &str) -> Result<Claim> {
    let (catalog, ()) = ws.write(|catalog| catalog.retire(id, reason))?;
    for child in catalog
        .active_claims()
        .filter(|claim| claim.derived_from.contains(&id))
    {
        ws.hint(format!(
            "{0} still has it as a parent: git claims edit {0} --unparent {id}",
            child.id
        ));
    }
    stored(&catalog, id)
}
