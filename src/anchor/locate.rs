//! Finds anchored lines in a later version of their file. When in doubt, they have changed.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

use super::fingerprint::{Fingerprint, Resemblance, Span};
use super::text::Text;
use crate::catalog::Lines;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Location {
    Same(Lines),
    Changed {
        /// What stands in their place, if anything does.
        now: Option<Lines>,
        /// They were edited where they stood, so a copy in another file is only a copy.
        in_place: bool,
    },
}

pub fn diff(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Myers, old, new)
}

/// `old` is the file that the lines were pinned in, where git still has it.
pub fn locate(print: &Fingerprint, was: Range<usize>, old: Option<&Text>, new: &Text) -> Location {
    let Some(span) = &print.span else {
        return Location::Changed {
            now: None,
            in_place: false,
        };
    };
    let hunt = Hunt {
        print,
        span,
        was: was.clone(),
        old,
        new,
        copies: print.copies_in(new, was.len()),
    };
    let edits = LazyCell::new(|| old.map(|old| diff(&old.lines, &new.lines)));
    let imprint = hunt.imprint();

    let pick = hunt
        .only_copy()
        .or_else(|| hunt.by_diff(edits.as_ref()?))
        .or_else(|| hunt.by_surroundings());
    if let Some(copy) = pick.filter(|copy| imprint <= hunt.resemblance(copy).score()) {
        return Location::Same(Lines::of(copy));
    }
    let (now, mostly_kept) = match &*edits {
        Some(edits) => (
            counterpart(edits, &was),
            2 * kept_lines(edits, &was).count() > was.len(),
        ),
        None => (hunt.between_surroundings(), false),
    };
    Location::Changed {
        now: now.map(Lines::of),
        in_place: mostly_kept || imprint > Resemblance::BEST / 2,
    }
}

struct Hunt<'a> {
    print: &'a Fingerprint,
    span: &'a Span,
    was: Range<usize>,
    old: Option<&'a Text<'a>>,
    new: &'a Text<'a>,
    copies: Vec<Range<usize>>,
}

impl Hunt<'_> {
    fn resemblance(&self, range: &Range<usize>) -> Resemblance {
        self.span.around.resemblance(self.new, range.clone())
    }

    fn only_copy(&self) -> Option<Range<usize>> {
        let ([copy], 1) = (&self.copies[..], self.span.copies) else {
            return None;
        };
        let fit = self.resemblance(copy);
        (self.new.is_distinctive(copy.clone()) || fit.on_both_sides() || fit.score() >= 3)
            .then(|| copy.clone())
    }

    /// The copy that the diff takes most of the lines to.
    fn by_diff(&self, edits: &[DiffOp]) -> Option<Range<usize>> {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for start in kept_lines(edits, &self.was)
            .filter_map(|(from, to)| to.checked_sub(from - self.was.start))
        {
            *votes.entry(start).or_default() += 1;
        }
        let copy = self.copies.iter().find(|copy| {
            votes
                .get(&copy.start)
                .is_some_and(|votes| 2 * votes > self.was.len())
        })?;

        // With a copy lost, the diff may have slid our lines onto a twin that survived.
        let old = self.old?;
        let fit = |twin: &Range<usize>| shared_context(old, twin, self.new, copy);
        let is_ours = || {
            self.print
                .copies_in(old, self.was.len())
                .iter()
                .all(|twin| *twin == self.was || fit(twin) < fit(&self.was))
        };
        (self.copies.len() >= self.span.copies || is_ours()).then(|| copy.clone())
    }

    /// The one copy whose neighbours are more like ours than any twin's were.
    fn by_surroundings(&self) -> Option<Range<usize>> {
        let best = self
            .copies
            .iter()
            .map(|copy| self.resemblance(copy).score())
            .max()?;
        let leaders: Vec<_> = self
            .copies
            .iter()
            .filter(|copy| self.resemblance(copy).score() == best)
            .collect();
        // Deleting our copy can leave a twin with some of our neighbours.
        let floor = if self.copies.len() < self.span.copies {
            Resemblance::BEST / 2
        } else {
            0
        };
        match leaders[..] {
            [only] if best > self.span.twin.unwrap_or(1).max(floor) => Some(only.clone()),
            _ => {
                (best > 0 && self.copies.len() == self.span.copies && leaders.contains(&&self.was))
                    .then(|| self.was.clone())
            }
        }
    }

    /// How well our surroundings fit around other lines of about our size, as they do after an edit.
    fn imprint(&self) -> u8 {
        let sizes = self.was.len().saturating_sub(2).max(1)..=self.was.len() + 2;
        let gaps = self.span.around.starts(self.new).flat_map(|start| {
            let start = self
                .new
                .trimmed(start..start + 3)
                .map_or(start, |filled| filled.start);
            sizes.clone().map(move |size| start..start + size)
        });
        let holds_a_copy = |gap: &Range<usize>| {
            let next = self.copies.partition_point(|copy| copy.end <= gap.start);
            self.copies
                .get(next)
                .is_some_and(|copy| copy.start < gap.end)
        };
        let gaps = gaps.filter(|gap| {
            gap.end <= self.new.len()
                && !holds_a_copy(gap)
                && self.new.trimmed(gap.clone()).is_some()
        });
        let best = gaps
            .map(|gap| self.resemblance(&gap))
            .filter(|fit| fit.on_both_sides())
            .map(Resemblance::score)
            .max();
        // A fit that is no better than a twin's may be that twin, edited.
        best.filter(|&best| Some(best) > self.span.twin)
            .unwrap_or(0)
    }

    /// The best guess at what replaced the lines, when there is no old file to compare with.
    fn between_surroundings(&self) -> Option<Range<usize>> {
        let (length, total) = (self.was.len(), self.new.len());
        let rank_start = |&start: &usize| {
            (
                self.resemblance(&(start..start)).above,
                Reverse(start.abs_diff(self.was.start)),
            )
        };
        let start = self.span.around.starts(self.new).max_by_key(rank_start);
        let from = start.unwrap_or(self.was.start).min(total);
        let fit_below = |end: usize| self.resemblance(&(end..end)).below;
        let ends = (from..=total.min(from + 3 * length + 20)).filter(|&end| fit_below(end) > 0);
        match (
            start,
            ends.max_by_key(|&end| (fit_below(end), Reverse(end.abs_diff(from + length)))),
        ) {
            (Some(start), Some(end)) => self.new.trimmed(start..end),
            (Some(start), None) => self
                .new
                .trimmed(start..total)
                .map(|rest| rest.start..total.min(rest.start + length)),
            (None, Some(end)) => self
                .new
                .trimmed(0..end)
                .map(|head| head.end.saturating_sub(length)..head.end),
            (None, None) => self.new.trimmed(self.was.clone()),
        }
    }
}

