//! How lists, and text that looks like a formula, are written in a cell and read back.

use std::fmt::Display;

use crate::text::joined;

/// One item to a line. A last newline keeps a lone item with a comma from being read as two.
pub fn list_cell<T: Display>(items: &[T]) -> String {
    let cell = joined(items, "\n");
    if items.len() == 1 && cell.contains([',', ';']) {
        cell + "\n"
    } else {
        cell
    }
}

/// One item to a line or, on a single line, with commas or semicolons between them.
pub(super) fn items(cell: &str) -> impl Iterator<Item = &str> {
    let separators: &[char] = if cell.contains('\n') {
        &['\n']
    } else {
        &[',', ';']
    };
    let items = cell.split(separators).map(str::trim);
    items.filter(|item| !item.is_empty())
}

/// An apostrophe keeps a spreadsheet from running the cell.
pub(super) fn guarded(cell: String) -> String {
    if looks_like_formula(&cell) {
        format!("'{cell}")
    } else {
        cell
    }
}

/// Makes a cell what it was before a spreadsheet was kept from running it.
pub(super) fn unguard(cell: &mut String) {
    if cell.starts_with('\'') && looks_like_formula(cell) {
        cell.remove(0);
    }
}

/// Also true under any apostrophes, so that guarding and unguarding undo each other.
fn looks_like_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'')
        .starts_with(['=', '+', '-', '@', '\t', '\r'])
}
