//! A finding as it is stored and shown: what a rule found, put into words.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{ClaimId, Place, vocabulary};

vocabulary! {
    /// From most to least urgent. `info` is agreement between plan and code.
    Severity { High = "high", Medium = "medium", Low = "low", Info = "info" }
}

vocabulary! {
    /// What to do about a finding.
    Action { FixNow = "fix-now", FixLater = "fix-later", Decide = "decide", NoAction = "no-action" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    /// The kind of finding. Later versions add kinds.
    pub rule: String,
    pub severity: Severity,
    /// The severity that its rule gave it, if a setting gave it another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reset_from: Option<Severity>,
    pub action: Action,
    pub title: String,
    pub advice: String,
    pub location: Place,
    pub statements: Vec<String>,
    pub evidence: Vec<String>,
    pub tier: u8,
    /// With `--since`: whether the earlier revision lacked it.
    pub new: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<ClaimId>,
    /// For a request that no document specifies: the SHA-256 of each document that was searched.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub searched: BTreeMap<String, String>,
    /// What the verification pass said, or why a person dismissed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

/// A finding that is not reported, though nothing shows it to be wrong.
#[derive(Clone)]
pub struct LeftOut {
    pub finding: Finding,
    pub reason: Exclusion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exclusion {
    /// Its rule is set to `off`.
    Off,
    /// It lies in a path that is set to be ignored.
    Ignored,
    OutOfScope,
}

impl Severity {
    pub fn is_serious(self) -> bool {
        self.exceeds(Self::Low)
    }

    pub fn exceeds(self, other: Self) -> bool {
        // The most urgent sorts first.
        self < other
    }

    pub fn usual_action(self) -> Action {
        match self {
            Self::High => Action::FixNow,
            Self::Medium | Self::Low => Action::FixLater,
            Self::Info => Action::NoAction,
        }
    }
}

impl Finding {
    /// Whether the revision that `--since` named had it already.
    pub fn is_old(&self) -> bool {
        self.new == Some(false)
    }

    /// As its rule rates it, whatever a team has set.
    pub fn own_severity(&self) -> Severity {
        self.reset_from.unwrap_or(self.severity)
    }

    /// Gives it another severity, and the action that goes with that.
    pub fn rate(&mut self, severity: Severity) {
        self.severity = severity;
        if self.action != Action::Decide {
            self.action = severity.usual_action();
        }
    }

    pub fn add_remark(&mut self, sentence: &str) {
        self.remark = Some(match self.remark.take() {
            Some(earlier) => format!("{earlier} {sentence}"),
            None => sentence.into(),
        });
    }
}
