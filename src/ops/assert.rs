//! Making an assertion, and checking one by building it again.

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;

use super::Workspace;
use super::recheck::Survey;
use crate::anchor::Anchored;
use crate::assertion::{self, Assertion, Built, Contract, Handle, content_digest};
use crate::catalog::*;
use crate::error::{Code, Error, Result};
use crate::merge::FORMERLY;
use crate::repo::{Commit, Snapshot};
use crate::signing::{Purpose, Signers, SigningKey};

fn build(
    ws: &Workspace,
    catalog: &Catalog,
    claim: &Claim,
    contract: Contract,
    commit: &str,
    snapshot: Snapshot,
) -> Built {
    let survey = Survey::at(
        ws,
        &ws.anchor_cache(),
        catalog,
        Anchored::all(claim).collect(),
        snapshot,
    );
    assertion::build(claim, &Identities::new(catalog), contract, commit, |item| {
        survey.fails(claim, item)
    })
}

/// Weighs a claim as the working tree bears it out.
pub fn assert(ws: &Workspace, id: ClaimId, contract: Contract) -> Result<Built> {
    let catalog = ws.read()?;
    let claim = catalog.active(id)?;
    if let Some(problem) = claim.problems().first() {
        return Err(Code::BrokenSeal.error(
            format!("{id} gets no assertion: {problem}"),
            "Run `git claims verify` to see how to mend it.",
        ));
    }
    let (commit, present) = (ws.repo.head_or_zeros()?.to_string(), ws.present()?);
    let committed = build(
        ws,
        &catalog,
        claim,
        contract,
        &commit,
        ws.repo.head_snapshot()?,
    );
    if build(ws, &catalog, claim, contract, &commit, present).assertion == committed.assertion {
        return Ok(committed);
    }
    ws.warn(
        "Uncommitted changes to the code bear on this assertion. Others can check it only once they are committed.",
    );
    Ok(build(
        ws,
        &catalog,
        claim,
        contract,
        &format!("{commit}+"),
        present,
    ))
}

pub fn sign(ws: &Workspace, assertion: &Assertion) -> Result<String> {
    SigningKey::of(&ws.repo)?.sign(&ws.repo, Purpose::Assertion, assertion.render().as_bytes())
}

/// Writes the assertion, and beside it a signature if there is a key. Says whether there was.
pub fn save(ws: &Workspace, assertion: &Assertion, path: &Path, must_sign: bool) -> Result<bool> {
    let signature = match SigningKey::of(&ws.repo) {
        Err(error) if !must_sign => {
            ws.warn(format!("It is not signed, because {error}. {}", error.hint));
            None
        }
        _ => Some(sign(ws, assertion)?),
    };
    let beside = path.with_added_extension("sig");
    ws.write_output(path, assertion.render().as_bytes())?;
    match &signature {
        Some(signature) => ws.write_output(&beside, signature.as_bytes())?,
        // An earlier assertion's signature would make this one look forged.
        None if beside.exists() => {
            std::fs::remove_file(&beside).map_err(|cause| Error::io("remove", &beside, &cause))?
        }
        None => {}
    }
    Ok(signature.is_some())
}

#[derive(Default, Serialize)]
pub struct Checked {
    /// The catalog gives exactly this assertion, and no signature was found to be bad.
    pub authentic: bool,
    /// Asserting the claim now would say the same.
    pub current: bool,
    pub problems: Vec<String>,
    pub signer: Option<String>,
    /// What the claim is called in the catalog that had it.
    pub claim: Option<ClaimId>,
    /// The commit whose catalog had it. Null for the working tree's.
    pub found_in: Option<String>,
    pub sources: Vec<WayBack>,
}

#[derive(Serialize)]
pub struct WayBack {
    pub evidence: EvidenceId,
    pub locator: String,
    pub commit: Option<String>,
}

