//! Checking seals and making them.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use hmac::{Hmac, KeyInit, Mac};
use rayon::iter::{
    IndexedParallelIterator, IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelExtend,
    ParallelIterator,
};
use serde::Serialize;
use sha2::Sha256;

use super::{Catalog, Claim, ClaimId, EvidenceId, Ext, MAC, Origin, Seal, Stamp, VERSION, message};
use crate::error::{Code, Result};

/// Published with the format. A seal shows a careless edit; it does not stop a determined one.
const KEY: &str = "f1bbb1e59cd82208bd1d3708971d633cae0f1a53ff73c586ec9e197247730dbd";
const RECORD_TAG: &[u8] = b"claims-mcp seal v1\0";
const EXT_TAG: &[u8] = b"git-claims ext v1\0";
const CLAIM_COUNTER: &str = "next_claim_seq";
const EVIDENCE_COUNTER: &str = "next_evidence_seq";
/// Nearly every message fits, so its buffer is allocated once.
const USUAL_MESSAGE_BYTES: usize = 1024;

fn mac(tag: &[u8], message: &impl Serialize) -> String {
    static KEYED: LazyLock<Hmac<Sha256>> = LazyLock::new(|| {
        Hmac::new_from_slice(&hex::decode(KEY).expect("the key is hex"))
            .expect("HMAC takes a key of any length")
    });
    let mut input = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    input.extend_from_slice(tag);
    serde_json::to_writer(&mut input, message).expect("messages are plain data");
    let mac = KEYED.clone().chain_update(&input).finalize().into_bytes();
    // `hex::encode` builds its string a character at a time, and this runs for every record.
    let mut digits = [0; 64];
    hex::encode_to_slice(mac, &mut digits).expect("SHA-256 has 64 hex digits");
    String::from_utf8(digits.into()).expect("hex digits are ASCII")
}

fn record_mac(by: Origin, message: &impl Serialize) -> String {
    mac(RECORD_TAG, &(by, message))
}

fn ext_mac(seal: &Seal, ext: &Ext) -> String {
    mac(EXT_TAG, &message::ext(seal, ext))
}

/// A part of the catalog that has a seal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Counter(&'static str),
    Claim(ClaimId),
    Evidence(ClaimId, EvidenceId),
    Verdict(ClaimId, usize),
}

impl Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Counter(name) => f.write_str(name),
            Self::Claim(id) => id.fmt(f),
            Self::Evidence(_, id) => id.fmt(f),
            Self::Verdict(id, index) => write!(f, "{id} verdict {}", index + 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    OldVersion,
    Unsealed,
    BadSeal,
    BadExt,
    /// The subject is gone, and so is every claim between it and this id.
    Deleted(ClaimId),
}

impl Fault {
    pub fn word(self) -> &'static str {
        match self {
            Self::OldVersion => "old_version",
            Self::Unsealed => "unsealed",
            Self::BadSeal => "bad_seal",
            Self::BadExt => "bad_ext",
            Self::Deleted(_) => "deleted",
        }
    }
}

/// A reason why the catalog can be read but not trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub subject: Subject,
    pub fault: Fault,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject;
        match self.fault {
            Fault::OldVersion => {
                f.write_str("the catalog has format version 1, which has no seals")
            }
            Fault::Unsealed => write!(f, "{subject} has no seal"),
            Fault::BadSeal => write!(f, "{subject} does not match its seal"),
            Fault::BadExt => write!(f, "the ext of {subject} does not match its seal"),
            Fault::Deleted(next) if subject == Subject::Claim(ClaimId(next.0 - 1)) => {
                write!(f, "{subject} was deleted")
            }
            Fault::Deleted(next) => write!(f, "{subject} to {} were deleted", ClaimId(next.0 - 1)),
        }
    }
}

