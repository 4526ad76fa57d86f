//! The inventory, arranged for looking names up.

use std::collections::{BTreeSet, HashMap};

use super::path::{ends_in, file_name};
use crate::audit::inventory::{Definition, DefinitionKind, Inventory, Removal};
use crate::audit::words::folded;

pub struct NameIndex<'a> {
    inventory: &'a Inventory,
    /// By kind and folded name, under each spelling.
    by_name: HashMap<(DefinitionKind, String), Vec<&'a Definition>>,
    by_kind: HashMap<DefinitionKind, Vec<&'a Definition>>,
    removed_names: HashMap<&'a str, Vec<&'a Removal>>,
    /// Files and folders, by the last part of their path.
    paths: HashMap<&'a str, Vec<&'a str>>,
    removed_files: HashMap<&'a str, Vec<&'a Removal>>,
    /// For each folded identifier, one file that has it.
    folded_words: HashMap<String, &'a str>,
}

impl<'a> NameIndex<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut index = Self {
            inventory,
            by_name: HashMap::new(),
            by_kind: HashMap::new(),
            removed_names: HashMap::new(),
            paths: HashMap::new(),
            removed_files: HashMap::new(),
            folded_words: HashMap::with_capacity(inventory.words.len()),
        };
        for definition in &inventory.definitions {
            index.add_definition(definition);
        }
        for removal in &inventory.removals {
            index.add_removal(removal);
        }
        for path in files_and_folders(inventory) {
            index.paths.entry(file_name(path)).or_default().push(path);
        }
        for (word, file) in &inventory.words {
            index.folded_words.insert(folded(word), file);
        }
        index
    }

    fn add_definition(&mut self, definition: &'a Definition) {
        let kind = definition.kind;
        self.by_kind.entry(kind).or_default().push(definition);
        for name in std::iter::once(&definition.name).chain(&definition.spellings) {
            let namesakes = self.by_name.entry((kind, folded(name))).or_default();
            namesakes.push(definition);
        }
    }

    fn add_removal(&mut self, removal: &'a Removal) {
        let namesakes = if removal.is_file() {
            self.removed_files.entry(file_name(&removal.name))
        } else {
            self.removed_names.entry(&removal.name)
        };
        namesakes.or_default().push(removal);
    }

    /// The definitions of this name, however it is spelled.
    pub(super) fn named(&self, kind: DefinitionKind, name: &str) -> &[&'a Definition] {
        let found = self.by_name.get(&(kind, folded(name)));
        found.map_or(&[], Vec::as_slice)
    }

    pub(super) fn first_named(&self, kind: DefinitionKind, name: &str) -> Option<&'a Definition> {
        self.named(kind, name).first().copied()
    }

    /// The first definition that is spelled just so.
    pub(super) fn exactly(&self, kind: DefinitionKind, name: &str) -> Option<&'a Definition> {
        let mut namesakes = self.named(kind, name).iter().copied();
        namesakes.find(|found| found.name == name)
    }

    pub(super) fn all(&self, kind: DefinitionKind) -> &[&'a Definition] {
        self.by_kind.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_any(&self, kind: DefinitionKind) -> bool {
        !self.all(kind).is_empty()
    }

    pub(super) fn removals(&self, name: &str) -> impl Iterator<Item = &'a Removal> {
        self.removed_names.get(name).into_iter().flatten().copied()
    }

    pub(super) fn removal(&self, name: &str) -> Option<&'a Removal> {
        self.removals(name).next()
    }

    pub(super) fn removed_file(&self, tail: &str) -> Option<&'a Removal> {
        let mut namesakes = self.removed_files.get(file_name(tail))?.iter().copied();
        namesakes.find(|removal| ends_in(&removal.name, tail))
    }

    /// The files and folders whose last part is this.
    pub(super) fn paths_named(&self, name: &str) -> &[&'a str] {
        self.paths.get(name).map_or(&[], Vec::as_slice)
    }

    /// The shortest path that ends in these parts.
    pub(super) fn path(&self, tail: &str) -> Option<&'a str> {
        let namesakes = self.paths_named(file_name(tail)).iter().copied();
        namesakes
            .filter(|path| ends_in(path, tail))
            .min_by_key(|path| path.len())
    }

    /// A file that has this identifier.
    pub(super) fn file_with_word(&self, word: &str) -> Option<&'a str> {
        self.inventory.words.get(word).map(String::as_str)
    }

    pub(super) fn file_with_any_spelling(&self, word: &str) -> Option<&'a str> {
        self.file_with_word(word)
            .or_else(|| self.folded_words.get(&folded(word)).copied())
    }

    /// A file that has this as a whole string literal.
    pub(super) fn file_with_literal(&self, text: &str) -> Option<&'a str> {
        self.inventory.literals.get(text).map(String::as_str)
    }
}

fn files_and_folders(inventory: &Inventory) -> BTreeSet<&str> {
    let mut paths = Vec::new();
    for file in &inventory.files {
        paths.extend(file.match_indices('/').map(|(slash, _)| &file[..slash]));
        paths.push(file);
    }
    paths.into_iter().collect()
}
