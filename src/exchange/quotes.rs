//! Puts the quotes of a hand-written table in the strict form that a CSV reader expects.
//!
//! The reader itself never complains. It keeps the quotes of a cell that starts with a space, drops
//! those of `"Save" is shown`, and takes all that follows an unclosed quote for one cell.

use crate::error::{Code, Error};

#[derive(Clone, Copy)]
enum Flaw {
    NeverClosed,
    NotDoubled,
}

/// The text with strict quotes, as far as the first cell that cannot be made out.
pub(super) struct Requoted {
    pub text: String,
    pub error: Option<Error>,
}

pub(super) fn requote(text: &str, delimiter: u8) -> Requoted {
    let mut cells = Cells {
        rest: text,
        delimiter: char::from(delimiter),
        strict: String::with_capacity(text.len()),
    };
    let error = cells.copy_all().err().map(|flaw| {
        let line = 1 + cells.strict.matches('\n').count();
        let message = match flaw {
            Flaw::NeverClosed => format!("line {line} opens a quote that is never closed"),
            Flaw::NotDoubled => format!("line {line} opens a quote that ends inside its cell"),
        };
        Code::BadInput.error(message, "Close it, or write a quote inside a cell as \"\".")
    });
    Requoted {
        text: cells.strict + cells.rest,
        error,
    }
}

struct Cells<'t> {
    /// From the start of a cell.
    rest: &'t str,
    delimiter: char,
    strict: String,
}

impl<'t> Cells<'t> {
    fn copy_all(&mut self) -> Result<(), Flaw> {
        while !self.rest.is_empty() {
            let mut after = self.copy_cell()?.chars();
            self.strict.extend(after.next());
            self.rest = after.as_str();
        }
        Ok(())
    }

    /// Returns what follows the cell, from its delimiter or line end.
    fn copy_cell(&mut self) -> Result<&'t str, Flaw> {
        let ends = [self.delimiter, '\n'];
        let is_padding = |c: char| c.is_whitespace() && !ends.contains(&c);
        let rest = self.rest;
        let (bare, after_bare) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        let unpadded = rest.trim_start_matches(is_padding);
        if !unpadded.starts_with('"') {
            self.strict.push_str(bare);
            return Ok(after_bare);
        }

        let length = quoted_length(unpadded).ok_or(Flaw::NeverClosed)?;
        let (quoted, after) = unpadded.split_at(length);
        let after = after.trim_start_matches(is_padding);
        if after.is_empty() || after.starts_with(ends) {
            self.strict.push_str(quoted);
            return Ok(after);
        }
        if !opens_with_quotation(bare.trim(), quoted) {
            return Err(Flaw::NotDoubled);
        }
        self.strict += &format!("\"{}\"", bare.replace('"', "\"\""));
        Ok(after_bare)
    }
}

/// From the quote that `text` starts with, through the first that is not doubled.
fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += 1;
        end += text[end..].find('"')? + 1;
    }
    Some(end)
}

/// True of `"Save" is shown`, and not of `"It shows "Save" here"` or `"It shows \"Save\""`.
fn opens_with_quotation(cell: &str, quoted: &str) -> bool {
    let Some(after) = cell.strip_prefix(quoted) else {
        return false;
    };
    let opens_another = quoted.ends_with(" \"")
        || quoted.ends_with("\\\"")
        || after.starts_with(char::is_alphanumeric);
    !opens_another && cell.matches('"').count().is_multiple_of(2)
}
