//! What counts as a finding, and how severe it is.

use super::*;
use crate::audit::inventory::Definition;
use crate::audit::plan::{Claimed, Genre, Name, Requirement};
use crate::text::{clipped, counted};

fn called(statement: &Statement) -> String {
    match (statement.class, &statement.label) {
        (Class::Task, Some(label)) => format!("Task {label} is ticked"),
        (Class::Task, None) => "A task is ticked".into(),
        _ => "It is documented as done".into(),
    }
}

fn stub_finding(stub: &Definition, severity: Severity, title: String, advice: &str) -> Finding {
    Finding::new(
        "stub",
        &format!("{} {} {}", stub.path, stub.within.join("::"), stub.name),
        severity,
        stub.place(),
        title,
        advice,
    )
}

pub fn statement(ledger: &mut Ledger, statement: &Statement, sights: &[Sight]) {
    let is_done = statement.claimed == Claimed::DocumentedComplete
        && matches!(
            statement.requirement,
            Requirement::Required | Requirement::Optional
        );
    for sight in sights {
        let Sight { noun, name, .. } = sight;
        let is_ruled_out = statement.requirement == Requirement::Rejected
            && (matches!(sight.role, Role::Subject | Role::Unwanted)
                || (statement.names.len() == 1
                    && !words::re!("(?i)must|shall|should").is_match(&statement.text)));
        let finding = match (sight.state, sight.definition) {
            (Implementation::Present, Some(found))
                if is_ruled_out || (sight.role == Role::Unwanted && statement.is_ticked()) =>
            {
                let severity = if statement.archived
                    || statement.class == Class::Task
                    || !matches!(
                        statement.genre,
                        Genre::Specification | Genre::Decision | Genre::Principles
                    ) {
                    Severity::Low
                } else {
                    Severity::Medium
                };
                let title = format!("The plan rules out the {noun} `{name}`, but it is there");
                Finding::new(
                    "rejected-but-present",
                    &format!("{noun} {name}"),
                    severity,
                    found.place(),
                    title,
                    "Remove it, or change the plan.",
                )
                .needing_decision()
            }
            _ if !is_done || sight.role == Role::Unwanted => continue,
            (Implementation::Partial, Some(stub)) => {
                let severity = if stub.is(Property::Called) {
                    Severity::High
                } else {
                    Severity::Medium
                };
                let title = format!(
                    "{}, but `{name}` is a stub{}",
                    called(statement),
                    if stub.is(Property::Called) {
                        ", and other code calls it"
                    } else {
                        ""
                    }
                );
                stub_finding(stub, severity, title, "Finish it, or untick the task.")
            }
            (Implementation::Absent, _) => absence(statement, sight),
            _ => continue,
        };
        ledger.report(finding, Some(statement), [sight.evidence.clone()]);
    }

    let creates = words::re!(r"(?i)^(T?[\d.]+ |\[\w+\] )*(create|implement|add|write|define)\b")
        .is_match(&statement.text);
    let subjects: Vec<&Sight> = sights
        .iter()
        .filter(|sight| sight.role == Role::Subject)
        .collect();
    let is_built = |sight: &&Sight| {
        sight.state == Implementation::Present
            || (sight.state == Implementation::Trace
                && sight.noun == "file"
                && statement.text.contains("reate "))
    };
    if statement.class == Class::Task
        && statement.claimed == Claimed::NotStarted
        && creates
        && !subjects.is_empty()
        && subjects.iter().all(is_built)
        && sights
            .iter()
            .all(|sight| sight.state != Implementation::Absent)
    {
        let Sight { noun, name, .. } = subjects[0];
        let finding = Finding::new(
            "built-but-unticked",
            &format!("{noun} {name}"),
            Severity::Low,
            statement.place(),
            format!("The {noun} `{name}` exists, but its task is open"),
            "Tick the task if it is done.",
        );
        ledger.report(
            finding.needing_decision(),
            Some(statement),
            subjects.iter().map(|sight| sight.evidence.clone()),
        );
    }
}

fn absence(statement: &Statement, sight: &Sight) -> Finding {
    let Sight { noun, name, .. } = sight;
    let is_internal = *noun == "symbol" && (sight.removed || sight.role != Role::Subject);
    // A specification may describe a design that has been replaced since. Tasks and guides speak of what is there.
    let is_current =
        !statement.archived && (statement.class == Class::Task || statement.genre == Genre::Guide);
    let severity = if is_current && !is_internal {
        Severity::Medium
    } else {
        Severity::Low
    };
    let fate = if sight.removed {
        "was removed"
    } else {
        "does not exist"
    };
    let (title, advice) = match statement.class {
        Class::Task => (
            format!("{}, but the {noun} `{name}` {fate}", called(statement)),
            "Build it, or correct the task.",
        ),
        Class::Checkable => (
            format!("The {noun} `{name}` is documented, but {fate}"),
            "Build it, or take it out of the documents.",
        ),
    };
    Finding::new(
        "absent",
        &format!("{noun} {name}"),
        severity,
        statement.place(),
        title,
        advice,
    )
}