pub fn check(ws: &Workspace, path: &Path, must_be_signed: bool) -> Result<Checked> {
    let bytes = crate::text::read_bytes(path)?;
    let text = crate::text::decode(&bytes);
    let as_json: serde_json::Value = serde_json::from_str(&text).map_err(|error| {
        Code::BadInput.error(
            format!("{} is not JSON: {error}", path.display()),
            "Name a file that `git claims assert -o` wrote.",
        )
    })?;
    let mut checked = Checked::default();
    match serde_json::from_str::<Assertion>(&text) {
        Ok(given) if serde_json::json!(given) == as_json => {
            let problems = [
                rebuild(ws, &given, &mut checked)?,
                signature_problem(ws, path, &bytes, &given, must_be_signed, &mut checked)?,
            ];
            checked.problems.extend(problems.into_iter().flatten());
        }
        parsed => checked.problems.push(format!(
            "It is not an assertion as git-claims writes them{}",
            parsed
                .err()
                .map(|error| format!(": {error}"))
                .unwrap_or_default()
        )),
    }
    checked.authentic = checked.problems.is_empty();
    checked.current &= checked.authentic;
    Ok(checked)
}

fn signature_problem(
    ws: &Workspace,
    path: &Path,
    bytes: &[u8],
    given: &Assertion,
    required: bool,
    checked: &mut Checked,
) -> Result<Option<String>> {
    let beside = path.with_added_extension("sig");
    if !beside.exists() {
        return Ok(required.then(|| format!("There is no signature in {}", beside.display())));
    }
    let signers = match Signers::path(&ws.repo).and_then(|path| crate::text::read_bytes(&path)) {
        Ok(signers) => Signers(signers),
        Err(error) if required => return Err(error),
        Err(error) => {
            ws.warn(format!(
                "Its signature was not checked, because {error}. {}",
                error.hint
            ));
            return Ok(None);
        }
    };
    let signature = crate::text::read(&beside)?;
    // A client or a checkout may have laid the same JSON out differently.
    for content in [bytes, given.render().as_bytes()] {
        checked.signer = signers.verify(&ws.repo, Purpose::Assertion, content, &signature)?;
        if checked.signer.is_some() {
            return Ok(None);
        }
    }
    Ok(Some(
        "The signature is not that of an allowed signer over this content".into(),
    ))
}

/// The catalog in the working tree, then each version of it in any commit that HEAD has behind it.
fn catalogs(ws: &Workspace) -> Result<impl Iterator<Item = (Option<Commit>, Catalog)>> {
    let (mut pending, mut seen) = (
        std::collections::VecDeque::from_iter(ws.repo.head()?),
        HashSet::new(),
    );
    let past = std::iter::from_fn(move || {
        loop {
            let commit = pending.pop_front()?;
            let Ok(Some(blob)) = ws.catalog_blob(commit.snapshot) else {
                continue;
            };
            pending.extend(
                commit
                    .parents
                    .iter()
                    .filter(|&&parent| seen.insert(parent))
                    .filter_map(|&parent| ws.repo.commit(parent)),
            );
            if seen.insert(blob)
                && let Ok(Some(catalog)) = ws.catalog_in(commit.snapshot, "")
            {
                return Some((Some(commit), catalog));
            }
        }
    });
    Ok(std::iter::once((None, ws.load()?)).chain(past))
}

fn without_ids(text: &str) -> (String, Vec<RecordId>) {
    let mut ids = Vec::new();
    let rest = replace_ids(text, |id| {
        ids.push(id);
        Some("\0".into())
    });
    (rest.into_owned(), ids)
}

/// Whether two assertions differ at most in ids that a merge has since changed.
fn says_the_same(given: &Assertion, built: &Assertion, catalog: &Catalog) -> bool {
    let [(old, old_ids), (new, new_ids)] =
        [given, built].map(|assertion| without_ids(&assertion.render().replace("\\n", " \\n ")));
    let former_names = |id: RecordId| match id {
        RecordId::Claim(id) => catalog.get(id)?.ext.get(FORMERLY),
        RecordId::Evidence(id) => catalog.evidence(id).ok()?.1.ext.get(FORMERLY),
    };
    let was_renamed = |(old, new): (&RecordId, &RecordId)| {
        old == new || former_names(*new).is_some_and(|names| names.contains(&old.to_string()))
    };
    given == built
        || (old == new && old_ids != new_ids && old_ids.iter().zip(&new_ids).all(was_renamed))
}

