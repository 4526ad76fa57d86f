//! A digest of code that stays the same when a formatter rewrites it.
//!
//! Formatters change more than white space: they add trailing commas, parentheses around wrapped lines, and in
//! Rust braces around a closure or match arm that no longer fits. Comments do not count.

use sha2::{Digest, Sha256};

use super::*;

pub fn digest(source: &Source, nodes: &[Node]) -> String {
    let tokens = if source.language == Language::Rust {
        rust_tokens(source, nodes)
    } else {
        shaped_tokens(source, nodes)
    };
    let mut hasher = Sha256::new();
    for token in tokens {
        hasher.update((token.len() as u64).to_le_bytes());
        hasher.update(token);
    }
    hex::encode(hasher.finalize())
}

/// A string literal's content, whichever quotes it has.
pub fn unquoted(literal: &str) -> String {
    literal
        .get(1..literal.len().saturating_sub(1))
        .map(unescape_quotes)
        .unwrap_or_default()
}

fn unescape_quotes(text: &str) -> String {
    text.replace("\\'", "'")
        .replace("\\\"", "\"")
        .replace("\r\n", "\n")
}

/// Rust is compared token by token, because much of it stands in macros, which have no tree.
fn rust_tokens(source: &Source, nodes: &[Node]) -> Vec<String> {
    let mut out: Vec<String> = Vec::new();
    let mut open_braces = Vec::new();
    let mut push = |token: String| {
        let last = |out: &[String]| out.last().cloned().unwrap_or_default();
        if matches!(token.as_str(), ")" | "]" | "}" | ">" | ";" | "{") && last(&out) == "," {
            out.pop();
        }
        match token.as_str() {
            "," if matches!(last(&out).as_str(), "}" | ",") => return,
            "{" => open_braces.push(out.len()),
            "}" => {
                if let Some(open) = open_braces.pop()
                    && unwrap_block(&mut out, open)
                {
                    return;
                }
            }
            _ => {}
        }
        out.push(token);
    };
    for &top in nodes {
        walk(top, |node, ancestors| {
            let is_leaf = node.child_count() == 0 || node.kind().ends_with("_literal");
            let makes_tuple = || {
                ancestors.last().is_some_and(|outer| {
                    matches!(
                        outer.kind(),
                        "tuple_expression" | "tuple_type" | "tuple_pattern"
                    ) && outer.named_child_count() == 1
                })
            };
            match node.kind() {
                "line_comment" | "block_comment" => return false,
                "," if makes_tuple() => push("(,)".into()),
                // How a line is continued in a string is layout.
                "string_literal" => push(crate::text::joined(
                    source
                        .text(node)
                        .replace("\r\n", "\n")
                        .split("\\\n")
                        .map(str::trim_start),
                    "",
                )),
                _ if is_leaf => push(source.text(node).replace("\r\n", "\n")),
                _ => {}
            }
            !is_leaf
        });
    }
    out
}

/// Takes the braces off a closure's or match arm's body if it is one expression, and says whether it did.
fn unwrap_block(out: &mut Vec<String>, open: usize) -> bool {
    let mut depth = 0;
    let mut ends_statement = |&index: &usize| {
        depth += i32::from(matches!(out[index].as_str(), "(" | "[" | "{"))
            - i32::from(matches!(out[index].as_str(), ")" | "]" | "}"));
        depth == 0 && out[index] == ";"
    };
    let mut ends: Vec<usize> = (open + 1..out.len())
        .filter(|index| ends_statement(index))
        .collect();
    let last_statement = ends.iter().rev().nth(1).unwrap_or(&open) + 1;
    if ends.last() == Some(&(out.len() - 1))
        && matches!(
            out[last_statement].as_str(),
            "return" | "break" | "continue"
        )
    {
        out.pop();
        ends.pop();
    }
    let opener = open
        .checked_sub(1)
        .map(|before| out[before].clone())
        .unwrap_or_default();
    if !ends.is_empty() || open + 1 == out.len() || !matches!(opener.as_str(), "|" | "||" | "=>") {
        return false;
    }
    out.remove(open);
    if opener == "=>" && out.last().is_some_and(|last| last != "}" && last != ",") {
        out.push(",".into());
    }
    true
}

