//! Runs the audit's stages, each on its own input, and puts their results together.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::{
    AuditOptions, State, awaits_download, documents, excerpts, failing_claims, scope, suites,
};
use crate::audit::inventory::{self, Inventory};
use crate::audit::plan::{Class, DocumentText, Plan};
use crate::audit::verify::Verification;
use crate::audit::{
    AppliedSettings, AuditRun, Build, Coverage, Evidence, Exclusion, Execution, Finding, Gap,
    LeftOut, Registry, RegistryVersion, RunType, Stage, SteeringText, Tally, gap, rules, stable_id,
};
use crate::catalog::{Stamp, keep_first};
use crate::error::Result;
use crate::ops::Workspace;
use crate::repo::{CacheKey, Scope, Target};

const BUILT_IN_STAGES: [&str; 3] = ["plan", "build", "gap"];

struct Stages<'a> {
    ws: &'a Workspace,
    options: &'a AuditOptions,
    state: &'a State<'a>,
    /// The documents that the user named, which the inventory must not read.
    named: Vec<String>,
    run_id: String,
    started_at: Stamp,
}

/// What the plan's stage read.
struct Documents {
    texts: Vec<DocumentText>,
    unread_folders: Vec<String>,
    plan: Plan,
    steering: Vec<SteeringText>,
}

/// What the gap's stage found, with a model's help if there is one.
struct JudgedGap {
    gap: Gap,
    evidence: Vec<Evidence>,
    out_of_scope: Vec<Finding>,
    verification: Verification,
    model: ModelUse,
}

/// What a model did. Without one, it is empty.
#[derive(Default)]
struct ModelUse {
    stages: Vec<Stage>,
    examined: Vec<String>,
    limits: Vec<String>,
    dropped_answers: usize,
}

/// The registry still lacks its banner, and knows nothing of `--since`, dismissals and the
/// severities that are set.
pub(super) fn run(ws: &Workspace, options: &AuditOptions, state: &State) -> Result<Registry> {
    let started_at = Stamp::now();
    let tree = state.snapshot.0.to_string();
    let stages = Stages {
        ws,
        options,
        state,
        named: documents::named(ws, &options.documents, state.snapshot)?,
        run_id: stable_id("R", &[&started_at.to_string(), &tree]),
        started_at,
    };
    let (documents, inventory) = rayon::join(|| stages.read_plan(), || stages.read_inventory());
    let mut documents = documents?;
    let mut inventory = inventory?;
    let mut ran = suites::Ran::default();
    if options.run && !state.is_baseline {
        ran = suites::run(ws, &options.target, state.snapshot, &mut inventory)?;
    }
    let mut judgement = stages.judge(&mut documents, &inventory)?;
    excerpts::add(&ws.repo, state.snapshot, &mut judgement.evidence);
    judgement.evidence.extend(ran.output);
    for (folder, finding) in ran.findings {
        if options.scope.enters(folder.as_bytes()) {
            judgement.gap.findings.push(finding);
        } else {
            judgement.out_of_scope.push(finding);
        }
    }
    Ok(stages.assemble(documents, inventory, judgement, ran.executions))
}

