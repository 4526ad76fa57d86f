//! Attaching and withdrawing evidence, and recording verdicts.

use super::Workspace;
use super::import::Imported;
use crate::anchor::{self, Pinned, Pinner, SEEN, SearchSpec};
use crate::catalog::*;
use crate::error::{Code, Result};
use crate::exchange::{Field, SheetRow};
use crate::repo::Scope;
use crate::text::{counted, shell_word};

/// What the evidence points at.
pub enum Pointer {
    File(Place),
    /// A file, and a name in it.
    Symbol(String, String),
    Test(String),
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
    pub study: Study,
}

/// Supporting evidence for a pointer, described in words.
pub(super) fn draft(ws: &Workspace, pinner: &Pinner, pointer: &Pointer) -> Result<NewEvidence> {
    let file = |Pinned { anchor, ext }: Pinned<FileAnchor>, summary| {
        (
            anchor.place().to_string(),
            summary,
            Anchor::File(anchor),
            ext,
        )
    };
    let (locator, summary, anchor, ext) = match pointer {
        Pointer::Nothing => return Ok(unanchored("", "")),
        Pointer::File(place) => file(pinner.file(place)?, format!("See {place}")),
        Pointer::Symbol(path, name) => {
            let symbol = pinner.find_symbol(path, name)?;
            let (_, summary, anchor, ext) = file(
                pinner.symbol(path, &symbol)?,
                format!("See {} in {path}", symbol.name()),
            );
            (format!("{path}#{}", symbol.name()), summary, anchor, ext)
        }
        Pointer::Test(name) => {
            let test = super::run::find_test(ws, pinner.working, name)?;
            let (_, summary, anchor, mut ext) = file(
                pinner.symbol(&test.file, &test.symbol)?,
                "This test checks the claim".into(),
            );
            ext.set(TEST, &test.to_string());
            return Ok(NewEvidence {
                kind: EvidenceKind::Test,
                stance: Stance::Neutral,
                anchor: Some(anchor),
                ext,
                ..unanchored(&test.to_string(), &summary)
            });
        }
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
    Ok(NewEvidence {
        kind: EvidenceKind::Inspection,
        anchor: Some(anchor),
        ext,
        ..unanchored(&locator, &summary)
    })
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
    format!(
        "git grep -n{}E -e {} -- {scope}",
        if ignore_case { "i" } else { "" },
        shell_word(pattern)
    )
}

/// With `judge`, also records the verdict that the stance implies.
pub fn attach(
    ws: &Workspace,
    id: ClaimId,
    attachment: Attachment,
    judge: bool,
) -> Result<Evidence> {
    let Attachment {
        pointer,
        locator,
        summary,
        kind,
        stance,
        supersedes,
        study,
    } = attachment;
    let stance = if matches!(pointer, Pointer::Test(_)) {
        Stance::Neutral
    } else {
        stance
    };
    let auditor = judge.then(|| ws.auditor(None)).transpose()?;
    let new = match &pointer {
        Pointer::Nothing => unanchored("", locator.as_deref().unwrap_or_default()),
        anchored => {
            let pinner = Pinner::new(&ws.repo)?;
            let new = draft(ws, &pinner, anchored)?;
            caution(ws, &pinner, anchored);
            new
        }
    };
    let (locator, summary) = (
        locator.unwrap_or(new.locator),
        summary.unwrap_or(new.summary),
    );
    let mut new = NewEvidence {
        locator,
        summary,
        kind: kind.unwrap_or(new.kind),
        stance,
        supersedes,
        ..new
    };
    study.store(&mut new.ext);
    let (catalog, evidence) = ws.write(|catalog| {
        let item = catalog.attach(id, new)?;
        let (evidence, rationale) = (item.id, item.summary.clone());
        if let Some(auditor) = auditor {
            let cites = default_citations(catalog.claim(id)?, stance.ruling());
            catalog.judge(
                id,
                NewVerdict {
                    ruling: stance.ruling(),
                    rationale,
                    auditor,
                    cites,
                },
            )?;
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
        Pointer::Search(spec) => spec
            .pattern
            .warning()
            .into_iter()
            .for_each(|warning| ws.warn(warning)),
        _ => {}
    }
}

pub fn withdraw(ws: &Workspace, id: EvidenceId, reason: &str) -> Result<Evidence> {
    let note = withdrawal(id, reason);
    let (catalog, note) =
        ws.write(|catalog| Ok(catalog.attach(catalog.evidence(id)?.0.id, note)?.id))?;
    let (claim, note) = catalog.evidence(note)?;
    if claim.ruling().is_some() {
        ws.hint(format!(
            "The verdict on {} is now stale. Record a new one with `git claims verdict`.",
            claim.id
        ));
    }
    Ok(note.clone())
}

pub(super) fn withdrawal(id: EvidenceId, reason: &str) -> NewEvidence {
    let mut note = NewEvidence {
        stance: Stance::Neutral,
        supersedes: Some(id),
        ..unanchored(&format!("withdraws {id}"), reason)
    };
    note.ext.set(WITHDRAWAL, &true);
    note
}

/// Adds one row of an evidence table. A row about a source that the claim has already updates it.
pub(super) fn import_row(
    catalog: &mut Catalog,
    claim: ClaimId,
    row: SheetRow,
    imported: &mut Imported,
) -> Result<()> {
    let locator = clean("locator", row.raw(Field::Locator).unwrap_or_default())
        .map_err(|error| row.blame(Field::Locator, error))?;
    let no_stance = || {
        row.blame(
            Field::Stance,
            Code::BadInput.error(
                "the stance is missing",
                "Write supports, refutes or neutral.",
            ),
        )
    };
    let same_source: Vec<&Evidence> = catalog
        .claim(claim)?
        .standing_evidence()
        .filter(|item| item.anchor.is_none() && item.locator == locator)
        .collect();
    // A column that the table lacks leaves the earlier value, where an empty cell clears it.
    let kept = |field| same_source.last().filter(|_| row.raw(field).is_none());
    let summary = row
        .text(Field::Summary)
        .or(row.text(Field::Source))
        .or(kept(Field::Summary).map(|old| &old.summary[..]));
    let mut new = NewEvidence {
        stance: row.word(Field::Stance)?.ok_or_else(no_stance)?,
        ..unanchored(&locator, summary.unwrap_or(&locator))
    };
    new.kind = row
        .word(Field::Kind)?
        .or(kept(Field::Kind).map(|old| old.kind))
        .unwrap_or(new.kind);
    let tier = row
        .word(Field::Tier)?
        .or(kept(Field::Tier).and_then(|old| Study::of(&old.ext).tier));
    let size = row
        .number(Field::SampleSize)?
        .or(kept(Field::SampleSize).and_then(|old| Study::of(&old.ext).sample_size));
    let study = Study::new(tier, size).map_err(|error| row.blame(Field::SampleSize, error))?;
    study.store(&mut new.ext);
    if same_source.iter().any(|old| {
        (old.stance, old.kind, &old.summary, Study::of(&old.ext))
            == (new.stance, new.kind, &new.summary, study)
    }) {
        imported.unchanged += 1;
        return Ok(());
    }
    // Two rows of one table about one source are two findings of it, not a correction.
    let is_from_before = |id: &EvidenceId| {
        !imported
            .added
            .iter()
            .chain(&imported.updated)
            .any(|other| *other == RecordId::Evidence(*id))
    };
    new.supersedes = same_source.last().map(|old| old.id).filter(is_from_before);
    let list = if new.supersedes.is_some() {
        &mut imported.updated
    } else {
        &mut imported.added
    };
    list.push(RecordId::Evidence(
        catalog
            .attach(claim, new)
            .map_err(|error| row.blame(Field::Claim, error))?
            .id,
    ));
    Ok(())
}

/// The standing evidence whose stance matches the ruling.
pub(super) fn default_citations(claim: &Claim, ruling: Ruling) -> Vec<EvidenceId> {
    claim
        .standing_evidence()
        .filter(|item| item.stance.ruling() == ruling)
        .map(|item| item.id)
        .collect()
}

pub struct Judgement {
    pub ruling: Ruling,
    pub rationale: String,
    pub auditor: Option<String>,
    /// Empty for the default.
    pub cites: Vec<EvidenceId>,
    pub sign: bool,
}

pub fn judge(ws: &Workspace, id: ClaimId, judgement: Judgement) -> Result<Verdict> {
    let Judgement {
        ruling,
        rationale,
        auditor,
        cites,
        sign,
    } = judgement;
    let key = sign
        .then(|| crate::signing::SigningKey::of(&ws.repo))
        .transpose()?;
    let auditor = ws.auditor(auditor)?;
    let (catalog, ()) = ws.write(|catalog| {
        let cites = if cites.is_empty() {
            default_citations(catalog.claim(id)?, ruling)
        } else {
            cites
        };
        catalog.judge(
            id,
            NewVerdict {
                ruling,
                rationale,
                auditor,
                cites,
            },
        )?;
        key.map_or(Ok(()), |key| {
            super::signatures::sign_verdict(ws, &key, catalog, id)
        })
    })?;
    let claim = catalog.claim(id)?;
    if let Ok(survey) = super::recheck::Survey::of(ws, &catalog, [claim]) {
        for reason in survey.staleness(claim) {
            ws.warn(format!(
                "This verdict is stale from the start: {reason}. See `git claims recheck {id}`."
            ));
        }
    }
    Ok(claim
        .verdicts
        .last()
        .expect("a verdict was just added")
        .clone())
}
