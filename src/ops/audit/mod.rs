//! Audits one state of the repository, and keeps what people decide about it in the catalog.

mod dismiss;
mod documents;
mod drift;
mod earlier;
mod excerpts;
mod explain;
mod failing_claims;
mod promises;
mod record;
mod scope;
mod shortfall;
mod stages;
mod suites;

use std::path::Path;

pub use dismiss::dismiss;
pub use explain::{ExplainedName, ExplainedStatement, Explanation, Fate, Reading};
pub use promises::OpenPromise;
pub use record::{Recorded, record};
pub use shortfall::Shortfall;

use self::earlier::Earlier;
use crate::anchor::why_unsearchable;
use crate::audit::model::Model;
use crate::audit::plan::Plan;
use crate::audit::{AuditSettings, Registry, RegistryFlaw};
use crate::catalog::Catalog;
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::repo::{Commit, Repo, Scope, Snapshot, Target};

pub struct AuditOptions {
    /// As typed. With none, documents are found by their layout.
    pub documents: Vec<String>,
    pub target: Target,
    pub scope: Scope,
    pub run: bool,
    pub since: Option<String>,
    pub model: Option<Model>,
    pub no_cache: bool,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            documents: Vec::new(),
            target: Target::WorkingTree,
            scope: Scope::everything(),
            run: false,
            since: None,
            model: None,
            no_cache: false,
        }
    }
}

pub struct Audit {
    pub registry: Registry,
    pub shortfall: Option<Shortfall>,
    pub was_asked_to_run: bool,
    /// The tasks of the revision that `since` names. Empty without one.
    pub(super) earlier_plan: Plan,
    snapshot: Snapshot,
    settings: AuditSettings,
}

/// The state of the repository that is being audited.
struct State<'c> {
    snapshot: Snapshot,
    /// The commit that the snapshot is, or builds on.
    tip: Option<Commit>,
    catalog: &'c Catalog,
    settings: &'c AuditSettings,
    /// It is only for `--since` to compare with, so nothing is executed and no model is asked.
    is_baseline: bool,
}

pub fn audit(ws: &Workspace, options: &AuditOptions) -> Result<Audit> {
    let settings = AuditSettings::read(&ws.repo)?;
    let catalog = if ws.file.path.exists() {
        ws.read()?
    } else {
        ws.load()?
    };
    audit_with(ws, options, settings, &catalog)
}

pub(super) fn audit_with(
    ws: &Workspace,
    options: &AuditOptions,
    settings: AuditSettings,
    catalog: &Catalog,
) -> Result<Audit> {
    if options.no_cache {
        ws.repo.bypass_caches();
    }
    let snapshot = ws.repo.snapshot(&options.target, &Scope::everything())?;
    require_files_in(ws, &options.scope, snapshot)?;
    let tip = match &options.target {
        Target::Revision(name) => Some(ws.repo.resolve(name)?),
        Target::Staged | Target::WorkingTree => ws.repo.head()?,
    };
    let state = State {
        snapshot,
        tip,
        catalog,
        settings: &settings,
        is_baseline: false,
    };
    let mut registry = stages::run(ws, options, &state)?;

    let mut earlier_plan = Plan::default();
    if let Some(revision) = &options.since {
        drift::add(ws, options, &state, revision, &mut registry)?;
        let earlier = Earlier::at(ws, options, &settings, revision)?;
        earlier.mark_new(&mut registry);
        earlier_plan = earlier.into_plan();
    }
    dismiss::set_aside(&mut registry, catalog);
    settings.apply(&mut registry);
    registry.coverage.tally = registry.tally();
    registry.coverage.write_banner();
    Ok(Audit {
        shortfall: shortfall::find(&registry.coverage, options, &settings),
        was_asked_to_run: options.run,
        registry,
        earlier_plan,
        snapshot,
        settings,
    })
}

/// Whether one of these files has yet to be fetched from LFS.
///
/// Fetching it changes no cache key, so what was worked out without it must not be kept.
fn awaits_download(repo: &Repo, snapshot: Snapshot, unread: &[String]) -> bool {
    let mut blobs = unread
        .iter()
        .filter_map(|path| repo.file(snapshot, path).ok()?);
    blobs.any(|blob| repo.is_lfs_pointer(blob) && repo.content(blob).is_err())
}

/// A mistyped scope must not pass for a clean one.
fn require_files_in(ws: &Workspace, scope: &Scope, snapshot: Snapshot) -> Result<()> {
    if *scope != Scope::everything()
        && let Some(why) = why_unsearchable(&ws.repo, snapshot, scope)?
    {
        return Err(
            Code::NotFound.error(format!("part of the scope is empty: {why}"), ws.path_hint())
        );
    }
    Ok(())
}

/// What is wrong with a registry, if anything. A file that is not JSON is an error.
pub fn validate(path: &Path) -> Result<Vec<RegistryFlaw>> {
    let text = crate::text::read(path)?;
    let mut json = serde_json::Deserializer::from_str(&text);
    match serde_path_to_error::deserialize::<_, Registry>(&mut json) {
        Ok(registry) => Ok(registry.flaws()),
        Err(error) if error.inner().is_data() => Ok(vec![RegistryFlaw::Malformed {
            at: error.path().to_string(),
            problem: error.inner().to_string(),
        }]),
        Err(error) => Err(Code::BadInput.error(
            format!("{} is not JSON: {}", path.display(), error.inner()),
            "Make a registry with `git claims audit --json`.",
        )),
    }
}