/// How many lines in a row are the same above and below two ranges.
fn shared_context(old: &Text, before: &Range<usize>, new: &Text, after: &Range<usize>) -> usize {
    let above = old.sums[..before.start]
        .iter()
        .rev()
        .zip(new.sums[..after.start].iter().rev());
    let below = old.sums[before.end..].iter().zip(&new.sums[after.end..]);
    above.take(100).take_while(|(a, b)| a == b).count()
        + below.take(100).take_while(|(a, b)| a == b).count()
}

/// The old and the new index of each line in the range that the diff keeps.
fn kept_lines(edits: &[DiffOp], range: &Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    edits
        .iter()
        .filter(|edit| edit.tag() == DiffTag::Equal)
        .flat_map(|edit| {
            let (old, new) = (edit.old_range(), edit.new_range());
            (old.start.max(range.start)..old.end.min(range.end))
                .map(move |line| (line, new.start + line - old.start))
        })
}

/// What the diff turns a range into.
pub fn counterpart(edits: &[DiffOp], range: &Range<usize>) -> Option<Range<usize>> {
    let parts = edits.iter().filter_map(|edit| {
        let (old, new) = (edit.old_range(), edit.new_range());
        let shared = old.start.max(range.start)..old.end.min(range.end);
        if shared.is_empty() || new.is_empty() {
            None
        } else if old.len() == new.len() {
            Some(new.start + shared.start - old.start..new.start + shared.end - old.start)
        } else {
            Some(new)
        }
    });
    parts.reduce(|first, last| first.start..last.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines are separated by `|`. Gives the start of the range with the old file, then without it.
    fn follow(old: &str, was: Range<usize>, new: &str) -> [Option<u32>; 2] {
        let (old, new) = (old.replace('|', "\n"), new.replace('|', "\n"));
        let (old, new) = (
            Text::new(old.as_bytes()).unwrap(),
            Text::new(new.as_bytes()).unwrap(),
        );
        let print = Fingerprint::of_lines(&old, was.clone(), gix::hash::Kind::Sha1.null());
        [Some(&old), None].map(|old| match locate(&print, was.clone(), old, &new) {
            Location::Same(lines) => Some(lines.start - 1),
            Location::Changed { .. } => None,
        })
    }

    const TWINS: &str = "fn a() {|  check();|}|fn b() {|  check();|}";

    #[test]
    fn a_repeated_line_is_followed_when_it_shifts() {
        assert_eq!(
            follow(TWINS, 1..2, &format!("use x;||{TWINS}")),
            [Some(3); 2]
        );
        assert_eq!(
            follow(TWINS, 5..6, &format!("use x;||{TWINS}")),
            [Some(7); 2]
        );
    }

    #[test]
    fn a_twin_does_not_stand_in_for_an_edited_or_deleted_line() {
        assert_eq!(
            follow(TWINS, 1..2, "fn a() {|  skip();|}|fn b() {|  check();|}"),
            [None; 2]
        );
        assert_eq!(
            follow(TWINS, 1..2, "fn a() {|}|fn b() {|  check();|}"),
            [None; 2]
        );
        assert_eq!(follow(TWINS, 1..2, "fn b() {|  check();|}"), [None; 2]);
        assert_eq!(follow(TWINS, 4..5, "fn a() {|  check();|}"), [None; 2]);
        assert_eq!(follow(TWINS, 5..6, "fn a() {|  check();|}"), [None; 2]);
    }

    #[test]
    fn a_line_holds_when_only_its_twin_is_edited() {
        assert_eq!(
            follow(TWINS, 1..2, "fn a() {|  check();|}|fn b() {|  skip();|}"),
            [Some(1); 2]
        );
    }

    #[test]
    fn a_new_copy_does_not_hide_an_edit() {
        let old = "use x;|fn a() {|  verify_the_certificate(true);|}";
        let new = "use x;|fn a() {|  verify_the_certificate(false);|}|fn b() {|  verify_the_certificate(true);|}";
        assert_eq!(follow(old, 2..3, new), [None; 2]);
    }

    #[test]
    fn a_function_is_followed_past_its_neighbour() {
        let (first, second) = (
            "fn first_of_two() {|  one_thing();|}",
            "fn second_of_two() {|  another_thing();|}",
        );
        assert_eq!(
            follow(
                &format!("{first}||{second}"),
                0..3,
                &format!("{second}||{first}")
            ),
            [Some(4); 2]
        );
    }
}
