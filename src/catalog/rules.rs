//! The ways that a catalog may change. Callers drop the catalog when one of these fails.

use std::collections::HashSet;

use super::standing::Judged;
use super::*;
use crate::error::{Code, Result};

pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// Evidence before it has an id and a time.
#[derive(Clone)]
pub struct NewEvidence {
    pub kind: EvidenceKind,
    pub locator: String,
    pub summary: String,
    pub stance: Stance,
    pub anchor: Option<Anchor>,
    pub ext: Ext,
    pub supersedes: Option<EvidenceId>,
}

pub struct NewVerdict {
    pub ruling: Ruling,
    pub rationale: String,
    pub auditor: String,
    pub cites: Vec<EvidenceId>,
}

pub fn clean(what: &str, text: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() {
        Err(Code::BadInput.error(
            format!("the {what} is empty"),
            format!("Give the {what} some text."),
        ))
    } else if text.len() > MAX_TEXT_BYTES {
        let message = format!(
            "the {what} is longer than the limit of {} KiB",
            MAX_TEXT_BYTES >> 10
        );
        Err(Code::Limit.error(
            message,
            "Shorten it. Long material belongs in a file that you attach.",
        ))
    } else {
        Ok(text.to_owned())
    }
}

pub fn keep_first<T: Clone + Eq + std::hash::Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}

fn advance(counter: &mut u32) -> Result<u32> {
    let number = (*counter).max(1);
    *counter = number.checked_add(1).ok_or_else(|| {
        Code::Limit.error(
            "the catalog has used up its ids",
            "Start another one with --catalog.",
        )
    })?;
    Ok(number)
}

impl Claim {
    /// A claim with the default fields, for [`Catalog::add_claims`] to number.
    pub fn draft(statement: &str) -> Self {
        let now = Stamp::now();
        Self {
            id: ClaimId(0),
            statement: statement.to_owned(),
            kind: ClaimKind::Functional,
            level: Level::Software,
            integrity_level: None,
            verification_method: Method::Inspection,
            source: None,
            source_anchor: None,
            derived_from: Vec::new(),
            artifacts: Vec::new(),
            tags: Vec::new(),
            status: Status {
                state: State::Active,
                reason: None,
                retired_at: None,
                unknown: Unknown::default(),
            },
            evidence: Vec::new(),
            verdicts: Vec::new(),
            created_at: now,
            updated_at: now,
            seal: None,
            ext: Ext::default(),
            unknown: Unknown::default(),
        }
    }

    fn tidy(&mut self) -> Result<()> {
        self.statement = clean("statement", &self.statement)?;
        self.source = self
            .source
            .as_deref()
            .map(|source| clean("source", source))
            .transpose()?;
        for (what, list) in [("tag", &mut self.tags), ("artifact", &mut self.artifacts)] {
            *list = list
                .iter()
                .map(|text| clean(what, text))
                .collect::<Result<_>>()?;
            keep_first(list);
        }
        keep_first(&mut self.derived_from);
        match self.integrity_level {
            Some(level) if !INTEGRITY_LEVELS.contains(&level) => Err(Code::BadInput.error(
                format!("{level} is not an integrity level"),
                "Use 1, 2, 3 or 4.",
            )),
            _ => Ok(()),
        }
    }

    /// A time that none of the claim's records has, since records are known by their time.
    fn touch(&mut self) -> Stamp {
        self.updated_at = Stamp::now().first_free(|at| {
            at == self.updated_at
                || self.evidence.iter().any(|item| item.recorded_at == at)
                || self
                    .verdicts
                    .iter()
                    .any(|verdict| verdict.recorded_at == at)
        });
        self.updated_at
    }

    /// The position of an item that can still be cited or superseded.
    fn standing_position(&self, id: EvidenceId) -> Result<usize> {
        let see = format!("`git claims show {}` lists its evidence.", self.id);
        let Some(position) = self.evidence.iter().position(|item| item.id == id) else {
            return Err(Code::NotFound.error(format!("{id} is not evidence of {}", self.id), see));
        };
        match self.successors().get(&id) {
            Some(newer) => {
                Err(Code::Refused.error(format!("{id} was superseded by {}", newer.id), see))
            }
            None => Ok(position),
        }
    }
}

impl Catalog {
    pub fn active(&self, id: ClaimId) -> Result<&Claim> {
        let claim = self.claim(id)?;
        if claim.is_active() {
            return Ok(claim);
        }
        let hint = "A retired claim is frozen. Record a new one with `git claims add`.";
        Err(Code::Refused.error(format!("{id} is retired"), hint))
    }

    fn active_mut(&mut self, id: ClaimId) -> Result<&mut Claim> {
        self.active(id)?;
        let position = self.position(id).expect("the claim was just found");
        Ok(&mut self.claims[position])
    }

