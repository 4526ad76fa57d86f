//! Runs the audit's stages, each on its own input, and puts their results together.

mod documents;
mod record;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

pub use record::{dismiss, record};

use super::Workspace;
use super::recheck::{Survey, select};
use super::run::{RunOptions, execute};
use crate::anchor::{excerpt, why_unsearchable};
use crate::audit::gap::{self, Doubt};
use crate::audit::inventory::{self, Inventory};
use crate::audit::model::Model;
use crate::audit::plan::{self, Class, Name};
use crate::audit::*;
use crate::catalog::{Catalog, Place, Ruling, Stamp};
use crate::error::{Code, Result};
use crate::exchange::MatrixRow;
use crate::repo::{CacheKey, Commit, Scope, Snapshot, Target};
use crate::suite::{TestIndex, TestResult};

const EXCERPT_LINES: usize = 14;
const SUITE_LIMIT: Duration = Duration::from_secs(1800);
const LIMITS: [&str; 3] = [
    "Not every sentence became a statement, and a statement is judged by what it names. That a name is defined does not show that it behaves as promised.",
    "Definitions are read in Rust, Python, TypeScript, JavaScript and Go. In other languages a name counts only as a mention.",
    "Text that tries to steer an analysis is noticed only in its best-known forms, and code written to look finished is taken as finished.",
];

pub struct AuditOptions {
    /// As typed. With none, documents are found by their layout.
    pub documents: Vec<String>,
    pub target: Target,
    pub scope: Scope,
    pub run: bool,
    pub since: Option<String>,
    pub model: Option<Model>,
}

pub fn audit(ws: &Workspace, options: &AuditOptions) -> Result<Registry> {
    let snapshot = ws.repo.snapshot(&options.target, &Scope::everything())?;
    if options.scope != Scope::everything()
        && let Some(why) = why_unsearchable(&ws.repo, snapshot, &options.scope)?
    {
        return Err(Code::NotFound.error(
            format!("part of the scope is empty: {why}"),
            "Paths are relative to the current directory.",
        ));
    }
    let (tip, target) = match &options.target {
        Target::Revision(name) => (Some(ws.repo.resolve(name)?), format!("revision {name}")),
        Target::Staged => (ws.repo.head()?, "index".into()),
        Target::WorkingTree => (ws.repo.head()?, "working tree".into()),
    };
    let catalog = if ws.file.path.exists() {
        ws.read()?
    } else {
        ws.load()?
    };
    let mut registry = examine(
        ws,
        options,
        &State {
            snapshot,
            tip,
            target,
            catalog: &catalog,
            is_baseline: false,
        },
    )?;

    if let Some(name) = &options.since {
        let commit = ws.repo.resolve(name)?;
        let earlier = State {
            snapshot: commit.snapshot,
            catalog: &ws.past_catalog(&commit)?,
            tip: Some(commit),
            target: String::new(),
            is_baseline: true,
        };
        // A finding that has become more severe is news as well.
        let known: HashMap<String, Severity> = examine(ws, options, &earlier)?
            .findings()
            .into_iter()
            .map(|finding| (finding.id.clone(), finding.severity))
            .collect();
        let all = registry
            .gap
            .findings
            .iter_mut()
            .chain(&mut registry.plan.findings);
        all.for_each(|finding| {
            finding.new = Some(
                known
                    .get(&finding.id)
                    .is_none_or(|before| finding.severity < *before),
            )
        });
    }
    let reasons = record::dismissals(&catalog);
    for findings in [&mut registry.gap.findings, &mut registry.plan.findings] {
        let dismissed = findings.extract_if(.., |finding| reasons.contains_key(&finding.id));
        registry
            .gap
            .dismissed
            .extend(dismissed.map(|finding| Finding {
                remark: reasons.get(&finding.id).cloned(),
                ..finding
            }));
    }
    registry.coverage.dismissed = registry.gap.dismissed.len();
    registry.coverage.write_banner();
    if registry.coverage.documents.is_empty() {
        ws.warn("No plan was found. Name its documents: git claims audit DOC...");
    }
    Ok(registry)
}

struct State<'c> {
    snapshot: Snapshot,
    tip: Option<Commit>,
    target: String,
    catalog: &'c Catalog,
    /// It is only for `--since` to compare with, so nothing is executed and no model is asked.
    is_baseline: bool,
}

