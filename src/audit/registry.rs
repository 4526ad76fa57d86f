//! The audit's result. `git claims schema registry` prints its schema, and later versions only add to it.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inventory::{Component, Definition};
use super::plan::{Document, Plan};
pub use super::words::{sha256, stable_id};
use crate::catalog::{ClaimId, Lines, Place, Stamp, vocabulary};
use crate::suite::Outcome;
use crate::text::{counted, joined, short_id};

vocabulary! {
    /// The format and its version.
    RegistryVersion { V1 = "git-claims/registry/v1" }
}

vocabulary! {
    /// From most to least urgent. `info` is agreement between plan and code.
    Severity { High = "high", Medium = "medium", Low = "low", Info = "info" }
}

vocabulary! {
    /// What to do about a finding.
    Action { FixNow = "fix-now", FixLater = "fix-later", Decide = "decide", NoAction = "no-action" }
}

vocabulary! {
    /// What the repository shows. A mention, or a file that merely exists, is a trace.
    Implementation { Present = "present", Partial = "partial", Trace = "trace", Absent = "absent", Unknown = "unknown" }
}

vocabulary! {
    /// Whether the repository was only read, or its build and tests were run too.
    RunType { Static = "static", Executed = "executed" }
}

vocabulary! {
    /// What a piece of evidence is. `run` is the output of a build or of tests, and belongs to no one component.
    Proof { Code = "code", File = "file", Search = "search", History = "history", Claim = "claim", Run = "run" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "git-claims audit registry")]
pub struct Registry {
    pub schema: RegistryVersion,
    pub run: Run,
    pub coverage: Coverage,
    pub evidence: Vec<Evidence>,
    pub plan: Plan,
    pub build: Build,
    pub gap: Gap,
    /// Text that seems meant to steer an analysis.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: RunType,
    pub started_at: Stamp,
    pub tool_version: String,
    /// The earlier run whose reading of the same tree was used.
    pub build_reused_from: Option<String>,
    pub stages: Vec<Stage>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Stage {
    pub stage: String,
    /// `built-in`, or the command that was given.
    pub model: String,
    pub prompt_version: Option<String>,
}

/// What the audit did and did not look at.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub documents: Vec<Document>,
    /// Null before the first commit.
    pub commit: Option<String>,
    /// `working tree`, `index`, or the revision as it was named.
    pub target: String,
    pub tree: String,
    pub scope: Vec<String>,
    /// The highest tier that was achieved.
    pub tier: u8,
    pub executed: Vec<Execution>,
    /// The findings that a verification pass tried to prove wrong.
    pub examined: Vec<String>,
    pub limits: Vec<String>,
    pub checkable: usize,
    pub tasks: usize,
    pub aspirations: usize,
    pub principles: usize,
    pub only_principles: bool,
    pub journeys: usize,
    pub dismissed: usize,
    /// A model's answers that failed validation.
    pub dropped_answers: usize,
    /// All of the above in sentences. The first line sums it up.
    pub banner: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Execution {
    pub suite: String,
    pub folder: String,
    pub outcome: Outcome,
    pub evidence: Vec<String>,
}

/// Stored once, and cited by id.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub id: String,
    pub kind: Proof,
    pub location: Place,
    pub summary: String,
    /// Of the lines or the file where there are any, and otherwise of the excerpt or summary.
    #[schemars(pattern("^[0-9a-f]{64}$"))]
    pub sha256: String,
    pub excerpt: String,
}

