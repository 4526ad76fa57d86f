//! Finds anchored lines in a later version of their file. When in doubt, they have changed.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag};

use super::fingerprint::{Fingerprint, Resemblance, Span};
use super::text::Text;
use crate::catalog::Lines;

/// Without the old file, a copy with no more neighbours than this is not believed: one line, such
/// as a closing brace, agrees by chance.
const CHANCE_SCORE: u8 = 1;
/// By how many lines an edit in place may change the anchor's length. A wider gap between its old
/// neighbours more likely holds other code.
const EDIT_SLACK: usize = 2;
/// Such a gap starts at the first filled line among this many, since up to two blank lines
/// commonly part definitions.
const LEADING_LINES: usize = 3;
/// What replaced the lines is looked for within this many times their length, so that a common
/// line far below is not taken for their old neighbour.
const MAX_GROWTH: usize = 3;
/// And this many lines more, since a short anchor may grow by far more than its length.
const GROWTH_SLACK: usize = 20;
/// Twins are told apart by at most this many lines on each side, which keeps a file that repeats
/// itself from taking quadratic time.
const MAX_CONTEXT: usize = 100;

/// What became of some lines in a later version of their file.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    let locator = LineLocator {
        print,
        span,
        was: was.clone(),
        old,
        new,
        copies: print.copies_in(new, was.len()),
    };
    let edits = LazyCell::new(|| old.map(|old| diff(&old.lines, &new.lines)));
    let edit_score = locator.edit_score();

    let pick = locator
        .only_copy()
        .or_else(|| locator.by_diff(edits.as_ref()?))
        .or_else(|| locator.by_surroundings());
    // A copy does not count if the old neighbours fit better around edited lines.
    if let Some(copy) = pick
        && locator.score(&copy) >= edit_score
    {
        return Location::Same(Lines::of(copy));
    }
    let mut in_place = edit_score > Resemblance::ONE_SIDE;
    let now = match &*edits {
        Some(edits) => {
            in_place |= is_most_of(kept_lines(edits, &was).count(), &was);
            counterpart(edits, &was)
        }
        None => locator.between_surroundings(),
    };
    Location::Changed {
        now: now.map(Lines::of),
        in_place,
    }
}

fn is_most_of(count: usize, lines: &Range<usize>) -> bool {
    2 * count > lines.len()
}

/// The ways of telling which copy in the new file, if any, is the anchored lines.
struct LineLocator<'a> {
    print: &'a Fingerprint,
    span: &'a Span,
    /// Where the lines were pinned.
    was: Range<usize>,
    old: Option<&'a Text<'a>>,
    new: &'a Text<'a>,
    /// Each place in the new file that has the same text, in order.
    copies: Vec<Range<usize>>,
}

