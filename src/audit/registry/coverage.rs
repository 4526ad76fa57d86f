//! What an audit looked at, and the banner that says so.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::plan::Document;
use crate::audit::{RuleLevel, Tally};
use crate::suite::Outcome;
use crate::syntax::Language;
use crate::text::{agreeing, counted, first_few, joined, short_id};

/// How many paths a sentence names. The JSON has them all.
const NAMED_PATHS: usize = 8;

/// What the audit did and did not look at.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub documents: Vec<Document>,
    /// Folders that seem to hold plans, and in which no document was found by layout.
    #[serde(default)]
    pub unread_folders: Vec<String>,
    /// Files that may hold code, and are too large or not in this clone.
    #[serde(default)]
    pub unread_sources: Vec<String>,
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
    /// How many of those it withdrew.
    #[serde(default)]
    pub withdrawn: usize,
    pub limits: Vec<String>,
    pub checkable: usize,
    pub tasks: usize,
    pub aspirations: usize,
    pub principles: usize,
    pub only_principles: bool,
    pub journeys: usize,
    /// What came of the statements.
    #[serde(default)]
    pub tally: Tally,
    #[serde(default)]
    pub settings: AppliedSettings,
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
    /// Why, where its tests do not show that.
    #[serde(default)]
    pub reason: Option<String>,
    pub evidence: Vec<String>,
}

/// What git's config and `.gitclaims` changed.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct AppliedSettings {
    /// By the rule's id.
    pub severities: BTreeMap<String, RuleLevel>,
    /// The paths where no document is looked for, and no finding reported.
    pub ignored: Vec<String>,
    /// Those that lie in such a path, or whose rule is off.
    pub findings_left_out: usize,
}

impl Execution {
    /// Whether it is known to pass, or to fail.
    pub fn gave_an_answer(&self) -> bool {
        matches!(
            self.outcome,
            Outcome::BuildFailed
                | Outcome::FailingTest
                | Outcome::TestsCompleted
                | Outcome::BuildCompleted
        )
    }
}

impl Display for Execution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.suite)?;
        if self.folder != "." {
            write!(f, " in {}", self.folder)?;
        }
        write!(f, ", {}", self.outcome)?;
        match &self.reason {
            Some(reason) => write!(f, " ({reason})"),
            None => Ok(()),
        }
    }
}

impl AppliedSettings {
    /// `None` if nothing is set.
    fn sentence(&self) -> Option<String> {
        let mut parts = Vec::new();
        for (rule, level) in &self.severities {
            parts.push(format!("{rule} is {level}"));
        }
        if !self.ignored.is_empty() {
            parts.push(format!(
                "ignoring {}",
                first_few(&self.ignored, NAMED_PATHS)
            ));
        }
        if self.findings_left_out > 0 {
            let findings = counted(self.findings_left_out, "finding");
            parts.push(format!("{findings} left out"));
        }
        (!parts.is_empty()).then(|| format!("Settings: {}.", parts.join("; ")))
    }
}

impl Coverage {
    pub fn limits_of_every_audit() -> Vec<String> {
        vec![
            "Not every sentence became a statement, and a statement is judged by what it names. \
             That a name is defined does not show that it behaves as promised."
                .into(),
            format!(
                "Definitions are read in {}. In other languages a name counts only as a mention.",
                Language::listed()
            ),
            "Text that tries to steer an analysis is noticed only in its best-known forms, and \
             code written to look finished is taken as finished."
                .into(),
        ]
    }

    /// Whether the lines of this path are those of a converted text, and so not the file's own.
    pub fn is_converted(&self, path: &str) -> bool {
        let mut documents = self.documents.iter();
        documents.any(|document| document.path == path && document.is_converted())
    }

    pub fn write_banner(&mut self) {
        let mut banner = self.headline();
        banner.extend([
            format!(
                "Repository: tree {}, scope `{}`.",
                short_id(&self.tree),
                self.scope.join(" ")
            ),
            self.on_execution(),
            self.on_verification(),
            format!(
                "Plan: {}, {} and {}.",
                counted(self.checkable, "checkable promise"),
                counted(self.tasks, "task"),
                counted(self.aspirations, "aspiration")
            ),
            self.on_principles(),
            self.on_journeys(),
            format!(
                "Findings dismissed by a person: {}. A model's answers dropped as invalid: {}.",
                self.dismissed, self.dropped_answers
            ),
        ]);
        banner.extend(self.limits.iter().map(|limit| format!("Limit: {limit}")));
        banner.extend(self.documents.iter().map(Document::to_string));
        self.banner = banner;
    }

    pub fn documents_read(&self) -> usize {
        let documents = self.documents.iter();
        documents.filter(|it| it.problem.is_none()).count()
    }

    /// The start of the banner, which every reader gets: the summary, and what was passed over.
    pub fn headline(&self) -> Vec<String> {
        let mut lines = vec![self.summary()];
        if !self.unread_folders.is_empty() {
            let folders = first_few(&self.unread_folders, NAMED_PATHS);
            lines.push(format!(
                "Plan folders not read: {folders}. Name their files to have them read."
            ));
        }
        if !self.unread_sources.is_empty() {
            let files = first_few(&self.unread_sources, NAMED_PATHS);
            lines.push(format!(
                "Code not read, since it is too large or not in this clone: {files}."
            ));
        }
        lines.extend(self.settings.sentence());
        lines
    }

    /// The banner's first line.
    pub fn summary(&self) -> String {
        let unread = self.documents.len() - self.documents_read();
        let statements = self.checkable + self.tasks;
        let tally = match statements {
            0 => String::new(),
            _ => format!(": {}", self.tally),
        };
        let mut summary = format!(
            "{} in {}, against the {} ({}){tally}; tier {}, {}",
            counted(statements, "statement"),
            counted(self.documents_read(), "document"),
            self.target,
            self.commit.as_deref().map_or("no commit yet", short_id),
            self.tier,
            self.outcomes(),
        );
        let dropped = agreeing(
            self.dropped_answers,
            "model answer dropped",
            "model answers dropped",
        );
        for (count, what) in [
            (unread, "could not be read"),
            (self.dismissed, "dismissed"),
            (self.dropped_answers, dropped),
        ] {
            if count > 0 {
                summary += &format!("; {count} {what}");
            }
        }
        summary
    }

    fn outcomes(&self) -> String {
        if self.executed.is_empty() {
            return "nothing was executed".into();
        }
        let outcome = |run: &Execution| format!("{} {}", run.suite, run.outcome);
        joined(self.executed.iter().map(outcome), ", ")
    }

    fn on_execution(&self) -> String {
        if self.executed.is_empty() {
            return "Nothing was executed: that takes `audit --run` in a shell, and a suite that \
                    it recognises. Tier 1 shows presence, never that it works."
                .into();
        }
        format!("Executed at tier 2: {}.", joined(&self.executed, "; "))
    }

    fn on_verification(&self) -> String {
        if self.examined.is_empty() {
            return "The verification pass had no finding to examine.".into();
        }
        format!(
            "The verification pass tried to prove {} wrong, and withdrew {}.",
            counted(self.examined.len(), "finding"),
            self.withdrawn
        )
    }

    fn on_principles(&self) -> String {
        let principles = counted(self.principles, "Principle");
        if self.principles == 0 {
            "It declares no Principles.".into()
        } else if self.only_principles {
            format!("It consists only of {principles}.")
        } else {
            format!("It declares {principles}.")
        }
    }

    fn on_journeys(&self) -> String {
        match self.journeys {
            0 => "No journeys could be read.".into(),
            count => format!("Journeys read: {count}."),
        }
    }
}
