//! What a task's verb and its remarks say about the names in it.

use super::role::{Role, clause_before};
use crate::audit::words::re;

/// What a task asks for, after its number and its tags.
pub fn instruction(task: &str) -> &str {
    let lead = re!(concat!(
        r"(?i)^(\[[^\]]*\]:? +|((sub)?task|step) [\d.]+[a-z]?:? +|action: +",
        r"|[a-z]{0,3}-?\d[\d.]*[a-z]?:? +|[—–-] +)*",
    ));
    &task[lead.find(task).map_or(0, |lead| lead.end())..]
}

pub fn asks_to_build(task: &str) -> bool {
    re!(r"(?i)^(create|implement|add|write|define|build|introduce)\b").is_match(instruction(task))
}

pub fn asks_to_delete(task: &str) -> bool {
    let verb = re!(r"(?i)^(delete|remove|drop|retire|eliminate|uninstall|deprecate|archive)[ :]");
    verb.is_match(instruction(task))
}

/// Whether what it starts from is gone afterwards, under that name.
pub fn asks_to_replace(task: &str) -> bool {
    let verb = re!(r"(?i)^(replace|rename|move|migrate|convert|port|merge|consolidate|split)[ :]");
    verb.is_match(instruction(task))
}

/// The role of a name that stands between these two parts of a task.
pub(super) fn role(before: &str, after: &str, is_path: bool) -> Role {
    let clause = clause_before(before);
    let rest = re!(r"[.;] ").split(after).next().unwrap_or_default();
    let role = if is_path && is_place_of_work(&clause) {
        // Whatever was said of the work is not said of its file.
        Role::between("in ", after)
    } else {
        Role::between(before, after)
    };
    match role {
        Role::Mentioned | Role::Tentative if is_given_up(&clause, rest) => Role::Outgoing,
        Role::Subject if is_marked_for_deletion(rest) => Role::Outgoing,
        Role::Subject | Role::Mentioned if is_open_choice(rest) => Role::Tentative,
        Role::Subject | Role::Mentioned if was_done_otherwise(after) => Role::Outgoing,
        // It only opens a remark.
        Role::Subject if clause.len() < before.len() && !clause.contains(char::is_alphabetic) => {
            Role::Mentioned
        }
        Role::Mentioned if is_reference(&clause) => Role::Tentative,
        role => role,
    }
}

/// As in "Add a page for what is not found in `src/errors.py`".
fn is_place_of_work(clause: &str) -> bool {
    let elsewhere = re!(concat!(
        r"\b(instead of|rather than|replac\w+|renam\w+|moved|old|legacy|former\w*|previous\w*",
        r"|(or|not|as|like|e\.g\W*) in $)",
    ));
    asks_to_build(clause) && clause.ends_with(" in ") && !elsewhere.is_match(clause)
}

fn is_given_up(clause: &str, rest: &str) -> bool {
    let is_result = re!(r" (to|into|with|→|->) ").is_match(clause) && !clause.ends_with(" from ");
    let is_dissolved = instruction(clause).starts_with("refactor ") && rest.contains(" into ");
    asks_to_delete(clause)
        || ((asks_to_replace(clause) || is_dissolved) && !is_result)
        || is_marked_for_deletion(rest)
}

fn is_marked_for_deletion(rest: &str) -> bool {
    re!(r"(?i)^ *[(:—–-] *(to be )?(delete|remove)d?( (it|(the )?(entire )?file))?\W*$")
        .is_match(rest)
}

/// Whether the task leaves it to its doer to do this, or something else, or nothing.
fn is_open_choice(rest: &str) -> bool {
    let choice = re!(concat!(
        r"(?i)^ \w+ \(?or\b|\(optional\)|\bor (similar|equivalent)\b",
        r"|\b(if|as|where) (needed|necessary|required|applicable|appropriate|desired)\b",
    ));
    choice.is_match(rest)
}

/// Whether a remark added on ticking says that the work went elsewhere.
fn was_done_otherwise(after: &str) -> bool {
    let remark = re!(concat!(
        r"(?i)(\(|[—–→] ?| - )(note: )?(already )?((implemented|done|built) (inline|via|as|in)",
        r"|(merged|folded|integrated|combined|consolidated|inlined|included) (in|into|with)",
        r"|(covered|handled|replaced) (by|in|via|with)|(used|using) [^)]* instead)\b",
    ));
    remark.is_match(after)
}

/// Whether it is only something to read or to imitate.
fn is_reference(clause: &str) -> bool {
    let pointer = re!(concat!(
        r"\b(source:|see|per|ref(erence)?:|based on|similar to|same as|following|mirroring",
        r"|patterns? (from|in|of|as))( the| existing)* ?$",
    ));
    pointer.is_match(clause)
}
