//! What an audit leaves in the catalog: claims that keep it true, and dismissals.

use serde::Serialize;

use super::*;
use crate::anchor::{Expect, Pinner, SearchSpec};
use crate::audit::inventory::{Definition, DefinitionKind, Property};
use crate::audit::plan::{Claimed, Genre, Requirement, Role, Statement};
use crate::catalog::{Claim, ClaimId, Key, NewEvidence, NewVerdict, Stance};
use crate::ops::claims::set_source;
use crate::ops::evidence::{Pointer, draft, unanchored, withdrawal};
use crate::search::Pattern;

/// On a claim: the id of the statement that it was recorded from.
const STATEMENT: Key<String> = Key::new("audit_statement");
/// On a claim: the id of the finding that it dismisses.
const DISMISSES: Key<String> = Key::new("dismisses");
const AUDITOR: &str = "git claims audit";
const NOT_CODE: [&str; 5] = [
    ":(exclude)*.md",
    ":(exclude)*.mdx",
    ":(exclude)*.txt",
    ":(exclude)*.rst",
    ":(exclude)*.html",
];

/// What an audit recorded is no evidence for the next one, until a person has judged it.
pub fn is_the_audits_own(claim: &Claim) -> bool {
    claim.ext.has(DISMISSES)
        || (claim.ext.has(STATEMENT)
            && claim
                .verdicts
                .last()
                .is_none_or(|verdict| verdict.auditor == AUDITOR))
}

/// The reason for each dismissed finding. Retiring its claim takes a dismissal back.
pub fn dismissals(catalog: &Catalog) -> HashMap<String, String> {
    let reason = |claim: &Claim| {
        claim
            .verdicts
            .last()
            .map(|verdict| verdict.rationale.clone())
            .unwrap_or_default()
    };
    catalog
        .active_claims()
        .filter_map(|claim| Some((claim.ext.get(DISMISSES)?, reason(claim))))
        .collect()
}

pub fn dismiss(ws: &Workspace, registry: &Registry, id: &str, reason: &str) -> Result<Claim> {
    let Some(finding) = registry
        .findings()
        .into_iter()
        .find(|finding| finding.id.eq_ignore_ascii_case(id))
    else {
        let what = if registry
            .gap
            .dismissed
            .iter()
            .any(|finding| finding.id == id)
        {
            "is dismissed already"
        } else {
            "is not a finding of this audit"
        };
        return Err(Code::NotFound.error(
            format!("{id} {what}"),
            "`git claims audit` shows each finding's id.",
        ));
    };
    let mut claim = Claim {
        tags: vec!["audit:dismissed".into()],
        ..Claim::draft(&format!(
            "This audit finding needs no action: {}",
            finding.title
        ))
    };
    claim.ext.set(DISMISSES, &finding.id);
    let auditor = ws.auditor(None)?;
    let (catalog, id) = ws.write(|catalog| {
        let id = catalog.add_claims([claim])?[0];
        let cites = vec![
            catalog
                .attach(
                    id,
                    unanchored(&format!("audit finding {}", finding.id), reason),
                )?
                .id,
        ];
        catalog
            .judge(
                id,
                NewVerdict {
                    ruling: Ruling::Supported,
                    rationale: reason.into(),
                    auditor,
                    cites,
                },
            )
            .map(|()| id)
    })?;
    catalog.claim(id).cloned()
}

#[derive(Serialize)]
pub struct Recorded {
    pub added: Vec<ClaimId>,
    /// Recorded before, and since then broken or mended.
    pub updated: Vec<ClaimId>,
    pub refuted: usize,
}

fn search(pattern: &str, scope: Scope, expect: Option<Expect>) -> Option<Pointer> {
    Some(Pointer::Search(Box::new(SearchSpec {
        pattern: Pattern::new(pattern, false).ok()?,
        scope,
        expect,
    })))
}

