//! Reads the bullets and lines under a task, which are part of what it promises.

use super::waivers::Waiver;
use super::{DocumentReader, labels};
use crate::audit::plan::blocks::Block;
use crate::audit::plan::names::{self, Named, Role};
use crate::audit::words::re;

/// Far more than any task has. Each further name is compared with all of these.
const MAX_NAMES: usize = 200;

/// A task, or a bullet under one, that more may follow under.
#[derive(Clone, Copy)]
pub struct OpenTask {
    pub depth: usize,
    /// Of the task, among the document's statements.
    pub index: usize,
    /// It deletes or replaces what is listed under it.
    pub gives_up: bool,
    pub waiver: Option<Waiver>,
    /// How many names the task had before its latest detail.
    pub earlier_names: usize,
}

impl OpenTask {
    /// Gives the names in a line under it the role that it implies.
    pub fn pass_down(&self, line: &str, names: &mut [Named]) {
        if self.waiver.is_some() {
            names::recast(names, Role::Waived);
        } else if self.gives_up && !names::asks_to_build(line) {
            names::recast(names, Role::Outgoing);
        }
    }
}

/// Whether the line deletes or replaces what it goes on to list.
pub fn gives_up(line: &str) -> bool {
    let heads_a_list = re!(r"(?i)^(files? )?(to (delete|remove)|deleted|removed)( files)?:");
    names::asks_to_delete(line) || names::asks_to_replace(line) || heads_a_list.is_match(line)
}

impl DocumentReader<'_> {
    pub(super) fn read_detail(&mut self, mut parent: OpenTask, block: &Block) {
        let detail = without_italics(&block.text);
        let mut names = names_in(detail);
        self.situate_in_task(&mut names);
        parent.pass_down(detail, &mut names);

        let task = &mut self.plan.statements[parent.index];
        if deletes_the_file_above(detail) {
            names::recast(&mut task.names[parent.earlier_names..], Role::Outgoing);
        }
        parent.earlier_names = task.names.len();
        for named in names {
            if task.names.len() < MAX_NAMES && !task.names.iter().any(|it| it.name == named.name) {
                task.names.push(named);
            }
        }
        task.cites.extend(labels::cited_in(detail));
        task.details.push(detail.into());
        if let Some(waiver) = Waiver::at_start(detail) {
            waiver.apply_to(task);
            parent.waiver = Some(waiver);
        }

        self.open_tasks.pop();
        self.open_tasks.push(parent);
        if block.depth() > parent.depth {
            self.open_tasks.push(OpenTask {
                depth: block.depth(),
                gives_up: parent.gives_up || gives_up(detail),
                waiver: parent.waiver.or_else(|| Waiver::of_task(detail)),
                ..parent
            });
        }
    }
}

/// Kiro writes `_Files: a.ts, b.ts_`.
fn without_italics(text: &str) -> &str {
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark);
    inside('_').or_else(|| inside('*')).unwrap_or(text)
}

fn names_in(detail: &str) -> Vec<Named> {
    let aside = re!(concat!(
        r"(?i)^(notes?|leverage|references?|source|see( also)?|examples?|prompt|effort|risks?",
        r"|dependencies|depends on|context|rationale|why|before|current):",
    ));
    let mut names = names::in_task(detail);
    if Waiver::of_task(detail).is_some() {
        names::recast(&mut names, Role::Waived);
    } else if aside.is_match(detail) {
        names::recast(&mut names, Role::Tentative);
    } else if gives_up(detail) && !names::asks_to_replace(detail) {
        // A bullet is too small a part of the plan to rule anything out.
        names::recast(&mut names, Role::Outgoing);
    } else if !names::asks_to_build(detail) {
        // Bullets open with fields, values and examples too.
        for named in names.iter_mut().filter(|it| it.role == Role::Subject) {
            named.role = Role::Mentioned;
        }
    }
    names
}

/// As in "File: `a.ts`", and then "Action: Delete the entire file".
fn deletes_the_file_above(detail: &str) -> bool {
    let deletion = re!(concat!(
        r"(?i)^(delete|remove|rename|move)",
        r"( (the |this )?(entire |whole )?(file|folder|directory|it|entirely|to)\b|\.?$)",
    ));
    deletion.is_match(names::instruction(detail))
}
