//! The verification pass, which tries to prove each finding wrong. It sees what the rules saw.
//!
//! Each challenge is one file and one row of [`CHALLENGES`], and answers with a [`Doubt`] that
//! withdraws the finding or lowers it. To put a rule to a challenge, add its id to that row.
//! Challenges learn what is said to be missing from the evidence: a [`Fact::Undefined`] or a
//! [`Fact::Removed`].

mod blind;
mod built_elsewhere;
mod copied_project;
mod doubt;
mod foreign_name;
mod installed_manual;
mod old_record;
mod readers_project;
mod renamed;
mod superseded;
mod unread;
mod untracked;
mod work_index;

use std::cell::OnceCell;

use self::blind::Tallies;
use self::built_elsewhere::WorkByFile;
pub use self::doubt::Doubt;
pub use self::foreign_name::is_well_known_variable;
use self::installed_manual::Frameworks;
use self::renamed::FilesByStem;
use self::superseded::Retirements;
use self::work_index::WorkIndex;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::untracked::UntrackedMatcher;
use crate::audit::plan::{Class, Statement};
use crate::audit::resolve::NameKind;
use crate::audit::rules::Rule;
use crate::audit::{Evidence, Fact};

struct Challenge {
    /// The ids of the rules whose findings it is put to.
    against: &'static [&'static str],
    doubt: fn(&Verifier, &Case) -> Option<Doubt>,
}

/// Of two doubts that weigh the same, the earlier is given.
const CHALLENGES: [Challenge; 11] = [
    Challenge {
        against: &["absent"],
        doubt: untracked::doubt,
    },
    Challenge {
        against: &["absent"],
        doubt: readers_project::doubt,
    },
    Challenge {
        against: &["absent"],
        doubt: installed_manual::doubt,
    },
    Challenge {
        against: &["absent", "missing-members"],
        doubt: foreign_name::doubt,
    },
    Challenge {
        against: &["absent"],
        doubt: renamed::doubt,
    },
    Challenge {
        against: &["absent", "missing-members"],
        doubt: superseded::doubt,
    },
    Challenge {
        against: &["absent"],
        doubt: built_elsewhere::doubt,
    },
    Challenge {
        against: &["absent"],
        doubt: blind::doubt,
    },
    Challenge {
        against: &["absent", "missing-members"],
        doubt: old_record::doubt,
    },
    Challenge {
        against: &["absent", "missing-members"],
        doubt: unread::doubt,
    },
    Challenge {
        against: &[
            "absent",
            "broken-reference",
            "dead-link",
            "hollow-test",
            "simulated",
            "stub",
            "unread-flag",
            "unread-setting",
            "wrong-value",
        ],
        doubt: copied_project::doubt,
    },
];

/// What the pass has to say beside its findings.
pub struct Verification {
    /// The ids of the findings that it tried to prove wrong.
    pub examined: Vec<String>,
    pub limits: Vec<String>,
}

/// Holds what the challenges look things up in. Most audits need few of these.
pub struct Verifier<'a> {
    comparison: &'a GapComparison<'a>,
    tallies: Tallies,
    files_by_stem: OnceCell<FilesByStem>,
    frameworks: OnceCell<Frameworks>,
    untracked: OnceCell<UntrackedMatcher>,
    retirements: OnceCell<Retirements>,
    work: OnceCell<WorkIndex>,
    work_by_file: OnceCell<WorkByFile>,
}

/// One accusation. A report makes one for each of its statements and each thing that it misses.
struct Case<'c> {
    /// The file that the finding is placed in.
    path: &'c str,
    statement: Option<&'c Statement>,
    missing: Option<Missing<'c>>,
}

#[derive(Clone, Copy)]
struct Missing<'c> {
    kind: NameKind,
    name: &'c str,
    was_removed: bool,
}

impl<'a> Verifier<'a> {
    pub fn new(comparison: &'a GapComparison<'a>) -> Self {
        Self {
            comparison,
            tallies: Tallies::new(comparison),
            files_by_stem: OnceCell::new(),
            frameworks: OnceCell::new(),
            untracked: OnceCell::new(),
            retirements: OnceCell::new(),
            work: OnceCell::new(),
            work_by_file: OnceCell::new(),
        }
    }

    pub fn examines(rule: &Rule) -> bool {
        challenges_to(rule).next().is_some()
    }

    /// A report is only as doubtful as the soundest of its accusations.
    pub fn doubt(
        &self,
        rule: &Rule,
        path: &str,
        statements: &[&Statement],
        evidence: &[&Evidence],
    ) -> Option<Doubt> {
        if !Self::examines(rule) {
            return None;
        }
        let missing = each_or_none(evidence.iter().filter_map(|item| Missing::shown_by(item)));
        let mut doubts = Vec::new();
        for statement in each_or_none(statements.iter().copied()) {
            for &missing in &missing {
                let case = Case {
                    path,
                    statement,
                    missing,
                };
                doubts.push(self.strongest_doubt(rule, &case)?);
            }
        }
        doubts.into_iter().min_by_key(Doubt::withdraws)
    }

    fn strongest_doubt(&self, rule: &Rule, case: &Case) -> Option<Doubt> {
        let doubts = challenges_to(rule).filter_map(|challenge| (challenge.doubt)(self, case));
        doubts.min_by_key(|doubt| !doubt.withdraws())
    }

    /// One for each kind of name to which the audit is blind in this repository.
    pub fn limits(&self) -> Vec<String> {
        self.tallies.limits()
    }
}

fn challenges_to(rule: &Rule) -> impl Iterator<Item = &'static Challenge> {
    CHALLENGES.iter().filter(|it| it.against.contains(&rule.id))
}

fn each_or_none<T>(items: impl Iterator<Item = T>) -> Vec<Option<T>> {
    let mut items: Vec<Option<T>> = items.map(Some).collect();
    if items.is_empty() {
        items.push(None);
    }
    items
}

impl<'c> Case<'c> {
    fn task(&self) -> Option<&'c Statement> {
        self.statement.filter(|it| it.class == Class::Task)
    }

    /// Its statement, if that describes the product and is no task.
    fn description(&self) -> Option<&'c Statement> {
        self.statement.filter(|it| it.class != Class::Task)
    }

    fn missing_file(&self) -> Option<&'c str> {
        let missing = self.missing.filter(|it| it.kind == NameKind::File)?;
        Some(missing.name)
    }
}

impl<'c> Missing<'c> {
    fn shown_by(evidence: &'c Evidence) -> Option<Self> {
        let (kind, name, was_removed) = match evidence.fact.as_ref()? {
            Fact::Undefined { kind, name } => (*kind, name, false),
            Fact::Removed { kind, name, .. } => (*kind, name, true),
            _ => return None,
        };
        Some(Self {
            kind,
            name,
            was_removed,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::CHALLENGES;
    use crate::audit::rules::RULES;

    #[test]
    fn challenges_name_only_rules_that_exist() {
        for id in CHALLENGES.iter().flat_map(|challenge| challenge.against) {
            assert!(RULES.iter().any(|rule| rule.id == *id), "{id}");
        }
    }
}
