//! The words in which people admit to a shortcut, and those that make it no fault.

use super::Sign;
use crate::audit::words::re;

/// What one line of a comment admits.
pub fn in_comment(line: &str) -> Option<Sign> {
    let faked = re!(concat!(
        r"(?i)\b(mock|placeholder|stub|dummy|fake|simulated) implementation\b",
        r"|\bsimulat(e|es|ing) (an? |the )?((api|backend) (call|request|response)",
        r"|(\w+ )?sending|saving|payment)",
        r"|\b(mock|simulat|placeholder|hard-?cod|dummy|fake).{0,60}",
        r"\breplaced? (this )?with (an? |the )?(actual|real)\b",
        r"|\bfor now\b.{0,30}\b(mock|simulate|dummy|fake)\b",
        r"|\b(mock|simulated?|dummy|fake)\b.{0,30}\bfor now\b",
        r"|\bplaceholder for (the )?(actual|real)\b",
        r"|\b(todo|fixme)\W+(implement|call|connect to|integrate( with)?) ",
        r"(an? |the )?(actual|real)\b",
        r"|\b(todo|fixme)\W+replace (this )?with (an? |the )?(actual|real) (\w+ )?",
        r"(api|backend|database|auth\w*|implementation)\b",
    ));
    let implied = re!(concat!(
        r"(?i)\bin (an? |the )?(real|actual|full|production|complete)([- ]world)? ",
        r"(implementation|app|application|system|scenario|version)\b",
        r"|\bin production,? (this|we|you)('d| would)\b",
        r"|\b(mock|placeholder|stub|dummy|fake|simulated) logic\b",
        r"|(^|\b(returns?|returning|use|using|generate) (an? |some )?)",
        r"(mock|fake|canned|simulated) (\w+ )?(data|responses?|results?)\b",
        r"|\breplaced? (this )?with (an? |the )?(actual|real)\b",
        r"|\bfor now\b.{0,40}\b(placeholder|hard-?cod|just log)",
        r"|\b(placeholder|hard-?cod).{0,40}\bfor now\b|(^|\bis a )placeholder until\b",
    ));
    let postponed = re!(concat!(
        r"^(TODO|FIXME)\b|\b(TODO|FIXME) ?[:(]",
        r"|(?i:\bnot (yet )?implemented\b|\bfor now,? (we'll |we )?(just )?",
        r"(return|log|skip|assume|accept|allow)\b)",
    ));
    if faked.is_match(line) {
        Some(Sign::Faked)
    } else if implied.is_match(line) {
        Some(Sign::Implied)
    } else {
        postponed.is_match(line).then_some(Sign::Postponed)
    }
}

/// What a message to the user or the log admits. A bare "TODO" or "placeholder" there is a word of
/// the user interface.
pub fn in_message(text: &str) -> Option<Sign> {
    let faked = re!(r"(?i)\((placeholder|simulated|stub)\)");
    let postponed = re!(r"(?i)\bnot (yet implemented|implemented yet)\b|^TODO: ");
    if faked.is_match(text) {
        Some(Sign::Faked)
    } else if re!(r"(?i)\(mock\)").is_match(text) {
        // It is how a page labels the figures that it shows when it has no real ones.
        Some(Sign::Implied)
    } else {
        postponed.is_match(text).then_some(Sign::Postponed)
    }
}

/// Whether an admission says that the work itself is not done, and not that more could be.
pub fn is_plain(admission: &str) -> bool {
    let plain = re!(concat!(
        r"(?i)\((placeholder|simulated)\)",
        // These words often stand over code that works. A check that is left out matters, though.
        r"|\bin an? (real|full|complete) implementation\b.{0,30}\b(validat|verif|authenticat)",
        r"|\bfor now\b.{0,30}\b(return|just log (it|the))\b",
    ));
    plain.is_match(admission)
}

/// Whether a line of a comment is a call that would have waited for some work.
pub fn is_a_disabled_call(line: &str) -> bool {
    re!(r"^((const|let|var) .{1,40}= |\w+ = )?await [\w.]+\(").is_match(line)
}

/// Whether a name or a message tells the user that all went well.
pub fn tells_of_success(text: &str) -> bool {
    re!(r"(?i)^(set|show|on)?_?success|\bsuccessfully\b").is_match(text)
}

/// Whether a name is that of made-up data, or of what makes it.
pub fn names_mock_data(name: &str) -> bool {
    let mock = re!(r"^_?((get|create|generate|build)(Mock[A-Z]|_mock_)|mock[A-Z_]|MOCK_)");
    // These adapt one library's interface to another's.
    let adapter = re!(r"(Res|_res|(?i:req|request|event|context|ctx|element))$");
    mock.is_match(name) && !adapter.is_match(name)
}

/// Whether a name is that of a switch between made-up data and the real thing.
pub fn names_a_switch(name: &str) -> bool {
    re!(r"(?i)(^|_)(use|is|enable|should)_?(mock|demo)|(mock|demo)_?(mode|enabled)").is_match(name)
}

/// Whether a comment only wishes that working code were better.
pub fn is_a_wish(comment: &str) -> bool {
    let wish = re!(concat!(
        r"(?i)\b(more (sophisticated|robust|advanced|accurate|complex|efficient)|might|may want",
        r"|could|consider|ideally|maybe|perhaps|also|better|simplified|refactor\w*|clean ?up",
        r"|optimi[sz]\w+|improve\w*|deprecat\w+|workaround|platform)\b",
        r"|(TODO|FIXME)(\(.*\))?\W+(remove|rename|move|drop|test|document|simplify|add tests?)\b",
    ));
    wish.is_match(comment)
}

/// Whether these lines lead into a path for failures, for tests or for developers.
pub fn opens_a_side_path(lines: &str) -> bool {
    let side_path = re!(concat!(
        r"(?i)fall(s|ing)? ?back|dry.?run|\b(catch|except|rescue|unavailable|offline)\b",
        r"|\bfor (backwards? )?compatibility\b",
        r"|not (available|configured|installed)|\b(for|in|during) (local )?(dev|development|tests?",
        r"|testing)\b|NODE_ENV|__DEV__|\bis_?(dev|test|demo)|\bif\b.*(debug|\bdev\b|api_?key)",
    ));
    side_path.is_match(lines)
}

#[cfg(test)]
mod tests {
    use super::{Sign, in_comment, in_message};

    #[test]
    fn the_same_words_admit_a_shortcut_only_in_some_phrases() {
        for (line, sign) in [
            ("Mock save, replace with the real call", Some(Sign::Faked)),
            ("In a real app we would ask the bank", Some(Sign::Implied)),
            ("Hardcoded for now", Some(Sign::Implied)),
            ("TODO: sign the request", Some(Sign::Postponed)),
            ("For now, just return the first", Some(Sign::Postponed)),
            ("Show a placeholder while it loads", None),
            ("Simulate a click for keyboard users", None),
            ("Show placeholder until the map is ready", None),
            ("TODO: implement actual refund", Some(Sign::Faked)),
            ("TODO: replace with the real logo", Some(Sign::Implied)),
            ("Sort the TODO list", None),
        ] {
            assert_eq!(in_comment(line), sign, "{line}");
        }
        assert_eq!(in_message("12 (Mock)"), Some(Sign::Implied));
        assert_eq!(in_message("MY TODO LIST"), None);
        assert_eq!(in_message("Sent (simulated)"), Some(Sign::Faked));
    }
}
