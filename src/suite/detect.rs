//! Finds the build and the tests that a repository declares.

use std::fmt::{self, Display};
use std::path::Path;

use serde_json::Value;

use crate::text::{joined, shell_word};

/// In an argument or variable, stands for the file that the runner should report to.
pub const REPORT: &str = "{report}";
/// How deep a project may lie in a repository that has none of its kind at the top.
const MAX_DEPTH: usize = 2;
const NOT_PROJECTS: [&str; 7] = [
    "node_modules",
    "examples",
    "fixtures",
    "testdata",
    "vendor",
    "docs",
    "tests",
];

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub words: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
}

impl Command {
    fn of(line: &str) -> Self {
        Self {
            words: line.split(' ').map(String::from).collect(),
            variables: Vec::new(),
        }
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(
            self.words
                .iter()
                .filter(|word| !word.contains(REPORT))
                .map(|word| shell_word(word)),
            " ",
        ))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub name: String,
    /// From the repository's root.
    pub folder: String,
    pub build: Option<Command>,
    pub test: Option<Command>,
    /// Whether the test command tells of each test, or has only its exit status.
    pub reports_cases: bool,
    /// What has to be installed first.
    pub lacks: Option<String>,
}

impl Suite {
    pub fn custom(words: Vec<String>, folder: String) -> Self {
        Self {
            name: "command".into(),
            folder,
            test: Some(Command {
                words,
                variables: Vec::new(),
            }),
            ..Self::default()
        }
    }

    fn new(name: &str, folder: &str, build: Option<Command>, test: Option<Command>) -> Self {
        Self {
            name: name.into(),
            folder: folder.into(),
            build,
            test,
            reports_cases: true,
            lacks: None,
        }
    }
}

/// `files` are the repository's paths, and `root` is where they are checked out.
pub fn detect(root: &Path, files: &[String]) -> Vec<Suite> {
    let projects = |manifests: &[&str]| {
        let split = files
            .iter()
            .map(|path| path.rsplit_once('/').unwrap_or((".", path)));
        let is_project = |folder: &str| {
            folder == "."
                || (folder.split('/').count() <= MAX_DEPTH
                    && !folder
                        .split('/')
                        .any(|name| NOT_PROJECTS.contains(&name) || name.starts_with('.')))
        };
        let mut folders: Vec<&str> = split
            .filter(|(folder, name)| manifests.contains(name) && is_project(folder))
            .map(|(folder, _)| folder)
            .collect();
        folders.sort_by_key(|folder| (*folder != ".", *folder));
        folders.dedup();
        folders
    };
    let mut suites: Vec<Suite> = Vec::new();
    let mut add = |folders: Vec<&str>, make: &dyn Fn(&str) -> Option<Suite>| {
        let known = suites.len();
        for folder in folders {
            if !suites[known..].iter().any(|outer| {
                outer.test.is_some()
                    && (outer.folder == "." || folder.starts_with(&format!("{}/", outer.folder)))
            }) {
                suites.extend(make(folder));
            }
        }
    };
    let both = |name, folder: &str, build, test| {
        Some(Suite::new(
            name,
            folder,
            Some(Command::of(build)),
            Some(Command::of(test)),
        ))
    };
    add(projects(&["Cargo.toml"]), &|folder| {
        both(
            "cargo",
            folder,
            "cargo test --workspace --no-run",
            "cargo test --workspace --no-fail-fast",
        )
    });
    add(projects(&["go.mod"]), &|folder| {
        both(
            "go",
            folder,
            "go vet -bools ./...",
            "go test -json -count=1 ./...",
        )
    });
    add(projects(&["package.json"]), &|folder| node(root, folder));

    let is_python_test = |path: &&String| {
        path.rsplit('/').next().is_some_and(|name| {
            name.ends_with("_test.py") || (name.starts_with("test_") && name.ends_with(".py"))
        })
    };
    let mut folders = projects(&[
        "pyproject.toml",
        "pytest.ini",
        "setup.cfg",
        "setup.py",
        "tox.ini",
    ]);
    folders.extend(folders.is_empty().then_some("."));
    add(folders, &|folder| {
        files
            .iter()
            .filter(is_python_test)
            .any(|path| folder == "." || path.starts_with(folder))
            .then(|| pytest(root, folder))
    });
    suites
}

