//! What a branch did that asks less of the code. It may well be right, but a person has to say so.

use super::Branch;
use super::history::History;
use crate::anchor::{self, Anchored, Found, Item, SEEN, SYMBOL, Status, link_name};
use crate::audit::RuleLevel;
use crate::audit::rules::RULES;
use crate::catalog::{
    Anchor, Claim, DISMISSES, Evidence, Label, Method, Place, RESULT, Ruling, Stance, TEST,
    WITHDRAWAL, vocabulary, without_ids,
};
use crate::code::FileClass;
use crate::error::Result;
use crate::merge::{self, Event, LossKind};
use crate::ops::baseline::is_among;
use crate::ops::blame::has_hit;
use crate::repo::{Settings, TEAM_FILE};
use crate::search::Pattern;

vocabulary! {
    /// A way of asking less.
    Act {
        Retired = "retired",
        Reworded = "reworded",
        Lowered = "lowered",
        Withdrawn = "withdrawn",
        Dismissed = "dismissed",
        RefutationSuperseded = "refutation-superseded",
        CheckReplaced = "check-replaced",
        RecordDropped = "record-dropped",
        SettingsLoosened = "settings-loosened",
        TestDeleted = "test-deleted",
        TestSkipped = "test-skipped",
        TestRewritten = "test-rewritten",
        TestsSwitchedOff = "tests-switched-off",
        TaskDropped = "task-dropped",
    }
}

#[derive(Clone)]
pub struct Concession {
    pub act: Act,
    /// What it was done to: a claim's id, a test, a suite, a task's place or a file.
    pub subject: String,
    /// What that was before, or the reason that was given.
    pub detail: String,
    pub claim: Option<Label>,
    pub place: Option<Place>,
    /// It took a refutation away whose anchor no longer holds, as mending the fault would.
    pub is_of_a_mended_fault: bool,
}

impl Concession {
    fn of_claim(act: Act, claim: &Claim, detail: impl Into<String>) -> Self {
        Self {
            act,
            subject: claim.id.to_string(),
            detail: detail.into(),
            claim: Some(claim.label()),
            place: None,
            is_of_a_mended_fault: false,
        }
    }

    pub fn at(act: Act, place: Place, subject: String, detail: String) -> Self {
        Self {
            act,
            subject,
            detail,
            claim: None,
            place: Some(place),
            is_of_a_mended_fault: false,
        }
    }
}

impl Branch<'_> {
    pub fn catalog_concessions(&self, history: &History) -> Vec<Concession> {
        let mut found = Vec::new();
        for claim in &self.catalog.claims {
            let at_base = history.at_base(claim.id);
            if at_base.is_some_and(|old| old == claim || !old.is_active()) {
                continue;
            }
            // Retiring a dismissal brings its finding back.
            if !claim.is_active() && !claim.ext.has(DISMISSES) {
                let reason = claim.status.reason.clone().unwrap_or_default();
                found.push(Concession::of_claim(Act::Retired, claim, reason));
            } else if claim.is_active() {
                let first = history.first_version(claim.id);
                found.extend(of_fields(first, claim));
                found.extend(self.of_evidence(at_base, first, claim));
            }
        }
        for change in self
            .changes
            .iter()
            .filter(|it| it.event == Event::Dismissed)
        {
            let claim = self.catalog.get(change.claim);
            found.extend(claim.map(|it| Concession::of_claim(Act::Dismissed, it, &it.statement)));
        }
        found.extend(self.dropped_records(history));
        found
    }

    /// What the branch committed and has no more. What the base had is `check`'s to miss.
    fn dropped_records(&self, history: &History) -> Vec<Concession> {
        let mut found = Vec::new();
        let mut known = merge::losses(&self.old_catalog, &self.catalog);
        for committed in &history.committed {
            for loss in merge::losses(committed, &self.catalog) {
                let is_gone = loss.kind != LossKind::Moved && !loss.is_retirement();
                if is_gone
                    && !is_among(&loss, &known)
                    && let Ok(claim) = committed.owner(loss.id)
                {
                    found.push(Concession {
                        // Its id may be another claim's by now.
                        claim: None,
                        ..Concession::of_claim(Act::RecordDropped, claim, loss.to_string())
                    });
                    known.push(loss);
                }
            }
        }
        found
    }

    fn of_evidence(
        &self,
        at_base: Option<&Claim>,
        first: Option<&Claim>,
        claim: &Claim,
    ) -> Vec<Concession> {
        let has = |version: Option<&Claim>, item: &Evidence| {
            let mut items = version.into_iter().flat_map(|it| &it.evidence);
            items.any(|it| it.recorded_at == item.recorded_at)
        };
        let successors = claim.successors();
        let mut found = Vec::new();
        for old in &claim.evidence {
            let Some(&new) = successors.get(&old.id).filter(|new| !has(at_base, new)) else {
                continue;
            };
            // A run replaces its own results, and `done` believes none of them.
            if old.ext.has(RESULT) {
                continue;
            }
            let state = self.state_of(claim, old);
            if let Some(act) = replacement(old, new, state.as_ref(), has(first, old)) {
                let detail = format!("{} ({})", old.id, old.locator);
                found.push(Concession {
                    is_of_a_mended_fault: old.stance == Stance::Refutes
                        && state.is_some_and(|item| !item.status.holds())
                        && !self.has_moved_the_fault(old),
                    ..Concession::of_claim(act, claim, detail)
                });
            }
        }
        found
    }

    /// Whether what a refuting search found has been written again, outside its scope.
    fn has_moved_the_fault(&self, refutation: &Evidence) -> bool {
        let Some(Anchor::Search(search)) = &refutation.anchor else {
            return false;
        };
        let pattern = Pattern::new(&search.pattern, search.case_insensitive).ok();
        let found_some = refutation.ext.get(SEEN).unwrap_or(search.hits.into()) > 0;
        let mut edits = self
            .edits
            .0
            .iter()
            .filter(|it| it.class == FileClass::Product);
        pattern.filter(|_| found_some).is_some_and(|pattern| {
            edits.any(|edit| {
                let mut added = edit.work().filter_map(|hunk| hunk.added);
                added.any(|lines| has_hit(&pattern, &edit.new, Some(lines)))
            })
        })
    }

    /// What an item's anchor would say if the item still stood.
    fn state_of(&self, claim: &Claim, item: &Evidence) -> Option<Item> {
        let alone = Claim {
            evidence: vec![item.clone()],
            source_anchor: None,
            ..claim.clone()
        };
        let anchors = Vec::from_iter(Anchored::all(&alone));
        let cache = self.ws.anchor_cache();
        anchor::recheck(&self.ws.repo, &cache, &anchors, self.present).pop()
    }

    pub fn loosened_settings(&self) -> Result<Vec<Concession>> {
        let old = self.ws.repo.team_settings_in(self.old_snapshot())?;
        let new = self.ws.repo.team_settings_in(self.present)?;
        let concession = |detail| {
            let path = TEAM_FILE.to_owned();
            let place = Place { path, lines: None };
            Concession::at(Act::SettingsLoosened, place, TEAM_FILE.into(), detail)
        };
        Ok(loosenings(&old, &new).into_iter().map(concession).collect())
    }
}

