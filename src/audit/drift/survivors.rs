//! Drops the names that the source still has. Any use counts, in any language, outside comments.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use heck::{ToLowerCamelCase, ToSnakeCase};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::change::{Change, is_source, read_text};
use super::mentions::Documented;
use super::words::{NameSearch, is_in_comment};
use super::{Defined, DriftKind, definitions, flags};
use crate::error::Result;
use crate::repo::{BString, ByteSlice, ObjectId, Repo};

/// Looks only at the changed files, which are in memory. That settles whatever merely moved.
pub fn drop_kept_by_change(removed: Vec<Defined>, change: &Change) -> Result<Vec<Defined>> {
    if removed.is_empty() {
        return Ok(removed);
    }
    let search = Search::new(removed.iter())?;
    let files = change.files.par_iter();
    files.for_each(|file| search.read(&file.path, &file.new_text));
    Ok(search.without_found(removed))
}

pub fn drop_kept_by_source(
    repo: &Repo,
    files: &[(BString, ObjectId)],
    documented: Vec<Documented>,
) -> Result<Vec<Documented>> {
    let search = Search::new(documented.iter().map(|it| &it.defined))?;
    files.par_iter().try_for_each(|(path, blob)| {
        let path = path.to_str_lossy();
        if !search.has_found_all() && is_source(&path) {
            search.read(&path, &read_text(repo, &path, *blob)?);
        }
        Ok(())
    })?;
    Ok(search.without_found(documented))
}

/// A text that shows a name to be alive.
struct Spelling {
    /// The position of the name.
    of: usize,
    text: String,
    /// For the field that a name would be made from: whether a file makes such names.
    only_where: Option<fn(&str) -> bool>,
}

struct Search {
    spellings: Vec<Spelling>,
    names: NameSearch,
    /// A script's name is a plain word, so only a manifest can keep it alive.
    scripts: Vec<(String, usize)>,
    is_found: Vec<AtomicBool>,
    found_count: AtomicUsize,
}

impl Search {
    fn new<'d>(removed: impl Iterator<Item = &'d Defined>) -> Result<Self> {
        let (mut spellings, mut is_found) = (Vec::new(), Vec::new());
        let mut scripts = Vec::new();
        for (index, defined) in removed.enumerate() {
            is_found.push(AtomicBool::new(false));
            match defined.kind {
                DriftKind::Script => scripts.push((defined.name.clone(), index)),
                DriftKind::Flag => spellings.extend(flag_spellings(index, &defined.name)),
                _ => spellings.extend(name_spellings(index, defined)),
            }
        }
        Ok(Self {
            names: NameSearch::new(spellings.iter().map(|it| it.text.as_str()))?,
            spellings,
            scripts,
            is_found,
            found_count: AtomicUsize::new(0),
        })
    }

    fn read(&self, path: &str, text: &str) {
        let mut refused = FxHashSet::default();
        for (found, bytes) in self.names.find(text) {
            let spelling = &self.spellings[found];
            let counts = !refused.contains(&found) && spelling.only_where.is_none_or(|it| it(text));
            if !counts {
                refused.insert(found);
            }
            if counts && !is_in_comment(text, bytes.start) {
                self.mark_found(spelling.of);
            }
        }
        if !self.scripts.is_empty() {
            for script in definitions::scripts(path, text) {
                for (name, index) in &self.scripts {
                    if is_target_of(&script.name, name) {
                        self.mark_found(*index);
                    }
                }
            }
        }
    }

    fn mark_found(&self, index: usize) {
        if !self.is_found[index].swap(true, Ordering::Relaxed) {
            self.found_count.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn has_found_all(&self) -> bool {
        self.found_count.load(Ordering::Relaxed) == self.is_found.len()
    }

    /// `items` are in the order of the names that were searched for.
    fn without_found<T>(self, items: Vec<T>) -> Vec<T> {
        let is_found = self.is_found.into_iter().map(AtomicBool::into_inner);
        let pairs = items.into_iter().zip(is_found);
        pairs.filter(|pair| !pair.1).map(|pair| pair.0).collect()
    }
}

impl Spelling {
    fn new(of: usize, text: String) -> Self {
        Self {
            of,
            text,
            only_where: None,
        }
    }
}

/// In a rule of make, `%` stands for any text.
fn is_target_of(rule: &str, name: &str) -> bool {
    match rule.split_once('%') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => rule == name,
    }
}

/// The name, and what a library would make it from.
fn name_spellings(of: usize, defined: &Defined) -> Vec<Spelling> {
    let mut spellings = vec![Spelling::new(of, defined.name.clone())];
    // With this, Viper reads a variable for each of its keys.
    if defined.kind == DriftKind::Variable {
        spellings.push(Spelling::new(of, "AutomaticEnv".into()));
    }
    let mut verbs = ["get", "set", "is"].iter();
    if let Some(field) = verbs.find_map(|verb| defined.name.strip_prefix(verb))
        && field.starts_with(char::is_uppercase)
    {
        spellings.push(Spelling {
            of,
            text: field.to_lower_camel_case(),
            only_where: Some(|text| text.contains("lombok")),
        });
    }
    spellings
}

/// Many parsers are given a flag without its dashes, and many make `--no-color` from `color`.
fn flag_spellings(of: usize, flag: &str) -> Vec<Spelling> {
    let name = flag.trim_start_matches('-');
    let mut spellings = Vec::new();
    for name in [Some(name), name.strip_prefix("no-")].into_iter().flatten() {
        let mut texts = vec![format!("--{name}"), format!("--[no-]{name}")];
        for inner in [name.to_owned(), name.to_lower_camel_case()] {
            texts.extend([format!("\"{inner}\""), format!("'{inner}'")]);
        }
        spellings.extend(texts.into_iter().map(|text| Spelling::new(of, text)));
        // A field and a typed parameter are both followed by a colon.
        spellings.push(Spelling {
            of,
            text: format!("{}:", name.to_snake_case()),
            only_where: Some(flags::derives_flags),
        });
    }
    spellings
}
