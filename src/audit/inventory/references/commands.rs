//! Package scripts, Makefiles and workflows that run a file or a script that is not there.
//!
//! A command may run from any folder. So its file is missing only if no path ends as it does.

use serde_json::Value;

use super::supplied::looks_generated;
use super::{BrokenReference, Search, Target, yaml};
use crate::audit::words::re;
use crate::code::CodeFile;
use crate::code::paths::{ends_in, folder_of, follow, name_of, without_extension};
use crate::text::is_listed;

const INTERPRETERS: &str = "node nodemon tsx ts-node ts-node-dev bun python python3 bash sh ruby \
    php pwsh";
const LAUNCHERS: &str = "npx sudo env cross-env exec time uv poetry pipenv run";
/// The scripts and targets that anyone who works on a project runs.
const MAIN_SCRIPTS: &str = "start dev build test all run install postinstall prepare prebuild \
    postbuild prestart predev";

/// Shell text, with the script or the target that it belongs to. A workflow's has none.
struct Script {
    name: Option<String>,
    text: String,
    line: u32,
}

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    for (_, file) in search.program.files() {
        for script in scripts_of(file) {
            let is_main = |name: &String| is_listed(name, MAIN_SCRIPTS);
            let is_central = script.name.as_ref().is_none_or(is_main);
            for target in targets_of(&script.text) {
                if is_missing(search, file, &script, &target) {
                    let line = line_naming(file, target.name(), script.line);
                    found.push(BrokenReference {
                        holders: Vec::from_iter(script.name.clone()),
                        ..BrokenReference::new(target, file, line, is_central)
                    });
                }
            }
        }
    }
    found
}

fn scripts_of(file: &CodeFile) -> Vec<Script> {
    match name_of(&file.path) {
        "package.json" => package_scripts(file),
        "Makefile" | "makefile" | "GNUmakefile" => recipes(file),
        _ if folder_of(&file.path) == ".github/workflows" => steps(file),
        _ => Vec::new(),
    }
}

fn package_scripts(file: &CodeFile) -> Vec<Script> {
    let package = file.json();
    let scripts = package["scripts"].as_object().into_iter().flatten();
    let script = |(name, text): (&String, &Value)| Script {
        name: Some(name.clone()),
        text: text.as_str().unwrap_or_default().into(),
        line: line_naming(file, &format!("\"{name}\""), 1),
    };
    scripts.map(script).collect()
}

fn recipes(file: &CodeFile) -> Vec<Script> {
    let mut scripts = Vec::new();
    let mut target = "";
    for (text, line) in file.text.lines().zip(1..) {
        match text.strip_prefix('\t') {
            Some(command) => scripts.push(Script {
                name: Some(target.into()),
                text: command.trim_start_matches('@').into(),
                line,
            }),
            None => target = text.split_once(':').map_or(target, |(name, _)| name),
        }
    }
    scripts
}

fn steps(file: &CodeFile) -> Vec<Script> {
    // Such a workflow has files that this repository does not, or lets a step fail.
    let is_unknown = re!(concat!(
        r"repository:|git clone|download-artifact|\b(tar|unzip|ssh) |\bref:|git (checkout|switch)",
        r"|workflow_call|continue-on-error|hashFiles|npm (init|create)|npx create-",
    ));
    if is_unknown.is_match(&file.text) || !re!(r"\.ya?ml$").is_match(&file.path) {
        return Vec::new();
    }
    let mut values = yaml::values(&file.text);
    values
        .retain(|it| matches!(&it.keys[..], [.., steps, run] if steps == "steps" && run == "run"));
    let script = |value: yaml::Value| Script {
        name: None,
        text: value.text,
        line: value.line,
    };
    values.into_iter().map(script).collect()
}

