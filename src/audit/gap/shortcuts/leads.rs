//! The shortcuts that a line of the plan may be about.

use std::collections::{BTreeSet, HashMap};

use aho_corasick::AhoCorasick;

use super::MIN_SHARED_WORDS;
use super::wording::{rules_out_fakes, telling_stems};
use crate::audit::gap::named_paths;
use crate::audit::gap::promises::{identifiers_in, names_in, runs_of_words};
use crate::audit::inventory::{Inventory, Shortcut};
use crate::audit::plan::{Class, Name, Statement};
use crate::audit::words::{folded, stems};
use crate::code::paths::{ends_in, folder_of, name_of, without_extension};

/// How a line leads to a function, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// It names a file that calls the function, or a missing file beside the function's own. Or it
    /// has all the words of the function's name.
    Indirect,
    /// It is a bullet of a task that names the function or its home.
    Heading,
    /// It names the function's file or type, or spells its name in plain words.
    Home,
    Function,
}

/// The shortcuts by each way of naming them.
pub struct Index<'a> {
    inventory: &'a Inventory,
    by_function: HashMap<&'a str, Vec<&'a Shortcut>>,
    /// The keys of `by_function`. `None` if they are too many to search for at once.
    function_names: Option<AhoCorasick>,
    /// By the folded name of the function, its type or its file.
    by_home: HashMap<String, Vec<&'a Shortcut>>,
    /// By the name of its own file or a caller's, with that file's path.
    by_file: HashMap<&'a str, Vec<(&'a str, &'a Shortcut)>>,
    /// By the first of the stems in the function's name, with all of them.
    by_stem: HashMap<String, Vec<(BTreeSet<String>, &'a Shortcut)>>,
}

impl<'a> Index<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let functions = inventory.shortcuts.iter().map(|it| &it.function);
        let mut index = Self {
            inventory,
            function_names: AhoCorasick::new(functions).ok(),
            by_function: HashMap::new(),
            by_home: HashMap::new(),
            by_file: HashMap::new(),
            by_stem: HashMap::new(),
        };
        for shortcut in &inventory.shortcuts {
            let words = telling_stems(&shortcut.function);
            if words.len() >= MIN_SHARED_WORDS
                && let Some(first) = words.first()
            {
                let namesakes = index.by_stem.entry(first.clone()).or_default();
                namesakes.push((words, shortcut));
            }
            let namesakes = index.by_function.entry(&shortcut.function).or_default();
            namesakes.push(shortcut);
            let own_name = (!shortcut.has_namesake).then_some(shortcut.function.as_str());
            for name in homes_of(shortcut).chain(own_name) {
                let namesakes = index.by_home.entry(folded(name)).or_default();
                namesakes.push(shortcut);
            }
            for path in shortcut.callers.iter().chain([&shortcut.path]) {
                let namesakes = index.by_file.entry(name_of(path)).or_default();
                namesakes.push((path, shortcut));
            }
        }
        index
    }

    pub fn leads(&self, statement: &Statement, line: &str) -> Vec<(&'a Shortcut, Lead)> {
        // A guide says too much in passing for anything but a function's name to show a promise.
        let needs_function = statement.class != Class::Task;
        if needs_function && !self.may_name_a_function(line) {
            return Vec::new();
        }
        let mut leads = Vec::new();
        let mut symbols: Vec<&str> = identifiers_in(line).collect();
        let mut homes = runs_of_words(line);
        if rules_out_fakes(line) {
            // In "Replace the mocks in X", X is taken for something that is to go.
            let paths = named_paths(statement).filter(|path| line.contains(path));
            leads.extend(paths.flat_map(|path| self.in_file(path)));
        }
        for name in names_in(statement, line) {
            match name {
                Name::Path { path } => leads.extend(self.in_file(path)),
                Name::Symbol { name } | Name::Word { word: name } => {
                    symbols.extend(name.rsplit(['.', ':', '#']).next());
                    homes.push(folded(name));
                }
                _ => {}
            }
        }
        for home in &homes {
            let found = self.by_home.get(home).into_iter().flatten();
            leads.extend(found.map(|&shortcut| (shortcut, Lead::Home)));
        }
        for symbol in symbols {
            for &shortcut in self.by_function.get(symbol).into_iter().flatten() {
                let is_home = |&(it, lead): &(&Shortcut, Lead)| {
                    lead == Lead::Home && it.path == shortcut.path
                };
                if !shortcut.has_namesake || leads.iter().any(is_home) {
                    leads.push((shortcut, Lead::Function));
                }
            }
        }
        leads.retain(|&(_, lead)| !needs_function || lead == Lead::Function);
        leads
    }

    /// Far quicker than finding the leads, and false of most lines.
    fn may_name_a_function(&self, line: &str) -> bool {
        let names = self.function_names.as_ref();
        names.is_none_or(|names| names.is_match(line))
    }

    fn in_file(&self, written: &str) -> Vec<(&'a Shortcut, Lead)> {
        let mut leads = Vec::new();
        for &(path, shortcut) in self.by_file.get(name_of(written)).into_iter().flatten() {
            if ends_in(path, written) {
                let is_own = path == shortcut.path;
                leads.push((shortcut, if is_own { Lead::Home } else { Lead::Indirect }));
            }
        }
        if !self.inventory.files.contains(written) && written.contains('/') {
            let shortcuts = self.inventory.shortcuts.iter();
            let beside = shortcuts.filter(|it| folder_of(&it.path) == folder_of(written));
            leads.extend(beside.map(|shortcut| (shortcut, Lead::Indirect)));
        }
        leads
    }

    /// For "validation of the buyer's address", `validateBuyerAddress`.
    pub fn spelled_out_in(&self, line: &str) -> Vec<(&'a Shortcut, Lead)> {
        let words = stems(line);
        let candidates = words.iter().filter_map(|word| self.by_stem.get(word));
        let found = candidates
            .flatten()
            .filter(|(name, _)| name.is_subset(&words));
        found.map(|&(_, it)| (it, Lead::Indirect)).collect()
    }
}

/// The names of its file and its type, also as a plan would write them.
pub fn homes_of(shortcut: &Shortcut) -> impl Iterator<Item = &str> {
    let file = without_extension(name_of(&shortcut.path));
    let names = std::iter::once(file).chain(shortcut.owner.as_deref());
    names.flat_map(|name| [name, without_role(name)])
}

/// `MailService` for `MailServiceImpl`, and `CartTotal` for the hook `useCartTotal`.
fn without_role(name: &str) -> &str {
    match name.strip_prefix("use") {
        Some(rest) if rest.starts_with(char::is_uppercase) => rest,
        _ => name.trim_end_matches("Impl"),
    }
}
