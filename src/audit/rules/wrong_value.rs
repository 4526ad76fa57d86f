//! The rule `wrong-value`.

use std::collections::HashMap;

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::{DefinitionKind, GivenValue, Giver, component_of};
use crate::audit::plan::{Claimed, Genre, Name, StatedValue, Statement};
use crate::audit::resolve::NameIndex;
use crate::audit::value::Value;
use crate::audit::words::re;
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::{Lines, Place};
use crate::code::FileClass;
use crate::code::paths::{folder_of, lies_in};

pub static RULE: Rule = Rule {
    id: "wrong-value",
    severity: Severity::Medium,
    summary: "A documented default or limit is not the one in the code.",
    documentation: "\
Readers leave a setting alone because of the default that they were told.

For example, the README says that `MAX_TRIES` defaults to 3, and the code has `MAX_TRIES = 5`.
Flags, environment variables and constants are compared, and only where the product's code gives
the name exactly one value. \"30 seconds\" agrees with `30_000`, and so does any value that a sample
of settings or a container file sets.

It is low outside a guide.",
    needs_decision: true,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

/// A name that is set more often has no one default, and each mention would go through them all.
const MAX_GIVEN_VALUES: usize = 50;

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let mut by_name: HashMap<&str, Vec<&GivenValue>> = HashMap::new();
    for given in &comparison.inventory.values {
        by_name.entry(&given.name).or_default().push(given);
    }
    for statement in &comparison.plan.statements {
        if let Some(violation) = wrong_value(statement, &by_name, &comparison.index) {
            let evidence = violation.evidence();
            findings.report(violation, [statement], [&evidence]);
        }
    }
}

fn wrong_value<'a>(
    statement: &'a Statement,
    by_name: &HashMap<&str, Vec<&'a GivenValue>>,
    index: &NameIndex,
) -> Option<WrongValue<'a>> {
    let stated = statement.stated_value.as_ref()?;
    let (kind, name) = match &stated.name {
        Name::Flag { name } => (DefinitionKind::Flag, name),
        Name::Variable { name } => (DefinitionKind::Variable, name),
        _ => return None,
    };
    let namesakes = by_name.get(name.as_str())?;
    if statement.claimed != Claimed::DocumentedComplete || namesakes.len() > MAX_GIVEN_VALUES {
        return None;
    }
    let declared = index.named(kind, name);
    let givers: &[Giver] = match kind {
        DefinitionKind::Flag => &[Giver::FlagDefault],
        // A constant with a variable's name is only where its value is kept.
        _ if !declared.is_empty() => &[Giver::VariableDefault],
        _ => &[Giver::VariableDefault, Giver::Constant],
    };
    let given = other_value(statement, stated, namesakes, givers)?;
    if declared
        .iter()
        .any(|it| may_have_own_default(&it.path, namesakes))
    {
        return None;
    }
    Some(WrongValue {
        statement,
        stated,
        given,
    })
}

/// Where the code gives its one value, if nothing agrees with the stated one.
fn other_value<'a>(
    statement: &Statement,
    stated: &StatedValue,
    namesakes: &[&'a GivenValue],
    givers: &[Giver],
) -> Option<&'a GivenValue> {
    let documented = Value::in_words(&stated.words)?;
    let mut known = namesakes.iter().filter_map(|it| Value::in_code(&it.code));
    if !known.all(|value| documented.differs_from(&value)) {
        return None;
    }
    let package = package_described_by(&statement.path);
    let is_decisive = |it: &&GivenValue| givers.contains(&it.giver) && lies_in(&it.path, package);
    let mut decisive = namesakes.iter().copied().filter(is_decisive);
    let first = decisive.next()?;
    let value = Value::in_code(&first.code)?;
    let is_only_value = decisive.all(|other| Value::in_code(&other.code).as_ref() == Some(&value));
    let is_unset = first.giver != Giver::Constant && value.may_mean_unset();
    let is_stand_in = matches!(value, Value::Text(_)) && is_secret(&first.name);
    (is_only_value && !is_unset && !is_stand_in).then_some(first)
}

/// Another program of the repository may take the same name, with a default that cannot be read.
fn may_have_own_default(path: &str, namesakes: &[&GivenValue]) -> bool {
    let is_beside = |given: &&GivenValue| component_of(&given.path) == component_of(path);
    FileClass::of(path) == FileClass::Product && !namesakes.iter().any(is_beside)
}

/// A package's README describes that package. Any other document may describe anything.
fn package_described_by(document: &str) -> &str {
    let of_a_package = re!(r"(?i)/readme[^/]*$").is_match(document)
        && !re!(r"(?i)(^|/)(docs?|documentation|guides?)/").is_match(document);
    if of_a_package {
        folder_of(document)
    } else {
        ""
    }
}

/// Nobody relies on the default of one, and a finding should not repeat it.
fn is_secret(name: &str) -> bool {
    re!(r"(?i)secret|passw|token$|key$").is_match(name)
}

struct WrongValue<'a> {
    statement: &'a Statement,
    stated: &'a StatedValue,
    given: &'a GivenValue,
}

impl WrongValue<'_> {
    fn name(&self) -> String {
        match self.given.giver {
            Giver::FlagDefault => format!("--{}", self.given.name),
            _ => self.given.name.clone(),
        }
    }

    fn evidence(&self) -> Evidence {
        let GivenValue {
            name,
            giver,
            path,
            line,
            ..
        } = self.given;
        let fact = Fact::Defined {
            kind: giver.kind(),
            name: name.clone(),
        };
        Evidence::of(fact, path, Some(Lines::only(*line)))
    }
}

impl Violation for WrongValue<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.name()
    }

    fn place(&self) -> Place {
        self.statement.place()
    }

    fn severity(&self) -> Severity {
        if self.statement.genre == Genre::Guide && !self.statement.archived {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let name = self.name();
        let documented = self.stated.words.replace('`', "");
        let code = &self.given.code;
        format!("`{name}` is documented as {documented}, but the code has {code}")
    }

    fn advice(&self) -> String {
        let GivenValue { path, line, .. } = self.given;
        format!("Correct the document, or the value at {path}:{line}")
    }
}
