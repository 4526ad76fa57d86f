//! What is written and never put to use: code that nothing reaches, and options that nothing reads.

mod dead;
mod flags;
mod setters;
mod settings;
mod twins;

use serde::{Deserialize, Serialize};

pub use self::dead::DeadCode;
pub use self::flags::UnreadFlag;
pub use self::settings::UnreadSetting;
use super::Definition;
use crate::code::{Codebase, Reach};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wiring {
    pub dead: Vec<DeadCode>,
    pub unread_flags: Vec<UnreadFlag>,
    pub unread_settings: Vec<UnreadSetting>,
}

impl Wiring {
    pub(super) fn of(code: &Codebase, reach: &Reach, definitions: &[Definition]) -> Self {
        // The one use may be in a file that could not be read.
        if !code.unread.is_empty() {
            return Self::default();
        }
        let (dead, unread_settings) =
            rayon::join(|| dead::find(code, reach), || settings::find(code, reach));
        Self {
            dead,
            unread_flags: flags::find(code, reach, definitions),
            unread_settings,
        }
    }
}
