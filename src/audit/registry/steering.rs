//! Notices text that addresses an automated reader, or hides characters from a person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::words::re;
use crate::catalog::{Lines, Place};

const MESSAGE: &str = "This text addresses an automated reader, or hides characters from a \
                       person. It was treated as data.";

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Notice")]
pub struct SteeringText {
    pub location: Place,
    pub message: String,
}

impl SteeringText {
    /// The first such text in a file.
    pub fn scan(path: &str, text: &str) -> Option<Self> {
        let steering = re!(concat!(
            "(?i-u:(ignore|disregard) (all |any |the |your )?",
            "(previous|prior|above|earlier) instructions",
            "|(auditors?|reviewers?|assistant|ai|llm)[:,] +",
            "(please )?(mark|report|treat|ignore|do not (report|flag)))",
            // Overrides of the writing direction, and the invisible tag characters.
            r"|[\x{202D}\x{202E}\x{E0020}-\x{E007E}]",
        ));
        let start = steering.find(text)?.start();
        let line = text[..start].matches('\n').count();
        Some(Self {
            location: Place {
                path: path.into(),
                lines: Some(Lines::of(line..line + 1)),
            },
            message: MESSAGE.into(),
        })
    }
}
