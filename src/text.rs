//! Text that every layer deals with: decoding files, and small pieces of wording.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Code, Error, Result};

/// An input is held in memory whole, and no table or report comes near this.
const MAX_INPUT_BYTES: u64 = 256 << 20;
/// Enough to tell commits apart in all but the very largest repositories.
const SHORT_ID_DIGITS: usize = 10;

/// UTF-8 or, by its byte-order mark, UTF-16. Anything else is taken as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let usual = if std::str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        encoding_rs::WINDOWS_1252
    };
    usual.decode(bytes).0
}

/// A file that a user named.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if path
        .metadata()
        .is_ok_and(|file| file.len() > MAX_INPUT_BYTES)
    {
        return Err(too_large(path));
    }
    // A pipe or a device does not say how long it is.
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io("read", path, &cause))?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(too_large(path));
    }
    Ok(bytes)
}

fn too_large(path: &Path) -> Error {
    let limit = MAX_INPUT_BYTES >> 20;
    let message = format!("{} is larger than the limit of {limit} MiB", path.display());
    Code::Limit.error(message, "Split it.")
}

/// A text file that a user named.
pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

/// `1 claim`, `2 claims`.
pub fn counted<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let ending = if number == N::from(1) {
        ""
    } else if noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    words.join(separator)
}

/// Quotes a word for a command that the user may paste into a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "_-./:=@+,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// At most `most` characters, with an ellipsis where more were cut.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

/// The abbreviation of a commit id that is shown to people.
pub fn short_id(commit: &str) -> &str {
    commit.get(..SHORT_ID_DIGITS).unwrap_or(commit)
}
