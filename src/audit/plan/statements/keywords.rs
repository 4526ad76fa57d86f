//! The words that make a sentence a requirement, or only a wish.

use crate::audit::plan::statement::Requirement;
use crate::audit::words::re;

/// A longer sentence has said something checkable besides its praise.
const MAX_WISH_WORDS: usize = 16;

/// Which spellings of "must" count.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// Ordinary prose says "should" all the time.
    Capitals,
    /// For where requirements are expected. "May" still needs capitals.
    Any,
}

/// What the sentence's first keyword asks for, in the sense of RFC 2119.
pub fn requirement(sentence: &str, spelling: Spelling) -> Option<Requirement> {
    let keywords = match spelling {
        Spelling::Capitals => re!(r"\b(MUST|SHALL|SHOULD|MAY)( NOT| not)?\b"),
        Spelling::Any => re!(r"\b((?i:(must|shall|should)( not| never)?)|MAY)\b"),
    };
    let outside_code = re!(r"`[^`]*`").replace_all(sentence, "");
    let keyword = keywords.find(&outside_code)?.as_str().to_lowercase();
    let defines_keywords = re!(r"(?i)RFC ?2119|are to be interpreted").is_match(sentence);
    if defines_keywords {
        return None;
    }
    Some(match keyword.as_str() {
        "must" | "shall" => Requirement::Required,
        "should" | "may" => Requirement::Optional,
        _negated => Requirement::Rejected,
    })
}

pub fn states_an_aim(sentence: &str) -> bool {
    re!(r"(?i)\b(should|aims?|goal|strives?|wants?|designed to|will be)\b").is_match(sentence)
}

/// Each quality by its group in [`what_a_wish_lacks`], with what would make it checkable.
const QUALITIES: [(&str, &str); 4] = [
    (
        "speed",
        "a time or rate, and the load under which to measure it",
    ),
    ("strength", "the load or failure that it has to withstand"),
    (
        "ease",
        "a task that a new user has to finish, and in how long",
    ),
    ("tidiness", "a rule that a linter or a review can apply"),
];

/// `None` unless the sentence praises a quality, and gives no number or name to check it by.
pub fn what_a_wish_lacks(sentence: &str) -> Option<&'static str> {
    let is_specific = sentence.contains(|c: char| c.is_ascii_digit() || c == '`')
        || sentence.split(' ').count() > MAX_WISH_WORDS;
    if is_specific {
        return None;
    }
    let praise = re!(concat!(
        r"(?i)\b(?:",
        r"(?<speed>fast|quick(ly)?|performant|responsive|efficient(ly)?|snappy)",
        r"|(?<strength>scalable|scale well|robust|reliable|resilient)",
        r"|(?<ease>intuitive|user-friendly|easy|easily|delightful|seamless(ly)?|beautiful",
        r"|modern|elegant|simple to|pleasant|world-class|best-in-class)",
        r"|(?<tidiness>maintainable|clean|high[- ]quality|extensible|flexible)",
        r")\b",
    ));
    let praised = praise.captures(sentence)?;
    let (_, lack) = QUALITIES
        .iter()
        .find(|(quality, _)| praised.name(quality).is_some())?;
    Some(lack)
}
