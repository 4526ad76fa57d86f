//! Runs the cases in `tests/fixtures/languages`. `CONTRIBUTING.md` describes their files.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::outline::{Call, Definition, Effect, Import, Outline};
use super::tokens::{Scan, TokenKind};
use super::tree::Tree;
use super::{Language, SourceFile};

/// A source file, which is stored as `NAME.EXT.in` so that no tool takes it for the project's own.
struct Sample {
    folder: PathBuf,
    name: String,
    language: Language,
    text: String,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files of every case that end in a suffix.
fn samples(suffix: &str) -> Vec<Sample> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/languages");
    let mut samples = Vec::new();
    for folder in sorted_entries(&root) {
        for path in sorted_entries(&folder) {
            let file_name = path.file_name().unwrap().to_str().unwrap();
            let Some(name) = file_name.strip_suffix(suffix) else {
                continue;
            };
            samples.push(Sample {
                folder: folder.clone(),
                name: name.to_owned(),
                language: Language::of(name).unwrap_or_else(|| panic!("no language has {name}")),
                text: std::fs::read_to_string(&path).unwrap(),
            });
        }
    }
    samples
}

fn read(language: Language, text: &str) -> SourceFile<'_> {
    let data = text.as_bytes();
    SourceFile {
        language,
        data,
        outline: Outline::read(language, data),
    }
}

/// Each definition's name with its digest.
fn digests(file: &SourceFile) -> Vec<(String, String)> {
    let all: Vec<&Definition> = file.outline.definitions.iter().collect();
    let symbols = file.symbols(&all).into_iter();
    symbols
        .map(|symbol| (symbol.path.join("::"), symbol.tokens))
        .collect()
}

fn describe_call(call: &Call) -> String {
    let mut arguments = Vec::new();
    for argument in &call.arguments {
        let texts = argument.texts.iter().map(|text| format!("{text:?}"));
        let parts: Vec<String> = argument.name.iter().cloned().chain(texts).collect();
        arguments.push(parts.join(" "));
    }
    let receiver = call
        .receiver
        .as_ref()
        .map(|name| format!("{name}."))
        .unwrap_or_default();
    format!("{receiver}{}({})", call.name, arguments.join(", "))
}

fn describe_definition(outline: &Outline, definition: &Definition) -> String {
    let mut line = format!(
        "{}-{} {} {}{}",
        definition.lines.start,
        definition.lines.end,
        definition.kind,
        definition.path.join("::"),
        definition.signature_text(),
    );
    let effect = definition.body.as_ref().map(|body| body.effect);
    for (applies, word) in [
        (definition.is_skipped, "skipped"),
        (definition.is_abstract, "abstract"),
        (effect == Some(Effect::GivesUp), "gives up"),
        (effect == Some(Effect::Nothing), "does nothing"),
    ] {
        if applies {
            write!(line, " [{word}]").unwrap();
        }
    }
    if !definition.supertypes.is_empty() {
        write!(line, " : {}", definition.supertypes.join(" ")).unwrap();
    }
    if let Some(value) = &definition.value {
        write!(line, " = {}", value.escape_debug()).unwrap();
    }
    for attribute in &definition.attributes {
        write!(line, " @{}", describe_call(attribute)).unwrap();
    }
    let namesakes = outline
        .definitions
        .iter()
        .filter(|other| other.path == definition.path);
    if namesakes.count() > 1 {
        write!(line, " as {}", outline.unique_name(definition)).unwrap();
    }
    line
}

fn describe_import(import: &Import) -> String {
    let mut line = format!("import {}", import.names.join(" "));
    if let Some(module) = &import.module {
        write!(line, " from {module}").unwrap();
    }
    for binding in &import.bindings {
        write!(line, " [{} as {}]", binding.name, binding.local).unwrap();
    }
    line
}

fn describe(outline: &Outline) -> String {
    let mut lines = Vec::new();
    lines.extend(
        outline
            .error_line
            .map(|line| format!("does not parse at line {line}")),
    );
    if !outline.package.is_empty() {
        lines.push(format!("package {}", outline.package.join(" ")));
    }
    for import in &outline.imports {
        lines.push(describe_import(import));
    }
    for name in &outline.submodules {
        lines.push(format!("submodule {name}"));
    }
    for definition in &outline.definitions {
        lines.push(describe_definition(outline, definition));
    }
    for call in &outline.calls {
        lines.push(format!("{} call {}", call.line, describe_call(call)));
    }
    let literals: Vec<&String> = outline
        .literals
        .iter()
        .map(|literal| &literal.text)
        .collect();
    lines.push(format!("literals {literals:?}"));
    let comments: Vec<u32> = outline
        .comments
        .iter()
        .map(|comment| comment.line)
        .collect();
    lines.push(format!("comments at {comments:?}"));
    lines.join("\n")
}

