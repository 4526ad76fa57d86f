//! Attaching and withdrawing evidence, and recording verdicts.

use super::Workspace;
use crate::anchor::{self, Pinned, Pinner, SEEN, SearchSpec};
use crate::catalog::*;
use crate::error::Result;
use crate::repo::Scope;
use crate::text::{counted, shell_word};

/// What the evidence points at.
pub enum Pointer {
    File(Place),
    Exists(String),
    Search(Box<SearchSpec>),
    Nothing,
}

pub struct Attachment {
    pub pointer: Pointer,
    /// The locator, summary and kind default to ones that fit the pointer.
    pub locator: Option<String>,
    pub summary: Option<String>,
    pub kind: Option<EvidenceKind>,
    pub stance: Stance,
    pub supersedes: Option<EvidenceId>,
}

/// Supporting evidence for a pointer, described in words.
pub(super) fn draft(pinner: &Pinner, pointer: &Pointer) -> Result<NewEvidence> {
    let file = |Pinned { anchor, ext }: Pinned<FileAnchor>, summary| {
        (anchor.place().to_string(), summary, Anchor::File(anchor), ext)
    };
    let (locator, summary, anchor, ext) = match pointer {
        Pointer::Nothing => return Ok(unanchored("", "")),
        Pointer::File(place) => file(pinner.file(place)?, format!("See {place}")),
        Pointer::Exists(path) => file(pinner.existence(path)?, format!("{path} exists")),
        Pointer::Search(spec) => {
            let Pinned { anchor, ext } = pinner.search(spec)?;
            let summary = match ext.get(SEEN) {
                Some(seen @ 1..) => format!("The search has {}", counted(seen, "hit")),
                _ => "The search has no hits".into(),
            };
            (
                search_command(&anchor.pattern, anchor.case_insensitive, &spec.scope),
                summary,
                Anchor::Search(anchor),
                ext,
            )
        }
    };
    Ok(NewEvidence { kind: EvidenceKind::Inspection, anchor: Some(anchor), ext, ..unanchored(&locator, &summary) })
}

pub(super) fn unanchored(locator: &str, summary: &str) -> NewEvidence {
    let (locator, summary) = (locator.to_owned(), summary.to_owned());
    NewEvidence {
        kind: EvidenceKind::Other,
        locator,
        summary,
        stance: Stance::Supports,
        anchor: None,
        ext: Ext::default(),
        supersedes: None,
    }
}

fn search_command(pattern: &str, ignore_case: bool, scope: &Scope) -> String {
    format!("git grep -n{}E -e {} -- {scope}", if ignore_case { "i" } else { "" }, shell_word(pattern))
}

/// With `judge`, also records the verdict that the stance implies.
pub fn attach(ws: &Workspace, id: ClaimId, attachment: Attachment, judge: bool) -> Result<Evidence> {
    let Attachment { pointer, locator, summary, kind, stance, supersedes } = attachment;
    let auditor = judge.then(|| ws.auditor(None)).transpose()?;
    let new = match &pointer {
        Pointer::Nothing => unanchored("", locator.as_deref().unwrap_or_default()),
        anchored => {
            let pinner = Pinner::new(&ws.repo)?;
            let new = draft(&pinner, anchored)?;
            caution(ws, &pinner, anchored);
            new
        }
    };
    let (locator, summary) = (locator.unwrap_or(new.locator), summary.unwrap_or(new.summary));
    let new = NewEvidence { locator, summary, kind: kind.unwrap_or(new.kind), stance, supersedes, ..new };
    let (catalog, evidence) = ws.write(|catalog| {
        let item = catalog.attach(id, new)?;
        let (evidence, rationale) = (item.id, item.summary.clone());
        if let Some(auditor) = auditor {
            let cites = default_citations(catalog.claim(id)?, stance.ruling());
            catalog.judge(id, NewVerdict { ruling: stance.ruling(), rationale, auditor, cites })?;
        }
        Ok(evidence)
    })?;
    if !judge && catalog.claim(id)?.ruling().is_some() {
        ws.hint(format!(
            "The verdict on {id} is older than this evidence. Record a new one with `git claims verdict`."
        ));
    }
    Ok(catalog.evidence(evidence)?.1.clone())
}

/// Warns of an anchor that will be noisy, or that may not mean what it seems to.
fn caution(ws: &Workspace, pinner: &Pinner, pointer: &Pointer) {
    match pointer {
        Pointer::File(place) => {
            if let Some((changes, commits)) = anchor::churn(&ws.repo, pinner.working, place) {
                ws.warn(format!(
                    "{} changed in {changes} of the last {commits} commits, and each change will ask for a look. \
                     Fewer lines, a search or --exists would be quieter.",
                    ws.typed_here(place)
                ));
            }
        }
        Pointer::Search(spec) => spec.pattern.warning().into_iter().for_each(|warning| ws.warn(warning)),
        Pointer::Exists(_) | Pointer::Nothing => {}
    }
}

pub fn withdraw(ws: &Workspace, id: EvidenceId, reason: &str) -> Result<Evidence> {
    let mut note =
        NewEvidence { stance: Stance::Neutral, supersedes: Some(id), ..unanchored(&format!("withdraws {id}"), reason) };
    note.ext.set(WITHDRAWAL, &true);
    let (catalog, note) = ws.write(|catalog| Ok(catalog.attach(catalog.evidence(id)?.0.id, note)?.id))?;
    let (claim, note) = catalog.evidence(note)?;
    if claim.ruling().is_some() {
        ws.hint(format!("The verdict on {} is now stale. Record a new one with `git claims verdict`.", claim.id));
    }
    Ok(note.clone())
}

/// The standing evidence whose stance matches the ruling.
pub(super) fn default_citations(claim: &Claim, ruling: Ruling) -> Vec<EvidenceId> {
    claim.standing_evidence().filter(|item| item.stance.ruling() == ruling).map(|item| item.id).collect()
}

pub struct Judgement {
    pub ruling: Ruling,
    pub rationale: String,
    pub auditor: Option<String>,
    /// Empty for the default.
    pub cites: Vec<EvidenceId>,
}

pub fn judge(ws: &Workspace, id: ClaimId, judgement: Judgement) -> Result<Verdict> {
    let Judgement { ruling, rationale, auditor, cites } = judgement;
    let auditor = ws.auditor(auditor)?;
    let (catalog, ()) = ws.write(|catalog| {
        let cites = if cites.is_empty() { default_citations(catalog.claim(id)?, ruling) } else { cites };
        catalog.judge(id, NewVerdict { ruling, rationale, auditor, cites })
    })?;
    let claim = catalog.claim(id)?;
    if let Ok(survey) = super::recheck::Survey::of(ws, &catalog, [claim]) {
        for reason in survey.staleness(claim) {
            ws.warn(format!("This verdict is stale from the start: {reason}. See `git claims recheck {id}`."));
        }
    }
    Ok(claim.verdicts.last().expect("a verdict was just added").clone())
}
