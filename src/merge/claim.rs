//! Joins two versions of one claim, field by field.

use std::collections::BTreeSet;

use serde_json::Value;

use super::joiner::{Joiner, or_none};
use super::versions::{DISPUTED, Versions, changed_side, disputed_in};
use super::{Dispute, FORMERLY, Mode, Side};
use crate::catalog::{
    Claim, ClaimId, EDITS, Ext, FileAnchor, MAC, SOURCE_FINGERPRINT, Seal, Status,
};

/// The keys of `ext` that are not joined as plain values.
const SPECIAL_KEYS: [&str; 4] = [MAC.name, EDITS.name, DISPUTED.name, SOURCE_FINGERPRINT];

/// Chooses between the two sides' values of the fields that hold one value.
struct Chooser<'j, 'a, 'c> {
    joiner: &'j mut Joiner<'a>,
    versions: &'j Versions<'c>,
    /// The fields that both sides changed.
    disputed: BTreeSet<String>,
}

impl<'c> Chooser<'_, '_, 'c> {
    /// `show` words a value for the person who has to choose.
    fn choose<T: Clone + PartialEq + 'c>(
        &mut self,
        field: &str,
        get: impl Fn(&'c Claim) -> &'c T,
        show: impl Fn(&T) -> String,
    ) -> T {
        let ours = get(self.versions.ours);
        let theirs = get(self.versions.theirs);
        let side = self.versions.changed_side(field, get).unwrap_or_else(|| {
            self.disputed.insert(field.to_owned());
            let dispute = Dispute::Field {
                field: field.replace('_', " "),
            };
            self.joiner
                .settle(Some(self.versions.ours), dispute, [ours, theirs].map(show))
        });
        side.pick(ours, theirs).clone()
    }
}

fn show_optional<T: ToString>(value: &Option<T>) -> String {
    or_none(value.as_ref().map(T::to_string))
}

fn show_anchor(anchor: &Option<FileAnchor>) -> String {
    or_none(anchor.as_ref().map(FileAnchor::place))
}

fn show_wording(claim: &Claim) -> String {
    let note = if claim.is_active() { "" } else { " (retired)" };
    format!("{}{note}", claim.statement)
}

