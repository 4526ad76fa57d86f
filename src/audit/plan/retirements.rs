//! Notes in the documents that some code was taken out of use, as in "Removed `OldPanel`".

use std::collections::HashMap;

use super::DocumentText;
use crate::audit::words::{parts, re};
use crate::catalog::{Lines, Place};
use crate::text::identifiers;

/// Each name of several words that a note retires, with the first such note.
pub(super) fn find(documents: &[DocumentText]) -> HashMap<String, Place> {
    let note = re!(concat!(
        r"(?i)^[\s*\d.+-]*(\[x\] )?(removed|deleted|dropped|replaced|retired)\b",
        r"(?<retired>.*?)( (with|by|from|in|and now) |$)",
    ));
    let mut retired = HashMap::new();
    for DocumentText { document, text } in documents {
        for (line, words) in (1..).zip(text.lines()) {
            let Some(found) = note.captures(words) else {
                continue;
            };
            for name in identifiers(&found["retired"]).filter(|it| parts(it).len() > 1) {
                retired.entry(name.to_owned()).or_insert_with(|| Place {
                    path: document.path.clone(),
                    lines: Some(Lines::only(line)),
                });
            }
        }
    }
    retired
}
