//! Running tests, and recording their results on the claims that link to them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::Workspace;
use super::evidence::unanchored;
use super::recheck::Survey;
use crate::anchor::{Anchored, SYMBOL};
use crate::catalog::*;
use crate::error::{Code, Result};
use crate::repo::{Scope, Snapshot, Target};
use crate::suite::{
    Checkout, Outcome, Suite, SuiteRun, TestIndex, TestResult, TestSource, detect, read_junit,
};
use crate::text::{joined, short_id};

#[derive(Default)]
pub struct RunOptions {
    pub at: Option<String>,
    /// Instead of the declared suites.
    pub command: Vec<String>,
    /// Read after the command, or with no command instead of running anything.
    pub junit: Vec<PathBuf>,
    pub limit: Duration,
    pub verdict: bool,
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Run {
    pub outcome: Outcome,
    pub commit: String,
    /// The code that ran differed from that commit.
    pub dirty: bool,
    pub suites: Vec<SuiteRun>,
    /// Of every test that was reported, whether or not a claim links to it.
    pub totals: BTreeMap<TestResult, usize>,
    pub failed: Vec<String>,
    pub links: Vec<LinkResult>,
    pub verdicts: BTreeMap<ClaimId, Ruling>,
}

#[derive(Serialize)]
pub struct LinkResult {
    pub claim: ClaimId,
    pub test: String,
    /// Null when the test was not found or not run.
    pub result: Option<TestResult>,
    /// Why it proves nothing.
    pub reason: Option<&'static str>,
    /// Null when nothing new was written.
    pub recorded: Option<EvidenceId>,
    #[serde(skip)]
    tokens: String,
}

/// The one test that a name means.
pub(super) fn find_test(ws: &Workspace, snapshot: Snapshot, name: &str) -> Result<TestSource> {
    let own_name = name
        .rsplit([':', '#', '>', '.', '/'])
        .find(|part| !part.trim().is_empty())
        .unwrap_or(name);
    let mut found = TestIndex::find(&ws.repo, snapshot, &[own_name], |own| name.ends_with(own))?.0;
    found.retain(|test| test.answers_to(name));
    match found.len() {
        1 => Ok(found.remove(0)),
        0 => Err(Code::NotFound.error(
            format!("no test in the source is called '{name}'"),
            "Give its function's name or its title, as in parses_empty or tests/test_api.py::test_login. Rust, Python, TypeScript, JavaScript and Go are read.",
        )),
        count => Err(Code::BadInput.error(format!("{count} tests are called '{name}'"), format!("Name one of them:\n{}", joined(found.iter().take(20), "\n")))),
    }
}

/// Runs the suites of a snapshot: in the working tree, or for a revision in a checkout of it.
pub(super) fn execute(
    ws: &Workspace,
    snapshot: Snapshot,
    options: &RunOptions,
) -> Result<Vec<SuiteRun>> {
    let mut runs = Vec::new();
    if options.junit.is_empty() || !options.command.is_empty() {
        let files: Vec<String> = ws
            .repo
            .files(snapshot, &Scope::everything())?
            .into_iter()
            .map(|(path, _)| path.to_string())
            .collect();
        let checkout = options
            .at
            .as_ref()
            .map(|name| Checkout::new(&ws.repo, ws.repo.resolve(name)?.id, &files))
            .transpose()?;
        let root = checkout.as_ref().map_or_else(
            || ws.repo.root().map(ToOwned::to_owned),
            |checkout| Ok(checkout.root()),
        )?;
        let suites = if options.command.is_empty() {
            detect(&root, &files)
        } else {
            vec![Suite::custom(
                options.command.clone(),
                ws.repo.path_from_root(".")?,
            )]
        };
        let modified = |file: &PathBuf| {
            root.join(&suites[0].folder)
                .join(file)
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        };
        let before: Vec<_> = options.junit.iter().map(modified).collect();
        for suite in &suites {
            runs.push(if options.dry_run {
                suite.plan()
            } else {
                suite.run(&root, options.limit)?
            });
        }
        if let ([run], false) = (&mut runs[..], options.junit.is_empty() || options.dry_run) {
            // A report that the command did not write again is from some earlier run.
            let fresh = options
                .junit
                .iter()
                .zip(before)
                .filter(|(file, before)| modified(file) != *before);
            let cases = fresh
                .map(|(file, _)| read_junit(&root.join(&run.folder).join(file)))
                .collect::<Result<Vec<_>>>()?
                .concat();
            let (exit_alone, reason) = (run.outcome, run.reason.clone());
            *run = run.clone().with_cases(cases);
            if exit_alone != Outcome::TestsCompleted && run.outcome != Outcome::FailingTest {
                (run.outcome, run.reason) = (exit_alone, reason);
            }
        }
    } else {
        let cases = options
            .junit
            .iter()
            .map(|file| read_junit(file))
            .collect::<Result<Vec<_>>>()?
            .concat();
        runs.push(SuiteRun::new("junit", ".", Outcome::Unknown).with_cases(cases));
    }
    Ok(runs)
}

pub fn run(ws: &Workspace, options: &RunOptions) -> Result<Run> {
    // A catalog that cannot take the results should not cost a test run first.
    ws.load_verified()?;
    let auditor = options.verdict.then(|| ws.auditor(None)).transpose()?;
    let snapshot = ws.repo.snapshot(
        &options
            .at
            .clone()
            .map_or(Target::WorkingTree, Target::Revision),
        &Scope::everything(),
    )?;
    let (commit, mut dirty) = (
        options.at.as_ref().map_or_else(
            || ws.repo.head_or_zeros(),
            |name| Ok(ws.repo.resolve(name)?.id),
        )?,
        false,
    );
    if options.at.is_none() {
        let is_report = |path: &crate::repo::BStr| {
            options.junit.iter().any(|file| {
                ws.repo
                    .path_from_root(file)
                    .is_ok_and(|report| *path == report)
            })
        };
        ws.repo.diff(
            ws.repo.head_snapshot()?,
            snapshot,
            &Scope::everything(),
            &mut |path, _, _| dirty |= !is_report(path),
        )?;
    }
    // Before anything runs, since the source may be edited meanwhile.
    let catalog = ws.load_verified()?;
    let links = linked_tests(ws, &catalog, snapshot)?;
    let suites = execute(ws, snapshot, options)?;

    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let mut totals = BTreeMap::new();
    cases().for_each(|case| *totals.entry(case.result).or_default() += 1);
    let mut run = Run {
        outcome: suites
            .iter()
            .map(|suite| suite.outcome)
            .min()
            .unwrap_or(Outcome::UnrecognizedStack),
        commit: commit.to_string(),
        dirty,
        totals,
        failed: cases()
            .filter(|case| case.result == TestResult::Failed)
            .map(|case| case.name.clone())
            .collect(),
        links: if options.dry_run {
            Vec::new()
        } else {
            links.results(&suites)
        },
        verdicts: BTreeMap::new(),
        suites,
    };
    if run.links.iter().any(|link| link.reason.is_none()) && !options.dry_run {
        ws.write(|catalog| record(ws, catalog, &mut run, auditor))?;
    }
    Ok(run)
}

/// The claims' links, each with its test in `index` if that is still there.
struct Links {
    index: TestIndex,
    links: Vec<(ClaimId, String, Option<usize>)>,
}

fn linked_tests(ws: &Workspace, catalog: &Catalog, snapshot: Snapshot) -> Result<Links> {
    let anchors = catalog
        .claims
        .iter()
        .flat_map(Anchored::all)
        .filter(|anchored| anchored.ext.has(TEST))
        .collect();
    let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors, snapshot);
    let paths: Vec<Vec<String>> = survey
        .anchors
        .iter()
        .map(|anchored| {
            anchored
                .ext
                .get(SYMBOL)
                .map(|symbol| symbol.path)
                .unwrap_or_default()
        })
        .collect();
    let names: Vec<&str> = paths
        .iter()
        .filter_map(|path| Some(path.last()?.as_str()))
        .collect();
    let index = if names.is_empty() {
        TestIndex(Vec::new())
    } else {
        TestIndex::find(&ws.repo, snapshot, &names, |own| names.contains(&own))?
    };
    let link = |((anchored, item), path): ((&Anchored, &crate::anchor::Item), &Vec<String>)| {
        let is_it = |test: &TestSource| {
            item.place()
                .is_some_and(|now| now.path == test.file && now.lines == Some(test.symbol.lines))
                && test.symbol.path.last() == path.last()
        };
        (
            anchored.claim,
            anchored.ext.get(TEST).unwrap_or_default(),
            index.0.iter().position(is_it),
        )
    };
    let mut links: Vec<_> = survey
        .anchors
        .iter()
        .zip(&survey.items)
        .zip(&paths)
        .map(link)
        .collect();
    keep_first(&mut links);
    Ok(Links { index, links })
}

