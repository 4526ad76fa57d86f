//! Whether the work on a branch is finished. It writes nothing, and believes no stored result.

mod approval;
mod claims;
mod grounds;
mod problem;
mod stop;
mod suites;
mod trial;
mod work;

use std::collections::BTreeSet;

pub use self::approval::Approval;
pub use self::grounds::Weakness;
pub use self::problem::{Fault, Problem, Unchecked};
pub use self::stop::{Turn, at_end_of_turn};
use self::trial::Trial;
use super::Workspace;
use super::audit::Audit;
use super::branch::{Backing, Branch, Concession, History, Summary};
use super::guard::{CheckOptions, check};
use super::recheck::Survey;
use super::run::RunOptions;
use crate::audit::inventory::Property;
use crate::audit::rules::{claim_refuted, claim_stale};
use crate::catalog::{Catalog, Claim, ClaimId, DISMISSES, Name, Place};
use crate::error::{Code, Result};

#[derive(Default)]
pub struct DoneOptions {
    /// Claims that have to be met, whether or not the branch touched them.
    pub names: Vec<Name>,
    pub tags: Vec<String>,
    pub against: Option<String>,
    /// `None` to execute nothing.
    pub run: Option<RunOptions>,
    pub approval: Approval,
}

pub struct Done {
    /// `None` before the first commit.
    pub against: Option<String>,
    /// The most important first.
    pub problems: Vec<Problem>,
    /// What would be problems, had no person approved them.
    pub approved: Vec<Problem>,
    pub unchecked: Vec<Unchecked>,
    /// How many claims were judged.
    pub claims: usize,
    /// Neither a file nor the catalog has changed.
    pub is_idle: bool,
    pub summary: Summary,
}

/// What the parts of the judgement share.
struct Inquiry<'a> {
    ws: &'a Workspace,
    branch: &'a Branch<'a>,
    history: &'a History<'a>,
    survey: &'a Survey<'a>,
    touched: &'a BTreeSet<ClaimId>,
    /// The claims that have to be met.
    due: Vec<&'a Claim>,
    /// Those that were asked for, by name or by tag.
    named: BTreeSet<ClaimId>,
    /// Those that were made in the catalog. The summary has the others.
    concessions: Vec<Concession>,
    /// The code that the branch wrote, and that the product cannot run.
    unreachable: Vec<Place>,
}

pub fn done(ws: &Workspace, options: DoneOptions) -> Result<Done> {
    let branch = Branch::open(ws, options.against.as_deref())?;
    let history = branch.history()?;
    let survey = Survey::all(ws, &ws.anchor_cache(), &branch.catalog, branch.present);
    let named = named_claims(ws, &branch.catalog, &history, &options)?;
    let named = with_grounds(&branch.catalog, &named);
    let touched = branch.touched_claims(&survey);
    let due = &named | &with_grounds(&branch.catalog, &touched);
    let is_due = |claim: &&Claim| due.contains(&claim.id) && !claim.ext.has(DISMISSES);
    let audit = (!branch.edits.is_empty())
        .then(|| branch.audit())
        .transpose()?;
    let inquiry = Inquiry {
        ws,
        branch: &branch,
        history: &history,
        survey: &survey,
        touched: &touched,
        due: branch.catalog.active_claims().filter(is_due).collect(),
        named,
        concessions: branch.catalog_concessions(&history),
        unreachable: audit
            .iter()
            .flat_map(|it| unreachable_work(&branch, it))
            .collect(),
    };
    inquiry.conclude(audit.as_ref(), options)
}

fn named_claims(
    ws: &Workspace,
    catalog: &Catalog,
    history: &History,
    options: &DoneOptions,
) -> Result<BTreeSet<ClaimId>> {
    let mut named = BTreeSet::from_iter(ws.find_claims(catalog, &options.names)?);
    for tag in &options.tags {
        // Taking the tag off a claim does not take the claim out of the work.
        let has_it = |claim: &&Claim| {
            let mut versions = history.first_version(claim.id).into_iter().chain([*claim]);
            versions.any(|version| version.tags.contains(tag))
        };
        let tagged: Vec<&Claim> = catalog.claims.iter().filter(has_it).collect();
        if tagged.is_empty() {
            let hint = "Check its spelling with `git claims list --json`.";
            return Err(Code::NotFound
                .error(format!("no claim has the tag '{tag}'"), hint)
                .with_tool_hint("Check its spelling with list_claims."));
        }
        named.extend(tagged.iter().map(|claim| claim.id));
    }
    Ok(named)
}

/// A parent that rests on its children is only as done as they are.
fn with_grounds(catalog: &Catalog, ids: &BTreeSet<ClaimId>) -> BTreeSet<ClaimId> {
    let claims = ids.iter().filter_map(|&id| catalog.get(id));
    let all = claims.flat_map(|claim| catalog.with_grounds(claim));
    all.map(|claim| claim.id).collect()
}