fn pytest(root: &Path, folder: &str) -> Suite {
    let here = root.join(folder);
    let in_environment = [
        ".venv/bin/python",
        "venv/bin/python",
        ".venv/Scripts/python.exe",
    ]
    .iter()
    .map(|python| here.join(python))
    .find(|python| python.exists());
    let mut test = Command::of(&format!("pytest -p no:cacheprovider --junitxml={REPORT}"));
    if let Some(python) = in_environment {
        test.words
            .splice(..0, [python.to_string_lossy().into_owned(), "-m".into()]);
    }
    // An installed copy of the package must not stand in for the code that is checked out.
    let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let paths = std::env::join_paths(
        [here.join("src"), here]
            .into_iter()
            .chain(std::env::split_paths(&inherited)),
    )
    .unwrap_or_default();
    test.variables = vec![
        ("PYTHONPATH", paths.to_string_lossy().into_owned()),
        ("PYTHONDONTWRITEBYTECODE", "1".into()),
    ];
    Suite::new("pytest", folder, None, Some(test))
}

fn node(root: &Path, folder: &str) -> Option<Suite> {
    let here = root.join(folder);
    let manifest: Value = serde_json::from_str(&crate::text::decode(
        &std::fs::read(here.join("package.json")).ok()?,
    ))
    .ok()?;
    let nearest = |name: &str| {
        here.ancestors()
            .take_while(|above| above.starts_with(root))
            .map(|above| above.join(name))
            .find(|path| path.exists())
    };
    let declared = manifest["packageManager"].as_str().unwrap_or_default();
    let managers = [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock")];
    let manager = managers
        .into_iter()
        .find(|(name, lock)| declared.starts_with(name) || nearest(lock).is_some())
        .map_or("npm", |(name, _)| name);

    let build = manifest["scripts"]["build"]
        .is_string()
        .then(|| Command::of(&format!("{manager} run build")));
    let script = manifest["scripts"]["test"]
        .as_str()
        .filter(|script| !script.contains("no test specified"));
    let mut suite = Suite::new(
        manager,
        folder,
        build,
        script.map(|_| Command::of(&format!("{manager} run test"))),
    );
    if let (Some(script), Some(test)) = (script, &mut suite.test) {
        // Extra arguments reach only the script's last command.
        let last = script.rsplit(['&', ';', '|']).next().unwrap_or_default();
        let runs = |runner: &str| {
            last.split([' ', '/'])
                .any(|word| word.trim_end_matches(".js") == runner)
        };
        let flags = match () {
            () if runs("vitest") => {
                format!("--reporter=default --reporter=junit --outputFile.junit={REPORT}")
            }
            () if runs("jest") => format!("--json --outputFile={REPORT}"),
            () => String::new(),
        };
        if !flags.is_empty() {
            test.words.extend(
                (manager == "npm")
                    .then(|| "--".into())
                    .into_iter()
                    .chain(Command::of(&flags).words),
            );
        } else if runs("--test") && !script.contains("--test-reporter") {
            let reporters = format!(
                "--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=\"{REPORT}\""
            );
            test.variables.push((
                "NODE_OPTIONS",
                format!(
                    "{} {reporters}",
                    std::env::var("NODE_OPTIONS").unwrap_or_default()
                ),
            ));
        } else {
            suite.reports_cases = false;
        }
    }
    let has_dependencies = ["dependencies", "devDependencies"]
        .iter()
        .any(|key| manifest[key].as_object().is_some_and(|all| !all.is_empty()));
    if has_dependencies
        && nearest("node_modules")
            .or_else(|| nearest(".pnp.cjs"))
            .is_none()
    {
        suite.lacks = Some(format!(
            "its dependencies are not installed; run `{manager} install`"
        ));
    }
    (suite.build.is_some() || suite.test.is_some()).then_some(suite)
}
