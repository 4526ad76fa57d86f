//! Functions that look finished and are not.

use std::sync::LazyLock;

use gix::bstr::ByteSlice;
use regex::bytes::Regex;

use super::CodeFile;
use crate::syntax::{Definition, Effect, Language};

/// A longer body does real work, whatever its comments say.
const MAX_BODY_BYTES: usize = 1500;
/// A note further above a function than this is about something else.
const MAX_LINES_ABOVE: usize = 3;

/// The words in which people say that code is not written yet.
static ADMISSION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        \b (TODO|FIXME|XXX) \b
        | NotImplemented
        | (?i: \b stub(bed)? \b
             | not\ (yet\ )?implemented
             | \b placeholder\ (implementation|for\ now)
             | unimplemented
             | todo! )";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// If the function is a stub, the line in which it admits that.
///
/// A stub needs both signs, since a body that does nothing is often meant so, and a note often
/// stands in code that works.
pub fn stub_admission(file: &CodeFile, function: &Definition) -> Option<String> {
    let body = function.body.as_ref()?;
    if body.effect == Effect::Works || body.bytes.len() > MAX_BODY_BYTES || function.is_abstract {
        return None;
    }
    let code = &file.text.as_bytes()[function.bytes.start..body.bytes.end];
    let is_method = !function.owners().is_empty();
    let asks_for_override = body.effect == Effect::GivesUp
        && is_method
        && file.language.is_some_and(Language::throwing_means_abstract)
        && !code.contains_str("TODO")
        && !code.contains_str("FIXME");
    if asks_for_override {
        return None;
    }
    let mut lines = code.lines().chain(comment_lines_above(file, function));
    let admission = lines.find(|line| ADMISSION.is_match(line))?.to_str_lossy();
    Some(
        admission
            .trim()
            .trim_start_matches(['/', '#', '*', ' '])
            .to_owned(),
    )
}

/// The lines of the comments that lead directly to a definition, nearest first.
fn comment_lines_above<'f>(file: &'f CodeFile, definition: &Definition) -> Vec<&'f [u8]> {
    let comments = &file.outline.comments;
    let mut top = definition.lines.start;
    let earlier = &comments[..comments.partition_point(|comment| comment.line < top)];
    let mut lines = Vec::new();
    for comment in earlier.iter().rev() {
        let own_lines = comment.text.lines().count() as u32;
        if !comment.stands_alone
            || comment.line + own_lines != top
            || lines.len() >= MAX_LINES_ABOVE
        {
            break;
        }
        lines.extend(comment.text.lines().rev().map(str::as_bytes));
        top = comment.line;
    }
    lines.truncate(MAX_LINES_ABOVE);
    lines
}
