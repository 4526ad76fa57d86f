//! The numeric bound that a sentence sets, such as "uploads are limited to 5 MB".

use std::collections::BTreeSet;

use regex::Regex;

use crate::audit::value::is_near;
use crate::audit::words::{re, stems};

/// Each unit in the singular, with its worth in seconds.
const UNITS_OF_TIME: [(&str, f64); 10] = [
    ("ms", 0.001),
    ("millisecond", 0.001),
    ("s", 1.0),
    ("sec", 1.0),
    ("second", 1.0),
    ("min", 60.0),
    ("minute", 60.0),
    ("h", 3600.0),
    ("hour", 3600.0),
    ("day", 86400.0),
];

/// Each unit with its worth in KiB. Plans write `MB` and `MiB` for the same thing.
const UNITS_OF_SIZE: [(&str, f64); 6] = [
    ("kb", 1.0),
    ("kib", 1.0),
    ("mb", 1024.0),
    ("mib", 1024.0),
    ("gb", 1024.0 * 1024.0),
    ("gib", 1024.0 * 1024.0),
];

pub struct Limit {
    pub measure: Measure,
    /// The amount and its unit, as the sentence has them.
    pub written: String,
    value: f64,
    /// The stems of what is limited.
    subject: BTreeSet<String>,
}

/// Only limits with the same measure can be compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Measure {
    quantity: Quantity,
    is_minimum: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Quantity {
    Time,
    Size,
    /// A number of things, such as requests.
    Count(String),
}

impl Limit {
    /// `None` unless the sentence has a word for a bound and exactly one amount.
    pub(super) fn in_sentence(sentence: &str) -> Option<Self> {
        if !sentence.contains(|c: char| c.is_ascii_digit()) || !bound_words().is_match(sentence) {
            return None;
        }
        let body = without_label(sentence);
        let number_and_unit = re!(r"(?: |^)(\d[\d,]*(?:\.\d+)?) ?([A-Za-z]+|%)");
        let mut amounts = number_and_unit.captures_iter(body);
        let (written, [number, unit]) = amounts.next()?.extract();
        if amounts.next().is_some() {
            return None;
        }
        let number: f64 = number.replace(',', "").parse().ok()?;
        let (quantity, scale) = quantity_in(unit);
        let is_minimum = re!(r"(?i)at least|minimum|no (less|fewer)").is_match(sentence);
        Some(Self {
            measure: Measure {
                quantity,
                is_minimum,
            },
            written: written.trim().into(),
            value: number * scale,
            subject: subject_of(&body.replace(written, " ")),
        })
    }

    /// Whether the two give different values to the same thing.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        !is_near(self.value, other.value)
            && !self.subject.is_empty()
            && self.subject == other.subject
            && self.measure == other.measure
    }
}

/// What follows a label such as `FR-001:`, whose number is no amount.
pub(super) fn without_label(sentence: &str) -> &str {
    let label = re!(r"^[A-Z]+-?\d+ ?[:.]").find(sentence);
    &sentence[label.map_or(0, |label| label.end())..]
}

fn bound_words() -> &'static Regex {
    re!(concat!(
        r"(?i)\b(at most|at least|no (more|less|fewer|longer) than|up to|within|under",
        r"|max(imum)?|min(imum)?|limit(ed|s)?|exceeds?|expires?|times? ?out|less than|capped)\b",
    ))
}

/// What a unit measures, and its worth in that quantity's common unit.
fn quantity_in(unit: &str) -> (Quantity, f64) {
    let unit = unit.to_lowercase();
    // `ms` is no plural.
    let singular = match unit.strip_suffix('s') {
        Some(singular) if singular.len() > 1 => singular,
        _ => &unit,
    };
    if let Some((_, seconds)) = UNITS_OF_TIME.iter().find(|(name, _)| *name == singular) {
        return (Quantity::Time, *seconds);
    }
    if let Some((_, kib)) = UNITS_OF_SIZE.iter().find(|(name, _)| *name == singular) {
        return (Quantity::Size, *kib);
    }
    (Quantity::Count(singular.into()), 1.0)
}

fn subject_of(without_amount: &str) -> BTreeSet<String> {
    let without_bound = bound_words().replace_all(without_amount, "");
    let in_any_limit = re!(r"(?i)\b(size|length|after|only|than)\b");
    stems(&in_any_limit.replace_all(&without_bound, ""))
}

#[cfg(test)]
mod tests {
    use super::Limit;

    fn conflict(first: &str, second: &str) -> bool {
        let first = Limit::in_sentence(first).unwrap();
        first.conflicts_with(&Limit::in_sentence(second).unwrap())
    }

    #[test]
    fn limits_are_compared_across_units() {
        let hour = "FR-1: A token expires after 1 hour";
        assert!(conflict(hour, "Tokens expire after 30 minutes"));
        assert!(!conflict(hour, "Tokens expire after 3,600 seconds"));
        assert!(!conflict(hour, "A cookie expires after 2 hours"));
        assert!(!conflict("At most 9 workers run", "At least 2 workers run"));
    }

    #[test]
    fn rounding_makes_no_conflict() {
        assert!(!conflict("It ends within 700 ms", "It ends within 0.7 s"));
    }

    #[test]
    fn two_amounts_set_no_single_limit() {
        assert!(Limit::in_sentence("At most 5 requests in 2 seconds").is_none());
    }
}
