//! Where code went that has left an anchor: into what it now calls, or into something much like it.
//!
//! These are guesses. They add to what is watched, or are put to a person, and never make an
//! anchor hold.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::anchored::{Anchored, Pin};
use super::fingerprint::FINGERPRINT;
use super::item::Item;
use super::pin::Pinner;
use super::shelf::Shelf;
use super::text::excerpt;
use super::twins::extension;
use crate::catalog::{Lines, Place};
use crate::repo::{ByteSlice, ObjectId, Scope};
use crate::syntax::{Definition, SymbolKind};
use crate::text::identifiers;

/// Fewer words than this in common, such as `let` and `self`, say nothing.
const TELLING_WORDS: usize = 3;
/// An anchor that has lost fewer lines than this was only tidied.
const TELLING_LINES: usize = 3;
/// A shorter line, such as `return None;`, turns up anywhere.
const TELLING_LINE_BYTES: usize = 24;
/// How many of the old code's words, in percent, a definition needs to be its successor.
const SUCCESSOR_SHARE: usize = 70;

/// Code is followed through this many calls.
const MAX_DEPTH: usize = 3;
/// A word that is this long is seldom a keyword.
const TELLING_WORD_BYTES: usize = 7;

/// A definition, or a line outside any, that has code which an anchor had.
#[derive(Clone, PartialEq)]
pub struct Heir {
    pub path: String,
    pub name: Option<String>,
    pub lines: Lines,
}

impl Heir {
    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }
}

impl Display for Heir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{}#{name}", self.path),
            None => self.place().fmt(f),
        }
    }
}

/// What has become of an anchor's code.
#[derive(Default)]
pub struct Legacy {
    pub heirs: Vec<Heir>,
    /// Its lines then and now, if it has lost most of them.
    pub shrinkage: Option<(usize, usize)>,
    /// What no heir has of the numbers that it gave up for names, and of the values that the
    /// claim states.
    pub lost_values: Vec<String>,
}

/// Some code, as the lines that are not blank and the words in them.
#[derive(Clone, Default)]
struct Passage {
    lines: Vec<String>,
    /// With how often each is there.
    words: BTreeMap<String, usize>,
}

fn is_a_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

impl Passage {
    fn of(data: &[u8], lines: Lines) -> Self {
        Self::of_lines(excerpt(data, Some(lines)))
    }

    fn of_lines(lines: impl Iterator<Item = String>) -> Self {
        let trimmed = lines.map(|line| line.trim().to_owned());
        let lines: Vec<String> = trimmed.filter(|line| !line.is_empty()).collect();
        let mut words = BTreeMap::new();
        for word in lines.iter().flat_map(|line| identifiers(line)) {
            let plain = if is_a_number(word) {
                word.replace('_', "")
            } else {
                word.to_owned()
            };
            *words.entry(plain).or_default() += 1;
        }
        Self { lines, words }
    }

    /// The lines that the other lacks, and the words that it has less often.
    fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.lines.retain(|line| !other.lines.contains(line));
        rest.words
            .retain(|word, count| other.words.get(word).is_none_or(|theirs| theirs < count));
        rest
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    fn shared_words<'p>(&'p self, other: &'p Self) -> impl Iterator<Item = &'p String> {
        self.words.keys().filter(|word| other.has(word))
    }

    fn quotes(&self, word: &str) -> bool {
        let spellings = [format!("\"{word}\""), format!("'{word}'")];
        let is_in = |line: &String| spellings.iter().any(|it| line.contains(it));
        self.lines.iter().any(is_in)
    }

    /// Whether a type is put to work here, and does not only stand in a signature.
    fn uses(&self, name: &str) -> bool {
        let uses = ["(", ".", "::"].map(|mark| format!("{name}{mark}"));
        let is_in = |line: &String| uses.iter().any(|it| line.contains(it));
        self.lines.iter().any(is_in)
    }

    fn shares_a_line(&self, other: &Self) -> bool {
        let mut telling = self
            .lines
            .iter()
            .filter(|it| it.len() >= TELLING_LINE_BYTES);
        telling.any(|line| other.lines.contains(line))
    }

