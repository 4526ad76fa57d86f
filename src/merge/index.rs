//! Recognises a record in two catalogs that may number it differently.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::catalog::{
    Anchor, Catalog, Claim, Identities, Identity, Lines, RecordId, Stamp, ranked, without_ids,
};

/// What tells an evidence item or a verdict from the others of its claim.
///
/// Two from the same instant are the same only if they say the same.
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

/// What an anchor points at and found, without the properties that a merge may join.
#[derive(Hash)]
enum AnchorContent<'a> {
    File {
        path: &'a str,
        lines: Option<Lines>,
        commit: &'a str,
        dirty: bool,
    },
    Search {
        pattern: &'a str,
        case_insensitive: bool,
        scope: &'a [String],
        hits: u32,
        commit: &'a str,
        dirty: bool,
    },
}

impl<'a> AnchorContent<'a> {
    fn of(anchor: &'a Anchor) -> Self {
        match anchor {
            Anchor::File(file) => Self::File {
                path: &file.path,
                lines: file.lines(),
                commit: &file.commit,
                dirty: file.dirty,
            },
            Anchor::Search(search) => Self::Search {
                pattern: &search.pattern,
                case_insensitive: search.case_insensitive,
                scope: &search.scope,
                hits: search.hits,
                commit: &search.commit,
                dirty: search.dirty,
            },
        }
    }
}

/// From each record's time and content. The hashes are never stored.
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
        let anchor = item.anchor.as_ref().map(AnchorContent::of);
        let texts = [without_ids(&item.locator), without_ids(&item.summary)];
        (item.recorded_at, (item.kind, item.stance, texts, anchor))
    }))
}

pub fn verdict_marks(claim: &Claim) -> Vec<Mark> {
    marks(claim.verdicts.iter().map(|verdict| {
        let rationale = without_ids(&verdict.rationale);
        let content = (verdict.verdict, &verdict.auditor, rationale);
        (verdict.recorded_at, content)
    }))
}

/// A record's id in one catalog, and what it is known by in all of them.
pub type Indexed = (RecordId, RecordKey);

/// Every claim and evidence item of one catalog.
pub struct Index {
    /// In order of id, claims first.
    pub records: Vec<Indexed>,
    ids: HashMap<RecordKey, RecordId>,
}

impl Index {
    pub fn new(catalog: &Catalog) -> Self {
        let mut records = Vec::new();
        for (claim, &identity) in catalog.claims.iter().zip(Identities::new(catalog).claims()) {
            records.push((RecordId::Claim(claim.id), RecordKey::Claim(identity)));
            for (item, mark) in claim.evidence.iter().zip(evidence_marks(claim)) {
                let key = RecordKey::Evidence(identity, mark);
                records.push((RecordId::Evidence(item.id), key));
            }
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
