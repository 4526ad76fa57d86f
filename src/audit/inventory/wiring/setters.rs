//! A setter that nothing calls, though live code waits for what it would set.

use crate::audit::words::parts;
use crate::code::CodeFile;
use crate::syntax::Definition;

/// A longer function does more than store its argument.
const MAX_LINES: u32 = 6;
const NOTHING: [&str; 4] = ["nil", "null", "None", "undefined"];

/// Whether live lines ask if a field is set, and only this function sets it.
pub fn starves_live_code(
    file: &CodeFile,
    setter: &Definition,
    is_live: impl Fn(u32) -> bool,
) -> bool {
    let own_lines = setter.lines.start..=setter.lines.end;
    let is_setter = parts(setter.name())
        .first()
        .is_some_and(|verb| verb == "set");
    if !is_setter || setter.lines.end - setter.lines.start >= MAX_LINES {
        return false;
    }
    let text: Vec<&str> = file.text.lines().collect();
    let mut fields = file.outline.references.iter();
    fields.any(|field| {
        let is_set_here = field.lines.iter().any(|line| {
            own_lines.contains(line) && use_of(&field.name, text[*line as usize - 1]) == Use::Set
        });
        if field.receiver.is_none() || !is_set_here {
            return false;
        }
        let namesakes = file.outline.references.iter();
        let namesakes = namesakes.filter(|other| other.name == field.name);
        let lines = namesakes
            .flat_map(|other| &other.lines)
            .filter(|line| is_live(**line));
        let uses: Vec<Use> = lines
            .map(|line| use_of(&field.name, text[*line as usize - 1]))
            .collect();
        uses.contains(&Use::Checked) && !uses.contains(&Use::Set)
    })
}

#[derive(PartialEq)]
enum Use {
    Set,
    Checked,
    Other,
}

fn use_of(field: &str, line: &str) -> Use {
    let after = line
        .split_once(field)
        .map_or("", |(_, after)| after.trim_start());
    let is_about_nothing = NOTHING.iter().any(|word| after.contains(word));
    let is_compared = ["==", "!=", "is "]
        .iter()
        .any(|sign| after.starts_with(sign));
    match (is_compared, is_about_nothing) {
        (true, true) => Use::Checked,
        (false, false) if after.starts_with(['=', ':']) => Use::Set,
        _ => Use::Other,
    }
}
