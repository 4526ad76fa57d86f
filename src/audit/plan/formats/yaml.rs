//! YAML, which holds no statements. A layout may read the progress of its stories from it.

use super::DocumentFormat;
use super::markdown::UNKNOWN;

pub const YAML: DocumentFormat = DocumentFormat {
    name: Some("yaml"),
    extensions: &["yaml"],
    prose: |_| "".into(),
    ..UNKNOWN
};
