//! Which files are documents that speak of the project as it is today.

use crate::audit::records::is_record;
use crate::code::FileClass;
use crate::code::paths::{folder_of, name_of};

/// HTML is not among them, since in a repository it is nearly always generated.
const PROSE_EXTENSIONS: [&str; 11] = [
    "md", "mdx", "markdown", "rst", "adoc", "asciidoc", "ronn", "scd", "pod", "texi", "rdoc",
];
/// Agents are told how the project works from these, as from `.kiro/steering`.
const STANDING_RULES: [&str; 2] = ["rules", "steering"];

/// Whether it is written for people, whatever it speaks of.
pub fn is_prose(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let name = name.strip_suffix(".in").unwrap_or(&name);
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return matches!(name, "readme" | "news" | "changes" | "changelog");
    };
    let is_section = matches!(extension.as_bytes(), [b'1'..=b'8']);
    let is_man_page = is_section && !stem.ends_with(|last: char| last.is_ascii_digit());
    // Outside the documentation, a text file is more often a list for a tool.
    let is_text = extension == "txt"
        && FileClass::of(path) == FileClass::Document
        && (stem == "readme" || path.to_lowercase().starts_with("doc"));
    is_man_page || is_text || PROSE_EXTENSIONS.contains(&extension)
}

pub fn is_current_document(path: &str) -> bool {
    is_prose(path)
        && matches!(
            FileClass::of(&format!("{}/", folder_of(path))),
            FileClass::Product | FileClass::Example
        )
        && !is_record(path)
        && !is_a_tools_note(path)
}

/// Tools keep their own manuals and their logs in hidden folders.
fn is_a_tools_note(path: &str) -> bool {
    let mut folders = folder_of(path).split('/');
    folders.clone().any(|name| name.starts_with('.'))
        && folder_of(path) != ".github"
        && !folders.any(|name| STANDING_RULES.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::is_current_document;

    #[test]
    fn records_of_the_past_are_not_current() {
        for path in [
            "README",
            ".github/CONTRIBUTING.md",
            ".kiro/steering/tech.md",
            "docs/06-setup.rst",
            "man/tool.1",
            "doc/tool.txt",
        ] {
            assert!(is_current_document(path), "{path}");
        }
        for path in [
            "ChangeLog.md",
            "docs/Tool 4.0 Migration Guide.md",
            "docs/whats-new.md",
            "docs/v2/api.md",
            "docs/adr/0001-pools.md",
            "tests/data/README.md",
            ".agent/log/pools.md",
            "src/PublicAPI.txt",
            "dist/tool-1.2",
        ] {
            assert!(!is_current_document(path), "{path}");
        }
    }
}
