//! Joins two versions of one claim, field by field.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use serde_json::Value;

use super::numbering::{Numbering, for_each_id, is_phantom};
use super::*;
use crate::catalog::{EDITS, Edits, Ext, Key, MAC, SOURCE_FINGERPRINT, Stamp, Unknown, on_cycles};
use crate::text::joined;

/// Only in a virtual merge base: the fields on which the real bases disagreed.
const DISPUTED: Key<BTreeSet<String>> = Key::new("disputed");

pub(super) struct Joiner<'a> {
    pub mode: Mode,
    pub choices: &'a Choices,
    pub numbering: &'a Numbering,
    pub conflicts: Vec<Conflict>,
}

/// The side that changed a value, unless both did.
pub fn changed_side<T: PartialEq>(base: Option<T>, ours: T, theirs: T) -> Option<Side> {
    if ours == theirs || base.as_ref() == Some(&theirs) {
        Some(Side::Ours)
    } else {
        (base == Some(ours)).then_some(Side::Theirs)
    }
}

/// Three versions of a claim, with the log of edits that each has seen.
struct Versions<'c> {
    base: Option<&'c Claim>,
    ours: &'c Claim,
    theirs: &'c Claim,
    logs: [Edits; 3],
    unknown_in_base: BTreeSet<String>,
}

impl<'c> Versions<'c> {
    /// Like [`changed_side`], but not misled by a squash, after which both sides have edits that the base lacks.
    fn changed_side<T: PartialEq>(
        &self,
        field: &str,
        get: impl Fn(&'c Claim) -> T,
    ) -> Option<Side> {
        let none = BTreeSet::new();
        let [base, ours, theirs] = self
            .logs
            .each_ref()
            .map(|log| log.get(field).unwrap_or(&none));
        let has_more = |side: &BTreeSet<Stamp>, other: &BTreeSet<Stamp>| {
            side.difference(other).any(|at| !base.contains(at))
        };
        let mut old = self.base.filter(|_| !self.unknown_in_base.contains(field));
        if old.is_none() || ours.intersection(theirs).any(|at| !base.contains(at)) {
            match (has_more(ours, theirs), has_more(theirs, ours)) {
                (true, false) => return Some(Side::Ours),
                (false, true) => return Some(Side::Theirs),
                (true, true) => old = None,
                (false, false) => {}
            }
        }
        changed_side(old.map(&get), get(self.ours), get(self.theirs))
    }

    /// A three-way set, in an order that does not depend on which side is ours.
    fn set<T: Clone + Ord + Hash + 'c>(
        &self,
        get: impl Fn(&'c Claim) -> &'c Vec<T>,
        field: impl Fn(&T) -> String,
    ) -> Vec<T> {
        let (old, ours, theirs) = (
            self.base.map_or(&[][..], |base| get(base)),
            get(self.ours),
            get(self.theirs),
        );
        if ours == theirs {
            return ours.clone();
        }
        let stays =
            |item: &&T| match self.changed_side(&field(item), |claim| get(claim).contains(item)) {
                Some(side) => side.pick(ours, theirs).contains(item),
                // Both touched it and one removed it, or nothing tells that anyone did.
                None => !self.logs.iter().any(|log| log.contains_key(&field(item))),
            };
        let (first, second) = if (ours != old, ours) > (theirs != old, theirs) {
            (ours, theirs)
        } else {
            (theirs, ours)
        };
        let mut seen = HashSet::new();
        first
            .iter()
            .chain(second)
            .filter(|item| seen.insert(*item))
            .filter(stays)
            .cloned()
            .collect()
    }

    fn joined_log(&self) -> Edits {
        let has = |side: usize, field: &str, at| {
            self.logs[side]
                .get(field)
                .is_some_and(|times| times.contains(at))
        };
        let mut log = Edits::new();
        for (field, times) in self.logs[1].iter().chain(&self.logs[2]) {
            for at in times
                .iter()
                .filter(|at| !has(0, field, at) || (has(1, field, at) && has(2, field, at)))
            {
                log.entry(field.clone()).or_default().insert(*at);
            }
        }
        log
    }
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "(none)".into(), |value| value.to_string())
}

