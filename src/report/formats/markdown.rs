//! Markdown, for a comment on a pull request or the summary of a job.
//!
//! What users wrote goes in code spans and blocks. A backslash would keep it from being markup,
//! but not from mentioning a person or becoming a link.

use super::{on_one_line, without_controls};
use crate::report::{Diagnostic, Diagnostics};

/// CommonMark's shortest fence.
const MIN_FENCE: usize = 3;

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let mut blocks = vec![
        format!("## git claims {}", diagnostics.command),
        code_span(&diagnostics.summary),
    ];
    for item in &diagnostics.items {
        blocks.push(heading(item));
        blocks.push(code_block(&item.message));
    }
    blocks.join("\n\n") + "\n"
}

fn heading(item: &Diagnostic) -> String {
    let place = code_span(&item.place().to_string());
    format!("**{}** at {place}: {}", item.level, code_span(&item.name()))
}

fn code_span(text: &str) -> String {
    let text = on_one_line(text);
    match longest_backticks(&text) {
        0 => format!("`{text}`"),
        longest => {
            let ticks = "`".repeat(longest + 1);
            format!("{ticks} {text} {ticks}")
        }
    }
}

fn code_block(text: &str) -> String {
    let text = without_controls(text.trim_end());
    let fence = "`".repeat(MIN_FENCE.max(longest_backticks(&text) + 1));
    format!("{fence}text\n{text}\n{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
