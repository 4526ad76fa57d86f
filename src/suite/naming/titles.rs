//! The full title of a JavaScript test, of which the source may fix only a part.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::suite::skips::encloses;
use crate::syntax::{Group, Outline, SymbolKind};
use crate::text::joined;

/// What reporters put between titles, besides a space.
const SEPARATORS: [&str; 2] = [">", "›"];

static INTERPOLATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{.*\}").expect("the pattern is valid"));
/// Also what `.each` fills in from a row: `%s`, `%#` or `$name.field`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{.*\}|%[sdifjoOp#$%]|\$[\w.#]+").expect("the pattern is valid")
});

/// Fixed pieces of text, with anything at all between them.
pub struct Pattern(Vec<String>);

impl Pattern {
    /// For the test or group that takes up these bytes.
    pub fn of(outline: &Outline, bytes: &Range<usize>) -> Self {
        let mut pattern = Self(vec![String::new()]);
        let mut outer_start = 0;
        for group in outline
            .groups
            .iter()
            .filter(|it| encloses(&it.bytes, bytes))
        {
            // A function that declares tests may be called from any group.
            if is_in_function(outline, &group.bytes, outer_start) {
                pattern.leave_gap();
            }
            pattern.add(group);
            outer_start = group.bytes.start + 1;
        }
        pattern
    }

    fn add(&mut self, group: &Group) {
        self.push(" ");
        let Some(title) = &group.title else {
            return self.leave_gap();
        };
        let gaps = if group.has_rows {
            &PLACEHOLDER
        } else {
            &INTERPOLATION
        };
        for (index, piece) in gaps.split(plain(title).trim_start()).enumerate() {
            if index > 0 {
                self.leave_gap();
            }
            self.push(piece);
        }
    }

    fn push(&mut self, text: &str) {
        let last = self.0.last_mut().expect("it starts with one piece");
        // An empty title leaves no trace in a report.
        if !(text == " " && last.ends_with(' ')) {
            last.push_str(text);
        }
    }

    fn leave_gap(&mut self) {
        self.0.push(String::new());
    }

    pub fn is_fixed(&self) -> bool {
        self.0.len() == 1
    }

    /// `title` is as [`plain`] gives it.
    pub fn matches(&self, title: &str) -> bool {
        let [first, middle @ .., last] = &self.0[..] else {
            return self.0[0] == title;
        };
        // A value may be blank. The spaces on its two sides are then one, or none at the end.
        let (title, last) = (format!("{title} "), format!("{} ", last.trim_end()));
        if !title.starts_with(first.as_str()) {
            return false;
        }
        let mut at = length_before_space(first);
        for piece in middle {
            let Some(start) = title[at..].find(piece.as_str()) else {
                return false;
            };
            at += start + length_before_space(piece);
        }
        title[at..].ends_with(&last)
    }

    /// Whether it begins with this whole title, and has more.
    pub fn goes_on_from(&self, title: &str) -> bool {
        let rest = self.0[0].strip_prefix(title);
        rest.is_some_and(|rest| rest.starts_with(' '))
    }
}

fn length_before_space(piece: &str) -> usize {
    piece.trim_end().len()
}

/// Whether the bytes are in a named function that starts at `from` or later.
fn is_in_function(outline: &Outline, bytes: &Range<usize>, from: usize) -> bool {
    outline.definitions.iter().any(|found| {
        found.kind == SymbolKind::Function
            && found.bytes.start >= from
            && encloses(&found.bytes, bytes)
    })
}

/// Each word after one space, whatever stood between the titles.
pub fn plain(title: &str) -> String {
    let words = title.split_whitespace();
    let words = words.filter(|word| !SEPARATORS.contains(word));
    joined(words.map(|word| format!(" {word}")), "")
}

/// A word that every report of this title has. Empty if there is none.
pub fn first_fixed_word(title: &str) -> &str {
    // An interpolation may have spaces in it.
    let (before, rest) = title.split_once("${").unwrap_or((title, ""));
    let after = rest.rsplit('}').next().unwrap_or_default();
    let mut words = before.split_whitespace().chain(after.split_whitespace());
    let is_fixed = |word: &&str| !word.contains(['%', '$']) && !SEPARATORS.contains(word);
    words.find(is_fixed).unwrap_or_default()
}

pub fn has_inner_groups(outline: &Outline, bytes: &Range<usize>) -> bool {
    let mut groups = outline.groups.iter();
    groups.any(|inner| inner.bytes != *bytes && encloses(bytes, &inner.bytes))
}

/// The patterns of the file's tests whose own titles are no literals.
pub fn computed_tests(outline: &Outline) -> impl Iterator<Item = Pattern> {
    let computed = outline.groups.iter().filter(|group| group.title.is_none());
    computed
        .filter(|group| !has_inner_groups(outline, &group.bytes))
        .map(|group| Pattern::of(outline, &group.bytes))
}
