//! The rule `missing-members`.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::{AssessedStatement, GapComparison};
use crate::audit::inventory::{Definition, DefinitionKind, Property};
use crate::audit::plan::{Name, Role, Statement};
use crate::audit::resolve::{NameIndex, NameKind, Presence, SkipReason, search_for};
use crate::audit::words::re;
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::text::joined;

pub static RULE: Rule = Rule {
    id: "missing-members",
    severity: Severity::Medium,
    summary: "A class lacks methods that its ticked task names.",
    documentation: "\
A class with the right name passes for finished work. A method is missing only if no source has its
name in any spelling, so one that comes from a base class, a trait or an extension is not.

For example, \"Add the `Basket` class with `total()` and `discount()` methods\" is ticked, and
nothing in the repository is called `discount`.

It is low in an archive, if the class has a supertype that may come from a library, if it has other
methods enough to be those under other names, and wherever the verification pass has a doubt.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let methods = OnceCell::new();
    for assessed in &comparison.statements {
        let task = assessed.statement;
        if !task.is_ticked() || task.asks_for_stub() {
            continue;
        }
        let Some(class) = only_class(assessed) else {
            continue;
        };
        let text = format!("{} {}", task.text, task.details.join(" "));
        let mut missing = missing_methods(assessed, &text);
        missing.retain(|name| !is_accessor_of(class, name, &comparison.index));
        if missing.is_empty() {
            continue;
        }
        let mut evidence = vec![Evidence::of_definition(class)];
        for &name in &missing {
            let (kind, name) = (NameKind::Symbol, name.into());
            let fact = Fact::Undefined { kind, name };
            evidence.extend(search_for(&fact));
            evidence.push(Evidence::of(fact, ".", None));
        }
        let methods = methods.get_or_init(|| methods_by_owner(&comparison.index));
        let others = methods.get(class.name.as_str()).into_iter().flatten();
        let violation = MissingMembers {
            task,
            class,
            other_methods: others.filter(|name| !text.contains(**name)).count(),
            missing,
        };
        findings.report(violation, [task], &evidence);
    }
}

/// With two, nothing says which of them the methods belong to.
fn only_class<'a>(assessed: &AssessedStatement<'a>) -> Option<&'a Definition> {
    let mut classes = assessed
        .names
        .iter()
        .filter_map(|name| match name.presence {
            Presence::Defined(found) if is_class(found) => Some(found),
            _ => None,
        });
    classes.next().filter(|_| classes.next().is_none())
}

fn is_class(found: &Definition) -> bool {
    found.kind == DefinitionKind::Symbol
        && !found.is(Property::Function)
        && re!(r"^[A-Z]\w*[a-z]").is_match(&found.name)
}

/// Those that the task lists. One that is its very subject is left to the rule `absent`.
fn missing_methods<'a>(assessed: &AssessedStatement<'a>, text: &str) -> Vec<&'a str> {
    let task = assessed.statement;
    let mut missing = Vec::new();
    if !re!(r"(?i)\bmethods?\b").is_match(text) {
        return missing;
    }
    for named in task.names.iter().filter(|it| it.role == Role::Mentioned) {
        let Name::Symbol { name } = &named.name else {
            continue;
        };
        let mut lookups = assessed.lookups.iter();
        let is_nowhere =
            lookups.any(|it| it.name == named.name && it.outcome == Err(SkipReason::NotPromised));
        // A qualified name says whose it is, and a name without parentheses may be a field.
        if is_nowhere && !name.contains([':', '.', '#']) && text.contains(&format!("{name}(")) {
            missing.push(name.as_str());
        }
    }
    missing
}

/// Compilers and annotations write these from a field.
fn is_accessor_of(class: &Definition, method: &str, index: &NameIndex) -> bool {
    let mut verbs = ["get", "set", "is", "with"].iter();
    let field = verbs.find_map(|verb| method.strip_prefix(verb));
    let mut fields = index
        .named(DefinitionKind::Symbol, field.unwrap_or_default())
        .iter();
    fields.any(|found| found.within.last() == Some(&class.name))
}

/// In whatever file they are, since some languages let a type be extended anywhere.
fn methods_by_owner<'a>(index: &NameIndex<'a>) -> HashMap<&'a str, Vec<&'a str>> {
    let mut methods: HashMap<&str, Vec<&str>> = HashMap::new();
    for &found in index.all(DefinitionKind::Symbol) {
        if let Some(owner) = found.within.last()
            && found.is(Property::Function)
            && !re!(r"^(_|(new|init|initialize|constructor)$)").is_match(&found.name)
        {
            methods.entry(owner).or_default().push(&found.name);
        }
    }
    methods
}

struct MissingMembers<'a> {
    task: &'a Statement,
    class: &'a Definition,
    missing: Vec<&'a str>,
    /// How many it has that the task does not name.
    other_methods: usize,
}

impl Violation for MissingMembers<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        format!("{} {}", self.class.path, self.class.name)
    }

    fn place(&self) -> Place {
        self.class.place()
    }

    fn severity(&self) -> Severity {
        let may_have_them =
            self.class.is(Property::Inherits) || self.other_methods >= self.missing.len();
        if self.task.archived || may_have_them {
            Severity::Low
        } else {
            RULE.severity
        }
    }

    fn title(&self) -> String {
        let done = said_to_be_done(self.task);
        let methods = joined(self.missing.iter().map(|name| format!("`{name}`")), ", ");
        format!("{done}, but `{}` lacks {methods}", self.class.name)
    }

    fn advice(&self) -> String {
        "Write what is missing, or correct the task.".into()
    }
}
