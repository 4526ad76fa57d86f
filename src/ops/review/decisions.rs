//! Recording what a person has decided of a change.

use super::{Case, Renewal, Review};
use crate::anchor::{
    Anchored, Expect, Found, Item, OUTPUT_OF, Pin, SearchSpec, link_name, scope_of,
};
use crate::catalog::{
    Catalog, ClaimId, Evidence, EvidenceId, Label, NewEvidence, NewVerdict, RESULT, Ruling, Stance,
    TEST,
};
use crate::error::{Code, Result};
use crate::ops::evidence::{Pointer, draft, unanchored, withdrawal};
use crate::ops::place::Designation;
use crate::ops::reaffirm::{Look, Reaffirmed, Repinned, replace_source};
use crate::ops::recheck::Survey;
use crate::ops::verdict::default_citations;
use crate::search::Pattern;
use crate::suite::find_test;

/// The locator of evidence that is only the reviewer's word.
const OWN_WORD: &str = "git claims review";

pub enum Decision {
    Stands,
    /// It stands, in the words that its source has now.
    Reworded,
    False,
    /// It stands on this instead, as it was typed: a place, a test, or the places of a value.
    Elsewhere(String),
    Retired,
}

pub enum Outcome {
    Renewed(Reaffirmed),
    Refuted(Label),
    Retired(Label),
}

impl Review<'_> {
    /// The decision goes for all of the cases, or for none.
    pub fn decide(
        &mut self,
        cases: &[Case],
        decision: &Decision,
        note: &str,
    ) -> Result<Vec<Outcome>> {
        let look = Look::new(self.ws, note, None)?;
        let mut cases: Vec<&Case> = cases.iter().collect();
        cases.sort_by_key(|case| case.claim.id);
        let (_, outcomes) = self.ws.write(|catalog| {
            let of_claims = cases.chunk_by(|a, b| a.claim == b.claim);
            of_claims
                .map(|cases| decide(&look, catalog, cases, decision))
                .collect()
        })?;
        for case in cases {
            self.pass(case);
        }
        Ok(outcomes)
    }
}

/// The cases are of one claim.
fn decide(
    look: &Look,
    catalog: &mut Catalog,
    cases: &[&Case],
    decision: &Decision,
) -> Result<Outcome> {
    let claim = cases[0].claim.clone();
    let mut entry = Reaffirmed::of(catalog.active(claim.id)?);
    let items = cases
        .iter()
        .filter_map(|case| Some((&case.anchor.as_ref()?.item, &case.renewal)));
    for (item, _) in items.clone() {
        check_is_as_shown(look, catalog, item)?;
    }
    match decision {
        Decision::Retired => {
            catalog.retire(claim.id, look.note)?;
            return Ok(Outcome::Retired(claim));
        }
        Decision::False => {
            refute(look, catalog, cases, &mut entry)?;
            return Ok(Outcome::Refuted(claim));
        }
        Decision::Elsewhere(typed) => {
            for (item, _) in items {
                let pointer = pointer_for(look, catalog, item, typed)?;
                entry.anchors.push(replace(look, catalog, item, &pointer)?);
            }
        }
        Decision::Stands | Decision::Reworded => {
            let reword = matches!(decision, Decision::Reworded);
            for (item, renewal) in items {
                renew(look, catalog, item, renewal, reword, &mut entry)?;
            }
        }
    }
    let has_lost_its_grounds = vouch_if_groundless(look, catalog, claim.id)?;
    if has_lost_its_grounds || cases[0].renewal == Renewal::RepeatVerdict {
        look.judge_afresh(catalog, &mut entry)?;
    } else {
        look.judge_again(catalog, &mut entry)?;
    }
    Ok(Outcome::Renewed(entry))
}