/// A broken step has a cause with a finding of its own. That finding says which journey it breaks.
pub fn journeys(ledger: &mut Ledger, plan: &Plan) {
    let journeys: HashMap<&String, _> = plan
        .journeys
        .iter()
        .flat_map(|journey| journey.steps.iter().map(move |step| (step, journey)))
        .collect();
    let guides: std::collections::HashSet<&String> = plan
        .statements
        .iter()
        .filter(|step| step.genre == Genre::Guide && step.text.starts_with('`'))
        .map(|step| &step.id)
        .collect();
    for finding in ledger
        .findings
        .values_mut()
        .filter(|finding| finding.rule == "absent" || finding.rule == "stub")
    {
        if let Some((step, journey)) = finding
            .statements
            .iter()
            .find_map(|step| Some((step, journeys.get(step)?)))
        {
            // A new user who follows the quick start is stopped there.
            if finding.severity == Severity::Medium
                && guides.contains(step)
                && !finding.title.starts_with("The variable")
            {
                (finding.severity, finding.action) = (Severity::High, Action::FixNow);
            }
            finding.title += &format!(
                "; it breaks the journey \"{}\"",
                clipped(&journey.title, 50)
            );
        }
    }
}

/// What is wrong in the code, whatever the plan says of it.
pub fn code(ledger: &mut Ledger, plan: &Plan, reading: &Inventory) {
    let mut idle: BTreeMap<(Property, &str), Vec<&Definition>> = BTreeMap::new();
    for found in &reading.definitions {
        if found.is(Property::Stub) && found.is(Property::Called) {
            let finding = stub_finding(
                found,
                Severity::Low,
                format!("`{}` is a stub, and other code calls it", found.name),
                "Finish it, or write down that it is missing.",
            );
            ledger.report(finding, None, [Sight::of(found, Role::Subject).evidence]);
        } else if found.is(Property::NeverCompiled) {
            idle.entry((
                Property::NeverCompiled,
                found
                    .path
                    .split_inclusive("tests/")
                    .next()
                    .unwrap_or_default(),
            ))
            .or_default()
            .push(found);
        } else if found.is(Property::Skipped) {
            idle.entry((Property::Skipped, &found.path))
                .or_default()
                .push(found);
        }
    }
    for ((why, place), tests) in idle {
        let count = counted(tests.len(), "test");
        let finding = match why {
            Property::Skipped => Finding::new(
                "tests-skipped",
                place,
                Severity::Low,
                tests[0].place(),
                format!("{place} skips {count}"),
                "Make them run, or delete them.",
            ),
            _ => Finding::new(
                "tests-never-compiled",
                place,
                Severity::Medium,
                tests[0].place(),
                format!("Cargo never compiles {count} in {place}"),
                "Declare their files with `mod`, or move them to where Cargo looks.",
            ),
        };
        let names_one = |task: &&Statement| {
            task.is_ticked()
                && task.names.iter().any(
                    |named| matches!(&named.name, Name::Path { path } if tests.iter().any(|test| test.path == *path)),
                )
        };
        let finding = ledger.report(
            finding,
            None,
            tests
                .iter()
                .map(|test| Sight::of(test, Role::Subject).evidence),
        );
        finding.statements.extend(
            plan.statements
                .iter()
                .filter(names_one)
                .map(|task| task.id.clone()),
        );
    }
}

pub fn claims(ledger: &mut Ledger, doubts: &[Doubt]) {
    for Doubt {
        claim,
        created_at,
        statement,
        place,
        refuted,
        critical,
    } in doubts
    {
        let (rule, state) = if *refuted {
            ("claim-refuted", "is refuted")
        } else {
            ("claim-stale", "is stale")
        };
        let severity = [Severity::Low, Severity::Medium, Severity::High]
            [usize::from(*refuted) + usize::from(*critical)];
        let finding = Finding::new(
            rule,
            &created_at.to_string(),
            severity,
            place.clone(),
            format!("{claim} {state}: {}", clipped(statement, 80)),
            format!("See `git claims show {claim}`."),
        );
        ledger.report(
            Finding {
                claim: Some(*claim),
                ..finding
            },
            None,
            [Evidence::new(
                Proof::Claim,
                &place.path,
                place.lines,
                format!("{claim} {state}"),
            )],
        );
    }
}

/// One finding for each component, with the statements that it bears out and the tier that it has reached.
pub fn agreement(
    ledger: &mut Ledger,
    plan: &Plan,
    reading: &Inventory,
    assessments: &[Assessment],
) {
    let tiers: HashMap<&String, u8> = reading
        .components
        .iter()
        .map(|component| (&component.id, component.achieved_tier))
        .collect();
    let mut agreed: BTreeMap<&String, Vec<&Assessment>> = BTreeMap::new();
    for (statement, found) in plan.statements.iter().zip(assessments) {
        let is_wanted = statement.requirement != Requirement::Rejected
            && statement.claimed != Claimed::NotStarted
            && statement
                .names
                .iter()
                .all(|named| named.role != Role::Unwanted);
        if let Some(component) = found.components.first().filter(|_| {
            found.implementation == Implementation::Present
                && !found.evidence.is_empty()
                && is_wanted
        }) {
            agreed.entry(component).or_default().push(found);
        }
    }
    for (component, all) in agreed {
        let tier = tiers.get(component).copied().unwrap_or(1);
        let title = format!(
            "{component} has what {} names, at tier {tier}",
            counted(all.len(), "statement")
        )
        .replace("statements names", "statements name");
        let finding = Finding::new(
            "agreement",
            component,
            Severity::Info,
            Place {
                path: component.clone(),
                lines: None,
            },
            title,
            "Nothing to do.",
        );
        let (statements, evidence) = (
            all.iter().map(|found| found.statement.clone()).collect(),
            all.iter()
                .flat_map(|found| found.evidence.clone())
                .collect(),
        );
        ledger.report(
            Finding {
                tier,
                statements,
                evidence,
                ..finding
            },
            None,
            [],
        );
    }
}
