//! The formats that documents are saved in. Each is turned into Markdown, with a note of what
//! was lost on the way.
//!
//! To add one, write a file with its [`DocumentFormat`] and list that in [`FORMATS`]. If people
//! edit it as text, write its Markdown on a [`Page`], so that findings name the file's own lines.

mod asciidoc;
mod docx;
mod front_matter;
mod html;
mod man;
mod markdown;
pub mod output;
mod page;
mod pdf;
mod progress;
mod rst;
mod tickets;
mod xml;
mod yaml;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::time::Duration;

pub use self::front_matter::FrontMatter;
pub use self::man::MAN;
pub use self::markdown::MARKDOWN;
pub use self::page::Page;
pub use self::progress::Progress;
pub use self::yaml::YAML;
use crate::text::decode;

static FORMATS: &[&DocumentFormat] = &[
    &MARKDOWN,
    &markdown::MDX,
    &markdown::TEXT,
    &markdown::NO_EXTENSION,
    &rst::RST,
    &asciidoc::ASCIIDOC,
    &MAN,
    &html::HTML,
    &docx::DOCX,
    &pdf::PDF,
    &tickets::CSV,
    &tickets::TSV,
    &tickets::JSON,
    &YAML,
];

/// Room for a long document with pictures. Documents are read in parallel, and whole.
const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// Far more text than any plan has. It is also the most that a document may unpack to.
const MAX_TEXT_BYTES: usize = 32 << 20;
/// Compressed data has a control character in about every ninth byte, and UTF-16 in every second.
const MIN_BYTES_PER_CONTROL: usize = 20;

pub struct DocumentFormat {
    /// What the registry calls it. With `None`, that is the file's extension.
    pub name: Option<&'static str>,
    /// In lower case.
    pub extensions: &'static [&'static str],
    pub usage: Usage,
    pub converter: Converter,
    /// Whether a line of the Markdown is the same line of the file, and so can be anchored.
    pub keeps_lines: bool,
    /// Blanks the lines of the Markdown that hold no statements.
    pub prose: fn(&str) -> Cow<'_, str>,
}

/// What repositories keep in a format, which decides where it is read without being named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Guides and plans alike are written in it.
    Authored,
    /// The same, except under `docs/`, where it is sample output or another tool's markup.
    Notes,
    /// Specifications are handed over in it.
    Office,
    /// It is mostly made from other files, so only a path that says "plan" is read.
    Derived,
    /// A tracker exports its tickets in it.
    Tickets,
}

pub enum Converter {
    /// Is given decoded text whose lines end in `\n`.
    Text(fn(&str) -> Result<Converted, Unreadable>),
    Binary(fn(&[u8]) -> Result<Converted, Unreadable>),
}

#[derive(Default)]
pub struct Converted {
    pub markdown: String,
    /// What was left out, in a few words each. They may repeat.
    pub discarded: Vec<&'static str>,
    pub unread_pages: Vec<usize>,
}

/// Why none of a document could be read.
pub enum Unreadable {
    TooLarge,
    TooMuchText,
    UnpacksTooLarge,
    TooDeep {
        limit: usize,
    },
    TooTangled,
    TooSlow {
        limit: Duration,
    },
    NotText,
    Scanned,
    NoTitleColumn,
    /// `expected` is what it should have been, such as "DOCX file".
    Malformed {
        expected: &'static str,
        cause: String,
    },
    NeedsPoppler {
        cause: String,
    },
    /// Something other than its format stood in the way.
    Failed(crate::error::Error),
}

impl DocumentFormat {
    /// A file that is named, and in no known format, is tried as text.
    pub fn for_extension(extension: &str) -> &'static Self {
        FORMATS
            .iter()
            .copied()
            .find(|format| format.extensions.contains(&extension))
            .unwrap_or(&markdown::UNKNOWN)
    }

    pub fn convert(&self, bytes: &[u8]) -> Result<Converted, Unreadable> {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(Unreadable::TooLarge);
        }
        match self.converter {
            Converter::Binary(convert) => convert(bytes),
            Converter::Text(convert) => {
                let text = as_text(bytes)?;
                let mut converted = convert(&text.replace('\0', ""))?;
                if text.contains('\0') {
                    converted.discarded.push("NUL characters");
                }
                Ok(converted)
            }
        }
    }
}

/// The `prose` of a format whose Markdown is all for people to read.
pub fn all_prose(markdown: &str) -> Cow<'_, str> {
    markdown.into()
}

fn as_text(bytes: &[u8]) -> Result<String, Unreadable> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Unreadable::TooMuchText);
    }
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') && is_binary(&text) {
        return Err(Unreadable::NotText);
    }
    // Text pasted from a browser has no-break spaces, which would hide a list's markers.
    Ok(text.replace('\u{A0}', " "))
}

/// A stray NUL does not make it so, nor does the run of them that a crash leaves at a file's end.
fn is_binary(text: &str) -> bool {
    let text = text.trim_end_matches(['\0', '\n']);
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    text.bytes().filter(is_control).count() * MIN_BYTES_PER_CONTROL >= text.len()
}

impl From<crate::error::Error> for Unreadable {
    fn from(error: crate::error::Error) -> Self {
        Self::Failed(error)
    }
}

impl Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file_mib = MAX_DOCUMENT_BYTES >> 20;
        let text_mib = MAX_TEXT_BYTES >> 20;
        match self {
            Self::TooLarge => write!(f, "it is larger than the limit of {file_mib} MiB"),
            Self::TooMuchText => write!(f, "its text is larger than the limit of {text_mib} MiB"),
            Self::UnpacksTooLarge => {
                write!(f, "it unpacks to more than the limit of {text_mib} MiB")
            }
            Self::TooDeep { limit } => write!(f, "it nests deeper than the limit of {limit}"),
            Self::TooTangled => write!(f, "it leaves too many tags open; close them"),
            Self::TooSlow { limit } => {
                let seconds = limit.as_secs();
                write!(f, "reading it takes more than the limit of {seconds} s")
            }
            Self::NotText => write!(f, "it is not text, nor in a format that can be converted"),
            Self::Scanned => write!(
                f,
                "it has no text, so it is probably a scan; run OCR on it first"
            ),
            Self::NoTitleColumn => write!(f, "it has no column called Summary or Title"),
            Self::Malformed { expected, cause } => {
                write!(f, "it is not a readable {expected} ({cause})")
            }
            Self::NeedsPoppler { cause } => {
                write!(f, "{cause}; install poppler's tools to read PDFs")
            }
            Self::Failed(error) => error.fmt(f),
        }
    }
}
