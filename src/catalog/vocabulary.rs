//! The closed sets of words that the format uses.

/// A closed set of words, each with one stored spelling.
pub trait Vocabulary: Copy + Send + Sync + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    /// Reads a word as people type it: in any case, with `-`, `_` or a space inside.
    fn read(typed: &str) -> Result<Self, String> {
        let fold = |word: &str| word.trim().to_lowercase().replace(['-', ' '], "_");
        let wanted = fold(typed);
        if let Some(&value) = Self::ALL.iter().find(|value| fold(value.word()) == wanted) {
            return Ok(value);
        }
        let words = crate::text::joined(Self::ALL.iter().map(|value| value.word()), ", ");
        Err(format!("'{typed}' is not one of {words}"))
    }
}

/// Declares an enum whose variants are stored, shown and typed as the given words.
macro_rules! vocabulary {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal),+ $(,)? }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[allow(clippy::enum_variant_names, reason = "variants are named after their words")]
        $(#[$doc])*
        pub enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant),+
        }

        impl $crate::catalog::Vocabulary for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::catalog::Vocabulary::word(*self))
            }
        }
    };
}
pub(crate) use vocabulary;

vocabulary! {
    /// The sort of thing that a claim says.
    ClaimKind {
        Functional = "functional",
        NonFunctional = "non_functional",
        Interface = "interface",
        Performance = "performance",
        Safety = "safety",
        Security = "security",
        Documentation = "documentation",
        Constraint = "constraint",
    }
}

vocabulary! {
    /// How much of the product a claim speaks of.
    Level {
        System = "system",
        Software = "software",
        Component = "component",
        Unit = "unit",
        Artifact = "artifact",
    }
}

vocabulary! {
    /// The way that a claim should be checked.
    Method {
        Inspection = "inspection",
        Analysis = "analysis",
        Demonstration = "demonstration",
        Test = "test",
        FormalProof = "formal_proof",
    }
}

vocabulary! {
    /// How the evidence was come by.
    EvidenceKind {
        Test = "test",
        Inspection = "inspection",
        Analysis = "analysis",
        Demonstration = "demonstration",
        Proof = "proof",
        Log = "log",
        Other = "other",
    }
}

vocabulary! {
    /// Which way the evidence points.
    Stance {
        Supports = "supports",
        Refutes = "refutes",
        Neutral = "neutral",
    }
}

vocabulary! {
    /// What an auditor concluded.
    Ruling {
        Supported = "supported",
        Refuted = "refuted",
        NotEnoughInfo = "not_enough_info",
    }
}

vocabulary! {
    /// `server` for a record that a tool wrote, `adopt` for one that was sealed as found.
    Origin {
        Server = "server",
        Adopt = "adopt",
    }
}

vocabulary! {
    /// Whether a claim still applies.
    State {
        Active = "active",
        Retired = "retired",
    }
}

impl Stance {
    pub fn ruling(self) -> Ruling {
        match self {
            Self::Supports => Ruling::Supported,
            Self::Refutes => Ruling::Refuted,
            Self::Neutral => Ruling::NotEnoughInfo,
        }
    }
}
