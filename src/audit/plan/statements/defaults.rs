//! Reads the default or the limit that a block gives to a flag, a variable or a constant.

use super::DocumentReader;
use crate::audit::plan::blocks::{Block, BlockKind};
use crate::audit::plan::names::{self, Name, Role};
use crate::audit::plan::statement::StatedValue;
use crate::audit::words::re;

/// Marked text, a number with the word after it, or a switch.
const VALUE: &str = concat!(
    r#"(`[^`]+`(?: [a-z]+)?|"[^"]+"|'[^']+'"#,
    r"|\d(?:[\d,._]*\d)?(?:%| ?[a-z]+)?|true|false)",
);
/// Whatever else follows a value makes it one of several, as in "4 on Linux" or "2 per core".
const END: &str = r"(\)|[.;](?: |$)|, (?:max|min|range)| \(| \||$)";

impl DocumentReader<'_> {
    /// `first` is the index of the first statement that the block gave.
    pub(super) fn read_stated_value(&mut self, block: &Block, next: Option<&Block>, first: usize) {
        if first == self.plan.statements.len() {
            return;
        }
        let Some(stated) = in_row(block).or_else(|| in_words(&entry(block, next))) else {
            return;
        };
        for statement in &mut self.plan.statements[first..] {
            let named = statement.names.iter().find(|it| it.name == stated.name);
            if named.is_some_and(|it| matches!(it.role, Role::Subject | Role::Mentioned)) {
                statement.stated_value = Some(stated);
                return;
            }
        }
    }
}

/// In a reference, a name may stand alone above the paragraph that describes it.
fn entry(block: &Block, next: Option<&Block>) -> String {
    let stands_alone = re!(r"^`[^`]+`$").is_match(&block.text);
    match next {
        Some(next) if stands_alone && next.kind == BlockKind::Paragraph => {
            format!("{} {}", block.text, next.text)
        }
        _ => block.text.clone(),
    }
}

/// A table of options, with the name in its first column and a column called Default.
fn in_row(row: &Block) -> Option<StatedValue> {
    let is_default = |column: &str| re!(r"(?i)^default( value)?$").is_match(column);
    let cell = row.cells.iter().find(|cell| is_default(&cell.column))?;
    let whole_value = re!(&format!(r"(?i)^{VALUE}( \([^)]*\))?$"));
    Some(StatedValue {
        name: only_setting(&row.cells.first()?.text)?,
        words: whole_value.captures(&cell.text)?[1].into(),
    })
}

/// The block has to open with the name, or the default may be that of something else in it.
fn in_words(text: &str) -> Option<StatedValue> {
    let opening = re!(r"^(The )?(`-\w`[,/ ]+)?`[^`]+`").find(text)?;
    let name =
        only_setting(text).filter(|name| only_setting(opening.as_str()).as_ref() == Some(name))?;
    let default = re!(&format!(
        r"(?i)\b(?:defaults? to|default(?: value)?(?: is|:| =)) {VALUE}{END}"
    ));
    let bare_default = re!(&format!(r"(?i)\(default {VALUE}\)"));
    let limit = re!(&format!(
        r"(?i)^ (?:is|(?:limits|caps) [a-z ]+ (?:to|at)) {VALUE}{END}"
    ));
    let rest = &text[opening.end()..];
    let found = match re!(r"(?i)\bdefaults?\b").find_iter(rest).count() {
        0 => limit.captures(rest)?,
        1 => default
            .captures(rest)
            .or_else(|| bare_default.captures(rest))?,
        _ => return None,
    };
    let words = found[1].into();
    Some(StatedValue { name, words })
}

fn only_setting(text: &str) -> Option<Name> {
    let mut settings = names::in_prose(text).into_iter().map(|named| named.name);
    let is_setting = |name: &Name| matches!(name, Name::Flag { .. } | Name::Variable { .. });
    let first = settings.find(is_setting)?;
    settings.find(is_setting).is_none().then_some(first)
}