/// With its last anchor gone, a verdict stands on the person's word, or it would come up for ever.
fn vouch_if_groundless(look: &Look, catalog: &mut Catalog, id: ClaimId) -> Result<bool> {
    let claim = catalog.claim(id)?;
    let stance = match claim.ruling() {
        Some(Ruling::Supported) => Stance::Supports,
        Some(Ruling::Refuted) => Stance::Refutes,
        Some(Ruling::NotEnoughInfo) | None => return Ok(false),
    };
    let is_orphaned_result = |item: &&Evidence| {
        let mut links = claim.standing_evidence().filter_map(link_name);
        let result = item.ext.get(RESULT);
        result.is_some_and(|result| !links.any(|name| name == result.test))
    };
    let orphaned = claim.standing_evidence().find(is_orphaned_result);
    // A link is neutral, but its next run will give the verdict a ground.
    let is_a_ground = |item: &Evidence| {
        (item.stance == stance || link_name(item).is_some()) && !is_orphaned_result(&item)
    };
    if claim.standing_evidence().any(is_a_ground) {
        return Ok(false);
    }
    let note = NewEvidence {
        stance,
        supersedes: orphaned.map(|item| item.id),
        ..unanchored(OWN_WORD, look.note)
    };
    catalog.attach(id, note).map(|_| true)
}

/// A person may think for long, and meanwhile the catalog or the files may change.
fn check_is_as_shown(look: &Look, catalog: &Catalog, item: &Item) -> Result<()> {
    let mut anchors = Anchored::all(catalog.claim(item.claim)?);
    let anchors = Vec::from_iter(anchors.find(|it| it.evidence == item.evidence));
    let ws = look.ws;
    let mut survey = Survey::at(
        ws,
        &ws.anchor_cache(),
        catalog,
        anchors,
        look.pinner.working,
    );
    survey.explain(ws, ws.repo.head()?, 1, |_| true);
    let is_same = |now: &Item| {
        (now.status, now.place(), &now.explanation.diff)
            == (item.status, item.place(), &item.explanation.diff)
    };
    if survey.items.iter().any(is_same) {
        return Ok(());
    }
    let message = format!("{} has changed again since it was shown", item.claim);
    Err(Code::Conflict.error(message, "Look at it once more."))
}

fn renew(
    look: &Look,
    catalog: &mut Catalog,
    item: &Item,
    renewal: &Renewal,
    reword: bool,
    entry: &mut Reaffirmed,
) -> Result<()> {
    let pointer = match renewal {
        Renewal::PinAgain | Renewal::RepeatVerdict => {
            return look.pin_again(catalog, item, reword, entry);
        }
        Renewal::MoveTo(heir) if is_a_link(catalog, item) => {
            Pointer::Test(heir.to_string().replacen('#', "::", 1))
        }
        Renewal::MoveTo(heir) => Designation::from(heir.clone()).into(),
        Renewal::Allow(hits) => search_again(catalog, item, |old| old.widened_to(*hits))?,
        Renewal::Drop => Pointer::Nothing,
    };
    entry.anchors.push(replace(look, catalog, item, &pointer)?);
    Ok(())
}

fn is_a_link(catalog: &Catalog, item: &Item) -> bool {
    let evidence = item.evidence.and_then(|id| catalog.evidence(id).ok());
    evidence.is_some_and(|(_, evidence)| evidence.ext.has(TEST))
}

/// The item's search, with the count that `expect` makes of the one that it has expected so far.
fn search_again(
    catalog: &Catalog,
    item: &Item,
    expect: impl FnOnce(Expect) -> Expect,
) -> Result<Pointer> {
    let mut anchors = Anchored::all(catalog.claim(item.claim)?);
    if let Some(anchored) = anchors.find(|it| it.evidence == item.evidence)
        && let Pin::Search(search) = anchored.pin
        && let Found::Search { expected, .. } = item.found
    {
        return Ok(Pointer::Search(Box::new(SearchSpec {
            pattern: Pattern::new(&search.pattern, search.case_insensitive)?,
            scope: scope_of(&anchored, search),
            expect: Some(expect(expected)),
        })));
    }
    Ok(Pointer::Nothing)
}

