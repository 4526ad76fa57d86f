//! What kind of file a path is, going by its name and its folders.

use super::paths::{extension_of, name_of};
use crate::syntax::Language;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileClass {
    /// The project's own code, with its manifests and settings.
    Product,
    /// Tests, benchmarks and their fixtures.
    Test,
    Example,
    /// Written by a tool: lock files, bundles, reports and planning tools' own files.
    Generated,
    /// Other people's code.
    Vendored,
    Document,
}

const VENDORED_FOLDERS: [&str; 2] = ["node_modules", "third_party"];
/// Planning tools keep their own programs in these, and plans that name code without being any.
const TOOL_FOLDERS: [&str; 8] = [
    "_bmad",
    "_bmad-output",
    ".bmad",
    ".bmad-core",
    ".beads",
    ".planning",
    ".specify",
    ".taskmaster",
];
/// Bundles and reports are made of these, and of files that are in no language.
const BUILT_ENDINGS: [&str; 6] = [".js", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts"];
/// Below one of these, `coverage/` is a part of the product.
const SOURCE_ROOTS: [&str; 5] = ["src", "lib", "app", "internal", "pkg"];
/// Below one of these, `vendor/` is about people who sell things.
const FEATURE_FOLDERS: [&str; 6] = [
    "components",
    "controllers",
    "features",
    "pages",
    "routes",
    "screens",
];
/// No test runner for these languages looks in `spec/`.
const ENDINGS_WITHOUT_SPECS: [&str; 7] = [".rs", ".go", ".py", ".java", ".kt", ".cs", ".swift"];
const GENERATED_ENDINGS: [&str; 8] = [
    ".min.js",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".svg",
    ".snap",
    ".map",
];
const TEST_FOLDERS: [&str; 12] = [
    "test",
    "tests",
    "testutil",
    "testutils",
    "test-utils",
    "__mocks__",
    "__tests__",
    "e2e",
    "benches",
    "fixture",
    "fixtures",
    "testdata",
];
/// As in Swift's `Tests` and `AppTests`, .NET's `App.Tests` and Gradle's `commonTest`.
const TEST_FOLDER_ENDINGS: [&str; 3] = ["Test", "Tests", ".Specs"];
const TEST_STEM_ENDINGS: [&str; 4] = [".test", "_test", ".spec", "_spec"];
const EXAMPLE_FOLDERS: [&str; 2] = ["example", "examples"];
/// In `src/main/java/com/example`, the folders after one of these only spell a package's name.
const PACKAGE_ROOTS: [&str; 4] = ["java", "kotlin", "scala", "groovy"];

const DOCUMENT_EXTENSIONS: [&str; 11] = [
    "md", "mdc", "mdx", "markdown", "txt", "rst", "adoc", "asciidoc", "mdoc", "docx", "pdf",
];
const DOCUMENT_NAMES: [&str; 7] = [
    "readme",
    "todo",
    "roadmap",
    "sprint-status.yaml",
    ".clinerules",
    ".cursorrules",
    ".windsurfrules",
];
const NOTICES: [&str; 8] = [
    "AUTHORS",
    "CHANGE",
    "CONTRIBUT",
    "COPYING",
    "LICENCE",
    "LICENSE",
    "NEWS",
    "NOTICE",
];
/// HTML is a document only in these. Elsewhere it is a page of the product.
const DOCUMENT_FOLDERS: [&str; 6] = ["doc", "docs", "specs", "plan", "plans", "requirements"];

impl FileClass {
    /// A document is a document wherever it lies. To learn whose it is, ask for the class of its
    /// folder, written with a final slash.
    pub fn of(path: &str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let folder = without_route(without_package(folder), name);
        let lies_in = |names: &[&str]| has_any(folder, names);
        if is_document(folder, name) {
            Self::Document
        } else if lies_in(&VENDORED_FOLDERS) || is_in_vendor(folder) {
            Self::Vendored
        } else if lies_in(&TOOL_FOLDERS) || is_generated(folder, name) {
            Self::Generated
        } else if is_among_tests(folder, name) || is_named_like_a_test(name) {
            Self::Test
        } else if lies_in(&EXAMPLE_FOLDERS) {
            Self::Example
        } else {
            Self::Product
        }
    }

    /// A document, or a file such as LICENSE, which is prose too and states no plan.
    pub fn is_for_people(path: &str) -> bool {
        let name = name_of(path).to_uppercase();
        let is_a_notice =
            Language::of(path).is_none() && NOTICES.iter().any(|it| name.starts_with(it));
        is_a_notice || Self::of(path) == Self::Document
    }

    /// Whether the project's own people wrote it for a machine to read.
    pub fn is_own_code(self) -> bool {
        matches!(self, Self::Product | Self::Test | Self::Example)
    }
}

fn without_package(folder: &str) -> &str {
    let (mut grandparent, mut parent, mut end) = ("", "", 0);
    for name in folder.split('/') {
        end += name.len();
        if grandparent == "src" && PACKAGE_ROOTS.contains(&name) {
            return &folder[..end];
        }
        (grandparent, parent, end) = (parent, name, end + 1);
    }
    folder
}

/// In Next.js, the folders between `app` and a page only spell its address.
fn without_route<'f>(folder: &'f str, name: &str) -> &'f str {
    let is_page = matches!(
        name.split_once('.'),
        Some(("page" | "route" | "layout", "ts" | "tsx" | "js" | "jsx"))
    );
    if !is_page || folder.contains("node_modules") {
        return folder;
    }
    above(folder, "app").unwrap_or(folder)
}

