//! What kind of file a path is, going by its name and its folders.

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

const VENDORED_FOLDERS: [&str; 3] = ["node_modules", "vendor", "third_party"];
const GENERATED_FOLDERS: [&str; 4] = ["dist", "coverage", "_bmad", ".specify"];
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
const TEST_FOLDERS: [&str; 9] = [
    "test",
    "tests",
    "__tests__",
    "e2e",
    "spec",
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

const DOCUMENT_EXTENSIONS: [&str; 8] =
    ["md", "mdx", "markdown", "txt", "rst", "adoc", "docx", "pdf"];
const DOCUMENT_NAMES: [&str; 4] = ["readme", "todo", "roadmap", "sprint-status.yaml"];
/// HTML is a document only in these. Elsewhere it is a page of the product.
const DOCUMENT_FOLDERS: [&str; 6] = ["doc", "docs", "specs", "plan", "plans", "requirements"];

impl FileClass {
    /// A document is a document wherever it lies. To learn whose it is, ask for the class of its
    /// folder, written with a final slash.
    pub fn of(path: &str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let folder = without_package(folder);
        let lies_in = |names: &[&str]| folder.split('/').any(|part| names.contains(&part));
        if is_document(folder, name) {
            Self::Document
        } else if lies_in(&VENDORED_FOLDERS) {
            Self::Vendored
        } else if lies_in(&GENERATED_FOLDERS) || ends_in_any(name, &GENERATED_ENDINGS) {
            Self::Generated
        } else if folder.split('/').any(is_test_folder) || is_named_like_a_test(name) {
            Self::Test
        } else if lies_in(&EXAMPLE_FOLDERS) {
            Self::Example
        } else {
            Self::Product
        }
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

fn ends_in_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}

fn is_test_folder(name: &str) -> bool {
    TEST_FOLDERS.contains(&name) || ends_in_any(name, &TEST_FOLDER_ENDINGS)
}

fn is_named_like_a_test(name: &str) -> bool {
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
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if matches!(extension, "html" | "htm") {
        let folder = folder.to_lowercase();
        return folder
            .split('/')
            .any(|part| DOCUMENT_FOLDERS.contains(&part));
    }
    DOCUMENT_EXTENSIONS.contains(&extension) || DOCUMENT_NAMES.contains(&name.as_str())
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
