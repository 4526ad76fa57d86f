//! A name that the repository defines, as the registry lists it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::words::parts;
use crate::catalog::{Lines, Place, vocabulary};
use crate::code::{Declaration, Declared};

vocabulary! {
    /// What a definition defines.
    DefinitionKind {
        Symbol = "symbol",
        Test = "test",
        Program = "program",
        Subcommand = "subcommand",
        Flag = "flag",
        Route = "route",
        Variable = "variable",
        Script = "script",
        Dependency = "dependency",
    }
}

vocabulary! {
    /// Something to know about a definition. A group has subcommands of its own; an open one also
    /// takes any other word. An unreachable one cannot run but in tests. An idle one at most
    /// logs, and then gives up or returns a constant. An unnamed stub counts as called, though no
    /// code names it, because it may be entered from outside.
    Property {
        Function = "function",
        Inherits = "inherits",
        Stub = "stub",
        Called = "called",
        Unnamed = "unnamed",
        Unreachable = "unreachable",
        Idle = "idle",
        Skipped = "skipped",
        NeverCompiled = "never-compiled",
        Group = "group",
        Open = "open",
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name: String,
    /// The types, modules or suites around it; a route's method; a script's runner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
    /// Aliases, and the name as documents may write it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spellings: Vec<String>,
    pub path: String,
    pub lines: Lines,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub traits: BTreeSet<Property>,
    /// A stub's own comment, or the requirements and stories that a test cites.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The file that it was moved from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
}

impl Definition {
    pub(super) fn new(kind: DefinitionKind, name: &str, path: &str, lines: Lines) -> Self {
        Self {
            kind,
            name: name.into(),
            within: Vec::new(),
            spellings: Vec::new(),
            path: path.into(),
            lines,
            traits: BTreeSet::new(),
            note: String::new(),
            moved_from: None,
        }
    }

    /// What a manifest or a framework declares in a file.
    pub(super) fn declared(declaration: Declaration, path: &str) -> Self {
        let kind = match declaration.what {
            Declared::Program => DefinitionKind::Program,
            Declared::Subcommand | Declared::CommandGroup | Declared::AnyCommand => {
                DefinitionKind::Subcommand
            }
            Declared::Flag => DefinitionKind::Flag,
            Declared::Route { .. } => DefinitionKind::Route,
            Declared::EnvironmentVariable => DefinitionKind::Variable,
            Declared::Script { .. } => DefinitionKind::Script,
            Declared::Dependency => DefinitionKind::Dependency,
        };
        let mut definition = Self::new(kind, &declaration.name, path, declaration.lines);
        definition.spellings = declaration.aliases;
        match declaration.what {
            Declared::CommandGroup => definition.traits = [Property::Group].into(),
            Declared::AnyCommand => definition.traits = [Property::Open].into(),
            Declared::Route { method } => definition.within.push(method),
            Declared::Script { runner } => definition.within.push(runner.into()),
            _ => {}
        }
        // Documents write these as the code imports or calls them too.
        if matches!(
            kind,
            DefinitionKind::Subcommand | DefinitionKind::Dependency
        ) {
            let as_identifier = parts(&definition.name).join("_");
            if as_identifier != definition.name {
                definition.spellings.push(as_identifier);
            }
        }
        definition
    }

    pub fn is(&self, wanted: Property) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }
}
