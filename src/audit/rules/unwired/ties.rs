//! Which tasks promise a piece of dead code, and which may yet put it to use.

use std::collections::HashMap;

use crate::audit::gap::promises::lines_of;
use crate::audit::inventory::DeadCode;
use crate::audit::plan::{Class, Plan, Requirement, Statement};
use crate::audit::words::{parts, re, stems};
use crate::code::paths::{ends_in, folder_of, name_of, without_extension};

/// A task's own line, or one bullet under it.
#[derive(Clone, Copy)]
struct Bullet<'a> {
    task: &'a Statement,
    text: &'a str,
}

pub struct Tasks<'a> {
    /// The bullets of ticked tasks that ask for code, by each identifier and file name in them.
    ticked: HashMap<&'a str, Vec<Bullet<'a>>>,
    /// The same for tasks that are still open.
    open: HashMap<&'a str, Vec<Bullet<'a>>>,
    /// By document, the first open task that speaks of putting parts together.
    wiring: HashMap<&'a str, &'a Statement>,
}

impl<'a> Tasks<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut tasks = Self {
            ticked: HashMap::new(),
            open: HashMap::new(),
            wiring: HashMap::new(),
        };
        for task in plan.statements.iter().filter(|it| it.class == Class::Task) {
            if !matches!(
                task.requirement,
                Requirement::Required | Requirement::Optional
            ) {
                continue;
            }
            if !task.is_ticked() && !asks_for_code(&task.text) {
                continue;
            }
            for text in lines_of(task) {
                if asks_for_code(text) {
                    tasks.add(Bullet { task, text });
                }
            }
        }
        tasks
    }

    fn add(&mut self, bullet: Bullet<'a>) {
        let Bullet { task, text } = bullet;
        let index = if task.is_ticked() {
            &mut self.ticked
        } else {
            let wires = re!(r"(?i)\b(wire|integrate|hook up|connect|register|mount)\b");
            if wires.is_match(text) {
                self.wiring.entry(&task.path).or_insert(task);
            }
            &mut self.open
        };
        let identifiers = re!(r"\w+").find_iter(text).map(|it| it.as_str());
        for word in identifiers.chain(paths_in(text).map(name_of)) {
            index.entry(word).or_default().push(bullet);
        }
    }

    /// Those that name it come first.
    pub fn claiming(&self, code: &DeadCode) -> Vec<&'a Statement> {
        let with = |word: &str| self.ticked.get(word).into_iter().flatten();
        let by_name = with(&code.name).filter(|bullet| names_it(bullet, code));
        let by_file = with(name_of(&code.path)).filter(|bullet| describes_it(bullet, code));
        let by_owner = code.owner.iter().flat_map(|owner| with(owner));
        let by_owner = by_owner.filter(|bullet| describes_method(bullet.task, code));
        let mut tasks: Vec<&Statement> = Vec::new();
        for bullet in by_name.chain(by_file).chain(by_owner) {
            if !tasks.iter().any(|known| known.id == bullet.task.id) {
                tasks.push(bullet.task);
            }
        }
        tasks
    }

    pub fn still_to_wire(&self, code: &DeadCode, ticked: &Statement) -> Option<&'a Statement> {
        let mut naming = self.open.get(code.name.as_str()).into_iter().flatten();
        let naming = naming.find(|bullet| names_it(bullet, code));
        let wiring = self.wiring.get(ticked.path.as_str()).copied();
        naming.map(|bullet| bullet.task).or(wiring)
    }
}

/// False for a bullet that tests, checks, describes or takes away.
fn asks_for_code(text: &str) -> bool {
    let other_work = re!(concat!(
        r"(?i)\b(tests?|testing|document|documentation|jsdoc|docstrings?|stubs?|placeholders?",
        r"|skeleton|future|unused|remov\w+|delet(ed|ing)|deprecat\w+|instead of|no longer)\b",
    ));
    let opening_verb =
        re!(r"^(\S*\d\S* |\[\w+\] )*(?i:verify|review|confirm|check|audit|delete|keep)\b");
    let prose = re!(r"`[^`]*`").replace_all(text, "");
    let clause = re!(r"[.;:] | — | - ")
        .split(&prose)
        .next()
        .unwrap_or_default();
    !other_work.is_match(clause) && !opening_verb.is_match(text) && !text.contains(".test.")
}

fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let paths = re!(r"[\w@./\[\]-]*[\w\]]\.[a-z]{1,6}\b").find_iter(text);
    paths.map(|path| path.as_str().trim_start_matches(['.', '/']))
}

fn names_its_file(text: &str, code: &DeadCode) -> bool {
    paths_in(text).any(|path| ends_in(&code.path, path))
}

fn names_it(bullet: &Bullet, code: &DeadCode) -> bool {
    let is_placed = lines_of(bullet.task).any(|text| {
        names_its_file(text, code) || code.owner.as_ref().is_some_and(|it| text.contains(it))
    });
    // A method's name, or a plain word, may be anyone's.
    let is_distinct = code.owner.is_none() && parts(&code.name).len() > 1;
    let is_elsewhere = paths_in(bullet.text).any(|path| path.contains('/')) && !is_placed;
    is_placed || (is_distinct && !is_elsewhere)
}

/// A task may name a file and be about something else in it.
fn describes_it(bullet: &Bullet, code: &DeadCode) -> bool {
    if !names_its_file(bullet.text, code) {
        return false;
    }
    let is_barrel = matches!(
        without_extension(name_of(&code.path)),
        "index" | "__init__" | "mod"
    );
    if code.fills_its_file && (!is_barrel || bullet.text.contains(name_of(folder_of(&code.path)))) {
        return true;
    }
    let mut prose = bullet.text.to_owned();
    for path in paths_in(bullet.text) {
        prose = prose.replace(path, "");
    }
    // Its name has to be spelled out in plain words, as `stop_command` is in "the stop command".
    let name = parts(&code.name).join(" ");
    let is_spelled_out = prose.to_lowercase().contains(&name);
    is_spelled_out && stems(&code.name).len() > 1
}

/// Of a task that builds the method's type: one of its bullets has all the words of the method.
fn describes_method(task: &Statement, method: &DeadCode) -> bool {
    let mut name = stems(&method.name);
    for word in stems(method.owner.as_deref().unwrap_or_default()) {
        name.remove(&word);
    }
    let is_described = |text: &str| {
        let words = stems(text);
        // The stemmer leaves `verifi` of "verify", and `verif` of "verification".
        let has =
            |stem: &String| words.contains(stem) || words.contains(stem.trim_end_matches('i'));
        asks_for_code(text) && name.iter().all(has)
    };
    name.len() > 1 && lines_of(task).any(is_described)
}