/// The claim as it was at each of its records, newest first. Records are only appended, so none of those states is lost.
fn states(claim: &Claim) -> impl Iterator<Item = Claim> {
    let mut times: Vec<Stamp> = claim
        .evidence
        .iter()
        .map(|item| item.recorded_at)
        .chain(claim.verdicts.iter().map(|verdict| verdict.recorded_at))
        .chain([claim.created_at])
        .collect();
    times.sort_unstable();
    times.into_iter().rev().map(|time| {
        let mut then = claim.clone();
        then.evidence.retain(|item| item.recorded_at <= time);
        then.verdicts.retain(|verdict| verdict.recorded_at <= time);
        then.status.state = State::Active;
        then
    })
}

fn rebuild(ws: &Workspace, given: &Assertion, checked: &mut Checked) -> Result<Option<String>> {
    let Some(handle) = Handle::parse(&given.provenance) else {
        return Ok(Some(
            "Its provenance is not one that this version can read".into(),
        ));
    };
    let (statement, present) = (without_ids(&given.claim).0, ws.present()?);
    let assessed = ws
        .repo
        .parse_id(&handle.commit)
        .and_then(|id| ws.repo.commit(id));
    let mut problem = if ws.repo.is_shallow() {
        "This shallow clone has no such claim; try `git fetch --unshallow`"
    } else {
        "No version of the catalog has this claim with this evidence"
    }
    .to_owned();
    for (commit, catalog) in catalogs(ws)? {
        let identities = Identities::new(&catalog);
        let namesakes = catalog.claims.iter().filter(|claim| {
            without_ids(&claim.statement).0 == statement && claim.problems().is_empty()
        });
        for then in namesakes
            .flat_map(states)
            .filter(|then| content_digest(then, &identities) == handle.content)
        {
            // Without the assessed commit, as after a squash, the code beside that catalog stands in for it.
            let snapshot = assessed
                .as_ref()
                .or(commit.as_ref())
                .map_or(present, |commit| commit.snapshot);
            let built = build(
                ws,
                &catalog,
                &then,
                given.contract,
                &handle.commit,
                snapshot,
            );
            if !says_the_same(given, &built.assertion, &catalog) {
                let (theirs, ours) = (serde_json::json!(given), serde_json::json!(built.assertion));
                let differing = ours
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|&(field, value)| theirs[field] != *value)
                    .map(|(field, _)| field);
                problem = if handle.commit.ends_with('+') {
                    "It says that it rests on uncommitted code, which is not here now".into()
                } else {
                    format!(
                        "These fields differ from what the catalog gives: {}",
                        crate::text::joined(differing, ", ")
                    )
                };
                continue;
            }
            let way_back = |item: &assertion::Weighed| {
                let commit = Anchored::all(&then)
                    .find(|anchored| anchored.evidence == Some(item.id))
                    .map(|anchored| anchored.commit().to_owned());
                WayBack {
                    evidence: item.id,
                    locator: item
                        .source
                        .url
                        .clone()
                        .unwrap_or(item.source.locator.clone()),
                    commit,
                }
            };
            checked.sources = built
                .weighed
                .iter()
                .filter(|item| item.left_out.is_none())
                .map(way_back)
                .collect();
            (checked.claim, checked.found_in) =
                (Some(then.id), commit.map(|commit| commit.id.to_string()));
            let today = ws.load()?;
            let is_unchanged = |claim: &Claim| {
                says_the_same(
                    given,
                    &build(ws, &today, claim, given.contract, &handle.commit, present).assertion,
                    &today,
                )
            };
            checked.current = today.active_claims().any(|claim| {
                claim.created_at == then.created_at
                    && claim.problems().is_empty()
                    && is_unchanged(claim)
            });
            return Ok(None);
        }
    }
    Ok(Some(problem))
}
