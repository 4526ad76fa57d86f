//! The audit as one page that works offline.
//!
//! The page is whole without its script, which only adds views, search and filters. The template escapes all text.

use std::collections::HashMap;

use askama::Template;

use super::plan::{Class, Statement};
use super::*;
use crate::catalog::{Catalog, Verdict, Vocabulary};
use crate::exchange::MatrixRow;

/// How many findings the first screen has room for.
const HEADLINES: usize = 6;
/// How many statements and pieces of evidence a finding lists.
const LISTED: usize = 6;
const STYLE: &str = include_str!("guide.css");
const SCRIPT: &str = include_str!("guide.js");

#[derive(Template)]
#[template(path = "guide.html")]
struct Guide<'r> {
    project: &'r str,
    registry: &'r Registry,
    findings: Vec<&'r Finding>,
    statements: HashMap<&'r str, (&'r Statement, &'r Assessment)>,
    evidence: HashMap<&'r str, &'r Evidence>,
    catalog: &'r Catalog,
    matrix: &'r [MatrixRow],
}

struct Bar {
    label: &'static str,
    total: usize,
    parts: Vec<(Implementation, usize)>,
}

pub fn render(
    project: &str,
    registry: &Registry,
    catalog: &Catalog,
    matrix: &[MatrixRow],
) -> String {
    let statements = registry
        .plan
        .statements
        .iter()
        .zip(&registry.gap.assessments)
        .map(|pair| (&pair.0.id[..], pair))
        .collect();
    let evidence = registry
        .evidence
        .iter()
        .map(|item| (&item.id[..], item))
        .collect();
    Guide {
        project,
        registry,
        findings: registry.findings(),
        statements,
        evidence,
        catalog,
        matrix,
    }
    .to_string()
}

impl Guide<'_> {
    fn headlines(&self) -> Vec<&Finding> {
        // A second finding about one task, or a second of one kind below high, tells the same problem again.
        let mut told = std::collections::HashSet::new();
        let problems = self
            .findings
            .iter()
            .copied()
            .filter(|finding| finding.severity != Severity::Info);
        let mut ranked: Vec<_> = problems
            .map(|finding| {
                let statement = finding
                    .statements
                    .first()
                    .filter(|_| finding.severity == Severity::High);
                (!told.insert(statement.unwrap_or(&finding.rule)), finding)
            })
            .collect();
        ranked.sort_by_key(|(repeats, finding)| (finding.severity == Severity::Low, *repeats));
        ranked.truncate(HEADLINES);
        ranked.sort_by_key(|(_, finding)| finding.severity);
        ranked.into_iter().map(|(_, finding)| finding).collect()
    }

    fn count(&self, severity: &Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == *severity)
            .count()
    }

    fn bars(&self) -> Vec<Bar> {
        let bar = |label, wanted: &dyn Fn(&Statement) -> bool| {
            let states: Vec<_> = self
                .statements
                .values()
                .filter(|(statement, _)| wanted(statement))
                .map(|(_, found)| found.implementation)
                .collect();
            let parts = Implementation::ALL.iter().map(|&state| {
                (
                    state,
                    states.iter().filter(|&&other| other == state).count(),
                )
            });
            Bar {
                label,
                total: states.len(),
                parts: parts.filter(|&(_, count)| count > 0).collect(),
            }
        };
        let bars = [
            bar("Promises", &|statement| statement.class == Class::Checkable),
            bar("Ticked tasks", &Statement::is_ticked),
            bar("Open tasks", &|statement| {
                statement.class == Class::Task && !statement.is_ticked()
            }),
        ];
        bars.into_iter().filter(|bar| bar.total > 0).collect()
    }

    fn listed(&self, ids: &[String], most: usize) -> Vec<(&Statement, &Assessment)> {
        ids.iter()
            .take(most)
            .filter_map(|id| self.statements.get(&id[..]).copied())
            .collect()
    }

    fn cited(&self, ids: &[String]) -> Vec<&Evidence> {
        ids.iter()
            .take(LISTED)
            .filter_map(|id| self.evidence.get(&id[..]).copied())
            .collect()
    }

    /// The worst state of a journey's steps.
    fn state_of(&self, steps: &[String]) -> Implementation {
        let states: Vec<_> = self
            .listed(steps, usize::MAX)
            .iter()
            .map(|(_, found)| found.implementation)
            .collect();
        let order = [
            Implementation::Absent,
            Implementation::Partial,
            Implementation::Unknown,
            Implementation::Trace,
        ];
        order
            .into_iter()
            .find(|state| states.contains(state))
            .unwrap_or(Implementation::Present)
    }

    fn verdicts(&self, row: &MatrixRow) -> &[Verdict] {
        self.catalog
            .get(row.id)
            .map_or(&[], |claim| &claim.verdicts)
    }

    /// Each part of a text, and whether it stood in backticks.
    fn spans<'t>(&self, text: &'t str) -> Vec<(bool, &'t str)> {
        text.split('`')
            .enumerate()
            .map(|(index, part)| (index % 2 == 1, part))
            .collect()
    }

    /// For the margin of each printed page. Every character is escaped, so none can end the string.
    fn banner_as_css(&self) -> String {
        self.registry
            .coverage
            .banner
            .iter()
            .take(1)
            .flat_map(|line| line.chars())
            .map(|c| format!("\\{:06x}", u32::from(c)))
            .collect()
    }
}
