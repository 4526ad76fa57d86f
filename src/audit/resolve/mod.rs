//! Looks up the names that a statement uses, with one file for each kind of name.
//!
//! A name is absent only on two witnesses: nothing defines it, and no live source in any language
//! has a trace of it. There must also be reason to think that it is the project's own. Otherwise it
//! is skipped, and keeps the reason why.

mod command;
mod flag;
mod index;
mod path;
mod route;
mod script;
mod search;
mod skip;
mod symbol;
#[cfg(test)]
mod tests;
mod variable;
mod word;

pub use index::NameIndex;
pub use path::is_script;
pub use search::search_for;
pub use skip::SkipReason;

use crate::audit::inventory::{Definition, DefinitionKind, Property, Removal};
use crate::audit::plan::{Genre, Name, Named, Role, Statement};
use crate::audit::words::re;
use crate::audit::{Evidence, Fact, Implementation};
use crate::catalog::vocabulary;

vocabulary! {
    /// What a name turned out to name. The words go into the ids of findings.
    NameKind {
        File = "file",
        Symbol = "symbol",
        Test = "test",
        Program = "program",
        Command = "command",
        Subcommand = "subcommand",
        Flag = "flag",
        Route = "route",
        Variable = "variable",
        Script = "script",
        Dependency = "dependency",
    }
}

/// What the repository shows of a name.
#[derive(Clone, Copy)]
pub enum Presence<'a> {
    Defined(&'a Definition),
    FileExists(&'a str),
    /// This file has the name, but not as a definition that can be read.
    MentionedIn(&'a str),
    Removed(&'a Removal),
    Undefined,
}

/// A name that could be judged.
pub struct ResolvedName<'a> {
    pub kind: NameKind,
    /// As a person would write it.
    pub name: String,
    pub role: Role,
    pub presence: Presence<'a>,
    pub evidence: Evidence,
    /// For a script, the one manifest that should have it.
    pub manifest: Option<&'a str>,
}

pub type Resolution<'a> = Result<ResolvedName<'a>, SkipReason>;

/// The resolution of a whole name, or of one word or flag of a command line.
pub struct PartResolution<'a> {
    pub part: Option<String>,
    pub resolution: Resolution<'a>,
}

/// One use of a name, with what is needed to look it up.
struct Mention<'s, 'a> {
    index: &'s NameIndex<'a>,
    statement: &'s Statement,
    role: Role,
}

/// Gives one result for a name, or one for each part of a command line.
pub fn resolve<'a>(
    index: &NameIndex<'a>,
    statement: &Statement,
    named: &Named,
) -> Vec<PartResolution<'a>> {
    if let Some(reason) = SkipReason::of_role(named.role) {
        return vec![PartResolution::whole(Err(reason))];
    }
    let mention = Mention {
        index,
        statement,
        role: named.role,
    };
    let mut parts = mention.look_up(&named.name);
    if named.role == Role::Tentative {
        for part in &mut parts {
            if let Ok(name) = &part.resolution
                && !counts_as_an_example(name, statement)
            {
                part.resolution = Err(SkipReason::OnlyAnExample);
            }
        }
    }
    parts
}

/// An example need not exist, unless it is something for users that the repository once had.
fn counts_as_an_example(name: &ResolvedName, statement: &Statement) -> bool {
    let is_for_users =
        statement.genre == Genre::Guide && !matches!(name.kind, NameKind::Symbol | NameKind::File);
    name.implementation() == Implementation::Present || (name.was_removed() && is_for_users)
}

fn is_placeholder(word: &str) -> bool {
    re!(r"^((sub)?command|cmd|option|flag|arg|foo|bar|something)s?(-name)?$|^(my|your|some)-")
        .is_match(word)
}

impl<'a> PartResolution<'a> {
    fn whole(resolution: Resolution<'a>) -> Self {
        let part = None;
        Self { part, resolution }
    }

    fn of(part: String, resolution: Resolution<'a>) -> Self {
        let part = Some(part);
        Self { part, resolution }
    }
}

