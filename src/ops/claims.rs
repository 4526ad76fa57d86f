//! Adding, editing and retiring claims.

use std::fmt::Display;

use crate::anchor::{Pinned, Pinner};
use crate::catalog::{
    Catalog, Claim, ClaimId, ClaimKind, FileAnchor, KEY, Level, Method, Name, SOURCE_KEYS,
    clean_key, vocabulary,
};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::notice::RecordNotice;
use crate::ops::place::Designation;

/// The fields to set on a claim. Lists are added to what it has.
#[derive(Clone, Default)]
pub struct ClaimFields {
    pub statement: Option<String>,
    pub key: Option<String>,
    pub kind: Option<ClaimKind>,
    pub level: Option<Level>,
    pub method: Option<Method>,
    pub integrity: Option<u8>,
    pub source: Option<String>,
    pub from: Option<Designation>,
    pub parents: Vec<Name>,
    /// The positions of parents that are added in the same batch.
    pub parents_in_batch: Vec<u32>,
    pub artifacts: Vec<String>,
    pub tags: Vec<String>,
}

vocabulary! {
    /// A field that a claim can do without.
    OptionalField {
        Key = "key",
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
    pub parents: Vec<Name>,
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
        let mut ids = Vec::new();
        for mut fields in batch {
            fields.name_parents_in_batch(&ids)?;
            ids.push(add_one(ws, catalog, fields, pinner.as_ref())?);
        }
        Ok(ids)
    })?;
    ids.into_iter()
        .map(|id| catalog.claim(id).cloned())
        .collect()
}

pub(super) fn add_one(
    ws: &Workspace,
    catalog: &mut Catalog,
    fields: ClaimFields,
    pinner: Option<&Pinner>,
) -> Result<ClaimId> {
    let mut draft = Claim::draft("");
    fields.apply(ws, catalog, &mut draft, pinner)?;
    catalog.check_key_is_free(&draft)?;
    let says_it_too = |other: &&Claim| other.statement == draft.statement.trim();
    let earlier = catalog.active_claims().find(says_it_too).map(|it| it.id);
    let claim = catalog.add_claims([draft])?[0];
    if let Some(earlier) = earlier {
        ws.notify(RecordNotice::SameStatement { claim, earlier });
    }
    Ok(claim)
}

pub fn edit(
    ws: &Workspace,
    name: &Name,
    removals: Removals,
    fields: ClaimFields,
) -> Result<Edited> {
    let pinner = pinner_if_needed(ws, std::slice::from_ref(&fields))?;
    let (catalog, (id, changed)) = ws.write(|catalog| {
        let id = ws.find_claim(catalog, name)?;
        let mut claim = catalog.active(id)?.clone();
        removals.apply(ws, catalog, &mut claim)?;
        fields.apply(ws, catalog, &mut claim, pinner.as_ref())?;
        Ok((id, catalog.edit(claim)?))
    })?;
    Ok(Edited {
        claim: catalog.claim(id)?.clone(),
        changed,
    })
}

pub fn retire(ws: &Workspace, name: &Name, reason: &str) -> Result<Claim> {
    let (catalog, id) = ws.write(|catalog| {
        let id = ws.find_claim(catalog, name)?;
        catalog.retire(id, reason)?;
        Ok(id)
    })?;
    warn_of_orphans(ws, &catalog, |parent| parent == id);
    catalog.claim(id).cloned()
}

/// Gives notice of the active children of the claims that have just been retired.
pub(super) fn warn_of_orphans(
    ws: &Workspace,
    catalog: &Catalog,
    is_retired: impl Fn(ClaimId) -> bool,
) {
    for claim in catalog.active_claims() {
        let child = claim.id;
        for &parent in &claim.derived_from {
            if is_retired(parent) {
                ws.notify(RecordNotice::ParentRetired { child, parent });
            }
        }
    }
}

/// Sets or clears the source anchor, together with what `ext` has of it.
pub(super) fn set_source(claim: &mut Claim, source: Option<Pinned<FileAnchor>>) {
    let unknown_need = claim.ext.unmet_need();
    claim
        .ext
        .0
        .retain(|key, _| !SOURCE_KEYS.contains(&key.as_str()));
    claim.source_anchor = None;
    if let Some(Pinned { anchor, ext }) = source {
        claim.ext.0.extend(ext.0);
        claim.source_anchor = Some(anchor);
    }
    if let Some(feature) = unknown_need {
        claim.ext.need(&feature);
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
    /// `earlier` has the ids of the claims that come before this one in its batch.
    fn name_parents_in_batch(&mut self, earlier: &[ClaimId]) -> Result<()> {
        for &position in &self.parents_in_batch {
            let Some(&parent) = earlier.get(position as usize) else {
                return Err(Code::BadInput.error(
                    format!("@{position} is not an earlier entry"),
                    "Entries count from 0. Put parents first.",
                ));
            };
            self.parents.push(parent.into());
        }
        Ok(())
    }

    fn apply(
        self,
        ws: &Workspace,
        catalog: &Catalog,
        claim: &mut Claim,
        pinner: Option<&Pinner>,
    ) -> Result<()> {
        if let (Some(from), Some(pinner)) = (&self.from, pinner) {
            set_source(claim, Some(from.pin(pinner)?));
        }
        if let Some(key) = &self.key {
            claim.ext.set(KEY, &clean_key(key)?);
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
        let parents = ws.find_claims(catalog, &self.parents);
        let parents = parents.map_err(|error| error.within("cannot use that parent"))?;
        claim.derived_from.extend(parents);
        claim.artifacts.extend(self.artifacts);
        claim.tags.extend(self.tags);
        Ok(())
    }
}

impl Removals {
    fn apply(self, ws: &Workspace, catalog: &Catalog, claim: &mut Claim) -> Result<()> {
        let parents = ws.find_claims(catalog, &self.parents)?;
        remove(claim.id, "parent", &mut claim.derived_from, &parents)?;
        remove(claim.id, "artifact", &mut claim.artifacts, &self.artifacts)?;
        remove(claim.id, "tag", &mut claim.tags, &self.tags)?;
        for field in self.clear {
            match field {
                OptionalField::Key => claim.ext.remove(KEY),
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
