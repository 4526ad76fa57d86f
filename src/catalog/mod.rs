//! The catalog: its records, seals, write rules and file. Nothing here knows of git.

mod edits;
mod ext;
mod file;
mod id;
mod identity;
mod imported;
mod key;
mod links;
mod lock;
mod message;
mod parse;
mod record;
mod roll_up;
mod rules;
mod seal;
mod stamp;
mod standing;
mod study;
mod unknown;
mod vocabulary;

pub use edits::{EDITS, Edits, SOURCE_KEYS};
pub use ext::{Ext, Key, MAC};
pub use file::CatalogFile;
pub use id::{ClaimId, EvidenceId, RecordId, ids_in, replace_ids, without_ids};
pub use identity::{Identities, Identity, ranked};
pub use imported::{ATTRIBUTES, Attributes, HomeTable, TABLES, attribute_field};
pub use key::{Holders, KEY, Label, Name, clean_key};
pub use links::on_cycles;
pub use message::Sorted;
pub use record::{
    Anchor, Catalog, Claim, Evidence, FileAnchor, Lines, Place, Seal, SearchAnchor, Status, Verdict,
};
pub use rules::{
    MAX_TEXT_BYTES, NewEvidence, NewVerdict, checked_integrity_level, clean, keep_first,
};
pub use seal::{Fault, Problem, Sealer, Subject};
pub use stamp::Stamp;
pub use standing::{
    CLIENT, DISMISSED_SEVERITY, DISMISSES, JUDGED, REAFFIRMS, RESULT, SUPERSEDES, Seen, Staleness,
    TEST, TestRecord, WITHDRAWAL,
};
pub use study::{STATED_TIER, Study, Tier};
pub use unknown::Unknown;
pub(crate) use vocabulary::vocabulary;
pub use vocabulary::{
    ClaimKind, EvidenceKind, Level, Method, Origin, Ruling, Stance, State, Vocabulary,
};

use crate::error::{Code, Result};

const VERSION: u32 = 2;
const INTEGRITY_LEVELS: std::ops::RangeInclusive<u8> = 1..=4;
/// From this level up, a false claim does serious harm.
const CRITICAL_LEVEL: u8 = 3;

impl Default for Catalog {
    fn default() -> Self {
        Self {
            schema_version: VERSION,
            next_claim_seq: 1,
            next_claim_seq_seal: None,
            next_evidence_seq: 1,
            next_evidence_seq_seal: None,
            claims: Vec::new(),
            unknown: Unknown::default(),
        }
    }
}

impl Catalog {
    pub fn position(&self, id: ClaimId) -> Option<usize> {
        self.claims.binary_search_by_key(&id, |claim| claim.id).ok()
    }

    pub fn get(&self, id: ClaimId) -> Option<&Claim> {
        Some(&self.claims[self.position(id)?])
    }

    pub fn claim(&self, id: ClaimId) -> Result<&Claim> {
        let hint = "`git claims list` shows the claims, and `git claims add` records one.";
        self.get(id).ok_or_else(|| {
            Code::NotFound
                .error(format!("there is no claim {id}"), hint)
                .with_tool_hint("list_claims shows the claims, and add_claim records one.")
        })
    }

    /// An evidence item, with the claim that it belongs to.
    pub fn evidence(&self, id: EvidenceId) -> Result<(&Claim, &Evidence)> {
        let found = self
            .claims
            .iter()
            .find_map(|claim| Some((claim, claim.item(id)?)));
        let hint = "`git claims show ID` lists a claim's evidence.";
        found.ok_or_else(|| {
            Code::NotFound
                .error(format!("there is no evidence {id}"), hint)
                .with_tool_hint("get_claim lists a claim's evidence.")
        })
    }

    /// The claim with this id, or the one that holds the evidence with this id.
    pub fn owner(&self, id: RecordId) -> Result<&Claim> {
        match id {
            RecordId::Claim(id) => self.claim(id),
            RecordId::Evidence(id) => Ok(self.evidence(id)?.0),
        }
    }

    pub fn active_claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.is_active())
    }
}

impl Claim {
    pub fn is_active(&self) -> bool {
        self.status.state == State::Active
    }

    /// Integrity levels 3 and 4, for which any change to the evidence needs a person's look.
    pub fn is_critical(&self) -> bool {
        self.integrity_level >= Some(CRITICAL_LEVEL)
    }

    pub fn item(&self, id: EvidenceId) -> Option<&Evidence> {
        self.evidence.iter().find(|item| item.id == id)
    }

    pub fn ruling(&self) -> Option<Ruling> {
        self.verdicts.last().map(|verdict| verdict.verdict)
    }
}
