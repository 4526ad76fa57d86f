//! Reads checklists.

use super::details::{self, OpenTask};
use super::waivers::Waiver;
use super::{DocumentReader, labels};
use crate::audit::plan::blocks::Block;
use crate::audit::plan::document::Genre;
use crate::audit::plan::layouts::{self, Topic};
use crate::audit::plan::names::{self, Named, Role};
use crate::audit::plan::statement::{Claimed, Class, Requirement};
use crate::audit::words::re;

/// How the names of the files start in which a tick or struck text means "done".
const INFORMAL_LISTS: [&str; 4] = ["readme", "todo", "roadmap", "backlog"];

/// A list item that has a checkbox, or something in its place.
pub struct Checkbox<'b> {
    /// What follows the box.
    text: &'b str,
    claimed: Claimed,
    is_optional: bool,
}

impl<'b> Checkbox<'b> {
    /// `[x]`, or `[ ]*` for an optional task.
    fn typed(item: &'b str) -> Option<Self> {
        let (whole, [mark, star]) = re!(r"^\[([ xX~?-])\](\*?)(?: |$)")
            .captures(item)?
            .extract();
        let claimed = match mark {
            " " => Claimed::NotStarted,
            "~" | "-" => Claimed::Underway,
            "?" => Claimed::Unknown,
            _ => Claimed::DocumentedComplete,
        };
        Some(Self {
            is_optional: !star.is_empty(),
            ..Self::new(&item[whole.len()..], claimed)
        })
    }

    /// `☐` or `☒`.
    fn drawn(item: &'b str) -> Option<Self> {
        match item.strip_prefix('☐') {
            Some(text) => Some(Self::after_symbol(text, Claimed::NotStarted)),
            None => Self::done_by(item, &['☒']),
        }
    }

    /// A tick, or text that is struck out. In most documents these are decoration.
    fn informal(item: &'b str) -> Option<Self> {
        if let Some(struck) = item.strip_prefix("~~") {
            let (text, _) = struck.rsplit_once("~~")?;
            return Some(Self::new(text, Claimed::DocumentedComplete));
        }
        Self::done_by(item, &['✅', '✔', '☑'])
    }

    fn requirement(&self) -> Requirement {
        if self.is_optional {
            Requirement::Optional
        } else {
            Requirement::Required
        }
    }

    fn done_by(item: &'b str, symbols: &[char]) -> Option<Self> {
        let text = item.strip_prefix(symbols)?;
        Some(Self::after_symbol(text, Claimed::DocumentedComplete))
    }

    fn after_symbol(text: &'b str, claimed: Claimed) -> Self {
        // This invisible character asks for the symbol to be shown as an emoji.
        Self::new(text.trim_start_matches('\u{FE0F}'), claimed)
    }

    fn new(text: &'b str, claimed: Claimed) -> Self {
        Self {
            text: text.trim(),
            claimed,
            is_optional: false,
        }
    }
}

impl DocumentReader<'_> {
    pub(super) fn checkbox_of<'b>(&self, block: &'b Block) -> Option<Checkbox<'b>> {
        if block.depth() == 0 {
            return None;
        }
        let item = &block.text;
        if let Some(checkbox) = Checkbox::typed(item).or_else(|| Checkbox::drawn(item)) {
            return Some(checkbox);
        }
        let name = self.path.name();
        Checkbox::informal(item)
            .filter(|_| INFORMAL_LISTS.iter().any(|start| name.starts_with(start)))
    }

    pub(super) fn read_task(&mut self, checkbox: &Checkbox, block: &Block) {
        if !self.has_tasks() {
            return;
        }
        let class = if self.sections.any_is(Topic::Criteria) {
            Class::Checkable
        } else {
            Class::Task
        };
        let text = checkbox.text;
        let open = self.open_task(text, block);
        let names = self.names_in_task(text);
        self.open_tasks.push(open);
        let requirement = checkbox.requirement();
        let task = self.add_naming(text, block.lines, requirement, names);
        task.class = class;
        task.claimed = checkbox.claimed;
        task.principle = false;
        task.label = layouts::ask(|layout| layout.task_label(text)).map(String::from);
        task.cites = labels::cited_in(text);
        if let Some(story) = layouts::ask(|layout| layout.story_of_task(text)) {
            task.story = Some(story);
        }
        // A roadmap's ticked items have stopped being future.
        if task.requirement == Requirement::Deferred && task.is_ticked() {
            task.requirement = requirement;
        }
        if let Some(waiver) = open.waiver {
            waiver.apply_to(task);
        }
    }

    fn open_task(&self, text: &str, block: &Block) -> OpenTask {
        let inherited = self.open_tasks.last().and_then(|parent| parent.waiver);
        let is_put_off = self.sections.put_work_off().then_some(Waiver::Deferred);
        OpenTask {
            depth: block.depth(),
            index: self.plan.statements.len(),
            gives_up: details::gives_up(text),
            waiver: Waiver::of_task(text)
                .or(inherited)
                .or(is_put_off)
                .or(self.remarked_waiver()),
            earlier_names: 0,
        }
    }

    fn names_in_task(&self, text: &str) -> Vec<Named> {
        let mut names = names::in_task(text);
        self.situate_in_task(&mut names);
        if let Some(parent) = self.open_tasks.last() {
            parent.pass_down(text, &mut names);
        }
        if self.sections.list_deletions() && names::instruction(text).starts_with('`') {
            names::recast(&mut names, Role::Outgoing);
        }
        names
    }

    /// Whether this document's checkboxes stand for work on the product.
    fn has_tasks(&self) -> bool {
        let genre = self.document.genre;
        // Contributors go through these lists anew for each change.
        let is_routine = genre != Genre::Tasks && self.path.as_str().contains("contributing");
        self.layout.has_tasks_in(genre) && !is_routine
    }
}
