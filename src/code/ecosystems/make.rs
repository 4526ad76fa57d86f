//! The targets of a Makefile and the recipes of a justfile, which are written alike.

use super::Manifest;
use crate::code::{Declaration, Declared};

/// Stands for the targets of an included file, as it does for any target in a pattern rule.
const ANY_TARGET: &str = "%";

pub(super) fn read_makefile(manifest: &mut Manifest) {
    read(manifest, "make", targets);
}

pub(super) fn read_justfile(manifest: &mut Manifest) {
    read(manifest, "just", recipes);
}

fn read(manifest: &mut Manifest, runner: &'static str, names_in: fn(&str) -> Vec<&str>) {
    for (line, number) in manifest.text.lines().zip(1..) {
        for name in names_in(line) {
            manifest.declarations.push(Declaration::at_line(
                Declared::Script { runner },
                name,
                number,
            ));
        }
    }
}

fn targets(line: &str) -> Vec<&str> {
    if starts_with_any(
        line,
        &[
            "include ",
            "-include ",
            "$(eval ",
            "$(foreach ",
            ".DEFAULT:",
        ],
    ) {
        return vec![ANY_TARGET];
    }
    match head_of_rule(line) {
        Some(head) if head.contains('=') => Vec::new(),
        // What a variable holds is not worked out.
        Some(head) if head.starts_with('$') => vec![ANY_TARGET],
        Some(head) => head.split_whitespace().collect(),
        None => Vec::new(),
    }
}

fn recipes(line: &str) -> Vec<&str> {
    if starts_with_any(
        line,
        &["import ", "import? ", "mod ", "mod? ", "set fallback"],
    ) {
        return vec![ANY_TARGET];
    }
    // After a recipe's name come its parameters, which may have defaults.
    let head = line
        .strip_prefix("alias ")
        .or_else(|| head_of_rule(line.trim_start_matches('@')));
    Vec::from_iter(head.and_then(|head| head.split_whitespace().next()))
}

fn starts_with_any(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| line.starts_with(word))
}

/// What stands before the colon of a line that begins a rule.
fn head_of_rule(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(':')?;
    let is_named =
        head.starts_with(|first: char| first.is_ascii_alphanumeric() || "_%$".contains(first));
    (is_named && !rest.starts_with('=')).then_some(head)
}

#[cfg(test)]
mod tests {
    use crate::code::ecosystems::described;

    #[test]
    fn targets_are_read() {
        let text = "CC := cc\nURL = http://x\n.PHONY: test\n\
            build test: deps\n\techo a: b\n-include more.mk\n";
        assert_eq!(
            described("Makefile", text),
            ["make build", "make test", "make %"]
        );
    }

    #[test]
    fn a_recipe_has_one_name() {
        assert_eq!(
            described(
                "justfile",
                "@deploy to='lab':\n  ship\nalias d := deploy\nv := '1'\n"
            ),
            ["just deploy", "just d"]
        );
    }
}
