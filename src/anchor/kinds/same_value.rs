//! An anchor on a value in several places, which holds for as long as they all agree.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use schemars::JsonSchema;
use serde::Serialize;

use super::lines::indices_in;
use crate::anchor::anchored::{Anchored, Pin};
use crate::anchor::explain::{Explainer, Explanation, MatchingLine};
use crate::anchor::fingerprint::FINGERPRINT;
use crate::anchor::item::{Found, Item, Status};
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::reason::Reason;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::shelf::Shelf;
use crate::anchor::text::{excerpt, lines_of};
use crate::anchor::twins::extension;
use crate::anchor::values::{
    Excerpt, Page, Sight, Spot, is_number, is_prose, is_same_value, shared_value,
};
use crate::catalog::{Ext, FileAnchor, Key, Lines, Place};
use crate::code::Outlines;
use crate::code::paths::name_of;
use crate::error::{Code, Result};
use crate::repo::{BStr, BString, ByteSlice, Cache, CacheKey, ObjectId, Scope};
use crate::text::joined;

/// On a file anchor, which is on the first of them: the places that have to agree.
pub const SAME_VALUE: Key<Vec<Spot>> = Key::new("same_value");
const NEEDS_SAME_VALUE: &str = "same-value";

/// A value that stands in more places than this was not meant in all of them.
const MAX_SPOTS: usize = 50;

/// Where a person says that a value is.
pub struct ValuePlace {
    pub place: Place,
    /// The definition or section that they named it by.
    pub name: Option<String>,
}

/// What one place says now.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Reading {
    pub path: String,
    /// Without a value, the line that seems to have it now, if any does.
    pub line: Option<u32>,
    /// Null if the place cannot be found.
    pub value: Option<String>,
}

impl Reading {
    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: self.line.map(Lines::only),
        }
    }

    fn of(path: &str, sight: Option<Sight>) -> Self {
        Self {
            path: path.to_owned(),
            line: sight.as_ref().map(|sight| sight.line),
            value: sight.map(|sight| sight.text),
        }
    }

    fn says(&self, value: &str) -> bool {
        let own = self.value.as_deref();
        own.is_some_and(|own| is_same_value(own, value))
    }

    fn differs_from(&self, other: &Self) -> bool {
        let both = self.value.as_ref().zip(other.value.as_ref());
        both.is_some_and(|(own, other)| !is_same_value(own, other))
    }
}

impl Pinner<'_> {
    /// Pins the value that these places share, wherever it stands in them.
    pub fn same_value(&self, places: &[ValuePlace], value: Option<&str>) -> Result<Replacement> {
        if places.is_empty() {
            return self.pin_spots(&[]);
        }
        let files = places.iter().map(|it| self.read(&it.place.path));
        let files = files.collect::<Result<Vec<_>>>()?;
        let mut excerpts = Vec::new();
        for (ValuePlace { place, .. }, (_, data)) in places.iter().zip(&files) {
            let lines = place.lines;
            if let Some(lines) = lines {
                indices_in(&place.path, lines, lines_of(data).count())?;
            }
            let page = Page::new(&place.path, data)?;
            excerpts.push(Excerpt { page, lines });
        }
        let value = shared_value(&excerpts, value)?;

        let mut spots: Vec<Spot> = Vec::new();
        let mut taken = Vec::new();
        for ((excerpt, given), (blob, _)) in excerpts.iter().zip(places).zip(&files) {
            for run in excerpt.runs_of(&value) {
                if taken.contains(&(excerpt.page.path, run.start)) {
                    continue;
                }
                taken.push((excerpt.page.path, run.start));
                check_count(taken.len(), &value)?;
                let (name, blob) = (given.name.clone(), blob.to_string());
                let mut spot = Spot::new(&self.outlines, &excerpt.page, &run, name, blob)?;
                spot.twin_elsewhere = self.has_twin_elsewhere(&spot);
                spots.push(spot);
            }
        }
        self.pin_spots(&spots)
    }

    fn has_twin_elsewhere(&self, spot: &Spot) -> bool {
        let has_it = |data: &[u8]| {
            let copies = copies_in(&self.outlines, spot, &spot.path, data);
            (!copies.is_empty()).then_some(0)
        };
        self.best_twin(&spot.path, has_it).is_some()
    }

    fn pin_spots(&self, spots: &[Spot]) -> Result<Replacement> {
        let [first, _, ..] = spots else {
            return Err(Code::BadInput
                .error(
                    "the value stands in only one place, or in none",
                    "Name two places or more, as in --same-value README.md:12 Cargo.toml:5",
                )
                .with_tool_hint("Name two places or more."));
        };
        let mut ext = Ext::default();
        ext.set(SAME_VALUE, &spots.to_vec());
        ext.need(NEEDS_SAME_VALUE);
        let mut places = Vec::from_iter(spots.iter().map(|it| format!("{}:{}", it.path, it.line)));
        places.dedup();
        let anchor = self.file_anchor(&first.path, Some(Lines::only(first.line)))?;
        Ok(Replacement {
            locator: joined(places, " = "),
            ..Replacement::of_place(Pinned { anchor, ext })
        })
    }
}

