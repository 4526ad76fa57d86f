//! SSH signatures through `ssh-keygen -Y`, with the keys and the signers that git is set up with.

mod key;
mod keygen;
mod signers;

pub use key::SigningKey;
pub use signers::{Rejection, Signers};

use crate::catalog::Key;

/// On a verdict: its signature, as ssh-keygen writes it.
pub const SIGNATURE: Key<String> = Key::new("signature");

/// What a signature is for, so that none can pass for one of another kind, or for a commit's.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assertion,
    Verdict,
}

impl Purpose {
    pub fn namespace(self) -> &'static str {
        match self {
            Self::Assertion => "git-claims-assertion",
            Self::Verdict => "git-claims-verdict",
        }
    }
}