impl Joiner<'_> {
    pub fn identity(&self, id: ClaimId) -> Identity {
        self.numbering.key(RecordId::Claim(id)).claim()
    }

    fn record(&mut self, claim: Option<&Claim>, dispute: Dispute, [ours, theirs]: [String; 2]) {
        let shown = |id: ClaimId| match self.numbering.their_id(RecordId::Claim(id)) {
            Some(RecordId::Claim(theirs)) if is_phantom(RecordId::Claim(id)) => theirs,
            _ => id,
        };
        let statement = claim
            .map(|claim| claim.statement.clone())
            .unwrap_or_default();
        let identity = claim.map(|claim| self.identity(claim.id));
        self.conflicts.push(Conflict {
            claim: claim.map(|claim| shown(claim.id)),
            identity,
            statement,
            dispute,
            ours,
            theirs,
        });
    }

    /// The side that was chosen. Without a choice it is a conflict, and the answer does not matter.
    pub fn settle(&mut self, claim: Option<&Claim>, dispute: Dispute, sides: [String; 2]) -> Side {
        let choice = self.choices.get(claim.map(|claim| self.identity(claim.id)));
        if choice.is_none() && self.mode != Mode::Inner {
            self.record(claim, dispute, sides);
        }
        choice.unwrap_or(self.numbering.keeper)
    }

    /// The claim as it goes into the result, if it does.
    pub fn join(
        &mut self,
        base: Option<&Claim>,
        ours: Option<Claim>,
        theirs: Option<Claim>,
    ) -> Option<Claim> {
        let mut claim = match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours == theirs => return Some(ours),
            (Some(ours), Some(theirs)) => self.join_versions(base, &ours, &theirs),
            (ours, None) => return ours,
            (None, Some(theirs))
                if is_phantom(RecordId::Claim(theirs.id))
                    && base.is_some_and(|base| base.updated_at == theirs.updated_at) =>
            {
                return None;
            }
            (None, Some(mut theirs)) => {
                // A claim that a person brings along comes without what was not picked.
                theirs
                    .evidence
                    .retain(|item| !is_phantom(RecordId::Evidence(item.id)));
                theirs
            }
        };
        if self.numbering.has_phantoms {
            self.require_picked(&mut claim);
        }
        Some(claim)
    }

    fn require_picked(&mut self, claim: &mut Claim) {
        let mut needed = BTreeSet::new();
        for_each_id(claim, &mut |id| {
            needed.extend(Some(id).filter(|&id| is_phantom(id)));
            None
        });
        needed.into_iter().for_each(|id| self.not_picked(claim, id));
    }

    pub fn not_picked(&mut self, claim: &Claim, phantom: RecordId) {
        if let Some(needs) = self.numbering.their_id(phantom) {
            let sides = [
                "leave the change out".into(),
                format!("bring {needs} along"),
            ];
            self.record(
                Some(claim),
                Dispute::NotPicked {
                    needs,
                    key: self.numbering.key(phantom),
                },
                sides,
            );
        }
    }

    fn join_versions<'c>(
        &mut self,
        base: Option<&'c Claim>,
        ours: &'c Claim,
        theirs: &'c Claim,
    ) -> Claim {
        let log = |claim: Option<&Claim>| {
            claim
                .and_then(|claim| claim.ext.get(EDITS))
                .unwrap_or_default()
        };
        let disputed_in = |claim: Option<&Claim>| {
            claim
                .and_then(|claim| claim.ext.get(DISPUTED))
                .unwrap_or_default()
        };
        let versions = Versions {
            base,
            ours,
            theirs,
            logs: [base, Some(ours), Some(theirs)].map(log),
            unknown_in_base: disputed_in(base),
        };
        let mut disputed = &disputed_in(Some(ours)) | &disputed_in(Some(theirs));
        let mut choose = |field: &str, show: fn(&Claim) -> String, side: Option<Side>| {
            let side = side.unwrap_or_else(|| {
                disputed.insert(field.to_owned());
                self.settle(
                    Some(ours),
                    Dispute::Field {
                        field: field.replace('_', " "),
                    },
                    [ours, theirs].map(show),
                )
            });
            side.pick(ours, theirs)
        };
        macro_rules! field {
            ($name:ident, $show:expr) => {
                choose(
                    stringify!($name),
                    $show,
                    versions.changed_side(stringify!($name), |claim| &claim.$name),
                )
            };
        }
        let (kind, level) = (
            field!(kind, |claim| claim.kind.to_string()).kind,
            field!(level, |claim| claim.level.to_string()).level,
        );
        let integrity_level =
            field!(integrity_level, |claim| or_none(claim.integrity_level)).integrity_level;
        let verification_method = field!(verification_method, |claim| claim
            .verification_method
            .to_string())
        .verification_method;
        let source = field!(source, |claim| or_none(claim.source.as_ref()))
            .source
            .clone();
        let source_anchor = field!(source_anchor, |claim| or_none(
            claim.source_anchor.as_ref().map(|anchor| anchor.place())
        ));
        let worded = field!(statement, |claim| claim.statement.clone());
        let (status, statement) = self.retirement(&versions, worded);

        let mut ext = self.other_ext(&versions);
        ext.0.extend(
            self.fingerprint(&versions, source_anchor)
                .map(|print| (SOURCE_FINGERPRINT.to_owned(), print)),
        );
        let log = versions.joined_log();
        if !log.is_empty() {
            ext.set(EDITS, &log);
        }
        if self.mode == Mode::Inner && !disputed.is_empty() {
            ext.set(DISPUTED, &disputed);
        }
        let origin = |claim: &Claim| claim.seal.as_ref().map(|seal| seal.by);
        let sealed = changed_side(base.map(origin), origin(ours), origin(theirs))
            .unwrap_or(self.numbering.keeper);
        Claim {
            id: ours.id,
            statement,
            kind,
            level,
            integrity_level,
            verification_method,
            source,
            source_anchor: source_anchor.source_anchor.clone(),
            derived_from: versions.set(
                |claim| &claim.derived_from,
                |&parent| format!("parent {}", self.identity(parent).at),
            ),
            artifacts: versions.set(
                |claim| &claim.artifacts,
                |artifact| format!("artifact {artifact}"),
            ),
            tags: versions.set(|claim| &claim.tags, |tag| format!("tag {tag}")),
            status,
            evidence: self.evidence(base, ours, theirs),
            verdicts: self.verdicts(base, ours, theirs),
            created_at: ours.created_at,
            updated_at: ours.updated_at.max(theirs.updated_at),
            seal: sealed.pick(ours, theirs).seal.clone(),
            ext,
            unknown: self.properties(
                Some(ours),
                base.map(|base| &base.unknown),
                &ours.unknown,
                &theirs.unknown,
            ),
        }
    }

    /// Retirement sticks, and freezes the wording that was retired.
    fn retirement(
        &mut self,
        versions: &Versions,
        worded: &Claim,
    ) -> (crate::catalog::Status, String) {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let retired = match (ours.is_active(), theirs.is_active()) {
            (false, true) => ours,
            (true, false) => theirs,
            _ => {
                let side =
                    changed_side(base.map(|base| &base.status), &ours.status, &theirs.status)
                        .filter(|_| ours.is_active());
                return (
                    side.unwrap_or(self.numbering.keeper)
                        .pick(ours, theirs)
                        .status
                        .clone(),
                    worded.statement.clone(),
                );
            }
        };
        let is_news = base.is_none_or(Claim::is_active)
            && versions
                .changed_side("statement", |claim| &claim.statement)
                .is_some();
        let statement = if worded.statement == retired.statement
            || base.is_some_and(|base| !base.is_active())
        {
            &retired.statement
        } else if is_news {
            let show = |claim: &Claim| {
                format!(
                    "{}{}",
                    claim.statement,
                    if claim.is_active() { "" } else { " (retired)" }
                )
            };
            &self
                .settle(
                    Some(ours),
                    Dispute::RetiredAndReworded,
                    [ours, theirs].map(show),
                )
                .pick(ours, theirs)
                .statement
        } else {
            &worded.statement
        };
        (retired.status.clone(), statement.clone())
    }

    /// The fingerprint goes with the source anchor. A tool that drops `ext` does not take it away.
    fn fingerprint(&self, versions: &Versions, anchored: &Claim) -> Option<Value> {
        let print = |claim: &'_ Claim| {
            claim
                .ext
                .0
                .get(SOURCE_FINGERPRINT)
                .filter(|_| claim.source_anchor == anchored.source_anchor)
                .cloned()
        };
        let (ours, theirs) = (print(versions.ours), print(versions.theirs));
        let side = versions
            .changed_side("source_anchor", print)
            .unwrap_or(self.numbering.keeper);
        side.pick(&ours, &theirs).clone().or(ours).or(theirs)
    }

    /// The keys of `ext` that need no care of their own, including those that only a newer version knows.
    fn other_ext(&mut self, versions: &Versions) -> Ext {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let (kept, other) = self.numbering.keeper.pick((ours, theirs), (theirs, ours));
        let mut ext = kept.ext.clone();
        let special = [MAC.name, EDITS.name, DISPUTED.name, SOURCE_FINGERPRINT];
        ext.0.retain(|key, _| !special.contains(&key.as_str()));
        for (key, value) in other
            .ext
            .0
            .iter()
            .filter(|(key, _)| !special.contains(&key.as_str()) && *key != FORMERLY.name)
        {
            let value = match (ours.ext.0.get(key), theirs.ext.0.get(key)) {
                (Some(our), Some(their)) => {
                    let side = changed_side(base.and_then(|base| base.ext.0.get(key)), our, their);
                    let dispute = || Dispute::Field {
                        field: format!("ext.{key}"),
                    };
                    side.unwrap_or_else(|| {
                        self.settle(Some(ours), dispute(), [our, their].map(Value::to_string))
                    })
                    .pick(our, their)
                }
                _ => value,
            };
            ext.0.insert(key.clone(), value.clone());
        }
        ext
    }

    pub fn properties(
        &mut self,
        claim: Option<&Claim>,
        base: Option<&Unknown>,
        ours: &Unknown,
        theirs: &Unknown,
    ) -> Unknown {
        let mut joined = self.numbering.keeper.pick(ours, theirs).clone();
        let names: BTreeSet<&String> = ours
            .0
            .iter()
            .chain(&theirs.0)
            .map(|(name, _)| name)
            .collect();
        for name in names {
            let (our, their) = (ours.get(name), theirs.get(name));
            let side = changed_side(Some(base.and_then(|base| base.get(name))), our, their)
                .unwrap_or_else(|| {
                    self.settle(
                        claim,
                        Dispute::Field {
                            field: format!("property {name}"),
                        },
                        [our, their].map(or_none),
                    )
                });
            joined.set(name, side.pick(our, their));
        }
        joined
    }

    /// `parents` has both sides' parents for the claims where they differ. Only those can close a cycle.
    pub fn break_cycles(
        &mut self,
        claims: &mut [Claim],
        parents: &HashMap<ClaimId, [Vec<ClaimId>; 2]>,
    ) {
        for last_look in [false, true] {
            let cyclic = if parents.is_empty() || (last_look && !self.conflicts.is_empty()) {
                HashSet::new()
            } else {
                on_cycles(claims)
            };
            for claim in claims.iter_mut().filter(|claim| cyclic.contains(&claim.id)) {
                let Some([ours, theirs]) = parents.get(&claim.id) else {
                    continue;
                };
                let sides = [ours, theirs].map(|parents| {
                    format!(
                        "parents: {}",
                        or_none(Some(joined(parents, " ")).filter(|ids| !ids.is_empty()))
                    )
                });
                if !last_look {
                    claim.derived_from = self
                        .settle(Some(claim), Dispute::Cycle, sides)
                        .pick(ours, theirs)
                        .clone();
                    self.require_picked(claim);
                } else if self.mode != Mode::Inner {
                    self.record(Some(claim), Dispute::Cycle, sides);
                }
            }
        }
    }
}