impl LineLocator<'_> {
    fn resemblance(&self, range: &Range<usize>) -> Resemblance {
        self.span.around.resemblance(self.new, range.clone())
    }

    fn score(&self, range: &Range<usize>) -> u8 {
        self.resemblance(range).score()
    }

    fn has_lost_a_copy(&self) -> bool {
        self.copies.len() < self.span.copies
    }

    /// The copy of lines that had no twin and have none, unless it could be there by chance.
    fn only_copy(&self) -> Option<Range<usize>> {
        let ([copy], 1) = (&self.copies[..], self.span.copies) else {
            return None;
        };
        let fit = self.resemblance(copy);
        let has_its_neighbours = fit.on_both_sides() || fit.score() >= Resemblance::ONE_SIDE;
        (has_its_neighbours || self.new.is_distinctive(copy.clone())).then(|| copy.clone())
    }

    /// The copy that the diff takes most of the lines to.
    fn by_diff(&self, edits: &[DiffOp]) -> Option<Range<usize>> {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for (from, to) in kept_lines(edits, &self.was) {
            if let Some(start) = to.checked_sub(from - self.was.start) {
                *votes.entry(start).or_default() += 1;
            }
        }
        let votes_for = |copy: &Range<usize>| votes.get(&copy.start).copied().unwrap_or(0);
        let mut copies = self.copies.iter();
        let copy = copies.find(|copy| is_most_of(votes_for(copy), &self.was))?;
        // With a copy lost, the diff may have slid our lines onto a twin that survived.
        if self.has_lost_a_copy() && self.could_be_a_twin(self.old?, copy) {
            return None;
        }
        Some(copy.clone())
    }

    /// Whether a twin in the old file had this copy's context at least as much as we did.
    fn could_be_a_twin(&self, old: &Text, copy: &Range<usize>) -> bool {
        let fit = |before: &Range<usize>| shared_context(old, before, self.new, copy);
        let old_copies = self.print.copies_in(old, self.was.len());
        let mut twins = old_copies.iter().filter(|&twin| *twin != self.was);
        twins.any(|twin| fit(twin) >= fit(&self.was))
    }

    /// The one copy whose neighbours are more like ours than any twin's were.
    fn by_surroundings(&self) -> Option<Range<usize>> {
        let best = self.copies.iter().map(|copy| self.score(copy)).max()?;
        let is_best = |copy: &&Range<usize>| self.score(copy) == best;
        let leaders: Vec<_> = self.copies.iter().filter(is_best).collect();
        let mut to_beat = self.span.twin.unwrap_or(CHANCE_SCORE);
        if self.has_lost_a_copy() {
            // Deleting our copy can leave a twin with some of our neighbours.
            to_beat = to_beat.max(Resemblance::ONE_SIDE);
        }
        if let [only] = leaders[..]
            && best > to_beat
        {
            return Some(only.clone());
        }
        let is_undisturbed =
            best > 0 && self.copies.len() == self.span.copies && leaders.contains(&&self.was);
        is_undisturbed.then(|| self.was.clone())
    }

    /// How well our neighbours fit around other lines of about our size, as they do after an edit.
    fn edit_score(&self) -> u8 {
        let shortest = self.was.len().saturating_sub(EDIT_SLACK).max(1);
        let longest = self.was.len() + EDIT_SLACK;
        let mut best = 0;
        for start in self.span.around.starts(self.new) {
            let filled = self.new.trimmed(start..start + LEADING_LINES);
            let start = filled.map_or(start, |filled| filled.start);
            for length in shortest..=longest {
                best = best.max(self.score_as_edit(&(start..start + length)));
            }
        }
        // A fit that is no better than a twin's may be that twin, edited.
        if self.span.twin.is_some_and(|twin| best <= twin) {
            return 0;
        }
        best
    }

    /// Zero unless these are other lines than ours, with our neighbours on both sides.
    fn score_as_edit(&self, gap: &Range<usize>) -> u8 {
        if gap.end > self.new.len()
            || self.overlaps_a_copy(gap)
            || self.new.trimmed(gap.clone()).is_none()
        {
            return 0;
        }
        let fit = self.resemblance(gap);
        if fit.on_both_sides() { fit.score() } else { 0 }
    }

    fn overlaps_a_copy(&self, range: &Range<usize>) -> bool {
        let next = self.copies.partition_point(|copy| copy.end <= range.start);
        let next = self.copies.get(next);
        next.is_some_and(|copy| copy.start < range.end)
    }

    /// The best guess at what replaced the lines, when there is no old file to compare with.
    fn between_surroundings(&self) -> Option<Range<usize>> {
        let length = self.was.len();
        let total = self.new.len();
        let start = self.likeliest_start();
        let end = self.likeliest_end(start.unwrap_or(self.was.start).min(total));
        match (start, end) {
            (Some(start), Some(end)) => self.new.trimmed(start..end),
            (Some(start), None) => {
                let start = self.new.trimmed(start..total)?.start;
                Some(start..total.min(start + length))
            }
            (None, Some(end)) => {
                let end = self.new.trimmed(0..end)?.end;
                Some(end.saturating_sub(length)..end)
            }
            (None, None) => self.new.trimmed(self.was.clone()),
        }
    }

    /// The position with most of our neighbours above it, and then the nearest to where we were.
    fn likeliest_start(&self) -> Option<usize> {
        let starts = self.span.around.starts(self.new);
        starts.into_iter().max_by_key(|&start| {
            let fit = self.resemblance(&(start..start)).above;
            (fit, Reverse(start.abs_diff(self.was.start)))
        })
    }

    /// The position with most of our neighbours below it, and then the nearest to our length.
    fn likeliest_end(&self, start: usize) -> Option<usize> {
        let length = self.was.len();
        let last = start + MAX_GROWTH * length + GROWTH_SLACK;
        let fit = |end: usize| self.resemblance(&(end..end)).below;
        let ends = (start..=last.min(self.new.len())).filter(|&end| fit(end) > 0);
        ends.max_by_key(|&end| (fit(end), Reverse(end.abs_diff(start + length))))
    }
}

