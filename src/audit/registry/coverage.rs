//! What an audit looked at, and the banner that says so.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::plan::Document;
use crate::suite::Outcome;
use crate::syntax::Language;
use crate::text::{counted, joined, short_id};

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
        let mut banner = vec![
            self.summary(),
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
        ];
        banner.extend(self.limits.iter().map(|limit| format!("Limit: {limit}")));
        banner.extend(self.documents.iter().map(Document::to_string));
        self.banner = banner;
    }

    /// The banner's first line.
    pub fn summary(&self) -> String {
        let documents = self.documents.iter();
        let unread = documents.filter(|it| it.problem.is_some()).count();
        let mut summary = format!(
            "{} in {}, against the {} ({}); tier {}, {}",
            counted(self.checkable + self.tasks, "statement"),
            counted(self.documents.len() - unread, "document"),
            self.target,
            self.commit.as_deref().map_or("no commit yet", short_id),
            self.tier,
            self.outcomes(),
        );
        for (count, what) in [
            (unread, "could not be read"),
            (self.dismissed, "dismissed"),
            (self.dropped_answers, "model answers dropped"),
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
            return "Nothing was executed, because --run was not given or no suite was \
                    recognised. Tier 1 shows presence, never that it works."
                .into();
        }
        format!("Executed at tier 2: {}.", self.outcomes())
    }

    fn on_verification(&self) -> String {
        if self.examined.is_empty() {
            return "No verification pass examined any finding. One runs when --model-command is \
                    given and there are findings."
                .into();
        }
        let examined = self.examined.join(" ");
        format!("The verification pass examined {examined}.")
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
