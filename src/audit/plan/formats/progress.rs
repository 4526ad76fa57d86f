//! The words that trackers and planning tools use for how far a piece of work has come.

use crate::audit::plan::statement::Claimed;
use crate::audit::words::{folded, re};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Open,
    Underway,
    Done,
    /// It was closed without being built.
    Dropped,
    /// A team's own word, which could mean anything.
    Unknown,
}

impl Progress {
    pub fn of(status: &str) -> Self {
        let dropped = re!(concat!(
            r"^(wont|willnot|cannot|cant)|duplicate",
            r"|^(cancell?ed|rejected|declined|abandoned|dropped|removed|cut|obsolete|invalid",
            r"|superseded|notplanned|notabug|asdesigned|worksasdesigned|outofscope",
            r"|removedfromthebacklog|copiedtobacklog)$",
        ));
        let done = re!(concat!(
            r"^(done|closed|resolved|completed?|fixed|finished|implemented",
            r"|shipped|released|merged|deployed|delivered)$",
        ));
        let open = re!(concat!(
            r"^(open(ed)?|reopened|new|todo|backlog|pending|planned|proposed|triage|draft(ed)?",
            r"|notstarted|unstarted|ready|readyfordev|selectedfordevelopment",
            r"|deferred|blocked|onhold)$",
        ));
        let underway = re!(r"progress|review|^(doing|started|active|(in)?(testing|qa))$");
        let status = folded(status);
        let meanings = [
            (dropped, Self::Dropped),
            (done, Self::Done),
            (open, Self::Open),
            (underway, Self::Underway),
        ];
        let found = meanings.iter().find(|(words, _)| words.is_match(&status));
        found.map_or(Self::Unknown, |(_, progress)| *progress)
    }

    /// Work that was dropped is no task, and has none.
    pub fn checkbox(self) -> Option<&'static str> {
        match self {
            Self::Open => Some("[ ]"),
            Self::Underway => Some("[~]"),
            Self::Done => Some("[x]"),
            Self::Unknown => Some("[?]"),
            Self::Dropped => None,
        }
    }

    pub fn claimed(self) -> Claimed {
        match self {
            Self::Open => Claimed::NotStarted,
            Self::Underway => Claimed::Underway,
            Self::Done => Claimed::DocumentedComplete,
            Self::Dropped | Self::Unknown => Claimed::Unknown,
        }
    }
}
