//! What a challenge can hold against a finding.

use std::fmt::{self, Display};

use crate::audit::resolve::NameKind;
use crate::catalog::Place;

pub enum Doubt {
    /// This file keeps the path out of the repository.
    Untracked {
        by: String,
    },
    ReadersProject,
    WellKnown,
    OfDependency {
        dependency: String,
    },
    Renamed {
        to: String,
    },
    FoldedInto {
        path: String,
    },
    Blind(NameKind),

    /// Nothing shows that the name is this project's.
    MayBeForeign,
    /// The document came with this agent framework.
    InstalledBy {
        framework: String,
    },
    /// The task is about something else, and names this among its details.
    OnlyADetail,
    SimilarWork {
        name: String,
        path: String,
    },
    /// Neither the name nor the task has a word to look for the work by.
    Vague,
    BuiltAndReplaced,
    RetiredBy(Place),
    /// Most of the files that its document names are missing.
    OtherLayout,
    OldRecord,
    CopiedProject {
        folder: String,
    },
    /// This source could not be searched.
    Unread {
        path: String,
    },
}

impl Doubt {
    /// Whether the finding is wrong. If not, it may be right and is too unsure or harmless to be
    /// more than low.
    pub fn withdraws(&self) -> bool {
        matches!(
            self,
            Self::Untracked { .. }
                | Self::ReadersProject
                | Self::WellKnown
                | Self::OfDependency { .. }
                | Self::Renamed { .. }
                | Self::FoldedInto { .. }
                | Self::Blind(_)
        )
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Untracked { by } => write!(f, "{by} keeps that path out of the repository."),
            Self::ReadersProject => f.write_str("The document speaks of its reader's own project."),
            Self::WellKnown => f.write_str("Other programs or libraries supply that name."),
            Self::OfDependency { dependency } => {
                write!(f, "It is named after the dependency {dependency}.")
            }
            Self::Renamed { to } => write!(f, "{to} has that name."),
            Self::FoldedInto { path } => write!(f, "{path} defines it."),
            Self::Blind(kind) => write!(f, "Most documented {kind}s cannot be looked up here."),
            Self::MayBeForeign => f.write_str("It may be another program's name."),
            Self::InstalledBy { framework } => {
                write!(f, "The document came with {framework}, and speaks of that.")
            }
            Self::OnlyADetail => {
                f.write_str("It is a detail of a task that is about something else.")
            }
            Self::SimilarWork { name, path } => {
                write!(
                    f,
                    "The work may be there under another name: {name} in {path}."
                )
            }
            Self::Vague => f.write_str("The task does not say what work to look for."),
            Self::BuiltAndReplaced => f.write_str("It was built, and later work took it out."),
            Self::RetiredBy(place) => write!(f, "{place} does away with it."),
            Self::OtherLayout => f.write_str("The code is not laid out as this document says."),
            Self::Unread { path } => write!(f, "It may be in {path}, which could not be read."),
            Self::CopiedProject { folder } => write!(
                f,
                "{folder} has its own licence, and may be another project."
            ),
            Self::OldRecord => f.write_str("The document records a moment, and is not kept up."),
        }
    }
}
