//! No tool: the names that projects give their READMEs, guides, roadmaps and specifications.

use std::ops::Range;

use super::{Conventions, Layout};
use crate::audit::plan::document::Genre;
use crate::audit::plan::formats::{DocumentFormat, MAN};
use crate::audit::plan::path::DocumentPath;
use crate::audit::words::re;

const TASK_LIST_NAMES: [&str; 4] = ["tasks", "todo", "roadmap", "backlog"];
const PLAN_NAMES: [&str; 7] = [
    "plan",
    "spec",
    "specification",
    "requirements",
    "prd",
    "design",
    "architecture",
];
const PLAN_FOLDERS: [&str; 5] = ["specs/", "plans/", "requirements/", "prd/", "epics/"];

pub struct Plain;

impl Conventions for Plain {
    fn layout(&self) -> Layout {
        Layout::Plain
    }

    /// Such a document is at home wherever it lies, and has no folder of its own.
    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        let end = path.folder().len();
        Some(end..end)
    }

    fn includes(&self, path: &DocumentPath) -> bool {
        is_named_like_a_plan(path) || is_named_like_a_guide(path)
    }

    fn fallback_genre(&self, path: &DocumentPath, may_be_guide: bool) -> Genre {
        if re!(r"design|architecture|proposal|rfc|research").is_match(path.as_str()) {
            Genre::Design
        } else if may_be_guide && is_named_like_a_guide(path) && !is_named_like_a_plan(path) {
            Genre::Guide
        } else {
            Genre::Specification
        }
    }

    fn genre_by_name(&self, path: &DocumentPath) -> Option<Genre> {
        let stem = path.stem();
        if TASK_LIST_NAMES.contains(&stem) {
            return Some(Genre::Tasks);
        }
        // These are about a specification, and often named after it.
        let is_review = stem.contains("report") || path.is_within("checklists/");
        let is_specification = re!(r"spec|requirements|prd|epics").is_match(stem);
        (is_specification && !is_review).then_some(Genre::Specification)
    }

    /// The tools that have a folder for each feature all keep it here too.
    fn feature_folder<'p>(&self, path: &'p str) -> Option<&'p str> {
        Some(re!(r"^(.*/)?specs/[^/]+/").find(path)?.as_str())
    }

    /// An outline's number, such as `2.1`.
    fn task_label<'t>(&self, task: &'t str) -> Option<&'t str> {
        Some(re!(r"^\d+(\.\d+)*\b").find(task)?.as_str())
    }
}

pub fn is_named_like_a_plan(path: &DocumentPath) -> bool {
    TASK_LIST_NAMES.contains(&path.stem())
        || PLAN_NAMES.contains(&path.stem())
        || PLAN_FOLDERS.iter().any(|folder| path.is_within(folder))
}

fn is_named_like_a_guide(path: &DocumentPath) -> bool {
    let name = re!(concat!(
        r"^(readme|guide|faq|usage|manual|install|contributing",
        r"|quick.?start|getting.?started)$",
    ));
    // The letters in front allow for `userguide/` and `apidocs/`.
    let folder = re!(concat!(
        r"(^|/)([a-z]*(docs?|documentation|manual|guides?)",
        r"|man(\d|pages)?|modules/[^/]+/pages|src/site)/",
    ));
    let is_manual_page = DocumentFormat::for_extension(path.extension()).name == MAN.name;
    name.is_match(path.stem()) || folder.is_match(path.as_str()) || is_manual_page
}
