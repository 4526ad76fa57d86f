//! A test's class, and the classes that inherit it.

use std::collections::HashMap;

use super::Home;
use crate::code::paths::{name_of, without_extension};
use crate::suite::sources::Sources;
use crate::suite::test::Test;
use crate::syntax::{Definition, Import, Outline, SymbolKind};

struct Class<'s> {
    file: &'s str,
    outline: &'s Outline,
    definition: &'s Definition,
}

/// Classes are known by their positions.
struct Hierarchy<'s> {
    classes: Vec<Class<'s>>,
    by_name: HashMap<&'s str, Vec<usize>>,
    subclasses: HashMap<usize, Vec<usize>>,
}

/// The tests are all of one runner's.
pub fn find(tests: &mut [&mut Test], sources: &Sources) {
    let Some(runner) = tests.first().map(|test| test.runner) else {
        return;
    };
    let hierarchy = Hierarchy::of(sources, |path| runner.covers(path));
    for test in tests {
        let mut homes = vec![own(test)];
        homes.extend(hierarchy.heirs(test).into_iter().map(Class::home));
        test.homes = homes;
    }
}

/// Where the test is declared.
pub fn own(test: &Test) -> Home {
    Home::new(&test.file, [test.package(), test.outer_names()].concat())
}

impl<'s> Hierarchy<'s> {
    fn of(sources: &'s Sources, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut classes = Vec::new();
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (file, outline) in sources.searched.iter().filter(|(file, _)| is_wanted(file)) {
            let definitions = outline.definitions.iter();
            for definition in definitions.filter(|found| found.kind == SymbolKind::Type) {
                let namesakes = by_name.entry(definition.name()).or_default();
                namesakes.push(classes.len());
                classes.push(Class {
                    file,
                    outline,
                    definition,
                });
            }
        }
        let mut hierarchy = Self {
            classes,
            by_name,
            subclasses: HashMap::new(),
        };
        for (child, class) in hierarchy.classes.iter().enumerate() {
            for name in &class.definition.supertypes {
                if let Some(parent) = hierarchy.parent_named(class.unaliased(name), child) {
                    hierarchy.subclasses.entry(parent).or_default().push(child);
                }
            }
        }
        hierarchy
    }

    /// `None` unless one class alone can be meant.
    fn parent_named(&self, name: &str, child: usize) -> Option<usize> {
        let mut found = self.by_name.get(name)?.clone();
        found.retain(|&other| other != child);
        let child = &self.classes[child];
        // As languages look a name up: in the file, then among its imports, then in its package.
        for is_near in [Class::shares_file, Class::imports, Class::shares_package] {
            if found.iter().any(|&at| is_near(child, &self.classes[at])) {
                found.retain(|&at| is_near(child, &self.classes[at]));
                break;
            }
        }
        (found.len() == 1).then(|| found[0])
    }

    /// The classes below the test's own that have not overridden it.
    fn heirs(&self, test: &Test) -> Vec<&Class<'s>> {
        let class_name = test.outer_names().last().map_or("", String::as_str);
        let mut pending = self.by_name.get(class_name).cloned().unwrap_or_default();
        pending.retain(|&at| {
            let class = &self.classes[at];
            class.file == test.file && class.definition.path == test.outer_names()
        });
        let mut heirs = Vec::new();
        while let Some(parent) = pending.pop() {
            for &child in self.subclasses.get(&parent).into_iter().flatten() {
                if !heirs.contains(&child) && !self.classes[child].defines(test.own_name()) {
                    heirs.push(child);
                    pending.push(child);
                }
            }
        }
        heirs.into_iter().map(|at| &self.classes[at]).collect()
    }
}

impl Class<'_> {
    /// What a name that its file imports is called where it is defined.
    fn unaliased<'n>(&'n self, name: &'n str) -> &'n str {
        let mut bindings = self.outline.imports.iter().flat_map(|it| &it.bindings);
        let binding = bindings.find(|binding| binding.local == name);
        binding.map_or(name, |binding| &binding.name)
    }

    fn shares_file(&self, other: &Self) -> bool {
        self.file == other.file
    }

    fn shares_package(&self, other: &Self) -> bool {
        !self.outline.package.is_empty() && self.outline.package == other.outline.package
    }

    fn imports(&self, other: &Self) -> bool {
        let module = [without_extension(name_of(other.file)).to_owned()];
        let place = match &other.outline.package[..] {
            [] => &module[..],
            package => package,
        };
        let names_it = |import: &Import| place.iter().all(|name| import.names.contains(name));
        self.outline.imports.iter().any(names_it)
    }

    fn defines(&self, name: &str) -> bool {
        let mut members = self.outline.definitions.iter();
        members.any(|member| member.name() == name && member.owners() == self.definition.path)
    }

    fn home(&self) -> Home {
        let names = [&self.outline.package[..], &self.definition.path].concat();
        Home::new(self.file, names)
    }
}
