//! What a heading means in plain English, whichever tool wrote it.
//!
//! Most of these words are also the names of features: an upgrade, a price comparison, reading
//! later. So they count only in the phrases that have no other meaning.

use regex::Regex;

use crate::audit::plan::document::Genre;
use crate::audit::plan::layouts::Topic;
use crate::audit::words::re;

/// A heading without the emoji or the section number before it, as the functions below take it.
pub fn words_of(title: &str) -> &str {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    let number = re!(r"^\d+(\.\d+)?\.? +[A-Za-z]").find(title);
    title[number.map_or(0, |number| number.end() - 1)..].trim_end_matches(':')
}

pub fn topics(words: &str, genre: Genre) -> Vec<Topic> {
    let mut topics = Vec::new();
    let mut look_for = |topic, phrase: &Regex| {
        if phrase.is_match(words) {
            topics.push(topic);
        }
    };
    look_for(Topic::OutOfScope, re!(r"(?i)out of scope|non-?goals"));
    let of_others_or_of_old = re!(concat!(
        r"(?i)^(alternatives?( considered)?|considered alternatives|comparisons?|change ?log)$",
        r"|^(deprecated|deprecations)\b|^comparison (with|to)\b",
    ));
    look_for(Topic::Past, of_others_or_of_old);
    look_for(
        Topic::Principles,
        re!(r"(?i)^([\w&-]+ ){0,3}(principles|tenets|non-negotiables|philosophy)$|^core values$"),
    );
    // A list of tasks is about the future throughout, and its checkboxes say how far it has come.
    if genre != Genre::Tasks {
        let future = re!(concat!(
            r"(?i)\b(future|post-mvp|planned|coming soon|not yet implemented)\b",
            r"|^((product|project) )?roadmap|(^|\(|for )later\b",
            r"|^(deferred|postponed)( (to|items|features|work)\b|$)",
        ));
        look_for(Topic::Future, future);
    }
    if genre == Genre::Specification {
        look_for(Topic::Criteria, re!(r"(?i)criteria|definition of done"));
    }
    if genre == Genre::Guide {
        // What a guide names there is seldom its own and current, and a wrong guess accuses it.
        look_for(
            Topic::Past,
            re!(r"(?i)deprecat|comparison|alternative|changelog"),
        );
        look_for(Topic::Future, re!(r"(?i)\broadmap\b"));
        look_for(Topic::Journey, re!(r"(?i)quick ?start|getting started"));
        look_for(Topic::Features, re!(r"(?i)\bfeatures$"));
    }
    topics
}

/// Whether it tells how to get from one version, or one product, to another.
pub fn compares_versions(words: &str) -> bool {
    let phrase = re!(concat!(
        r"(?i)^(migration|upgrades?)$|^(migrating|upgrading)\b|^v?\d+\.\d+\.\d+($|\]| [(-])",
        r"|\b(migrat|upgrad)\w+ (guides?|notes|instructions|paths?|from|to)\b",
        r"|\b(migrat|upgrad)\w+ \(?v?\d|\b(v\d+|\d+\.[\dx]+) (migrat|upgrad)",
        r"|\b(breaking changes|release notes|version history|what.s new|changes (in|since) v?\d)",
    ));
    phrase.is_match(words)
}

pub fn names_a_journey(words: &str, genre: Genre) -> bool {
    let of_a_user = re!(r"(?i)\b(user|customer) (journey|flow|workflow)s?\b|^journeys?\b");
    // Elsewhere these describe data, or list what a library is good for.
    let in_a_specification = re!(concat!(
        r"(?i)^(use cases?|happy path|(key |acceptance )?scenarios)\b",
        r"|\b(main|core|key|primary) (flow|workflow|journey)s?$",
    ));
    match genre {
        Genre::Tasks => false,
        Genre::Specification => of_a_user.is_match(words) || in_a_specification.is_match(words),
        _ => of_a_user.is_match(words),
    }
}

/// Of a heading that names a journey: whether those under it each name one.
pub fn names_several_journeys(words: &str) -> bool {
    re!(r"(?i)(journey|flow|case|scenario)s\b").is_match(words)
}

/// Whether it stands among the entries of a section without being one.
pub fn is_framing(words: &str) -> bool {
    let framing = re!(concat!(
        r"(?i)^(overview|introduction|purpose|notes|references|see also)$",
        r"|\b(summary|patterns|principles)\b",
    ));
    framing.is_match(words)
}

pub fn lists_deletions(words: &str) -> bool {
    re!(r"(?i)\b(remov(e|ed|als?)|delet(e|ed|ions?)|clean ?up)\b").is_match(words)
}

/// Whether even a ticked box under it stands for work that was not done.
pub fn puts_work_off(words: &str) -> bool {
    let alone = re!(r"(?i)^(deferred|postponed|skipped)( (to|tasks|items|features|work)\b|$)");
    alone.is_match(words)
        || re!(r"(?i)[(\[—–-] ?(deferred|postponed|skipped)[)\]]?$").is_match(words)
}

#[cfg(test)]
mod tests {
    use super::{compares_versions, words_of};

    #[test]
    fn an_upgrade_guide_is_told_from_a_feature() {
        for (title, expected) in [
            ("⬆️ Upgrading", true),
            ("3. Migration guide", true),
            ("How to migrate from Grunt", true),
            ("The v4 upgrade", true),
            ("[1.2.0] - May", true),
            ("Tasks: Billing upgrade", false),
            ("Database migrations", false),
            ("Migrations", false),
            ("`shop upgrade`", false),
        ] {
            assert_eq!(compares_versions(words_of(title)), expected, "{title}");
        }
    }
}
