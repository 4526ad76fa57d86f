//! Runs the cases in `tests/fixtures/languages`. `CONTRIBUTING.md` describes their files.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::outline::{Call, Definition, Effect, Import, Outline};
use super::tokens::{Scan, TokenKind};
use super::tree::Tree;
use super::{Context, Language, SourceFile};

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

fn read(language: Language, text: &(impl AsRef<[u8]> + ?Sized)) -> SourceFile<'_> {
    let data = text.as_ref();
    SourceFile {
        language,
        data,
        outline: Outline::read(language, data),
    }
}

/// Each definition's name with all that an anchor compares of it.
fn digests(file: &SourceFile) -> Vec<(String, String, Context)> {
    let all: Vec<&Definition> = file.outline.definitions.iter().collect();
    let symbols = file.symbols(&all).into_iter();
    symbols
        .map(|symbol| (symbol.path.join("::"), symbol.tokens, symbol.context))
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

/// The offset of each byte of a token in a file's definitions, and whether it is in a string.
fn places_to_edit(file: &SourceFile) -> Vec<(usize, bool)> {
    let tree = Tree::parse(file.language, file.data);
    let scan = tree.as_ref().map(|tree| Scan::of(tree).0);
    let mut places = Vec::new();
    for definition in &file.outline.definitions {
        let Some(scan) = &scan else {
            let bytes = definition.bytes.clone();
            let words = bytes.filter(|&offset| file.data[offset].is_ascii_alphanumeric());
            places.extend(words.map(|offset| (offset, true)));
            continue;
        };
        for token in scan.within(definition.bytes.clone()) {
            let is_text = token.kind == TokenKind::String;
            places.extend((token.start..token.end()).map(|offset| (offset, is_text)));
        }
    }
    places.retain(|&(offset, _)| file.data[offset].is_ascii_graphic());
    places.sort_unstable();
    places.dedup();
    places
}

/// Another letter for a letter, digit for a digit, and operator for any sign.
fn another_byte(byte: u8, random: &mut fastrand::Rng) -> u8 {
    let choices: &[u8] = match byte {
        b'0'..=b'9' => b"12345",
        _ if byte.is_ascii_alphabetic() => b"jkqwz",
        _ => b"+-*<>=!.",
    };
    let others = choices.iter().filter(|it| !it.eq_ignore_ascii_case(&byte));
    *random.choice(others.collect::<Vec<_>>()).unwrap()
}

fn with_byte(text: &str, offset: usize, byte: u8) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes[offset] = byte;
    bytes
}

fn is_noticed(language: Language, before: &[u8], after: &[u8]) -> bool {
    let after = read(language, after);
    after.outline.error_line.is_some() || digests(&after) != digests(&read(language, before))
}

#[test]
fn any_changed_token_changes_a_digest() {
    /// Each edit digests the whole sample again, so only so many are tried.
    const EDITS_PER_SAMPLE: usize = 25;
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples(".in") {
        let places = places_to_edit(&read(sample.language, &sample.text));
        for (offset, is_text) in random.choose_multiple(places, EDITS_PER_SAMPLE) {
            let original = sample.text.as_bytes();
            let byte = another_byte(original[offset], &mut random);
            let edited = with_byte(&sample.text, offset, byte);
            let place = format!("byte {offset} of {}", sample.name);
            let noticed = is_noticed(sample.language, original, &edited);
            assert!(noticed, "{place} became {}", byte as char);
            if is_text && original[offset].is_ascii_alphabetic() {
                let [acute, grave] = [0xE9, 0xE8].map(|it| with_byte(&sample.text, offset, it));
                let noticed = is_noticed(sample.language, &acute, &grave);
                assert!(noticed, "{place} in Latin-1");
            }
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
