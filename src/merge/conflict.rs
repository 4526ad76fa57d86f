//! Real disagreements between two sides, and how a person settles them.

use std::collections::HashMap;

use serde::Serialize;

use super::RecordKey;
use crate::catalog::{ClaimId, Identity, Name, RecordId, Stamp, vocabulary};

vocabulary! {
    /// As git names them. In a rebase, ours is the branch being rebased onto.
    Side {
        Ours = "ours",
        Theirs = "theirs",
    }
}

impl Side {
    pub fn pick<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Ours { ours } else { theirs }
    }

    /// This side's value, then the other's.
    pub fn first<T>(self, ours: T, theirs: T) -> (T, T) {
        match self {
            Self::Ours => (ours, theirs),
            Self::Theirs => (theirs, ours),
        }
    }

    pub fn other(self) -> Self {
        self.pick(Self::Theirs, Self::Ours)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Conflict {
    /// The id in the joined catalog. Null for a property of the catalog itself.
    pub claim: Option<ClaimId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip)]
    pub identity: Option<Identity>,
    pub statement: String,
    #[serde(flatten)]
    pub dispute: Dispute,
    /// What each side has, in words.
    pub ours: String,
    pub theirs: String,
}

impl Conflict {
    /// Whether a person means its claim, or the rival for its key, by this name.
    pub fn is_of(&self, name: &Name) -> bool {
        let Some(RecordId::Claim(id)) = name.as_id() else {
            return self.key.is_some() && name.as_key() == self.key.as_deref();
        };
        self.claim == Some(id) || matches!(self.dispute, Dispute::Key { rival } if rival == id)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "dispute", rename_all = "snake_case")]
pub enum Dispute {
    Field {
        field: String,
    },
    RetiredAndReworded,
    Verdict,
    Cycle,
    /// Our side gave this claim's key to another.
    Key {
        rival: ClaimId,
    },
    NotPicked {
        /// By its id on their side.
        needs: RecordId,
        #[serde(skip)]
        key: RecordKey,
    },
}

impl std::fmt::Display for Dispute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Field { field } => write!(f, "both sides changed its {field}"),
            Self::RetiredAndReworded => f.write_str(
                "one side retired it and the other reworded it; \
                 it stays retired, with the wording that you choose",
            ),
            Self::Verdict => f.write_str(
                "the new verdicts disagree; \
                 both are kept, and the one that you choose counts",
            ),
            Self::Cycle => f.write_str("with both sides' parents it would be its own ancestor"),
            Self::Key { rival } => write!(
                f,
                "{rival} has the same key; both claims are kept, and one keeps the key"
            ),
            Self::NotPicked { needs, .. } => write!(
                f,
                "this change needs their {needs}, which comes from a commit that was not picked"
            ),
        }
    }
}

#[derive(Default)]
pub struct Choices {
    /// By claim. `None` stands for the catalog's own properties.
    pub sides: HashMap<Option<Identity>, Side>,
    /// Who settles verdicts and keys, and when. A join has no clock of its own.
    pub settler: Option<(String, Stamp)>,
}

impl Choices {
    pub fn get(&self, claim: Option<Identity>) -> Option<Side> {
        self.sides.get(&claim).copied()
    }
}
