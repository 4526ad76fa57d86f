//! Turns each kind of document into Markdown, and says what was lost on the way.

mod docx;
mod html;
mod pdf;
mod tickets;

use super::{Document, DocumentText};
use crate::error::Result;
use crate::text::decode;

const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// Also the most that a compressed document may unpack to.
const MAX_TEXT_BYTES: usize = 32 << 20;

#[derive(Default)]
struct Converted {
    text: String,
    discarded: Vec<&'static str>,
    unread_pages: Vec<usize>,
}

/// An error says why the document cannot be read.
type Conversion = std::result::Result<Converted, String>;

fn too_large() -> String {
    format!(
        "its text is larger than the limit of {} MiB",
        MAX_TEXT_BYTES >> 20
    )
}

impl Document {
    /// Whether a statement's lines are those of a converted text.
    pub fn is_converted(&self) -> bool {
        ["html", "docx", "pdf", "csv", "tsv"].contains(&&self.format[..])
    }
}

/// A document that cannot be read stays in the corpus, with the reason.
pub fn convert(mut document: Document, bytes: Result<Vec<u8>>) -> DocumentText {
    let conversion =
        bytes
            .map_err(|error| error.message)
            .and_then(|bytes| match &document.format[..] {
                _ if bytes.len() > MAX_DOCUMENT_BYTES => Err(format!(
                    "it is larger than the limit of {} MiB",
                    MAX_DOCUMENT_BYTES >> 20
                )),
                "docx" => docx::convert(&bytes),
                "pdf" => pdf::convert(&bytes),
                _ if bytes.len() > MAX_TEXT_BYTES => Err(too_large()),
                format => match decode(&bytes).replace("\r\n", "\n").replace('\r', "\n") {
                    text if text.contains('\0') => {
                        Err("it is not text, nor in a format that can be converted".into())
                    }
                    text if format == "html" => html::convert(&text),
                    text if format == "csv" || format == "tsv" => tickets::convert(&text),
                    text => Ok(Converted {
                        text: text.replace('\u{A0}', " "),
                        ..Converted::default()
                    }),
                },
            });
    document.problem = conversion.as_ref().err().cloned();
    let Converted {
        text,
        mut discarded,
        unread_pages,
    } = conversion.unwrap_or_default();
    crate::catalog::keep_first(&mut discarded);
    (document.discarded, document.unread_pages) = (
        discarded.into_iter().map(String::from).collect(),
        unread_pages,
    );
    DocumentText { document, text }
}

/// The start of a list item. Word processors draw checkboxes as characters.
fn list_item(depth: usize, numbered: bool, text: &str) -> String {
    let boxes = [("☐", "[ ] "), ("☒", "[x] "), ("☑", "[x] ")];
    let task = boxes.iter().find_map(|(drawn, typed)| {
        Some(format!("{typed}{}", text.strip_prefix(drawn)?.trim_start()))
    });
    format!(
        "{}{} {}\n",
        "    ".repeat(depth.min(8)),
        if numbered { "1." } else { "-" },
        task.as_deref().unwrap_or(text)
    )
}