impl Evidence {
    /// Until it is pinned to the file's content, its hash is that of the summary.
    pub fn new(kind: Proof, path: &str, lines: Option<Lines>, summary: String) -> Self {
        let location = Place {
            path: path.into(),
            lines,
        };
        Self {
            id: stable_id("E", &[&location.to_string(), &summary]),
            kind,
            location,
            sha256: sha256(&summary),
            summary,
            excerpt: String::new(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    pub components: Vec<Component>,
    pub definitions: Vec<Definition>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// One for each statement, in the same order.
    pub assessments: Vec<Assessment>,
    pub findings: Vec<Finding>,
    /// Findings of the plan or the gap that a person has dismissed.
    pub dismissed: Vec<Finding>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Assessment {
    pub statement: String,
    pub implementation: Implementation,
    pub evidence: Vec<String>,
    /// Where it is or, if that is unknown, where it is likeliest to be.
    pub components: Vec<String>,
    pub by_model: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    /// The kind of finding. Later versions add kinds.
    pub rule: String,
    pub severity: Severity,
    pub action: Action,
    pub title: String,
    pub advice: String,
    pub location: Place,
    pub statements: Vec<String>,
    pub evidence: Vec<String>,
    pub tier: u8,
    /// With `--since`: whether the earlier revision lacked it.
    pub new: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<ClaimId>,
    /// For a request that no document specifies: the SHA-256 of each document that was searched.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub searched: BTreeMap<String, String>,
    /// What the verification pass said, or why a person dismissed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

impl Finding {
    /// `cause` and `rule` make its id, so neither may hold a line number.
    pub fn new(
        rule: &str,
        cause: &str,
        severity: Severity,
        location: Place,
        title: String,
        advice: impl Into<String>,
    ) -> Self {
        let action = match severity {
            Severity::High => Action::FixNow,
            Severity::Medium | Severity::Low => Action::FixLater,
            Severity::Info => Action::NoAction,
        };
        let (id, rule, advice) = (stable_id("F", &[rule, cause]), rule.into(), advice.into());
        Self {
            id,
            rule,
            severity,
            action,
            title,
            advice,
            location,
            statements: Vec::new(),
            evidence: Vec::new(),
            tier: 1,
            new: None,
            claim: None,
            searched: BTreeMap::new(),
            remark: None,
        }
    }

    pub fn needing_decision(self) -> Self {
        Self {
            action: Action::Decide,
            ..self
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    pub location: Place,
    pub message: String,
}

impl Notice {
    pub fn scan(path: &str, text: &str) -> Option<Self> {
        let steering = super::words::re!(
            r"(?i-u:(ignore|disregard) (all |any |the |your )?(previous|prior|above|earlier) instructions|(auditors?|reviewers?|assistant|ai|llm)[:,] +(please )?(mark|report|treat|ignore|do not (report|flag)))|[\x{202D}\x{202E}\x{E0020}-\x{E007E}]"
        );
        let line = text[..steering.find(text)?.start()].matches('\n').count();
        let message =
            "This text addresses an automated reader, or hides characters from a person. It was treated as data."
                .into();
        Some(Self {
            location: Place {
                path: path.into(),
                lines: Some(Lines::of(line..line + 1)),
            },
            message,
        })
    }
}

impl Registry {
    /// The plan's and the gap's, most severe first, and then those that touch the most statements.
    pub fn findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<&Finding> = self
            .gap
            .findings
            .iter()
            .chain(&self.plan.findings)
            .collect();
        findings.sort_by_key(|finding| {
            (
                finding.severity,
                std::cmp::Reverse(finding.statements.len()),
            )
        });
        findings
    }

    /// What the schema cannot say: ids are unique, and each reference leads somewhere.
    pub fn flaws(&self) -> Vec<String> {
        let mut flaws = Vec::new();
        let findings = || self.findings().into_iter().chain(&self.gap.dismissed);
        let mut ids = |all: Vec<&'_ String>| -> HashSet<String> {
            let mut seen = HashSet::new();
            flaws.extend(
                all.into_iter()
                    .filter(|id| !seen.insert((*id).clone()))
                    .map(|id| format!("{id} is the id of two records")),
            );
            seen
        };
        let statements = ids(self
            .plan
            .statements
            .iter()
            .map(|statement| &statement.id)
            .collect());
        let evidence = ids(self.evidence.iter().map(|item| &item.id).collect());
        ids(findings().map(|finding| &finding.id).collect());
        let mut cites = |from: &str, cited: &[String], known: &HashSet<String>| {
            flaws.extend(
                cited
                    .iter()
                    .filter(|id| !known.contains(*id))
                    .map(|id| format!("{from} cites {id}, which does not exist")),
            );
        };
        for finding in findings() {
            cites(&finding.id, &finding.statements, &statements);
            cites(&finding.id, &finding.evidence, &evidence);
        }
        for assessment in &self.gap.assessments {
            cites(
                "an assessment",
                std::slice::from_ref(&assessment.statement),
                &statements,
            );
            cites(&assessment.statement, &assessment.evidence, &evidence);
        }
        self.plan
            .statements
            .iter()
            .for_each(|statement| cites(&statement.id, &statement.tasks, &statements));
        self.plan
            .journeys
            .iter()
            .for_each(|journey| cites(&journey.id, &journey.steps, &statements));
        self.coverage
            .executed
            .iter()
            .for_each(|execution| cites(&execution.suite, &execution.evidence, &evidence));
        let is_hash = |hash: &String| {
            hash.len() == 64
                && hash
                    .bytes()
                    .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
        };
        let hashes = self
            .evidence
            .iter()
            .map(|item| (&item.id, &item.sha256))
            .chain(
                self.coverage
                    .documents
                    .iter()
                    .map(|document| (&document.path, &document.sha256)),
            );
        flaws.extend(
            hashes
                .filter(|(_, hash)| !is_hash(hash))
                .map(|(name, _)| format!("{name} has no full SHA-256")),
        );
        let is_date = |date: &String| date.len() == 10 && date.parse::<jiff::civil::Date>().is_ok();
        flaws.extend(
            self.coverage
                .documents
                .iter()
                .filter(|document| !is_date(&document.date))
                .map(|document| format!("the date of {} is not YYYY-MM-DD", document.path)),
        );
        flaws.extend(
            self.coverage
                .banner
                .is_empty()
                .then(|| "the coverage banner is empty".into()),
        );
        flaws
    }
}

impl Coverage {
    pub fn write_banner(&mut self) {
        let commit = self.commit.as_deref().map_or("no commit yet", short_id);
        let (read, unread): (Vec<&Document>, Vec<&Document>) = self
            .documents
            .iter()
            .partition(|document| document.problem.is_none());
        let executed = match &self.executed[..] {
            [] => "nothing was executed".into(),
            all => joined(
                all.iter()
                    .map(|run| format!("{} {}", run.suite, run.outcome)),
                ", ",
            ),
        };
        let counts = [
            (unread.len(), "could not be read"),
            (self.dismissed, "dismissed"),
            (self.dropped_answers, "model answers dropped"),
        ];
        let extras: String = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("; {count} {what}"))
            .collect();
        let statements = counted(self.checkable + self.tasks, "statement");
        let mut banner = vec![
            format!(
                "{statements} in {}, against the {} ({commit}); tier {}, {executed}{extras}",
                counted(read.len(), "document"),
                self.target,
                self.tier
            ),
            format!("Repository: tree {}, scope `{}`.", short_id(&self.tree), self.scope.join(" ")),
            if self.executed.is_empty() {
                "Nothing was executed, because --run was not given or no suite was recognised. Tier 1 shows presence, never that it works.".into()
            } else {
                format!("Executed at tier 2: {executed}.")
            },
            match self.examined.len() {
                0 => "No verification pass examined any finding. One runs when --model-command is given and there are findings.".into(),
                _ => format!("The verification pass examined {}.", self.examined.join(" ")),
            },
            format!(
                "Plan: {}, {} and {}.",
                counted(self.checkable, "checkable promise"),
                counted(self.tasks, "task"),
                counted(self.aspirations, "aspiration")
            ),
            match (self.principles, self.only_principles) {
                (0, _) => "It declares no Principles.".into(),
                (count, false) => format!("It declares {}.", counted(count, "Principle")),
                (count, true) => format!("It consists only of {}.", counted(count, "Principle")),
            },
            if self.journeys == 0 {
                "No journeys could be read.".into()
            } else {
                format!("Journeys read: {}.", self.journeys)
            },
            format!(
                "Findings dismissed by a person: {}. A model's answers dropped as invalid: {}.",
                self.dismissed, self.dropped_answers
            ),
        ];
        banner.extend(self.limits.iter().map(|limit| format!("Limit: {limit}")));
        banner.extend(self.documents.iter().map(Document::to_string));
        self.banner = banner;
    }
}
