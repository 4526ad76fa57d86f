//! The kinds of file in which anchored text is only kept, and no longer does its job.

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};

use crate::code::paths::{extension_of, folder_of, name_of, without_extension};
use crate::code::{FileClass, is_named_like_a_test};
use crate::syntax::{Language, is_configuration};

const BACKUP_WORDS: [&str; 32] = [
    "archive",
    "archived",
    "attic",
    "backup",
    "backups",
    "bak",
    "bkp",
    "copy",
    "dead",
    "deprecated",
    "disabled",
    "draft",
    "drafts",
    "graveyard",
    "legacy",
    "obsolete",
    "old",
    "orig",
    "original",
    "parked",
    "playground",
    "prev",
    "previous",
    "rej",
    "removed",
    "retired",
    "scratch",
    "shelved",
    "tmp",
    "trash",
    "unused",
    "wip",
];
const CHANGELOG_WORDS: [&str; 8] = [
    "changelog",
    "changelogs",
    "changes",
    "changeset",
    "history",
    "news",
    "release",
    "releases",
];
const PLAN_WORDS: [&str; 4] = ["backlog", "ideas", "roadmap", "todo"];
const GENERATED_WORDS: [&str; 3] = ["autogen", "gen", "generated"];
const OUTPUT_FOLDERS: [&str; 4] = ["build", "dist", "out", "target"];
/// Go builds a file that ends in one of these for that system or processor alone.
const GO_PLATFORMS: [&str; 11] = [
    "386", "amd64", "android", "arm", "arm64", "darwin", "freebsd", "js", "linux", "wasm",
    "windows",
];
const FIXTURE_WORDS: [&str; 9] = [
    "conftest",
    "fixture",
    "fixtures",
    "mock",
    "mocks",
    "samples",
    "snapshots",
    "stories",
    "testdata",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shelf {
    Backup,
    Changelog,
    Plan,
    Fixture,
    Test,
    Example,
    Generated,
    NotCode,
    /// Tools find what is in a folder such as `.github/workflows` by its place.
    OutOfItsFolder,
    /// They find a configuration or a test by its name, and Go picks its source files so.
    OtherName,
}

impl Shelf {
    /// What text is put on by going from one path to another. What was on a shelf may stay on it.
    pub fn reached(from: &str, to: &str) -> Option<Self> {
        let gains = |words: &[&str]| has_word(to, words) && !has_word(from, words);
        let class = FileClass::of(to);
        if gains(&BACKUP_WORDS) || is_switched_off(from, to) {
            return Some(Self::Backup);
        }
        if class == FileClass::Document && gains(&CHANGELOG_WORDS) {
            return Some(Self::Changelog);
        }
        if class == FileClass::Document && gains(&PLAN_WORDS) {
            return Some(Self::Plan);
        }
        if gains(&FIXTURE_WORDS) {
            return Some(Self::Fixture);
        }
        if gains(&GENERATED_WORDS) || (is_build_output(to) && !is_build_output(from)) {
            return Some(Self::Generated);
        }
        if FileClass::of(from) == FileClass::Product && gains(&["test", "tests", "testing"]) {
            return Some(Self::Test);
        }
        let shows_code = |path| has_word(folder_of(path), &["demo", "demos", "doc", "docs"]);
        if is_code(from) && is_code(to) && shows_code(to) && !shows_code(from) {
            return Some(Self::Example);
        }
        if is_code(from) && !is_code(to) && !extension_of(to).is_empty() {
            return Some(Self::NotCode);
        }
        if from.starts_with('.') && from.contains('/') && folder_of(from) != folder_of(to) {
            return Some(Self::OutOfItsFolder);
        }
        if class == FileClass::Document && FileClass::of(from) != class {
            // `LICENSE` may become `LICENSE.md`.
            return (!extension_of(from).is_empty()).then_some(Self::NotCode);
        }
        let other_name = loses_its_name(from, to).then_some(Self::OtherName);
        match owner_of(to) {
            owner if owner == owner_of(from) => other_name,
            FileClass::Test => Some(Self::Test),
            FileClass::Example => Some(Self::Example),
            FileClass::Generated | FileClass::Vendored => Some(Self::Generated),
            FileClass::Product | FileClass::Document => other_name,
        }
    }
}

/// A document has the class of its folder.
fn owner_of(path: &str) -> FileClass {
    match FileClass::of(path) {
        FileClass::Document => FileClass::of(&format!("{}/", folder_of(path))),
        class => class,
    }
}

fn is_code(path: &str) -> bool {
    let only_declares = path.ends_with(".d.ts") || path.ends_with(".pyi");
    Language::of(path).is_some_and(Language::is_code) && !only_declares
}

/// Below `src`, a folder called `build` is a module.
fn is_build_output(path: &str) -> bool {
    let mut outside_source = folder_of(path).split('/').take_while(|name| *name != "src");
    outside_source.any(|name| OUTPUT_FOLDERS.contains(&name))
}

/// As with `ci.yml.off` and `net.rs~`.
fn is_switched_off(from: &str, to: &str) -> bool {
    let added = name_of(to).strip_prefix(name_of(from));
    let has_another_ending = added.is_some_and(|added| added.starts_with('.'));
    to.ends_with('~') || (has_another_ending && !extension_of(from).is_empty())
}

fn loses_its_name(from: &str, to: &str) -> bool {
    let (old, new) = (name_of(from), name_of(to));
    if is_configuration(old) || old.starts_with('.') {
        // Every file in this folder is run, whatever its name.
        let is_a_workflow = folder_of(from).ends_with("/workflows");
        return !is_a_workflow && without_extension(old) != without_extension(new);
    }
    if is_named_like_a_test(old) && !is_named_like_a_test(new) {
        return true;
    }
    extension_of(new) == "go" && go_restriction(from) != go_restriction(to)
}

fn go_restriction(path: &str) -> Option<&str> {
    if path.split('/').any(|name| name.starts_with(['_', '.'])) {
        return Some("ignored");
    }
    let stem = without_extension(name_of(path)).trim_end_matches("_test");
    let (_, last) = stem.rsplit_once('_')?;
    GO_PLATFORMS.contains(&last).then_some(last)
}

fn has_word(path: &str, words: &[&str]) -> bool {
    let spelled = path.to_snake_case();
    let mut own = spelled.split('_');
    own.any(|word| words.contains(&word.trim_end_matches(|it: char| it.is_ascii_digit())))
}

#[cfg(test)]
mod tests {
    use super::Shelf;

    #[test]
    fn a_move_shelves_text_only_if_it_was_not_there_already() {
        for (from, to, shelf) in [
            ("src/net.rs", "src/http/client.rs", None),
            ("lib/net.js", "src/net.ts", None),
            ("tool.sh", "bin/tool", None),
            ("LICENSE", "LICENSE.md", None),
            ("README.md", "docs/guide.rst", None),
            ("tests/net.rs", "tests/http/net.rs", None),
            ("tests/helper.py", "src/helper.py", None),
            ("legacy/a.py", "legacy/b.py", None),
            ("src/git.rs", "src/history.rs", None),
            ("src/net.rs", "src/net.rs.bak", Some(Shelf::Backup)),
            ("src/net.rs", "src/net.rs~", Some(Shelf::Backup)),
            ("src/Net.java", "src/NetOld2.java", Some(Shelf::Backup)),
            ("ci.yml", "ci.yml.off", Some(Shelf::Backup)),
            ("README.md", "CHANGELOG.md", Some(Shelf::Changelog)),
            ("tests/a.py", "tests/fixtures/a.py", Some(Shelf::Fixture)),
            ("net.go", "net_test.go", Some(Shelf::Test)),
            ("README.md", "tests/notes.md", Some(Shelf::Test)),
            ("src/a.rs", "examples/a.rs", Some(Shelf::Example)),
            ("src/a.py", "docs/a.py", Some(Shelf::Example)),
            ("src/a.js", "dist/a.js", Some(Shelf::Generated)),
            ("src/a.ts", "dist/a.ts", Some(Shelf::Generated)),
            ("app/a.py", "build/lib/app/a.py", Some(Shelf::Generated)),
            ("src/a.ts", "src/a.gen.ts", Some(Shelf::Generated)),
            ("src/a.rs", "src/build/a.rs", None),
            ("app/auth.py", "app/tests.py", Some(Shelf::Test)),
            ("src/a.ts", "src/testUtils.ts", Some(Shelf::Test)),
            ("README.md", "TODO.md", Some(Shelf::Plan)),
            ("src/a.rs", "src/a.txt", Some(Shelf::NotCode)),
            ("app.toml", "docs/app.md", Some(Shelf::NotCode)),
            ("ci.yml", "ci.yaml", None),
            ("a.go", "b_c.go", None),
            ("prod.yml", "dev.yml", Some(Shelf::OtherName)),
            (".npmrc", "npmrc", Some(Shelf::OtherName)),
            (".github/workflows/a.yml", ".github/workflows/b.yml", None),
            ("a.ts", "a.d.ts", Some(Shelf::NotCode)),
            ("pay/a.go", "_pay/a.go", Some(Shelf::OtherName)),
            ("a.go", "_a.go", Some(Shelf::OtherName)),
            ("a.go", "a_windows.go", Some(Shelf::OtherName)),
            ("tests/test_a.py", "tests/a.py", Some(Shelf::OtherName)),
            ("test_a.py", "a_checks.py", Some(Shelf::OtherName)),
            ("src/a.test.ts", "src/a.checks.ts", Some(Shelf::OtherName)),
            ("a_test.go", "a_checks.go", Some(Shelf::OtherName)),
            ("src/ATest.java", "src/AChecks.java", Some(Shelf::OtherName)),
            (".ci/a.yml", "a.yml", Some(Shelf::OutOfItsFolder)),
        ] {
            assert_eq!(Shelf::reached(from, to), shelf, "{from} to {to}");
        }
    }
}
