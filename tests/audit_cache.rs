//! The audit's caches never change its answer.

use fastrand::Rng;
use serde_json::Value;

use crate::audit::planned;
use crate::sandbox::Sandbox;

const NAMES: [&str; 5] = [
    "pack_files",
    "send_report",
    "load_index",
    "extract_zip",
    "list_entries",
];
const FILES: [&str; 3] = ["src/archive.rs", "src/index.rs", "src/report.rs"];

fn append(repo: &Sandbox, path: &str, text: &str) {
    let old = std::fs::read_to_string(repo.dir.join(path)).unwrap_or_default();
    repo.write(path, old + text);
}

fn edit(repo: &Sandbox, random: &mut Rng) {
    let name = random.choice(NAMES).unwrap();
    let file = random.choice(FILES).unwrap();
    let module = &file["src/".len()..file.len() - ".rs".len()];
    let call = format!("{module}::{name}();");
    let rewrite = |path: &str, change: &dyn Fn(String) -> String| {
        let old = std::fs::read_to_string(repo.dir.join(path)).unwrap_or_default();
        repo.write(path, change(old));
    };
    match random.u8(..9) {
        0 => append(
            repo,
            file,
            &format!("\npub fn {name}() {{\n    todo!()\n}}\n"),
        ),
        1 => append(
            repo,
            file,
            &format!("\npub fn {name}() -> u32 {{\n    std::process::id()\n}}\n"),
        ),
        2 => rewrite("src/main.rs", &|old| {
            format!(
                "mod {module};\n{}",
                old.replace("fn main() {", &format!("fn main() {{\n{call}"))
            )
        }),
        3 => rewrite("src/main.rs", &|old| {
            old.replace(&format!("::{name}("), "::other(")
        }),
        4 => rewrite(file, &|old| old.replace(name, &format!("{name}_anew"))),
        5 => drop(std::fs::rename(
            repo.dir.join(file),
            repo.dir.join("src/moved.rs"),
        )),
        6 => append(
            repo,
            "README.md",
            &format!("\nCall `{name}` in `{file}`.\n"),
        ),
        7 => append(
            repo,
            "specs/001-archives/tasks.md",
            &format!("- [X] Write `{name}` in {file}\n"),
        ),
        _ => rewrite(".gitclaims", &|old| match old.is_empty() {
            true => "[claims \"audit\"]\nignore = specs\n".to_owned(),
            false => String::new(),
        }),
    }
}

fn damage_a_cache(repo: &Sandbox, random: &mut Rng) {
    let names = "audit changes documents earlier edits outlines scans statements";
    let name = random.choice(Vec::from_iter(names.split(' '))).unwrap();
    let path = repo.dir.join(format!(".git/claims/{name}.cache"));
    let mut bytes = std::fs::read(&path).unwrap();
    let position = random.usize(..bytes.len());
    match random.bool() {
        true => bytes.truncate(position + 1),
        false => bytes[position] ^= 1,
    }
    std::fs::write(path, bytes).unwrap();
}

/// Without what names the run.
fn registry(repo: &Sandbox, flags: &str) -> Value {
    let mut registry = repo.json(&format!("audit {flags}"));
    registry["run"].take();
    registry
}

#[test]
fn cached_and_uncached_audits_agree_over_random_edits() {
    let mut rules = std::collections::BTreeSet::new();
    for seed in 0..2 {
        let (repo, mut random) = (planned(), Rng::with_seed(seed));
        repo.git("tag start");
        for step in 0..12 {
            edit(&repo, &mut random);
            edit(&repo, &mut random);
            if random.bool() {
                repo.git("add -A");
                repo.git("commit -q --allow-empty -m Step");
            }
            if step % 3 == 2 {
                damage_a_cache(&repo, &mut random);
            }
            let since = if step % 2 == 0 { "--since start" } else { "" };
            let cached = registry(&repo, since);
            assert!(
                cached == registry(&repo, &format!("{since} --no-cache")),
                "{seed}, {step}"
            );
            let findings = cached["gap"]["findings"].as_array().unwrap();
            rules.extend(findings.iter().map(|it| it["rule"].to_string()));
        }
    }
    assert!(rules.len() >= 5, "the edits gave only {rules:?}");
}

#[test]
fn history_that_is_fetched_later_is_read() {
    let origin = planned();
    origin.replace("src/archive.rs", "list_entries", "count_entries");
    for message in ["Rename", "One", "Two"] {
        origin.git(&format!("commit -qa --allow-empty -m {message}"));
    }
    let repo = origin.clone_as("shallow", "--depth 1");
    let shallow = registry(&repo, "");
    repo.git("fetch -q --deepen 3");
    let deeper = registry(&repo, "");
    assert!(deeper == registry(&repo, "--no-cache") && deeper != shallow);
}

#[test]
fn an_inventory_is_not_reused_for_another_catalog() {
    let repo = Sandbox::with(&[
        ("app.py", "def main(): pass\n"),
        ("TODO.md", "- [x] Implement `load_rows`\n"),
    ]);
    repo.on("main", "add 'It has load_rows'");
    registry(&repo, "--at HEAD");
    let other = "--at HEAD --catalog other.json";
    assert!(registry(&repo, other) == registry(&repo, &format!("{other} --no-cache")));
}
