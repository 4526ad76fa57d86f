//! The rule `drift`.

use super::{Check, Rule, Violation};
use crate::audit::Severity;
use crate::audit::drift::{Drift, DriftKind};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "drift",
    severity: Severity::Medium,
    summary: "A change removed a name, flag, variable, setting or file that a document still has.",
    documentation: "\
Whoever removes a name knows what replaces it, and a reader months later does not. This rule looks
at one change, so it runs only with `--since`. The hook and `check` give the same as warnings.

For example, a commit renames `--max-idle` to `--idle-limit`, and the README keeps the old flag.

It is silent while any source has the name outside a comment, and about changelogs, upgrade guides,
plans and notes on earlier versions. It takes the place of a finding of `absent` about the same
name.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Change,
};

impl Violation for Drift {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        format!("{} {}", self.kind, self.name)
    }

    fn place(&self) -> Place {
        self.mentions[0].clone()
    }

    fn title(&self) -> String {
        let Self { kind, name, .. } = self;
        if *kind == DriftKind::File {
            return format!("The file `{name}` was removed, but is still documented");
        }
        let path = &self.removed_from.path;
        format!("The {kind} `{name}` was removed from {path}, but is still documented")
    }

    fn advice(&self) -> String {
        match &self.likely_new_name {
            Some(name) => format!("It is probably `{name}` now. Correct the documents."),
            None => "Take it out of the documents, or say there that it was removed.".into(),
        }
    }
}
