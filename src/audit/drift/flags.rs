//! How flags are spelled in code, beyond what `frameworks` reads.

use crate::audit::words::parts;
use crate::syntax::{Call, Outline};

/// These make a flag of a field or a parameter, so its name is never written out.
const DERIVING_LIBRARIES: [&str; 6] = [
    "#[arg(",
    "use clap",
    "clap::",
    "structopt",
    "import typer",
    "from typer",
];
/// A call with one of these in its name declares or reads a flag, as `addOption` does.
const FLAG_WORDS: [&str; 3] = ["opt", "option", "flag"];

pub fn derives_flags(text: &str) -> bool {
    DERIVING_LIBRARIES.iter().any(|sign| text.contains(sign))
}

/// The flags, without dashes, that the file takes. One that it passes to another program is not
/// among them.
pub fn declared_by_hand<'t: 'o, 'o>(
    outline: &'o Outline,
    line: impl Fn(u32) -> &'t str,
) -> Vec<(&'o str, u32)> {
    let mut flags = Vec::new();
    for call in outline.calls.iter().filter(|call| takes_a_flag(call)) {
        let mut texts = call.arguments.iter().filter_map(|it| it.text());
        let long = texts.find(|text| text.trim_start_matches('-').len() > 1);
        flags.extend(long.and_then(flag_name).map(|name| (name, call.line)));
    }
    for literal in &outline.literals {
        if literal.text.starts_with("--") && is_compared(&literal.text, line(literal.line)) {
            flags.extend(flag_name(&literal.text).map(|name| (name, literal.line)));
        }
    }
    flags
}

/// The flags in a line such as `-n | --dry-run)`, which is an arm of a shell's `case`.
pub fn in_case_arm(line: &str) -> Vec<&str> {
    let patterns = line.trim_start().split_once(')').unwrap_or_default().0;
    let patterns = patterns.split('|').map(str::trim);
    patterns
        .filter(|pattern| pattern.starts_with("--") && !pattern.contains(' '))
        .filter_map(flag_name)
        .collect()
}

fn takes_a_flag(call: &Call) -> bool {
    let is_flag_word = |part: &String| FLAG_WORDS.contains(&part.as_str());
    let has_dashes = |text: &str| text.starts_with('-');
    parts(&call.name).iter().any(is_flag_word)
        || (call.name == "on" && call.first_text().is_some_and(has_dashes))
}

/// `port` in `--port=N`, `--port N` and `port`. A sentence has none.
fn flag_name(text: &str) -> Option<&str> {
    let name = match text.strip_prefix("--") {
        Some(rest) => rest.split(['=', ' ', '[']).next()?,
        None => text,
    };
    let is_inside = |it: char| it.is_ascii_alphanumeric() || it == '-' || it == '_';
    let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
    (starts_well && name.chars().all(is_inside)).then_some(name)
}

fn is_compared(flag: &str, line: &str) -> bool {
    let Some((before, after)) = line.split_once(flag) else {
        return false;
    };
    let padding = ['"', '\'', ' '];
    let before = before.trim_end_matches(padding);
    let after = after.trim_start_matches(padding);
    ["==", "case", "when"].iter().any(|it| before.ends_with(it))
        || ["=>", "->", "=="].iter().any(|it| after.starts_with(it))
        || before.contains("strcmp(")
}
