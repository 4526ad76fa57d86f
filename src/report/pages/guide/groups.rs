//! Statements by folder, story and journey, each with its totals.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::audited::{Audited, Row};
use super::words;
use crate::audit::plan::{Class, Journey, Statement};
use crate::audit::{Conclusion, Finding, Tally, stable_id};
use crate::report::pages::parts::{Badge, Totals};

pub struct Groups<'r> {
    /// Each with its stories.
    pub folders: Vec<(Group<'r>, Vec<Group<'r>>)>,
    pub journeys: Vec<(&'r Journey, Group<'r>)>,
    /// The ids of the groups that each statement is in, by its id.
    memberships: HashMap<&'r str, String>,
}

pub struct Group<'r> {
    pub id: String,
    pub title: String,
    rows: Vec<&'r Row<'r>>,
    pub tally: Tally,
}

impl<'r> Groups<'r> {
    pub fn of(audited: &'r Audited<'r>) -> Self {
        let mut journeys = Vec::new();
        for journey in &audited.registry.plan.journeys {
            let rows = with_tasks(audited, audited.rows_of(&journey.steps));
            journeys.push((
                journey,
                Group::new(&journey.id, journey.title.clone(), rows),
            ));
        }
        let mut by_folder: BTreeMap<(FolderKind, &str), Vec<&Row>> = BTreeMap::new();
        for row in &audited.rows {
            by_folder
                .entry(folder_of(row.statement))
                .or_default()
                .push(row);
        }
        let mut stories = stories(audited);
        let mut folders = Vec::new();
        for (key @ (_, name), rows) in by_folder {
            let own = stories.remove(&key).unwrap_or_default();
            folders.push((Group::new(name, name.to_owned(), rows), own));
        }

        let mut memberships: HashMap<&str, String> = HashMap::new();
        let of_folders = folders.iter().flat_map(|(it, own)| own.iter().chain([it]));
        for group in of_folders.chain(journeys.iter().map(|(_, group)| group)) {
            for row in &group.rows {
                let ids = memberships.entry(&row.statement.id).or_default();
                ids.push_str(&group.id);
                ids.push(' ');
            }
        }
        Self {
            folders,
            journeys,
            memberships,
        }
    }

    pub fn ids_of(&self, statement: &Statement) -> &str {
        let ids = self.memberships.get(statement.id.as_str());
        ids.map_or("", |ids| ids.trim_end())
    }
}

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum FolderKind {
    Feature,
    Document,
    Archive,
}

/// Its feature's folder, or else its document.
fn folder_of(statement: &Statement) -> (FolderKind, &str) {
    let (kind, name) = match statement.feature.as_str() {
        "" => (FolderKind::Document, statement.path.as_str()),
        feature => (FolderKind::Feature, feature),
    };
    if statement.archived {
        return (FolderKind::Archive, name);
    }
    (kind, name)
}

/// Each under the folder that first tells it. Its tasks may be in another document.
fn stories<'r>(audited: &'r Audited<'r>) -> HashMap<(FolderKind, &'r str), Vec<Group<'r>>> {
    let story_of = |row: &Row<'r>| Some((&row.statement.feature, row.statement.story.as_ref()?));
    let mut titles = HashMap::new();
    for journey in &audited.registry.plan.journeys {
        let steps = audited.rows_of(&journey.steps);
        if let Some(story) = steps.into_iter().find_map(story_of) {
            titles.entry(story).or_insert(&journey.title);
        }
    }
    let mut order = Vec::new();
    let mut members: HashMap<_, Vec<&Row>> = HashMap::new();
    for row in &audited.rows {
        if let Some(story) = story_of(row) {
            let own = members.entry(story).or_default();
            order.extend(own.is_empty().then_some(story));
            own.push(row);
        }
    }
    let mut stories: HashMap<_, Vec<Group>> = HashMap::new();
    for story @ (feature, label) in order {
        let rows = with_tasks(audited, members.remove(&story).unwrap_or_default());
        let title = match titles.get(&story) {
            Some(title) => (*title).clone(),
            None => format!("Story {label}"),
        };
        let own = stories.entry(folder_of(rows[0].statement)).or_default();
        own.push(Group::new(&format!("{feature}#{label}"), title, rows));
    }
    stories
}

/// A promise is no further along than the tasks that carry it out.
fn with_tasks<'r>(audited: &'r Audited<'r>, mut rows: Vec<&'r Row<'r>>) -> Vec<&'r Row<'r>> {
    let tasks = rows
        .iter()
        .flat_map(|row| audited.rows_of(&row.statement.tasks));
    rows.extend(tasks.collect::<Vec<_>>());
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(&row.statement.id));
    rows
}

impl<'r> Group<'r> {
    fn new(name: &str, title: String, rows: Vec<&'r Row<'r>>) -> Self {
        Self {
            id: stable_id("G", &[name]),
            title,
            tally: rows.iter().map(|row| row.conclusion).collect(),
            rows,
        }
    }

    pub fn badge(&self) -> Badge {
        words::of_whole(&self.tally)
    }

    pub fn totals(&self) -> Totals {
        words::totals(&self.tally, self.id.clone())
    }

    /// Those that are contradicted come first.
    pub fn tasks(&self) -> Vec<&'r Row<'r>> {
        let mut tasks = self.rows.clone();
        tasks.retain(|row| row.statement.class == Class::Task);
        tasks.sort_by_key(|row| row.conclusion != Conclusion::Contradicted);
        tasks
    }

    /// The most severe first.
    pub fn findings(&self) -> Vec<&'r Finding> {
        let mut seen = HashSet::new();
        let all = self
            .rows
            .iter()
            .flat_map(|row| row.findings.iter().copied());
        let mut findings: Vec<&Finding> = all.filter(|it| seen.insert(&it.id)).collect();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}
