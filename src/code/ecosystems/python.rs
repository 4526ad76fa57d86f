//! `pyproject.toml`, `requirements.txt`, `setup.cfg` and `setup.py`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Manifest, items, keys};
use crate::code::Declared;

pub(super) fn read_pyproject(manifest: &mut Manifest) {
    let file = manifest.toml();
    let project = &file["project"];
    let poetry = &file["tool"]["poetry"];
    for scripts in [
        &project["scripts"],
        &project["gui-scripts"],
        &poetry["scripts"],
    ] {
        manifest.declare(&Declared::Program, keys(scripts));
    }
    let mut lists = Vec::new();
    for groups in [
        &project["optional-dependencies"],
        &file["dependency-groups"],
    ] {
        lists.extend(keys(groups).map(|group| &groups[group]));
    }
    lists.push(&project["dependencies"]);
    for requirement in lists.into_iter().flat_map(items) {
        manifest.declare(
            &Declared::Dependency,
            requirement.as_str().and_then(package_of),
        );
    }
    manifest.declare(&Declared::Dependency, keys(&poetry["dependencies"]));
}

pub(super) fn read_requirements(manifest: &mut Manifest) {
    manifest.declare(
        &Declared::Dependency,
        manifest.text.lines().filter_map(package_of),
    );
}

/// An entry point is `name = module:function`, as a line or inside a string.
pub(super) fn read_entry_points(manifest: &mut Manifest) {
    static ENTRY_POINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)([\w-]+) ?= ?[\w.]+:\w+").expect("the pattern is fixed")
    });
    for found in ENTRY_POINT.captures_iter(manifest.text) {
        manifest.declare(&Declared::Program, [&found[1]]);
    }
}

/// `httpx` from `httpx[http2]>=0.27`. Comments and options name no package.
fn package_of(requirement: &str) -> Option<&str> {
    let name = requirement
        .split(|letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter))
        .next()?;
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        .then_some(name)
}

#[cfg(test)]
mod tests {
    use crate::code::ecosystems::described;

    #[test]
    fn a_pyproject_is_read() {
        let text = r#"
[project]
dependencies = ["httpx[http2]>=0.27"]
scripts = { tool = "tool.cli:main" }
[dependency-groups]
dev = ["pytest", { include-group = "docs" }]
"#;
        assert_eq!(
            described("pyproject.toml", text),
            ["program tool", "dependency pytest", "dependency httpx"]
        );
    }

    #[test]
    fn the_older_files_are_read() {
        assert_eq!(
            described("requirements.txt", "# Pins\n-r base.txt\nflask==3\n"),
            ["dependency flask"]
        );
        assert_eq!(
            described(
                "setup.cfg",
                "console_scripts =\n  my-tool = tool.cli:main\n"
            ),
            ["program my-tool"]
        );
    }
}
