//! Flags that a program accepts, and whose values it never looks at.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::audit::inventory::{Definition, DefinitionKind};
use crate::audit::words::folded;
use crate::catalog::Lines;
use crate::code::{CodeFile, Codebase, FileId, Reach};
use crate::syntax::{Argument, Call, SymbolKind};

/// With one of these, a file may pass all of its flags on without naming any.
const READS_ALL: [&str; 9] = [
    "vars",
    "locals",
    "kwargs",
    "params",
    "dest",
    "BindPFlags",
    "VisitAll",
    "Serialize",
    "callback",
];
/// Parsers act on these themselves.
const BUILT_IN: [&str; 2] = ["help", "version"];

#[derive(Clone, Serialize, Deserialize)]
pub struct UnreadFlag {
    pub flag: Definition,
    /// What it is stored in, if that has a name.
    pub variable: Option<String>,
}

/// Where the product has each folded name, in code or as a whole string.
type Uses = FxHashMap<String, Vec<(FileId, u32)>>;

pub(super) fn find(code: &Codebase, reach: &Reach, definitions: &[Definition]) -> Vec<UnreadFlag> {
    let mut flags = Vec::new();
    for flag in definitions {
        if flag.kind == DefinitionKind::Flag
            && !BUILT_IN.contains(&flag.name.as_str())
            && let Some(id) = code.id_of(&flag.path)
            && reach.is_judged(id)
            && reach.is_live(id, flag.lines.start)
            && !may_read_all(&code.files[id])
            && !has_another_name(&code.files[id], flag)
        {
            flags.push((id, flag, variable_of(&code.files[id], flag)));
        }
    }
    let mut uses = Uses::default();
    for (_, flag, variable) in &flags {
        uses.insert(key_of(flag, variable.as_deref()), Vec::new());
    }
    if !uses.is_empty() {
        gather(code, &mut uses);
    }
    let mut unread = Vec::new();
    for (id, flag, variable) in flags {
        let places = &uses[&key_of(flag, variable.as_deref())];
        let is_in_sight = variable
            .as_deref()
            .is_none_or(|name| is_defined(code, name));
        if is_in_sight && !is_read(&code.files[id], id, flag, places) {
            let flag = flag.clone();
            unread.push(UnreadFlag { flag, variable });
        }
    }
    unread
}

/// Code that defines the variable where we cannot see it may read it there too.
fn is_defined(code: &Codebase, variable: &str) -> bool {
    let mut definitions = code.files.iter().flat_map(|file| &file.outline.definitions);
    definitions.any(|found| found.name() == variable)
}

fn may_read_all(file: &CodeFile) -> bool {
    let mut references = file.outline.references.iter();
    file.outline.error_line.is_some() || references.any(|it| READS_ALL.contains(&it.name.as_str()))
}

/// As in `option("--file", "path")`, which stores it under the second, and in `--on/--off`.
fn has_another_name(file: &CodeFile, flag: &Definition) -> bool {
    let is_a_name = |text: &&str| text.len() > "-f".len() && !text.contains(' ');
    let names_in = |call: &Call| {
        let texts = call.arguments.iter().filter_map(Argument::text);
        texts
            .flat_map(|text| text.split("/-"))
            .filter(is_a_name)
            .count()
    };
    let mut calls = file.outline.calls.iter();
    file.language_name() == "python"
        && calls.any(|call| call.line == flag.lines.start && names_in(call) > 1)
}

fn key_of(flag: &Definition, variable: Option<&str>) -> String {
    // Parsers store `--no-color` under either name.
    let name = folded(variable.unwrap_or(&flag.name));
    name.strip_prefix("no").unwrap_or(&name).to_owned()
}

/// The field that declares the flag, or the variable that its declaration is given.
fn variable_of(file: &CodeFile, flag: &Definition) -> Option<String> {
    let mut definitions = file.outline.definitions.iter();
    let holder = definitions.find(|found| {
        matches!(found.kind, SymbolKind::Member | SymbolKind::Value)
            && found.lines.end == flag.lines.end
    });
    if let Some(holder) = holder {
        return Some(holder.name().to_owned());
    }
    let line = file.line(flag.lines.start);
    let (_, pointed_to) = line.split_once("(&")?;
    let name = pointed_to.split(',').next()?.rsplit('.').next()?;
    Some(name.trim().to_owned())
}

fn gather(code: &Codebase, uses: &mut Uses) {
    for (id, file) in code.files.iter().enumerate() {
        if !file.is_product_source() {
            continue;
        }
        let mut note = |name: &str, lines: &[u32]| {
            let name = folded(name);
            if let Some(places) = uses.get_mut(name.strip_prefix("no").unwrap_or(&name)) {
                places.extend(lines.iter().map(|&line| (id, line)));
            }
        };
        for reference in &file.outline.references {
            note(&reference.name, &reference.lines);
        }
        for literal in &file.outline.literals {
            note(&literal.text, &[literal.line]);
        }
    }
}

fn is_read(file: &CodeFile, id: FileId, flag: &Definition, places: &[(FileId, u32)]) -> bool {
    // A command's function takes its flags as parameters, so only its body can read them.
    let mut functions = file.outline.definitions.iter();
    let command = functions.find(|found| {
        let mut parameters = found.signature.parameters.iter();
        !found.attributes.is_empty()
            && found.lines.contains(flag.lines.start)
            && parameters
                .any(|it| key_of(flag, Some(&it.declaration)).starts_with(&key_of(flag, None)))
    });
    if let Some((command, body)) = command.and_then(|it| Some((it, it.body.as_ref()?))) {
        let head = &file.text[command.bytes.start..body.bytes.start];
        let lines = Lines {
            start: command.lines.start + head.matches('\n').count() as u32,
            end: command.lines.end,
        };
        return places
            .iter()
            .any(|&(at, line)| at == id && lines.contains(line));
    }
    // Go's flags can also be asked for by name, beside the variable that they are stored in.
    let mut literals = file.outline.literals.iter();
    let is_asked_for = literals.any(|it| it.text == flag.name && !flag.lines.contains(it.line));
    is_asked_for
        || places
            .iter()
            .any(|&(at, line)| at != id || !flag.lines.contains(line))
}
