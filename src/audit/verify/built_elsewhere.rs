//! Is a task's work there under another name? A missing file matters only if the work is nowhere.

use super::work_index::{Work, WorkIndex, is_test, subject_of};
use super::{Case, Doubt, Verifier};
use crate::audit::inventory::DefinitionKind;
use crate::audit::plan::{Name, Role, Statement};
use crate::audit::resolve::NameKind;
use crate::audit::words::re;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let task = case.task()?;
    let missing = case.missing?;
    let work = || {
        verifier
            .work
            .get_or_init(|| WorkIndex::new(verifier.comparison))
    };
    let name = missing.name;
    let similar = match missing.kind {
        NameKind::File => work()
            .named_like(subject_of(name), is_test(name))
            .or_else(|| work().described_by(&purpose(task), is_test(name))),
        NameKind::Symbol => work().named_like(name, name.to_lowercase().contains("test")),
        _ => return None,
    };
    // What the task names beside the missing thing is another thing.
    let is_named_too = |work: &&Work| {
        let mut names = task.names.iter();
        names.any(|it| matches!(&it.name, Name::Symbol { name } if *name == work.name))
    };
    let similar = similar.filter(|it| missing.kind == NameKind::File || !is_named_too(it));
    if let Some(Work { name, path }) = similar.cloned() {
        return Some(Doubt::SimilarWork { name, path });
    }
    if !opening(task).contains(name) {
        return Some(Doubt::OnlyADetail);
    }
    // A task to write tests names what they are to test.
    if missing.kind == NameKind::File && !is_test(name) {
        return contents_are_defined(verifier, task);
    }
    None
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

/// What the task wanted in the file is in another one.
fn contents_are_defined(verifier: &Verifier, task: &Statement) -> Option<Doubt> {
    for named in &task.names {
        if let Name::Symbol { name } = &named.name
            && matches!(named.role, Role::Subject | Role::Mentioned)
            && let Some(found) = verifier
                .comparison
                .index
                .exactly(DefinitionKind::Symbol, name)
        {
            return Some(Doubt::SimilarWork {
                name: found.name.clone(),
                path: found.path.clone(),
            });
        }
    }
    None
}
