//! The rule `unread-setting`.

use std::collections::{BTreeMap, HashMap};

use super::{Check, Rule, Violation, quoted_names};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::gap::promises::lines_of;
use crate::audit::inventory::UnreadSetting;
use crate::audit::plan::{Claimed, Genre, Statement};
use crate::audit::verify::is_well_known_variable;
use crate::audit::words::{folded, parts, re};
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::text::agreeing;

pub static RULE: Rule = Rule {
    id: "unread-setting",
    severity: Severity::Medium,
    summary: "A documented setting is loaded, and nothing looks at its value.",
    documentation: "\
Whoever sets it gets no error, and no effect either.

For example, the README offers `MAX_UPLOAD_MB`, and no code reads `settings.max_upload_mb`.

It is low if only a ticked task names the setting, and no guide offers it to users.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

/// Other programs read these from the environment by themselves.
const CREDENTIALS: [&str; 4] = ["key", "token", "secret", "password"];

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let settings = &comparison.inventory.wiring.unread_settings;
    if settings.is_empty() {
        return;
    }
    let promises = promises_by_name(&comparison.plan.statements);
    let mut by_holder: BTreeMap<(&str, &str), Vec<Promised>> = BTreeMap::new();
    for setting in settings.iter().filter(|it| !is_read_by_others(it)) {
        if let Some(statements) = promises.get(&folded(&setting.name)) {
            let promised = by_holder.entry((&setting.path, &setting.holder));
            promised.or_default().push(Promised {
                setting,
                statements,
            });
        }
    }
    for mut promised in by_holder.into_values() {
        let is_offered = promised.iter().any(Promised::is_offered);
        promised.retain(|it| it.is_offered() == is_offered);
        let statements: Vec<&Statement> = promised
            .iter()
            .flat_map(|it| it.statements.to_vec())
            .collect();
        let settings: Vec<&UnreadSetting> = promised.iter().map(|it| it.setting).collect();
        let evidence: Vec<Evidence> = settings.iter().map(|it| evidence(it)).collect();
        let violation = Unread {
            settings,
            is_offered,
        };
        findings.report(violation, statements, &evidence);
    }
}

fn is_read_by_others(setting: &UnreadSetting) -> bool {
    let last_word = parts(&setting.name).pop().unwrap_or_default();
    CREDENTIALS.contains(&last_word.as_str()) || is_well_known_variable(&setting.name)
}

/// By each identifier in them, folded. A variable also counts without its prefix.
fn promises_by_name(statements: &[Statement]) -> HashMap<String, Vec<&Statement>> {
    let mut promises: HashMap<String, Vec<&Statement>> = HashMap::new();
    let is_promise = |it: &&Statement| it.claimed == Claimed::DocumentedComplete;
    for statement in statements.iter().filter(is_promise) {
        for text in lines_of(statement) {
            for word in re!(r"\w+(_\w+|[a-z][A-Z]\w*)").find_iter(text) {
                let word = word.as_str();
                let unprefixed = word.split_once('_').map(|(_, rest)| rest);
                let unprefixed = unprefixed.filter(|_| !word.contains(char::is_lowercase));
                for name in [word].into_iter().chain(unprefixed) {
                    promises.entry(folded(name)).or_default().push(statement);
                }
            }
        }
    }
    promises
}

fn evidence(setting: &UnreadSetting) -> Evidence {
    let name = setting.name.clone();
    Evidence::of(
        Fact::UnreadSetting { name },
        &setting.path,
        Some(setting.lines),
    )
}

struct Promised<'a, 'p> {
    setting: &'a UnreadSetting,
    statements: &'p [&'a Statement],
}

impl Promised<'_, '_> {
    fn is_offered(&self) -> bool {
        self.statements.iter().any(|it| it.genre == Genre::Guide)
    }
}

/// Of one type.
struct Unread<'a> {
    settings: Vec<&'a UnreadSetting>,
    is_offered: bool,
}

impl Violation for Unread<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        format!("{} {}", self.settings[0].path, self.settings[0].holder)
    }

    fn place(&self) -> Place {
        Place {
            path: self.settings[0].path.clone(),
            lines: Some(self.settings[0].lines),
        }
    }

    fn severity(&self) -> Severity {
        if self.is_offered {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let names: Vec<&str> = self.settings.iter().map(|it| it.name.as_str()).collect();
        let names = quoted_names(&names);
        format!("Nothing reads {names}, which the documents say can be set")
    }

    fn advice(&self) -> String {
        let them = agreeing(self.settings.len(), "it", "them");
        format!("Make {them} take effect, or take {them} out of the code and the documents.")
    }
}
