//! Live code that may do the job of dead code, going by their names.

use std::collections::BTreeSet;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::dead::{DeadCode, does_work};
use crate::audit::words::{parts, stems};
use crate::code::{Codebase, Reach};
use crate::syntax::{Definition, SymbolKind};

/// A name that begins so asks after a thing or switches it on, and is not that thing.
const SWITCHES: [&str; 7] = ["show", "hide", "dismiss", "toggle", "has", "is", "set"];
/// These say what shape code has, and not what it does.
const SHAPES: &str = "handle handler click button manager service use";

type Words = BTreeSet<String>;

/// A twin has all the words of the dead name, and at most one more.
pub(super) fn note_twins(code: &Codebase, reach: &Reach, dead: &mut [DeadCode]) {
    let shapes = stems(SHAPES);
    let name_and_job = |name: &str| -> [Words; 2] {
        let words = stems(name);
        let job = &words - &shapes;
        [words, job]
    };
    let live = live_code(code, reach);
    let jobs: Vec<[Words; 2]> = live.par_iter().map(|it| name_and_job(it.name())).collect();
    let mut by_job: FxHashMap<Words, &str> = FxHashMap::default();
    for (found, jobs) in live.into_iter().zip(jobs) {
        for job in jobs {
            // One word in common is chance. And a type with a longer name is often only data.
            if job.len() > 2 && found.kind == SymbolKind::Function {
                for extra in &job {
                    let mut fewer = job.clone();
                    fewer.remove(extra);
                    by_job.entry(fewer).or_insert(found.name());
                }
            }
            by_job.insert(job, found.name());
        }
    }
    for found in dead {
        let [name, job] = name_and_job(&found.name);
        let by_name = by_job.get(&name).filter(|_| !name.is_empty());
        let twin = by_name.or(by_job.get(&job).filter(|_| job.len() > 1));
        found.twin = twin.map(|name| (*name).to_owned());
    }
}

/// The types and functions that could be twins.
fn live_code<'c>(code: &'c Codebase, reach: &Reach) -> Vec<&'c Definition> {
    let mut live = Vec::new();
    for (id, file) in code.files.iter().enumerate() {
        for found in &file.outline.definitions {
            let is_code = found.kind == SymbolKind::Type || does_work(found);
            let is_live = reach.is_judged(id) && reach.is_live(id, found.lines.end);
            if is_code && is_live && !is_switch(found.name()) {
                live.push(found);
            }
        }
    }
    live
}

fn is_switch(name: &str) -> bool {
    let words = parts(name);
    words
        .first()
        .is_some_and(|it| SWITCHES.contains(&it.as_str()))
}