fn examine(ws: &Workspace, options: &AuditOptions, state: &State) -> Result<Registry> {
    let started_at = Stamp::now();
    let id = stable_id(
        "R",
        &[&started_at.to_string(), &state.snapshot.0.to_string()],
    );
    let named = documents::named(ws, &options.documents, state.snapshot)?;
    let read_plan =
        || documents::read(ws, &named, state).map(|sources| (plan::read(&sources), sources));
    let (planned, reading) = rayon::join(read_plan, || read_build(ws, options, state, &named, &id));
    let (((mut plan, mut notices), sources), mut reading) = (planned?, reading?);

    let mut run_evidence = Vec::new();
    let executed = if options.run && !state.is_baseline {
        run_suites(ws, options, state, &mut reading, &mut run_evidence)?
    } else {
        Vec::new()
    };
    let mut session = options
        .model
        .as_ref()
        .filter(|_| !state.is_baseline)
        .map(|model| model.session(&ws.repo));
    let observations = session
        .as_mut()
        .map(|session| {
            session.read(
                &sources,
                &mut plan,
                &inventory::sources(&ws.repo, state.snapshot, &options.scope, &named)?,
            )
        })
        .transpose()?;
    let (mut gap, mut evidence) = gap::compare(&plan, &reading, &doubts(ws, state)?);
    keep_in_scope(&mut gap, &mut plan, &evidence, &options.scope);
    let examined = session
        .as_mut()
        .zip(observations)
        .map(|(session, seen)| session.judge(&plan, &seen, &mut gap, &mut evidence))
        .transpose()?;
    pin(ws, state.snapshot, &mut evidence);
    evidence.extend(run_evidence);

    let count = |test: &dyn Fn(&plan::Statement) -> bool| {
        plan.statements
            .iter()
            .filter(|statement| test(statement))
            .count()
    };
    let principles = count(&|statement| statement.principle);
    let coverage = Coverage {
        documents: sources.into_iter().map(|source| source.document).collect(),
        commit: state.tip.as_ref().map(|tip| tip.id.to_string()),
        target: state.target.clone(),
        tree: state.snapshot.0.to_string(),
        scope: Some(options.scope.pathspecs())
            .filter(|specs| !specs.is_empty())
            .unwrap_or_else(|| options.scope.paths().to_vec()),
        tier: reading
            .components
            .iter()
            .map(|component| component.achieved_tier)
            .max()
            .unwrap_or(1),
        executed,
        examined: examined.unwrap_or_default(),
        limits: LIMITS
            .map(String::from)
            .into_iter()
            .chain(reading.limits)
            .chain(session.iter().flat_map(|session| session.limits()))
            .collect(),
        checkable: count(&|statement| statement.class == Class::Checkable),
        tasks: count(&|statement| statement.class == Class::Task),
        aspirations: plan.aspirations.len(),
        principles,
        only_principles: principles > 0 && principles == plan.statements.len(),
        journeys: plan.journeys.len(),
        dismissed: 0,
        dropped_answers: session.as_ref().map_or(0, |session| session.dropped),
        banner: Vec::new(),
    };
    let built_in = ["plan", "build", "gap"].map(|stage| Stage {
        stage: stage.into(),
        model: "built-in".into(),
        prompt_version: None,
    });
    let run = Run {
        kind: if coverage.executed.is_empty() {
            RunType::Static
        } else {
            RunType::Executed
        },
        started_at,
        tool_version: env!("CARGO_PKG_VERSION").into(),
        build_reused_from: Some(reading.run).filter(|run| *run != id),
        stages: built_in
            .into_iter()
            .chain(session.into_iter().flat_map(|session| session.stages))
            .collect(),
        id,
    };
    notices.extend(reading.notices);
    reading
        .definitions
        .retain(|definition| options.scope.contains(definition.path.as_bytes()));
    let build = Build {
        components: reading.components,
        definitions: reading.definitions,
    };
    Ok(Registry {
        schema: RegistryVersion::V1,
        run,
        coverage,
        evidence,
        plan,
        build,
        gap,
        notices,
    })
}

fn read_build(
    ws: &Workspace,
    options: &AuditOptions,
    state: &State,
    named: &[String],
    run: &str,
) -> Result<Inventory> {
    let cache = ws.repo.cache("audit");
    let key = CacheKey::of(&(
        "build",
        state.snapshot,
        state.tip.as_ref().map(|tip| tip.id),
        &options.scope,
        named,
        ws.repo.is_shallow(),
    ));
    cache.get(key).map_or_else(
        || {
            inventory::read(
                &ws.repo,
                state.snapshot,
                state.tip.clone(),
                &options.scope,
                named,
                run,
            )
            .inspect(|reading| cache.put(key, reading))
        },
        Ok,
    )
}

fn run_suites(
    ws: &Workspace,
    options: &AuditOptions,
    state: &State,
    reading: &mut Inventory,
    evidence: &mut Vec<Evidence>,
) -> Result<Vec<Execution>> {
    let at = if let Target::Revision(name) = &options.target {
        Some(name.clone())
    } else {
        None
    };
    let runs = execute(
        ws,
        state.snapshot,
        &RunOptions {
            at,
            limit: SUITE_LIMIT,
            ..RunOptions::default()
        },
    )?;
    let tests = TestIndex::all(&ws.repo, state.snapshot)?;
    let execution = |run: crate::suite::SuiteRun| {
        let mut tested: BTreeMap<String, TestResult> = BTreeMap::new();
        for (case, test) in run
            .cases
            .iter()
            .filter_map(|case| Some((case, tests.source_of(case, &run.folder)?)))
        {
            tested
                .entry(tests.0[test].file.clone())
                .and_modify(|worst| *worst = case.result.min(*worst))
                .or_insert(case.result);
        }
        reading.attach_run(&run, &tested);
        let output = |step: &crate::suite::Step| Evidence {
            sha256: sha256(&step.output),
            excerpt: step.output.clone(),
            ..Evidence::new(
                Proof::Run,
                &run.folder,
                None,
                format!("The output of {}", step.command),
            )
        };
        let known = evidence.len();
        evidence.extend(run.steps.iter().map(output));
        Execution {
            evidence: evidence[known..]
                .iter()
                .map(|item| item.id.clone())
                .collect(),
            suite: run.name,
            folder: run.folder,
            outcome: run.outcome,
        }
    };
    Ok(runs.into_iter().map(execution).collect())
}

