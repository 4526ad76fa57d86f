//! `git claims audit --explain`

use owo_colors::OwoColorize;

use super::findings::FindingPrinter;
use crate::audit::inventory::Definition;
use crate::audit::plan::{Class, Name};
use crate::audit::{Evidence, Registry};
use crate::catalog::Vocabulary;
use crate::cli::ui::{Ui, safe};
use crate::cli::words::INDENT;
use crate::ops::Workspace;
use crate::ops::audit::{ExplainedName, ExplainedStatement, Explanation, Fate, Reading};
use crate::report::audit::cite;
use crate::text::{first_few, joined};

/// A much-used name stands in hundreds of statements. `--json` has them all.
const MAX_NAMING: usize = 5;

pub(super) fn describe(ui: &mut Ui, ws: &Workspace, registry: &Registry, found: &Explanation) {
    let place = ws.typed_here(&found.place);
    ui.line(safe(&place).magenta());
    ui.wrap(INDENT, &reading(found));
    for statement in &found.statements {
        describe_statement(ui, ws, statement);
    }
    for wish in &found.aspirations {
        ui.line(format_args!(
            "\n{}  {}",
            "aspiration".bold(),
            wish.id.dimmed()
        ));
        ui.wrap(INDENT, &wish.text);
        let need = &wish.would_be_checkable_with;
        ui.wrap(
            INDENT,
            &format!("It is never a finding. To be checked, it needs {need}."),
        );
    }
    if !found.definitions.is_empty() {
        ui.line("");
    }
    for definition in &found.definitions {
        describe_definition(ui, ws, definition);
    }
    if !found.named_in.is_empty() {
        let places = found.named_in.iter().map(|place| ws.typed_here(place));
        ui.wrap(0, &format!("Named in {}", first_few(places, MAX_NAMING)));
    }

    ui.line("");
    let printer = FindingPrinter::new(ws, registry);
    for explained in &found.findings {
        match explained.fate {
            Fate::Reported => printer.print(ui, &explained.finding),
            fate => printer.print_set_aside(ui, fate.word(), &explained.finding),
        }
    }
    if found.findings.is_empty() {
        ui.line("No finding cites this place");
    }
}

fn reading(found: &Explanation) -> String {
    let is_blank = found.statements.is_empty() && found.aspirations.is_empty();
    let words = match found.reading {
        Reading::Document if is_blank => {
            "The document was read, and no statement is here. A statement is a task, a \
             requirement, or a sentence or command that names something of the project's."
        }
        Reading::Document => "The document was read.",
        Reading::ConvertedDocument if is_blank => {
            "The document was converted, and these lines of the converted text hold no statement. \
             Leave out the line to see all that was read."
        }
        Reading::ConvertedDocument => {
            "The document was converted, and lines are those of the converted text."
        }
        Reading::Unreadable => "It could not be read",
        Reading::NotSelected => {
            "This document was not selected, so nothing was read here. To read it, name it: git \
             claims audit DOC --explain PLACE"
        }
        Reading::Ignored => {
            "claims.audit.ignore has this path, so no statement is read and no finding reported \
             here."
        }
        Reading::Code if found.definitions.is_empty() => {
            "This is not a document. It was read as code, and no definition is here."
        }
        Reading::Code => "This is not a document. It was read as code.",
        Reading::WordsOnly => {
            "This is not a document, nor in a language whose definitions are read. If it is text, \
             a name in it counts as a mention."
        }
        Reading::NotOwnCode => {
            "This is not a document. It is taken for generated or vendored, and was not read as \
             the project's code."
        }
    };
    match &found.problem {
        Some(problem) => format!("{words}: {problem}"),
        None => words.into(),
    }
}

fn describe_statement(ui: &mut Ui, ws: &Workspace, explained: &ExplainedStatement) {
    let statement = &explained.statement;
    let class = match statement.class {
        Class::Checkable if statement.principle => "principle",
        Class::Checkable => "promise",
        Class::Task => "task",
    };
    ui.line(format_args!(
        "\n{}  {}  {}",
        class.bold(),
        safe(&ws.typed_here(&statement.place())).magenta(),
        statement.id.dimmed()
    ));
    ui.wrap(INDENT, &statement.text);
    let archived = if statement.archived { ", archived" } else { "" };
    let (requirement, claimed, genre) = (statement.requirement, statement.claimed, statement.genre);
    ui.wrap(
        INDENT,
        &format!("read as: {requirement}, {claimed} ({genre}{archived})"),
    );
    if explained.lookups.is_empty() {
        ui.wrap(INDENT, "It names nothing that can be looked up.");
    }
    for lookup in &explained.lookups {
        describe_name(ui, ws, lookup);
    }
    for item in &explained.other_evidence {
        ui.wrap(INDENT, &format!("also: {}", item.summary));
        describe_source(ui, ws, item);
    }
    let ExplainedStatement {
        conclusion,
        implementation,
        ..
    } = explained;
    ui.wrap(
        INDENT,
        &format!("result: {conclusion} (implementation: {implementation})"),
    );
}

fn describe_name(ui: &mut Ui, ws: &Workspace, lookup: &ExplainedName) {
    let mut name = format!("`{}`", written(&lookup.name));
    if let Some(part) = &lookup.part {
        name = format!("`{part}` of {name}");
    }
    if let Some(role) = lookup.role {
        name += &format!(" ({role})");
    }
    if let Some(item) = &lookup.evidence {
        ui.wrap(INDENT, &format!("{name}: {}", item.summary));
        describe_source(ui, ws, item);
    }
    if let Some(reason) = &lookup.skipped {
        ui.wrap(INDENT, &format!("{name}: skipped, because {reason}"));
    }
}

fn describe_source(ui: &mut Ui, ws: &Workspace, item: &Evidence) {
    if let Some(source) = cite(item, |place| ws.typed_here(place)) {
        ui.wrap(2 * INDENT, &source);
    }
}

/// A name much as the document has it.
fn written(name: &Name) -> String {
    match name {
        Name::Path { path } => path.clone(),
        Name::Symbol { name } | Name::Variable { name } | Name::Word { word: name } => name.clone(),
        Name::Flag { name } => format!("--{name}"),
        Name::Script { runner, name, .. } => format!("{runner} {name}"),
        Name::Route { method, path } => format!("{method} {path}"),
        Name::Command { program, words, .. } => joined([program].into_iter().chain(words), " "),
    }
}

fn describe_definition(ui: &mut Ui, ws: &Workspace, definition: &Definition) {
    let mut line = format!(
        "{} {}  {}",
        definition.kind.bold(),
        safe(&definition.name),
        safe(&ws.typed_here(&definition.place())).magenta()
    );
    if !definition.within.is_empty() {
        line += &format!("  in {}", safe(&definition.within.join(" > ")));
    }
    if !definition.traits.is_empty() {
        line += &format!("  ({})", joined(&definition.traits, ", "));
    }
    ui.line(line);
}
