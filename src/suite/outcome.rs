//! What came of running a suite, and why.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::catalog::vocabulary;
use crate::process::Overflow;

vocabulary! {
    #[doc = "What came of trying to verify. Of several suites that gave an answer, the \
             earliest in this list speaks for them all."]
    Outcome {
        BuildFailed = "build-failed",
        FailingTest = "failing-test",
        TestsCompleted = "tests-completed",
        UnrunnableSuite = "unrunnable-suite",
        EnvironmentLimitation = "environment-limitation",
        BuildCompleted = "build-completed",
        Unknown = "unknown",
        UnrecognizedStack = "unrecognized-stack",
        NotAttempted = "not-attempted",
    }
}

/// Why a suite has its outcome, where its cases do not show that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// `manager` is the program that would install the dependencies.
    NotInstalled {
        manager: &'static str,
    },
    /// Holds the system's account of why.
    NotStarted(String),
    MissingTool,
    /// Holds a file or a submodule that is not checked out.
    Incomplete(String),
    TimedOut(Duration),
    Overflowed(Overflow),
    Killed,
    NotConfigured,
    BuildFailed,
    FailedBeforeTests,
    FailedOutsideTests,
    OnlyExitStatus,
    NoTests,
    NoResults,
    AllSkipped,
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled { manager } => write!(
                f,
                "its dependencies are not installed; run `{manager} install`"
            ),
            Self::NotStarted(why) => f.write_str(why),
            Self::MissingTool => f.write_str("a tool or a download that it needs is not available"),
            Self::Incomplete(path) => write!(f, "it failed in a checkout that lacks {path}"),
            Self::TimedOut(limit) => {
                write!(f, "it was stopped at the limit of {} s", limit.as_secs())
            }
            Self::Overflowed(overflow) => overflow.fmt(f),
            Self::Killed => f.write_str("it was killed by a signal"),
            Self::NotConfigured => f.write_str("its build could not be configured"),
            Self::BuildFailed => f.write_str("the build did not complete"),
            Self::FailedBeforeTests => f.write_str("it failed before any test ran"),
            Self::FailedOutsideTests => {
                f.write_str("it failed, though no test that it reported did")
            }
            Self::OnlyExitStatus => f.write_str("only its exit status is known"),
            Self::NoTests => f.write_str("there are no tests"),
            Self::NoResults => f.write_str("no test result was reported"),
            Self::AllSkipped => f.write_str("every test was skipped"),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