#[test]
fn every_language_has_both_kinds_of_case() {
    for suffix in [".in", ".pairs"] {
        let covered: HashSet<Language> = samples(suffix)
            .iter()
            .map(|sample| sample.language)
            .collect();
        for language in Language::all() {
            let extension = language.entry().extensions[0];
            assert!(
                covered.contains(&language),
                "no case is named NAME.{extension}{suffix}"
            );
        }
    }
}

#[test]
fn each_sample_has_its_outline() {
    for sample in samples(".in") {
        let outline = describe(&read(sample.language, &sample.text).outline);
        insta::with_settings!({
            snapshot_path => &sample.folder,
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(sample.name.as_str(), outline);
        });
    }
}

#[test]
fn each_definition_has_a_name_that_means_it_alone() {
    for sample in samples(".in") {
        let file = read(sample.language, &sample.text);
        for definition in &file.outline.definitions {
            let name = file.outline.unique_name(definition);
            let is_alone =
                matches!(file.lookup(&name)[..], [only] if std::ptr::eq(only, definition));
            assert!(is_alone, "{name} in {}", sample.name);
        }
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_count() {
    for sample in samples(".in") {
        let as_on_windows = format!("\u{FEFF}{}", sample.text.replace('\n', "\r\n"));
        let theirs = read(sample.language, &as_on_windows);
        let ours = read(sample.language, &sample.text);
        assert_eq!(
            theirs.outline.error_line, ours.outline.error_line,
            "{}",
            sample.name
        );
        assert_eq!(digests(&theirs), digests(&ours), "{}", sample.name);
    }
}

/// The offsets just inside each word and string of a file's definitions.
fn places_to_edit(file: &SourceFile) -> Vec<usize> {
    let Some(tree) = Tree::parse(file.language, file.data) else {
        return Vec::new();
    };
    let (scan, _) = Scan::of(&tree);
    let mut places = Vec::new();
    for definition in &file.outline.definitions {
        for token in scan.within(definition.bytes.clone()) {
            if token.kind != TokenKind::Other {
                places.push(token.start + token.text().floor_char_boundary(token.bytes.len() / 2));
            }
        }
    }
    places.sort_unstable();
    places.dedup();
    places
}

#[test]
fn a_changed_word_or_string_changes_a_digest() {
    /// Each edit digests the whole sample again, so only so many are tried.
    const EDITS_PER_SAMPLE: usize = 25;
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples(".in") {
        let file = read(sample.language, &sample.text);
        let before = digests(&file);
        for offset in random.choose_multiple(places_to_edit(&file), EDITS_PER_SAMPLE) {
            let mut edited = sample.text.clone();
            edited.insert(offset, 'q');
            let after = read(sample.language, &edited);
            let is_noticed = after.outline.error_line.is_some() || digests(&after) != before;
            assert!(is_noticed, "byte {offset} of {}:\n{edited}", sample.name);
        }
    }
}

#[test]
fn pairs_have_the_same_digests_or_not_as_they_say() {
    let mut wrong = Vec::new();
    for sample in samples(".pairs") {
        for pair in sample.text.split("=== ").skip(1) {
            let (heading, code) = pair.split_once('\n').unwrap();
            let (before, after) = code.split_once("\n---\n").unwrap();
            let before = format!("{before}\n");
            let files = [read(sample.language, &before), read(sample.language, after)];
            let should_be_same = match heading.split_once(':') {
                Some(("same", _)) => true,
                Some(("differs", _)) => false,
                _ => panic!("a heading begins with `same:` or `differs:`, unlike {heading}"),
            };
            let is_sound = |file: &SourceFile| {
                file.outline.error_line.is_none() && !file.outline.definitions.is_empty()
            };
            if !files.iter().all(is_sound) {
                wrong.push(format!(
                    "{}: {heading}: it must parse and define something",
                    sample.name
                ));
            } else if (digests(&files[0]) == digests(&files[1])) != should_be_same {
                wrong.push(format!("{}: {heading}", sample.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
