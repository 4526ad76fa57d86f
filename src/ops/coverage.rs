//! The claims that a range of commits touches, and the changed code that no claim covers.

use std::collections::HashMap;

use serde::Serialize;

use super::Workspace;
use super::blame::Difference;
use super::diff::Endpoints;
use super::edits::{Edit, Edits};
use super::recheck::{AnchorReport, Survey};
use crate::anchor::{self, Pin};
use crate::catalog::{Lines, Place};
use crate::code::{FileClass, Outlines};
use crate::error::Result;
use crate::syntax::{Definition, Language, SymbolKind};

#[derive(Serialize)]
pub struct Coverage {
    /// As they are at the end of the range.
    pub items: Vec<AnchorReport>,
    pub uncovered: Vec<Uncovered>,
}

#[derive(PartialEq, Serialize)]
pub struct Uncovered {
    #[serde(flatten)]
    pub place: Place,
    /// The definition that the change is in.
    pub name: Option<String>,
}

/// A path may have two dots too, but only as the name of a folder.
pub fn is_a_range(ws: &Workspace, typed: &str) -> bool {
    let is_a_step_up = typed.split(['/', '\\']).any(|part| part == "..");
    let path = typed.split([':', '#']).next().unwrap_or(typed);
    typed.contains("..") && !is_a_step_up && !ws.on_disk(path).exists()
}

/// `range` is `A..B` or `A...B`. The claims are today's.
pub fn coverage(ws: &Workspace, range: &str) -> Result<Coverage> {
    let catalog = ws.read()?;
    // As in `git log`, what only A has is not in the range.
    let range = range.replacen("...", "..", 1).replacen("..", "...", 1);
    let Endpoints { old, new } = Endpoints::parse(ws, Some(&range))?;
    let old = old.map_or(ws.repo.empty_snapshot(), |commit| commit.snapshot);
    let new = new.map_or_else(|| ws.present(), |commit| Ok(commit.snapshot))?;
    let edits = Edits::between(&ws.repo, old, new)?;
    let cache = ws.anchor_cache();
    let survey = Survey::all(ws, &cache, &catalog, new);
    let before = anchor::recheck(&ws.repo, &cache, &survey.anchors, old);

    let mut items = Vec::new();
    let mut anchored: HashMap<String, Vec<Option<Lines>>> = HashMap::new();
    for ((anchor, now), then) in survey.anchors.iter().zip(&survey.items).zip(&before) {
        let places = now.places();
        let is_touched = match anchor.pin {
            Pin::Search(search) => {
                now.status != then.status
                    || Difference { ws, old, new }.touch_hits_of(anchor, search)
            }
            Pin::File(_) => {
                now.status.holds() != then.status.holds() || places.iter().any(|it| edits.touch(it))
            }
        };
        if is_touched {
            items.push(AnchorReport::new(ws, &catalog, now.clone()));
        }
        for place in places {
            anchored.entry(place.path).or_default().push(place.lines);
        }
    }
    let outlines = Outlines::new(&ws.repo);
    let mut uncovered = Vec::new();
    for edit in edits.0.iter().filter(|it| it.class == FileClass::Product) {
        let covered = anchored.remove(&edit.path).unwrap_or_default();
        uncovered.extend(uncovered_in(&outlines, edit, &covered));
    }
    Ok(Coverage { items, uncovered })
}

/// By definition, since one hunk may add many of them.
fn uncovered_in(outlines: &Outlines, edit: &Edit, covered: &[Option<Lines>]) -> Vec<Uncovered> {
    let is_covered = |lines: Lines| {
        covered
            .iter()
            .any(|it| it.is_none_or(|it| it.overlaps(lines)))
    };
    let source = outlines.read(&edit.path, &edit.new);
    let source = source.filter(|_| Language::of(&edit.path).is_none_or(Language::is_code));
    let outline = source.map(|source| source.outline).unwrap_or_default();
    let has_no_parts = |outer: &&Definition| {
        let mut others = outline.definitions.iter();
        !others.any(|it| it.owners() == outer.path && it.body.is_some())
    };
    let mut found = Vec::new();
    let mut add = |lines: Lines, name: Option<String>| {
        let (path, lines) = (edit.path.clone(), Some(lines));
        let place = Place { path, lines };
        found.push(Uncovered { place, name });
    };
    for hunk in edit.work().filter(|_| !edit.new.is_empty()) {
        let touched = outline
            .definitions
            .iter()
            .filter(|it| hunk.touches(it.lines));
        let touched: Vec<&Definition> = touched.filter(has_no_parts).collect();
        if let Some(lines) = hunk.added
            && touched.is_empty()
            && !is_covered(lines)
        {
            add(lines, None);
        }
        for definition in touched.into_iter().filter(|it| !is_covered(it.lines)) {
            if definition.kind != SymbolKind::Test {
                add(definition.lines, Some(outline.unique_name(definition)));
            }
        }
    }
    found.dedup();
    found
}
