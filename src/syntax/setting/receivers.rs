//! What takes the text in it: the call that it is an argument of, or the key that it is under.

use tree_sitter::Node;

use super::conditions::end_of_content;
use super::returns::is_a_block;
use super::{Code, Cover, Region, has_several_lines};
use crate::syntax::tokens::TokenKind;

pub(super) fn region(code: &Code, node: Node) -> Option<Region> {
    // On one line the receiver is a part of any anchored lines, but not of a symbol.
    if !has_several_lines(node) && !code.defines(&node.byte_range()) {
        return None;
    }
    let is_a_call = matches!(
        node.kind(),
        "call"
            | "call_expression"
            | "invocation_expression"
            | "method_invocation"
            | "function_call_expression"
            | "member_call_expression"
            | "scoped_call_expression"
            | "new_expression"
            | "object_creation_expression"
    );
    let is_an_entry = matches!(node.kind(), "pair" | "keyword_argument" | "keyed_element");
    // A test's title and a method's key are names, which anchors follow in their own way.
    if !(is_a_call || is_an_entry) || code.begins_a_definition(node) {
        return None;
    }
    let content = node.children(&mut node.walk()).last()?;
    let head = code.scan.within(node.start_byte()..content.start_byte());
    let name = head
        .iter()
        .rfind(|it| it.is_word() || it.kind == TokenKind::String)?;
    let mut label = name.value();
    // As the address in `app.post("/pay", …)`.
    if let [_, first, after, ..] = code.scan.within(content.byte_range())
        && is_a_call
        && first.kind == TokenKind::String
        && after.is(",")
        && !first.bytes.contains(&b' ')
    {
        label += &first.value();
    }
    Some(Region {
        cover: Cover::Key(crc32fast::hash(label.as_bytes())),
        bytes: content.start_byte()..end_of_content(content),
        cause: name.start,
    })
}

/// A closure runs when its holder says so: `defer` at the end, and an unused variable never.
pub(super) fn closure(code: &Code, node: Node, ancestors: &[Node]) -> Option<Region> {
    let is_a_closure = matches!(
        node.kind(),
        "anonymous_function"
            | "arrow_function"
            | "async_block"
            | "closure_expression"
            | "func_literal"
            | "function_expression"
            | "lambda_expression"
    );
    if !is_a_closure || !has_several_lines(node) {
        return None;
    }
    let mut outwards = ancestors.iter().rev();
    let holder = outwards.find(|outer| outer.start_byte() < node.start_byte())?;
    let head = holder.start_byte()..node.start_byte();
    // An argument has its call for a cover, and a named function is an owner.
    if holder.kind().contains("argument") || is_a_block(*holder) || code.names(&head) {
        return None;
    }
    let label = code.scan.within(head).first()?;
    Some(Region {
        cover: Cover::Key(crc32fast::hash(label.value().as_bytes())),
        bytes: node.start_byte()..end_of_content(node),
        cause: node.start_byte(),
    })
}

/// A component decides whether its children are shown. A plain tag, such as `div`, does not.
pub(super) fn component(code: &Code, element: Node) -> Option<Region> {
    let opening = element.child_by_field_name("open_tag")?;
    let closing = element.child_by_field_name("close_tag")?;
    let name = code.tree.text(opening.child_by_field_name("name")?);
    name.starts_with(char::is_uppercase).then(|| Region {
        cover: Cover::Key(crc32fast::hash(name.as_bytes())),
        bytes: opening.end_byte()..closing.start_byte(),
        cause: opening.start_byte(),
    })
}