/// `first` is the claim as it was first committed.
fn of_fields(first: Option<&Claim>, claim: &Claim) -> Vec<Concession> {
    let concession = |act, detail: String| Concession::of_claim(act, claim, detail);
    let Some(old) = first else {
        // A draft is its writer's to reword, until something speaks against it.
        let is_opposed = claim.evidence.iter().any(|it| it.stance == Stance::Refutes)
            || claim
                .verdicts
                .iter()
                .any(|it| it.verdict != Ruling::Supported);
        let reworded = claim.reworded_at().filter(|_| is_opposed);
        return Vec::from_iter(reworded.map(|_| concession(Act::Reworded, String::new())));
    };
    let mut found = Vec::new();
    // A merge may have renumbered the ids that it mentions.
    if without_ids(&old.statement) != without_ids(&claim.statement) {
        found.push(concession(Act::Reworded, old.statement.clone()));
    }
    let mut lowered = Vec::new();
    if let Some(level) = old
        .integrity_level
        .filter(|_| claim.integrity_level < old.integrity_level)
    {
        lowered.push(format!("its integrity level was {level}"));
    }
    if old.verification_method == Method::Test && claim.verification_method != Method::Test {
        lowered.push("its method was test".to_owned());
    }
    let path_of = |it: &Claim| it.source_anchor.as_ref().map(|source| source.path.clone());
    if let (Some(path), None) = (path_of(old), path_of(claim)) {
        lowered.push(format!("its source in {path} was watched"));
    }
    found.extend(lowered.into_iter().map(|it| concession(Act::Lowered, it)));
    found
}

/// What it concedes that `new` took the place of `old`, whose anchor now says `state`.
fn replacement(
    old: &Evidence,
    new: &Evidence,
    state: Option<&Item>,
    was_committed: bool,
) -> Option<Act> {
    let is_a_withdrawal = new.ext.has(WITHDRAWAL);
    if old.stance == Stance::Refutes && new.stance != Stance::Refutes {
        return Some(if is_a_withdrawal {
            Act::Withdrawn
        } else {
            Act::RefutationSuperseded
        });
    }
    let is_false = state.is_some_and(|item| item.status == Status::Overturned);
    if is_a_withdrawal {
        return (was_committed || is_false || old.ext.has(TEST)).then_some(Act::Withdrawn);
    }
    let is_a_changed_count = state
        .is_some_and(|item| !item.status.holds() && matches!(item.found, Found::Search { .. }));
    let tokens = |item: &Evidence| item.ext.get(SYMBOL).map(|symbol| symbol.tokens);
    let is_another_test = link_name(old).is_some()
        && link_name(old) != link_name(new)
        && (tokens(old) != tokens(new) || !new.ext.has(TEST));
    let is_lenient = (is_false && old.stance == Stance::Supports)
        || (is_a_changed_count && new.anchor.is_none());
    (is_lenient || is_another_test).then_some(Act::CheckReplaced)
}

fn loosenings(old: &Settings, new: &Settings) -> Vec<String> {
    let mut found = Vec::new();
    if old.strict && !new.strict {
        found.push("claims.strict is off".to_owned());
    }
    if let Some(name) = new
        .default_branch
        .as_ref()
        .filter(|_| new.default_branch != old.default_branch)
    {
        found.push(format!("claims.defaultBranch is {name}"));
    }
    for path in &new.audit_ignore {
        if !old.audit_ignore.contains(path) {
            found.push(format!("claims.audit.ignore has {path}"));
        }
    }
    for rule in RULES {
        let [was, is] = [old, new].map(|it| it.rule_severities.get(rule.id));
        if RuleLevel::is_lowered(was, is) {
            let level = is.map_or("unset", String::as_str);
            found.push(format!("claims.rule.{}.severity is {level}", rule.id));
        }
    }
    found
}