fn check_count(count: usize, value: &str) -> Result<()> {
    if count <= MAX_SPOTS {
        return Ok(());
    }
    let message = format!("'{value}' stands in more than {MAX_SPOTS} places there");
    Err(Code::Limit.error(message, "Name the lines that have to agree."))
}

fn copies_in(outlines: &Outlines, spot: &Spot, path: &str, data: &[u8]) -> Vec<Sight> {
    let may_have_it = match spot.longest_word() {
        Some(word) => data.contains_str(word),
        // A file such as VERSION has nothing but its name to be known by.
        None => path != spot.path && name_of(path) == name_of(&spot.path),
    };
    if !may_have_it {
        return Vec::new();
    }
    let copies = Page::new(path, data).and_then(|page| spot.copies_in(outlines, &page));
    copies.unwrap_or_default()
}

pub struct SameValueAnchor<'c> {
    anchored: Anchored<'c>,
    anchor: &'c FileAnchor,
    spots: Vec<Spot>,
}

impl<'c> SameValueAnchor<'c> {
    pub fn new(anchored: Anchored<'c>, anchor: &'c FileAnchor) -> Self {
        let spots = anchored.ext.get(SAME_VALUE).unwrap_or_default();
        Self {
            anchored,
            anchor,
            spots,
        }
    }

    pub fn recheck(&self, context: &RecheckContext) -> Item {
        let (values, reason) = match self.read(context) {
            Ok(values) => {
                let reason = self.fault(context, &values);
                (values, reason)
            }
            Err(reason) => (Vec::new(), Some(reason)),
        };
        let place = match &reason {
            Some(Reason::ValuesDiffer { wrong, .. }) => wrong.first(),
            Some(_) => values.iter().find(|it| it.value.is_none()),
            None => values.first(),
        };
        let found = Found::File {
            path: place.map(|it| it.path.clone()),
            lines: place.and_then(|it| it.line.map(Lines::only)),
            pinned: self.anchor.place(),
            symbol: None,
            values,
            output: None,
        };
        match reason {
            Some(reason) => Item::failing(&self.anchored, reason, found),
            None => Item::new(&self.anchored, Status::Current, found),
        }
    }

    /// One reading for each spot.
    fn read(&self, context: &RecheckContext) -> Result<Vec<Reading>, Reason> {
        let is_unknown = self.spots.is_empty().then(|| NEEDS_SAME_VALUE.to_owned());
        if let Some(feature) = self.anchored.ext.unmet_need().or(is_unknown) {
            return Err(Reason::UnknownFeature(feature));
        }
        let readings = self.spots.iter().map(|spot| read_spot(context, spot));
        let mut readings = readings
            .collect::<Result<Vec<_>>>()
            .map_err(Reason::Unreadable)?;
        let agreed = readings.iter().find_map(|reading| reading.value.clone());
        for (spot, reading) in self.spots.iter().zip(&mut readings) {
            if reading.value.is_none() {
                reading.line = likeliest(context, spot, agreed.as_ref().unwrap_or(&spot.text));
            }
        }
        Ok(readings)
    }

    fn fault(&self, context: &RecheckContext, readings: &[Reading]) -> Option<Reason> {
        if let Some(right) = self.authority(readings) {
            let wrong = readings.iter().filter(|it| it.differs_from(right));
            let wrong: Vec<Reading> = wrong.cloned().collect();
            if !wrong.is_empty() {
                let right = right.clone();
                return Some(Reason::ValuesDiffer { wrong, right });
            }
        }
        let mut spots = self.spots.iter().zip(readings);
        let (spot, _) = spots.find(|(_, reading)| reading.value.is_none())?;
        let has_file = matches!(context.repo.file(context.target, &spot.path), Ok(Some(_)));
        Some(Reason::ValueLost {
            path: spot.path.clone(),
            line: spot.line,
            has_file,
        })
    }

    /// The place that the others should follow: code before prose, and a new value before the old.
    fn authority<'r>(&self, readings: &'r [Reading]) -> Option<&'r Reading> {
        let found = readings.iter().filter(|reading| reading.value.is_some());
        found.min_by_key(|it| (is_prose(&it.path), it.says(&self.spots[0].text)))
    }

    pub fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        let (repo, no_cache) = (explainer.repo, Cache::default());
        let mut holds = |snapshot| {
            let context = RecheckContext::new(repo, &no_cache, &[self.anchored], snapshot);
            Some(self.recheck(&context).status != item.status)
        };
        let found = explainer.find_break(&self.anchored, &mut holds);
        let shown = match &item.reason {
            Some(Reason::ValuesDiffer { wrong, .. }) => wrong.as_slice(),
            _ => item.values(),
        };
        let line_at = |reading: &Reading| {
            let blob = repo.file(explainer.target, &reading.path).ok()??;
            let data = repo.content(blob).ok()?;
            let text = excerpt(&data, Some(Lines::only(reading.line?))).next()?;
            Some(MatchingLine {
                path: reading.path.clone(),
                line: reading.line? as usize,
                text: text.trim().to_owned(),
            })
        };
        let mut matches: Vec<MatchingLine> = shown.iter().filter_map(line_at).collect();
        matches.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));
        Some(Explanation {
            matches,
            culprit: found.and_then(|found| found.culprit),
            ..Explanation::default()
        })
    }

    /// Takes each place that was lost to be on the line that seems to have the value now.
    pub fn pin_again(&self, pinner: &Pinner, item: &Item) -> Result<Replacement> {
        let readings = item.values();
        let at = |reading: &Reading| ValuePlace {
            place: reading.place(),
            name: None,
        };
        let places: Vec<ValuePlace> = readings.iter().map(at).collect();
        let value = readings.iter().find_map(|it| it.value.as_deref());
        pinner.same_value(&places, value.or(Some(&self.spots[0].text)))
    }
}

