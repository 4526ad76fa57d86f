//! Keys, which are people's own ids for claims, and the names that records are asked for by.

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::{Catalog, Claim, ClaimId, Key, RecordId};
use crate::error::{Code, Result};
use crate::text::{joined, shell_word};

/// On a claim: the user's own id for it. Unlike ours, it stays the same in a merge.
pub const KEY: Key<String> = Key::new("key");

/// What follows this is a key, even if it looks like an id.
const FORCING_PREFIX: &str = "key:";
/// A key stands beside the id wherever a claim is shown.
const MAX_KEY_CHARS: usize = 100;

/// An id or a key, as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Name(String);

impl From<String> for Name {
    fn from(typed: String) -> Self {
        Self(typed.trim().to_owned())
    }
}

impl From<ClaimId> for Name {
    fn from(id: ClaimId) -> Self {
        Self(id.to_string())
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Name {
    /// The plainest name that can only mean this key.
    pub fn of_key(key: &str) -> Self {
        if key.parse::<RecordId>().is_ok() || key.starts_with(FORCING_PREFIX) {
            return Self(format!("{FORCING_PREFIX}{key}"));
        }
        Self(key.to_owned())
    }

    pub fn as_id(&self) -> Option<RecordId> {
        self.0.parse().ok()
    }

    /// An id that is spelled out, such as `CLM-0007`, is never taken for a key.
    pub fn as_key(&self) -> Option<&str> {
        if self.as_id().is_some() && self.0.contains('-') {
            return None;
        }
        Some(self.0.strip_prefix(FORCING_PREFIX).unwrap_or(&self.0))
    }
}

/// A claim's id with its key, as both are shown: `CLM-0007 (REQ-3)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub id: ClaimId,
    pub key: Option<String>,
}

impl Label {
    pub fn new(id: ClaimId, key: Option<&str>) -> Self {
        let key = key.map(String::from);
        Self { id, key }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.key {
            Some(key) => write!(f, "{} ({})", self.id, Name::of_key(key)),
            None => self.id.fmt(f),
        }
    }
}

/// Trims a key that a person gives. An import may bring in keys that this would refuse.
pub fn clean_key(typed: &str) -> Result<String> {
    let key = typed.trim();
    let key = key.strip_prefix(FORCING_PREFIX).unwrap_or(key);
    let flaw = if key.is_empty() {
        "is empty"
    } else if key.contains(|c: char| c.is_whitespace() || c.is_control() || c == ',') {
        "has a space or a comma, which part one key from the next in a marker"
    } else if key.starts_with(['-', '@']) || key.starts_with(FORCING_PREFIX) {
        "would be read as something else where it is typed"
    } else if Name::from(key.to_owned()).as_key().is_none() {
        "looks like one of the catalog's own ids"
    } else if key.chars().count() > MAX_KEY_CHARS {
        "is too long to be shown beside an id"
    } else {
        return Ok(key.to_owned());
    };
    let message = format!("the key '{key}' {flaw}");
    Err(Code::BadInput.error(message, "Use one word, such as REQ-3 or retry.limit"))
}

impl Claim {
    pub fn key(&self) -> Option<String> {
        self.ext.get(KEY)
    }

    pub fn label(&self) -> Label {
        Label {
            id: self.id,
            key: self.key(),
        }
    }
}

/// The claims that go by each name. A join that was made as plain text can give one to several.
#[derive(Default)]
pub struct Holders(HashMap<String, Vec<Holder>>);

struct Holder {
    claim: ClaimId,
    is_active: bool,
}

impl Holders {
    pub fn of<N>(catalog: &Catalog, names: impl Fn(&Claim) -> N) -> Self
    where
        N: IntoIterator<Item = String>,
    {
        let mut holders = Self::default();
        for claim in &catalog.claims {
            for name in names(claim) {
                holders.0.entry(name).or_default().push(Holder {
                    claim: claim.id,
                    is_active: claim.is_active(),
                });
            }
        }
        holders
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn named(&self, name: &str) -> &[Holder] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self, name: &str) -> Vec<ClaimId> {
        self.named(name).iter().map(|it| it.claim).collect()
    }

    pub fn active(&self, name: &str) -> Vec<ClaimId> {
        let active = self.named(name).iter().filter(|it| it.is_active);
        active.map(|it| it.claim).collect()
    }

    /// A retired claim gives way to an active one, so that retiring a duplicate settles the doubt.
    pub fn only(&self, name: &str) -> Result<Option<ClaimId>> {
        match self.active(name)[..] {
            [] => Ok(self.all(name).pop()),
            [claim] => Ok(Some(claim)),
            ref several @ [.., last] => Err(Code::Conflict
                .error(
                    format!("'{name}' stands for {}", joined(several, " and ")),
                    format!(
                        "Retire the duplicate, as in `git claims retire {last} -m WHY`. \
                         To keep both: git claims edit {last} --key KEY"
                    ),
                )
                .with_tool_hint(format!(
                    "Call retire_claim for {last}, or update_claim with another key."
                ))),
        }
    }

    /// The name as it is known: this very one, or the only one that differs from it in case.
    pub fn spelled(&self, name: &str) -> Option<&str> {
        if let Some((known, _)) = self.0.get_key_value(name) {
            return Some(known);
        }
        let lower = name.to_lowercase();
        let mut alike = self.0.keys().filter(|it| it.to_lowercase() == lower);
        let first = alike.next()?;
        alike.next().is_none().then_some(first)
    }
}

impl Catalog {
    pub fn keys(&self) -> Holders {
        Holders::of(self, Claim::key)
    }

    /// A bare number is an id if a claim has that id, and otherwise a key.
    pub fn find(&self, name: &Name) -> Result<RecordId> {
        let by_id = name.as_id().map(|id| self.owner(id).map(|_| id));
        if let Some(Ok(id)) = by_id {
            return Ok(id);
        }
        if let Some(key) = name.as_key() {
            let keys = self.keys();
            let key = keys.spelled(key).unwrap_or(key);
            if let Some(claim) = keys.only(key)? {
                return Ok(RecordId::Claim(claim));
            }
        }
        let hint = "`git claims list` shows the claims. Name one as CLM-0007, as 7, or by its key.";
        by_id.unwrap_or_else(|| {
            Err(Code::NotFound
                .error(format!("no claim has the id or the key '{name}'"), hint)
                .with_tool_hint("list_claims shows the claims, with their ids and keys."))
        })
    }

    /// The claim's id, with its key if it is in the catalog and has one.
    pub fn label(&self, id: ClaimId) -> Label {
        let key = self.get(id).and_then(Claim::key);
        Label { id, key }
    }

    /// Refuses a key that another active claim has.
    pub fn check_key_is_free(&self, claim: &Claim) -> Result<()> {
        let Some(key) = claim.key() else {
            return Ok(());
        };
        let has_it = |other: &&Claim| other.id != claim.id && other.key().as_ref() == Some(&key);
        let Some(holder) = self.active_claims().find(has_it) else {
            return Ok(());
        };
        let name = Name::of_key(&key).to_string();
        Err(Code::Conflict
            .error(
                format!("{} has the key '{key}' already", holder.id),
                format!(
                    "Choose another key, or see that claim: git claims show {}",
                    shell_word(&name)
                ),
            )
            .with_tool_hint("Choose another key, or see that claim with get_claim."))
    }
}
