//! Why text that reads as it did is not the code that was pinned.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::shelf::Shelf;
use crate::syntax::{Context, Cover};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Objection {
    /// It lies under something that it did not, which this line is the cause of.
    Covered {
        cover: Cover,
        line: usize,
    },
    /// Something that it lay under is gone.
    Uncovered,
    /// It has changed places with this line.
    Order {
        line: usize,
    },
    Shelved(Shelf),
    /// It was deleted from its file, and this is a copy of that file.
    CopiedFile,
    /// This other file may be its own, renamed and edited.
    Rival(String),
    Owner,
    Position,
    Directives,
    /// Something in it has changed that the anchor's own digest leaves out.
    Overlooked,
}

impl Objection {
    pub fn between(pinned: &Context, now: &Context) -> Option<Self> {
        if pinned.owners != now.owners {
            Some(Self::Owner)
        } else if pinned.position != now.position {
            Some(Self::Position)
        } else {
            (pinned.directives != now.directives).then_some(Self::Directives)
        }
    }
}

impl Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Covered { cover, line } => describe_cover(f, *cover, *line),
            Self::Uncovered => f.write_str("a condition, mark or key that it lay under is gone"),
            Self::Order { line } => write!(f, "it has changed places with line {line}"),
            Self::CopiedFile => f.write_str("it is left only in a copy of its file"),
            Self::Shelved(shelf) => write!(f, "it has moved to {}", describe_shelf(*shelf)),
            Self::Rival(path) => write!(f, "this may be a copy: {path} has it edited"),
            Self::Owner => {
                f.write_str("it belongs to something else now, or its owner has another name")
            }
            Self::Position => f.write_str("its place in its list has changed, and so its value"),
            Self::Directives => {
                f.write_str("a directive beside it, or a link that it refers to, has changed")
            }
            Self::Overlooked => f.write_str("its meaning differs from the pinned version's"),
        }
    }
}

fn describe_cover(f: &mut fmt::Formatter<'_>, cover: Cover, line: usize) -> fmt::Result {
    match cover {
        Cover::Comment => write!(f, "it is now in a comment, from line {line}"),
        Cover::String => write!(f, "it is now quoted text, from line {line}"),
        Cover::Never => write!(f, "the condition on line {line} keeps it from running"),
        Cover::Unreachable => write!(f, "line {line} always leaves before it is reached"),
        Cover::Shadowed => write!(f, "line {line} defines it again, or alters it"),
        Cover::Skipped => write!(f, "it is now skipped, from line {line}"),
        Cover::Shelved => write!(f, "the name on line {line} says that it is not in use"),
        Cover::Guard(_) => write!(f, "line {line} may now leave before it is reached"),
        Cover::Formula(_) => write!(f, "the expression around it has changed, from line {line}"),
        Cover::Marked(_) => write!(f, "it is under a new or changed mark, on line {line}"),
        Cover::Key(_) => write!(
            f,
            "it is under another key, section or call, on line {line}"
        ),
        Cover::Test => write!(f, "it is now in a test, from line {line}"),
        Cover::If(_) => write!(
            f,
            "it depends on a new or changed condition, on line {line}"
        ),
    }
}

fn describe_shelf(shelf: Shelf) -> &'static str {
    match shelf {
        Shelf::Backup => "a backup or a file that is switched off",
        Shelf::Changelog => "a changelog",
        Shelf::Plan => "a list of what is planned",
        Shelf::Fixture => "a fixture",
        Shelf::Test => "the tests",
        Shelf::Example => "an example",
        Shelf::Generated => "generated or vendored code",
        Shelf::NotCode => "a file that is not code",
        Shelf::OtherName => "a name that its tool may not look for",
        Shelf::OutOfItsFolder => "a folder where its tool may not look",
    }
}
