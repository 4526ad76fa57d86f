//! Live functions that have a body, and show that they leave their work undone.

mod constants;
mod notes;
mod phrases;

use std::collections::BTreeSet;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::notes::{Note, admissions};
use super::Scan;
use crate::audit::words::parts;
use crate::catalog::{Lines, vocabulary};
use crate::code::paths::name_of;
use crate::code::{BaseTypes, CodeFile, Codebase, FileId, Reach, stub_admission};
use crate::syntax::{Definition, SymbolKind};
use crate::text::is_listed;

/// With one of these in its path or its name, code is meant to pretend, or serves only developers.
const PRETENDING_WORDS: &str = "mock mocks mocked fake fakes stub stubs dummy noop demo demos \
    seed seeds seeder seeders fixture fixtures sample samples simulate simulated simulator \
    simulation fallback debug dev preview previews playground sandbox storybook scripts test \
    tests testing placeholder setup bench benchmark example examples tutorial showcase";
/// A file with more is a sketch, and further notes tell nothing new.
const MAX_PER_FILE: usize = 50;

vocabulary! {
    /// How a function shows its shortcut: it says that it fakes its result, it only implies that,
    /// it says that work is still to come, or it is empty or gives one answer whatever it is asked.
    Sign { Faked = "faked", Implied = "implied", Postponed = "postponed", Constant = "constant" }
}

impl Sign {
    pub fn is_of_a_stand_in(self) -> bool {
        matches!(self, Self::Faked | Self::Implied)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shortcut {
    pub path: String,
    /// For a handler that has no name, that of its file.
    pub function: String,
    pub owner: Option<String>,
    /// Of the function, or of the admission if that has no name.
    pub lines: Lines,
    /// Of the admission.
    pub line: u32,
    pub sign: Sign,
    /// The line that admits it.
    pub quote: String,
    /// The whole comment around that line.
    pub context: String,
    /// The product's entry points are known, and lead to it.
    pub is_reached: bool,
    /// Another of the product's functions has the same name.
    pub has_namesake: bool,
    /// The other files whose live code uses the function, unless it has a namesake.
    pub callers: BTreeSet<String>,
}

pub(super) fn find(code: &Codebase, reach: &Reach, scans: &[Scan]) -> Vec<Shortcut> {
    let bases = BaseTypes::of(code);
    let of_file = |id: FileId| in_file(code, reach, &bases, id, &scans[id]);
    let ids = (0..code.files.len()).into_par_iter();
    let mut shortcuts: Vec<Shortcut> = ids.flat_map_iter(of_file).collect();
    add_callers(code, reach, &mut shortcuts);
    shortcuts
}

fn in_file(
    code: &Codebase,
    reach: &Reach,
    bases: &BaseTypes,
    id: FileId,
    scan: &Scan,
) -> Vec<Shortcut> {
    let file = &code.files[id];
    if !file.is_product_source() || !reach.is_loaded(id) || is_meant_to_pretend(&file.path) {
        return Vec::new();
    }
    let mut notes = scan.admissions.clone();
    notes.extend(constants::find(file, bases));
    notes.retain(|note| reach.is_live(id, note.line));
    notes.truncate(MAX_PER_FILE);

    let mut shortcuts = Vec::new();
    for note in notes {
        let function = function_of(file, &note);
        let counts = match function {
            // A stub has a rule of its own.
            Some(it) => {
                reach.is_live(id, it.lines.start)
                    && !is_meant_to_pretend(&it.path.join(" "))
                    && stub_admission(file, it, false).is_none()
            }
            None => is_in_a_handler(file, &note),
        };
        if counts {
            shortcuts.push(Shortcut::new(file, function, note, reach.is_judged(id)));
        }
    }
    shortcuts
}

impl Shortcut {
    /// Whether its own words leave no doubt that it does not do its work.
    pub fn is_plain(&self) -> bool {
        phrases::is_plain(&self.quote)
    }

    fn new(file: &CodeFile, function: Option<&Definition>, note: Note, is_reached: bool) -> Self {
        let name = function.map_or(name_of(&file.path), Definition::name);
        Self {
            path: file.path.clone(),
            function: name.into(),
            owner: function.and_then(|it| it.owners().last().cloned()),
            lines: function.map_or(Lines::only(note.line), |it| it.lines),
            line: note.line,
            sign: note.sign,
            quote: note.quote,
            context: note.context,
            is_reached,
            has_namesake: false,
            callers: BTreeSet::new(),
        }
    }
}

fn is_meant_to_pretend(names: &str) -> bool {
    let words = parts(names);
    words.iter().any(|word| is_listed(word, PRETENDING_WORDS))
}

/// The function that the note stands directly above, or else the innermost one around it.
fn function_of<'f>(file: &'f CodeFile, note: &Note) -> Option<&'f Definition> {
    let definitions = file.outline.definitions.iter().rev();
    let mut functions = definitions.filter(|it| it.kind == SymbolKind::Function);
    functions.find(|it| note.leads_to == Some(it.lines.start) || it.lines.contains(note.line))
}

/// Whether it is in a function without a name, such as one that is handed to a router.
fn is_in_a_handler(file: &CodeFile, note: &Note) -> bool {
    let is_around = |it: &Definition| it.lines.contains(note.line);
    let line = file.line(note.line);
    file.is_javascript()
        && (line.starts_with("  ") || line.starts_with('\t'))
        && !file.outline.definitions.iter().any(is_around)
}

#[derive(Default)]
struct Usage<'c> {
    definitions: usize,
    files: BTreeSet<&'c str>,
}

fn add_callers(code: &Codebase, reach: &Reach, shortcuts: &mut [Shortcut]) {
    let names = shortcuts.iter().map(|it| it.function.clone());
    let mut usages: FxHashMap<String, Usage> = names.map(|it| (it, Usage::default())).collect();
    for (id, file) in code.files.iter().enumerate() {
        if !file.is_product_source() {
            continue;
        }
        for found in &file.outline.definitions {
            if found.body.is_some()
                && let Some(usage) = usages.get_mut(found.name())
            {
                usage.definitions += 1;
            }
        }
        for reference in &file.outline.references {
            if let Some(usage) = usages.get_mut(&reference.name)
                && reference.lines.iter().any(|&line| reach.is_live(id, line))
            {
                usage.files.insert(&file.path);
            }
        }
    }
    for shortcut in shortcuts {
        let usage = &usages[&shortcut.function];
        shortcut.has_namesake = usage.definitions > 1;
        if !shortcut.has_namesake {
            let others = usage.files.iter().filter(|&&path| path != shortcut.path);
            shortcut.callers = others.map(|&path| path.to_owned()).collect();
        }
    }
}
