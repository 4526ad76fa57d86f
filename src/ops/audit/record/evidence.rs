//! Turns an audit's evidence into evidence for the catalog, with anchors that can be rechecked.

use std::collections::{HashMap, HashSet};

use super::{AUDITOR, searches};
use crate::anchor::Pinner;
use crate::audit::inventory::{Definition, Property};
use crate::audit::rules::Rule;
use crate::audit::{Assessment, Evidence, Fact, Proof, Registry};
use crate::catalog::{NewEvidence, Place, Stance};
use crate::ops::Workspace;
use crate::ops::evidence::{Pointer, draft, unanchored};

pub(super) struct EvidenceDrafter<'a> {
    ws: &'a Workspace,
    pinner: &'a Pinner<'a>,
    evidence: HashMap<&'a str, &'a Evidence>,
    definitions: HashMap<Place, &'a Definition>,
    /// The ids of a statement, and of a piece of evidence that a finding holds against it.
    refutations: HashSet<(&'a str, &'a str)>,
}

impl<'a> EvidenceDrafter<'a> {
    pub(super) fn new(ws: &'a Workspace, pinner: &'a Pinner<'a>, registry: &'a Registry) -> Self {
        let evidence = registry.evidence.iter();
        let definitions = registry.build.definitions.iter();
        Self {
            ws,
            pinner,
            evidence: evidence.map(|item| (item.id.as_str(), item)).collect(),
            definitions: definitions.map(|found| (found.place(), found)).collect(),
            refutations: refutations(registry),
        }
    }

    pub(super) fn is_refuted(&self, assessment: &Assessment) -> bool {
        let mut cited = recordable(assessment).iter();
        cited.any(|id| self.refutes(id, assessment))
    }

    /// The evidence for one statement's claim, each piece once.
    pub(super) fn draft_all(&self, assessment: &Assessment) -> Vec<NewEvidence> {
        let mut drafts: Vec<NewEvidence> = Vec::new();
        for id in recordable(assessment) {
            if let Some(new) = self.draft_one(self.evidence[id.as_str()], assessment)
                && !drafts.iter().any(|other| says_the_same(other, &new))
            {
                drafts.push(new);
            }
        }
        drafts
    }

    fn refutes(&self, evidence: &str, assessment: &Assessment) -> bool {
        let statement = assessment.statement.as_str();
        self.refutations.contains(&(statement, evidence))
    }

    fn draft_one(&self, item: &Evidence, assessment: &Assessment) -> Option<NewEvidence> {
        let refutes = self.refutes(&item.id, assessment);
        let pointer = match (&item.fact, self.definitions.get(&item.location)) {
            (_, Some(definition)) if item.kind == Proof::Code => {
                definition_pointer(item, definition)?
            }
            (Some(Fact::FileExists { path }), _) => Pointer::Exists(path.clone()),
            _ if refutes => absence_pointer(item, assessment),
            _ => return None,
        };
        let mut new = match draft(self.ws, self.pinner, &pointer) {
            Ok(new) if new.anchor.is_some() => new,
            // An absence that no search can show, as when callers remain, goes without an anchor.
            _ if refutes => unanchored(AUDITOR, ""),
            _ => return None,
        };
        new.summary = item.summary.clone();
        new.stance = if refutes {
            Stance::Refutes
        } else {
            Stance::Supports
        };
        Some(new)
    }
}

fn refutations(registry: &Registry) -> HashSet<(&str, &str)> {
    let mut pairs = HashSet::new();
    for finding in &registry.gap.findings {
        if !Rule::of(finding).is_some_and(|rule| rule.breaks_a_promise) {
            continue;
        }
        for statement in &finding.statements {
            for evidence in &finding.evidence {
                pairs.insert((statement.as_str(), evidence.as_str()));
            }
        }
    }
    pairs
}

/// What a model saw is not recorded, since nothing has checked it.
fn recordable(assessment: &Assessment) -> &[String] {
    if assessment.by_model {
        return &[];
    }
    &assessment.evidence
}

fn says_the_same(a: &NewEvidence, b: &NewEvidence) -> bool {
    a.locator == b.locator && a.summary == b.summary && a.stance == b.stance
}

/// A stub is pinned whole, so that finishing it shows. Of other code only the name has to stay.
fn definition_pointer(item: &Evidence, definition: &Definition) -> Option<Pointer> {
    if definition.is(Property::Stub) {
        return Some(Pointer::File(item.location.clone()));
    }
    searches::for_definition(definition, &item.excerpt)
}

/// A search for the name whose lookup gave this evidence.
fn absence_pointer(item: &Evidence, assessment: &Assessment) -> Pointer {
    let lookups = assessment.lookups.iter();
    lookups
        .filter(|lookup| lookup.outcome.as_ref() == Ok(&item.id))
        .find_map(|lookup| searches::for_absence(&lookup.name))
        .unwrap_or(Pointer::Nothing)
}
