//! Names for records that stay the same in a merge, where ids may change.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::sync::OnceLock;

use super::{Catalog, Claim, ClaimId, EvidenceId, RecordId, Stamp, replace_ids};

/// When a record was made, and its rank among its siblings from the same instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub at: Stamp,
    pub rank: u32,
}

impl Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rank {
            0 => self.at.fmt(f),
            rank => write!(f, "{}#{rank}", self.at),
        }
    }
}

impl Identity {
    pub fn of_each(stamps: impl Iterator<Item = Stamp>) -> Vec<Self> {
        ranked(stamps).map(|(at, rank)| Self { at, rank }).collect()
    }
}

/// Each item with the number of equal ones before it.
pub fn ranked<T: Copy + Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
) -> impl Iterator<Item = (T, u32)> {
    // Most claims have one item, and then the map need not allocate.
    let alone = items.size_hint().1 == Some(1);
    let mut seen = HashMap::new();
    items.map(move |item| {
        if alone {
            return (item, 0);
        }
        let rank = seen.entry(item).and_modify(|rank| *rank += 1).or_insert(0);
        (item, *rank)
    })
}

impl Claim {
    /// In the order of `evidence`. They are unique within the claim.
    pub fn evidence_identities(&self) -> Vec<Identity> {
        Identity::of_each(self.evidence.iter().map(|item| item.recorded_at))
    }
}

/// The identity of every claim and evidence item in a catalog.
pub struct Identities<'c> {
    catalog: &'c Catalog,
    claims: OnceLock<Vec<Identity>>,
    evidence: OnceLock<HashMap<EvidenceId, (Identity, Identity)>>,
}

impl<'c> Identities<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        Self {
            catalog,
            claims: OnceLock::new(),
            evidence: OnceLock::new(),
        }
    }

    pub fn catalog(&self) -> &'c Catalog {
        self.catalog
    }

    /// In the order of the catalog's claims.
    pub fn claims(&self) -> &[Identity] {
        self.claims.get_or_init(|| {
            Identity::of_each(self.catalog.claims.iter().map(|claim| claim.created_at))
        })
    }

    pub fn claim(&self, id: ClaimId) -> Option<Identity> {
        Some(self.claims()[self.catalog.position(id)?])
    }

    /// The identity of the item's claim, then its own.
    pub fn evidence(&self, id: EvidenceId) -> Option<(Identity, Identity)> {
        let all = self.evidence.get_or_init(|| {
            let mut all = HashMap::new();
            for (claim, &owner) in self.catalog.claims.iter().zip(self.claims()) {
                let items = claim.evidence.iter().zip(claim.evidence_identities());
                all.extend(items.map(|(item, identity)| (item.id, (owner, identity))));
            }
            all
        });
        all.get(&id).copied()
    }

    /// Text that reads the same however records are renumbered.
    ///
    /// An id whose record was made after `written` did not mean that record, so it stays.
    pub fn portable<'t>(&self, text: &'t str, written: Stamp) -> Cow<'t, str> {
        replace_ids(text, |id| match id {
            RecordId::Claim(id) => self
                .claim(id)
                .filter(|claim| claim.at <= written)
                .map(|claim| format!("<{claim}>")),
            RecordId::Evidence(id) => {
                let (claim, item) = self.evidence(id).filter(|(_, item)| item.at <= written)?;
                Some(format!("<{claim}/{item}>"))
            }
        })
    }
}
