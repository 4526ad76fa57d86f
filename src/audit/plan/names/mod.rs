//! The things that a statement names, which are what the code can be searched for.

mod role;
mod shell;
mod spelling;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::role::Role;
pub use self::shell::ShellReader;
use crate::audit::words::re;

/// A sentence with more is a listing, and finding each name's role costs a pass over it.
const MAX_CANDIDATES: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Name {
    Path {
        path: String,
    },
    Symbol {
        name: String,
    },
    /// Some program with the words and long flags after it. Only the code can tell whether it is
    /// ours.
    Command {
        program: String,
        words: Vec<String>,
        flags: Vec<String>,
    },
    Flag {
        name: String,
    },
    Variable {
        name: String,
    },
    /// `explicit` if it cannot be a program instead. `folder` is where the reader was told to go
    /// first.
    Script {
        runner: String,
        name: String,
        explicit: bool,
        folder: Option<String>,
    },
    Route {
        method: String,
        path: String,
    },
    /// A plain word in backticks, which may be anything.
    Word {
        word: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Named {
    #[serde(flatten)]
    pub name: Name,
    pub role: Role,
}

/// Each name once, in the role that it has where it first stands.
pub fn in_prose(text: &str) -> Vec<Named> {
    let candidate = re!(concat!(
        r"`[^`]+`",                                          // a code span
        r"|\b(GET|POST|PUT|PATCH|DELETE) /[\w/:{}.-]*[\w}]", // a route
        r"|[\w.@~$<{*/:-]*[\w-][/._(][\w/.()-]*",            // a word with punctuation inside
        r"|\b[A-Z][a-z]+[A-Z]\w+ (struct|class|enum|trait|interface|component)\b",
        r"| --[a-z][a-z-]+",
    ));
    let mut names: Vec<Named> = Vec::new();
    for found in candidate.find_iter(text).take(MAX_CANDIDATES) {
        let spelled = match found.as_str().strip_prefix('`') {
            Some(span) => in_code(span.trim_end_matches('`').trim()),
            None => in_unmarked(found.as_str()),
        };
        for name in spelled {
            if !names.iter().any(|known| known.name == name) {
                let role = Role::between(&text[..found.start()], &text[found.end()..]);
                names.push(Named { name, role });
            }
        }
    }
    names
}

/// The names in what a writer put in backticks.
fn in_code(code: &str) -> Vec<Name> {
    if let Some(name) = spelling::path(code).or_else(|| spelling::route(code)) {
        return vec![name];
    }
    if code.starts_with('-') {
        return Vec::from_iter(spelling::long_flag(code));
    }
    let single = spelling::variable(code)
        .or_else(|| spelling::symbol(code))
        .or_else(|| spelling::word(code));
    if let Some(name) = single {
        return vec![name];
    }
    let program_and_argument = re!(r"^[\w./-]+ [\w-]");
    if program_and_argument.is_match(code) {
        return ShellReader::default().read(code);
    }
    Vec::new()
}

/// The names in words without backticks, which have to look like code by themselves.
fn in_unmarked(words: &str) -> Vec<Name> {
    // The punctuation of the sentence around it.
    let mut words = words.trim().trim_end_matches(['.', ':']);
    if !words.contains('(') {
        words = words.trim_end_matches([')', '.']);
    }
    let code = match words.split_once(' ') {
        Some((type_name, _noun)) if !words.contains('/') => type_name,
        _ if looks_like_code(words) => words,
        _ => return Vec::new(),
    };
    let mut names = in_code(code);
    names.retain(|name| !matches!(name, Name::Word { .. }));
    names
}

fn looks_like_code(words: &str) -> bool {
    words.ends_with("()")
        || words.contains(['/', '_'])
        || words.starts_with("--")
        || spelling::path(words).is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::in_prose;

    fn only_name(text: &str) -> Value {
        let names = in_prose(text);
        assert_eq!(names.len(), 1, "{text}: {names:?}");
        json!(names[0].name)
    }

    #[test]
    fn a_name_is_told_by_its_spelling() {
        for (text, kind, field, value) in [
            ("See ./src/net.rs.", "path", "path", "src/net.rs"),
            ("See `src/net.rs:10-20`", "path", "path", "src/net.rs"),
            ("Call `pub fn retry(n: u32)`", "symbol", "name", "retry"),
            (
                "Add the RetryPolicy struct",
                "symbol",
                "name",
                "RetryPolicy",
            ),
            ("Pass `-n, --dry-run`", "flag", "name", "dry-run"),
            ("Set `${APP_HOME}`", "variable", "name", "APP_HOME"),
            ("It serves GET /users/{id}.", "route", "path", "/users/{id}"),
            ("Run `npm run build`", "script", "name", "build"),
            ("Run `parcel send --fast`", "command", "program", "parcel"),
            ("It needs `serde`", "word", "word", "serde"),
        ] {
            let name = only_name(text);
            assert_eq!([&name["kind"], &name[field]], [kind, value], "{text}");
        }
    }

    #[test]
    fn ordinary_words_name_nothing() {
        assert_eq!(in_prose("Use Node.js and/or a browser (e.g. Firefox)."), []);
    }
}