/// What precedes the first folder with this name, if there is one.
fn above<'f>(folder: &'f str, name: &str) -> Option<&'f str> {
    let mut start = 0;
    for part in folder.split('/') {
        if part == name {
            return Some(&folder[..start]);
        }
        start += part.len() + 1;
    }
    None
}

fn has_any(folder: &str, names: &[&str]) -> bool {
    folder.split('/').any(|part| names.contains(&part))
}

fn is_in_vendor(folder: &str) -> bool {
    above(folder, "vendor").is_some_and(|outer| !has_any(outer, &FEATURE_FOLDERS))
}

/// Products have modules called `dist` and `coverage` too, so what they hold decides.
fn is_generated(folder: &str, name: &str) -> bool {
    if ends_in_any(name, &GENERATED_ENDINGS) || folder.contains(".claude/get-shit-done") {
        return true;
    }
    let is_report = above(folder, "coverage")
        .is_some_and(|outer| !has_any(outer, &SOURCE_ROOTS) || folder.contains("lcov-report"));
    let is_output = is_report || has_any(folder, &["dist"]);
    is_output && (Language::of(name).is_none() || ends_in_any(name, &BUILT_ENDINGS))
}

fn is_among_tests(folder: &str, name: &str) -> bool {
    folder.split('/').any(is_test_folder)
        || (has_any(folder, &["spec"]) && !ends_in_any(name, &ENDINGS_WITHOUT_SPECS))
}

fn ends_in_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}

fn is_test_folder(name: &str) -> bool {
    TEST_FOLDERS.contains(&name) || ends_in_any(name, &TEST_FOLDER_ENDINGS)
}

/// gettext copies strings and file names out of the code, and keeps them after the code has gone.
pub fn is_translation(path: &str) -> bool {
    ends_in_any(path, &[".po", ".pot"])
}

/// `name` is without its folder.
pub fn is_named_like_a_test(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    name.starts_with("test_")
        || ends_in_any(stem, &TEST_STEM_ENDINGS)
        || Language::of(name).is_some_and(|language| language.names_a_test_file(name))
}

fn is_document(folder: &str, name: &str) -> bool {
    // These two end like prose, and are read by pip and CMake.
    if name == "CMakeLists.txt" || (name.starts_with("requirements") && name.ends_with(".txt")) {
        return false;
    }
    let name = name.to_lowercase();
    let extension = extension_of(&name);
    if matches!(extension, "html" | "htm") {
        let folder = folder.to_lowercase();
        return folder
            .split('/')
            .any(|part| DOCUMENT_FOLDERS.contains(&part));
    }
    DOCUMENT_EXTENSIONS.contains(&extension)
        || DOCUMENT_NAMES.contains(&name.as_str())
        || is_manual_page(folder, &name)
        || (folder, name.as_str()) == ("tasks", "tasks.json")
}

/// `tool.1`, but not a version such as `libz.so.1` or `python3.8`, nor a rotated `app.log.1`.
fn is_manual_page(folder: &str, name: &str) -> bool {
    let Some((stem, section)) = name.rsplit_once('.') else {
        return false;
    };
    let is_for_manuals =
        |part: &str| part.starts_with("man") || part.to_lowercase().starts_with("doc");
    matches!(section.as_bytes(), [b'1'..=b'8'])
        && stem.ends_with(char::is_alphabetic)
        && !ends_in_any(stem, &[".so", ".log"])
        && (folder.is_empty() || folder.split('/').any(is_for_manuals))
}

#[cfg(test)]
mod tests {
    use super::FileClass;

    #[test]
    fn each_path_has_one_class() {
        for (path, class) in [
            ("src/net.rs", FileClass::Product),
            ("src/contest.rs", FileClass::Product),
            ("web/index.html", FileClass::Product),
            ("requirements-dev.txt", FileClass::Product),
            ("CMakeLists.txt", FileClass::Product),
            ("src/main/java/com/example/App.java", FileClass::Product),
            ("src/test/java/com/example/Fake.java", FileClass::Test),
            ("examples/src/main/java/App.java", FileClass::Example),
            ("coverage/report.py", FileClass::Product),
            ("src/coverage/merge.js", FileClass::Product),
            ("src/dist/download.rs", FileClass::Product),
            ("pkg/spec/parse.go", FileClass::Product),
            ("src/pages/vendor/Orders.tsx", FileClass::Product),
            ("src/app/api/test/route.ts", FileClass::Product),
            ("libz.so.1", FileClass::Product),
            ("coverage/lcov.info", FileClass::Generated),
            ("coverage/sorter.js", FileClass::Generated),
            ("src/web/dist/index.d.ts", FileClass::Generated),
            (".taskmaster/tasks/tasks.json", FileClass::Generated),
            ("man/man1/tool.1", FileClass::Document),
            ("spec/support/helper.rb", FileClass::Test),
            ("tests/net.rs", FileClass::Test),
            ("tests/", FileClass::Test),
            ("app/test_net.py", FileClass::Test),
            ("net/client_test.go", FileClass::Test),
            ("src/net.spec.ts", FileClass::Test),
            ("App.UnitTests/Fakes.cs", FileClass::Test),
            ("examples/retry.rs", FileClass::Example),
            ("Cargo.lock", FileClass::Generated),
            ("web/dist/app.js", FileClass::Generated),
            ("vendor/lib/tests/a.go", FileClass::Vendored),
            ("README", FileClass::Document),
            ("tests/README.md", FileClass::Document),
            ("Docs/api/index.HTML", FileClass::Document),
        ] {
            assert_eq!(FileClass::of(path), class, "{path}");
        }
    }
}
