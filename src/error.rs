//! The one error type: why there is no answer, and what to do next.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of an error. Programs match on these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    BadInput,
    BadPattern,
    BadCatalog,
    Conflict,
    BrokenSeal,
    NotFound,
    Refused,
    Limit,
    Repository,
    MissingObject,
    NothingRan,
    Io,
}

impl Code {
    pub fn error(self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error {
            code: self,
            message: message.into(),
            hint: hint.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
}

impl Error {
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind;
        let hint = match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "Free some disk space and try again."
            }
            ErrorKind::NotFound => "Check the spelling, and that its folder exists.",
            _ => "Check the path and its permissions, and try again.",
        };
        Code::Io.error(format!("cannot {action} {}: {cause}", path.display()), hint)
    }

    /// Says where the error arose, ahead of its message.
    pub fn within(mut self, place: impl Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
