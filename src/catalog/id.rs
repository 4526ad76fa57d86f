//! Record ids, and finding them inside prose.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The length of `CLM` and of `EVD`.
const PREFIX_LENGTH: usize = 3;
/// A longer word after a full stop more likely starts a sentence than ends a file name.
const LONGEST_EXTENSION: usize = 5;

fn number(digits: &str) -> Option<u32> {
    // `parse` alone would take a sign.
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

fn prefixed(prefix: &str, text: &str) -> Option<u32> {
    let (head, digits) = text.trim().split_once('-')?;
    if !head.eq_ignore_ascii_case(prefix) {
        return None;
    }
    number(digits)
}

macro_rules! id_type {
    ($name:ident, $prefix:literal, $pattern:literal, $noun:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "-{:04}"), self.0)
            }
        }

        /// As typed by a person, where a bare number will do.
        impl FromStr for $name {
            type Err = &'static str;
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = prefixed($prefix, text).or_else(|| number(text.trim()));
                let expected = concat!("expected ", $noun, " id, such as ", $prefix, "-0007 or 7");
                found.map(Self).ok_or(expected)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                let expected = concat!("expected ", $noun, " id, such as ", $prefix, "-0007");
                let found = prefixed($prefix, &text);
                found.map(Self).ok_or_else(|| serde::de::Error::custom(expected))
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "pattern": $pattern})
            }
        }
    };
}

id_type!(ClaimId, "CLM", "^[Cc][Ll][Mm]-[0-9]+$", "a claim");
id_type!(EvidenceId, "EVD", "^[Ee][Vv][Dd]-[0-9]+$", "an evidence");

/// The id of a claim or of an evidence item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum RecordId {
    Claim(ClaimId),
    Evidence(EvidenceId),
}

impl RecordId {
    pub fn number(self) -> u32 {
        let (Self::Claim(ClaimId(number)) | Self::Evidence(EvidenceId(number))) = self;
        number
    }
}

impl Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claim(id) => id.fmt(f),
            Self::Evidence(id) => id.fmt(f),
        }
    }
}

impl FromStr for RecordId {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(Self::Claim)
            .or_else(|_| text.parse().map(Self::Evidence))
            .map_err(|_| "expected an id, such as CLM-0007, EVD-0003 or 7")
    }
}

/// Replaces each id that stands as a word of its own, so not one inside a path or URL.
pub fn replace_ids<'t>(
    text: &'t str,
    mut replacement: impl FnMut(RecordId) -> Option<String>,
) -> Cow<'t, str> {
    let mut out = String::new();
    let mut copied = 0;
    for dash in memchr::memchr_iter(b'-', text.as_bytes()) {
        let digits = text[dash + 1..]
            .bytes()
            .take_while(u8::is_ascii_digit)
            .count();
        let start = dash.saturating_sub(PREFIX_LENGTH);
        let end = dash + 1 + digits;
        let Some(id) = text.get(start..end).and_then(|word| word.parse().ok()) else {
            continue;
        };
        if stands_alone(text, start, end)
            && let Some(new) = replacement(id)
        {
            out.push_str(&text[copied..start]);
            out.push_str(&new);
            copied = end;
        }
    }
    if copied == 0 {
        text.into()
    } else {
        (out + &text[copied..]).into()
    }
}

/// The ids that stand in a text as words of their own.
pub fn ids_in(text: &str) -> Vec<RecordId> {
    let mut ids = Vec::new();
    replace_ids(text, |id| {
        ids.push(id);
        None
    });
    ids
}

/// The text with those ids left out, which is the same however records are renumbered.
pub fn without_ids(text: &str) -> Cow<'_, str> {
    replace_ids(text, |_| Some(String::new()))
}

fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    // ASCII only: Japanese and Chinese set no spaces around an id.
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let before = &text[..start];
    let after = &text[end..];
    if before.ends_with(in_word) || after.starts_with(in_word) {
        return false;
    }
    let in_path = |c: char| in_word(c) || "/\\.-:?=&#%~".contains(c);
    let from = before.trim_end_matches(in_path).len();
    let to = text.len() - after.trim_start_matches(in_path).len();
    let word = text[from..to].trim_end_matches(['.', ':', '?']);
    let has_extension = word.rsplit_once('.').is_some_and(|(_, last)| {
        (1..=LONGEST_EXTENSION).contains(&last.len())
            && last.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    // `CLM-0001/CLM-0002` is a list of ids, not a path.
    let is_path =
        word.contains(['/', '\\']) && !word.split('/').all(|part| part.parse::<RecordId>().is_ok());
    !is_path && !has_extension
}

#[cfg(test)]
mod tests {
    use super::{ClaimId, replace_ids};

    #[test]
    fn ids_are_read_in_any_spelling() {
        for text in ["CLM-0007", "clm-7", "7", " Clm-00007 "] {
            assert_eq!(text.parse(), Ok(ClaimId(7)));
        }
        for text in ["EVD-7", "CLM-", "CLM-+7", "+7", "CLM-4294967296", ""] {
            assert!(text.parse::<ClaimId>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_whole_ids_in_prose_are_replaced() {
        let shown = |text| replace_ids(text, |id| Some(format!("<{id}>"))).into_owned();
        assert_eq!(
            shown("See clm-7, (EVD-0002)."),
            "See <CLM-0007>, (<EVD-0002>)."
        );
        assert_eq!(
            shown("CLM-1/CLM-2 とCLM-3を"),
            "<CLM-0001>/<CLM-0002> と<CLM-0003>を"
        );
        for kept in [
            "XCLM-7",
            "CLM-7a",
            "docs/CLM-7",
            "CLM-7.md",
            "https://a.example/?q=CLM-7",
            "é-1",
        ] {
            assert_eq!(shown(kept), kept);
        }
    }
}
