//! Ties stubs to the ticked tasks that claim them, by a named file or by shared words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::named_paths;
use super::promises::{is_about_tests, lines_of};
use super::shortcuts::{asks_for_a_shortcut, asks_to_build, telling_stems};
use crate::audit::inventory::{Definition, Inventory, Property};
use crate::audit::plan::{Class, Plan, Statement};
use crate::audit::words::stems;
use crate::code::paths::{ends_in, name_of};

/// One word in common is often chance.
const MIN_SHARED_WORDS: usize = 2;

/// A ticked task, with one of the paths that it names.
struct TaskOnFile<'a> {
    task: &'a Statement,
    path: &'a str,
}

/// The stems that say what a stub should do.
struct StubWords {
    of_name: BTreeSet<String>,
    of_name_and_comment: BTreeSet<String>,
}

/// Why a task is taken to claim a stub, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    FileHasOnlyStubs,
    SharedWords(usize),
}

/// The stubs that each task claims, by the task's id.
pub(super) fn by_claiming_task<'a>(
    plan: &'a Plan,
    inventory: &'a Inventory,
) -> HashMap<&'a str, Vec<&'a Definition>> {
    let tasks = tasks_by_file_name(plan);
    let mut claimed: HashMap<&str, Vec<&Definition>> = HashMap::new();
    for (file, functions) in functions_by_file(inventory) {
        let Some(namesakes) = tasks.get(name_of(file)) else {
            continue;
        };
        let on_file = namesakes.iter().filter(|it| ends_in(file, it.path));
        let on_file: Vec<&TaskOnFile> = on_file.collect();
        let has_only_stubs = functions.iter().all(|it| it.is(Property::Stub));
        for stub in functions.into_iter().filter(|it| it.is(Property::Stub)) {
            for task in closest_tasks(stub, &on_file, has_only_stubs) {
                claimed.entry(&task.id).or_default().push(stub);
            }
        }
    }
    let definitions = inventory.definitions.iter();
    let called = definitions.filter(|it| it.is(Property::Stub) && it.is(Property::Called));
    for (stub, task) in spelled_out(plan, called.collect()) {
        let stubs = claimed.entry(&task.id).or_default();
        if !stubs.iter().any(|&known| std::ptr::eq(known, stub)) {
            stubs.push(stub);
        }
    }
    claimed
}

/// For `handleExportInvoice`, "Implement the export of invoices". A stub that an open task spells
/// out too, or one that asks for a placeholder, is known to the plan.
fn spelled_out<'a>(
    plan: &'a Plan,
    stubs: Vec<&'a Definition>,
) -> Vec<(&'a Definition, &'a Statement)> {
    if stubs.is_empty() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for task in plan.statements.iter().filter(|it| it.class == Class::Task) {
        let of_product = lines_of(task).filter(|line| !is_about_tests(line));
        lines.extend(of_product.map(|line| (task, line, stems(line))));
    }
    let mut claims = Vec::new();
    for stub in stubs {
        let name = telling_stems(&stub.name);
        let mut spelling = lines.iter().filter(|(_, _, words)| name.is_subset(words));
        let is_known = spelling
            .clone()
            .any(|(task, ..)| !task.is_ticked() || lines_of(task).any(asks_for_a_shortcut));
        if name.len() >= MIN_SHARED_WORDS && !is_known {
            let building = spelling.find(|(_, line, _)| asks_to_build(line));
            claims.extend(building.map(|&(task, ..)| (stub, task)));
        }
    }
    claims
}

fn tasks_by_file_name(plan: &Plan) -> HashMap<&str, Vec<TaskOnFile<'_>>> {
    let mut tasks: HashMap<&str, Vec<TaskOnFile>> = HashMap::new();
    for task in &plan.statements {
        if !task.is_ticked() || task.asks_for_stub() {
            continue;
        }
        for path in named_paths(task) {
            let namesakes = tasks.entry(name_of(path)).or_default();
            namesakes.push(TaskOnFile { task, path });
        }
    }
    tasks
}

fn functions_by_file(inventory: &Inventory) -> BTreeMap<&str, Vec<&Definition>> {
    let mut files: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
    for definition in &inventory.definitions {
        if definition.is(Property::Function) {
            files.entry(&definition.path).or_default().push(definition);
        }
    }
    files
}

/// Those of the tasks that have the strongest tie to the stub.
fn closest_tasks<'a>(
    stub: &Definition,
    tasks: &[&TaskOnFile<'a>],
    file_has_only_stubs: bool,
) -> Vec<&'a Statement> {
    let words = StubWords {
        of_name: stems(&stub.name),
        of_name_and_comment: stems(&format!("{} {}", stub.name, stub.note)),
    };
    let mut tied = Vec::new();
    for on_file in tasks {
        if let Some(tie) = tie_by_words(&words, on_file) {
            tied.push((tie, on_file.task));
        } else if file_has_only_stubs {
            tied.push((Tie::FileHasOnlyStubs, on_file.task));
        }
    }
    let strongest = tied.iter().map(|&(tie, _)| tie).max();
    tied.retain(|&(tie, _)| Some(tie) == strongest);
    tied.into_iter().map(|(_, task)| task).collect()
}

fn tie_by_words(stub: &StubWords, on_file: &TaskOnFile) -> Option<Tie> {
    let words = stems(&on_file.task.text.replace(on_file.path, ""));
    let shared = words.intersection(&stub.of_name_and_comment).count();
    let has_whole_name = shared > 0 && stub.of_name.is_subset(&words);
    (shared >= MIN_SHARED_WORDS || has_whole_name).then_some(Tie::SharedWords(shared))
}
