//! Ties requirements to their stories and tasks, and gives them the progress that those claim.

use std::collections::{HashMap, HashSet};

use super::Plan;
use super::document::{DocumentText, Genre};
use super::layouts::{LAYOUTS, Shelf};
use super::statement::{Claimed, Class, Requirement, Statement};
use crate::audit::words::folded_label;

/// Archiving a change copies its requirements into the live specification.
pub fn drop_archived_copies(plan: &mut Plan) {
    let live: HashSet<&str> = plan
        .statements
        .iter()
        .filter(|statement| !statement.archived)
        .map(|statement| statement.text.as_str())
        .collect();
    let mut copies = HashSet::new();
    for statement in &plan.statements {
        if statement.archived
            && statement.class == Class::Checkable
            && live.contains(statement.text.as_str())
        {
            copies.insert(statement.id.clone());
        }
    }
    plan.statements
        .retain(|statement| !copies.contains(&statement.id));
    for journey in &mut plan.journeys {
        journey.steps.retain(|step| !copies.contains(step));
    }
    plan.journeys.retain(|journey| !journey.steps.is_empty());
}

pub fn link(statements: &mut [Statement], documents: &[DocumentText]) {
    let work = Work::gather(statements, documents);
    for statement in statements {
        if statement.class != Class::Checkable {
            continue;
        }
        if let Some(tasks) = work.tasks_for(statement) {
            statement.tasks.clone_from(&tasks.ids);
        }
        // Neither a ban nor a principle is something that gets finished.
        let can_progress = statement.requirement != Requirement::Rejected && !statement.principle;
        if can_progress && statement.claimed == Claimed::NoClaim {
            statement.claimed = work.progress_of(statement).unwrap_or(Claimed::NoClaim);
        }
    }
}

/// What the plan's tasks and status files say.
#[derive(Default)]
struct Work {
    /// By feature, and then by the folded label of the requirement or story that they serve.
    by_label: HashMap<String, HashMap<String, TaskGroup>>,
    by_feature: HashMap<String, TaskGroup>,
    /// By the story's label.
    stories: HashMap<String, Claimed>,
}

#[derive(Default)]
struct TaskGroup {
    ids: Vec<String>,
    progress: Option<Claimed>,
}

impl TaskGroup {
    fn add(&mut self, task: &Statement) {
        self.ids.push(task.id.clone());
        self.progress = match self.progress {
            Some(others) if others != task.claimed => Some(Claimed::Underway),
            _ => Some(task.claimed),
        };
    }
}

impl Work {
    fn gather(statements: &[Statement], documents: &[DocumentText]) -> Self {
        let mut work = Self::default();
        for statement in statements {
            // Nobody goes back to tick the boxes in a design.
            if statement.class == Class::Task && statement.genre != Genre::Design {
                work.add(statement);
            }
        }
        for document in documents {
            for layout in LAYOUTS {
                work.stories.extend(layout.story_progress(document));
            }
        }
        work
    }

    fn add(&mut self, task: &Statement) {
        let whole_feature = self.by_feature.entry(task.feature.clone()).or_default();
        whole_feature.add(task);
        let labelled = self.by_label.entry(task.feature.clone()).or_default();
        for label in task.cites.iter().chain(&task.story) {
            labelled.entry(folded_label(label)).or_default().add(task);
        }
    }

    /// Those that cite it, or else those of its story.
    fn tasks_for(&self, requirement: &Statement) -> Option<&TaskGroup> {
        let labelled = self.by_label.get(&requirement.feature)?;
        let mut labels = requirement.label.iter().chain(&requirement.story);
        labels.find_map(|label| labelled.get(&folded_label(label)))
    }

    /// From the most particular witness that there is.
    fn progress_of(&self, requirement: &Statement) -> Option<Claimed> {
        if let Some(story) = &requirement.story
            && let Some(&progress) = self.stories.get(story)
        {
            return Some(progress);
        }
        if let Some(tasks) = self.tasks_for(requirement) {
            return tasks.progress;
        }
        if requirement.shelf() == Some(Shelf::Built) {
            return Some(Claimed::DocumentedComplete);
        }
        if requirement.feature.is_empty() || requirement.genre != Genre::Specification {
            return None;
        }
        self.by_feature.get(&requirement.feature)?.progress
    }
}
