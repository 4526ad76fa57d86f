//! The targets of a Makefile and the recipes of a justfile, which are written alike.

use super::Manifest;
use crate::code::{Declaration, Declared};

/// Stands for the targets of an included file, as it does for any target in a pattern rule.
const ANY_TARGET: &str = "%";

pub(super) fn read_makefile(manifest: &mut Manifest) {
    read(manifest, "make", usize::MAX);
}

/// After a recipe's name come its parameters.
pub(super) fn read_justfile(manifest: &mut Manifest) {
    read(manifest, "just", 1);
}

fn read(manifest: &mut Manifest, runner: &'static str, names_per_rule: usize) {
    for (line, number) in manifest.text.lines().zip(1..) {
        let Some(head) = head_of_rule(line) else {
            continue;
        };
        for name in head.split_whitespace().take(names_per_rule) {
            manifest.declarations.push(Declaration::at_line(
                Declared::Script { runner },
                name,
                number,
            ));
        }
    }
}

/// What stands before the colon of a line that begins a rule.
fn head_of_rule(line: &str) -> Option<&str> {
    if ["include ", "-include ", "import "]
        .iter()
        .any(|word| line.starts_with(word))
    {
        return Some(ANY_TARGET);
    }
    let (head, rest) = line.strip_prefix('@').unwrap_or(line).split_once(':')?;
    let is_assignment = head.contains('=') || rest.starts_with('=');
    let is_named =
        head.starts_with(|first: char| first.is_ascii_alphanumeric() || "_%".contains(first));
    (is_named && !is_assignment).then_some(head)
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
            described("justfile", "@deploy target:\n  ship\n"),
            ["just deploy"]
        );
    }
}
