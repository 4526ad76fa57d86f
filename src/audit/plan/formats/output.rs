//! The pieces of Markdown that converters write.

/// Keeps what follows a list from being read as part of its last item.
pub const END_OF_LIST: &str = "\n<!-- -->\n";

/// Word processors draw checkboxes as characters.
const CHECKBOXES: [(char, &str); 3] = [('☐', "[ ]"), ('☒', "[x]"), ('☑', "[x]")];

/// Word has nine levels of list. The cap keeps a file from asking for an endless indent.
const MAX_LIST_DEPTH: usize = 8;

pub fn heading(level: usize, text: &str) -> String {
    format!("\n{} {text}\n\n", "#".repeat(level))
}

pub fn paragraph(text: &str) -> String {
    format!("\n{text}\n\n")
}

/// The fence is one that the code itself is unlikely to hold.
pub fn code_block(code: &str) -> String {
    format!("\n~~~~~\n{code}\n~~~~~\n\n")
}

/// `depth` is 0 in the outermost list.
pub fn list_item(depth: usize, is_numbered: bool, text: &str) -> String {
    let indent = indent(depth.min(MAX_LIST_DEPTH));
    let marker = if is_numbered { "1." } else { "-" };
    for (drawn, typed) in CHECKBOXES {
        if let Some(task) = text.strip_prefix(drawn) {
            return format!("{indent}{marker} {typed} {}\n", task.trim_start());
        }
    }
    format!("{indent}{marker} {text}\n")
}

pub fn indent(depth: usize) -> String {
    "    ".repeat(depth)
}

pub fn starts_with_checkbox(text: &str) -> bool {
    CHECKBOXES.iter().any(|(drawn, _)| text.starts_with(*drawn))
}
