//! Whether a verdict rests on anything but words.

use super::Inquiry;
use crate::anchor::{Anchored, Found, Item, Pin, scope_of};
use crate::catalog::{Claim, Evidence, EvidenceId, Lines, Place, RESULT, Stance, vocabulary};
use crate::code::{FileClass, Outlines, lines_of_code};
use crate::search::Pattern;
use crate::syntax::{Effect, Language};

vocabulary! {
    /// Why a piece of evidence does not show that any work was done.
    Weakness {
        Typed = "is only typed words",
        OwnSource = "is the claim's own source",
        Prose = "is a document",
        NoCode = "has no code, or only comments",
        Placeholder = "is a placeholder",
        Unreachable = "is new code that nothing but tests can run",
    }
}

impl Inquiry<'_> {
    /// `None` if the verdict cites any code, or anything that is executed.
    pub(super) fn weaknesses(&self, claim: &Claim) -> Option<Vec<(EvidenceId, Weakness)>> {
        let cited = claim.verdicts.last()?.evidence_ids.iter();
        let cited = cited.filter_map(|&id| claim.item(id));
        let supporting = cited.filter(|item| item.stance == Stance::Supports);
        supporting
            .map(|item| Some((item.id, self.weakness(claim, item)?)))
            .collect()
    }

    /// `None` unless all the code that supports it is unreachable, which no test makes up for.
    pub(super) fn unreachable_grounds(&self, claim: &Claim) -> Option<Vec<(EvidenceId, Weakness)>> {
        let is_dead = |place: &Place| {
            self.unreachable.iter().any(|dead| {
                let both = dead.lines.zip(place.lines);
                dead.path == place.path
                    && both.is_some_and(|(a, b)| a.start <= b.start && b.end <= a.end)
            })
        };
        let mut found = Vec::new();
        for item in self.survey.items_of(claim.id) {
            let evidence = item.evidence.and_then(|id| claim.item(id));
            if let Some(evidence) = evidence.filter(|it| it.stance == Stance::Supports) {
                item.place().filter(is_dead)?;
                found.push((evidence.id, Weakness::Unreachable));
            }
        }
        (!found.is_empty()).then_some(found)
    }

    fn weakness(&self, claim: &Claim, evidence: &Evidence) -> Option<Weakness> {
        // It is not believed: its test is run, and has a problem of its own if it does not pass.
        // Nor is a roll-up, whose children are due too.
        if evidence.ext.has(RESULT) || evidence.is_a_roll_up() {
            return None;
        }
        let mut items = self.survey.items_of(claim.id).iter();
        let Some(item) = items.find(|item| item.evidence == Some(evidence.id)) else {
            return Some(Weakness::Typed);
        };
        let places = match &item.found {
            Found::Search { hits: Some(0), .. } => return None,
            Found::Search { .. } => self.hits_of(claim, item),
            Found::File { values, .. } if !values.is_empty() => {
                values.iter().map(|it| it.place()).collect()
            }
            Found::File { .. } => Vec::from_iter(item.place()),
        };
        let outlines = Outlines::new(&self.ws.repo);
        let mut worst = Weakness::NoCode;
        for place in &places {
            worst = worst.min(self.weakness_of(&outlines, claim, place)?);
        }
        Some(worst)
    }

    fn weakness_of(&self, outlines: &Outlines, claim: &Claim, place: &Place) -> Option<Weakness> {
        let repo = &self.ws.repo;
        let mut sources = self
            .history
            .first_version(claim.id)
            .into_iter()
            .chain([claim]);
        let is_in_source = sources.any(|it| {
            it.source_anchor
                .as_ref()
                .is_some_and(|source| source.path == place.path)
        });
        // A comment makes a claim about the code beside it.
        if is_in_source && !Language::of(&place.path).is_some_and(Language::is_code) {
            return Some(Weakness::OwnSource);
        }
        if FileClass::is_for_people(&place.path) {
            return Some(Weakness::Prose);
        }
        // A folder, or a file that cannot be read, is taken for what it is said to be.
        let blob = repo.file(self.branch.present, &place.path).ok()??;
        let data = repo.content(blob).ok()?;
        let code = lines_of_code(outlines, &place.path, &data);
        let range = place.lines.and_then(|it| it.within(code.len()));
        if code[range.unwrap_or(0..code.len())]
            .iter()
            .all(String::is_empty)
        {
            return Some(Weakness::NoCode);
        }
        let (source, lines) = (outlines.read(&place.path, &data)?, place.lines?);
        let mut definitions = source.outline.definitions.iter();
        let is_a_placeholder = definitions.any(|it| {
            let gives_up = it
                .body
                .as_ref()
                .is_some_and(|body| body.effect == Effect::GivesUp);
            gives_up && it.lines.start <= lines.start && lines.end <= it.lines.end
        });
        is_a_placeholder.then_some(Weakness::Placeholder)
    }

    fn hits_of(&self, claim: &Claim, item: &Item) -> Vec<Place> {
        let repo = &self.ws.repo;
        let Some(anchored) = Anchored::all(claim).find(|it| it.evidence == item.evidence) else {
            return Vec::new();
        };
        let Pin::Search(search) = anchored.pin else {
            return Vec::new();
        };
        let Ok(pattern) = Pattern::new(&search.pattern, search.case_insensitive) else {
            return Vec::new();
        };
        let files = repo.files(self.branch.present, &scope_of(&anchored, search));
        let mut places = Vec::new();
        for (path, blob) in files.unwrap_or_default() {
            let data = repo.content(blob).unwrap_or_default();
            // A search that gives up part of the way has still found what it found.
            let _ = pattern.find_numbered(&data, |number, _| {
                let (path, lines) = (path.to_string(), Some(Lines::only(number as u32)));
                places.push(Place { path, lines });
                true
            });
        }
        places
    }
}
