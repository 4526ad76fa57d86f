//! Checking seals, and working out how to get a damaged record back.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::catalog::{Catalog, Claim, Fault, Problem, Subject};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::Baseline;
use crate::ops::damage::{Damage, Difference, Harm, Repair};
use crate::ops::notice::CatalogNotice;
use crate::ops::past::short_name;

#[derive(Serialize)]
pub struct Verification {
    pub ok: bool,
    pub claims: usize,
    pub seals: usize,
    pub problems: Vec<Damage>,
}

/// With `against`, also checks that nothing was lost since the branch left that revision.
pub fn verify(ws: &Workspace, against: Option<&str>) -> Result<Verification> {
    let catalog = match against {
        Some(_) => ws.load_or_empty()?,
        None => ws.load()?,
    };
    if !ws.file.path.exists() && catalog.claims.is_empty() {
        ws.notify(CatalogNotice::NothingToVerify {
            catalog: ws.file.name.clone(),
        });
    }
    let mut problems = broken_seals(ws, &catalog);
    if against.is_some()
        && let Some(baseline) = Baseline::named_or_default(ws, against)?
    {
        problems.extend(baseline.compare(&baseline.catalogs(ws)?, &catalog).losses);
    }
    Ok(Verification {
        ok: problems.is_empty(),
        claims: catalog.claims.len(),
        seals: catalog.seals(),
        problems,
    })
}

/// Seals the records that have no seal, and says how many there were.
pub fn adopt(ws: &Workspace) -> Result<usize> {
    if !ws.file.path.exists() {
        // No file is made, but a committed one that has vanished is still an error.
        ws.load()?;
        return Ok(0);
    }
    let (_, sealed) = ws.replace(|| {
        let mut catalog = ws.load()?;
        let sealed = catalog.adopt()?;
        Ok((catalog, sealed))
    })?;
    Ok(sealed)
}

/// The newest committed catalog whose seals are good.
struct GoodCopy {
    revision: String,
    catalog: Catalog,
}

impl GoodCopy {
    fn find(ws: &Workspace) -> Option<Self> {
        let head = ws.repo.head().ok()??;
        let (commit, catalog) = ws.last_good(&head)?;
        let revision = if commit.id == head.id {
            "HEAD".to_owned()
        } else {
            short_name(&commit)
        };
        Some(Self { revision, catalog })
    }
}

pub(super) fn broken_seals(ws: &Workspace, catalog: &Catalog) -> Vec<Damage> {
    let problems = catalog.problems();
    if problems.is_empty() {
        return Vec::new();
    }
    let good = GoodCopy::find(ws);
    problems
        .into_iter()
        .map(|problem| diagnose(ws, catalog, good.as_ref(), problem))
        .collect()
}

fn diagnose(
    ws: &Workspace,
    catalog: &Catalog,
    good: Option<&GoodCopy>,
    problem: Problem,
) -> Damage {
    let committed = good.and_then(|good| sealed_fields(&good.catalog, problem.subject));
    let lacks_seal = matches!(problem.fault, Fault::OldVersion | Fault::Unsealed);
    let repair = match good {
        _ if lacks_seal && committed.is_none() => Repair::Adopt,
        Some(good) => Repair::Restore {
            revision: good.revision.clone(),
            catalog: ws.file.name.clone(),
        },
        None => Repair::UndoByHand,
    };
    let differences = committed.map(|committed| {
        let now = sealed_fields(catalog, problem.subject).unwrap_or_default();
        differences(&committed, &now)
    });
    Damage {
        record: problem.subject.to_string(),
        fault: problem.fault.word().to_owned(),
        message: Harm::Seal(problem),
        differences: differences.unwrap_or_default(),
        hint: repair,
    }
}

/// Values by their dotted paths.
type FlatFields = BTreeMap<String, Value>;

/// What a record's seal covers. `None` if the catalog lacks the record.
fn sealed_fields(catalog: &Catalog, subject: Subject) -> Option<FlatFields> {
    let record = match subject {
        Subject::Counter(_) => json!({
            "schema_version": catalog.schema_version,
            "next_claim_seq": catalog.next_claim_seq,
            "next_evidence_seq": catalog.next_evidence_seq,
        }),
        Subject::Claim(id) => with_records_in_brief(catalog.get(id)?),
        Subject::Evidence(claim, id) => json!(catalog.get(claim)?.item(id)?),
        Subject::Verdict(claim, index) => json!(catalog.get(claim)?.verdicts.get(index)?),
    };
    let mut fields = FlatFields::new();
    flatten(String::new(), record, &mut fields);
    Some(fields)
}

/// A claim's evidence and verdicts have seals of their own, so they are only listed.
fn with_records_in_brief(claim: &Claim) -> Value {
    let evidence: Vec<_> = claim.evidence.iter().map(|item| item.id).collect();
    let rulings: Vec<_> = claim.verdicts.iter().map(|given| given.verdict).collect();
    let mut record = json!(claim);
    record["evidence"] = json!(evidence);
    record["verdicts"] = json!(rulings);
    record
}

fn flatten(path: String, value: Value, fields: &mut FlatFields) {
    let Value::Object(object) = value else {
        fields.insert(path, value);
        return;
    };
    for (key, inner) in object {
        if path.is_empty() {
            flatten(key, inner, fields);
        } else {
            flatten(format!("{path}.{key}"), inner, fields);
        }
    }
}

fn differences(committed: &FlatFields, now: &FlatFields) -> Vec<Difference> {
    let mut names: BTreeSet<&String> = committed.keys().chain(now.keys()).collect();
    // Of a record that is gone, the statement says enough.
    if now.is_empty() {
        names.retain(|name| *name == "statement");
    }
    let mut differences = Vec::new();
    for name in names {
        let difference = Difference {
            field: name.clone(),
            committed: committed.get(name).cloned().unwrap_or_default(),
            now: now.get(name).cloned().unwrap_or_default(),
        };
        if difference.committed != difference.now {
            differences.push(difference);
        }
    }
    differences
}
