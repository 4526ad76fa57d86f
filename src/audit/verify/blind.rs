//! If most documented names of a kind do not resolve, the fault is more likely the audit's.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Case, Doubt, Verifier};
use crate::audit::gap::GapComparison;
use crate::audit::plan::Statement;
use crate::audit::resolve::{NameKind, Presence, ResolvedName};

/// Fewer names may all be missing by chance.
const MIN_NAMES: usize = 6;
/// What frameworks declare, each in a way of its own.
const DECLARED_KINDS: [NameKind; 3] = [NameKind::Command, NameKind::Flag, NameKind::Route];

/// Of distinct names.
#[derive(Clone, Copy, Default)]
struct Tally {
    resolved: usize,
    unresolved: usize,
}

#[derive(Default)]
pub(super) struct Tallies {
    by_kind: BTreeMap<NameKind, Tally>,
    by_document: HashMap<(String, NameKind), Tally>,
}

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let kind = case.missing?.kind;
    let tallies = &verifier.tallies;
    if tallies.blind_kinds().any(|(blind, _)| blind == kind) {
        return Some(Doubt::Blind(kind));
    }
    let is_internal = matches!(kind, NameKind::File | NameKind::Symbol);
    let is_off = tallies.in_document(case.statement?, kind).mostly_fails();
    (is_internal && is_off).then_some(Doubt::OtherLayout)
}

impl Tally {
    fn count(&mut self, name: &ResolvedName) {
        let is_unread = DECLARED_KINDS.contains(&name.kind)
            && matches!(name.presence, Presence::MentionedIn(_));
        if name.is_absent() || is_unread {
            self.unresolved += 1;
        } else {
            self.resolved += 1;
        }
    }

    fn mostly_fails(self) -> bool {
        self.resolved + self.unresolved >= MIN_NAMES && self.unresolved > self.resolved
    }
}

impl Tallies {
    pub(super) fn new(comparison: &GapComparison) -> Self {
        let mut tallies = Self::default();
        let mut seen = HashSet::new();
        for (statement, name) in comparison.promised_names() {
            let kind = match name.kind {
                NameKind::Subcommand => NameKind::Command,
                kind => kind,
            };
            if seen.insert((None, kind, &name.name)) {
                tallies.by_kind.entry(kind).or_default().count(name);
            }
            if seen.insert((Some(&statement.path), kind, &name.name)) {
                let key = (statement.path.clone(), kind);
                tallies.by_document.entry(key).or_default().count(name);
            }
        }
        tallies
    }

    fn blind_kinds(&self) -> impl Iterator<Item = (NameKind, Tally)> {
        let tallies = self.by_kind.iter().map(|(&kind, &tally)| (kind, tally));
        tallies.filter(|(kind, tally)| DECLARED_KINDS.contains(kind) && tally.mostly_fails())
    }

    fn in_document(&self, statement: &Statement, kind: NameKind) -> Tally {
        let tally = self.by_document.get(&(statement.path.clone(), kind));
        tally.copied().unwrap_or_default()
    }

    /// Whether at least half of such names in the statement's document are this project's.
    pub(super) fn mostly_resolves(&self, statement: &Statement, kind: NameKind) -> bool {
        let tally = self.in_document(statement, kind);
        tally.resolved > 0 && tally.resolved >= tally.unresolved
    }

    pub(super) fn limits(&self) -> Vec<String> {
        let limit = |(kind, tally): (NameKind, Tally)| {
            format!(
                "Most documented {kind}s ({} of {}) have no declaration that could be read, \
                 so no {kind} is called absent.",
                tally.unresolved,
                tally.resolved + tally.unresolved
            )
        };
        self.blind_kinds().map(limit).collect()
    }
}
