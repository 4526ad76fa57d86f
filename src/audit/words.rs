//! Comparing names and sentences, however they are spelled.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

/// A regex that is compiled once. Its `\b` and `\w` are ASCII, which is faster, and right beside Japanese.
macro_rules! re {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let ascii = $pattern
                .replace(r"\b", r"(?-u:\b)")
                .replace(r"\w", "[0-9A-Za-z_]")
                .replace(r"\d", "[0-9]");
            regex::Regex::new(&ascii).expect("the pattern is fixed")
        });
        &*REGEX
    }};
}
pub(super) use re;

const FILLER: &str = "the and for with that this from into when then are was has have its their all any each can may will \
    must shall should not system user users implement create add update support use using todo fixme stub now actual \
    function method src new proper logic given return value";

/// The lower-case words of `parseHTTPHeader`, `parse_http_header` or a sentence.
pub fn parts(text: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    let (mut previous, mut chars) = (' ', text.chars().peekable());
    while let Some(c) = chars.next() {
        let starts_hump = c.is_uppercase()
            && (!previous.is_uppercase() || chars.peek().is_some_and(|next| next.is_lowercase()));
        match parts.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(part) if previous.is_alphanumeric() && !starts_hump => {
                part.extend(c.to_lowercase())
            }
            _ => parts.push(c.to_lowercase().collect()),
        }
        previous = c;
    }
    parts
}

/// The same for every spelling of a name.
pub fn folded(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The words that carry meaning, cut short so that `extract` meets `extraction`.
pub fn stems(text: &str) -> BTreeSet<String> {
    let telling = parts(text).into_iter().filter(|word| {
        word.len() > 2
            && !word.starts_with(char::is_numeric)
            && !FILLER.split(' ').any(|filler| filler == word)
    });
    let stem = |word: String| {
        let bare = ["ing", "ed", "es", "s", "e"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|bare| bare.len() > 2));
        bare.unwrap_or(&word)
            .chars()
            .take(if word.is_ascii() { 6 } else { usize::MAX })
            .collect()
    };
    telling.map(stem).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// An id that depends on these parts alone, and so survives moved lines.
pub fn stable_id(prefix: &str, parts: &[&str]) -> String {
    format!("{prefix}-{}", &sha256(parts.join("\0"))[..12])
}
