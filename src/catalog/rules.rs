//! The ways that a catalog may change. Callers drop the catalog when one of these fails.

use std::collections::HashSet;

use super::standing::Judged;
use super::{
    Anchor, Catalog, Claim, ClaimId, ClaimKind, Evidence, EvidenceId, EvidenceKind, Ext,
    INTEGRITY_LEVELS, Identities, JUDGED, Level, Method, Ruling, SUPERSEDES, Stamp, Stance, State,
    Status, Unknown, Verdict, on_cycles,
};
use crate::error::{Code, Result};

/// Room for any prose, but not for a pasted log, which every command would then have to read.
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

/// Trims a text for a record. `what` names it in errors.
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

/// The number, if it is an integrity level.
pub fn checked_integrity_level(number: u64) -> Result<u8> {
    match u8::try_from(number) {
        Ok(level) if INTEGRITY_LEVELS.contains(&level) => Ok(level),
        _ => Err(Code::BadInput.error(
            format!("{number} is not an integrity level"),
            "Use 1, 2, 3 or 4.",
        )),
    }
}

/// Removes repeats, and keeps the order.
pub fn keep_first<T: Clone + Eq + std::hash::Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}

fn advance(counter: &mut u32) -> Result<u32> {
    let number = (*counter).max(1);
    *counter = number.checked_add(1).ok_or_else(|| {
        Code::Limit
            .error(
                "the catalog has used up its ids",
                "Start another one with --catalog.",
            )
            .with_tool_hint("Start another one with `catalog`.")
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
        if let Some(source) = &mut self.source {
            *source = clean("source", source)?;
        }
        for (what, list) in [("tag", &mut self.tags), ("artifact", &mut self.artifacts)] {
            for text in list.iter_mut() {
                *text = clean(what, text)?;
            }
            keep_first(list);
        }
        keep_first(&mut self.derived_from);
        if let Some(level) = self.integrity_level {
            checked_integrity_level(level.into())?;
        }
        Ok(())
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
        let error = |code: Code, message: String| {
            code.error(message, &see)
                .with_tool_hint(format!("get_claim lists the evidence of {}.", self.id))
        };
        let Some(position) = self.evidence.iter().position(|item| item.id == id) else {
            return Err(error(
                Code::NotFound,
                format!("{id} is not evidence of {}", self.id),
            ));
        };
        match self.successors().get(&id) {
            Some(newer) => Err(error(
                Code::Refused,
                format!("{id} was superseded by {}", newer.id),
            )),
            None => Ok(position),
        }
    }

    /// A verdict may cite only standing evidence, and some of that must point its way.
    fn check_citations(&self, ruling: Ruling, cited: &[EvidenceId]) -> Result<()> {
        let mut stances = Vec::new();
        for &id in cited {
            stances.push(self.evidence[self.standing_position(id)?].stance);
        }
        let needed = match ruling {
            Ruling::Supported => Stance::Supports,
            Ruling::Refuted => Stance::Refutes,
            Ruling::NotEnoughInfo => return Ok(()),
        };
        if stances.contains(&needed) {
            return Ok(());
        }
        let id = self.id;
        Err(Code::Refused
            .error(
                format!("a verdict of {ruling} must cite evidence that {needed} {id}"),
                format!("Attach some first: git claims attach {id} PATH:A-B --stance {needed}"),
            )
            .with_tool_hint(format!("First call add_evidence with the stance {needed}.")))
    }
}

impl Catalog {
    pub fn active(&self, id: ClaimId) -> Result<&Claim> {
        let claim = self.claim(id)?;
        if claim.is_active() {
            return Ok(claim);
        }
        let hint = "A retired claim is frozen. Record a new one with `git claims add`.";
        Err(Code::Refused
            .error(format!("{id} is retired"), hint)
            .with_tool_hint("A retired claim is frozen. Record a new one with add_claim."))
    }

    fn active_mut(&mut self, id: ClaimId) -> Result<&mut Claim> {
        self.active(id)?;
        let position = self.position(id).expect("the claim was just found");
        Ok(&mut self.claims[position])
    }

    fn check_parent(&self, parent: ClaimId) -> Result<()> {
        match self.active(parent) {
            Ok(_) => Ok(()),
            Err(error) => Err(error.within("cannot use that parent")),
        }
    }

    /// Appends drafts in order, so that a later one can have an earlier one as its parent.
    pub fn add_claims(&mut self, drafts: impl IntoIterator<Item = Claim>) -> Result<Vec<ClaimId>> {
        let mut taken: HashSet<Stamp> = self.claims.iter().map(|claim| claim.created_at).collect();
        let mut at = Stamp::now();
        let mut ids = Vec::new();
        for mut claim in drafts {
            claim.tidy()?;
            for &parent in &claim.derived_from {
                self.check_parent(parent)?;
            }
            // A claim is known by its time, so no two may share one.
            at = at.max(Stamp::now()).first_free(|at| taken.contains(&at));
            taken.insert(at);
            let id = ClaimId(advance(&mut self.next_claim_seq)?);
            self.claims.push(Claim {
                id,
                created_at: at,
                updated_at: at,
                ..claim
            });
            ids.push(id);
        }
        Ok(ids)
    }

    /// Gives a claim the fields of its new version, and says whether anything differs afterwards.
    pub fn edit(&mut self, new: Claim) -> Result<bool> {
        let id = new.id;
        let old = self.active(id)?;
        let relinked = new.derived_from != old.derived_from;
        if new.key() != old.key() {
            self.check_key_is_free(&new)?;
        }
        let changed = self.replace_fields(new, false)?;
        if relinked && on_cycles(&self.claims).contains(&id) {
            let message = format!("those parents would make {id} its own ancestor");
            return Err(Code::Refused
                .error(message, format!("`git claims trace {id}` shows its links."))
                .with_tool_hint("trace shows its links."));
        }
        Ok(changed)
    }

    /// Like `edit`, but the caller looks for cycles, once for a whole batch.
    ///
    /// A claim that `is_new` logs no edit.
    pub fn replace_fields(&mut self, mut new: Claim, is_new: bool) -> Result<bool> {
        new.tidy()?;
        if new == *self.claim(new.id)? {
            return Ok(false);
        }
        let id = new.id;
        let old = self.active(id)?;
        for parent in &new.derived_from {
            if !old.derived_from.contains(parent) {
                self.check_parent(*parent)?;
            }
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

    pub fn attach(&mut self, id: ClaimId, mut new: NewEvidence) -> Result<&Evidence> {
        let claim = self.active(id)?;
        if let Some(old) = new.supersedes {
            let identity = claim.evidence_identities()[claim.standing_position(old)?];
            new.ext.set(SUPERSEDES, &identity.to_string());
        }
        let locator = clean("locator", &new.locator)?;
        let summary = clean("summary", &new.summary)?;
        let number = advance(&mut self.next_evidence_seq)?;
        let claim = self.active_mut(id)?;
        let item = Evidence {
            id: EvidenceId(number),
            kind: new.kind,
            locator,
            summary,
            stance: new.stance,
            anchor: new.anchor,
            recorded_at: claim.touch(),
            seal: None,
            ext: new.ext,
            unknown: Unknown::default(),
        };
        Ok(claim.evidence.push_mut(item))
    }

    pub fn judge(&mut self, id: ClaimId, mut new: NewVerdict) -> Result<()> {
        // Or a passing test, or one more anchor, would hide a child that has failed.
        if new.ruling == Ruling::Supported {
            new.cites
                .extend(self.active(id)?.standing_roll_up().map(|it| it.id));
        }
        keep_first(&mut new.cites);
        self.active(id)?.check_citations(new.ruling, &new.cites)?;
        let rationale = clean("rationale", &new.rationale)?;
        let auditor = clean("auditor", &new.auditor)?;
        let recorded_at = self.active_mut(id)?.touch();
        let judged = Judged::new(self.claim(id)?, &Identities::new(self), recorded_at);
        let mut ext = Ext::default();
        ext.set(JUDGED, &judged);
        self.active_mut(id)?.verdicts.push(Verdict {
            verdict: new.ruling,
            rationale,
            auditor,
            evidence_ids: new.cites,
            recorded_at,
            seal: None,
            ext,
            unknown: Unknown::default(),
        });
        Ok(())
    }
}
