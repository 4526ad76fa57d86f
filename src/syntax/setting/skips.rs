//! Calls that end a test, or end it unless something is so.

use heck::ToSnakeCase;
use tree_sitter::Node;

use super::Code;
use crate::syntax::tokens::{Token, TokenKind};

/// In snake case, and whatever they are called on, since a test's context has many names.
const SKIPS: [&str; 12] = [
    "abort",
    "assume_false",
    "assume_that",
    "assume_true",
    "fixme",
    "importorskip",
    "pending",
    "skip",
    "skip_now",
    "skip_test",
    "skipf",
    "xfail",
];
/// Of the helpers that projects write, such as `skipIfShort`.
const SKIP_PREFIXES: [&str; 2] = ["skip_if", "skip_unless"];

/// Whether a statement is such a call.
pub(super) fn may_skip(code: &Code, call: Node) -> bool {
    let Some(arguments) = call.child_by_field_name("arguments") else {
        return false;
    };
    let callee = code.scan.within(call.start_byte()..arguments.start_byte());
    let Some(name) = callee.last().filter(|it| it.kind == TokenKind::Name) else {
        return false;
    };
    let name = name.value().to_snake_case();
    if SKIP_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        return true;
    }
    // `controller.abort()` stops something else.
    let stops_another = name == "abort" && !callee.iter().any(|it| it.is("Assumptions"));
    SKIPS.contains(&&*name)
        && !stops_another
        && gives_a_reason_or_nothing(code.scan.within(arguments.byte_range()), &name)
}

/// `reader.skip(4)` passes over bytes, and `it.skip("title", () => {})` over another test.
fn gives_a_reason_or_nothing(arguments: &[Token], name: &str) -> bool {
    if !matches!(name, "skip" | "fixme" | "pending") {
        return true;
    }
    let is_a_reason = |token: &Token| token.kind == TokenKind::String;
    match arguments {
        [_, _] => true,
        [.., last, comma, _] if comma.is(",") => is_a_reason(last),
        [.., last, _] => is_a_reason(last) || last.is("true"),
        _ => false,
    }
}