fn check(
    subject: Subject,
    seal: Option<&Seal>,
    ext: &Ext,
    message: &impl Serialize,
) -> Option<Problem> {
    let fault = match seal {
        None if ext.has(MAC) => Fault::BadExt,
        None => Fault::Unsealed,
        Some(seal) if seal.mac != record_mac(seal.by, message) => Fault::BadSeal,
        Some(seal) if !ext.is_empty() && ext.get(MAC) != Some(ext_mac(seal, ext)) => Fault::BadExt,
        Some(_) => return None,
    };
    Some(Problem { subject, fault })
}

/// Whose name goes on a seal that has to be made again.
#[derive(Clone, Copy)]
pub enum Sealer {
    Writer,
    Adopter,
    /// A merge moves records and vouches for none of them, so each keeps its origin.
    Merger,
}

impl Sealer {
    fn seal(self, old: Option<&Seal>, message: &impl Serialize) -> Seal {
        let by = match (self, old) {
            (_, Some(old)) if old.mac == record_mac(old.by, message) => return old.clone(),
            (Self::Merger, Some(old)) => old.by,
            (Self::Adopter, _) => Origin::Adopt,
            _ => Origin::Server,
        };
        Seal {
            by,
            mac: record_mac(by, message),
            unknown: old.map(|old| old.unknown.clone()).unwrap_or_default(),
        }
    }
}

/// Puts a seal on a record, and ties the record's `ext` to it.
fn affix(new: Seal, seal: &mut Option<Seal>, ext: &mut Ext) {
    ext.remove(MAC);
    if !ext.is_empty() {
        let mac = ext_mac(&new, ext);
        ext.set(MAC, &mac);
    }
    *seal = Some(new);
}

impl Claim {
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for item in &self.evidence {
            let subject = Subject::Evidence(self.id, item.id);
            let message = message::evidence(self.id, item);
            problems.extend(check(subject, item.seal.as_ref(), &item.ext, &message));
        }
        for (index, verdict) in self.verdicts.iter().enumerate() {
            let subject = Subject::Verdict(self.id, index);
            let message = message::verdict(self, index);
            problems.extend(check(
                subject,
                verdict.seal.as_ref(),
                &verdict.ext,
                &message,
            ));
        }
        let subject = Subject::Claim(self.id);
        let message = message::claim(self);
        problems.extend(check(subject, self.seal.as_ref(), &self.ext, &message));
        problems
    }

    fn seals(&self) -> usize {
        let evidence = self.evidence.iter().filter(|item| item.seal.is_some());
        let verdicts = self
            .verdicts
            .iter()
            .filter(|verdict| verdict.seal.is_some());
        evidence.count() + verdicts.count() + usize::from(self.seal.is_some())
    }

    /// In this order, because each verdict's seal covers the one before, and the claim's the last.
    fn reseal(&mut self, sealer: Sealer) {
        for item in &mut self.evidence {
            let seal = sealer.seal(item.seal.as_ref(), &message::evidence(self.id, item));
            affix(seal, &mut item.seal, &mut item.ext);
        }
        for index in 0..self.verdicts.len() {
            let seal = sealer.seal(
                self.verdicts[index].seal.as_ref(),
                &message::verdict(self, index),
            );
            let verdict = &mut self.verdicts[index];
            affix(seal, &mut verdict.seal, &mut verdict.ext);
        }
        let seal = sealer.seal(self.seal.as_ref(), &message::claim(self));
        affix(seal, &mut self.seal, &mut self.ext);
    }
}

impl Catalog {
    /// Every absent or wrong seal, and every gap where a claim was.
    pub fn problems(&self) -> Vec<Problem> {
        if self.schema_version < VERSION {
            return vec![Problem {
                subject: Subject::Counter("schema_version"),
                fault: Fault::OldVersion,
            }];
        }
        let mut problems = self.counter_problems();
        problems.par_extend(self.claims.par_iter().flat_map_iter(Claim::problems));
        problems.extend(self.gaps());
        problems
    }