/// Only in files that the product does use. A file that it does not may be a library's.
fn unreachable_work(branch: &Branch, audit: &Audit) -> Vec<Place> {
    let definitions = audit.registry.build.definitions.iter();
    let functions = definitions.filter(|it| it.is(Property::Function));
    let (dead, live): (Vec<_>, Vec<_>) = functions.partition(|it| it.is(Property::Unreachable));
    let places = dead.iter().map(|it| it.place());
    let is_in_use = |place: &Place| live.iter().any(|it| it.path == place.path);
    places
        .filter(|it| branch.edits.touch(it) && is_in_use(it))
        .collect()
}

fn new_findings(audit: &Audit) -> Vec<Problem> {
    let mut findings = audit.registry.findings();
    findings.retain(|it| it.severity.is_serious() && !it.is_old());
    // The claims themselves say that better.
    findings.retain(|it| !claim_refuted::RULE.raised(it) && !claim_stale::RULE.raised(it));
    findings.into_iter().map(Problem::of_finding).collect()
}

impl Inquiry<'_> {
    fn conclude(&self, audit: Option<&Audit>, options: DoneOptions) -> Result<Done> {
        let summary = self
            .branch
            .summary(self.history, self.survey, self.touched, audit)?;
        let mut problems = self.failures_of_check(options.against)?;
        problems.extend(audit.into_iter().flat_map(new_findings));
        // The tests come last, since they may leave files behind.
        let trial = Trial::hold(self, options.run)?;
        problems.extend(self.due.iter().flat_map(|it| self.faults_of(it, &trial)));
        problems.extend(self.concessions(&summary, &trial));
        let empty = summary
            .ticks
            .iter()
            .filter(|it| matches!(it.backing, Backing::Nothing));
        problems.extend(empty.cloned().map(Problem::of_tick));

        let mut unchecked = self.left_unchecked(&trial);
        unchecked.extend(trial.unchecked);
        problems.extend(trial.problems);
        problems.sort_by_key(Problem::rank);
        let (approved, problems) = options.approval.partition(self, problems)?;
        Ok(Done {
            against: self.branch.name.clone(),
            problems,
            approved,
            unchecked,
            claims: self.due.len(),
            is_idle: self.branch.is_idle(),
            summary,
        })
    }

    fn is_due(&self, id: ClaimId) -> bool {
        self.due.binary_search_by_key(&id, |claim| claim.id).is_ok()
    }

    /// Without what is said of the due claims anyway.
    fn failures_of_check(&self, against: Option<String>) -> Result<Vec<Problem>> {
        let Branch {
            catalog,
            old_catalog,
            ..
        } = self.branch;
        if catalog.claims.is_empty() && old_catalog.claims.is_empty() {
            return Ok(Vec::new());
        }
        let options = CheckOptions {
            against,
            ..CheckOptions::default()
        };
        let report = check(self.ws, &options)?;
        let mut problems: Vec<Problem> = Vec::new();
        problems.extend(report.problems.into_iter().map(Problem::of_damage));
        let failures = report.failures.into_iter();
        let others = failures.filter(|it| !self.is_due(it.item.claim));
        problems.extend(others.map(Problem::of_anchor));
        if report.strict {
            let stale = report.stale.iter().map(|it| it.claim);
            let bad: BTreeSet<ClaimId> = report.refuted.iter().copied().chain(stale).collect();
            for id in bad.into_iter().filter(|&id| !self.is_due(id)) {
                problems.extend(self.verdict_problem(catalog.claim(id)?));
            }
        }
        Ok(problems)
    }

    fn concessions(&self, summary: &Summary, trial: &Trial) -> Vec<Problem> {
        let mut concessions = self.concessions.clone();
        // The fault is gone, and a test that failed with it shows that.
        concessions.retain(|it| {
            let claim = it.claim.as_ref().filter(|_| it.is_of_a_mended_fault);
            let claim = claim.and_then(|label| self.branch.catalog.get(label.id));
            !claim.is_some_and(|claim| trial.shows_the_work(claim))
        });
        concessions.extend(summary.concessions.iter().cloned());
        concessions
            .into_iter()
            .map(Problem::of_concession)
            .collect()
    }

    fn left_unchecked(&self, trial: &Trial) -> Vec<Unchecked> {
        let mut unchecked = Vec::new();
        if self.branch.edits.is_empty() && self.due.is_empty() {
            unchecked.push(Unchecked::NoWork);
        }
        let (mut by_reading, mut by_own_tests) = (Vec::new(), Vec::new());
        for claim in self
            .due
            .iter()
            .filter(|it| self.verdict_problem(it).is_none())
        {
            let links = trial::links_of(claim);
            let old_links = self.history.at_base(claim.id).map(trial::links_of);
            if links.is_empty() && !claim.rests_on_children() {
                by_reading.push(claim.label());
            } else if trial.bears_out(claim) && old_links.is_none_or(|old| old.is_empty()) {
                by_own_tests.push(claim.label());
            }
        }
        if !by_reading.is_empty() {
            unchecked.push(Unchecked::Reading(by_reading));
        }
        if !by_own_tests.is_empty() {
            unchecked.push(Unchecked::OwnTests(by_own_tests));
        }
        unchecked
    }
}
