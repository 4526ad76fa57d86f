//! The rule `simulated`.

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::{GapComparison, shortcuts};
use crate::audit::inventory::{DefinitionKind, Shortcut, Sign};
use crate::audit::plan::Statement;
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::{Lines, Place};
use crate::text::clipped;

/// Leaves room on the line for the rest of the title.
const QUOTE_CHARS: usize = 70;

pub static RULE: Rule = Rule {
    id: "simulated",
    severity: Severity::Medium,
    summary: "Live code fakes or leaves out work that is said to be done.",
    documentation: "\
Such a function runs and returns something, so nothing fails. It gives itself away in a comment, a
message or a name: \"in a real implementation\", \"for now, return\", a TODO, or `mockOrders`. A
function that a task says to implement also counts if it is empty, or ignores its arguments and
returns a constant.

For example, \"Fetch exchange rates from the bank in src/rates.ts\" is ticked, and `loadRates`
there says \"In a real app we would fetch the exchange rates\".

The admission has to concern the promise. Either the statement names the function, or one line of
a task shares two words with the admission while the task leads to the function: by its file, its
type, a file that calls it, a missing file in its folder, or all the words of its name. For an
outright fake, such as \"mock implementation\", in a file or type that the task names, one word is
enough. So is a task to create that file or type, or to replace its mocks.

A line that names no code can be enough too. A task may nearly repeat the admission. Or an
outright fake may have a name that a task or a guide spells out, or do the signing in, payment or
mailing that a task builds. \"TODO: implement actual ...\" is an outright fake, and so is a TODO
whose call is commented out right before a message of success.

There is one finding for each file. Test doubles, demos, seeds, fallbacks and paths for developers
are left alone, and so is a mere wish for better code.

It is high if a ticked task names a short function that is an outright fake, and the product's
entry points lead to it. A fake is low if the plan asks for it, or if an open task is about it.
With no promise tied to it, it is medium only in a project that ticks tasks, and in plain words
such as \"for now, return\" or \"in a real implementation, verify\".",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let ties = shortcuts::ties(comparison.plan, comparison.inventory);
    for tie in &ties.promised {
        let violation = Simulated {
            shortcut: tie.shortcut,
            claimed_by: Some(tie.statement),
            is_by_name: tie.is_by_name,
            is_unplanned: true,
        };
        findings.report(violation, [tie.statement], [&evidence(tie.shortcut)]);
    }
    let has_ticks = comparison.plan.statements.iter().any(Statement::is_ticked);
    // Working code is full of TODOs, so only a fake is worth a finding by itself.
    for shortcut in &comparison.inventory.shortcuts {
        if shortcut.sign.is_of_a_stand_in() && shortcut.is_reached {
            let violation = Simulated {
                shortcut,
                claimed_by: None,
                is_by_name: false,
                is_unplanned: has_ticks && !ties.known_files.contains(&shortcut.path),
            };
            findings.report(violation, [], [&evidence(shortcut)]);
        }
    }
}

fn evidence(shortcut: &Shortcut) -> Evidence {
    let fact = Fact::Defined {
        kind: DefinitionKind::Symbol,
        name: shortcut.function.clone(),
    };
    Evidence::of(fact, &shortcut.path, Some(shortcut.lines))
}

struct Simulated<'a> {
    shortcut: &'a Shortcut,
    claimed_by: Option<&'a Statement>,
    is_by_name: bool,
    /// The project tracks its work, and no task asks for this shortcut or is left to mend it.
    is_unplanned: bool,
}

impl Violation for Simulated<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.shortcut.path.clone()
    }

    fn place(&self) -> Place {
        Place {
            path: self.shortcut.path.clone(),
            lines: Some(Lines::only(self.shortcut.line)),
        }
    }

    fn severity(&self) -> Severity {
        let is_live_fake = self.shortcut.sign == Sign::Faked && self.shortcut.is_reached;
        match self.claimed_by {
            Some(task) if task.is_ticked() && self.is_by_name && is_live_fake => Severity::High,
            Some(_) => RULE.severity,
            None if self.is_unplanned && self.shortcut.is_plain() => RULE.severity,
            None => Severity::Low,
        }
    }

    fn title(&self) -> String {
        let shortcut = self.shortcut;
        let name = match &shortcut.owner {
            Some(owner) => format!("`{owner}.{}` in {}", shortcut.function, shortcut.path),
            None if shortcut.path.ends_with(&shortcut.function) => shortcut.path.clone(),
            None => format!("`{}` in {}", shortcut.function, shortcut.path),
        };
        let quote = clipped(&shortcut.quote, QUOTE_CHARS);
        let title = match shortcut.sign {
            Sign::Faked | Sign::Implied => format!("{name} admits to a stand-in: \"{quote}\""),
            Sign::Postponed => format!("{name} leaves work undone: \"{quote}\""),
            Sign::Constant => format!("{name} ignores its arguments and does nothing"),
        };
        match self.claimed_by {
            Some(statement) => format!("{}, but {title}", said_to_be_done(statement)),
            None => title,
        }
    }

    fn advice(&self) -> String {
        match self.claimed_by {
            Some(_) => "Do the real work, or write down that it is still missing.".into(),
            None => "Check that it is meant to ship like this.".into(),
        }
    }
}
