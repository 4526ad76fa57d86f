//! Recognises a record in two catalogs that may number it differently.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::catalog::*;

/// Evidence or a verdict within its claim. Two from the same instant are the same only if they say the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub at: Stamp,
    content: u64,
    rank: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordKey {
    Claim(Identity),
    Evidence(Identity, Mark),
}

impl RecordKey {
    pub fn claim(self) -> Identity {
        let (Self::Claim(claim) | Self::Evidence(claim, _)) = self;
        claim
    }
}

fn without_ids(text: &str) -> Cow<'_, str> {
    replace_ids(text, |_| Some(String::new()))
}

fn marks<C: Hash>(records: impl Iterator<Item = (Stamp, C)>) -> Vec<Mark> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let unranked: Vec<(Stamp, u64)> = records
        .map(|(at, content)| (at, hasher.hash_one(content)))
        .collect();
    ranked(unranked.into_iter())
        .map(|((at, content), rank)| Mark { at, content, rank })
        .collect()
}

fn evidence_marks(claim: &Claim) -> Vec<Mark> {
    marks(claim.evidence.iter().map(|item| {
        let anchor = item.anchor.as_ref().map(|anchor| match anchor {
            Anchor::File(file) => (&file.path, &file.commit, file.dirty, file.lines(), None),
            Anchor::Search(search) => (
                &search.pattern,
                &search.commit,
                search.dirty,
                None,
                Some((&search.scope, search.hits, search.case_insensitive)),
            ),
        });
        (
            item.recorded_at,
            (
                item.kind,
                item.stance,
                without_ids(&item.locator),
                without_ids(&item.summary),
                anchor,
            ),
        )
    }))
}

pub fn verdict_marks(claim: &Claim) -> Vec<Mark> {
    let verdicts = claim.verdicts.iter();
    marks(verdicts.map(|verdict| {
        (
            verdict.recorded_at,
            (
                verdict.verdict,
                &verdict.auditor,
                without_ids(&verdict.rationale),
            ),
        )
    }))
}

/// Every claim and evidence item of one catalog.
pub struct Index {
    /// In order of id, claims first.
    pub records: Vec<(RecordId, RecordKey)>,
    ids: HashMap<RecordKey, RecordId>,
}

impl Index {
    pub fn new(catalog: &Catalog) -> Self {
        let mut records = Vec::new();
        for (claim, &identity) in catalog.claims.iter().zip(Identities::new(catalog).claims()) {
            records.push((RecordId::Claim(claim.id), RecordKey::Claim(identity)));
            let items = claim.evidence.iter().zip(evidence_marks(claim));
            records.extend(items.map(|(item, mark)| {
                (
                    RecordId::Evidence(item.id),
                    RecordKey::Evidence(identity, mark),
                )
            }));
        }
        records.sort_unstable_by_key(|&(id, _)| id);
        Self {
            ids: records.iter().map(|&(id, key)| (key, id)).collect(),
            records,
        }
    }

    pub fn id(&self, key: RecordKey) -> Option<RecordId> {
        self.ids.get(&key).copied()
    }

    pub fn has(&self, key: RecordKey) -> bool {
        self.ids.contains_key(&key)
    }

    /// The claim with this identity in the catalog that was indexed.
    pub fn claim<'c>(&self, catalog: &'c Catalog, identity: Identity) -> Option<&'c Claim> {
        catalog.owner(self.id(RecordKey::Claim(identity))?).ok()
    }
}
