//! Packages that live code imports, and that no manifest, lock file or setting names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::{is_for_types, is_needed};
use super::packages;
use super::{BrokenReference, Search, Target, indent_of};
use crate::audit::words::{folded, re};
use crate::code::paths::{folder_of, lies_in, name_of, without_extension};
use crate::code::{CodeFile, ImportTarget};
use crate::text::is_listed;

const NODE_LOCKS: &str = "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock";
const PYTHON_LISTS: &str = "pyproject.toml setup.py setup.cfg Pipfile environment.yml \
    environment.yaml Pipfile.lock poetry.lock uv.lock pdm.lock";
/// A module's name may share no more than its start with that of its distribution.
const SHARED_LETTERS: usize = 4;
/// A longer list is a lock file, which has any few letters by chance.
const MAX_HAND_WRITTEN_BYTES: usize = 4000;

/// What the repository says is to be installed.
#[derive(Default)]
struct Installed<'c> {
    /// The folders that have a `package.json`.
    node_projects: Vec<&'c str>,
    /// Each lock file's folder and text.
    node_locks: Vec<(&'c str, String)>,
    python_projects: Vec<&'c str>,
    /// The folded text of each list of Python packages.
    python_lists: Vec<String>,
    /// Every folder and file's stem. An alias or a search path may lead to any of them.
    own_names: FxHashSet<&'c str>,
}

pub(super) fn find(
    search: &Search,
    text_of: &dyn Fn(&str) -> Option<String>,
) -> Vec<BrokenReference> {
    let Some(installed) = Installed::read(search, text_of) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut is_undeclared = FxHashMap::default();
    for (id, file) in search.program.files() {
        let project = search.program.projects.folder_of(file);
        for (import, target) in file.outline.imports.iter().zip(&file.targets) {
            let ImportTarget::Package(name) = target else {
                continue;
            };
            let key = (project, file.language_name(), name);
            let answer = is_undeclared.entry(key);
            if *answer.or_insert_with(|| installed.lacks(search, file, name))
                && !is_for_types(file, import)
                && is_needed(search, id, import)
            {
                let (target, line) = (Target::Package(name.clone()), import.lines.start);
                // One that is imported only when it is needed is often an optional extra.
                let is_central = search.program.is_central(id) && indent_of(file.line(line)) == 0;
                found.push(BrokenReference::new(target, file, line, is_central));
            }
        }
    }
    // If most are undeclared, they are declared somewhere that is not known here.
    let undeclared = is_undeclared.values().filter(|&&it| it).count();
    if undeclared * 2 > is_undeclared.len() {
        found.clear();
    }
    found
}

impl<'c> Installed<'c> {
    /// `None` if a list cannot be read.
    fn read(search: &Search<'c>, text_of: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let mut installed = Self::default();
        for path in &search.code.paths {
            let (folder, name) = (folder_of(path), name_of(path));
            installed
                .own_names
                .extend(without_extension(path).split('/'));
            if path.contains("node_modules/") {
                continue;
            }
            if name == "package.json" {
                installed.node_projects.push(folder);
            } else if is_listed(name, NODE_LOCKS) {
                installed.node_locks.push((folder, text_of(path)?));
            } else if is_listed(name, PYTHON_LISTS) || is_requirements(path) {
                let project = folder.strip_suffix("requirements").unwrap_or(folder);
                installed
                    .python_projects
                    .push(project.trim_end_matches('/'));
                installed.python_lists.push(folded(&text_of(path)?));
            }
        }
        Some(installed)
    }

    fn lacks(&self, search: &Search, file: &CodeFile, name: &str) -> bool {
        let is_around = |folder: &&str| lies_in(&file.path, folder);
        let is_unlisted = if file.is_javascript() {
            self.node_projects.iter().any(is_around) && self.lacks_in_node(search, file, name)
        } else {
            file.language_name() == "python"
                && self.python_projects.iter().any(is_around)
                && self.lacks_in_python(name)
                && !search
                    .supplied
                    .has(&format!("{}/{name}.py", folder_of(&file.path)))
        };
        is_unlisted
            && !self.own_names.contains(name.trim_start_matches('@'))
            && search.supplied.settings_naming(name).is_empty()
    }

    fn lacks_in_node(&self, search: &Search, file: &CodeFile, name: &str) -> bool {
        let is_package_name = re!(r"^(@[a-z0-9][\w.-]*/)?[a-z0-9][a-z0-9._-]*$").is_match(name);
        let scope = packages::scope_or_name(name);
        let is_alias = self.own_names.contains(scope.trim_start_matches('@'))
            || !search
                .supplied
                .settings_naming(&format!("{scope}/*"))
                .is_empty()
            || !search
                .supplied
                .settings_naming(&format!("'{scope}'"))
                .is_empty();
        if !is_package_name || is_alias || packages::comes_with_node(name) {
            return false;
        }
        let mut locks = self.node_locks.iter().collect::<Vec<_>>();
        locks.retain(|(folder, _)| lies_in(&file.path, folder));
        if locks.is_empty() {
            // A package may bring its relatives.
            let relatives = search.supplied.settings_naming(&format!("\"{scope}/"));
            return relatives.is_empty() && !packages::is_often_brought_along(name);
        }
        !locks.iter().any(|(_, text)| text.contains(name))
    }

    fn lacks_in_python(&self, module: &str) -> bool {
        let distribution = packages::distribution_of(module);
        // A module in capitals is mostly a binding, whose distribution has quite another name.
        let is_binding = distribution == module && module.starts_with(char::is_uppercase);
        let name = folded(distribution);
        let start: String = name.chars().take(SHARED_LETTERS).collect();
        let has_it = |list: &String| {
            list.contains(&name) || (list.len() < MAX_HAND_WRITTEN_BYTES && list.contains(&start))
        };
        let is_listed = self.python_lists.iter().any(has_it);
        !packages::comes_with_python(module) && !is_binding && !is_listed
    }
}

fn is_requirements(path: &str) -> bool {
    path.contains("requirements") && (path.ends_with(".txt") || path.ends_with(".in"))
}
