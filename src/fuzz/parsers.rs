//! One test for each parser, with what has to be true of anything that it accepts.

use std::fmt::{Debug, Display};
use std::io::{Cursor, Write};
use std::str::FromStr;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::fuzz;
use super::samples::{Sample, files, own, own_lines};
use crate::audit::plan::{DocumentText, EnteredBy, Plan};
use crate::catalog::{Catalog, ClaimId, Name, RecordId, Stamp, clean_key, ids_in, without_ids};
use crate::code::markers;
use crate::exchange::{Field, Input, Selection};
use crate::ops::Workspace;
use crate::ops::place::PathOrigin;
use crate::process::Log;
use crate::repo::{Scope, Target};
use crate::search::Pattern;
use crate::suite::{Format, SuiteRun};

/// An archive's sample has its files as text, each after a line of this and its name. Damage to
/// the archive itself would only meet a checksum.
const ARCHIVE_ENTRY: &str = "=== ";

/// The input as the file that it stands for.
fn content(input: &Sample) -> Vec<u8> {
    if !input.name.ends_with(".docx") && !input.name.ends_with(".xlsx") {
        return input.bytes.clone();
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in input.text().split(ARCHIVE_ENTRY) {
        if let Some((name, text)) = entry.split_once('\n')
            && archive
                .start_file(name, SimpleFileOptions::default())
                .is_ok()
        {
            archive.write_all(text.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

fn empty_repository() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    gix::init(&folder).unwrap();
    folder
}

fn last_line(input: &Sample) -> u32 {
    let ends = input.bytes.iter().filter(|byte| b"\r\n".contains(byte));
    ends.count() as u32 + 1
}

#[test]
fn a_catalog_is_written_as_it_was_read() {
    fuzz(&files("golden", &["claims.json"]), |input| {
        let Ok(catalog) = Catalog::parse(&input.bytes, "claims.json") else {
            return false;
        };
        let written = catalog.render();
        let again = Catalog::parse(&written, "claims.json").unwrap();
        assert!(again.render() == written);
        let problems = |it: &Catalog| Vec::from_iter(it.problems().iter().map(ToString::to_string));
        assert_eq!(problems(&again), problems(&catalog));
        true
    });
}

#[test]
fn a_pattern_counts_no_more_lines_than_there_are() {
    const TEXTS: [&[u8]; 2] = [
        b"fn retry(a)\nabab 12\n\n",
        b"\xC3\xA9t\xC3\xA9 \xFF_x\r\nAa\n\n",
    ];
    fuzz(&own_lines("patterns"), |input| {
        let ignore_case = input.bytes.len() % 2 == 0;
        let Ok(pattern) = Pattern::new(&input.text(), ignore_case) else {
            return false;
        };
        for text in TEXTS {
            match pattern.count(text) {
                Ok(count) => assert!(count <= 3),
                // Nothing short may be too much for an engine, unless it is translated wrongly.
                Err(error) => assert!(
                    input.bytes.len() > 60 || input.bytes.contains(&b'{'),
                    "{error}"
                ),
            }
        }
        true
    });
}

fn read_document(input: &Sample) -> bool {
    let (date, bytes) = (Stamp::from_seconds(0), Ok(content(input)));
    let document = DocumentText::convert(&input.name, EnteredBy::Named, date, bytes);
    let is_read = document.document.problem.is_none();
    let keeps_lines = !document.document.is_converted();
    for statement in Plan::read(&[document], &crate::repo::Cache::default()).statements {
        let lines = statement.lines;
        assert!(1 <= lines.start && lines.start <= lines.end, "{lines:?}");
        assert!(!keeps_lines || lines.end <= last_line(input), "{lines:?}");
    }
    is_read
}

#[test]
fn a_statement_in_any_format_lies_within_its_document() {
    fuzz(&own("documents"), read_document);
}

#[test]
fn a_statement_in_any_layout_lies_within_its_document() {
    fuzz(
        &files("fixtures/rules", &[".md", "tasks.json", "status.yaml"]),
        read_document,
    );
}

#[test]
fn each_row_of_a_table_can_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let samples = [
        own("tables"),
        files("fixtures/reqif", &[".reqif"]),
        files("golden", &["health.json"]),
    ];
    fuzz(&samples.concat(), move |input| {
        let path = folder.path().join(input.name.replace('/', "-"));
        std::fs::write(&path, content(input)).unwrap();
        let Ok(read) = Input::read(&path, &Selection::default()) else {
            return false;
        };
        for row in read.sheets.iter().flat_map(|sheet| sheet.rows()) {
            let parents = row.list(Field::Parents).unwrap_or_default();
            assert!(parents.iter().all(|parent| !parent.is_empty()));
            assert!(row.attributes().all(|(name, _)| !name.is_empty()));
        }
        true
    });
}

#[test]
fn a_report_has_no_more_results_than_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let samples = [
        own("reports"),
        files(
            "fixtures/runners",
            &["report.xml", "report.trx", "ctest.xml"],
        ),
    ];
    fuzz(&samples.concat(), move |input| {
        std::fs::write(&file, &input.bytes).unwrap();
        let format = match input.name.as_str() {
            "libtest.txt" => Format::Libtest,
            "go.jsonl" => Format::GoEvents,
            "jest.json" => Format::Jest,
            "node.jsonl" => Format::Node,
            "rspec.json" => Format::Rspec,
            name if name.ends_with(".trx") => Format::Trx,
            _ => Format::Junit,
        };
        let report = format
            .read_run(file.path(), &Log::of(&input.bytes))
            .unwrap();
        let results = SuiteRun::reported(report).cases.len();
        assert!(results <= input.bytes.len());
        results > 0
    });
}

#[test]
fn a_marker_lies_within_its_file() {
    let folder = empty_repository();
    fuzz(&own("markers"), move |input| {
        // The samples are kept as documents, so that their markers are not this project's.
        let path = folder.path().join(input.name.trim_end_matches(".txt"));
        std::fs::write(&path, &input.bytes).unwrap();
        let repo = Workspace::open(folder.path(), PathOrigin::Root, None)
            .unwrap()
            .repo;
        let snapshot = repo.snapshot(&Target::WorkingTree, &Scope::everything());
        let marked = markers::find(&repo, snapshot.unwrap()).unwrap();
        for marker in marked.iter().flat_map(|(_, markers)| markers) {
            assert!((1..=last_line(input)).contains(&marker.line));
            assert!(!marker.keys.is_empty());
        }
        std::fs::remove_file(path).unwrap();
        !marked.is_empty()
    });
}

#[track_caller]
fn assert_read_back<T: FromStr + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}

#[test]
fn a_place_an_id_or_a_time_is_read_back_as_it_is_shown() {
    let folder = empty_repository();
    std::fs::write(folder.path().join("a.rs"), "fn retry() {}\n").unwrap();
    fuzz(&own_lines("names"), move |input| {
        let text = input.text();
        assert_read_back::<ClaimId>(&text);
        assert_read_back::<RecordId>(&text);
        assert_read_back::<Stamp>(&text);
        assert_eq!(ids_in(&without_ids(&text)), []);
        if let Ok(key) = clean_key(&text) {
            assert_eq!(Name::of_key(&key).as_key(), Some(key.as_str()));
        }
        let ws = Workspace::open(folder.path(), PathOrigin::Root, None).unwrap();
        if let Ok(place) = ws.place(&text) {
            assert!(!place.path.split('/').any(|part| part == ".."), "{place}");
        }
        // Any text is at least a key to look up.
        true
    });
}
