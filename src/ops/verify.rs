//! Checking seals, and working out how to get a damaged record back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::Workspace;
use crate::catalog::{Catalog, Fault, Problem, Subject};
use crate::error::Result;
use crate::repo::Commit;
use crate::text::{shell_word, short_id};

/// How many committed versions of the catalog are tried for a good copy.
const MAX_VERSIONS: usize = 20;

#[derive(Serialize)]
pub struct Verification {
    pub ok: bool,
    pub claims: usize,
    pub seals: usize,
    pub problems: Vec<Damage>,
}

#[derive(Serialize)]
pub struct Damage {
    pub record: String,
    pub fault: String,
    pub message: String,
    pub differences: Vec<Difference>,
    pub hint: String,
}

/// Null stands for a field that is absent.
#[derive(Serialize)]
pub struct Difference {
    pub field: String,
    pub committed: Value,
    pub now: Value,
}

/// With `against`, also checks that nothing was lost since the branch left that revision.
pub fn verify(ws: &Workspace, against: Option<&str>) -> Result<Verification> {
    let catalog = if against.is_some() {
        ws.load_or_empty()?
    } else {
        ws.load()?
    };
    if !ws.file.path.exists() && catalog.claims.is_empty() {
        ws.warn(format!(
            "There is no {}, so there is nothing to verify.",
            ws.file.name
        ));
    }
    let mut problems = damage(ws, &catalog);
    if let Some(name) = against {
        problems.extend(ws.baseline(name)?.compare(ws, &catalog)?.0);
    }
    Ok(Verification {
        ok: problems.is_empty(),
        claims: catalog.claims.len(),
        seals: catalog.seals(),
        problems,
    })
}

pub fn adopt(ws: &Workspace) -> Result<usize> {
    if !ws.file.path.exists() {
        return ws.load().map(|_| 0);
    }
    let adopt = || {
        let mut catalog = ws.load()?;
        let sealed = catalog.adopt()?;
        Ok((catalog, sealed))
    };
    Ok(ws.replace(adopt)?.1)
}

impl Workspace {
    /// The newest version of the catalog with good seals, at or before a commit.
    pub(super) fn last_good(&self, tip: Option<Commit>) -> Option<(Commit, Catalog)> {
        self.versions(tip)
            .take(MAX_VERSIONS)
            .find(|(_, catalog)| catalog.problems().is_empty())
    }

    /// Each committed version of the catalog that can be read, newest first along first parents.
    pub(super) fn versions(&self, tip: Option<Commit>) -> impl Iterator<Item = (Commit, Catalog)> {
        let mut last = None;
        let commits = tip.into_iter().flat_map(|tip| self.repo.first_parents(tip));
        let with_blob =
            commits.map_while(|commit| Some((self.catalog_blob(commit.snapshot).ok()??, commit)));
        with_blob
            .filter(move |(blob, _)| last.replace(*blob) != Some(*blob))
            .filter_map(|(_, commit)| {
                let catalog = self.catalog_in(commit.snapshot, "").ok()??;
                Some((commit, catalog))
            })
    }
}

pub(super) fn damage(ws: &Workspace, catalog: &Catalog) -> Vec<Damage> {
    let problems = catalog.problems();
    if problems.is_empty() {
        return Vec::new();
    }
    let head = ws.repo.head().ok().flatten();
    let head_id = head.as_ref().map(|head| head.id);
    let good = ws.last_good(head);
    let restore = good.as_ref().map(|(commit, _)| {
        let source = if Some(commit.id) == head_id {
            "HEAD".into()
        } else {
            short_id(&commit.id.to_string()).to_owned()
        };
        format!(
            "git restore --source={source} -- {}",
            shell_word(&ws.file.name)
        )
    });
    let describe = |problem: &Problem| {
        let committed = good
            .as_ref()
            .and_then(|(_, good)| fields(good, problem.subject));
        let hint = match (problem.fault, &restore) {
            (Fault::OldVersion | Fault::Unsealed, _) if committed.is_none() || restore.is_none() => {
                "If you trust it as it is, seal it: git claims seal --adopt".into()
            }
            (_, Some(restore)) => format!(
                "Undo the edit, or go back to the last good copy, which drops all later changes to the catalog: {restore}"
            ),
            (_, None) => {
                "No commit has a good copy. Undo the edit, and make the change with `git claims edit` instead.".into()
            }
        };
        let differences = committed.map(|committed| {
            compare(
                committed,
                fields(catalog, problem.subject).unwrap_or_default(),
            )
        });
        let (record, fault) = (problem.subject.to_string(), problem.fault.word().into());
        Damage {
            record,
            fault,
            message: problem.to_string(),
            differences: differences.unwrap_or_default(),
            hint,
        }
    };
    problems.iter().map(describe).collect()
}

/// What a record's seal covers, by dotted path.
fn fields(catalog: &Catalog, subject: Subject) -> Option<BTreeMap<String, Value>> {
    fn flatten(path: String, value: Value, fields: &mut BTreeMap<String, Value>) {
        match value {
            Value::Object(object) => object.into_iter().for_each(|(key, inner)| {
                flatten(
                    if path.is_empty() {
                        key
                    } else {
                        format!("{path}.{key}")
                    },
                    inner,
                    fields,
                );
            }),
            leaf => _ = fields.insert(path, leaf),
        }
    }
    let record = match subject {
        Subject::Counter(_) => json!({
            "schema_version": catalog.schema_version,
            "next_claim_seq": catalog.next_claim_seq,
            "next_evidence_seq": catalog.next_evidence_seq,
        }),
        Subject::Evidence(claim, id) => serde_json::to_value(catalog.get(claim)?.item(id)?).ok()?,
        Subject::Verdict(claim, index) => {
            serde_json::to_value(catalog.get(claim)?.verdicts.get(index)?).ok()?
        }
        Subject::Claim(id) => {
            let claim = catalog.get(id)?;
            let mut record = serde_json::to_value(claim).ok()?;
            record["evidence"] = json!(
                claim
                    .evidence
                    .iter()
                    .map(|item| item.id)
                    .collect::<Vec<_>>()
            );
            record["verdicts"] = json!(
                claim
                    .verdicts
                    .iter()
                    .map(|verdict| verdict.verdict)
                    .collect::<Vec<_>>()
            );
            record
        }
    };
    let mut fields = BTreeMap::new();
    flatten(String::new(), record, &mut fields);
    Some(fields)
}

fn compare(committed: BTreeMap<String, Value>, now: BTreeMap<String, Value>) -> Vec<Difference> {
    // Of a record that is gone, the statement says enough.
    let names: std::collections::BTreeSet<&String> = committed
        .keys()
        .chain(now.keys())
        .filter(|name| !now.is_empty() || *name == "statement")
        .collect();
    let difference = |name: &String| {
        let [committed, now] =
            [&committed, &now].map(|fields| fields.get(name).cloned().unwrap_or_default());
        (committed != now).then(|| Difference {
            field: name.clone(),
            committed,
            now,
        })
    };
    names.into_iter().filter_map(difference).collect()
}
