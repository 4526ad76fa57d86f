//! Programs, scripts and dependencies, from the files that declare them.

use serde_json::Value;

use super::code::LineIndex;
use super::*;

pub(super) fn read(path: &str, text: &str, lines: &LineIndex, facts: &mut Facts) {
    let mut add = |kind, name: &str, runner: &str, offset: Option<usize>| {
        let lines = lines.at(offset
            .or_else(|| text.find(&format!("\"{name}\"")))
            .or_else(|| text.find(name))
            .unwrap_or(0));
        facts.definitions.push(Definition {
            within: runner.split_terminator(' ').map(String::from).collect(),
            ..Definition::new(kind, name, path, lines)
        });
    };
    let keys = |value: &Value| {
        value
            .as_object()
            .into_iter()
            .flat_map(|object| object.keys().cloned())
            .collect::<Vec<_>>()
    };
    let toml = || toml::from_str::<Value>(text.trim_start_matches('\u{FEFF}')).unwrap_or_default();
    let each = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let requirement = |line: &str| {
        re!(r"^[A-Za-z][\w.-]*")
            .find(line)
            .map(|name| name.as_str().to_owned())
    };
    let (programs, dependencies): (Vec<String>, Vec<String>) =
        match path.rsplit('/').next().unwrap_or(path) {
            "package.json" => {
                let manifest: Value =
                    serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap_or_default();
                keys(&manifest["scripts"])
                    .iter()
                    .for_each(|name| add(DefinitionKind::Script, name, "npm", None));
                let own_name = manifest["name"]
                    .as_str()
                    .filter(|_| manifest["bin"].is_string())
                    .and_then(|name| name.rsplit('/').next());
                let dependencies = ["dependencies", "devDependencies", "peerDependencies"]
                    .iter()
                    .flat_map(|key| keys(&manifest[key]));
                (
                    keys(&manifest["bin"])
                        .into_iter()
                        .chain(own_name.map(String::from))
                        .collect(),
                    dependencies.collect(),
                )
            }
            "Cargo.toml" => {
                let manifest = toml();
                let targets = ["bin", "test", "bench", "example"]
                    .iter()
                    .flat_map(|key| each(&manifest[key]))
                    .chain([manifest["lib"].clone()]);
                facts
                    .modules
                    .extend(targets.filter_map(|target| target["path"].as_str().map(String::from)));
                let named = each(&manifest["bin"]);
                let programs = if named.is_empty() {
                    vec![manifest["package"].clone()]
                } else {
                    named
                };
                let tables = [
                    &manifest["dependencies"],
                    &manifest["dev-dependencies"],
                    &manifest["workspace"]["dependencies"],
                ];
                (
                    programs
                        .iter()
                        .filter_map(|target| target["name"].as_str().map(String::from))
                        .collect(),
                    tables.into_iter().flat_map(keys).collect(),
                )
            }
            "pyproject.toml" => {
                let manifest = toml();
                let (project, poetry) = (&manifest["project"], &manifest["tool"]["poetry"]);
                let groups = [
                    &project["optional-dependencies"],
                    &manifest["dependency-groups"],
                ]
                .into_iter()
                .filter_map(Value::as_object)
                .flat_map(|groups| groups.values());
                let listed = groups
                    .chain([&project["dependencies"]])
                    .flat_map(each)
                    .filter_map(|line| requirement(line.as_str()?));
                (
                    [
                        &project["scripts"],
                        &project["gui-scripts"],
                        &poetry["scripts"],
                    ]
                    .into_iter()
                    .flat_map(keys)
                    .collect(),
                    listed.chain(keys(&poetry["dependencies"])).collect(),
                )
            }
            "setup.py" | "setup.cfg" => (
                re!(r"([\w-]+) ?= ?[\w.]+:\w+")
                    .captures_iter(text)
                    .map(|found| found[1].into())
                    .collect(),
                Vec::new(),
            ),
            "requirements.txt" => (Vec::new(), text.lines().filter_map(requirement).collect()),
            "go.mod" => {
                let last = |found: regex::Captures| {
                    re!(r"/v\d+$")
                        .replace(&found[1], "")
                        .rsplit('/')
                        .next()
                        .unwrap_or_default()
                        .to_owned()
                };
                (
                    re!(r"(?m)^module (\S+)")
                        .captures_iter(text)
                        .map(last)
                        .collect(),
                    re!(r"(?m)^(?:require |\t)(\S+) v")
                        .captures_iter(text)
                        .map(last)
                        .collect(),
                )
            }
            name @ ("Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile") => {
                let runner = if name.ends_with("ustfile") {
                    "just"
                } else {
                    "make"
                };
                for found in
                    re!(r"(?m)^@?([\w%][^\n:=]*):([^=]|$)|^(-?include|import) ").captures_iter(text)
                {
                    let targets = found
                        .get(1)
                        .map_or("%", |targets| targets.as_str())
                        .split(' ')
                        .take(if runner == "just" { 1 } else { usize::MAX });
                    targets.for_each(|target| {
                        add(
                            DefinitionKind::Script,
                            target,
                            runner,
                            found.get(0).map(|whole| whole.start()),
                        )
                    });
                }
                Default::default()
            }
            _ => Default::default(),
        };
    programs
        .iter()
        .for_each(|name| add(DefinitionKind::Program, name, "", None));
    dependencies
        .iter()
        .for_each(|name| add(DefinitionKind::Dependency, name, "", None));
}
