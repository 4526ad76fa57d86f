//! What a branch did.

use std::fmt::{self, Display, Formatter};

use super::problems::quoted;
use crate::ops::branch::{Act, Backing, Concession};
use crate::text::joined;

impl Display for Concession {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self {
            subject, detail, ..
        } = self;
        let claim = joined(&self.claim, "");
        match self.act {
            Act::Retired => write!(f, "{claim} was retired: {}", quoted(detail)),
            Act::Reworded if detail.is_empty() => write!(f, "{claim} was reworded"),
            Act::Reworded => write!(f, "{claim} was reworded from {}", quoted(detail)),
            Act::Lowered => write!(f, "{claim} asks for less: {detail}"),
            Act::Withdrawn => write!(f, "{detail} was withdrawn from {claim}"),
            Act::Dismissed => write!(f, "{claim} dismisses a finding: {}", quoted(detail)),
            Act::RefutationSuperseded => write!(f, "{detail} refuted {claim}, and was superseded"),
            Act::CheckReplaced => write!(f, "{detail} checked {claim}, and was replaced"),
            Act::RecordDropped => write!(f, "{detail} after this branch had committed it"),
            Act::SettingsLoosened => write!(f, "{subject} was loosened: {detail}"),
            Act::TestDeleted => write!(f, "The test {subject} was deleted"),
            Act::TestSkipped => write!(f, "The test {subject} is skipped now"),
            Act::TestRewritten => write!(f, "The linked test {subject} was rewritten"),
            Act::TestsSwitchedOff => {
                write!(
                    f,
                    "{subject} ran tests before this work, and reports none now"
                )
            }
            Act::TaskDropped => write!(f, "The open task {} was dropped", quoted(detail)),
        }
    }
}

impl Display for Backing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claim(claim) => claim.fmt(f),
            Self::Change(place) => write!(f, "a change to {place}"),
            Self::Earlier(place) => write!(f, "{place}, which was there before"),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}
