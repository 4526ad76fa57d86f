//! Attaching and withdrawing evidence.

use std::collections::HashMap;
use std::iter;

use crate::anchor::{self, Pinned, Pinner, Replacement, SAME_VALUE, SEEN, SearchSpec, ValuePlace};
use crate::catalog::{
    Anchor, Evidence, EvidenceId, EvidenceKind, Ext, FileAnchor, Label, Name, NewEvidence,
    NewVerdict, Place, Stance, Study, TEST, WITHDRAWAL, clean,
};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::count::warn_if_misleading;
use crate::ops::notice::{AnchorNotice, VerdictNotice};
use crate::ops::place::Designation;
use crate::ops::verdict::{default_citations, warn_if_stale};
use crate::suite::{TestSource, find_test};
use crate::syntax::Symbol;
use crate::text::counted;

/// What the evidence points at.
pub enum Pointer {
    File(Place),
    /// A file, and a name in it.
    Symbol(String, String),
    Test(String),
    Exists(String),
    Search(Box<SearchSpec>),
    /// Without a value, it is the one that the places share.
    SameValue {
        places: Vec<Designation>,
        value: Option<String>,
    },
    /// A block that shows what a command prints in a folder.
    Output {
        block: Designation,
        command: String,
        folder: String,
    },
    Nothing,
}

impl Pointer {
    /// The command will be started where the user is now.
    pub fn output(ws: &Workspace, block: Designation, command: &str) -> Result<Self> {
        Ok(Self::Output {
            block,
            command: clean("command", command)?,
            folder: ws.repo.path_from_root(".")?,
        })
    }

    /// Such evidence stays neutral. It is the results of running it that take a side.
    pub(super) fn is_executed(&self) -> bool {
        matches!(self, Self::Test(_) | Self::Output { .. })
    }
}

impl From<Designation> for Pointer {
    fn from(designation: Designation) -> Self {
        match designation {
            Designation::Place(place) => Self::File(place),
            Designation::Symbol { path, name } => Self::Symbol(path, name),
        }
    }
}

pub struct Attachment {
    pub pointer: Pointer,
    /// The count that the user believes a search to have. Any other is refused.
    pub believed_hits: Option<u64>,
    /// The locator, summary and kind default to ones that fit the pointer.
    pub locator: Option<String>,
    pub summary: Option<String>,
    pub kind: Option<EvidenceKind>,
    pub stance: Stance,
    pub supersedes: Option<EvidenceId>,
    pub study: Study,
    /// Also record the verdict that the stance implies.
    pub with_verdict: bool,
}

pub fn attach(ws: &Workspace, name: &Name, attachment: Attachment) -> Result<(Label, Evidence)> {
    let auditor = if attachment.with_verdict {
        Some(ws.auditor(None)?)
    } else {
        None
    };
    let new = attachment.pin(ws)?;
    let ruling = new.stance.ruling();
    let (catalog, evidence) = ws.write(|catalog| {
        let id = ws.find_claim(catalog, name)?;
        let item = catalog.attach(id, new)?;
        let evidence = item.id;
        if let Some(auditor) = &auditor {
            let verdict = NewVerdict {
                ruling,
                rationale: item.summary.clone(),
                auditor: auditor.clone(),
                cites: default_citations(catalog.claim(id)?, ruling),
            };
            catalog.judge(id, verdict)?;
        }
        Ok(evidence)
    })?;
    let (claim, evidence) = catalog.evidence(evidence)?;
    if auditor.is_some() && claim.rests_on_children() {
        warn_if_stale(ws, &catalog, claim);
    } else if auditor.is_none() && claim.ruling().is_some() {
        ws.notify(VerdictNotice::PredatesEvidence(vec![claim.id]));
    }
    Ok((claim.label(), evidence.clone()))
}

pub fn withdraw(ws: &Workspace, id: EvidenceId, reason: &str) -> Result<Evidence> {
    let (catalog, note) = ws.write(|catalog| {
        let (claim, _) = catalog.evidence(id)?;
        Ok(catalog.attach(claim.id, withdrawal(id, reason))?.id)
    })?;
    let (claim, note) = catalog.evidence(note)?;
    if claim.ruling().is_some() {
        ws.notify(VerdictNotice::NowStale(claim.id));
    }
    Ok(note.clone())
}

