//! Spec-kit: `specs/001-FEATURE/{spec,plan,tasks}.md`, and `.specify/memory/constitution.md`.
//!
//! A task reads `T001 [P] [US1] Do this`, where `US1` is the specification's `User Story 1`.

use std::collections::HashMap;
use std::ops::Range;

use super::{Conventions, Layout, Status, Topic, Tracked, owned_by};
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::path::DocumentPath;
use crate::audit::words::re;

pub struct SpecKit;

impl Conventions for SpecKit {
    fn layout(&self) -> Layout {
        Layout::SpecKit
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        path.find_folder(".specify/memory/").or_else(|| {
            let numbered = re!(r"(?:^|/)(specs/\d+-[^/]*/?)").captures(path.as_str())?;
            Some(numbered.get(1)?.range())
        })
    }

    /// Its other checklists review the documents, and say nothing of the product.
    fn has_tasks_in(&self, genre: Genre) -> bool {
        genre == Genre::Tasks
    }

    /// A constitution states its principles in headings. Its lists explain them.
    fn lists_principles(&self) -> bool {
        false
    }

    fn genre_by_name(&self, path: &DocumentPath) -> Option<Genre> {
        (path.stem() == "constitution").then_some(Genre::Principles)
    }

    fn heading_topic(&self, title: &str, genre: Genre) -> Option<Topic> {
        // A bracket after the numeral is the template's own blank.
        let article = re!(r"^[IVX]+\. [^\[]");
        if genre == Genre::Principles && article.is_match(title) {
            return Some(Topic::Article);
        }
        (genre.tells_stories() && re!(r"^User Story \d").is_match(title)).then_some(Topic::Journey)
    }

    fn story_of_heading(&self, title: &str) -> Option<String> {
        let story = re!(r"User Story (\d+)").captures(title)?;
        Some(format!("US{}", &story[1]))
    }

    fn story_of_task(&self, task: &str) -> Option<String> {
        Some(re!(r"\[(US\d+)\]").captures(task)?[1].to_owned())
    }

    fn task_label<'t>(&self, task: &'t str) -> Option<&'t str> {
        Some(re!(r"^T\d+[a-z]?\b").find(task)?.as_str())
    }

    fn question_marker(&self) -> Option<&'static str> {
        Some("NEEDS CLARIFICATION")
    }

    fn tracked(&self, documents: &[DocumentText]) -> Vec<Tracked> {
        let own = owned_by(self.layout(), documents);
        let by_path: HashMap<&str, _> = own.map(|it| (&*it.document.path, it)).collect();
        let feature = |tasks: &DocumentText| {
            let folder = tasks.document.path.strip_suffix("/tasks.md")?;
            let status = Status::at_top_of(by_path.get(&*format!("{folder}/spec.md"))?)?;
            let name = format!("feature {}", folder.rsplit('/').next()?);
            Some(Tracked::new(name, status, tasks))
        };
        documents.iter().filter_map(feature).collect()
    }
}
