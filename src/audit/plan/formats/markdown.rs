//! Markdown, MDX, and plain text, which reads well enough as Markdown.

use std::borrow::Cow;

use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose};
use crate::audit::words::re;

pub const MARKDOWN: DocumentFormat = DocumentFormat {
    name: Some("markdown"),
    extensions: &["md", "markdown"],
    usage: Usage::Authored,
    converter: Converter::Text(convert),
    keeps_lines: true,
    prose: all_prose,
};

pub const MDX: DocumentFormat = DocumentFormat {
    name: Some("mdx"),
    extensions: &["mdx"],
    prose: without_jsx,
    ..MARKDOWN
};

pub const TEXT: DocumentFormat = DocumentFormat {
    name: Some("text"),
    extensions: &["txt"],
    usage: Usage::Notes,
    ..MARKDOWN
};

/// `README` or `TODO`.
pub const NO_EXTENSION: DocumentFormat = DocumentFormat {
    name: Some("text"),
    extensions: &[""],
    ..MARKDOWN
};

pub const UNKNOWN: DocumentFormat = DocumentFormat {
    name: None,
    extensions: &[],
    usage: Usage::Derived,
    ..MARKDOWN
};

fn convert(text: &str) -> Result<Converted, Unreadable> {
    Ok(Converted {
        markdown: text.into(),
        ..Converted::default()
    })
}

/// A line of JSX would start an HTML block that swallows the Markdown below it.
fn without_jsx(mdx: &str) -> Cow<'_, str> {
    let tag_or_import = re!(concat!(
        r"(?m)^[ \t]*</?[A-Z][^\n]*>[ \t]*$",
        r"|^(import|export) [^\n]*from [^\n]*$",
    ));
    tag_or_import.replace_all(mdx, "")
}
