//! Ties requirements to their stories and tasks, and gives them the progress that those claim.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::audit::words::{folded, re};

/// Archiving a change copies its requirements into the live specification.
pub fn drop_archived_copies(plan: &mut Plan) {
    let live: HashSet<String> = plan
        .statements
        .iter()
        .filter(|statement| !statement.archived)
        .map(|statement| statement.text.clone())
        .collect();
    let is_copy = |statement: &mut Statement| {
        statement.archived && statement.class == Class::Checkable && live.contains(&statement.text)
    };
    let dropped: HashSet<String> = plan
        .statements
        .extract_if(.., is_copy)
        .map(|statement| statement.id)
        .collect();
    plan.journeys
        .iter_mut()
        .for_each(|journey| journey.steps.retain(|step| !dropped.contains(step)));
    plan.journeys.retain(|journey| !journey.steps.is_empty());
}

fn progress(tasks: impl Iterator<Item = Claimed>) -> Option<Claimed> {
    tasks.reduce(|a, b| if a == b { a } else { Claimed::Underway })
}

pub fn link(statements: &mut [Statement], sources: &[DocumentText]) {
    // A task is found by its feature together with a label that it cites, its story, or nothing more.
    let mut tasks: HashMap<(String, String), Vec<(String, Claimed)>> = HashMap::new();
    for task in statements
        .iter()
        .filter(|task| task.class == Class::Task && task.genre != Genre::Design)
    {
        for key in task
            .cites
            .iter()
            .chain(&task.story)
            .map(|label| folded(label))
            .chain([String::new()])
        {
            tasks
                .entry((task.feature.clone(), key))
                .or_default()
                .push((task.id.clone(), task.claimed));
        }
    }
    let sprints = sources
        .iter()
        .filter(|source| source.document.format == "yaml")
        .flat_map(|source| {
            re!(r"(?m)^ +(\d+)-(\d+)-[^:\n]*: *([a-z-]+)").captures_iter(&source.text)
        });
    let sprint_status = |found: regex::Captures| {
        let claimed = match &found[3] {
            "done" => Claimed::DocumentedComplete,
            "in-progress" | "review" => Claimed::Underway,
            "backlog" | "ready-for-dev" | "drafted" => Claimed::NotStarted,
            _ => Claimed::Unknown,
        };
        (format!("Story {}.{}", &found[1], &found[2]), claimed)
    };
    let stories: HashMap<String, Claimed> = sprints.map(sprint_status).collect();
    let features: HashMap<&String, Claimed> = tasks
        .iter()
        .filter(|((_, key), _)| key.is_empty())
        .filter_map(|((feature, _), all)| Some((feature, progress(all.iter().map(|task| task.1))?)))
        .collect();

    for statement in statements
        .iter_mut()
        .filter(|statement| statement.class == Class::Checkable)
    {
        let own = statement
            .label
            .iter()
            .chain(&statement.story)
            .find_map(|label| tasks.get(&(statement.feature.clone(), folded(label))));
        statement.tasks = own
            .into_iter()
            .flatten()
            .map(|(id, _)| id.clone())
            .collect();
        if statement.claimed == Claimed::NoClaim
            && statement.requirement != Requirement::Rejected
            && !statement.principle
        {
            let of_story = statement
                .story
                .as_ref()
                .and_then(|story| stories.get(story).copied());
            // OpenSpec keeps what is built under specs/, and what is not under changes/.
            let is_live = statement
                .path
                .contains("openspec/specs/")
                .then_some(Claimed::DocumentedComplete);
            let of_feature = features.get(&statement.feature).copied().filter(|_| {
                !statement.feature.is_empty() && statement.genre == Genre::Specification
            });
            statement.claimed = of_story
                .or(own.and_then(|own| progress(own.iter().map(|task| task.1))))
                .or(is_live)
                .or(of_feature)
                .unwrap_or(Claimed::NoClaim);
        }
    }
}
