//! What a line of the plan asks for: the real thing, or a shortcut.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::audit::gap::promises::is_about_tests;
use crate::audit::words::{parts, re, stems};

/// The words of admissions themselves, and others that any task may share with one.
const IDLE_WORDS: &str = "real implementation would need just mock data simulate placeholder \
    replace call app application get set handle functionality component service file add \
    integrate error";

/// The stems that tell one piece of work from another.
pub fn telling_stems(text: &str) -> BTreeSet<String> {
    static IDLE: LazyLock<BTreeSet<String>> = LazyLock::new(|| stems(IDLE_WORDS));
    &stems(text) - &*IDLE
}

/// Whether unfinished or pretending code is just what the line asks for, or allows.
pub fn asks_for_a_shortcut(line: &str) -> bool {
    let shortcut = re!(concat!(
        r"(?i)\b(mock|stub|placeholder|skeleton|scaffold|simulat|fake|dummy|hard-?cod|no-?op\b",
        r"|for now\b|optional\b|consider\b|always returns?\b|(?-i:TODO)\b)",
    ));
    shortcut.is_match(line) && !is_about_tests(line) && !rules_out_fakes(line)
}

/// As "Replace the mock data with the feed" does.
pub fn rules_out_fakes(line: &str) -> bool {
    let ruled_out = re!(concat!(
        r"(?i)\b(replac\w+|remov\w+|eliminat\w+|instead of|rather than|no|not|without) ",
        r"((the|all|any|just|only|existing|remaining|current) )*",
        r"(mock|stub|placeholder|simulat|fake|dummy)",
    ));
    ruled_out.is_match(line)
}

pub fn asks_for_mock_data(line: &str) -> bool {
    let mock_data = re!(
        r"(?i)\b(mock(ed)?|simulated|fake|dummy) (\w+ )?(data|api|backend|services?|responses?)\b"
    );
    mock_data.is_match(line) && asks_for_a_shortcut(line)
}

/// Whether the line promises the whole of what it names, and not one change to it.
pub fn asks_to_build(line: &str) -> bool {
    re!(r"(?i)^(\S*[\d\]]\S* )*(create|implement|build)\b").is_match(line)
}

/// Whether the line asks to implement the function, and does not itself say what it returns.
pub fn asks_for_work(line: &str) -> bool {
    let words = parts(line);
    let has = |start: &str| words.iter().any(|word| word.starts_with(start));
    has("implement") && !has("empty") && !has("default") && !has("return")
}
