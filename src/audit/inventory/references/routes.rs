//! The path of a route or a request, however its parameters are written.

use crate::audit::words::{folded, re};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// Folded.
    Word(String),
    /// A parameter.
    Any,
    /// A wildcard, which takes all that is left.
    Rest,
}

/// The segments of what a server declares.
pub fn segments(pattern: &str) -> Vec<Segment> {
    let parts = pattern.split('/').filter(|part| !part.is_empty());
    let segment = |part: &str| {
        if re!(r"\*|\.\.\.|:path\b|<path:").is_match(part) {
            Segment::Rest
        } else if part.contains([':', '{', '<', '[', '(', '%']) {
            Segment::Any
        } else {
            Segment::Word(folded(part))
        }
    };
    parts.map(segment).collect()
}

/// Whether a server's pattern takes a client's path. A client's parameter may hold any word.
pub fn takes(pattern: &[Segment], path: &[Segment]) -> bool {
    for (index, expected) in pattern.iter().enumerate() {
        match (expected, path.get(index)) {
            (Segment::Rest, _) => return true,
            (_, None) => return false,
            (Segment::Word(own), Some(Segment::Word(word))) if own != word => return false,
            _ => {}
        }
    }
    pattern.len() == path.len()
}

/// The words that say what a path is about, unlike `api`, `v2` and numbers.
pub fn telling_words(path: &[Segment]) -> impl DoubleEndedIterator<Item = &str> {
    path.iter().filter_map(|segment| match segment {
        Segment::Word(word) if !re!(r"^(api|v?\d*)$").is_match(word) => Some(word.as_str()),
        _ => None,
    })
}

pub fn is_under_api(path: &[Segment]) -> bool {
    matches!(path.first(), Some(Segment::Word(word)) if word == "api")
}

/// An address as a client writes it.
pub struct Address {
    /// The expression before the path, such as `API_URL`, or nothing.
    pub base: String,
    /// With `*` for each parameter, and without its query.
    pub path: String,
}

impl Address {
    /// `None` if it is not plainly a path.
    pub fn read(text: &str) -> Option<Self> {
        let found = re!(r"^(?:\$\{([^{}]*)\})?(/[^/].*)$").captures(text)?;
        // Such a parameter holds any number of segments.
        if re!(r"(?i)\$\{[^}]*(path|endpoint|url|route|join)").is_match(&found[2]) {
            return None;
        }
        let path = re!(r"\$\{[^{}]*\}").replace_all(&found[2], "*");
        let path = path.split(['?', '#']).next()?.trim_end_matches('/');
        // A parameter that is only part of a segment may hold a query, or further segments.
        re!(r"^(/([\w-]+|\*))+$").is_match(path).then(|| Self {
            base: found.get(1).map_or("", |base| base.as_str()).into(),
            path: path.into(),
        })
    }

    pub fn segments(&self) -> Vec<Segment> {
        segments(&self.path.replace('*', ":"))
    }
}
