//! The rule `unread-flag`.

use std::collections::HashMap;

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::UnreadFlag;
use crate::audit::plan::{Claimed, Name, Statement};
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::code::paths::{name_of, without_extension};

pub static RULE: Rule = Rule {
    id: "unread-flag",
    severity: Severity::Medium,
    summary: "The program accepts a flag, and never looks at its value.",
    documentation: "\
Whoever passes the flag gets no error, and no effect either.

For example, `--dry-run` is stored in a variable that no other line uses.

It is low unless a guide or a ticked task promises the flag.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let unread_flags = &comparison.inventory.wiring.unread_flags;
    if unread_flags.is_empty() {
        return;
    }
    let promises = promises_by_flag(&comparison.plan.statements);
    for unread in unread_flags {
        let flag = &unread.flag;
        let mut promising = promises
            .get(flag.name.as_str())
            .cloned()
            .unwrap_or_default();
        // Several commands may have a flag of this name, and each has its own file.
        let mut namesakes = comparison.inventory.definitions.iter();
        if namesakes.any(|it| it.kind == flag.kind && it.name == flag.name && it.path != flag.path)
        {
            let command = without_extension(name_of(&flag.path));
            promising.retain(|statement| statement.text.contains(command));
        }
        let fact = Fact::UnreadFlag {
            name: flag.name.clone(),
        };
        let evidence = Evidence::of(fact, &flag.path, Some(flag.lines));
        let violation = Unread {
            unread,
            is_promised: !promising.is_empty(),
        };
        findings.report(violation, promising, [&evidence]);
    }
}

fn promises_by_flag(statements: &[Statement]) -> HashMap<&str, Vec<&Statement>> {
    let mut promises: HashMap<&str, Vec<&Statement>> = HashMap::new();
    for statement in statements {
        if statement.claimed != Claimed::DocumentedComplete {
            continue;
        }
        for named in &statement.names {
            let flags = match &named.name {
                Name::Flag { name } => std::slice::from_ref(name),
                Name::Command { flags, .. } => flags.as_slice(),
                _ => continue,
            };
            for flag in flags {
                promises.entry(flag).or_default().push(statement);
            }
        }
    }
    promises
}

struct Unread<'a> {
    unread: &'a UnreadFlag,
    is_promised: bool,
}

impl Violation for Unread<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        format!("{} {}", self.unread.flag.path, self.unread.flag.name)
    }

    fn place(&self) -> Place {
        self.unread.flag.place()
    }

    fn severity(&self) -> Severity {
        if self.is_promised {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let flag = &self.unread.flag.name;
        match &self.unread.variable {
            Some(variable) => format!("`--{flag}` is accepted, but nothing reads `{variable}`"),
            None => format!("`--{flag}` is accepted, but nothing reads its value"),
        }
    }

    fn advice(&self) -> String {
        "Make it take effect, or take it out.".into()
    }
}
