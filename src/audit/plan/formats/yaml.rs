//! YAML, which holds no statements. A layout may read the progress of its stories from it.

use super::Format;
use super::markdown::UNKNOWN;

pub const YAML: Format = Format {
    name: Some("yaml"),
    extensions: &["yaml"],
    prose: |_| "".into(),
    ..UNKNOWN
};