/// How many lines in a row are the same above and below two ranges.
fn shared_context(old: &Text, before: &Range<usize>, new: &Text, after: &Range<usize>) -> usize {
    let above_before = old.sums[..before.start].iter().rev();
    let above_after = new.sums[..after.start].iter().rev();
    let below = old.sums[before.end..].iter().zip(&new.sums[after.end..]);
    equal_run(above_before.zip(above_after)) + equal_run(below)
}

fn equal_run<'s>(pairs: impl Iterator<Item = (&'s u32, &'s u32)>) -> usize {
    pairs.take(MAX_CONTEXT).take_while(|(a, b)| a == b).count()
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The old and the new index of each line in the range that the diff keeps.
fn kept_lines(edits: &[DiffOp], range: &Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let unchanged = edits.iter().filter(|edit| edit.tag() == DiffTag::Equal);
    unchanged.flat_map(|edit| {
        let old = edit.old_range();
        let new_start = edit.new_range().start;
        overlap(&old, range).map(move |line| (line, new_start + line - old.start))
    })
}

/// What the diff turns a range into.
pub fn counterpart(edits: &[DiffOp], range: &Range<usize>) -> Option<Range<usize>> {
    let mut whole: Option<Range<usize>> = None;
    for edit in edits {
        let old = edit.old_range();
        let mut new = edit.new_range();
        let shared = overlap(&old, range);
        if shared.is_empty() || new.is_empty() {
            continue;
        }
        // Only where lines were replaced one for one is it known which stand for ours.
        if old.len() == new.len() {
            new = new.start + shared.start - old.start..new.start + shared.end - old.start;
        }
        whole = Some(whole.map_or(new.start, |whole| whole.start)..new.end);
    }
    whole
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::{Location, locate};
    use crate::anchor::fingerprint::Fingerprint;
    use crate::anchor::text::Text;

    /// Lines are separated by `|`. Gives the range's start with the old file, then without it.
    fn follow(old: &str, was: Range<usize>, new: &str) -> [Option<u32>; 2] {
        let old = old.replace('|', "\n");
        let new = new.replace('|', "\n");
        let old = Text::new(old.as_bytes()).unwrap();
        let new = Text::new(new.as_bytes()).unwrap();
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
        let new = "use x;|fn a() {|  verify_the_certificate(false);|}|\
                   fn b() {|  verify_the_certificate(true);|}";
        assert_eq!(follow(old, 2..3, new), [None; 2]);
    }

    #[test]
    fn a_function_is_followed_past_its_neighbour() {
        let first = "fn first_of_two() {|  one_thing();|}";
        let second = "fn second_of_two() {|  another_thing();|}";
        let old = format!("{first}||{second}");
        let new = format!("{second}||{first}");
        assert_eq!(follow(&old, 0..3, &new), [Some(4); 2]);
    }
}