impl Attachment {
    fn pin(self, ws: &Workspace) -> Result<NewEvidence> {
        if let Pointer::Nothing = self.pointer {
            let new = unanchored("", self.locator.as_deref().unwrap_or_default());
            return self.fill_in(new);
        }
        self.pin_with(ws, &ws.pinner()?)
    }

    pub(super) fn pin_with(self, ws: &Workspace, pinner: &Pinner) -> Result<NewEvidence> {
        let new = draft(ws, pinner, &self.pointer)?;
        caution(ws, pinner, &self.pointer);
        self.fill_in(new)
    }

    fn fill_in(self, mut new: NewEvidence) -> Result<NewEvidence> {
        if let (Some(believed), Some(seen)) = (self.believed_hits, new.ext.get(SEEN))
            && believed != seen
        {
            return Err(Code::Refused.error(
                format!("the search has {}, not {believed}", counted(seen, "hit")),
                "Look at what it matches before you rely on it.",
            ));
        }
        if !self.pointer.is_executed() {
            new.stance = self.stance;
        }
        new.locator = self.locator.unwrap_or(new.locator);
        new.summary = self.summary.unwrap_or(new.summary);
        new.kind = self.kind.unwrap_or(new.kind);
        new.supersedes = self.supersedes;
        self.study.store(&mut new.ext);
        Ok(new)
    }
}

/// Warns of an anchor that will be noisy, or that may not mean what it seems to.
pub(super) fn caution(ws: &Workspace, pinner: &Pinner, pointer: &Pointer) {
    match pointer {
        Pointer::File(place) if has_only_blank_lines(pinner, place) => {
            let place = ws.typed_here(place);
            ws.notify(AnchorNotice::BlankLines { place });
        }
        Pointer::File(place) => {
            if let Some((changes, commits)) = anchor::churn(&ws.repo, pinner.working, place) {
                ws.notify(AnchorNotice::NoisyAnchor {
                    place: ws.typed_here(place),
                    changes,
                    commits,
                });
            }
        }
        Pointer::Search(spec) => warn_if_misleading(ws, &spec.pattern),
        _ => {}
    }
}

/// False of a whole file, whose name was surely meant.
fn has_only_blank_lines(pinner: &Pinner, place: &Place) -> bool {
    let Some(range) = place.lines.and_then(|lines| lines.within(usize::MAX)) else {
        return false;
    };
    let Ok((_, data)) = pinner.read(&place.path) else {
        return false;
    };
    let lines = data.split(|&byte| byte == b'\n');
    let mut anchored = lines.skip(range.start).take(range.len());
    anchored.all(|line| line.trim_ascii().is_empty())
}

/// Pins what a pointer points at, with the locator and summary to store if the user gives none.
pub(super) fn draft(ws: &Workspace, pinner: &Pinner, pointer: &Pointer) -> Result<NewEvidence> {
    match pointer {
        Pointer::Nothing => Ok(unanchored("", "")),
        Pointer::File(place) => Ok(on_file(pinner.file(place)?, &format!("See {place}"))),
        Pointer::Exists(path) => Ok(on_file(pinner.existence(path)?, &format!("{path} exists"))),
        Pointer::Symbol(path, name) => on_symbol(ws, pinner, path, name),
        Pointer::Test(name) => on_test(ws, pinner, &find_test(&ws.repo, pinner.working, name)?),
        Pointer::Search(spec) => on_search(pinner, spec),
        Pointer::SameValue { places, value } => on_value(ws, pinner, places, value.as_deref()),
        Pointer::Output {
            block,
            command,
            folder,
        } => on_output(pinner, block, command, folder),
    }
}

/// Supporting evidence that nothing can recheck.
pub(super) fn unanchored(locator: &str, summary: &str) -> NewEvidence {
    NewEvidence {
        kind: EvidenceKind::Other,
        locator: locator.to_owned(),
        summary: summary.to_owned(),
        stance: Stance::Supports,
        anchor: None,
        ext: Ext::default(),
        supersedes: None,
    }
}

/// The neutral item that takes another out of force.
pub(super) fn withdrawal(id: EvidenceId, reason: &str) -> NewEvidence {
    let mut note = unanchored(&format!("withdraws {id}"), reason);
    note.stance = Stance::Neutral;
    note.supersedes = Some(id);
    note.ext.set(WITHDRAWAL, &true);
    note
}

