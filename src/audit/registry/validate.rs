//! Checks what a schema cannot say of a registry: ids are unique, and references lead somewhere.
//!
//! A rule's name is not checked, since a later version may have written the registry.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Registry;

const SHA256_DIGITS: usize = 64;

/// One way in which a registry is not valid.
pub enum RegistryFlaw {
    /// It does not fit the schema.
    Malformed {
        at: String,
        problem: String,
    },
    DuplicateId(String),
    DanglingReference {
        from: String,
        to: String,
    },
    /// An assessment is of a statement that does not exist.
    StrayAssessment {
        statement: String,
    },
    BadHash {
        of: String,
    },
    BadDate {
        document: String,
    },
    EmptyBanner,
}

impl Registry {
    pub fn flaws(&self) -> Vec<RegistryFlaw> {
        let mut flaws = Vec::new();
        self.check_references(&mut flaws);
        for item in &self.evidence {
            check_hash(&item.id, &item.sha256, &mut flaws);
        }
        for document in &self.coverage.documents {
            check_hash(&document.path, &document.sha256, &mut flaws);
            if !is_date(&document.date) {
                let document = document.path.clone();
                flaws.push(RegistryFlaw::BadDate { document });
            }
        }
        if self.coverage.banner.is_empty() {
            flaws.push(RegistryFlaw::EmptyBanner);
        }
        flaws
    }

    fn check_references(&self, flaws: &mut Vec<RegistryFlaw>) {
        let mut findings = self.findings();
        findings.extend(&self.gap.dismissed);
        findings.extend(&self.gap.withdrawn);
        let statements = unique(self.plan.statements.iter().map(|it| &it.id), flaws);
        let evidence = unique(self.evidence.iter().map(|it| &it.id), flaws);
        unique(findings.iter().map(|it| &it.id), flaws);

        for finding in findings {
            check_cited(&finding.id, &finding.statements, &statements, flaws);
            check_cited(&finding.id, &finding.evidence, &evidence, flaws);
        }
        for assessment in &self.gap.assessments {
            if !statements.contains(&assessment.statement) {
                let statement = assessment.statement.clone();
                flaws.push(RegistryFlaw::StrayAssessment { statement });
            }
            check_cited(
                &assessment.statement,
                &assessment.evidence,
                &evidence,
                flaws,
            );
        }
        for statement in &self.plan.statements {
            check_cited(&statement.id, &statement.tasks, &statements, flaws);
        }
        for journey in &self.plan.journeys {
            check_cited(&journey.id, &journey.steps, &statements, flaws);
        }
        for execution in &self.coverage.executed {
            check_cited(&execution.suite, &execution.evidence, &evidence, flaws);
        }
    }
}

fn unique<'a>(
    ids: impl Iterator<Item = &'a String>,
    flaws: &mut Vec<RegistryFlaw>,
) -> HashSet<&'a String> {
    let mut seen = HashSet::new();
    for id in ids {
        if !seen.insert(id) {
            flaws.push(RegistryFlaw::DuplicateId(id.clone()));
        }
    }
    seen
}

fn check_cited(
    from: &str,
    cited: &[String],
    known: &HashSet<&String>,
    flaws: &mut Vec<RegistryFlaw>,
) {
    for id in cited {
        if !known.contains(id) {
            flaws.push(RegistryFlaw::DanglingReference {
                from: from.into(),
                to: id.clone(),
            });
        }
    }
}

fn check_hash(owner: &str, hash: &str, flaws: &mut Vec<RegistryFlaw>) {
    let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    if hash.len() != SHA256_DIGITS || !hash.bytes().all(is_digit) {
        flaws.push(RegistryFlaw::BadHash { of: owner.into() });
    }
}

fn is_date(text: &str) -> bool {
    // The parser also takes a date without dashes, or with a time after it.
    text.len() == "YYYY-MM-DD".len() && text.parse::<jiff::civil::Date>().is_ok()
}

impl Display for RegistryFlaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { at, problem } => write!(f, "at {at}: {problem}"),
            Self::DuplicateId(id) => write!(f, "{id} is the id of two records"),
            Self::DanglingReference { from, to } => {
                write!(f, "{from} cites {to}, which does not exist")
            }
            Self::StrayAssessment { statement } => {
                write!(f, "an assessment cites {statement}, which does not exist")
            }
            Self::BadHash { of } => write!(f, "{of} has no full SHA-256"),
            Self::BadDate { document } => write!(f, "the date of {document} is not YYYY-MM-DD"),
            Self::EmptyBanner => f.write_str("the coverage banner is empty"),
        }
    }
}