impl<'a> Mention<'_, 'a> {
    fn look_up(&self, name: &Name) -> Vec<PartResolution<'a>> {
        let resolution = match name {
            Name::Command {
                program,
                words,
                flags,
            } => return command::resolve(self, program, words, flags),
            Name::Path { path } => path::resolve(self, path),
            Name::Symbol { name } => symbol::resolve(self, name),
            Name::Flag { name } => flag::resolve(self, name),
            Name::Variable { name } => variable::resolve(self, name),
            Name::Script {
                runner,
                name,
                explicit,
                folder,
            } => script::resolve(self, runner, name, *explicit, folder.as_deref()),
            Name::Route { method, path } => route::resolve(self, method, path),
            Name::Word { word } => word::resolve(self, word),
        };
        vec![PartResolution::whole(resolution)]
    }

    /// Whether the name is what the statement is about.
    fn is_subject(&self) -> bool {
        self.role == Role::Subject
    }

    fn defined(&self, definition: &'a Definition) -> ResolvedName<'a> {
        ResolvedName::defined(definition, self.role)
    }

    fn found(&self, kind: NameKind, name: &str, presence: Presence<'a>) -> ResolvedName<'a> {
        ResolvedName::new(kind, name, self.role, presence)
    }
}

impl<'a> ResolvedName<'a> {
    pub fn defined(definition: &'a Definition, role: Role) -> Self {
        let presence = Presence::Defined(definition);
        Self::new(definition.kind.into(), &definition.name, role, presence)
    }

    fn new(kind: NameKind, name: &str, role: Role, presence: Presence<'a>) -> Self {
        Self {
            kind,
            name: name.into(),
            role,
            presence,
            evidence: presence.evidence(kind, name.into()),
            manifest: None,
        }
    }

    /// Gives it the fuller name that a finding should use. The evidence keeps the name it has.
    fn called(self, name: String) -> Self {
        Self { name, ..self }
    }

    pub fn implementation(&self) -> Implementation {
        match self.presence {
            Presence::Defined(found) if found.is(Property::Stub) => Implementation::Partial,
            // Code that cannot run bears no promise out.
            Presence::Defined(found) if found.is(Property::Unreachable) => Implementation::Trace,
            Presence::Defined(_) => Implementation::Present,
            Presence::FileExists(_) | Presence::MentionedIn(_) => Implementation::Trace,
            Presence::Removed(_) | Presence::Undefined => Implementation::Absent,
        }
    }

    /// The search that shows it to be absent.
    pub fn search(&self) -> Option<Evidence> {
        search::within(self.evidence.fact.as_ref()?, self.manifest)
    }

    pub fn is_absent(&self) -> bool {
        self.implementation() == Implementation::Absent
    }

    pub fn was_removed(&self) -> bool {
        matches!(self.presence, Presence::Removed(_))
    }

    /// What a finding about this name is about, wherever it is written.
    pub fn cause(&self) -> String {
        format!("{} {}", self.kind, self.name)
    }
}

impl Presence<'_> {
    fn evidence(self, kind: NameKind, name: String) -> Evidence {
        match self {
            Self::Defined(definition) => Evidence::of_definition(definition),
            Self::FileExists(path) => Evidence::of(Fact::FileExists { path: name }, path, None),
            Self::MentionedIn(path) => Evidence::of(Fact::Mentioned { name }, path, None),
            Self::Removed(removal) => {
                let commit = removal.commit.clone();
                Evidence::of(Fact::Removed { kind, name, commit }, &removal.path, None)
            }
            Self::Undefined => Evidence::of(Fact::Undefined { kind, name }, ".", None),
        }
    }
}

impl From<DefinitionKind> for NameKind {
    fn from(kind: DefinitionKind) -> Self {
        match kind {
            DefinitionKind::Symbol => Self::Symbol,
            DefinitionKind::Test => Self::Test,
            DefinitionKind::Program => Self::Program,
            DefinitionKind::Subcommand => Self::Subcommand,
            DefinitionKind::Flag => Self::Flag,
            DefinitionKind::Route => Self::Route,
            DefinitionKind::Variable => Self::Variable,
            DefinitionKind::Script => Self::Script,
            DefinitionKind::Dependency => Self::Dependency,
        }
    }
}