impl Links {
    fn results(self, suites: &[SuiteRun]) -> Vec<LinkResult> {
        let mut results: HashMap<usize, TestResult> = HashMap::new();
        for (suite, case) in suites
            .iter()
            .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
        {
            if let Some(test) = self.index.source_of(
                case,
                if suite.name == "command" {
                    "."
                } else {
                    &suite.folder
                },
            ) {
                results
                    .entry(test)
                    .and_modify(|worst| *worst = case.result.min(*worst))
                    .or_insert(case.result);
            }
        }
        let result = |(claim, test, source): (ClaimId, String, Option<usize>)| {
            let result = source.and_then(|source| results.get(&source).copied());
            let reason = match (source, result) {
                (None, _) => Some("it was not found in the source"),
                (_, None) => {
                    Some("it was not run, or its result could not be told from another test's")
                }
                (_, Some(TestResult::Skipped)) => Some("it was skipped"),
                _ => None,
            };
            let tokens = source
                .map(|source| self.index.0[source].symbol.tokens.clone())
                .unwrap_or_default();
            LinkResult {
                claim,
                test,
                result,
                reason,
                recorded: None,
                tokens,
            }
        };
        self.links.iter().cloned().map(result).collect()
    }
}

fn record(
    ws: &Workspace,
    catalog: &mut Catalog,
    run: &mut Run,
    auditor: Option<String>,
) -> Result<()> {
    let at = format!(
        "{}{}",
        short_id(&run.commit),
        if run.dirty {
            " with uncommitted changes"
        } else {
            ""
        }
    );
    for link in run.links.iter_mut().filter(|link| link.reason.is_none()) {
        let stance = if link.result == Some(TestResult::Passed) {
            Stance::Supports
        } else {
            Stance::Refutes
        };
        let previous = latest_result(catalog.claim(link.claim)?, &link.test);
        if previous.is_some_and(|item| {
            item.stance == stance
                && item
                    .ext
                    .get(RESULT)
                    .is_some_and(|result| result.tokens == link.tokens)
        }) {
            continue;
        }
        let summary = format!("The test {} at {at}", joined(link.result, ""));
        let mut new = NewEvidence {
            kind: EvidenceKind::Test,
            stance,
            supersedes: previous.map(|item| item.id),
            ..unanchored(&link.test, &summary)
        };
        new.ext.set(
            RESULT,
            &TestRecord {
                test: link.test.clone(),
                tokens: link.tokens.clone(),
                commit: run.commit.clone(),
                dirty: run.dirty,
            },
        );
        link.recorded = Some(catalog.attach(link.claim, new)?.id);
    }
    let Some(auditor) = auditor else {
        return Ok(());
    };
    for links in run.links.chunk_by(|a, b| a.claim == b.claim) {
        let claim = catalog.claim(links[0].claim)?;
        let with = |result| -> Vec<&LinkResult> {
            links
                .iter()
                .filter(|link| link.result == Some(result))
                .collect()
        };
        let (ruling, result) = match (
            with(TestResult::Failed).len(),
            with(TestResult::Passed).len(),
        ) {
            (1.., _) => (Ruling::Refuted, TestResult::Failed),
            (_, passed) if passed == links.len() => (Ruling::Supported, TestResult::Passed),
            _ => {
                ws.warn(format!(
                    "{} gets no verdict, because not all its tests ran.",
                    claim.id
                ));
                continue;
            }
        };
        let cites: Vec<EvidenceId> = with(result)
            .iter()
            .filter_map(|link| Some(latest_result(claim, &link.test)?.id))
            .collect();
        let stands = |verdict: &Verdict| {
            verdict.verdict == ruling && cites.iter().all(|id| verdict.evidence_ids.contains(id))
        };
        if !claim.verdicts.last().is_some_and(stands)
            || !claim
                .staleness(&Identities::new(catalog), |_| false)
                .is_empty()
        {
            let rationale = format!(
                "{} {result} at {at}",
                joined(with(result).iter().map(|link| &link.test).take(5), ", ")
            );
            run.verdicts.insert(claim.id, ruling);
            catalog.judge(
                claim.id,
                NewVerdict {
                    ruling,
                    rationale,
                    auditor: auditor.clone(),
                    cites,
                },
            )?;
        }
    }
    Ok(())
}

fn latest_result<'c>(claim: &'c Claim, test: &str) -> Option<&'c Evidence> {
    claim
        .standing_evidence()
        .filter(|item| {
            item.ext
                .get(RESULT)
                .is_some_and(|result| result.test == test)
        })
        .last()
}