    /// Appends drafts in order, so that a later one can have an earlier one as its parent.
    pub fn add_claims(&mut self, drafts: impl IntoIterator<Item = Claim>) -> Result<Vec<ClaimId>> {
        let mut taken: HashSet<Stamp> = self.claims.iter().map(|claim| claim.created_at).collect();
        let mut at = Stamp::now();
        let mut add = |mut claim: Claim| {
            claim.tidy()?;
            for &parent in &claim.derived_from {
                self.active(parent)
                    .map_err(|error| error.within("cannot use that parent"))?;
            }
            at = at.max(Stamp::now()).first_free(|at| taken.contains(&at));
            taken.insert(at);
            let id = ClaimId(advance(&mut self.next_claim_seq)?);
            self.claims.push(Claim {
                id,
                created_at: at,
                updated_at: at,
                ..claim
            });
            Ok(id)
        };
        drafts.into_iter().map(&mut add).collect()
    }

    /// Changes a claim's own fields, and says whether anything differs afterwards.
    pub fn edit(
        &mut self,
        id: ClaimId,
        change: impl FnOnce(&mut Claim) -> Result<()>,
    ) -> Result<bool> {
        let mut new = self.active(id)?.clone();
        change(&mut new)?;
        let relinked = new.derived_from != self.claim(id)?.derived_from;
        let changed = self.replace_fields(new, false)?;
        if relinked && on_cycles(&self.claims).contains(&id) {
            let message = format!("those parents would make {id} its own ancestor");
            return Err(
                Code::Refused.error(message, format!("`git claims trace {id}` shows its links."))
            );
        }
        Ok(changed)
    }

    /// Like `edit`, but the caller looks for cycles, once for a whole batch. A claim that `is_new` logs no edit.
    pub fn replace_fields(&mut self, mut new: Claim, is_new: bool) -> Result<bool> {
        new.tidy()?;
        if new == *self.claim(new.id)? {
            return Ok(false);
        }
        let (id, old) = (new.id, self.active(new.id)?);
        for &parent in new
            .derived_from
            .iter()
            .filter(|parent| !old.derived_from.contains(parent))
        {
            self.active(parent)
                .map_err(|error| error.within("cannot use that parent"))?;
        }
        if !is_new {
            let at = new.touch();
            new.log_edits(old, self, at);
        }
        *self.active_mut(id)? = new;
        Ok(true)
    }

    pub fn retire(&mut self, id: ClaimId, reason: &str) -> Result<()> {
        let claim = self.active_mut(id)?;
        claim.status.reason = Some(clean("reason", reason)?);
        claim.status.retired_at = Some(claim.touch());
        claim.status.state = State::Retired;
        Ok(())
    }

    pub fn attach(&mut self, id: ClaimId, new: NewEvidence) -> Result<&Evidence> {
        let NewEvidence {
            kind,
            locator,
            summary,
            stance,
            anchor,
            mut ext,
            supersedes,
        } = new;
        let claim = self.active(id)?;
        if let Some(old) = supersedes {
            let position = claim.standing_position(old)?;
            ext.set(
                SUPERSEDES,
                &claim.evidence_identities()[position].to_string(),
            );
        }
        let (locator, summary) = (clean("locator", &locator)?, clean("summary", &summary)?);
        let number = advance(&mut self.next_evidence_seq)?;
        let claim = self.active_mut(id)?;
        let recorded_at = claim.touch();
        let (id, seal, unknown) = (EvidenceId(number), None, Unknown::default());
        Ok(claim.evidence.push_mut(Evidence {
            id,
            kind,
            locator,
            summary,
            stance,
            anchor,
            recorded_at,
            seal,
            ext,
            unknown,
        }))
    }

    pub fn judge(&mut self, id: ClaimId, new: NewVerdict) -> Result<()> {
        let NewVerdict {
            ruling,
            rationale,
            auditor,
            cites: mut evidence_ids,
        } = new;
        let claim = self.active(id)?;
        keep_first(&mut evidence_ids);
        let mut backed = ruling == Ruling::NotEnoughInfo;
        for &cited in &evidence_ids {
            backed |= claim.evidence[claim.standing_position(cited)?]
                .stance
                .ruling()
                == ruling;
        }
        if !backed {
            let stance = if ruling == Ruling::Supported {
                Stance::Supports
            } else {
                Stance::Refutes
            };
            return Err(Code::Refused.error(
                format!("a verdict of {ruling} must cite evidence that {stance} {id}"),
                format!("Attach some first: git claims attach {id} PATH:A-B --stance {stance}"),
            ));
        }
        let (rationale, auditor) = (clean("rationale", &rationale)?, clean("auditor", &auditor)?);
        let recorded_at = self.active_mut(id)?.touch();
        let mut ext = Ext::default();
        ext.set(
            JUDGED,
            &Judged::new(self.claim(id)?, &Identities::new(self), recorded_at),
        );
        let (seal, unknown) = (None, Unknown::default());
        let verdict = Verdict {
            verdict: ruling,
            rationale,
            auditor,
            evidence_ids,
            recorded_at,
            seal,
            ext,
            unknown,
        };
        self.active_mut(id)?.verdicts.push(verdict);
        Ok(())
    }
}
