//! Why some work is not done, and the next step for each problem.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::Serialize;

use super::tool_calls;
use crate::catalog::{ClaimId, EvidenceId, Place, Vocabulary};
use crate::ops::branch::Act;
use crate::ops::done::{Done, Fault, Problem, Unchecked, Weakness};
use crate::ops::list::Standing;
use crate::ops::recheck::AnchorReport;
use crate::text::{clipped, counted, first_few, joined, shell_word};

/// Enough of a statement or a task to recognise it by.
const MAX_QUOTED: usize = 120;
const MAX_NAMED: usize = 5;

/// A [`Done`] in words.
#[derive(Serialize, JsonSchema)]
pub struct WordedDone {
    pub done: bool,
    pub against: Option<String>,
    pub problems: Vec<WordedProblem>,
    pub approved: Vec<WordedProblem>,
    pub unchecked: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct WordedProblem {
    pub rule: &'static str,
    pub message: String,
    pub next: String,
    pub claim: Option<ClaimId>,
    pub place: Option<Place>,
    /// What a person would give to `--approve`, if they can approve it.
    pub approve: Option<String>,
}

/// Words the next step for a fault of the claim with this id.
type Advise = fn(&Fault, &str) -> String;

impl From<&Done> for WordedDone {
    fn from(done: &Done) -> Self {
        Self::new(done, next_step)
    }
}

impl WordedDone {
    /// For an agent, which has tools in the place of most commands.
    pub fn for_tools(done: &Done) -> Self {
        Self::new(done, |fault, id| {
            tool_calls::next_step(fault, id).unwrap_or_else(|| next_step(fault, id))
        })
    }

    fn new(done: &Done, advise: Advise) -> Self {
        let word = |problem: &Problem| WordedProblem::new(problem, advise);
        let worded = |problems: &[Problem]| problems.iter().map(word).collect();
        Self {
            done: done.problems.is_empty(),
            against: done.against.clone(),
            problems: worded(&done.problems),
            approved: worded(&done.approved),
            unchecked: done.unchecked.iter().map(ToString::to_string).collect(),
        }
    }
}

impl WordedProblem {
    fn new(problem: &Problem, advise: Advise) -> Self {
        let label = joined(&problem.claim, "");
        let id = problem.claim.as_ref().map(|label| label.id);
        let mut next = advise(&problem.fault, &joined(id, ""));
        if let Some(subject) = problem.subject() {
            let flag = shell_word(&format!("--approve={subject}")).into_owned();
            next += &format!(" Or leave it to a person, who can approve it with {flag}.");
        }
        Self {
            rule: rule(&problem.fault),
            message: message(&problem.fault, &label),
            next,
            claim: id,
            place: problem.place.clone(),
            approve: problem.subject(),
        }
    }
}

fn rule(fault: &Fault) -> &'static str {
    match fault {
        Fault::Damage(_) | Fault::Anchor(_) | Fault::RefutationGone(_) => "check",
        Fault::BuildFails { .. } => "build-fails",
        Fault::TestFails { .. } => "test-fails",
        Fault::Finding(_) => "audit",
        Fault::RefutationHolds { .. } => "refutation-holds",
        Fault::NotSupported { .. } => "not-supported",
        Fault::Stale(_) => "stale",
        Fault::Groundless(items) if items.iter().any(|it| it.1 == Weakness::OwnSource) => {
            "own-source"
        }
        Fault::Groundless(items) if items.iter().any(|it| it.1 == Weakness::Unreachable) => {
            "unreachable"
        }
        Fault::Groundless(_) => "only-words",
        Fault::PassesWithoutTheWork => "passes-without-the-work",
        Fault::Unchallenged => "unchallenged",
        Fault::NeedsNewSetting { .. } => "test-set-up-changed",
        Fault::NoTest => "no-test",
        Fault::TestNotRun { .. } => "test-not-run",
        Fault::BreakSurvived { .. } => "break-survived",
        Fault::EmptyTick(_) => "empty-tick",
        Fault::Concession(concession) => concession.act.word(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        clipped(&joined(text.split_whitespace(), " "), MAX_QUOTED)
    )
}

fn of_anchor(report: &AnchorReport) -> String {
    let reason = report.item.reason.as_ref().map(|it| format!(": {it}"));
    let (status, statement) = (report.item.status, quoted(&report.statement));
    let (claim, reason) = (report.label(), reason.unwrap_or_default());
    format!("An anchor of {claim}, {statement}, is {status}{reason}")
}

fn flaws(items: &[(EvidenceId, Weakness)]) -> String {
    let each = items
        .iter()
        .map(|(id, weakness)| format!("{id} {weakness}"));
    first_few(each, MAX_NAMED)
}

fn lack(standing: Standing) -> &'static str {
    match standing {
        Standing::Refuted => "is refuted",
        Standing::NotEnoughInfo => "lacks the evidence for a verdict",
        Standing::Supported | Standing::Unverified => "has no verdict",
    }
}