    /// Whether it has enough of some lost code, beyond what any code has.
    fn has_much_of(&self, lost: &Self) -> bool {
        let shared: Vec<&String> = self.shared_words(lost).collect();
        let is_telling = |word: &&String| {
            is_a_number(word)
                || word.len() >= TELLING_WORD_BYTES
                || word.contains(char::is_uppercase)
        };
        let has_a_long_number = shared.iter().any(|it| is_a_number(it) && it.len() > 1);
        let has_every_word = !shared.is_empty() && shared.len() == lost.words.len();
        let has_a_third = 3 * shared.len() >= lost.words.len();
        let says_something = shared.len() >= TELLING_WORDS || shared.iter().any(is_telling);
        has_a_long_number
            || has_every_word
            || (has_a_third && says_something)
            || lost.shares_a_line(self)
    }
}

struct Candidate {
    heir: Heir,
    /// The words of its own name.
    called: Vec<String>,
    code: Passage,
}

impl Pinner<'_> {
    pub fn legacy(&self, anchored: &Anchored, item: &Item) -> Legacy {
        let Pin::File(anchor) = anchored.pin else {
            return Legacy::default();
        };
        let (Some(lines), Some(print)) = (anchor.lines(), anchored.ext.get(FINGERPRINT)) else {
            return Legacy::default();
        };
        let pinned = print.pinned_file(self.repo);
        let old = pinned.as_ref().map(|data| Passage::of(data, lines));
        let place = item.place().filter(|place| place.lines.is_some());
        let read = |place: &Place| Some(Passage::of(&self.read(&place.path).ok()?.1, place.lines?));
        let new = place.as_ref().and_then(read).unwrap_or_default();

        let length = (lines.end + 1).saturating_sub(lines.start) as usize;
        let before = old.as_ref().map_or(length, |old| old.lines.len());
        let after = new.lines.len();
        let has_shrunk = before >= 2 * after && before >= after + TELLING_LINES;
        let search = Search {
            pinner: self,
            origin: &anchor.path,
            old_file: pinned.as_deref().unwrap_or_default(),
            place: place.as_ref(),
        };
        let mut legacy = Legacy {
            shrinkage: has_shrunk.then_some((before, after)),
            ..Legacy::default()
        };
        if let Some(old) = &old {
            let mut gained = new.clone();
            gained
                .words
                .retain(|word, _| !old.has(word) && !is_a_number(word));
            let mut lost = old.without(&new);
            legacy.heirs = search.callees(&mut lost, &gained, MAX_DEPTH);
            if legacy.heirs.is_empty() && (has_shrunk || after == 0) {
                legacy.heirs.extend(search.successor(old));
            } else {
                legacy.lost_values = lost_values(old, &new, lost, &anchored.owner.statement);
            }
        }
        legacy
    }
}

/// Of the words that no heir has, the values that a claim may well have rested on.
fn lost_values(old: &Passage, new: &Passage, lost: Passage, statement: &str) -> Vec<String> {
    let mut gained = new.words.keys().filter(|word| !old.has(word)).peekable();
    let has_names_for_numbers = gained.peek().is_some() && !gained.any(|it| is_a_number(it));
    let is_stated = |word: &str| identifiers(statement).any(|it| it == word);
    let matters = |word: &String| match word.as_str() {
        "0" | "1" => false,
        digits if digits.parse::<u64>().is_ok() => has_names_for_numbers || is_stated(digits),
        word => is_stated(word) && old.quotes(word),
    };
    let gone = lost.words.into_keys().filter(|word| !new.has(word));
    gone.filter(matters).collect()
}

struct Search<'a> {
    pinner: &'a Pinner<'a>,
    /// The path that was pinned.
    origin: &'a str,
    /// That file as it was. A name that it lacks came with the change.
    old_file: &'a [u8],
    /// What the anchor has now, which is no heir.
    place: Option<&'a Place>,
}

