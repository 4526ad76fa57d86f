//! What the source of a claim says, as one statement.

use std::ops::RangeInclusive;

use super::anchored::{Anchored, Pin};
use super::explain::read_file;
use super::fingerprint::FINGERPRINT;
use super::item::Item;
use super::kinds::same_value::SAME_VALUE;
use super::symbol::SYMBOL;
use super::values::{is_prose, without_value};
use crate::catalog::Place;
use crate::repo::{Form, Repo, Snapshot};
use crate::syntax::{opening_lines, sentence};
use crate::text::decode;

/// More than this is a passage, and no one thing that could be shown false.
const STATEMENT_CHARS: RangeInclusive<usize> = 1..=600;

/// `is_named` says that the lines are those of a whole section or definition.
pub fn wording_in(data: &[u8], place: &Place, is_named: bool) -> Option<String> {
    let text = decode(data);
    let mut lines = place.lines?;
    if is_named {
        lines = opening_lines(&place.path, &text, lines)?;
    }
    let words = sentence(&text, lines, is_prose(&place.path));
    STATEMENT_CHARS
        .contains(&words.chars().count())
        .then_some(words)
}

/// What a changed source says now, unless it said that before or the claim says it already.
pub fn new_wording(
    repo: &Repo,
    target: Snapshot,
    source: &Anchored,
    item: &Item,
) -> Option<String> {
    let (Pin::File(pinned), None) = (source.pin, source.evidence) else {
        return None;
    };
    let is_named = source.ext.has(SYMBOL);
    let place = item.place()?;
    let (_, data) = read_file(repo, target, &place.path, Form::Content)?;
    let mut wording = wording_in(&data, &place, is_named)?;
    let as_pinned = || {
        let old = source.ext.get(FINGERPRINT)?.pinned_file(repo)?;
        wording_in(&old, &pinned.place(), is_named)
    };
    if as_pinned().as_ref() == Some(&wording) {
        return None;
    }
    for spots in Anchored::all(source.owner).filter_map(|it| it.ext.get(SAME_VALUE)) {
        wording = without_value(&wording, &spots.first()?.text);
    }
    (wording != source.owner.statement).then_some(wording)
}
