//! The pieces of Markdown that converters write.

/// Keeps what follows a list from being read as part of its last item.
pub const END_OF_LIST: &str = "\n<!-- -->\n";

/// Word processors draw checkboxes as characters.
const CHECKBOXES: [(char, &str); 3] = [('☐', "[ ]"), ('☒', "[x]"), ('☑', "[x]")];

/// Word has nine levels of list. The cap keeps a file from asking for an endless indent.
pub const MAX_LIST_DEPTH: usize = 8;
/// Markdown has no more.
pub const HEADING_LEVELS: usize = 6;
/// Markdown asks for three or more.
const MIN_FENCE: usize = 5;

pub fn heading(level: usize, text: &str) -> String {
    format!("\n{} {text}\n\n", "#".repeat(level))
}

/// `depth` is the number of lists around it.
pub fn paragraph(depth: usize, text: &str) -> String {
    format!("\n{}{}\n\n", indent(depth), as_text(text))
}

pub fn code_block(code: &str) -> String {
    let fence = fence_for(code);
    format!("\n{fence}\n{code}\n{fence}\n\n")
}

/// A fence has to outrun the code's own tildes, such as those in a traceback.
pub fn fence_for(code: &str) -> String {
    let longest_run = code.split(|c| c != '~').map(str::len).max().unwrap_or(0);
    "~".repeat(MIN_FENCE.max(longest_run + 1))
}

/// `depth` is 0 in the outermost list.
pub fn list_item(depth: usize, is_numbered: bool, text: &str) -> String {
    let indent = indent(depth);
    let marker = if is_numbered { "1." } else { "-" };
    for (drawn, typed) in CHECKBOXES {
        if let Some(task) = text.strip_prefix(drawn) {
            return format!("{indent}{marker} {typed} {}\n", task.trim_start());
        }
    }
    format!("{indent}{marker} {}\n", as_text(text))
}

/// Escapes a start that would open a block of HTML or code, and so swallow what follows.
fn as_text(text: &str) -> String {
    if text.starts_with('<') || text.starts_with("```") || text.starts_with("~~~") {
        format!("\\{text}")
    } else {
        text.into()
    }
}

pub fn indent(depth: usize) -> String {
    "    ".repeat(depth.min(MAX_LIST_DEPTH))
}

pub fn starts_with_checkbox(text: &str) -> bool {
    CHECKBOXES.iter().any(|(drawn, _)| text.starts_with(*drawn))
}