impl Search<'_> {
    /// The definitions that some code has begun to name, and that have some of what it lost.
    ///
    /// What they have is taken out of `lost`.
    fn callees(&self, lost: &mut Passage, gained: &Passage, depth: usize) -> Vec<Heir> {
        if lost.words.is_empty() || gained.words.is_empty() || depth == 0 {
            return Vec::new();
        }
        let names_one = |data: &[u8]| gained.words.keys().any(|word| data.contains_str(word));
        let is_named = |definition: &Definition| {
            let mut names = identifiers(definition.name()).filter(|it| gained.has(it));
            match definition.kind {
                SymbolKind::Module => false,
                SymbolKind::Type => names.any(|name| gained.uses(name)),
                _ => names.next().is_some(),
            }
        };
        let mut candidates = self.candidates(names_one, is_named);
        // Of namesakes the likeliest comes first, and takes what was lost.
        candidates.sort_by_key(|it| {
            (
                Reverse(it.code.shared_words(lost).count()),
                it.code.lines.len(),
            )
        });
        let mut heirs: Vec<Heir> = Vec::new();
        let mut followed: Vec<Vec<String>> = Vec::new();
        for Candidate {
            heir,
            called,
            mut code,
        } in candidates
        {
            let is_new = !called.iter().all(|word| self.old_file.contains_str(word));
            let had_some = code.has_much_of(lost);
            if followed.contains(&called) || !(had_some || is_new) {
                continue;
            }
            if had_some {
                *lost = lost.without(&code);
            }
            code.words
                .retain(|word, _| !called.contains(word) && !self.old_file.contains_str(word));
            let further = self.callees(lost, &code, depth - 1);
            if had_some || !further.is_empty() {
                followed.push(called);
                heirs.push(heir);
                heirs.extend(further);
            }
        }
        heirs.extend(self.assignment(lost, gained));
        heirs
    }

    /// A line of the anchor's own file that gives a lost number a name, and is no definition.
    fn assignment(&self, lost: &mut Passage, gained: &Passage) -> Option<Heir> {
        let place = self.place?;
        let (_, data) = self.pinner.read(&place.path).ok()?;
        for (text, number) in excerpt(&data, None).zip(1..) {
            let (line, lines) = (Passage::of_lines([text].into_iter()), Lines::only(number));
            let names_it = line
                .shared_words(gained)
                .any(|it| !self.old_file.contains_str(it));
            let is_apart = place.lines.is_none_or(|own| !own.overlaps(lines));
            if is_apart && names_it && line.shared_words(lost).any(|word| is_a_number(word)) {
                *lost = lost.without(&line);
                let path = place.path.clone();
                return Some(Heir {
                    path,
                    name: None,
                    lines,
                });
            }
        }
        None
    }

    /// The definition that has most of the old code, and least besides.
    fn successor(&self, old: &Passage) -> Option<Heir> {
        let enough = TELLING_WORDS.max((old.words.len() * SUCCESSOR_SHARE).div_ceil(100));
        let has_enough =
            |data: &[u8]| old.words.keys().filter(|it| data.contains_str(it)).count() >= enough;
        let mut candidates = self.candidates(has_enough, |it| it.kind != SymbolKind::Module);
        let shared = |candidate: &Candidate| candidate.code.shared_words(old).count();
        candidates.retain(|candidate| shared(candidate) >= enough);
        let likeness = |it: &Candidate| {
            100 * shared(it) / (it.code.words.len() + old.words.len() - shared(it))
        };
        let best = candidates.into_iter().max_by_key(likeness)?;
        // A long function has most words by chance, and then needs one of the very lines.
        (2 * likeness(&best) >= 100 || old.shares_a_line(&best.code)).then_some(best.heir)
    }

    fn candidates(
        &self,
        may_have_one: impl Fn(&[u8]) -> bool + Sync,
        is_wanted: impl Fn(&Definition) -> bool + Sync,
    ) -> Vec<Candidate> {
        let Pinner {
            repo,
            outlines,
            working,
            ..
        } = self.pinner;
        let in_file = |path: String, blob: ObjectId| {
            let is_alike = extension(&path) == extension(self.origin);
            let is_live = path == self.origin || Shelf::reached(self.origin, &path).is_none();
            if !is_alike || !is_live {
                return None;
            }
            let data = repo.content(blob).ok().filter(|data| may_have_one(data))?;
            let outline = outlines.read(&path, &data)?.outline;
            let own = self
                .place
                .filter(|place| place.path == path)
                .and_then(|it| it.lines);
            let is_apart = |it: &&Definition| own.is_none_or(|lines| !lines.overlaps(it.lines));
            let definitions = outline.definitions.iter().filter(is_apart);
            let candidate = |definition: &Definition| Candidate {
                heir: Heir {
                    path: path.clone(),
                    name: Some(outline.unique_name(definition)),
                    lines: definition.lines,
                },
                called: identifiers(definition.name()).map(String::from).collect(),
                code: Passage::of(&data, definition.lines),
            };
            Some(Vec::from_iter(
                definitions.filter(|it| is_wanted(it)).map(candidate),
            ))
        };
        let files = repo
            .files(*working, &Scope::everything())
            .unwrap_or_default();
        let found = files
            .par_iter()
            .filter_map(|(path, blob)| in_file(path.to_string(), *blob));
        found.flatten_iter().collect()
    }
}
