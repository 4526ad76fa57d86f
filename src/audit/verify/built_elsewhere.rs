//! Is a task's work there under another name? A missing file matters only if the work is nowhere.

use std::collections::HashMap;

use super::work_index::{Work, WorkIndex, is_test, subject_of};
use super::{Case, Doubt, Verifier};
use crate::audit::gap::GapComparison;
use crate::audit::inventory::DefinitionKind;
use crate::audit::plan::{Name, Role, Statement};
use crate::audit::resolve::NameKind;
use crate::audit::words::re;
use crate::code::is_named_like_a_test;
use crate::code::paths::{extension_of, folder_of, name_of, without_extension};

/// For each missing file, the work of one of the tasks that name it.
pub(super) type WorkByFile = HashMap<String, Work>;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let task = case.task()?;
    let missing = case.missing?;
    let (name, comparison) = (missing.name, verifier.comparison);
    if !matches!(missing.kind, NameKind::File | NameKind::Symbol) {
        return None;
    }
    let work = verifier.work.get_or_init(|| WorkIndex::new(comparison));
    let similar = if missing.kind == NameKind::File {
        let by_file = verifier
            .work_by_file
            .get_or_init(|| work_by_file(comparison, work));
        by_file.get(name)
    } else {
        // What the task names beside the missing thing is another thing.
        let is_another = |it: &&Work| !symbols(task).any(|(_, symbol)| symbol == it.name);
        let in_tests = name.to_lowercase().contains("test");
        let similar = work.named_like(name, in_tests).filter(is_another);
        // Whoever builds a task names things anew, so one word of its subject is sign enough.
        similar.or_else(|| work.on_subject_of(name, in_tests))
    };
    if let Some(Work { name, path }) = similar.cloned() {
        return Some(Doubt::SimilarWork { name, path });
    }
    // Tasks list their tests among their details, and no other work can stand in for a test.
    let is_test_file = missing.kind == NameKind::File && is_named_like_a_test(name_of(name));
    if !is_test_file && !opening(task).contains(name) {
        return Some(Doubt::OnlyADetail);
    }
    let stem = without_extension(name_of(name));
    let is_vague = !work.is_telling(stem) && !work.is_telling(&purpose(task));
    is_vague.then_some(Doubt::Vague)
}

/// If one task's work went elsewhere, the file was given up, and its absence says nothing of the
/// other tasks.
fn work_by_file(comparison: &GapComparison, work: &WorkIndex) -> WorkByFile {
    let mut by_file = WorkByFile::new();
    for (task, file) in comparison.promised_names() {
        let path = &file.name;
        if file.kind != NameKind::File || !file.is_absent() || by_file.contains_key(path) {
            continue;
        }
        let found = work
            .named_like(subject_of(path), is_test(path))
            .or_else(|| work.described_by(&purpose(task), is_test(path)))
            .cloned()
            .or_else(|| folder_as_one_file(comparison, path))
            .or_else(|| contents_defined_elsewhere(comparison, task, path))
            .or_else(|| on_the_same_subject(work, path));
        by_file.extend(found.map(|found| (path.clone(), found)));
    }
    by_file
}

/// Agents lay code out anew as they go, so any code on a file's subject may hold its work. No other
/// test stands in for a test, though.
fn on_the_same_subject(work: &WorkIndex, path: &str) -> Option<Work> {
    if is_test(path) {
        return None;
    }
    let mut subject = subject_of(path);
    if !work.is_telling(subject) {
        subject = name_of(folder_of(path));
    }
    work.on_subject_of(subject, false).cloned()
}

/// Its first sentence, up to any dash that sets off an explanation.
fn opening(task: &Statement) -> &str {
    let mut clauses = re!(r"[^\d][.;] | [—–-] ").find_iter(&task.text);
    &task.text[..clauses.next().map_or(task.text.len(), |end| end.end())]
}

/// What the task asks for, without its first verb and the paths that it names.
fn purpose(task: &Statement) -> String {
    let no_purpose = re!(r"^(\S*\d\S* |\[\w+\] )*\w+ |\S*[/.]\w\S*");
    no_purpose.replace_all(opening(task), " ").into_owned()
}

fn symbols(task: &Statement) -> impl Iterator<Item = (Role, &str)> {
    task.names.iter().filter_map(|named| match &named.name {
        Name::Symbol { name } => Some((named.role, name.as_str())),
        _ => None,
    })
}

/// A module that was planned as `log/rotate.rs` and others often turns out as one `log.rs`.
fn folder_as_one_file(comparison: &GapComparison, path: &str) -> Option<Work> {
    let one_file = format!("{}.{}", folder_of(path), extension_of(path));
    let found = comparison.index.path(&one_file)?;
    Some(Work {
        name: subject_of(found).into(),
        path: found.into(),
    })
}

fn contents_defined_elsewhere(
    comparison: &GapComparison,
    task: &Statement,
    path: &str,
) -> Option<Work> {
    // A task to write tests names what they are to test.
    if is_test(path) {
        return None;
    }
    let found = symbols(task)
        .filter(|(role, _)| matches!(role, Role::Subject | Role::Mentioned))
        .find_map(|(_, name)| comparison.index.exactly(DefinitionKind::Symbol, name))?;
    Some(Work {
        name: found.name.clone(),
        path: found.path.clone(),
    })
}