fn read_spot(context: &RecheckContext, spot: &Spot) -> Result<Reading> {
    let Some(blob) = context.repo.file(context.target, &spot.path)? else {
        return read_elsewhere(context, spot);
    };
    if context.repo.parse_id(&spot.blob) == Some(blob) {
        return Ok(Reading::of(&spot.path, Some(spot.as_pinned())));
    }
    let key = CacheKey::of(&("value", spot, blob));
    let sight = match context.cache.get(key) {
        Some(known) => known,
        None => {
            let data = context
                .repo
                .content(blob)
                .map_err(|it| it.within(&spot.path))?;
            let sight = spot.find(&context.outlines, &Page::new(&spot.path, &data)?)?;
            context.cache.put(key, &sight);
            sight
        }
    };
    match sight {
        Some(sight) => Ok(Reading::of(&spot.path, Some(sight))),
        None => read_elsewhere(context, spot),
    }
}

/// A spot has moved if one other file of its type has it now, and none had then.
fn read_elsewhere(context: &RecheckContext, spot: &Spot) -> Result<Reading> {
    if spot.twin_elsewhere {
        return Ok(Reading::of(&spot.path, None));
    }
    let repo = context.repo;
    let may_be_its_home = |path: &BStr| {
        let path = path.to_str_lossy();
        path != spot.path
            && extension(&path) == extension(&spot.path)
            && Shelf::reached(&spot.path, &path).is_none()
    };
    let mut files = repo.files(context.target, &Scope::everything())?;
    files.retain(|(path, _)| may_be_its_home(path.as_bstr()));
    let readings_in = |(path, blob): &(BString, ObjectId)| {
        let path = path.to_string();
        let data = repo.content(*blob).unwrap_or_default();
        let copies = copies_in(&context.outlines, spot, &path, &data);
        Vec::from_iter(copies.into_iter().map(|it| Reading::of(&path, Some(it))))
    };
    let mut readings: Vec<Reading> = files.par_iter().flat_map(readings_in).collect();
    let only = readings.pop().filter(|_| readings.is_empty());
    Ok(only.unwrap_or_else(|| Reading::of(&spot.path, None)))
}

fn likeliest(context: &RecheckContext, spot: &Spot, value: &str) -> Option<u32> {
    let blob = context.repo.file(context.target, &spot.path).ok()??;
    let data = context.repo.content(blob).ok()?;
    spot.likeliest(
        &context.outlines,
        &Page::new(&spot.path, &data).ok()?,
        value,
    )
}

/// Whether a claim's source lines differ only in a value that its evidence lets change.
///
/// A statement that names a string has to be reworded when that changes, so then they do differ.
pub fn has_only_a_new_value(context: &RecheckContext, source: &Anchored, now: &Place) -> bool {
    let restored_is_as_pinned = |agreement: SameValueAnchor| {
        let readings = agreement.read(context).ok()?;
        let value = &agreement.spots[0].text;
        if !is_number(value) && source.owner.statement.contains(value) {
            return None;
        }
        let blob = context.repo.file(context.target, &now.path).ok()??;
        let data = context.repo.content(blob).ok()?;
        let mut lines: Vec<Vec<u8>> = lines_of(&data).map(Vec::from).collect();
        for (spot, reading) in agreement.spots.iter().zip(&readings) {
            if let (Some(line), Some(value)) = (reading.line, &reading.value)
                && reading.path == now.path
            {
                let line = lines.get_mut(line as usize - 1)?;
                *line = line.replacen(value, &spot.text, 1);
            }
        }
        let range = now.lines?.within(lines.len())?;
        let print = source.ext.get(FINGERPRINT)?;
        Some(print.is_of(lines[range].iter().map(Vec::as_slice)))
    };
    Anchored::all(source.owner).any(|sibling| match sibling.pin {
        Pin::File(anchor) if sibling.ext.has(SAME_VALUE) => {
            restored_is_as_pinned(SameValueAnchor::new(sibling, anchor)) == Some(true)
        }
        _ => false,
    })
}