impl Joiner<'_> {
    /// Conflicts are reported in the order that the fields are joined here.
    pub fn join_versions(&mut self, versions: &Versions) -> Claim {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let disputed = &disputed_in(ours) | &disputed_in(theirs);
        let mut fields = Chooser {
            joiner: self,
            versions,
            disputed,
        };
        let kind = fields.choose("kind", |c| &c.kind, ToString::to_string);
        let level = fields.choose("level", |c| &c.level, ToString::to_string);
        let integrity = fields.choose("integrity_level", |c| &c.integrity_level, show_optional);
        let method = fields.choose(
            "verification_method",
            |c| &c.verification_method,
            ToString::to_string,
        );
        let source = fields.choose("source", |c| &c.source, show_optional);
        let source_anchor = fields.choose("source_anchor", |c| &c.source_anchor, show_anchor);
        let statement = fields.choose("statement", |c| &c.statement, String::clone);
        let disputed = fields.disputed;
        Claim {
            id: ours.id,
            kind,
            level,
            integrity_level: integrity,
            verification_method: method,
            source,
            statement: self.final_statement(versions, statement),
            status: self.status(versions),
            ext: self.ext(versions, &source_anchor, &disputed),
            source_anchor,
            derived_from: self.parents(versions),
            artifacts: versions.joined_set(|c| &c.artifacts, |name| format!("artifact {name}")),
            tags: versions.joined_set(|c| &c.tags, |name| format!("tag {name}")),
            evidence: self.evidence(base, ours, theirs),
            verdicts: self.verdicts(base, ours, theirs),
            created_at: ours.created_at,
            updated_at: ours.updated_at.max(theirs.updated_at),
            seal: self.seal(versions),
            unknown: self.properties(
                Some(ours),
                base.map(|base| &base.unknown),
                &ours.unknown,
                &theirs.unknown,
            ),
        }
    }

    fn parents(&self, versions: &Versions) -> Vec<ClaimId> {
        let name = |&parent: &ClaimId| format!("parent {}", self.identity(parent).at);
        versions.joined_set(|claim| &claim.derived_from, name)
    }

    /// The seal is made again later. This one says whose name goes on it.
    fn seal(&self, versions: &Versions) -> Option<Seal> {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let origin = |claim: &Claim| claim.seal.as_ref().map(|seal| seal.by);
        let side = changed_side(base.map(origin), origin(ours), origin(theirs));
        side.unwrap_or(self.numbering.keeper)
            .pick(ours, theirs)
            .seal
            .clone()
    }

    /// Retirement sticks. If both sides retired the claim, the keeper's reason stands.
    fn status(&self, versions: &Versions) -> Status {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let side = match (ours.is_active(), theirs.is_active()) {
            (false, true) => Some(Side::Ours),
            (true, false) => Some(Side::Theirs),
            (false, false) => None,
            (true, true) => {
                changed_side(base.map(|base| &base.status), &ours.status, &theirs.status)
            }
        };
        side.unwrap_or(self.numbering.keeper)
            .pick(ours, theirs)
            .status
            .clone()
    }

    /// Retirement freezes the wording, so a side that retired the claim disputes a `newer` one.
    fn final_statement(&mut self, versions: &Versions, newer: String) -> String {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let retired = match (ours.is_active(), theirs.is_active()) {
            (false, true) => ours,
            (true, false) => theirs,
            _ => return newer,
        };
        if newer == retired.statement || base.is_some_and(|base| !base.is_active()) {
            return retired.statement.clone();
        }
        // If both sides reworded it, that conflict has already chosen the wording.
        if versions
            .changed_side("statement", |claim| &claim.statement)
            .is_none()
        {
            return newer;
        }
        let sides = [ours, theirs].map(show_wording);
        let side = self.settle(Some(ours), Dispute::RetiredAndReworded, sides);
        side.pick(ours, theirs).statement.clone()
    }

    fn ext(
        &mut self,
        versions: &Versions,
        anchor: &Option<FileAnchor>,
        disputed: &BTreeSet<String>,
    ) -> Ext {
        let mut ext = self.plain_ext(versions);
        if let Some(fingerprint) = self.fingerprint(versions, anchor) {
            ext.0.insert(SOURCE_FINGERPRINT.to_owned(), fingerprint);
        }
        let log = versions.joined_log();
        if !log.is_empty() {
            ext.set(EDITS, &log);
        }
        if self.mode == Mode::Inner && !disputed.is_empty() {
            ext.set(DISPUTED, disputed);
        }
        ext
    }

    /// The fingerprint goes with the source anchor. A tool that drops `ext` does not take it away.
    fn fingerprint(&self, versions: &Versions, anchor: &Option<FileAnchor>) -> Option<Value> {
        let fingerprint = |claim: &Claim| {
            let stored = claim.ext.0.get(SOURCE_FINGERPRINT);
            stored.filter(|_| claim.source_anchor == *anchor).cloned()
        };
        let side = versions
            .changed_side("source_anchor", fingerprint)
            .unwrap_or(self.numbering.keeper);
        let (chosen, other) = side.first(versions.ours, versions.theirs);
        fingerprint(chosen).or_else(|| fingerprint(other))
    }

    /// The keys that need no care of their own, including those that only a newer version knows.
    fn plain_ext(&mut self, versions: &Versions) -> Ext {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let (kept, other) = self.numbering.keeper.first(ours, theirs);
        let mut ext = kept.ext.clone();
        ext.0.retain(|key, _| !SPECIAL_KEYS.contains(&key.as_str()));
        for (key, mut value) in &other.ext.0 {
            if SPECIAL_KEYS.contains(&key.as_str()) || key == FORMERLY.name {
                continue;
            }
            if let (Some(our), Some(their)) = (ours.ext.0.get(key), theirs.ext.0.get(key)) {
                let old = base.and_then(|base| base.ext.0.get(key));
                let side = changed_side(old, our, their).unwrap_or_else(|| {
                    let field = format!("ext.{key}");
                    let sides = [our, their].map(Value::to_string);
                    self.settle(Some(ours), Dispute::Field { field }, sides)
                });
                value = side.pick(our, their);
            }
            ext.0.insert(key.clone(), value.clone());
        }
        ext
    }
}
