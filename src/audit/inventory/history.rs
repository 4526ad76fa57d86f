//! What the repository once had. That tells a name of ours that is gone from another project's name.

use std::collections::{HashMap, HashSet};

use super::*;

const MAX_COMMITS: usize = 1000;
/// Old versions are read up to this many times the size of today's source, and at least this many bytes.
const BUDGET: (usize, usize) = (3, 8 << 20);

vocabulary! {
    /// A file, something that was defined, or a word or string that was merely there.
    RemovedKind { File = "file", Definition = "definition", Word = "word" }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Removal {
    pub was: RemovedKind,
    pub name: String,
    pub path: String,
    /// The commit that removed it. `None` for a change that is not committed.
    pub commit: Option<String>,
    /// For a file, the path that now has its content or its name.
    pub moved_to: Option<String>,
}

impl Removal {
    pub fn is_file(&self) -> bool {
        self.was == RemovedKind::File
    }

    pub fn was_defined(&self) -> bool {
        self.was == RemovedKind::Definition
    }
}

/// Parsing every old version would be slow, so this goes by the look of the lines that were removed.
fn removed(path: &str, old: &str, new: &str) -> Vec<(RemovedKind, String)> {
    let kept: HashSet<&str> = new.lines().collect();
    let gone = crate::text::joined(old.lines().filter(|line| !kept.contains(line)), "\n");
    let definition = re!(
        r"(?m)^[ \t]*(?:(?:pub(?:\([a-z]+\))?|export|default|async|abstract|unsafe) )*(?:fn|def|function|class|struct|enum|trait|interface|type|func(?: \([^)]*\))?) (\w+)|^(?:pub |export )?(?:const|static) (\w+)|^[ \t]*const (\w+) = (?:async )?\(|^[ \t]+(?:async |private |public |static )*(\w+)\([^\n]*\{$"
    );
    let defined = definition
        .captures_iter(if Language::of(path).is_some() {
            &gone
        } else {
            ""
        })
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    let words = re!(r"\b[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\b|--[a-z][a-z0-9-]+")
        .find_iter(&gone)
        .map(|word| word.as_str())
        .chain(code::literals(&gone));
    // Fields and variants, which clap's derive turns into flags and subcommands.
    let members = re!(r"(?m)^ {4,8}(?:pub )?(?:([a-z_]+):|([A-Z]\w+)[ ({,])")
        .captures_iter(if old.contains("clap") { &gone } else { "" });
    let members =
        members.filter_map(|found| Some(parts(found.get(1).or(found.get(2))?.as_str()).join("-")));
    let words = words
        .map(|word| word.trim_start_matches('-').to_owned())
        .chain(members)
        .filter(|_| !is_test_file(path));
    defined
        .map(|name| (RemovedKind::Definition, name.to_owned()))
        .chain(words.map(|word| (RemovedKind::Word, word)))
        .collect()
}

pub(super) fn read(
    repo: &Repo,
    snapshot: Snapshot,
    tip: Option<Commit>,
    source_bytes: usize,
    reading: &mut Inventory,
) {
    let commits: Vec<Commit> = tip
        .into_iter()
        .flat_map(|tip| repo.first_parents(tip))
        .take(MAX_COMMITS)
        .collect();
    let newer = std::iter::once((snapshot, None)).chain(
        commits
            .iter()
            .map(|commit| (commit.snapshot, Some(commit.id.to_string()))),
    );
    let steps: Vec<_> = newer.zip(&commits).collect();
    let changes = steps.par_iter().flat_map_iter(|((new, commit), old)| {
        let mut changes = Vec::new();
        // A partial clone may lack old trees, and then history is just shorter.
        let _ = repo.diff(
            old.snapshot,
            *new,
            &Scope::everything(),
            &mut |path, old, new| changes.push((commit, path.to_string(), old, new)),
        );
        changes
    });
    let all: Vec<_> = changes.collect();
    let name = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
    // A file of the same name that one commit adds as it deletes another is that file, moved and edited.
    let added = all
        .iter()
        .filter(|(_, path, old, _)| old.is_none() && reading.files.contains(path));
    let added: HashMap<_, &String> = added
        .map(|(commit, path, ..)| ((*commit, name(path)), path))
        .collect();
    let changes: Vec<_> = all
        .iter()
        .filter_map(|(commit, path, old, new)| Some((*commit, path.clone(), (*old)?, *new)))
        .collect();

    let present = repo
        .files(snapshot, &Scope::everything())
        .unwrap_or_default();
    let by_blob: HashMap<ObjectId, String> = present
        .into_iter()
        .map(|(path, blob)| (blob, path.to_string()))
        .collect();
    let mut seen = HashSet::new();
    for (commit, path, old, _) in changes
        .iter()
        .filter(|(_, path, _, new)| new.is_none() && !reading.files.contains(path))
    {
        let former = Removal {
            was: RemovedKind::File,
            name: path.clone(),
            path: path.clone(),
            commit: (*commit).clone(),
            moved_to: by_blob
                .get(old)
                .filter(|_| !old.is_empty_blob())
                .or(added.get(&(*commit, name(path))).copied())
                .cloned(),
        };
        reading.removals.extend(
            seen.insert((RemovedKind::File, path.clone()))
                .then_some(former),
        );
    }

    let is_code = |path: &str| {
        is_readable(path) && (Language::of(path).is_some() || path.ends_with("package.json"))
    };
    let versions: Vec<_> = changes
        .iter()
        .filter(|(_, path, ..)| is_code(path))
        .collect();
    let (mut budget, mut read) = ((source_bytes * BUDGET.0).max(BUDGET.1), 0);
    let mut homes: HashMap<String, String> = HashMap::new();
    for batch in versions.chunks(64) {
        let text = |blob: Option<ObjectId>| {
            blob.and_then(|blob| repo.blob(blob).ok())
                .filter(|data| data.len() <= MAX_SOURCE_BYTES)
                .and_then(|data| String::from_utf8(data).ok())
                .unwrap_or_default()
        };
        let compare = |&&(_, ref path, old, new): &&(_, String, ObjectId, Option<ObjectId>)| {
            let (old, new) = (text(Some(old)), text(new));
            (old.len() + new.len(), removed(path, &old, &new))
        };
        for ((commit, path, ..), (size, removed)) in batch
            .iter()
            .zip(batch.par_iter().map(compare).collect::<Vec<_>>())
        {
            budget = budget.saturating_sub(size);
            for (was, name) in removed.into_iter().filter(|key| seen.insert(key.clone())) {
                homes
                    .extend((was == RemovedKind::Definition).then(|| (name.clone(), path.clone())));
                reading.removals.push(Removal {
                    was,
                    name,
                    path: path.clone(),
                    commit: (*commit).clone(),
                    moved_to: None,
                });
            }
        }
        read += batch.len();
        if budget == 0 {
            break;
        }
    }
    let defined: HashSet<(String, String)> = reading
        .definitions
        .iter()
        .map(|found| (found.name.clone(), found.path.clone()))
        .collect();
    for definition in reading
        .definitions
        .iter_mut()
        .filter(|found| found.kind == DefinitionKind::Symbol)
    {
        definition.moved_from = homes
            .get(&definition.name)
            .filter(|home| !defined.contains(&(definition.name.clone(), (*home).clone())))
            .cloned();
    }
    if read < versions.len() || commits.len() == MAX_COMMITS || repo.is_shallow() {
        reading.limits.push(format!("History was read for {} commits, and {read} old versions of files. What was removed earlier may be taken for another project's name.", commits.len()));
    }
}