fn targets_of(shell: &str) -> Vec<Target> {
    // It is ready for a failure, or has text in it that is not run.
    if re!(r"\|\||\bif |<<|\btest -|\[ -").is_match(shell) {
        return Vec::new();
    }
    let shell = shell.replace("\\\n", " ");
    let unquoted = re!(r#""[^"]*"|'[^']*'|(?m)(^|\s)#.*$"#).replace_all(&shell, " '' ");
    let commands = re!(r"&&|[|;\n]").split(&unquoted);
    commands.filter_map(target_of).collect()
}

fn target_of(command: &str) -> Option<Target> {
    let words = command.split_whitespace();
    let words = words.skip_while(|word| is_listed(word, LAUNCHERS) || word.contains('='));
    let words: Vec<&str> = words.collect();
    let is_file =
        |word: &str| re!(r"^[\w.][\w./-]*\.([cm]?[jt]s|py|sh|rb|php|ps1)$").is_match(word);
    match words[..] {
        _ if words.contains(&"--if-present") => None,
        ["npm" | "pnpm", "run", name, ..] if re!(r"^\w[\w:-]*$").is_match(name) => {
            // pnpm's `run` is for scripts only, unlike that of yarn and bun.
            Some(Target::PackageScript(name.into()))
        }
        [program, "watch" | "run" | "--watch", file, ..] | [program, file, ..]
            if is_listed(program, INTERPRETERS) && is_file(file) =>
        {
            Some(Target::ScriptFile(file.into()))
        }
        [file, ..] if file.starts_with("./") && is_file(file) => {
            Some(Target::ScriptFile(file.into()))
        }
        _ => None,
    }
}

fn is_missing(search: &Search, file: &CodeFile, script: &Script, target: &Target) -> bool {
    let name = target.name();
    if let Target::PackageScript(_) = target {
        // A package's script runs in its own folder, unless it says otherwise.
        let moves =
            re!(r"\b(cd|pushd) | -(w|C|F|r|ws)\b|--(prefix|workspace|filter|dir|recursive)");
        if name_of(&file.path) == "package.json" && !moves.is_match(&script.text) {
            let scripts = package_scripts(file);
            return !scripts.iter().any(|it| it.name.as_deref() == Some(name));
        }
        let manifests = search.code.files.iter();
        let manifests: Vec<_> = manifests
            .filter(|it| name_of(&it.path) == "package.json")
            .collect();
        let quoted = format!("\"{name}\":");
        let has_it = |it: &&CodeFile| it.text.replace("\" :", "\":").contains(&quoted);
        return !manifests.is_empty() && !manifests.iter().any(has_it);
    }
    // A line that names the file and does not run it may be the one that writes or fetches it.
    let makes_it = |line: &str| line.contains(name_of(name)) && makes_a_file(line);
    let settings = search.supplied.settings_naming(name_of(name));
    is_nowhere(search, file, name) && !settings.iter().any(|it| it.text.lines().any(makes_it))
}

pub(super) fn makes_a_file(line: &str) -> bool {
    re!(r"[^=-]>|\b(cp|mv|ln|curl|wget|tee|touch)\b| -o |--out|^\S+\.\w+ *:").is_match(line)
}

/// Whether nothing in the repository can be what a file names by this relative path.
pub(super) fn is_nowhere(search: &Search, file: &CodeFile, written: &str) -> bool {
    let tail = written.trim_start_matches("./").trim_start_matches("../");
    let tail = tail.trim_end_matches('/');
    // It may be compiled from a source of the same name.
    let stem = without_extension(name_of(tail));
    let is_compiled = |path: &str| {
        let is_output = tail.ends_with("js") && path.ends_with("ts");
        is_output && without_extension(name_of(path)) == stem
    };
    let folder = format!("{tail}/");
    let is_it = |path: &String| ends_in(path, tail) || path.contains(&folder) || is_compiled(path);
    let Some(beside) = follow(folder_of(&file.path), written) else {
        return false;
    };
    !looks_generated(folder_of(tail))
        && !tail.contains("..")
        && !search.code.paths.iter().any(is_it)
        && !search.supplied.has(&beside)
        && !search.supplied.has(tail)
}

/// The first line from `start` on that has the text, or else `start`.
fn line_naming(file: &CodeFile, text: &str, start: u32) -> u32 {
    let mut lines = file.text.lines().zip(1..);
    let found = lines.find(|(line, number)| *number >= start && line.contains(text));
    found.map_or(start, |(_, number)| number)
}
