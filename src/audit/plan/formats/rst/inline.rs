//! Literals, roles and links within a paragraph.

use regex::Captures;

use crate::audit::plan::formats::page::on_lines_of;
use crate::audit::words::re;

/// Projects define roles of their own, and nearly all of those mark code. These do not.
const PROSE_ROLES: [&str; 19] = [
    "abbr",
    "dfn",
    "doc",
    "download",
    "emphasis",
    "guilabel",
    "issue",
    "kbd",
    "manpage",
    "math",
    "menuselection",
    "numref",
    "pep",
    "pr",
    "ref",
    "rfc",
    "strong",
    "term",
    "user",
];

/// The result has its line breaks where the text has them.
pub fn markdown(text: &str) -> String {
    let markup = re!(concat!(
        r"``(?<literal>[^`]+)``",
        r"|(?::(?:[\w+-]{1,20}:){0,2}(?<role>[\w-]{1,30}):)?`(?<content>[^`]+)`(?<link>__?)?",
    ));
    let replace = |found: &Captures| on_lines_of(&found[0], replacement(found));
    markup.replace_all(text, replace).into_owned()
}

fn replacement(found: &Captures) -> String {
    if let Some(literal) = found.name("literal") {
        return format!("`{}`", literal.as_str());
    }
    let content = &found["content"];
    let role = found.name("role").map_or("", |role| role.as_str());
    let (title, target) = match re!(r"(?s)^(.*\S)\s+<([^<>]+)>$").captures(content) {
        Some(parts) => {
            let (_, [title, target]) = parts.extract();
            (title, target)
        }
        None => (content, content),
    };
    if found.name("link").is_some() || PROSE_ROLES.contains(&role) {
        return title.into();
    }
    match role {
        // Angle brackets are placeholders there.
        "" | "command" | "samp" | "file" | "code" => format!("`{content}`"),
        "func" | "meth" if !target.ends_with(')') => format!("`{}()`", bare_name(target)),
        _ => format!("`{}`", bare_name(target)),
    }
}

/// Without the marks that tell Sphinx how to show it and where to look for it.
fn bare_name(target: &str) -> &str {
    target.trim_start_matches(['~', '!', '.'])
}