/// Other languages are compared by the shape of their tree, which makes parentheses and separators needless.
fn shaped_tokens(source: &Source, nodes: &[Node]) -> Vec<String> {
    let mut out: Vec<String> = Vec::new();
    // The depths of the nodes that have been opened and not closed.
    let mut open: Vec<usize> = Vec::new();
    for &top in nodes {
        walk(top, |node, ancestors| {
            while open.pop_if(|depth| *depth >= ancestors.len()).is_some() {
                out.push(")".into());
            }
            let (text, parent) = (source.text(node), ancestors.last().map_or("", Node::kind));
            let mut prose = |text: &str| match out.last_mut().filter(|last| last.starts_with('"')) {
                Some(last) => last.push_str(text),
                None => out.push(format!("\"{text}")),
            };
            let kind = match node.kind() {
                _ if node.is_extra() && !node.is_error() => return false,
                "string_end" | "\"" | "'" => return false,
                "string_start" => {
                    let prefix = text.to_lowercase().replace(['"', '\'', 'f', 'u'], "");
                    out.extend(Some(prefix).filter(|prefix| !prefix.is_empty()));
                    return false;
                }
                // Formatters indent docstrings.
                "string_content"
                    if ancestors
                        .iter()
                        .rev()
                        .nth(1)
                        .is_some_and(|outer| outer.kind() == "expression_statement") =>
                {
                    prose(&crate::text::joined(text.split_whitespace(), " "));
                    return false;
                }
                "string_content" | "string_fragment" | "escape_sequence" => {
                    prose(&unescape_quotes(text));
                    return false;
                }
                "jsx_text" | "jsx_expression"
                    if node.kind() == "jsx_text" || matches!(text, "{\" \"}" | "{' '}") =>
                {
                    out.extend(
                        text.split_whitespace()
                            .filter(|_| node.kind() == "jsx_text")
                            .map(String::from),
                    );
                    return false;
                }
                "parenthesized_expression"
                | "parenthesized_type"
                | "required_parameter"
                | "empty_statement" => {
                    return true;
                }
                "string" if parent == "concatenated_string" => return true,
                "formal_parameters" if parent == "arrow_function" => return true,
                "union_type" | "intersection_type" | "tuple_pattern"
                    if node.named_child_count() == 1
                        && node.child_count() == 2 + u32::from(node.kind() == "tuple_pattern") =>
                {
                    return true;
                }
                "|" | "&" if source.language.is_script() && parent.ends_with("_type") => {
                    return false;
                }
                // Python's grammar has two trees for an annotation, one with parentheses around it and one without.
                _ if source.language == Language::Python
                    && node.child_count() > 0
                    && ancestors.iter().any(|outer| outer.kind() == "type") =>
                {
                    return true;
                }
                "(" | ")" | "," | "\n" => return false,
                ";" if parent != "for_statement" && parent != "for_clause" => return false,
                "number" | "integer" | "float" => {
                    out.push(text.to_lowercase());
                    return false;
                }
                _ if node.child_count() == 0 => {
                    out.push(text.replace("\r\n", "\n"));
                    return false;
                }
                "expression_list" | "pattern_list" | "tuple_pattern" => "tuple",
                "concatenated_string" => "string",
                kind => kind,
            };
            out.push(format!("({kind}"));
            open.push(ancestors.len());
            true
        });
    }
    out.extend(open.iter().map(|_| ")".into()));
    out
}

#[cfg(test)]
mod tests {
    use super::super::*;

