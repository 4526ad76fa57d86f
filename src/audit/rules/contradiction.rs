//! The rule `contradiction`.

use std::collections::{BTreeSet, HashMap};

use super::{Check, QUOTED_CHARS, Rule, Violation};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::plan::{
    Class, DocumentText, Genre, Limit, Measure, Plan, Requirement, Statement,
};
use crate::catalog::Place;
use crate::text::clipped;

pub static RULE: Rule = Rule {
    id: "contradiction",
    severity: Severity::Medium,
    summary: "Two statements give one limit two values, or require and rule out one thing.",
    documentation: "\
No code can satisfy both statements, and whoever builds it will pick one without saying so.

For example, \"Archives MUST be limited to 10 MB\" and \"The maximum archive size is 25 MB\".

It is low if the two belong to different features or stories, if both are in guides, or if a list
of non-goals rules out what another document requires.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Plan(check),
};

/// How many earlier limits each one is compared with, so that a huge plan takes linear time.
const COMPARED_LIMITS: usize = 500;

fn check<'a>(plan: &'a Plan, _: &'a [DocumentText], findings: &mut Collector<'a>) {
    let mut seen = Promises::default();
    for statement in plan.statements.iter().filter(|it| is_current_promise(it)) {
        let contradiction = match statement.limit() {
            Some(limit) => seen.add_limit(statement, limit),
            None => seen.add_demand(statement),
        };
        if let Some(contradiction) = contradiction {
            let statements = contradiction.statements();
            findings.report(contradiction, statements, []);
        }
    }
}

fn is_current_promise(statement: &Statement) -> bool {
    statement.class == Class::Checkable
        && !statement.archived
        && !matches!(
            statement.requirement,
            Requirement::Deferred | Requirement::Unknown
        )
        && !statement.is_fragment()
        && !statement.opens_with_code()
        && !statement.is_scenario_step()
}

/// The statements so far, by what they say.
#[derive(Default)]
struct Promises<'a> {
    limits: HashMap<Measure, Vec<(&'a Statement, Limit)>>,
    /// The latest that requires, or rejects, the thing with these stems.
    demands: HashMap<(BTreeSet<String>, Requirement), &'a Statement>,
}

impl<'a> Promises<'a> {
    fn add_limit(&mut self, later: &'a Statement, limit: Limit) -> Option<Contradiction<'a>> {
        let comparable = self.limits.entry(limit.measure.clone()).or_default();
        let mut recent = comparable.iter().rev().take(COMPARED_LIMITS);
        let clash = recent.find(|(_, other)| other.conflicts_with(&limit));
        let contradiction = clash.map(|(earlier, theirs)| Contradiction {
            earlier,
            later,
            clash: Clash::Values {
                earlier: theirs.written.clone(),
                later: limit.written.clone(),
            },
        });
        comparable.push((later, limit));
        contradiction
    }

    fn add_demand(&mut self, later: &'a Statement) -> Option<Contradiction<'a>> {
        let opposite = match later.requirement {
            Requirement::Required => Requirement::Rejected,
            Requirement::Rejected => Requirement::Required,
            _ => return None,
        };
        let subject = later.topic();
        // "When it is not paid, it MUST NOT ship" agrees with "When it is paid, it MUST ship".
        let own_negations = usize::from(later.requirement == Requirement::Rejected);
        if subject.is_empty() || later.negations() > own_negations {
            return None;
        }
        let earlier = self.demands.get(&(subject.clone(), opposite)).copied();
        self.demands.insert((subject, later.requirement), later);

        let earlier = earlier?;
        // A proposal is meant to overturn what stood before.
        if earlier.is_proposal() || later.is_amended_by_proposals() {
            return None;
        }
        Some(Contradiction {
            earlier,
            later,
            clash: Clash::RequiredAndRejected,
        })
    }
}

struct Contradiction<'a> {
    earlier: &'a Statement,
    later: &'a Statement,
    clash: Clash,
}

enum Clash {
    Values { earlier: String, later: String },
    RequiredAndRejected,
}

impl<'a> Contradiction<'a> {
    /// In the order of their ids, which moving either leaves alone.
    fn statements(&self) -> [&'a Statement; 2] {
        let mut statements = [self.earlier, self.later];
        statements.sort_by_key(|statement| &statement.id);
        statements
    }

    /// Whether each may be right where it stands.
    fn may_differ_in_scope(&self) -> bool {
        let both = [self.earlier, self.later];
        let [earlier, later] = both;
        // Two features may well differ, and a later one may replace an earlier one.
        let differ_in_feature =
            earlier.feature != later.feature && both.iter().all(|it| !it.feature.is_empty());
        let differ_in_story =
            earlier.story != later.story && both.iter().all(|it| it.story.is_some());
        // Guides go through options, plans and versions in the same words.
        let are_guides = both.iter().all(|it| it.genre == Genre::Guide);
        // A non-goal is its own document's, and may be the goal of the next.
        let is_non_goal =
            |it: &&Statement| it.requirement == Requirement::Rejected && !it.has_keyword();
        let is_others_non_goal = earlier.path != later.path && both.iter().any(is_non_goal);
        differ_in_feature || differ_in_story || are_guides || is_others_non_goal
    }
}

impl Violation for Contradiction<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        let [first, second] = self.statements();
        format!("{}{}", first.id, second.id)
    }

    fn place(&self) -> Place {
        self.later.place()
    }

    fn severity(&self) -> Severity {
        if self.may_differ_in_scope() {
            Severity::Low
        } else {
            RULE.severity
        }
    }

    fn title(&self) -> String {
        match &self.clash {
            Clash::Values { earlier, later } => {
                format!("One limit has two values: {later} here, and {earlier} elsewhere")
            }
            Clash::RequiredAndRejected => {
                let text = clipped(&self.later.text, QUOTED_CHARS);
                format!("Required in one place and ruled out in another: {text}")
            }
        }
    }

    fn advice(&self) -> String {
        let other = self.earlier.place();
        format!("Decide which is right. The other is at {other}")
    }
}
