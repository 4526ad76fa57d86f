//! `go.mod`.

use super::Manifest;
use crate::code::Declared;

pub(super) fn read(manifest: &mut Manifest) {
    for line in manifest.text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["module", path, ..] => manifest.declare(&Declared::Program, [short_name(path)]),
            ["require", path, version, ..] | [path, version, ..] if is_version(version) => {
                manifest.declare(&Declared::Dependency, [short_name(path)]);
            }
            _ => {}
        }
    }
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('v')
        .is_some_and(|number| number.starts_with(|first: char| first.is_ascii_digit()))
}

/// `chi` from `github.com/go-chi/chi/v5`.
fn short_name(module: &str) -> &str {
    let is_major_version = |part: &str| is_version(part) && part[1..].parse::<u32>().is_ok();
    let mut parts = module.rsplit('/');
    parts.find(|part| !is_major_version(part)).unwrap_or(module)
}

#[cfg(test)]
mod tests {
    use crate::code::ecosystems::described;

    #[test]
    fn a_module_is_read() {
        let text = "module example.com/tool/v2\n\ngo 1.22\n\nrequire example.com/a v1.0.0\n\
            require (\n\tgithub.com/go-chi/chi/v5 v5.0.0 // indirect\n)\n";
        assert_eq!(
            described("go.mod", text),
            ["program tool", "dependency a", "dependency chi"]
        );
    }
}
