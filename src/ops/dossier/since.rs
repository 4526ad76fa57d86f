//! What has happened to each claim since an earlier revision.

use std::collections::HashMap;

use super::{Condition, Entry, EntryChange};
use crate::catalog::{ClaimId, Identities};
use crate::error::Result;
use crate::merge::{self, Change, Event};
use crate::ops::Workspace;
use crate::ops::edits::Edits;
use crate::ops::recheck::Survey;
use crate::repo::Commit;

pub struct Since {
    /// As it was typed.
    pub revision: String,
    pub commit: Commit,
    /// Records that it had and that are gone, which no entry may be left to tell of.
    pub lost: Vec<Change>,
}

/// Fills in each entry's changes.
pub(super) fn compare(
    ws: &Workspace,
    revision: &str,
    survey: &Survey,
    entries: &mut [Entry],
) -> Result<Since> {
    let commit = ws.repo.resolve(revision)?;
    let old_catalog = ws.past_catalog(&commit)?;
    let old_survey = Survey::all(ws, &ws.anchor_cache(), &old_catalog, commit.snapshot);
    let old_identities = Identities::new(&old_catalog);
    let old_claims = old_identities.claims().iter().zip(&old_catalog.claims);
    let old_claims: HashMap<_, _> = old_claims.collect();
    let edits = Edits::between(&ws.repo, commit.snapshot, survey.target)?;

    let mut lost = Vec::new();
    let mut by_claim: HashMap<ClaimId, Vec<EntryChange>> = HashMap::new();
    for change in merge::changes(&old_catalog, survey.identities().catalog()) {
        if change.event == Event::Lost {
            lost.push(change);
        } else {
            let own = by_claim.entry(change.claim).or_default();
            own.push(EntryChange::Catalog(change));
        }
    }
    for entry in entries {
        let id = entry.claim().id;
        let identity = survey.identities().claim(id);
        if let Some(old) = identity.and_then(|it| old_claims.get(&it)) {
            let before = Condition::of(old, &old.problems(), &old_survey);
            if before != entry.condition {
                entry.changes.push(EntryChange::Condition(before));
            }
            let places = survey.items_of(id).iter().flat_map(|item| item.places());
            let edited = places.filter(|place| edits.touch(place));
            entry.changes.extend(edited.map(EntryChange::Code));
        }
        entry
            .changes
            .extend(by_claim.remove(&id).unwrap_or_default());
    }
    Ok(Since {
        revision: revision.to_owned(),
        commit,
        lost,
    })
}