    fn counter_problems(&self) -> Vec<Problem> {
        // A catalog that was never written to needs no seals.
        if self.claims.is_empty() && self.next_claim_seq == 1 && self.next_evidence_seq == 1 {
            return Vec::new();
        }
        let counter = |name, value, seal: &Option<Seal>| {
            let message = message::counter(name, VERSION, value);
            check(
                Subject::Counter(name),
                seal.as_ref(),
                &Ext::default(),
                &message,
            )
        };
        let claims = counter(
            CLAIM_COUNTER,
            self.next_claim_seq,
            &self.next_claim_seq_seal,
        );
        let evidence = counter(
            EVIDENCE_COUNTER,
            self.next_evidence_seq,
            &self.next_evidence_seq_seal,
        );
        claims.into_iter().chain(evidence).collect()
    }

    /// Claims are numbered from 1 and never removed, so a gap shows a deletion.
    fn gaps(&self) -> Vec<Problem> {
        let mut gaps = Vec::new();
        let mut expected = 1;
        let present = self.claims.iter().map(|claim| claim.id.0);
        for found in present.chain([self.next_claim_seq]) {
            if expected < found {
                gaps.push(Problem {
                    subject: Subject::Claim(ClaimId(expected)),
                    fault: Fault::Deleted(ClaimId(found)),
                });
            }
            expected = found.saturating_add(1);
        }
        gaps
    }

    /// Seals whatever the catalog holds, so everything in it must be verified or newly made.
    pub fn reseal(&mut self, sealer: Sealer) {
        self.reseal_where(sealer, |_, _| true);
    }

    /// Changes a verified catalog by the write rules, and seals what those touched.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before: Vec<Stamp> = self.claims.iter().map(|claim| claim.updated_at).collect();
        let result = change(self)?;
        self.reseal_where(Sealer::Writer, |position, claim| {
            before.get(position) != Some(&claim.updated_at)
        });
        Ok(result)
    }

    fn reseal_where(&mut self, sealer: Sealer, is_touched: impl Fn(usize, &Claim) -> bool + Sync) {
        let counter = |name, value, seal: &mut Option<Seal>| {
            *seal = Some(sealer.seal(seal.as_ref(), &message::counter(name, VERSION, value)));
        };
        counter(
            CLAIM_COUNTER,
            self.next_claim_seq,
            &mut self.next_claim_seq_seal,
        );
        counter(
            EVIDENCE_COUNTER,
            self.next_evidence_seq,
            &mut self.next_evidence_seq_seal,
        );
        self.claims
            .par_iter_mut()
            .enumerate()
            .filter(|(position, claim)| is_touched(*position, claim))
            .for_each(|(_, claim)| claim.reseal(sealer));
    }

    pub fn seals(&self) -> usize {
        let counters = [&self.next_claim_seq_seal, &self.next_evidence_seq_seal];
        let in_claims: usize = self.claims.iter().map(Claim::seals).sum();
        counters.into_iter().flatten().count() + in_claims
    }

    /// Seals the records that have no seal, and returns how many there were.
    pub fn adopt(&mut self) -> Result<usize> {
        let refuse = |why: String| {
            let hint = "Run `git claims verify` to see what differs and how to get it back.";
            Err(Code::BrokenSeal.error(format!("cannot adopt the catalog: {why}"), hint))
        };
        let before = self.seals();
        if self.schema_version < VERSION && before > 0 {
            return refuse(
                "it says version 1 but has seals, so its version was changed by hand".into(),
            );
        }
        self.schema_version = VERSION;
        if let Some(problem) = self
            .problems()
            .iter()
            .find(|problem| problem.fault != Fault::Unsealed)
        {
            return refuse(problem.to_string());
        }
        self.reseal(Sealer::Adopter);
        Ok(self.seals() - before)
    }
}

#[test]
fn counters_seal_to_the_published_vectors() {
    let sealed = |name, value| record_mac(Origin::Server, &message::counter(name, 2, value));
    assert_eq!(
        sealed(CLAIM_COUNTER, 66),
        "edff89add80492d0de6f8244858809a43256f097df2bfd30b469c2e57ad905d1"
    );
    assert_eq!(
        sealed(EVIDENCE_COUNTER, 123),
        "3eab72c592c99aad2daf9362639cc56157c0d2d867e34878907131c8be654ec1"
    );
}