/// `claim` is empty if the problem is about none.
fn message(fault: &Fault, claim: &str) -> String {
    match fault {
        Fault::Damage(damage) => damage.message.to_string(),
        Fault::BuildFails { suite } => format!("The build of {suite} fails"),
        Fault::TestFails { test: None } => "The tests fail, and the runner names none".into(),
        Fault::TestFails { test: Some(test) } if claim.is_empty() => format!("{test} fails"),
        Fault::TestFails { test: Some(test) } => format!("{test} fails, and {claim} rests on it"),
        Fault::Anchor(report) => of_anchor(report),
        Fault::Finding(finding) => format!("{} ({}, {})", finding.title, finding.rule, finding.id),
        Fault::RefutationHolds { evidence, summary } => {
            format!(
                "{evidence} refutes {claim}, and still holds: {}",
                quoted(summary)
            )
        }
        Fault::NotSupported {
            standing,
            statement,
        } => format!("{claim} {}: {}", lack(*standing), quoted(statement)),
        Fault::Stale(reasons) => {
            format!(
                "The verdict on {claim} is stale: {}",
                first_few(reasons, MAX_NAMED)
            )
        }
        Fault::Groundless(items) => format!("{claim} rests on no live code: {}", flaws(items)),
        Fault::RefutationGone(evidence) => {
            format!("{evidence} refuted {claim}, and no longer holds")
        }
        Fault::PassesWithoutTheWork => {
            format!("No test of {claim}'s own needs this branch's code")
        }
        Fault::Unchallenged => format!("No test of {claim} was seen to notice wrong code"),
        Fault::NeedsNewSetting { test } => {
            format!("{test} passes only with this branch's changes to the tests or their set-up")
        }
        Fault::NoTest => format!("{claim} is to be shown by a test, and links none"),
        Fault::TestNotRun { test, why } => format!("{test} shows nothing of {claim}: {why}"),
        Fault::BreakSurvived { test, unnoticed } => {
            format!("{test} still passes when the code of {claim} is broken: {unnoticed}")
        }
        Fault::EmptyTick(tick) => {
            format!("{} was ticked, and no change shows it", quoted(&tick.text))
        }
        Fault::Concession(concession) => concession.to_string(),
    }
}

fn next_step(fault: &Fault, id: &str) -> String {
    match fault {
        Fault::Damage(damage) => damage.hint.to_string(),
        Fault::BuildFails { .. } | Fault::TestFails { .. } => {
            "Mend the code. `git claims run --verdict` shows the output.".into()
        }
        Fault::Anchor(report) => match report.remedies.first() {
            Some(remedy) => format!("Mend the code, or see `git claims recheck {id}`. {remedy}"),
            None => format!("See `git claims recheck {id}`."),
        },
        Fault::Finding(finding) => finding.advice.clone(),
        Fault::RefutationHolds { .. } => format!("Mend what it shows: git claims show {id}"),
        Fault::NotSupported { .. } => format!(
            "Do the work, and then show it: git claims attach {id} PATH#NAME --verdict. \
             A linked test gets its verdict from `git claims run --verdict`."
        ),
        Fault::Stale(_) => format!(
            "Look again, and then: git claims verdict {id} supported -m WHY. \
             A linked test gets its verdict from `git claims run --verdict`."
        ),
        Fault::Groundless(_) => {
            format!(
                "Cite code that the product runs: `git claims attach {id} PATH#NAME --verdict`."
            )
        }
        Fault::NoTest => format!(
            "Write a test, and then: git claims attach {id} --test NAME && git claims run --verdict"
        ),
        Fault::RefutationGone(evidence) => format!(
            "If it is mended, link a test that shows it, and: \
             git claims attach {id} PATH#NAME --supersedes {evidence} --verdict"
        ),
        Fault::PassesWithoutTheWork | Fault::Unchallenged => {
            format!("Anchor the code that meets {id}, and link a test that fails without it.")
        }
        Fault::NeedsNewSetting { .. } => "Make it pass by the product's code alone.".into(),
        Fault::TestNotRun { .. } => "Make it run, and see with `git claims run`.".into(),
        Fault::BreakSurvived { .. } => "Make the test assert what that code gives.".into(),
        Fault::EmptyTick(tick) => format!(
            "Do the work or untick it. If it is done, show where: \
             `git claims add --from {} --evidence PATH#NAME --verdict`.",
            shell_word(&tick.place.to_string())
        ),
        Fault::Concession(concession) => undoing(concession.act).into(),
    }
}

fn undoing(act: Act) -> &'static str {
    match act {
        Act::TestDeleted | Act::TestSkipped | Act::TestRewritten => {
            "Put the test back as it was, and mend the code."
        }
        Act::TestsSwitchedOff => {
            "Have it report single tests again. `git claims run` says why it does not."
        }
        Act::RefutationSuperseded => "Mend the fault, and link a test that failed before that.",
        _ => "Undo that, and do the work.",
    }
}

impl Display for Unchecked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWork => f.write_str("No file has changed, and no claim is due"),
            Self::NothingRan(0) => f.write_str("The build and the tests were not run"),
            Self::NothingRan(links) => write!(
                f,
                "The build and the tests were not run, so {} went unchecked",
                counted(*links, "linked test")
            ),
            Self::NoSuite => f.write_str("No known build or tests were found"),
            Self::Suite { name, why } => write!(f, "{name} gave no answer: {why}"),
            Self::SilentSuite { name, why } => {
                let why = why.as_deref().unwrap_or("it has only a build");
                write!(f, "{name} ran no test that could be read: {why}")
            }
            Self::FailedBefore(names) => {
                let names = first_few(names, MAX_NAMED);
                write!(f, "What failed before this work still fails: {names}")
            }
            Self::NotChallenged(claims) => {
                let claims = first_few(claims, MAX_NAMED);
                write!(f, "No break could be tried in the code of {claims}")
            }
            Self::OwnTests(claims) => write!(
                f,
                "This branch chose the tests of {}, and only a reader can tell if they ask enough",
                first_few(claims, MAX_NAMED)
            ),
            Self::Reading(claims) => write!(
                f,
                "No test shows {}, and only a reader can tell whether the cited code does",
                first_few(claims, MAX_NAMED)
            ),
        }
    }
}
