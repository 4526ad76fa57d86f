//! A value as a document or a program writes it, so that the two can be compared.

use crate::audit::words::re;
use crate::text::is_listed;

/// The spellings of each unit of time, with its worth in seconds.
const UNITS_OF_TIME: [(&str, f64); 8] = [
    ("ns nanos nanosecond", 1e-9),
    ("us micros microsecond", 1e-6),
    ("ms millis millisecond", 1e-3),
    ("s sec second", 1.0),
    ("m min minute", 60.0),
    ("h hr hour", 3600.0),
    ("d day", 86400.0),
    ("w week", 604800.0),
];
/// With their worth in bytes. People write `MB` for both sizes, so each has both.
const UNITS_OF_SIZE: [(&str, f64); 7] = [
    ("b byte", 1.0),
    ("kb kib", 1e3),
    ("kb kib", 1024.0),
    ("m mb mib", 1e6),
    ("m mb mib", 1024.0 * 1024.0),
    ("gb gib", 1e9),
    ("gb gib", 1024.0 * 1024.0 * 1024.0),
];
const UNITS_OF_SHARE: [(&str, f64); 2] = [("% percent", 0.01), ("whole", 1.0)];
const QUANTITIES: [&[(&str, f64)]; 3] = [&UNITS_OF_TIME, &UNITS_OF_SIZE, &UNITS_OF_SHARE];
/// Where neither side has a unit, a name or a column's heading may. These are the usual steps.
const UNSAID_FACTORS: [f64; 6] = [1.0, 60.0, 1e3, 1024.0, 3600.0, 1024.0 * 1024.0];

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The unit is in lower case, and is one of those above.
    Amount {
        number: f64,
        unit: Option<String>,
    },
    Switch(bool),
    /// In lower case.
    Text(String),
}

impl Value {
    /// From words such as `30 seconds`, `true` or `` `eu-west` ``. A text has to be marked as one,
    /// since "none" and "your home folder" only describe a value.
    pub fn in_words(words: &str) -> Option<Self> {
        let bare = words.trim_matches(['`', '"', '\'']);
        match Self::in_string(bare)? {
            Self::Text(_) if bare == words => None,
            Self::Text(text) if re!(r"\b(your|example|changeme)").is_match(&text) => None,
            value => Some(value),
        }
    }

    /// From an expression such as `"debug"`, `5*1024` or `Duration::from_secs(30)`.
    pub fn in_code(code: &str) -> Option<Self> {
        let string = re!(r#"^(?:String::from\()?["']([^"']*)["']\)?(?:\.\w+\(\))?$"#);
        if let Some(found) = string.captures(code) {
            return Self::in_string(&found[1]);
        }
        if let Ok(is_on) = code.to_lowercase().parse() {
            return Some(Self::Switch(is_on));
        }
        let unit_first = re!(r"^(?:Duration::from_|Duration\.of|TimeSpan\.From)(\w+)\((.+)\)$");
        let unit_last = re!(r"^(.+)\*time\.(\w+)$");
        let (factors, unit) = match (unit_first.captures(code), unit_last.captures(code)) {
            (Some(found), _) => (found.get(2)?.as_str(), Some(known_unit(&found[1])?)),
            (_, Some(found)) => (found.get(1)?.as_str(), Some(known_unit(&found[2])?)),
            _ => (code, None),
        };
        let number = factors
            .split('*')
            .map(number_in_code)
            .product::<Option<f64>>()?;
        Some(Self::Amount { number, unit })
    }

    fn in_string(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        match text.as_str() {
            "true" | "yes" | "on" | "enabled" => return Some(Self::Switch(true)),
            "false" | "no" | "off" | "disabled" => return Some(Self::Switch(false)),
            "" | "none" | "null" | "nil" | "undefined" | "auto" | "unset" => return None,
            _ => {}
        }
        let amount = re!(r"^(\d[\d_]*(?:,\d{3})*(?:\.\d+)?)`?( ?)([a-z]+|%)?$");
        if let Some(found) = amount.captures(&text) {
            let number = found[1].replace([',', '_'], "").parse().ok()?;
            let unit = found.get(3).map(|word| known_unit(word.as_str()));
            return match unit {
                // "3 tries" is a number, but `10k` and "2 months" are more than they say.
                Some(None) if found[2].is_empty() || is_multiplier(&found[3]) => None,
                _ => Some(Self::Amount {
                    number,
                    unit: unit.flatten(),
                }),
            };
        }
        // Blanks, lists and variables are spelled differently each time.
        let is_plain = re!(r"^[\w./:@+-]*[a-z0-9][\w./:@+-]*$").is_match(&text);
        is_plain.then(|| Self::Text(text.replace("127.0.0.1", "localhost")))
    }

    /// Whether no unit and no spelling could make them the same.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Switch(a), Self::Switch(b)) => a != b,
            // One may be the other with a folder or a scheme in front.
            (Self::Text(a), Self::Text(b)) => {
                let [a, b] = [a, b].map(|text| text.trim_matches(['.', '/']));
                !a.ends_with(b) && !b.ends_with(a)
            }
            (
                Self::Amount {
                    number: a,
                    unit: of_a,
                },
                Self::Amount {
                    number: b,
                    unit: of_b,
                },
            ) => {
                let factors = factors_between(of_a.as_deref(), of_b.as_deref());
                !factors.into_iter().any(|factor| is_near(a * factor, *b))
            }
            _ => false,
        }
    }

    /// Programs use these for "not given", and then work out the real default.
    pub fn may_mean_unset(&self) -> bool {
        matches!(self, Self::Amount { number, .. } if *number == 0.0)
    }
}