/// An anchor of the same kind on what was typed.
fn pointer_for(look: &Look, catalog: &Catalog, item: &Item, typed: &str) -> Result<Pointer> {
    let ws = look.ws;
    let old = item.evidence.map(|id| catalog.evidence(id)).transpose()?;
    if let Some(output) = old.and_then(|(_, old)| old.ext.get(OUTPUT_OF)) {
        return Ok(Pointer::Output {
            block: ws.place_or_symbol(typed)?,
            command: output.command,
            folder: output.folder,
        });
    }
    if !item.values().is_empty() {
        let places = ws.places(&Vec::from_iter(typed.split_whitespace().map(String::from)))?;
        return Ok(Pointer::SameValue {
            places,
            value: None,
        });
    }
    let is_a_test = || find_test(&ws.repo, look.pinner.working, typed).is_ok();
    if is_a_link(catalog, item) || (item.evidence.is_some() && !typed.contains('#') && is_a_test())
    {
        return Ok(Pointer::Test(typed.to_owned()));
    }
    ws.place_or_symbol(typed).map(Pointer::from)
}

/// Puts what the pointer points at in the anchor's place, and with nothing takes the anchor away.
fn replace(look: &Look, catalog: &mut Catalog, item: &Item, pointer: &Pointer) -> Result<Repinned> {
    let Some(old) = item.evidence else {
        let source = match pointer {
            Pointer::File(place) => Some(Designation::Place(place.clone())),
            Pointer::Symbol(path, name) => Some(Designation::Symbol {
                path: path.clone(),
                name: name.clone(),
            }),
            _ => None,
        };
        let pinned = source.map(|source| source.pin(&look.pinner)).transpose()?;
        return replace_source(catalog, item.claim, pinned);
    };
    let new = match pointer {
        Pointer::Nothing => withdrawal(old, look.note),
        _ => {
            let mut new = draft(look.ws, &look.pinner, pointer)?;
            if !pointer.is_executed() {
                new.stance = catalog.evidence(old)?.1.stance;
            }
            new.summary = look.note.to_owned();
            new.supersedes = Some(old);
            new
        }
    };
    let new = catalog.attach(item.claim, new)?;
    Ok(Repinned {
        superseded: Some(old),
        evidence: Some(new.id),
        locator: new.locator.clone(),
    })
}

/// The changed code is pinned as the refutation, so that mending it asks for a look in turn.
fn refute(
    look: &Look,
    catalog: &mut Catalog,
    cases: &[&Case],
    entry: &mut Reaffirmed,
) -> Result<()> {
    let id = entry.claim;
    let mut has_refutation = false;
    for case in cases {
        let Some(item) = case.anchor.as_ref().map(|report| &report.item) else {
            continue;
        };
        // A value or an output stays under watch, and goes on failing until it is right.
        if item.output().is_some() || !item.values().is_empty() {
            continue;
        }
        match item.evidence.filter(|_| !is_a_link(catalog, item)) {
            Some(old) => {
                let new = refutation(look, catalog, case, item, old)?;
                catalog.attach(id, new)?;
                has_refutation = true;
            }
            None => renew(look, catalog, item, &case.renewal, false, entry)?,
        }
    }
    if !has_refutation {
        let mut note = unanchored(OWN_WORD, look.note);
        note.stance = Stance::Refutes;
        catalog.attach(id, note)?;
    }
    let verdict = NewVerdict {
        ruling: Ruling::Refuted,
        rationale: look.note.to_owned(),
        auditor: look.ws.auditor(None)?,
        cites: default_citations(catalog.claim(id)?, Ruling::Refuted),
    };
    catalog.judge(id, verdict)
}

fn refutation(
    look: &Look,
    catalog: &Catalog,
    case: &Case,
    item: &Item,
    old: EvidenceId,
) -> Result<NewEvidence> {
    let (_, evidence) = catalog.evidence(old)?;
    let in_words = || unanchored(&evidence.locator, "");
    let new = match item.found {
        _ if case.renewal == Renewal::PinAgain => look.successor(catalog, item, evidence)?,
        Found::Search {
            hits: Some(hits), ..
        } => {
            let pointer = search_again(catalog, item, |_| Expect::exactly(hits))?;
            draft(look.ws, &look.pinner, &pointer).unwrap_or_else(|_| in_words())
        }
        _ => in_words(),
    };
    Ok(NewEvidence {
        stance: Stance::Refutes,
        summary: look.note.to_owned(),
        supersedes: Some(old),
        ..new
    })
}
