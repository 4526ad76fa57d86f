//! `git claims audit --rules`

use owo_colors::OwoColorize;

use super::findings::style;
use crate::audit::rules::{RULES, RuleEntry};
use crate::cli::Answer;
use crate::cli::ui::Ui;
use crate::cli::words::INDENT;

pub fn list(ui: &mut Ui, verbose: bool) -> Answer {
    let entries = RuleEntry::all();
    let width = RULES.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    ui.report_under("rules", &entries, |ui, entries| {
        for rule in entries {
            let id = format!("{:width$}", rule.id);
            let severity = format!("{:6}", rule.severity);
            let severity = severity.style(style(rule.severity));
            ui.line(format_args!("{}  {severity}  {}", id.bold(), rule.summary));
            if verbose {
                ui.line("");
                describe(ui, rule.documentation);
            }
        }
    });
    if !verbose && !ui.json {
        ui.hint("-v says more of each. To set one: git config claims.rule.ID.severity low");
    }
    Answer::Yes
}

fn describe(ui: &mut Ui, documentation: &str) {
    for line in documentation.lines() {
        match line {
            "" => ui.line(""),
            _ => ui.line(format_args!("{:INDENT$}{line}", "")),
        }
    }
    ui.line("");
}
