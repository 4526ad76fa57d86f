//! Which of the product's code can run without its tests.
//!
//! A file is loaded if it is an entry point or a loaded file imports it. A definition is live if
//! its file is loaded and live code uses its name. Wherever that cannot be known, code counts as
//! live, so what is called unreachable here is so for certain or nearly.

mod conventions;
mod entries;
mod mentions;
mod projects;
mod spread;
mod starts;
#[cfg(test)]
mod tests;
mod units;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use self::entries::Entry;
pub use self::projects::Projects;
use self::spread::Spread;
use self::units::Units;
use super::{CodeFile, Codebase, FileClass, FileId, ImportTarget};

/// With more of a project's lines dead, it is entered in a way that is not known here.
const MAX_DEAD_PERCENT: usize = 45;
/// Where plans keep sketches of code, and reports that name every file.
const PLAN_FOLDERS: [&str; 7] = [
    "specs",
    "openspec",
    "docs",
    "doc",
    "plans",
    "backlog",
    "_bmad-output",
];
/// The hidden folders whose files run or build the product.
const WORKING_DOT_FOLDERS: [&str; 6] = [
    ".github",
    ".gitlab",
    ".circleci",
    ".ci",
    ".husky",
    ".server",
];

/// What is live, for each file of a [`Codebase`].
pub struct Reach {
    files: Vec<FileReach>,
}

#[derive(Default)]
struct FileReach {
    /// False for tests, examples, libraries, and projects whose entry points are not known.
    is_judged: bool,
    is_loaded: bool,
    /// By line, from 1.
    live_lines: Vec<bool>,
    dead_definitions: Vec<bool>,
    /// The definitions that are dead in their own right, and not for lying in one that is.
    outermost_dead: Vec<usize>,
}

impl Reach {
    pub fn of(code: &Codebase) -> Self {
        let files = code.files.par_iter().zip(may_be_loaded(code));
        let units: Vec<Units> = files
            .map(|(file, may_load)| Units::of(file, may_load))
            .collect();
        let projects = Projects::of(code);
        let mut spread = Spread::new(code, &units);
        let mut is_judged: Vec<bool> = code.files.iter().map(is_shipped_source).collect();
        for (id, file) in code.files.iter().enumerate() {
            if !is_shipped(file) {
                continue;
            }
            if projects.is_library(file) {
                is_judged[id] = false;
                spread.enter(id, Entry::Open);
            } else if let Some(entry) = entries::entry_of(file, &units[id], &projects) {
                spread.enter(id, entry);
            }
        }
        for id in files_of_unknown_projects(code, &projects, &units, &spread) {
            is_judged[id] = false;
            spread.enter(id, Entry::Open);
        }
        let of_file = |id: FileId| FileReach::new(id, is_judged[id], &units[id], &spread);
        Self {
            files: (0..code.files.len()).map(of_file).collect(),
        }
    }

    /// Whether an answer about this file means something. In any other, all of the product counts
    /// as live.
    pub fn is_judged(&self, file: FileId) -> bool {
        self.files[file].is_judged
    }

    pub fn is_loaded(&self, file: FileId) -> bool {
        self.files[file].is_loaded
    }

    /// Whether the product can run this line. No line of a test or an example is live.
    pub fn is_live(&self, file: FileId, line: u32) -> bool {
        let lines = &self.files[file].live_lines;
        lines.get(line as usize).is_some_and(|&is_live| is_live)
    }

    /// `definition` is its place in the file's outline.
    pub fn is_unreachable(&self, file: FileId, definition: usize) -> bool {
        let file = &self.files[file];
        file.is_judged && file.dead_definitions[definition]
    }

    /// The places in the outline of the dead functions and types that lie in nothing dead.
    pub fn outermost_dead(&self, file: FileId) -> &[usize] {
        &self.files[file].outermost_dead
    }
}

impl FileReach {
    fn new(id: FileId, is_judged: bool, units: &Units, spread: &Spread) -> Self {
        let is_live = |unit: &usize| spread.is_live(id, *unit);
        let is_dead = |unit: &usize| !is_live(unit) && !units.list[*unit].serves_tests();
        let mut outermost_dead = Vec::new();
        for (index, unit) in units.list.iter().enumerate() {
            let has_dead_owner = unit.owner.is_some_and(|it| !spread.has_live_type(id, it));
            if is_judged && is_dead(&index) && !has_dead_owner {
                outermost_dead.extend(unit.definition);
            }
        }
        Self {
            is_judged,
            is_loaded: spread.is_loaded(id),
            live_lines: units.of_line.iter().map(is_live).collect(),
            dead_definitions: units.of_definition.iter().map(is_dead).collect(),
            outermost_dead,
        }
    }
}

/// Whether the file is part of the product, or of how that is built and run.
fn is_shipped(file: &CodeFile) -> bool {
    let top = file.path.split_once('/').map_or("", |(top, _)| top);
    let is_hidden = top.starts_with('.') && !WORKING_DOT_FOLDERS.contains(&top);
    file.class == FileClass::Product
        && !file.is_never_compiled
        && !is_hidden
        && !PLAN_FOLDERS.contains(&top)
        && !file.path.contains(".stories.")
}

/// For each file, whether it is shipped or imported. No other is ever loaded, so what those use
/// need not be worked out.
fn may_be_loaded(code: &Codebase) -> Vec<bool> {
    let mut may_be_loaded: Vec<bool> = code.files.iter().map(is_shipped).collect();
    for target in code.files.iter().flat_map(|file| &file.targets) {
        if let ImportTarget::Local(imported) = target {
            for &id in imported {
                may_be_loaded[id] = true;
            }
        }
    }
    may_be_loaded
}

fn is_shipped_source(file: &CodeFile) -> bool {
    let is_left_out = file.is_never_compiled && file.class == FileClass::Product;
    file.language.is_some() && (is_shipped(file) || is_left_out)
}

/// The source of each project and language in which too much is dead to be believed.
fn files_of_unknown_projects(
    code: &Codebase,
    projects: &Projects,
    units: &[Units],
    spread: &Spread,
) -> Vec<FileId> {
    let mut groups: FxHashMap<_, Vec<FileId>> = FxHashMap::default();
    for (id, file) in code.files.iter().enumerate() {
        if file.language.is_some() && is_shipped(file) {
            let key = (projects.folder_of(file), starts::family_of(file));
            groups.entry(key).or_default().push(id);
        }
    }
    let mut unknown = Vec::new();
    for ids in groups.into_values() {
        let (mut lines, mut dead) = (0, 0);
        for &id in &ids {
            for &unit in &units[id].of_line {
                if !units[id].list[unit].serves_tests() {
                    lines += 1;
                    dead += usize::from(!spread.is_live(id, unit));
                }
            }
        }
        if dead * 100 > lines * MAX_DEAD_PERCENT {
            unknown.extend(ids);
        }
    }
    unknown
}
