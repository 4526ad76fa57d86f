//! Tests that have no body, or assert only on literals.

use super::words;
use crate::code::CodeFile;
use crate::syntax::{Definition, SymbolKind};

pub fn among<'f>(file: &CodeFile, tests: &[&'f Definition]) -> Vec<&'f Definition> {
    // A shell's commands are plain words, which no list of names tells from assertions.
    if file.language_name() == "shell" || starts_the_product(file) {
        return Vec::new();
    }
    let busy = busy_lines(file);
    let breaks: Vec<usize> = file.text.match_indices('\n').map(|(at, _)| at).collect();
    let mut vacuous = Vec::new();
    for &test in tests {
        let first = match &test.body {
            Some(body) => breaks.partition_point(|&at| at < body.bytes.start) as u32 + 1,
            // What a macro makes of its arguments is not to be seen.
            None if file.language_name() == "rust" => continue,
            None => test.lines.start,
        };
        let next_busy = busy.get(busy.partition_point(|&line| line < first));
        if next_busy.is_none_or(|&line| line > test.lines.end) && !is_only_to_compile(file, test) {
            vacuous.push(test);
        }
    }
    vacuous
}

/// In order, the lines that name anything but an assertion, or load a module.
fn busy_lines(file: &CodeFile) -> Vec<u32> {
    let mut lines = Vec::new();
    for reference in &file.outline.references {
        if !words::only_asserts(&reference.name) {
            lines.extend(&reference.lines);
        }
    }
    lines.extend(file.outline.imports.iter().map(|it| it.lines.start));
    lines.sort_unstable();
    lines
}

/// Under an annotation such as `@SpringBootTest`, or a base class that has one, an empty test shows
/// that the product starts.
fn starts_the_product(file: &CodeFile) -> bool {
    let is_on_jvm = matches!(file.language_name(), "java" | "kotlin");
    let definitions = file.outline.definitions.iter();
    let mut suites = definitions.filter(|it| it.kind == SymbolKind::Type);
    suites.any(|suite| {
        suite.attributes.iter().any(|it| it.name.ends_with("Test"))
            || (is_on_jvm && !suite.supertypes.is_empty())
    })
}

/// As Go's examples are.
fn is_only_to_compile(file: &CodeFile, test: &Definition) -> bool {
    file.language_name() == "go" && !test.name().starts_with("Test")
}