    fn digest(path: &str, code: &str) -> String {
        lookup(Language::of(path).unwrap(), code.as_bytes(), "f")
            .remove(0)
            .tokens
    }

    #[test]
    fn layout_does_not_count() {
        for (path, narrow, wide) in [
            (
                "a.rs",
                "fn f<T>(a: T) where T: X { g(|x| x + 1, [1, 2]) }",
                "fn f<T>(\n a: T,\n) where T: X, {\n // Why.\n g(|x| { x + 1 }, [1, 2,],) }",
            ),
            (
                "a.rs",
                "fn f() { match a { 1 => return b, 2 => c(), _ => d } }",
                "fn f() { match a { 1 => { return b; } 2 => { c() } _ => { d } } }",
            ),
            (
                "a.rs",
                "fn f() { assert!(a.all(|x| x > 1)); }",
                "fn f() { assert!(a.all(|x| { x > 1 })); }",
            ),
            (
                "a.py",
                "def f(a) -> A[b] | C:\n  x = 'ab'\n  return a + 1, 2\n",
                "def f(\n a,\n) -> (A[b] | C):\n    x = (\"a\"\n \"b\")\n    return (\n (a + 1), 2,\n)\n",
            ),
            (
                "a.ts",
                "const f = (a: A | B): { x: 1 } => a ? 'b' : c",
                "const f = (\n a:\n | A\n | B,\n): {\n x: 1;\n} => (a ? \"b\" : c);",
            ),
            (
                "a.tsx",
                "function f() { return <p>a <b>c</b></p> }",
                "function f() { return (\n<p>\n a{\" \"}\n <b>c</b>\n</p>\n); }",
            ),
            (
                "a.go",
                "package p\nfunc f() { g(1, 2); h() }",
                "package p\nfunc f() {\n g(\n 1,\n 2,\n )\n h()\n}",
            ),
            (
                "a.md",
                "# F\n\nOne two\n\n* three\n",
                "F\n=\n\nOne\ntwo\n\n- three\n",
            ),
        ] {
            assert_eq!(digest(path, narrow), digest(path, wide), "{narrow}");
        }
    }

    #[test]
    fn meaning_does() {
        for (path, before, after) in [
            ("a.rs", "fn f() { g((a,)) }", "fn f() { g((a)) }"),
            ("a.rs", "fn f() { g(|| { a }) }", "fn f() { g(|| { a; }) }"),
            ("a.rs", "fn f() { g(\"a b\") }", "fn f() { g(\"a  b\") }"),
            (
                "a.rs",
                "#[test]\nfn f() {}",
                "#[test]\n#[ignore]\nfn f() {}",
            ),
            (
                "a.py",
                "def f():\n  if a:\n    b()\n    c()\n",
                "def f():\n  if a:\n    b()\n  c()\n",
            ),
            (
                "a.py",
                "def f():\n  return (a + b) * c\n",
                "def f():\n  return a + b * c\n",
            ),
            (
                "a.py",
                "def f():\n  return g('a', 'b')\n",
                "def f():\n  return g('a' 'b')\n",
            ),
            (
                "a.py",
                "def f():\n  return (a,)\n",
                "def f():\n  return (a)\n",
            ),
            ("a.py", "def f(): pass\n", "@skip\ndef f(): pass\n"),
            (
                "a.ts",
                "function f() { return g() }",
                "function f() { return g }",
            ),
            (
                "a.js",
                "function f() { return a }",
                "function f() { return\n a }",
            ),
            (
                "a.js",
                "function f() { return `a ${b}` }",
                "function f() { return `a  ${b}` }",
            ),
            (
                "a.go",
                "package p\nfunc f() { g(\"a\") }",
                "package p\nfunc f() { g(\"b\") }",
            ),
            ("a.md", "# F\n\n[a](b)\n", "# F\n\n[a](c)\n"),
        ] {
            assert_ne!(digest(path, before), digest(path, after), "{before}");
        }
    }
}
