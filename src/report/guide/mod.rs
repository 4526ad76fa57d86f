//! The audit as one page that works offline.
//!
//! The page is whole without its script, which only adds views, search and filters. The template
//! escapes all text.

use std::collections::{HashMap, HashSet};

use askama::Template;

use crate::audit::plan::{Class, Statement};
use crate::audit::{Assessment, Evidence, Finding, Implementation, Registry, Severity};
use crate::catalog::{Catalog, Verdict, Vocabulary};
use crate::exchange::MatrixRow;

/// How many findings the first screen has room for.
const HEADLINES: usize = 6;
/// How many statements and pieces of evidence fit on a finding's card.
const LISTED: usize = 6;
/// A longer journey is a reference list, which the plan's view shows whole.
const LISTED_STEPS: usize = 50;
const STYLE: &str = include_str!("guide.css");
const SCRIPT: &str = include_str!("guide.js");

const WORST_FIRST: [Implementation; 4] = [
    Implementation::Absent,
    Implementation::Partial,
    Implementation::Unknown,
    Implementation::Trace,
];

#[derive(Template)]
#[template(path = "guide.html")]
struct Guide<'r> {
    project: &'r str,
    registry: &'r Registry,
    findings: Vec<&'r Finding>,
    statements: HashMap<&'r str, (&'r Statement, &'r Assessment)>,
    evidence: HashMap<&'r str, &'r Evidence>,
    /// The ids of the findings that the verification pass examined.
    examined: HashSet<&'r String>,
    catalog: &'r Catalog,
    matrix: &'r [MatrixRow],
}

/// How many statements of one sort are in each state.
struct Bar {
    label: &'static str,
    total: usize,
    parts: Vec<(Implementation, usize)>,
}

/// Findings with the same theme tell the reader the same problem.
#[derive(PartialEq, Eq, Hash)]
enum Theme<'r> {
    Statement(&'r str),
    Rule(&'r str),
}

pub fn render(
    project: &str,
    registry: &Registry,
    catalog: &Catalog,
    matrix: &[MatrixRow],
) -> String {
    let Registry { plan, gap, .. } = registry;
    let mut statements = HashMap::new();
    for (statement, assessment) in plan.statements.iter().zip(&gap.assessments) {
        statements.insert(statement.id.as_str(), (statement, assessment));
    }
    let evidence = registry.evidence.iter();
    let guide = Guide {
        project,
        registry,
        findings: registry.findings(),
        statements,
        evidence: evidence.map(|item| (item.id.as_str(), item)).collect(),
        examined: registry.coverage.examined.iter().collect(),
        catalog,
        matrix,
    };
    guide.to_string()
}

impl<'r> Theme<'r> {
    fn of(finding: &'r Finding) -> Self {
        match finding.statements.first() {
            Some(statement) if finding.severity == Severity::High => Self::Statement(statement),
            _ => Self::Rule(&finding.rule),
        }
    }
}

impl Guide<'_> {
    /// The worst findings, where a new theme goes before a repeated one.
    fn headlines(&self) -> Vec<&Finding> {
        let mut told = HashSet::new();
        let mut ranked = Vec::new();
        for &finding in &self.findings {
            if finding.severity != Severity::Info {
                let is_repeat = !told.insert(Theme::of(finding));
                ranked.push((finding, is_repeat));
            }
        }
        ranked.sort_by_key(|&(finding, is_repeat)| (finding.severity == Severity::Low, is_repeat));
        ranked.truncate(HEADLINES);
        ranked.sort_by_key(|(finding, _)| finding.severity);
        ranked.into_iter().map(|(finding, _)| finding).collect()
    }

    fn was_examined(&self, finding: &Finding) -> bool {
        self.examined.contains(&finding.id)
    }

    fn count(&self, severity: &Severity) -> usize {
        let findings = self.findings.iter();
        findings.filter(|it| it.severity == *severity).count()
    }

    fn bars(&self) -> Vec<Bar> {
        let mut bars = vec![
            self.bar("Promises", |it| it.class == Class::Checkable),
            self.bar("Ticked tasks", Statement::is_ticked),
            self.bar("Open tasks", |it| {
                it.class == Class::Task && !it.is_ticked()
            }),
        ];
        bars.retain(|bar| bar.total > 0);
        bars
    }

    fn bar(&self, label: &'static str, is_counted: fn(&Statement) -> bool) -> Bar {
        let mut counts: HashMap<Implementation, usize> = HashMap::new();
        for (statement, assessment) in self.statements.values() {
            if is_counted(statement) {
                *counts.entry(assessment.implementation).or_default() += 1;
            }
        }
        let part = |state: &Implementation| Some((*state, *counts.get(state)?));
        Bar {
            label,
            total: counts.values().sum(),
            parts: Implementation::ALL.iter().filter_map(part).collect(),
        }
    }

    fn listed(&self, ids: &[String], most: usize) -> Vec<(&Statement, &Assessment)> {
        let first = ids.iter().take(most);
        first
            .filter_map(|id| self.statements.get(id.as_str()).copied())
            .collect()
    }

    fn cited(&self, ids: &[String]) -> Vec<&Evidence> {
        let first = ids.iter().take(LISTED);
        first
            .filter_map(|id| self.evidence.get(id.as_str()).copied())
            .collect()
    }

    /// The worst state of a journey's steps.
    fn state_of(&self, steps: &[String]) -> Implementation {
        let steps = self.listed(steps, steps.len());
        for state in WORST_FIRST {
            if steps.iter().any(|(_, step)| step.implementation == state) {
                return state;
            }
        }
        Implementation::Present
    }

    fn verdicts(&self, row: &MatrixRow) -> &[Verdict] {
        let claim = self.catalog.get(row.id);
        claim.map_or(&[], |claim| &claim.verdicts)
    }

    /// Each part of a text, after whether it stood in backticks.
    fn spans<'t>(&self, text: &'t str) -> Vec<(bool, &'t str)> {
        let is_code = [false, true].into_iter().cycle();
        is_code.zip(text.split('`')).collect()
    }

    /// For the margin of each printed page. Every character is escaped, so none ends the string.
    fn banner_as_css(&self) -> String {
        let summary = self.registry.coverage.summary();
        let escaped = |c| format!("\\{:06x}", u32::from(c));
        summary.chars().map(escaped).collect()
    }
}