impl Stages<'_> {
    fn read_plan(&self) -> Result<Documents> {
        let texts = documents::read(self.ws, &self.named, self.state)?;
        let mut plan = Plan::read(&texts, &self.ws.repo.cache("statements"));
        plan.findings = rules::check_plan(&plan, &texts);
        let scan = |it: &DocumentText| SteeringText::scan(&it.document.path, &it.text);
        let steering = texts.par_iter().filter_map(scan).collect();
        Ok(Documents {
            texts,
            unread_folders: documents::unread_folders(&self.ws.repo, &self.named, self.state)?,
            plan,
            steering,
        })
    }

    fn read_inventory(&self) -> Result<Inventory> {
        let repo = &self.ws.repo;
        let State { snapshot, tip, .. } = self.state;
        let scope = &self.options.scope;
        let mut cache = repo.cache("audit");
        let key = CacheKey::of(&(
            "build",
            snapshot,
            tip.as_ref().map(|tip| tip.id),
            scope,
            &self.named,
            repo.hidden(),
            repo.holdings(),
        ));
        if let Some(inventory) = cache.get(key) {
            return Ok(inventory);
        }
        let tip = tip.clone();
        let inventory = inventory::read(repo, *snapshot, tip, scope, &self.named, &self.run_id)?;
        if !awaits_download(repo, *snapshot, &inventory.unread) {
            // Each is large, and only the latest is likely to be asked for again.
            cache.forget_stored();
            cache.put(key, &inventory);
        }
        Ok(inventory)
    }

    /// A model reads before the comparison, since it adds statements, and judges after it.
    fn judge(&self, documents: &mut Documents, inventory: &Inventory) -> Result<JudgedGap> {
        let Documents { texts, plan, .. } = documents;
        let model = match &self.options.model {
            Some(model) if !self.state.is_baseline => model,
            _ => return Ok(self.compare(plan, inventory)),
        };
        let repo = &self.ws.repo;
        let mut session = model.session(repo);
        let code = inventory::sources(repo, self.state.snapshot, &self.options.scope, &self.named)?;
        let observations = session.read(texts, plan, &code)?;
        let mut judgement = self.compare(plan, inventory);
        let JudgedGap { gap, evidence, .. } = &mut judgement;
        let examined = session.judge(plan, &observations, gap, evidence)?;
        judgement.model = ModelUse {
            examined,
            limits: session.limits(),
            dropped_answers: session.dropped,
            stages: session.stages,
        };
        Ok(judgement)
    }

    fn compare(&self, plan: &mut Plan, inventory: &Inventory) -> JudgedGap {
        let claims = failing_claims::find(self.ws, self.state);
        let (mut gap, evidence, verification) = gap::compare(plan, inventory, &claims);
        let out_of_scope = scope::narrow(&self.options.scope, &mut gap, plan, &evidence);
        JudgedGap {
            gap,
            evidence,
            out_of_scope,
            verification,
            model: ModelUse::default(),
        }
    }

    fn assemble(
        self,
        documents: Documents,
        inventory: Inventory,
        judgement: JudgedGap,
        executed: Vec<Execution>,
    ) -> Registry {
        let coverage = self.coverage(&documents, &inventory, &judgement, executed);
        let mut notices = documents.steering;
        notices.extend(inventory.notices);
        let mut definitions = inventory.definitions;
        definitions.retain(|it| self.options.scope.contains(it.path.as_bytes()));

        let mut stages = BUILT_IN_STAGES.map(built_in).to_vec();
        stages.extend(judgement.model.stages);
        let kind = if coverage.executed.is_empty() {
            RunType::Static
        } else {
            RunType::Executed
        };
        Registry {
            schema: RegistryVersion::V1,
            run: AuditRun {
                kind,
                started_at: self.started_at,
                tool_version: env!("CARGO_PKG_VERSION").into(),
                build_reused_from: (inventory.run != self.run_id).then_some(inventory.run),
                stages,
                id: self.run_id,
            },
            coverage,
            evidence: judgement.evidence,
            plan: documents.plan,
            build: Build {
                components: inventory.components,
                definitions,
            },
            gap: judgement.gap,
            notices,
            values: inventory.values,
            left_out: out_of_scope(judgement.out_of_scope),
        }
    }

    fn coverage(
        &self,
        documents: &Documents,
        inventory: &Inventory,
        judged: &JudgedGap,
        executed: Vec<Execution>,
    ) -> Coverage {
        let Documents { texts, plan, .. } = documents;
        let statements = &plan.statements;
        let count = |class| statements.iter().filter(|it| it.class == class).count();
        let principles = statements.iter().filter(|it| it.principle).count();
        let tiers = inventory.components.iter().map(|it| it.achieved_tier);
        let mut limits = Coverage::limits_of_every_audit();
        limits.extend_from_slice(&inventory.limits);
        limits.extend_from_slice(&judged.verification.limits);
        limits.extend_from_slice(&judged.model.limits);
        Coverage {
            documents: texts.iter().map(|it| it.document.clone()).collect(),
            unread_folders: documents.unread_folders.clone(),
            unread_sources: inventory.unread.clone(),
            commit: self.state.tip.as_ref().map(|tip| tip.id.to_string()),
            target: target_name(&self.options.target),
            tree: self.state.snapshot.0.to_string(),
            scope: scope_as_listed(&self.options.scope),
            tier: tiers.max().unwrap_or(1),
            executed,
            examined: judged.examined(),
            withdrawn: judged.gap.withdrawn.len(),
            limits,
            checkable: count(Class::Checkable),
            tasks: count(Class::Task),
            aspirations: plan.aspirations.len(),
            principles,
            only_principles: principles > 0 && principles == statements.len(),
            journeys: plan.journeys.len(),
            tally: Tally::default(),
            settings: AppliedSettings::default(),
            dismissed: 0,
            dropped_answers: judged.model.dropped_answers,
            banner: Vec::new(),
        }
    }
}

fn out_of_scope(findings: Vec<Finding>) -> Vec<LeftOut> {
    let reason = Exclusion::OutOfScope;
    let findings = findings.into_iter();
    findings
        .map(|finding| LeftOut { finding, reason })
        .collect()
}

impl JudgedGap {
    fn examined(&self) -> Vec<String> {
        let mut examined = self.verification.examined.clone();
        examined.extend_from_slice(&self.model.examined);
        keep_first(&mut examined);
        examined
    }
}

fn built_in(stage: &str) -> Stage {
    Stage {
        stage: stage.into(),
        model: "built-in".into(),
        prompt_version: None,
    }
}

fn target_name(target: &Target) -> String {
    match target {
        Target::Revision(name) => format!("revision {name}"),
        Target::Staged => "index".into(),
        Target::WorkingTree => "working tree".into(),
    }
}

fn scope_as_listed(scope: &Scope) -> Vec<String> {
    let pathspecs = scope.pathspecs();
    if pathspecs.is_empty() {
        return scope.paths().to_vec();
    }
    pathspecs
}
