//! Timestamps, printed the one way that seals depend on.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp, tz::Offset};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp {
    time: Timestamp,
    /// The format allows second 60, which jiff reads as 59.
    leap: bool,
}

impl Stamp {
    pub fn now() -> Self {
        Self {
            time: Timestamp::now(),
            leap: false,
        }
    }

    pub fn of(time: std::time::SystemTime) -> Option<Self> {
        let time = Timestamp::try_from(time).ok()?;
        Some(Self { time, leap: false })
    }

    pub fn from_seconds(seconds: i64) -> Self {
        Self {
            time: Timestamp::from_second(seconds).unwrap_or_default(),
            leap: false,
        }
    }

    /// The first instant from this one on that `taken` does not refuse.
    pub fn first_free(mut self, taken: impl Fn(Self) -> bool) -> Self {
        while taken(self) {
            self.time += SignedDuration::from_nanos(1);
        }
        self
    }

    pub fn date(self) -> String {
        Offset::UTC.to_datetime(self.time).date().to_string()
    }
}

impl Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = Offset::UTC.to_datetime(self.time);
        let second = if self.leap { 60 } else { at.second() };
        write!(
            f,
            "{}T{:02}:{:02}:{second:02}",
            at.date(),
            at.hour(),
            at.minute()
        )?;
        match at.subsec_nanosecond() {
            0 => f.write_str("Z"),
            nanos if nanos % 1_000_000 == 0 => write!(f, ".{:03}Z", nanos / 1_000_000),
            nanos if nanos % 1_000 == 0 => write!(f, ".{:06}Z", nanos / 1_000),
            nanos => write!(f, ".{nanos:09}Z"),
        }
    }
}

impl FromStr for Stamp {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = text
            .parse()
            .map_err(|_| "expected a time such as 2026-01-31T09:30:00Z")?;
        Ok(Self {
            time,
            leap: text.get(16..19) == Some(":60"),
        })
    }
}

impl Serialize for Stamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Stamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Stamp {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "date-time"})
    }
}

#[test]
fn times_print_in_utc_with_the_fewest_digits_in_threes() {
    for (read, printed) in [
        ("2026-01-02T03:04:05.000000000Z", "2026-01-02T03:04:05Z"),
        ("2026-01-02T03:04:05.1Z", "2026-01-02T03:04:05.100Z"),
        (
            "2026-01-02T03:04:05.000120000Z",
            "2026-01-02T03:04:05.000120Z",
        ),
        (
            "2026-01-02t03:04:05.053225450z",
            "2026-01-02T03:04:05.053225450Z",
        ),
        ("2026-01-02 00:04:05+01:00", "2026-01-01T23:04:05Z"),
        ("2016-12-31T23:59:60.5Z", "2016-12-31T23:59:60.500Z"),
    ] {
        assert_eq!(read.parse::<Stamp>().unwrap().to_string(), printed);
    }
}
