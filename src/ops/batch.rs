//! Evidence and verdicts for many claims, in one write.

use super::Workspace;
use super::add::wording_of;
use super::claims::{ClaimFields, add_one};
use super::evidence::Attachment;
use super::place::Designation;
use super::recheck::Survey;
use super::verdict::grounds;
use crate::anchor::Pinner;
use crate::catalog::{Catalog, Claim, ClaimId, Lines, Name, NewVerdict, Place, Ruling};
use crate::error::Result;
use crate::text::first_few;

/// A reply names this many bad entries. More of them most likely share one mistake.
const MAX_ERRORS: usize = 20;

pub enum Subject {
    Known(Name),
    /// With no statement, a claim that is made at the same place already is taken instead.
    New(Box<ClaimFields>),
}

pub struct Entry {
    pub subject: Subject,
    pub evidence: Vec<Attachment>,
    /// With its rationale.
    pub verdict: Option<(Ruling, String)>,
}

/// All of them are recorded, or none. Gives the claim of each entry.
pub fn record(ws: &Workspace, entries: Vec<Result<Entry>>, auditor: &str) -> Result<Vec<Claim>> {
    let pinner = ws.pinner()?;
    let (catalog, ids) = ws.write(|catalog| {
        let survey = Survey::of(ws, catalog, catalog.active_claims())?;
        let sources = survey.items.iter().filter(|item| item.evidence.is_none());
        let mut batch = Batch {
            sources: sources
                .filter_map(|it| Some((it.place()?, it.claim)))
                .collect(),
            ws,
            pinner: &pinner,
            auditor,
        };
        // Each entry is tried, so that one reply has all that must be corrected.
        let (mut ids, mut errors) = (Vec::new(), Vec::new());
        for (position, entry) in entries.into_iter().enumerate() {
            match entry.and_then(|entry| batch.record(catalog, entry)) {
                Ok(id) => ids.push(id),
                Err(error) => errors.push(error.within(format_args!("entry {position}"))),
            }
        }
        match errors.first() {
            None => Ok(ids),
            Some(first) => {
                let mut all = first.clone();
                all.message = first_few(&errors, MAX_ERRORS);
                Err(all)
            }
        }
    })?;
    ids.into_iter()
        .map(|id| catalog.claim(id).cloned())
        .collect()
}

struct Batch<'a> {
    ws: &'a Workspace,
    pinner: &'a Pinner<'a>,
    auditor: &'a str,
    /// Where each claim is made.
    sources: Vec<(Place, ClaimId)>,
}

impl Batch<'_> {
    fn record(&mut self, catalog: &mut Catalog, entry: Entry) -> Result<ClaimId> {
        let id = match entry.subject {
            Subject::Known(name) => self.ws.find_claim(catalog, &name)?,
            Subject::New(fields) => self.claim_for(catalog, *fields)?,
        };
        for attachment in entry.evidence {
            catalog.attach(id, attachment.pin_with(self.ws, self.pinner)?)?;
        }
        if let Some((ruling, rationale)) = entry.verdict {
            let verdict = NewVerdict {
                ruling,
                rationale,
                auditor: self.auditor.to_owned(),
                cites: grounds(catalog, id, ruling)?,
            };
            catalog.judge(id, verdict)?;
        }
        Ok(id)
    }

    fn claim_for(&mut self, catalog: &mut Catalog, mut fields: ClaimFields) -> Result<ClaimId> {
        let Some(from) = &fields.from else {
            return add_one(self.ws, catalog, fields, None);
        };
        let place = from.locate(self.pinner)?;
        if fields.statement.is_none() {
            if let Some(id) = self.claim_made_at(&place) {
                return Ok(id);
            }
            fields.statement = Some(self.statement_at(from, &place)?);
        }
        let id = add_one(self.ws, catalog, fields, Some(self.pinner))?;
        self.sources.push((place, id));
        Ok(id)
    }

    /// The first whose source begins where this place does.
    fn claim_made_at(&self, place: &Place) -> Option<ClaimId> {
        let start = |place: &Place| place.lines.map(|lines| lines.start);
        let is_there = |source: &Place| source.path == place.path && start(source) == start(place);
        let found = self.sources.iter().find(|(source, _)| is_there(source));
        found.map(|&(_, id)| id)
    }

    /// A task with many lines under it is too long for a statement, and its first line is not.
    fn statement_at(&self, from: &Designation, place: &Place) -> Result<String> {
        wording_of(self.pinner, from).or_else(|error| {
            let first_line = Place {
                path: place.path.clone(),
                lines: Some(Lines::only(place.lines.ok_or(error)?.start)),
            };
            wording_of(self.pinner, &Designation::Place(first_line))
        })
    }
}
