//! Why a name was not judged.

use std::fmt::{self, Display};

use crate::audit::plan::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipReason {
    /// The statement speaks of it as past or future.
    OfAnotherTime,
    /// Its task deletes or replaces it.
    Outgoing,
    /// Its statement was skipped, put off, or left out of the scope.
    Waived,
    /// The document itself defines it.
    ShownInDocument,
    /// It is in a project that the document had its reader create or clone.
    ReadersProject,
    /// The statement gives it as an example or an option.
    OnlyAnExample,
    /// It is not found, but the statement does not promise it either.
    NotPromised,
    /// Nothing marks it as a name in the code.
    PlainWord,
    /// It stands for whatever the reader puts there, as `my-flag` does.
    Placeholder,
    /// Argument parsers supply it without a declaration, as with `--help`.
    SuppliedByParser,
    /// The repository declares nothing of this kind in a form that can be read.
    NoneDeclared,
    /// The command line runs some other program.
    OtherProgram,
    /// The word may be an argument rather than a subcommand.
    MayBeArgument,
    /// The program takes subcommands that it does not declare.
    MayBePlugin,
    /// It is a flag of a command that is only mentioned, so its declaration cannot be read.
    CommandIsUnread,
    /// It is a flag of a command that is absent, which is the one cause.
    CommandIsAbsent,
    /// It is a member of a type or module that is not defined here.
    ForeignOwner,
    /// Files other than source are often made at run time.
    NotSource,
    /// Its folder is not one of the repository's, so it may be in the reader's project.
    ForeignFolder,
    /// The code may put the name together from parts.
    MayBeComposed,
    /// A package manager also runs installed programs by this syntax.
    MayBeProgram,
    /// The code has the word, though no manifest declares it.
    UsedButUndeclared,
    /// The route is only a prefix, such as `/api/v1`.
    OnlyAPrefix,
    /// It is too short, or not ASCII, so no search can show it to be absent.
    Unsearchable,
}

impl SkipReason {
    /// Where the document itself says that the name is not to be looked for.
    pub(super) fn of_role(role: Role) -> Option<Self> {
        match role {
            Role::Past => Some(Self::OfAnotherTime),
            Role::Outgoing => Some(Self::Outgoing),
            Role::Waived => Some(Self::Waived),
            Role::Shown => Some(Self::ShownInDocument),
            Role::Foreign => Some(Self::ReadersProject),
            Role::Subject | Role::Mentioned | Role::Tentative | Role::Unwanted => None,
        }
    }
}

/// A clause that can follow "because".
impl Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OfAnotherTime => "the statement speaks of it as past or future",
            Self::Outgoing => "its task deletes or replaces it",
            Self::Waived => "it is skipped, put off, or out of scope",
            Self::ShownInDocument => "the document itself defines it, or has its reader write it",
            Self::ReadersProject => "it is in a project that the reader creates or clones",
            Self::OnlyAnExample => "it is only an example or an option",
            Self::NotPromised => "it was not found, but it is named only in passing",
            Self::PlainWord => "nothing marks it as a name in the code",
            Self::Placeholder => "it stands for whatever the reader puts there",
            Self::SuppliedByParser => "argument parsers supply it by themselves",
            Self::NoneDeclared => "nothing of its kind is declared in a form that is read",
            Self::OtherProgram => "it runs a program that is not this project's",
            Self::MayBeArgument => "it may be an argument and not a subcommand",
            Self::MayBePlugin => "the program takes commands that it does not declare",
            Self::CommandIsUnread => "its command is declared in a form that is not read",
            Self::CommandIsAbsent => "its command is absent, which is the one cause",
            Self::ForeignOwner => "it belongs to a type or module from elsewhere",
            Self::NotSource => "it is not source, and may be made at run time",
            Self::ForeignFolder => "its folder is not one of this repository's",
            Self::MayBeComposed => "the code may put the name together from parts",
            Self::MayBeProgram => "it may be an installed program and not a script",
            Self::UsedButUndeclared => "the code has the word, though no manifest declares it",
            Self::OnlyAPrefix => "it is only the prefix of other routes",
            Self::Unsearchable => "no search could show so short or unusual a name to be absent",
        })
    }
}