/// The item itself, or the last that superseded it. `successors` are its claim's.
pub(super) fn latest_version<'c>(
    item: &'c Evidence,
    successors: &HashMap<EvidenceId, &'c Evidence>,
) -> &'c Evidence {
    let versions = iter::successors(Some(item), |item| successors.get(&item.id).copied());
    // In a catalog that was edited by hand, items may supersede each other in a ring.
    versions.take(successors.len() + 1).last().unwrap_or(item)
}

fn on_file(pinned: Pinned<FileAnchor>, summary: &str) -> NewEvidence {
    let locator = pinned.anchor.place().to_string();
    NewEvidence {
        kind: EvidenceKind::Inspection,
        anchor: Some(Anchor::File(pinned.anchor)),
        ext: pinned.ext,
        ..unanchored(&locator, summary)
    }
}

fn on_symbol(ws: &Workspace, pinner: &Pinner, path: &str, typed_name: &str) -> Result<NewEvidence> {
    let symbol = pinner.find_symbol(path, typed_name)?;
    let name = &symbol.unique_name;
    let pinned = pin_symbol(ws, pinner, path, &symbol)?;
    Ok(NewEvidence {
        locator: format!("{path}#{name}"),
        ..on_file(pinned, &format!("See {name} in {path}"))
    })
}

pub(super) fn on_test(ws: &Workspace, pinner: &Pinner, test: &TestSource) -> Result<NewEvidence> {
    let mut pinned = pin_symbol(ws, pinner, &test.file, &test.symbol)?;
    pinned.ext.set(TEST, &test.to_string());
    Ok(NewEvidence {
        kind: EvidenceKind::Test,
        stance: Stance::Neutral,
        locator: test.to_string(),
        ..on_file(pinned, "This test checks the claim")
    })
}

fn pin_symbol(
    ws: &Workspace,
    pinner: &Pinner,
    path: &str,
    symbol: &Symbol,
) -> Result<Pinned<FileAnchor>> {
    let pinned = pinner.symbol(path, symbol)?;
    if let Some(error_line) = symbol.error_line {
        ws.notify(AnchorNotice::FileDoesNotParse {
            path: ws.repo.path_from_here(path),
            error_line,
            anchored: symbol.lines,
        });
    }
    Ok(pinned)
}

fn on_search(pinner: &Pinner, spec: &SearchSpec) -> Result<NewEvidence> {
    let Pinned { anchor, ext } = pinner.search(spec)?;
    let summary = match ext.get(SEEN) {
        Some(seen @ 1..) => format!("The search has {}", counted(seen, "hit")),
        _ => "The search has no hits".to_owned(),
    };
    Ok(NewEvidence {
        kind: EvidenceKind::Inspection,
        anchor: Some(Anchor::Search(anchor)),
        ext,
        ..unanchored(&spec.locator(), &summary)
    })
}

fn on_value(
    ws: &Workspace,
    pinner: &Pinner,
    designations: &[Designation],
    value: Option<&str>,
) -> Result<NewEvidence> {
    let mut places = Vec::new();
    for designation in designations {
        let name = match designation {
            Designation::Symbol { name, .. } => Some(name.clone()),
            Designation::Place(_) => None,
        };
        let place = designation.locate(pinner)?;
        places.push(ValuePlace { place, name });
    }
    let pinned = pinner.same_value(&places, value)?;
    let spots = pinned.ext.get(SAME_VALUE).unwrap_or_default();
    let value = spots[0].text.clone();
    if spots.len() > places.len() {
        let (value, spots) = (value.clone(), spots.len());
        ws.notify(AnchorNotice::ValueRepeats { value, spots });
    }
    Ok(on_agreement(pinned, &value))
}

pub(super) fn on_agreement(pinned: Replacement, value: &str) -> NewEvidence {
    NewEvidence {
        kind: EvidenceKind::Inspection,
        anchor: Some(pinned.anchor),
        ext: pinned.ext,
        ..unanchored(&pinned.locator, &format!("These places agreed on {value}"))
    }
}

fn on_output(
    pinner: &Pinner,
    block: &Designation,
    command: &str,
    folder: &str,
) -> Result<NewEvidence> {
    let mut place = block.locate(pinner)?;
    if matches!(block, Designation::Symbol { .. }) {
        place = pinner.example_in(&place, command)?;
    }
    let pinned = pinner.output(&place, command, folder, None)?;
    Ok(NewEvidence {
        kind: EvidenceKind::Test,
        stance: Stance::Neutral,
        ..on_file(pinned, &format!("This shows the output of: {command}"))
    })
}
