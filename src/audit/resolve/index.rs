//! The inventory, arranged for looking names up.

use std::collections::{BTreeSet, HashMap, HashSet};

use rustc_hash::FxHashMap;

use super::{Presence, SkipReason};
use crate::audit::inventory::{
    Definition, DefinitionKind, Inventory, Removal, RemovedKind, is_live, is_searchable,
};
use crate::audit::words::folded;
use crate::code::paths::{ends_in, extension_of, name_of};

pub struct NameIndex<'a> {
    inventory: &'a Inventory,
    /// By kind and folded name, under each spelling.
    by_name: FxHashMap<(DefinitionKind, String), Vec<&'a Definition>>,
    by_kind: FxHashMap<DefinitionKind, Vec<&'a Definition>>,
    /// The latest, by what it was and its folded name.
    removed_names: HashMap<(RemovedKind, String), &'a Removal>,
    /// Files and folders, by the last part of their path.
    paths: HashMap<&'a str, Vec<&'a str>>,
    removed_files: HashMap<&'a str, Vec<&'a Removal>>,
    /// For each folded word in the path of a live file, the first such file.
    path_words: FxHashMap<String, &'a str>,
    live_files: HashSet<&'a str>,
    /// Those of the live files.
    extensions: HashSet<&'a str>,
}

impl<'a> NameIndex<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut index = Self {
            inventory,
            by_name: FxHashMap::default(),
            by_kind: FxHashMap::default(),
            removed_names: HashMap::new(),
            paths: HashMap::new(),
            removed_files: HashMap::new(),
            path_words: FxHashMap::default(),
            live_files: HashSet::new(),
            extensions: HashSet::new(),
        };
        for definition in &inventory.definitions {
            index.add_definition(definition);
        }
        for removal in &inventory.removals {
            index.add_removal(removal);
        }
        for path in files_and_folders(inventory) {
            index.paths.entry(name_of(path)).or_default().push(path);
        }
        for file in inventory.files.iter().filter(|file| is_live(file)) {
            index.add_live_file(file);
        }
        index
    }

    fn add_live_file(&mut self, file: &'a str) {
        self.live_files.insert(file);
        self.extensions.insert(extension_of(file));
        // Some frameworks name commands, routes and components after their files.
        for word in file.split(['/', '.']) {
            self.path_words.entry(folded(word)).or_insert(file);
        }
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
        if removal.is_file() {
            let namesakes = self.removed_files.entry(name_of(&removal.name));
            namesakes.or_default().push(removal);
        } else {
            let key = (removal.was, folded(&removal.name));
            self.removed_names.entry(key).or_insert(removal);
        }
    }

    /// The definitions of this name, however it is spelled.
    pub fn named(&self, kind: DefinitionKind, name: &str) -> &[&'a Definition] {
        let found = self.by_name.get(&(kind, folded(name)));
        found.map_or(&[], Vec::as_slice)
    }

    pub(super) fn first_named(&self, kind: DefinitionKind, name: &str) -> Option<&'a Definition> {
        self.named(kind, name).first().copied()
    }

    /// The first definition that is spelled just so.
    pub fn exactly(&self, kind: DefinitionKind, name: &str) -> Option<&'a Definition> {
        let mut namesakes = self.named(kind, name).iter().copied();
        namesakes.find(|found| found.name == name)
    }

    pub fn all(&self, kind: DefinitionKind) -> &[&'a Definition] {
        self.by_kind.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_any(&self, kind: DefinitionKind) -> bool {
        !self.all(kind).is_empty()
    }

    /// The change that took away such a definition.
    pub fn removal(&self, kind: DefinitionKind, name: &str) -> Option<&'a Removal> {
        let key = (RemovedKind::Definition(kind), folded(name));
        self.removed_names.get(&key).copied()
    }

    /// The change that took the last use of this word out of the code.
    pub fn lost_word(&self, name: &str) -> Option<&'a Removal> {
        let key = (RemovedKind::Word, folded(name));
        self.removed_names.get(&key).copied()
    }

    pub(super) fn removed_file(&self, tail: &str) -> Option<&'a Removal> {
        let mut namesakes = self.removed_files.get(name_of(tail))?.iter().copied();
        namesakes.find(|removal| ends_in(&removal.name, tail))
    }

    /// The files and folders whose last part is this.
    pub(super) fn paths_named(&self, name: &str) -> &[&'a str] {
        self.paths.get(name).map_or(&[], Vec::as_slice)
    }

    /// The shortest path that ends in these parts.
    pub fn path(&self, tail: &str) -> Option<&'a str> {
        let namesakes = self.paths_named(name_of(tail)).iter().copied();
        namesakes
            .filter(|path| ends_in(path, tail))
            .min_by_key(|path| path.len())
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    /// A file that has this identifier.
    pub(super) fn file_with_word(&self, word: &str) -> Option<&'a str> {
        Some(&self.inventory.words.spelled_so(word)?.path)
    }

    /// A file in any language that has this name in any spelling, in its text or its path. Live
    /// source comes first.
    pub fn trace(&self, name: &str) -> Option<&'a str> {
        let in_path = self.path_words.get(&folded(name)).copied();
        match self.inventory.words.in_any_spelling(name) {
            Some(in_text) if in_text.is_live || in_path.is_none() => Some(&in_text.path),
            _ => in_path,
        }
    }

    pub fn is_live(&self, file: &str) -> bool {
        self.live_files.contains(file)
    }

    /// The second witness, for a name that has no definition. `None` if there is no sign of it.
    pub(super) fn signs_of(
        &self,
        kind: DefinitionKind,
        name: &str,
    ) -> Result<Option<Presence<'a>>, SkipReason> {
        if !is_searchable(name) {
            return Err(SkipReason::Unsearchable);
        }
        Ok(match (self.trace(name), self.removal(kind, name)) {
            (Some(file), _) if self.is_live(file) => Some(Presence::MentionedIn(file)),
            // A test or a sample may still name what nothing reads any more.
            (_, Some(removal)) => Some(Presence::Removed(removal)),
            (file, None) => file.map(Presence::MentionedIn),
        })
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