fn number_in_code(code: &str) -> Option<f64> {
    let number = re!(r"^(0|[1-9][\d_]*)(\.\d+)?([lLfF]|_?[iuf](8|16|32|64|size))?$");
    let found = number.captures(code)?;
    let fraction = found.get(2).map_or("", |fraction| fraction.as_str());
    (found[1].replace('_', "") + fraction).parse().ok()
}

fn is_multiplier(word: &str) -> bool {
    re!(r"^([kg]|thousand|million|billion|months?|years?|\w*bytes?)$").is_match(word)
}

fn known_unit(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let is_known = |unit: &&str| {
        QUANTITIES
            .iter()
            .any(|units| !worths(units, Some(unit)).is_empty())
    };
    let spellings = [word.as_str(), word.trim_end_matches('s')];
    spellings.into_iter().find(is_known).map(String::from)
}

/// What a unit may be worth among these. No unit may be any of them.
fn worths(units: &[(&str, f64)], unit: Option<&str>) -> Vec<f64> {
    let fits = |spellings: &str| unit.is_none_or(|unit| is_listed(unit, spellings));
    let fitting = units.iter().filter(|(spellings, _)| fits(spellings));
    fitting.map(|&(_, worth)| worth).collect()
}

/// Each number by which an amount in one unit could be turned into the other.
fn factors_between(from: Option<&str>, to: Option<&str>) -> Vec<f64> {
    if from.is_none() && to.is_none() {
        return UNSAID_FACTORS
            .iter()
            .flat_map(|&factor| [factor, 1.0 / factor])
            .collect();
    }
    let mut factors = Vec::new();
    for units in QUANTITIES {
        for worth in worths(units, from) {
            factors.extend(worths(units, to).iter().map(|other| worth / other));
        }
    }
    factors
}

/// Whether they are equal, but for what converting a unit rounds away.
pub fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= a.abs() * 1e-9
}

#[cfg(test)]
mod tests {
    use super::Value;

    fn differ(words: &str, code: &str) -> bool {
        let documented = Value::in_words(words).expect(words);
        documented.differs_from(&Value::in_code(code).expect(code))
    }

    #[test]
    fn units_and_spellings_are_reconciled() {
        for (words, code) in [
            ("30 seconds", "30_000"),
            ("`15m`", "Duration::from_secs(15*60)"),
            ("2 hours", "120*time.Minute"),
            ("10 MB", "10*1024*1024"),
            ("1,000 rows", "'1000'"),
            ("80%", "0.8"),
            ("enabled", "True"),
            ("`INFO`", "\"info\".to_string()"),
            ("`./data/`", "\"data\""),
            ("`1`", "true"),
        ] {
            assert!(!differ(words, code), "{words} and {code}");
        }
    }

    #[test]
    fn another_value_differs() {
        for (words, code) in [
            ("3", "5u32"),
            ("30s", "Duration::from_millis(30)"),
            ("5 MB", "10*1024*1024"),
            ("`false`", "'true'"),
            ("`sqlite`", "\"postgres\""),
        ] {
            assert!(differ(words, code), "{words} and {code}");
        }
    }

    #[test]
    fn a_description_or_a_computation_is_no_value() {
        for words in [
            "none",
            "system",
            "2 months",
            "`10k`",
            "`~/.kiln`",
            "-",
            "`your-host`",
        ] {
            assert_eq!(Value::in_words(words), None, "{words}");
        }
        for code in ["cpus()*2", "\"\"", "None", "-1", "0755"] {
            assert_eq!(Value::in_code(code), None, "{code}");
        }
    }
}
