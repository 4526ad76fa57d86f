//! Joins two versions of one claim, field by field.

use std::collections::BTreeSet;

use serde_json::Value;

use super::joiner::{Joiner, or_none};
use super::versions::{DISPUTED, Versions, changed_side, disputed_in};
use super::{Dispute, FORMERLY, Mode, Side};
use crate::catalog::{
    ATTRIBUTES, Claim, ClaimId, EDITS, Ext, FileAnchor, HomeTable, KEY, MAC, SOURCE_KEYS, Seal,
    Status, TABLES, attribute_field,
};

/// Whether this key of `ext` is joined otherwise than as a plain value.
fn is_special(key: &str) -> bool {
    let edited = [KEY.name, ATTRIBUTES.name, TABLES.name];
    [MAC.name, EDITS.name, DISPUTED.name].contains(&key)
        || edited.contains(&key)
        || SOURCE_KEYS.contains(&key)
}

/// Chooses between the two sides' values of the fields that hold one value.
struct Chooser<'j, 'a, 'c> {
    joiner: &'j mut Joiner<'a>,
    versions: &'j Versions<'c>,
    /// The fields that both sides changed.
    disputed: BTreeSet<String>,
}

impl<'c> Chooser<'_, '_, 'c> {
    /// `show` words a value for the person who has to choose.
    fn choose<T: Clone + PartialEq>(
        &mut self,
        field: &str,
        get: impl Fn(&'c Claim) -> T,
        show: impl Fn(T) -> String,
    ) -> T {
        let ours = get(self.versions.ours);
        let theirs = get(self.versions.theirs);
        let side = self.versions.changed_side(field, get).unwrap_or_else(|| {
            self.disputed.insert(field.to_owned());
            let dispute = Dispute::Field {
                field: field.replace('_', " "),
            };
            let sides = [ours.clone(), theirs.clone()].map(show);
            self.joiner.settle(Some(self.versions.ours), dispute, sides)
        });
        side.pick(ours, theirs)
    }

    /// A tool that drops `ext` does not take the value away. Only an edit does, or its reversal.
    fn choose_in_ext(
        &mut self,
        field: &str,
        get: impl Fn(&Claim) -> Option<String>,
    ) -> Option<String> {
        let Versions {
            base, ours, theirs, ..
        } = *self.versions;
        let logs_it = |claim: &Claim| {
            let log = claim.ext.get(EDITS).unwrap_or_default();
            log.contains_key(field)
        };
        let may_revert = self.joiner.mode == Mode::Replay && base.is_some_and(logs_it);
        let is_silent = |claim: &Claim| get(claim).is_none() && !logs_it(claim);
        if is_silent(ours) || (is_silent(theirs) && !may_revert) {
            return get(ours).or(get(theirs));
        }
        self.choose(field, get, or_none)
    }

    /// The parts of `ext` that people edit, or have an import edit.
    fn choose_edited(&mut self) -> Ext {
        let Versions { ours, theirs, .. } = *self.versions;
        let mut ext = Ext::default();
        if let Some(key) = self.choose_in_ext(KEY.name, Claim::key) {
            ext.set(KEY, &key);
        }
        let mut attributes = ours.attributes();
        for name in ours.changed_attributes(theirs) {
            let get = |claim: &Claim| claim.attributes().remove(&name);
            match self.choose_in_ext(&attribute_field(&name), get) {
                Some(value) => attributes.insert(name, value),
                None => attributes.remove(&name),
            };
        }
        ext.set_unless_empty(ATTRIBUTES, &attributes);
        ext.set_unless_empty(TABLES, &joined_tables(self.versions));
        ext
    }
}

/// A claim stays in each table that neither side has taken it out of.
fn joined_tables(versions: &Versions) -> BTreeSet<HomeTable> {
    let (ours, theirs) = (versions.ours.tables(), versions.theirs.tables());
    let base = versions.base.map(Claim::tables).unwrap_or_default();
    let is_in_both = |table| ours.contains(table) && theirs.contains(table);
    let either = ours.union(&theirs);
    either
        .filter(|&table| is_in_both(table) || !base.contains(table))
        .cloned()
        .collect()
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
        let kind = fields.choose("kind", |c| c.kind, |it| it.to_string());
        let level = fields.choose("level", |c| c.level, |it| it.to_string());
        let integrity = fields.choose("integrity_level", |c| c.integrity_level, or_none);
        let method = fields.choose(
            "verification_method",
            |c| c.verification_method,
            |it| it.to_string(),
        );
        let source = fields.choose("source", |c| c.source.clone(), or_none);
        let source_anchor = fields.choose("source_anchor", |c| &c.source_anchor, show_anchor);
        let statement = fields.choose("statement", |c| c.statement.clone(), |it| it);
        let edited = fields.choose_edited();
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
            ext: self.ext(versions, source_anchor, edited, &disputed),
            source_anchor: source_anchor.clone(),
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
        edited: Ext,
        disputed: &BTreeSet<String>,
    ) -> Ext {
        let mut ext = self.plain_ext(versions);
        ext.0
            .extend(self.source_ext(versions, anchor).unwrap_or_default().0);
        for side in [versions.ours, versions.theirs] {
            if let Some(feature) = side.ext.unmet_need() {
                ext.need(&feature);
            }
        }
        ext.0.extend(edited.0);
        let log = versions.joined_log();
        if !log.is_empty() {
            ext.set(EDITS, &log);
        }
        if self.mode == Mode::Inner && !disputed.is_empty() {
            ext.set(DISPUTED, disputed);
        }
        ext
    }

    /// The part of `ext` that goes with the chosen source anchor.
    ///
    /// A tool that drops `ext` does not take it away.
    fn source_ext(&self, versions: &Versions, anchor: &Option<FileAnchor>) -> Option<Ext> {
        let stored = |claim: &Claim| {
            let ext = claim.source_ext();
            (claim.source_anchor == *anchor && !ext.is_empty()).then_some(ext)
        };
        let side = versions
            .changed_side("source_anchor", stored)
            .unwrap_or(self.numbering.keeper);
        let (chosen, other) = side.first(versions.ours, versions.theirs);
        stored(chosen).or_else(|| stored(other))
    }

    /// The keys that need no care of their own, including those that only a newer version knows.
    fn plain_ext(&mut self, versions: &Versions) -> Ext {
        let Versions {
            base, ours, theirs, ..
        } = *versions;
        let (kept, other) = self.numbering.keeper.first(ours, theirs);
        let mut ext = kept.ext.clone();
        ext.0.retain(|key, _| !is_special(key));
        for (key, mut value) in &other.ext.0 {
            if is_special(key) || key == FORMERLY.name {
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
