//! Says what an audit made of one place: what it read there, and which findings came of it.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::Audit;
use crate::audit::inventory::Definition;
use crate::audit::plan::{Aspiration, Name, Role, Statement, is_document};
use crate::audit::{
    Assessment, Conclusion, Evidence, Exclusion, Finding, Implementation, Lookup, Registry,
};
use crate::catalog::{Lines, Place, vocabulary};
use crate::code::FileClass;
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::place::Designation;
use crate::syntax::{Language, qualifies};

vocabulary! {
    /// How the audit took a file.
    Reading {
        Document = "document",
        ConvertedDocument = "converted-document",
        Unreadable = "unreadable",
        NotSelected = "not-selected",
        Ignored = "ignored",
        Code = "code",
        WordsOnly = "words-only",
        NotOwnCode = "not-own-code",
    }
}

vocabulary! {
    /// What became of a finding.
    Fate {
        Reported = "reported",
        Withdrawn = "withdrawn",
        Dismissed = "dismissed",
        RuleOff = "rule-off",
        Ignored = "ignored",
        OutOfScope = "out-of-scope",
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Explanation {
    pub place: Place,
    pub reading: Reading,
    /// Why an unreadable document could not be read.
    pub problem: Option<String>,
    pub statements: Vec<ExplainedStatement>,
    pub aspirations: Vec<Aspiration>,
    pub definitions: Vec<Definition>,
    /// The places of the statements whose names led here.
    pub named_in: Vec<Place>,
    pub findings: Vec<ExplainedFinding>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainedStatement {
    #[serde(flatten)]
    pub statement: Statement,
    pub implementation: Implementation,
    pub conclusion: Conclusion,
    pub lookups: Vec<ExplainedName>,
    /// What else decided its state, such as a test that cites it or a model's observation.
    pub other_evidence: Vec<Evidence>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainedName {
    pub name: Name,
    pub role: Option<Role>,
    /// For a command line: which of its words or flags.
    pub part: Option<String>,
    pub evidence: Option<Evidence>,
    /// Why it was not judged.
    pub skipped: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainedFinding {
    pub fate: Fate,
    #[serde(flatten)]
    pub finding: Finding,
}

/// A registry, as seen from one place.
struct Explainer<'r> {
    registry: &'r Registry,
    place: &'r Place,
    evidence: HashMap<&'r str, &'r Evidence>,
}

impl Audit {
    /// `typed` is `PATH`, `PATH:A[-B]` or `PATH#NAME`.
    pub fn explain(&self, ws: &Workspace, typed: &str) -> Result<Explanation> {
        let registry = &self.registry;
        let place = self.locate(ws, typed)?;
        let evidence = registry.evidence.iter();
        let explainer = Explainer {
            registry,
            place: &place,
            evidence: evidence.map(|item| (item.id.as_str(), item)).collect(),
        };
        let mut documents = registry.coverage.documents.iter();
        let document = documents.find(|document| document.path == place.path);
        let reading = match document {
            Some(document) if document.problem.is_some() => Reading::Unreadable,
            Some(document) if document.is_converted() => Reading::ConvertedDocument,
            Some(_) => Reading::Document,
            None => self.reading_outside_the_plan(&place.path),
        };
        let mut aspirations = Vec::from_iter(&registry.plan.aspirations);
        aspirations.retain(|it| explainer.covers(&it.path, Some(it.lines)));
        let mut definitions = Vec::from_iter(&registry.build.definitions);
        definitions.retain(|it| explainer.covers(&it.path, Some(it.lines)));
        Ok(Explanation {
            place: place.clone(),
            reading,
            problem: document.and_then(|document| document.problem.clone()),
            statements: explainer.statements(),
            aspirations: aspirations.into_iter().cloned().collect(),
            definitions: definitions.into_iter().cloned().collect(),
            named_in: explainer.named_in(),
            findings: explainer.findings(),
        })
    }

    fn reading_outside_the_plan(&self, path: &str) -> Reading {
        if self.settings.ignores(path) {
            Reading::Ignored
        } else if is_document(path) {
            Reading::NotSelected
        } else if !FileClass::of(path).is_own_code() {
            Reading::NotOwnCode
        } else if Language::of(path).is_some() {
            Reading::Code
        } else {
            Reading::WordsOnly
        }
    }

    fn locate(&self, ws: &Workspace, typed: &str) -> Result<Place> {
        match ws.place_or_symbol(typed)? {
            Designation::Place(place) => {
                self.require_place(ws, &place)?;
                Ok(place)
            }
            Designation::Symbol { path, name } => {
                let mut definitions = self.registry.build.definitions.iter();
                let found = definitions.find(|it| it.path == path && is_called(it, &name));
                found.map(Definition::place).ok_or_else(|| {
                    let message = format!("the audit read no definition of {name} in {path}");
                    Code::NotFound.error(message, "Give a line instead, as PATH:LINE.")
                })
            }
        }
    }

    /// A mistyped place must not pass for one where nothing was read.
    fn require_place(&self, ws: &Workspace, place: &Place) -> Result<()> {
        let path = &place.path;
        let Some(blob) = ws.repo.file(self.snapshot, path)? else {
            let target = &self.registry.coverage.target;
            let message = format!("git has no file {path} in the {target}");
            return Err(Code::NotFound.error(message, ws.path_hint()));
        };
        if let Some(lines) = place.lines
            && !self.registry.coverage.is_converted(path)
            && let Ok(data) = ws.repo.content(blob)
        {
            let total = data.split_inclusive(|&byte| byte == b'\n').count();
            if lines.within(total).is_none() {
                return Err(Code::BadInput.error(
                    format!("{place} is not within the file, which ends at line {total}"),
                    "Give PATH:LINE or PATH:FIRST-LAST, counting from 1.",
                ));
            }
        }
        Ok(())
    }
}

fn is_called(definition: &Definition, typed: &str) -> bool {
    let path = definition.within.iter().chain([&definition.name]);
    qualifies(&Vec::from_iter(path), typed)
}

impl Explainer<'_> {
    /// What is about a whole file is not about any one of its lines.
    fn covers(&self, path: &str, lines: Option<Lines>) -> bool {
        let is_on = |asked: Lines| lines.is_some_and(|lines| lines.overlaps(asked));
        self.place.path == path && self.place.lines.is_none_or(is_on)
    }

    fn covers_evidence(&self, id: &str) -> bool {
        let item = self.evidence.get(id);
        item.is_some_and(|item| self.covers(&item.location.path, item.location.lines))
    }

    fn assessed(&self) -> impl Iterator<Item = (&Statement, &Assessment)> {
        let Registry { plan, gap, .. } = self.registry;
        plan.statements.iter().zip(&gap.assessments)
    }

    fn statements(&self) -> Vec<ExplainedStatement> {
        let mut explained = Vec::new();
        let conclusions = self.registry.conclusions();
        for ((statement, assessment), conclusion) in self.assessed().zip(conclusions) {
            if !self.covers(&statement.path, Some(statement.lines)) {
                continue;
            }
            let lookups = &assessment.lookups;
            let mut other = Vec::from_iter(&assessment.evidence);
            other.retain(|&id| lookups.iter().all(|it| it.outcome.as_ref() != Ok(id)));
            explained.push(ExplainedStatement {
                statement: statement.clone(),
                implementation: assessment.implementation,
                conclusion,
                lookups: lookups.iter().map(|it| self.name(statement, it)).collect(),
                other_evidence: other.into_iter().filter_map(|id| self.item(id)).collect(),
            });
        }
        explained
    }

    fn item(&self, id: &str) -> Option<Evidence> {
        self.evidence.get(id).copied().cloned()
    }

    fn name(&self, statement: &Statement, lookup: &Lookup) -> ExplainedName {
        let named = statement.names.iter().find(|it| it.name == lookup.name);
        let outcome = lookup.outcome.as_ref();
        ExplainedName {
            name: lookup.name.clone(),
            role: named.map(|named| named.role),
            part: lookup.part.clone(),
            evidence: outcome.ok().and_then(|id| self.item(id)),
            skipped: outcome.err().map(ToString::to_string),
        }
    }

    fn named_in(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (statement, assessment) in self.assessed() {
            if assessment
                .evidence
                .iter()
                .any(|id| self.covers_evidence(id))
            {
                places.push(statement.place());
            }
        }
        places.dedup();
        places
    }

    fn findings(&self) -> Vec<ExplainedFinding> {
        let statements = self.registry.plan.statements.iter();
        let here = statements.filter(|it| self.covers(&it.path, Some(it.lines)));
        let here: HashSet<&String> = here.map(|statement| &statement.id).collect();
        let mut explained = Vec::new();
        for (fate, finding) in every_finding(self.registry) {
            if self.covers(&finding.location.path, finding.location.lines)
                || finding.statements.iter().any(|id| here.contains(id))
                || finding.evidence.iter().any(|id| self.covers_evidence(id))
            {
                explained.push(ExplainedFinding { fate, finding });
            }
        }
        explained
    }
}

/// The remark on one that was withdrawn or dismissed says why.
fn every_finding(registry: &Registry) -> Vec<(Fate, Finding)> {
    let mut all = Vec::new();
    for finding in registry.findings() {
        all.push((Fate::Reported, finding.clone()));
    }
    for finding in &registry.gap.withdrawn {
        all.push((Fate::Withdrawn, finding.clone()));
    }
    for finding in &registry.gap.dismissed {
        all.push((Fate::Dismissed, finding.clone()));
    }
    for left_out in &registry.left_out {
        let fate = match left_out.reason {
            Exclusion::Off => Fate::RuleOff,
            Exclusion::Ignored => Fate::Ignored,
            Exclusion::OutOfScope => Fate::OutOfScope,
        };
        all.push((fate, left_out.finding.clone()));
    }
    all
}
