//! Ties stubs to the tasks that claim them, by the file that a task names and the words that they share.

use std::collections::HashMap;

use super::*;
use crate::audit::inventory::Definition;
use crate::audit::plan::Name;

/// By the id of the task.
pub fn tie<'r>(plan: &Plan, reading: &'r Inventory) -> HashMap<String, Vec<&'r Definition>> {
    let mut files: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
    reading
        .definitions
        .iter()
        .filter(|found| found.is(Property::Function))
        .for_each(|function| files.entry(&function.path).or_default().push(function));
    let mut tasks: HashMap<&str, Vec<(&Statement, &String)>> = HashMap::new();
    for task in plan.statements.iter().filter(|task| {
        task.is_ticked()
            && !words::re!(r"(?i)\b(stub|placeholder|skeleton|scaffold)").is_match(&task.text)
    }) {
        for path in task.names.iter().filter_map(|named| {
            if let Name::Path { path } = &named.name {
                Some(path)
            } else {
                None
            }
        }) {
            tasks
                .entry(path.rsplit('/').next().unwrap_or(path))
                .or_default()
                .push((task, path));
        }
    }

    let mut tied: HashMap<String, Vec<&Definition>> = HashMap::new();
    for (file, functions) in files {
        let naming = tasks
            .get(file.rsplit('/').next().unwrap_or(file))
            .into_iter()
            .flatten()
            .filter(|(_, path)| file.ends_with(*path));
        let all_stubs = functions.iter().all(|function| function.is(Property::Stub));
        for stub in functions
            .iter()
            .filter(|function| function.is(Property::Stub))
        {
            let (name, both) = (
                stems(&stub.name),
                stems(&format!("{} {}", stub.name, stub.note)),
            );
            let score = |&(task, path): &(&'_ Statement, &String)| {
                let words = stems(&task.text.replace(path, ""));
                let shared = words.intersection(&both).count();
                // One word is enough if it is the stub's whole name, or the file has nothing else.
                if shared >= 2 || (shared == 1 && name.is_subset(&words)) {
                    shared + 1
                } else {
                    usize::from(all_stubs)
                }
            };
            let best = naming.clone().map(score).max().filter(|&best| best > 0);
            naming
                .clone()
                .filter(|task| Some(score(task)) == best)
                .for_each(|(task, _)| tied.entry(task.id.clone()).or_default().push(stub));
        }
    }
    tied
}
