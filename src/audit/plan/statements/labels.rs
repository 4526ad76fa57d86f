//! The labels that documents of any layout give to requirements, such as `FR-001` and `NFR2`.
//!
//! FR is a functional requirement, NFR a non-functional one, and SC a success criterion.

use crate::audit::plan::layouts::LAYOUTS;
use crate::audit::words::re;

/// The label that a paragraph or a list item starts with.
pub fn of_block(text: &str) -> Option<&str> {
    let labelled = re!(r"^((?:N?FR|SC|REQ)-?\d+[a-z]?) ?[:.]").captures(text)?;
    Some(labelled.get(1)?.as_str())
}

/// The label of a heading that is itself a requirement.
pub fn of_heading(title: &str) -> Option<&str> {
    re!(r"^N?FR-?\d+:").find(title)?.as_str().strip_suffix(':')
}

/// Each label that a text refers to, in any notation.
pub fn cited_in(text: &str) -> Vec<String> {
    let mut labels: Vec<String> = re!(r"\b(N?FR|SC|REQ)-?\d+\b")
        .find_iter(text)
        .map(|label| label.as_str().into())
        .collect();
    for layout in LAYOUTS {
        labels.extend(layout.cited_labels(text));
    }
    labels
}
