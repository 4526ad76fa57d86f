//! A claim's log of edits. It lets a merge see which side has the newer value when git's merge base cannot tell.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// When each field was changed. Each tag, artifact and parent counts as a field of its own.
pub type Edits = BTreeMap<String, BTreeSet<Stamp>>;

pub const EDITS: Key<Edits> = Key::new("edits");
/// The key of `ext` that belongs to the source anchor, and changes with it.
pub const SOURCE_FINGERPRINT: &str = "fingerprint";

fn in_one_only<'l, T: PartialEq>(a: &'l [T], b: &'l [T]) -> impl Iterator<Item = &'l T> {
    a.iter()
        .chain(b)
        .filter(|item| a.contains(item) != b.contains(item))
}

impl Claim {
    pub(super) fn log_edits(&mut self, old: &Self, catalog: &Catalog, at: Stamp) {
        let fingerprints = [old, self].map(|claim| claim.ext.0.get(SOURCE_FINGERPRINT));
        let fields = [
            ("statement", old.statement != self.statement),
            ("kind", old.kind != self.kind),
            ("level", old.level != self.level),
            (
                "integrity_level",
                old.integrity_level != self.integrity_level,
            ),
            (
                "verification_method",
                old.verification_method != self.verification_method,
            ),
            ("source", old.source != self.source),
            (
                "source_anchor",
                old.source_anchor != self.source_anchor || fingerprints[0] != fingerprints[1],
            ),
        ];
        let parents = in_one_only(&old.derived_from, &self.derived_from)
            .filter_map(|&parent| catalog.get(parent));
        let changed = (fields
            .into_iter()
            .filter(|&(_, differs)| differs)
            .map(|(name, _)| name.to_owned()))
        .chain(parents.map(|parent| format!("parent {}", parent.created_at)))
        .chain(
            in_one_only(&old.artifacts, &self.artifacts)
                .map(|artifact| format!("artifact {artifact}")),
        )
        .chain(in_one_only(&old.tags, &self.tags).map(|tag| format!("tag {tag}")));
        let mut log = self.ext.get(EDITS).unwrap_or_default();
        changed.for_each(|field| _ = log.entry(field).or_default().insert(at));
        if !log.is_empty() {
            self.ext.set(EDITS, &log);
        }
    }

    pub fn reworded_at(&self) -> Option<Stamp> {
        self.ext.get(EDITS)?.get("statement")?.last().copied()
    }
}
