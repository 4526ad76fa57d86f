//! The command by which a person can see for themselves that a name has no trace.

use super::NameKind;
use super::route::last_word;
use crate::audit::words::parts;
use crate::audit::{Evidence, Fact};

/// The documents name what is absent, so a search has to leave them out.
const NOT_DOCUMENTS: &str = "':!*.md' ':!*.mdx' ':!*.rst' ':!*.adoc' ':!*.txt'";

/// The second witness for a fact that something is undefined or was removed.
pub fn search_for(fact: &Fact) -> Option<Evidence> {
    within(fact, None)
}

/// Another package may have a script that this `manifest` lacks.
pub(super) fn within(fact: &Fact, manifest: Option<&str>) -> Option<Evidence> {
    let (Fact::Undefined { kind, name } | Fact::Removed { kind, name, .. }) = fact else {
        return None;
    };
    // A route comes with its method, and a script with its runner.
    let last = name.rsplit(' ').next()?;
    let command = match kind {
        NameKind::File => format!("git ls-files -- {}", quoted(&format!(":(glob)**/{name}"))),
        NameKind::Script if name.starts_with("npm ") => {
            let key = quoted(&format!("\"{last}\":"));
            let manifests = quoted(manifest.unwrap_or("*package.json"));
            format!("git grep -F {key} -- {manifests}")
        }
        NameKind::Script => {
            let rule = quoted(&format!("^@?{last}[ :]"));
            let manifests = manifest.map_or("'*[Mm]akefile' '*[Jj]ustfile'".into(), quoted);
            format!("git grep -E {rule} -- {manifests}")
        }
        NameKind::Route => in_any_spelling(last_word(last)),
        _ => in_any_spelling(last),
    };
    Some(Evidence::of(Fact::NoTrace { command }, ".", None))
}

fn in_any_spelling(name: &str) -> String {
    let pattern = quoted(&parts(name).join("[-_]?"));
    format!("git grep -IiwE {pattern} -- {NOT_DOCUMENTS}")
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
