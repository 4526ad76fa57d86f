//! Environment variables, as standard libraries and argument parsers read them.

use crate::code::{Declaration, Declared};
use crate::syntax::{Call, Outline};

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    let mut uses: Vec<(u32, &str)> = Vec::new();
    for call in outline.calls.iter().filter(|call| reads_a_variable(call)) {
        uses.extend(call.first_text().map(|name| (call.line, name)));
    }
    // A flag's fallback, as in `env = "PORT"`.
    for literal in &outline.literals {
        if matches!(literal.key.as_deref(), Some("env" | "envvar")) {
            uses.push((literal.line, &literal.text));
        }
    }
    // As in `process.env.PORT`.
    for reference in &outline.references {
        if reference.receiver.as_deref() == Some("env") {
            uses.extend(
                reference
                    .lines
                    .iter()
                    .map(|&line| (line, reference.name.as_str())),
            );
        }
    }
    uses.sort_by_key(|(line, _)| *line);
    for (line, name) in uses {
        if is_variable_name(name) {
            out.push(Declaration::at_line(
                Declared::EnvironmentVariable,
                name,
                line,
            ));
        }
    }
}

fn reads_a_variable(call: &Call) -> bool {
    let name = call.name.to_lowercase();
    let receiver = call.receiver.as_deref().unwrap_or_default().to_lowercase();
    match name.as_str() {
        "var" | "var_os" | "fetch" => receiver == "env",
        "get" => receiver == "environ" || receiver == "env",
        "environ" | "environment" | "getenvironmentvariable" => true,
        // `env`, `getenv`, `LookupEnv`, `option_env!` and a project's own `require_env`.
        _ => {
            name == "env"
                || ["getenv", "lookupenv", "_env"]
                    .iter()
                    .any(|end| name.ends_with(end))
        }
    }
}

fn is_variable_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    name.len() > 1 && name.as_bytes()[0].is_ascii_uppercase() && name.bytes().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn each_language_reads_them_its_own_way() {
        for (path, code) in [
            (
                "a.rs",
                "fn f() { assert!(std::env::var(\"PORT\").is_ok()) }",
            ),
            ("a.rs", "struct A { #[arg(env = \"PORT\")] port: u16 }"),
            ("a.py", "os.environ['PORT']"),
            ("a.py", "os.environ.get('PORT', 'DEFAULT')"),
            ("a.go", "package a\nvar port = os.Getenv(\"PORT\")"),
            ("a.ts", "`:${process.env.PORT}` // Not process.env.HOST"),
        ] {
            assert_eq!(
                described(path, code),
                ["environmentvariable PORT"],
                "{code}"
            );
        }
    }
}
