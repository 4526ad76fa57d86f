//! Compose files that build from a Dockerfile, and Dockerfiles that copy a file, that is not there.

use std::collections::BTreeMap;

use super::commands::{is_nowhere, makes_a_file};
use super::supplied::looks_generated;
use super::{BrokenReference, Search, Target, yaml};
use crate::audit::words::re;
use crate::code::CodeFile;
use crate::code::paths::{folder_of, follow, name_of};

/// What a compose file says of how one service is built.
#[derive(Default)]
struct Build {
    context: Option<String>,
    dockerfile: Option<String>,
    line: u32,
    /// It has a Dockerfile inline, or takes keys from elsewhere.
    is_unknown: bool,
}

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    for (_, file) in search.program.files() {
        let name = name_of(&file.path);
        if re!(r"^(docker-)?compose([.-][\w.-]+)?\.ya?ml$").is_match(name) {
            for build in builds_of(file) {
                let missing = missing_dockerfile(search, file, &build).map(Target::ContainerFile);
                found.extend(missing.map(|it| BrokenReference::new(it, file, build.line, true)));
            }
        } else if re!(r"^(Docker|Container)file(\.[a-z]+)?$").is_match(name)
            && !re!(r"\.(template|tmpl|tpl|in|dockerignore|example)$").is_match(name)
        {
            found.extend(missing_sources(search, file));
        }
    }
    found
}

fn builds_of(file: &CodeFile) -> Vec<Build> {
    let mut builds: BTreeMap<String, Build> = BTreeMap::new();
    for value in yaml::values(&file.text) {
        let keys: Vec<&str> = value.keys.iter().map(String::as_str).collect();
        let ["services", service, "build", inner @ ..] = &keys[..] else {
            continue;
        };
        let build = builds.entry((*service).into()).or_default();
        let is_plain_path = re!(r"^[\w.][\w./-]*$").is_match(&value.text);
        match inner {
            [] | ["context"] if is_plain_path => build.context = Some(value.text),
            ["dockerfile"] if is_plain_path => build.dockerfile = Some(value.text),
            [] | ["context" | "dockerfile" | "dockerfile_inline" | "<<"] => build.is_unknown = true,
            _ => continue,
        }
        build.line = value.line;
    }
    builds.into_values().filter(|it| !it.is_unknown).collect()
}

fn missing_dockerfile(search: &Search, file: &CodeFile, build: &Build) -> Option<String> {
    let dockerfile = build.dockerfile.as_deref().unwrap_or("Dockerfile");
    let written = format!("{}/{dockerfile}", build.context.as_ref()?);
    let path = follow(folder_of(&file.path), &written)?;
    // It may be run from the root, or be merged with a file that names another Dockerfile.
    let from_root = follow("", &written).unwrap_or_default();
    let is_it = |other: &String| {
        let is_variant = build.dockerfile.is_none()
            && folder_of(other) == folder_of(&path)
            && name_of(other).to_lowercase().contains("dockerfile")
            && !search.supplied.settings_naming(name_of(other)).is_empty();
        is_variant || other.eq_ignore_ascii_case(&path) || *other == from_root
    };
    let is_supplied = search.supplied.has(&path) || looks_generated(folder_of(&written));
    (!is_supplied && !search.code.paths.iter().any(is_it)).then_some(path)
}

fn missing_sources(search: &Search, file: &CodeFile) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    for (text, line) in file.text.lines().zip(1..) {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        if words.first() != Some(&"COPY") || text.contains("--from") || text.contains("<<") {
            continue;
        }
        words.pop();
        for &source in words.iter().skip(1) {
            // A bare word may be a program that was built beforehand.
            let is_file_or_folder = re!(r"^(\./)?\w[\w./-]*(\.\w+|/)$").is_match(source);
            if is_file_or_folder && is_nowhere(search, file, source) && !is_made(search, source) {
                let target = Target::CopiedFile(source.into());
                found.push(BrokenReference::new(target, file, line, true));
            }
        }
    }
    found
}

fn is_made(search: &Search, source: &str) -> bool {
    let name = name_of(source.trim_end_matches('/'));
    let makes_it = |line: &str| line.contains(name) && makes_a_file(line);
    let settings = search.supplied.settings_naming(name);
    looks_generated(source)
        || re!(r"\.(jar|war|whl|gz|tgz|zip|deb|rpm|apk|exe|dll|pem|crt|key)$").is_match(name)
        || settings.iter().any(|it| it.text.lines().any(makes_it))
}
