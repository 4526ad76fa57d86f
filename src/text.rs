//! Text that every layer deals with: decoding files, and small pieces of wording.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::error::{Code, Error, Result};

/// An input is held in memory whole, and no table or report comes near this.
const MAX_INPUT_BYTES: u64 = 256 << 20;
/// Enough to tell commits apart in all but the very largest repositories.
const SHORT_ID_DIGITS: usize = 10;
/// The detector is slow, and many pages of text tell it all that a whole file would.
const SAMPLE_BYTES: usize = 64 << 10;
/// Has the detector expect Windows-1252, as it does of a site in this domain. Without that, it
/// takes a lone `£` for a Polish `Ł`.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// Bytes as text. UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A byte-order mark overrides the encoding that is named here.
    let (text, ..) = guessed_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
    text
}

/// Bytes as UTF-8, whatever they are. They are copied only if something has to be replaced.
pub fn into_utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
}

/// The likeliest encoding of text that neither is UTF-8 nor has a byte-order mark.
pub fn guessed_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if Encoding::for_bom(bytes).is_some() || std::str::from_utf8(bytes).is_ok() {
        return None;
    }
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    Some(detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny))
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

/// The offset of each line break in a text.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// The line that an offset is in, from 0.
    pub fn line_at(&self, offset: usize) -> usize {
        self.0.partition_point(|&line_break| line_break < offset)
    }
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

/// The words that agree with a number, such as `is` with 1 and `are` with any other.
pub fn agreeing<'w>(number: usize, one: &'w str, several: &'w str) -> &'w str {
    if number == 1 { one } else { several }
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    words.join(separator)
}

/// Whether a list with spaces between its words has this one.
pub fn is_listed(word: &str, list: &str) -> bool {
    // By bytes, since splitting a `str` makes two calls for each word that it passes.
    let mut listed = list.as_bytes().split(|&byte| byte == b' ');
    listed.any(|listed| listed == word.as_bytes())
}

/// Each run of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    runs.filter(|run| !run.is_empty())
}

/// `a, b and 3 more`
pub fn first_few<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let first = joined(items.by_ref().take(most), ", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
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

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::{SAMPLE_BYTES, decode};

    #[track_caller]
    fn assert_read_back(encoding: &'static Encoding, text: &str) {
        let (bytes, ..) = encoding.encode(text);
        assert_eq!(decode(&bytes), text);
    }

    #[test]
    fn utf8_is_borrowed_and_a_byte_order_mark_is_followed() {
        assert!(matches!(decode("Größe".as_bytes()), Cow::Borrowed("Größe")));
        assert_eq!(decode(b"\xEF\xBB\xBF\xC3\xA9"), "é");
        assert_eq!(decode(b"\xFF\xFE\xE9\0"), "é");
        assert_eq!(decode(b"\xFE\xFF\0\xE9"), "é");
    }

    #[test]
    fn one_western_character_is_enough() {
        for text in ["é", "£", "€", "“so”", "it’s", "naïve", "10 µs", "±5%"] {
            assert_read_back(WINDOWS_1252, text);
            assert_read_back(WINDOWS_1252, &format!("id,statement\nR1,It shows {text}\n"));
        }
    }

    #[test]
    fn other_scripts_are_recognised() {
        assert_read_back(WINDOWS_1251, "Система должна сохранять данные");
        assert_read_back(SHIFT_JIS, "システムはデータを保存しなければならない");
        assert_read_back(GBK, "系统必须保存用户的数据");
        assert_read_back(EUC_KR, "시스템은 데이터를 저장해야 한다");
    }

    #[test]
    fn the_sample_starts_after_the_ascii_and_may_end_inside_a_character() {
        let ascii = " ".repeat(2 * SAMPLE_BYTES);
        let japanese = "データを保存する".repeat(SAMPLE_BYTES / 8);
        assert_read_back(SHIFT_JIS, &format!("{ascii}あ {japanese}"));
    }
}