fn doubts(ws: &Workspace, state: &State) -> Result<Vec<Doubt>> {
    let catalog = state.catalog;
    let claims: Vec<_> = catalog
        .active_claims()
        .filter(|claim| !record::is_the_audits_own(claim))
        .collect();
    let anchors = claims
        .iter()
        .flat_map(|claim| crate::anchor::Anchored::all(claim))
        .collect();
    let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors, state.snapshot);
    let doubt = |claim: &&crate::catalog::Claim| {
        let (refuted, stale) = (
            claim.ruling() == Some(Ruling::Refuted),
            super::list::Row::new(claim, &survey).stale,
        );
        let place = claim.source_anchor.as_ref().map_or_else(
            || Place {
                path: ws.tracked_as.clone().unwrap_or_default(),
                lines: None,
            },
            |source| source.place(),
        );
        (refuted || stale).then(|| Doubt {
            claim: claim.id,
            created_at: claim.created_at,
            statement: claim.statement.clone(),
            place,
            refuted,
            critical: claim.is_critical(),
        })
    };
    Ok(claims.iter().filter_map(doubt).collect())
}

/// A finding is in the scope if it, its evidence, or a file that its statements name is.
fn keep_in_scope(gap: &mut Gap, plan: &mut plan::Plan, evidence: &[Evidence], scope: &Scope) {
    let inside = |path: &str| scope.contains(path.as_bytes());
    let names_inside = |statement: &&plan::Statement| {
        statement
            .names
            .iter()
            .any(|named| matches!(&named.name, Name::Path { path } if inside(path)))
    };
    let evidence = evidence
        .iter()
        .filter(|item| inside(&item.location.path))
        .map(|item| &item.id);
    let ids: HashSet<&String> = plan
        .statements
        .iter()
        .filter(names_inside)
        .map(|statement| &statement.id)
        .chain(evidence)
        .collect();
    let keep = |finding: &Finding| {
        inside(&finding.location.path)
            || finding
                .statements
                .iter()
                .chain(&finding.evidence)
                .any(|id| ids.contains(id))
    };
    gap.findings.retain(keep);
    plan.findings.retain(keep);
}

/// Gives evidence the hash and the first lines of what it points at.
fn pin(ws: &Workspace, snapshot: Snapshot, evidence: &mut [Evidence]) {
    use rayon::prelude::*;
    evidence.sort_by(|a, b| a.location.cmp(&b.location));
    evidence
        .par_chunk_by_mut(|a, b| a.location.path == b.location.path)
        .for_each(|of_file| {
            let Some(data) = ws
                .repo
                .file(snapshot, &of_file[0].location.path)
                .ok()
                .flatten()
                .and_then(|blob| ws.repo.blob(blob).ok())
            else {
                return;
            };
            let lines: Vec<&[u8]> = data.split_inclusive(|&byte| byte == b'\n').collect();
            for item in of_file
                .iter_mut()
                .filter(|item| matches!(item.kind, Proof::Code | Proof::File))
            {
                match item
                    .location
                    .lines
                    .and_then(|span| span.within(lines.len()))
                {
                    Some(range) => {
                        let content = lines[range].concat();
                        (item.sha256, item.excerpt) = (
                            sha256(&content),
                            crate::text::joined(excerpt(&content, None).take(EXCERPT_LINES), "\n"),
                        );
                    }
                    None => item.sha256 = sha256(&data),
                }
            }
        });
}

/// The catalog and its matrix, for the guide.
pub fn catalog_view(ws: &Workspace, target: &Target) -> Result<(Catalog, Vec<MatrixRow>)> {
    let catalog = ws.load()?;
    let snapshot = ws.repo.snapshot(target, &Scope::everything())?;
    let rows = super::export::matrix(
        &catalog,
        &Survey::at(
            ws,
            &ws.anchor_cache(),
            &catalog,
            select(ws, &catalog, &[])?,
            snapshot,
        ),
    );
    Ok((catalog, rows))
}

/// What is wrong with a registry, if anything. A file that is not JSON is an error.
pub fn validate(path: &std::path::Path) -> Result<Vec<String>> {
    let text = crate::text::read(path)?;
    match serde_path_to_error::deserialize::<_, Registry>(&mut serde_json::Deserializer::from_str(
        &text,
    )) {
        Ok(registry) => Ok(registry.flaws()),
        Err(error) if error.inner().is_data() => {
            Ok(vec![format!("at {}: {}", error.path(), error.inner())])
        }
        Err(error) => Err(Code::BadInput.error(
            format!("{} is not JSON: {}", path.display(), error.inner()),
            "Make a registry with `git claims audit --json`.",
        )),
    }
}
