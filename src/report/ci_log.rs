//! Keeping text from passing for a command to the CI runner that reads the log.
//!
//! GitHub obeys a line that starts with `::`, and `##[` anywhere in a line. Azure Pipelines and
//! TeamCity put their names before that bracket.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static BRACKET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(##(?:vso|teamcity)?)\[").expect("the pattern is valid"));
static COLONS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(\s*):(:)").expect("the pattern is valid"));

/// For text that people read. A space breaks up each command.
pub fn in_text(text: &str) -> Cow<'_, str> {
    defuse(text, " [", ": ")
}

/// For JSON, which then decodes to what it did before. Only a string can hold a command.
pub fn in_json(json: &str) -> Cow<'_, str> {
    defuse(json, r"\u005b", ":")
}

/// For XML, which then decodes to what it did before.
pub fn in_xml(xml: &str) -> Cow<'_, str> {
    defuse(xml, "&#91;", "&#58;")
}

/// `bracket` stands in for the bracket, and `colon` for the first of the colons.
fn defuse<'t>(text: &'t str, bracket: &str, colon: &str) -> Cow<'t, str> {
    // Most runs print neither, and need not build the patterns.
    if !text.contains("##") && !text.contains("::") {
        return text.into();
    }
    let text = BRACKET.replace_all(text, format!("${{1}}{bracket}"));
    let text = COLONS.replace_all(&text, format!("${{1}}{colon}${{2}}"));
    text.into_owned().into()
}
