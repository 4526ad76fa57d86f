//! Evidence: one fact about the repository, at a place that a person can open.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::inventory::{Definition, DefinitionKind, Property};
use crate::audit::resolve::NameKind;
use crate::audit::words::{sha256, stable_id};
use crate::catalog::{ClaimId, Lines, Place, vocabulary};
use crate::text::short_id;

vocabulary! {
    #[doc = "What a piece of evidence is. `run` is the output of a build or of tests, and belongs \
             to no one component."]
    Proof {
        Code = "code",
        File = "file",
        Search = "search",
        History = "history",
        Claim = "claim",
        Run = "run",
    }
}

/// Stored once, and cited by id.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub id: String,
    pub kind: Proof,
    pub location: Place,
    pub summary: String,
    /// Of the lines or the file where there are any, and otherwise of the excerpt or summary.
    #[schemars(pattern("^[0-9a-f]{64}$"))]
    pub sha256: String,
    pub excerpt: String,
    /// What the summary says. A model's observation has none, nor has a registry read from a file.
    #[serde(skip)]
    pub fact: Option<Fact>,
}

/// What a piece of evidence shows. Its wording goes into the evidence's id.
#[derive(Clone)]
pub enum Fact {
    Defined {
        kind: DefinitionKind,
        name: String,
    },
    Stub {
        name: String,
    },
    Unreachable {
        name: String,
    },
    CommentedOut {
        name: String,
    },
    UnreadFlag {
        name: String,
    },
    UnreadSetting {
        name: String,
    },
    FileExists {
        path: String,
    },
    FileIsEmpty {
        path: String,
    },
    Mentioned {
        name: String,
    },
    Removed {
        kind: NameKind,
        name: String,
        /// `None` for a change that is not committed.
        commit: Option<String>,
    },
    Undefined {
        kind: NameKind,
        name: String,
    },
    /// A command that finds the name in no live source, for a person to run again.
    NoTrace {
        command: String,
    },
    BrokenReference {
        name: String,
    },
    ClaimRefuted(ClaimId),
    ClaimStale(ClaimId),
    Output {
        command: String,
    },
}

impl Evidence {
    pub fn of(fact: Fact, path: &str, lines: Option<Lines>) -> Self {
        let mut evidence = Self::new(fact.proof(), path, lines, fact.to_string());
        evidence.fact = Some(fact);
        evidence
    }

    pub fn of_definition(definition: &Definition) -> Self {
        let name = definition.name.clone();
        let fact = if definition.is(Property::Stub) {
            Fact::Stub { name }
        } else {
            let kind = definition.kind;
            Fact::Defined { kind, name }
        };
        Self::of(fact, &definition.path, Some(definition.lines))
    }

    /// Evidence in a model's words. Until it is pinned to a file, its hash is that of the summary.
    pub fn new(kind: Proof, path: &str, lines: Option<Lines>, summary: String) -> Self {
        let path = path.into();
        let location = Place { path, lines };
        Self {
            id: stable_id("E", &[&location.to_string(), &summary]),
            kind,
            location,
            sha256: sha256(&summary),
            summary,
            excerpt: String::new(),
            fact: None,
        }
    }
}

impl Fact {
    fn proof(&self) -> Proof {
        match self {
            Self::Defined { .. }
            | Self::Stub { .. }
            | Self::Unreachable { .. }
            | Self::CommentedOut { .. }
            | Self::UnreadFlag { .. }
            | Self::UnreadSetting { .. }
            | Self::BrokenReference { .. } => Proof::Code,
            Self::FileExists { .. } | Self::FileIsEmpty { .. } | Self::Mentioned { .. } => {
                Proof::File
            }
            Self::Removed { .. } => Proof::History,
            Self::Undefined { .. } | Self::NoTrace { .. } => Proof::Search,
            Self::ClaimRefuted(_) | Self::ClaimStale(_) => Proof::Claim,
            Self::Output { .. } => Proof::Run,
        }
    }
}

impl Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Defined { kind, name } => write!(f, "The {kind} {name} is defined"),
            Self::Stub { name } => write!(f, "{name} is a stub"),
            Self::Unreachable { name } => write!(f, "No entry point reaches {name}"),
            Self::CommentedOut { name } => write!(f, "A use of {name} is commented out"),
            Self::UnreadFlag { name } => write!(f, "--{name} is declared, and never read"),
            Self::UnreadSetting { name } => write!(f, "{name} is declared, and never read"),
            Self::FileExists { path } => write!(f, "{path} exists"),
            Self::FileIsEmpty { path } => write!(f, "{path} is empty"),
            Self::Mentioned { name } => write!(f, "{name} is mentioned here"),
            Self::Removed { kind, name, commit } => match commit {
                Some(commit) => write!(f, "The {kind} {name} was removed in {}", short_id(commit)),
                None => write!(f, "The {kind} {name} was removed by uncommitted changes"),
            },
            Self::Undefined { kind, name } => {
                write!(f, "Nothing in the repository defines the {kind} {name}")
            }
            Self::NoTrace { command } => write!(f, "No live source is found by: {command}"),
            Self::BrokenReference { name } => write!(f, "The reference to {name} leads nowhere"),
            Self::ClaimRefuted(claim) => write!(f, "{claim} is refuted"),
            Self::ClaimStale(claim) => write!(f, "{claim} is stale"),
            Self::Output { command } => write!(f, "The output of {command}"),
        }
    }
}
