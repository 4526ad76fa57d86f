//! What a name has become. A wrong guess misleads, so there is none unless one name stands out.

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, ChangedFile};
use super::mentions::Documented;
use super::{Defined, DriftKind, definitions};
use crate::audit::words::{folded, parts};
use crate::code::Outlines;
use crate::code::paths::name_of;
use crate::repo::ObjectId;
use crate::text::clipped;

/// A change that adds more files than this is a rewrite, and parsing them would buy only guesses.
const MAX_ADDED_FILES: usize = 200;
/// Each name is compared with each candidate, so past this many there is no guess.
const MAX_CANDIDATES: usize = 5000;
/// Likeness is in hundredths. Two words of three in common are enough, and one of two is not.
const LIKELY: usize = 60;
/// Added for a line that differs only in the name, and then one word of two is enough.
const SAME_LINE: usize = 20;
/// Enough of a line to tell one definition from another.
const FRAME_CHARS: usize = 200;
/// As in `getSize`, which other languages and libraries make from `size`.
const ACCESSOR_PREFIXES: [&str; 3] = ["get", "set", "is"];

pub struct Successors<'c> {
    files: FxHashMap<&'c str, &'c ChangedFile>,
    added_by_blob: FxHashMap<ObjectId, &'c str>,
    added_by_base_name: FxHashMap<&'c str, Vec<&'c str>>,
    candidates: Vec<Candidate>,
    /// Each word that some file gained, folded.
    gained: FxHashSet<String>,
}

/// A name that the change brings.
struct Candidate {
    defined: Defined,
    words: Vec<String>,
    /// Its line, without the name.
    frame: String,
    is_in_added_file: bool,
}

impl<'c> Successors<'c> {
    pub fn read(change: &'c Change, outlines: &Outlines, gone: &[Documented]) -> Self {
        let mut successors = Self {
            files: change.files.iter().map(|it| (&*it.path, it)).collect(),
            added_by_blob: FxHashMap::default(),
            added_by_base_name: FxHashMap::default(),
            candidates: candidates(change, outlines, gone),
            gained: FxHashSet::default(),
        };
        for file in &change.files {
            if let Some(blob) = file.new_blob.filter(|_| file.is_added()) {
                successors.added_by_blob.insert(blob, &file.path);
                let namesakes = successors.added_by_base_name.entry(name_of(&file.path));
                namesakes.or_default().push(&file.path);
            }
            if file.is_product() {
                let gained = file.gained.iter().map(|word| folded(word));
                successors.gained.extend(gained);
            }
        }
        successors
    }

    pub fn of(&self, old: &Defined) -> Option<&str> {
        let file = self.files[old.path.as_str()];
        if old.kind == DriftKind::File {
            return self.of_file(file);
        }
        let words = parts(&old.name);
        let line = old.line.unwrap_or(1) as usize;
        let frame = frame(file.old_text.lines().nth(line - 1), &old.name);
        let mut ranked = Vec::new();
        for new in &self.candidates {
            let is_near =
                new.defined.path == old.path || (file.is_deleted() && new.is_in_added_file);
            if is_near && new.defined.kind == old.kind {
                let same_line = if new.frame == frame { SAME_LINE } else { 0 };
                let likeness = shared_words(&words, &new.words) + same_line;
                ranked.push((likeness, new.defined.name.as_str()));
            }
        }
        let &(best, name) = ranked.iter().max()?;
        let has_rival = ranked.iter().any(|it| it.0 == best && it.1 != name);
        (best >= LIKELY && !has_rival).then_some(name)
    }

    fn of_file(&self, file: &ChangedFile) -> Option<&str> {
        let namesakes = self.added_by_base_name.get(name_of(&file.path));
        match namesakes.map(Vec::as_slice) {
            Some([only]) => Some(only),
            _ => self.added_by_blob.get(&file.old_blob?).copied(),
        }
    }

    /// Whether the code may now put the name together: `APP_MAX_IDLE` from a prefix and a field
    /// `max_idle`, or `getSize` from a property.
    pub fn is_respelled(&self, old: &Defined) -> bool {
        let words = parts(&old.name);
        let Some((first, rest)) = words.split_first() else {
            return false;
        };
        let has_rest = self.gained.contains(&rest.concat());
        match old.kind {
            DriftKind::Variable | DriftKind::Setting => {
                has_rest || self.gained.contains(&words.concat())
            }
            DriftKind::Symbol => has_rest && ACCESSOR_PREFIXES.contains(&first.as_str()),
            _ => false,
        }
    }
}

/// The new names in the files that lost one, and in added files if one of those was deleted.
fn candidates(change: &Change, outlines: &Outlines, gone: &[Documented]) -> Vec<Candidate> {
    let names = gone.iter().filter(|it| it.defined.kind != DriftKind::File);
    let losers: FxHashSet<&str> = names.map(|it| it.defined.path.as_str()).collect();
    let has_lost = |file: &&ChangedFile| losers.contains(file.path.as_str());
    let mut files: Vec<&ChangedFile> = change.files.iter().filter(has_lost).collect();
    if files.iter().any(|file| file.is_deleted()) {
        let is_new_code = |file: &&ChangedFile| file.is_added() && file.is_product();
        let added: Vec<_> = change.files.iter().filter(is_new_code).collect();
        if added.len() <= MAX_ADDED_FILES {
            files.extend(added);
        }
    }
    // What one file gained and another lost has only moved.
    let lost = change.files.iter().flat_map(|file| &file.lost);
    let moved: FxHashSet<&String> = lost.collect();
    let candidates: Vec<Candidate> = files
        .par_iter()
        .flat_map_iter(|file| candidates_in(file, outlines))
        .filter(|it| !moved.contains(&it.defined.name))
        .collect();
    if candidates.len() > MAX_CANDIDATES {
        return Vec::new();
    }
    candidates
}

fn candidates_in(file: &ChangedFile, outlines: &Outlines) -> Vec<Candidate> {
    let read = |text| {
        let mut defined = definitions::read(outlines, &file.path, text);
        defined.extend(definitions::scripts(&file.path, text));
        defined
    };
    let old: FxHashSet<String> = read(&file.old_text).into_iter().map(|it| it.name).collect();
    let lines: Vec<&str> = file.new_text.lines().collect();
    let mut candidates = Vec::new();
    for defined in read(&file.new_text) {
        if !old.contains(&defined.name) {
            let line = lines.get(defined.line.unwrap_or(1) as usize - 1);
            candidates.push(Candidate {
                words: parts(&defined.name),
                frame: frame(line.copied(), &defined.name),
                is_in_added_file: file.is_added(),
                defined,
            });
        }
    }
    candidates
}

fn frame(line: Option<&str>, name: &str) -> String {
    let line = clipped(line.unwrap_or_default().trim(), FRAME_CHARS);
    line.replace(name.trim_start_matches('-'), "")
}

/// In hundredths of the longer name.
fn shared_words(old: &[String], new: &[String]) -> usize {
    let shared = old.iter().filter(|word| new.contains(word)).count();
    100 * shared / old.len().max(new.len()).max(1)
}