fn literal(text: &str) -> String {
    text.chars()
        .flat_map(|c| {
            r"\.[]{}()*+?^$|"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

/// A search for the start of the defining line, which edits to the body leave alone.
fn presence(item: &Evidence, definition: &Definition) -> Option<Pointer> {
    let wanted = definition.name.replace('-', "_").to_lowercase();
    let head = |line: &'_ str| {
        let end = line.replace('-', "_").to_ascii_lowercase().find(&wanted)? + wanted.len();
        let edge = if line.get(..end)?.ends_with(char::is_alphanumeric)
            && !line[end..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
        {
            r"\b"
        } else {
            ""
        };
        Some(literal(line[..end].trim_start()) + edge)
    };
    let is_attribute = |line: &&str| {
        definition.kind == DefinitionKind::Symbol && line.trim_start().starts_with(['#', '@'])
    };
    search(
        &item
            .excerpt
            .lines()
            .filter(|line| !is_attribute(line))
            .find_map(head)?,
        Scope::of([&definition.path]),
        Some(Expect::default_for(1)),
    )
}

fn absence(name: &Name) -> Option<Pointer> {
    let pattern = match name {
        Name::Symbol { name } => format!(
            r"\b(fn|def|func|function|class|struct|enum|trait|interface|type|const) +{}\b",
            literal(name.rsplit([':', '.']).next()?)
        ),
        Name::Flag { name } => format!(
            r"--{0}\b|\b{1}\b",
            literal(name),
            literal(&name.replace('-', "_"))
        ),
        Name::Variable { name } | Name::Script { name, .. } | Name::Word { word: name } => {
            format!(r"\b{}\b", literal(name))
        }
        Name::Path { .. } | Name::Route { .. } | Name::Command { .. } => return None,
    };
    search(
        &pattern,
        Scope::of_pathspecs(&NOT_CODE.map(String::from)).ok()?,
        Some(Expect::exactly(0)),
    )
}

/// Makes a claim of each statement that is promised or done. Reading alone never makes one supported.
pub fn record(ws: &Workspace, registry: &Registry) -> Result<Recorded> {
    let pinner = Pinner::new(&ws.repo)?;
    let evidence: HashMap<&String, &Evidence> = registry
        .evidence
        .iter()
        .map(|item| (&item.id, item))
        .collect();
    let definitions: HashMap<Place, &Definition> = registry
        .build
        .definitions
        .iter()
        .map(|found| (found.place(), found))
        .collect();
    let faults = registry
        .gap
        .findings
        .iter()
        .filter(|finding| finding.rule == "absent" || finding.rule == "stub");
    let faults: HashSet<(&String, &String)> = faults
        .flat_map(|finding| {
            finding.statements.iter().flat_map(move |statement| {
                finding.evidence.iter().map(move |item| (statement, item))
            })
        })
        .collect();

    let anchor = |statement: &Statement, item: &Evidence| {
        let (fault, defined) = (
            faults.contains(&(&statement.id, &item.id)),
            definitions.get(&item.location),
        );
        let is_about = |name: &Name| {
            serde_json::json!(name).as_object().is_some_and(|fields| {
                fields.iter().any(|(key, value)| {
                    key != "kind"
                        && value.as_str().is_some_and(|name| {
                            item.summary
                                .contains(name.rsplit([':', '.']).next().unwrap_or(name))
                        })
                })
            })
        };
        let pointer = match (item.kind, defined) {
            (Proof::Code, Some(stub)) if stub.is(Property::Stub) => {
                Pointer::File(item.location.clone())
            }
            (Proof::Code, Some(definition)) => presence(item, definition)?,
            (Proof::File, _) if item.summary.ends_with(" exists") => {
                Pointer::Exists(item.location.path.clone())
            }
            _ if fault => statement
                .names
                .iter()
                .filter(|named| is_about(&named.name))
                .find_map(|named| absence(&named.name))
                .unwrap_or(Pointer::Nothing),
            _ => return None,
        };
        // An absence that a search cannot show, as when callers remain, is recorded without an anchor.
        let new = draft(ws, &pinner, &pointer)
            .ok()
            .filter(|new| new.anchor.is_some())
            .or_else(|| fault.then(|| unanchored("git claims audit", "")))?;
        Some(NewEvidence {
            stance: if fault {
                Stance::Refutes
            } else {
                Stance::Supports
            },
            summary: item.summary.clone(),
            ..new
        })
    };
    let write = |catalog: &mut Catalog| {
        let known: HashMap<String, ClaimId> = catalog
            .claims
            .iter()
            .filter_map(|claim| Some((claim.ext.get(STATEMENT)?, claim.id)))
            .collect();
        let (mut drafts, mut updates) = (Vec::new(), Vec::new());
        for (statement, found) in registry
            .plan
            .statements
            .iter()
            .zip(&registry.gap.assessments)
        {
            let is_promise = statement.class == Class::Checkable
                && (statement.genre != Genre::Guide || !found.evidence.is_empty());
            let is_wanted = matches!(
                statement.requirement,
                Requirement::Required | Requirement::Optional
            ) && statement
                .names
                .iter()
                .all(|named| named.role != Role::Unwanted);
            if statement.archived
                || !is_wanted
                || !(is_promise
                    || (statement.claimed == Claimed::DocumentedComplete
                        && statement.class == Class::Task))
            {
                continue;
            }
            let anchors = || {
                let (mut seen, cited) = (
                    HashSet::new(),
                    found.evidence.iter().filter(|_| !found.by_model),
                );
                let all = cited.filter_map(|id| anchor(statement, evidence[id]));
                all.filter(|new| {
                    seen.insert((
                        new.locator.clone(),
                        new.summary.clone(),
                        new.stance.ruling() == Ruling::Refuted,
                    ))
                })
                .collect::<Vec<_>>()
            };
            if let Some(&id) = known.get(&statement.id) {
                let claim = catalog.claim(id)?;
                let is_at_fault = found
                    .evidence
                    .iter()
                    .any(|item| !found.by_model && faults.contains(&(&statement.id, item)));
                let was_at_fault = claim.ruling() == Some(Ruling::Refuted);
                // A narrower scope hides faults, which is not the same as mending them.
                let is_mended = was_at_fault
                    && !is_at_fault
                    && registry.coverage.scope == Scope::everything().paths();
                if claim.is_active()
                    && is_the_audits_own(claim)
                    && (is_mended || (is_at_fault && !was_at_fault))
                {
                    updates.push((id, anchors()));
                }
                continue;
            }
            let mut claim = Claim {
                source: Some(statement.place().to_string()),
                tags: vec!["audit".into()],
                ..Claim::draft(&crate::text::clipped(&statement.text, 4000))
            };
            claim.ext.set(STATEMENT, &statement.id);
            let is_converted = registry
                .coverage
                .documents
                .iter()
                .any(|document| document.path == statement.path && document.is_converted());
            set_source(
                &mut claim,
                pinner
                    .file(&Place {
                        lines: Some(statement.lines).filter(|_| !is_converted),
                        ..statement.place()
                    })
                    .ok(),
            );
            drafts.push((claim, anchors()));
        }
        let (claims, anchors): (Vec<_>, Vec<_>) = drafts.into_iter().unzip();
        let (added, updated) = (
            catalog.add_claims(claims)?,
            updates.iter().map(|(id, _)| *id).collect(),
        );
        let mut refuted = 0;
        for (id, anchors) in added.iter().copied().zip(anchors).chain(updates) {
            refuted += usize::from(settle(catalog, id, anchors)?);
        }
        Ok(Recorded {
            added,
            updated,
            refuted,
        })
    };
    Ok(ws.write(write)?.1)
}

/// Attaches what the audit found, and gives the verdict that follows. Says whether that refutes the claim.
fn settle(catalog: &mut Catalog, id: ClaimId, mut anchors: Vec<NewEvidence>) -> Result<bool> {
    const MENDED: &str = "The audit no longer finds the fault";
    let claim = catalog.claim(id)?;
    let refutation = claim
        .verdicts
        .last()
        .filter(|verdict| verdict.verdict == Ruling::Refuted);
    let outdated = refutation.map(|verdict| verdict.evidence_ids.clone());
    anchors.retain(|new| {
        new.stance == Stance::Refutes
            || !claim
                .standing_evidence()
                .any(|old| (&old.locator, old.stance) == (&new.locator, new.stance))
    });
    let standing = claim
        .standing_evidence()
        .filter(|old| outdated.iter().flatten().any(|&cited| cited == old.id));
    anchors.extend(standing.map(|old| withdrawal(old.id, MENDED)));
    let (mut cites, mut why) = (Vec::new(), None);
    for new in anchors {
        let item = catalog.attach(id, new)?;
        if item.stance == Stance::Refutes {
            cites.push(item.id);
            why.get_or_insert_with(|| item.summary.clone());
        }
    }
    let ruling = if why.is_some() {
        Ruling::Refuted
    } else {
        Ruling::NotEnoughInfo
    };
    if let Some(rationale) = why.or(outdated.map(|_| MENDED.into())) {
        catalog.judge(
            id,
            NewVerdict {
                ruling,
                rationale,
                auditor: AUDITOR.into(),
                cites,
            },
        )?;
    }
    Ok(ruling == Ruling::Refuted)
}
