//! A PDF as Markdown, through poppler's `pdftohtml`, which also tells each piece of text's font and place.
//!
//! A PDF has no structure, so headings are told by size, code by its font, and list items by markers and indents.

use std::collections::HashMap;
use std::time::Duration;

use super::*;
use crate::audit::words::re;
use crate::process::{Ending, command, supervise};

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Line {
    page: usize,
    top: i64,
    left: i64,
    right: i64,
    size: i64,
    /// How wide its first word is, which tells whether that would have fitted on the line above.
    first_word: i64,
    text: String,
    is_code: bool,
}

pub(super) fn convert(bytes: &[u8]) -> Conversion {
    let file = tempfile::NamedTempFile::new()
        .and_then(|file| std::fs::write(&file, bytes).map(|()| file))
        .map_err(|error| error.to_string())?;
    let mut poppler = command("pdftohtml");
    poppler
        .args(["-xml", "-i", "-stdout", "-nodrm", "-fontfullname"])
        .arg(file.path());
    let finished =
        supervise(poppler, Some(""), TIME_LIMIT, "Reading a PDF").map_err(|error| error.message)?;
    match finished.ending {
        Ending::Exited(Some(0)) if finished.output.len() > MAX_TEXT_BYTES => {
            return Err(too_large());
        }
        Ending::Exited(Some(0)) => {}
        Ending::Exited(_) => {
            return Err(format!(
                "it is not a readable PDF ({})",
                finished.errors.lines().last().unwrap_or_default()
            ));
        }
        Ending::TimedOut => {
            return Err(format!(
                "reading it takes more than the limit of {} s",
                TIME_LIMIT.as_secs()
            ));
        }
        Ending::NotStarted(why) => {
            return Err(format!("{why}; install poppler's tools to read PDFs"));
        }
    }
    let (lines, pages) = lines(&finished.output);
    if lines.is_empty() {
        return Err("it has no text, so it is probably a scan; run OCR on it first".into());
    }
    let unread_pages = (1..=pages)
        .filter(|page| lines.binary_search_by_key(page, |line| line.page).is_err())
        .collect();
    Ok(Converted {
        text: markdown(&lines),
        discarded: vec!["images", "tables' cells", "drawn bullets and checkboxes"],
        unread_pages,
    })
}

fn lines(xml: &str) -> (Vec<Line>, usize) {
    let (mut lines, mut fonts, mut page) = (Vec::<Line>::new(), HashMap::new(), 0);
    let elements = re!(
        r#"<page |<fontspec id="(\d+)" size="(-?\d+)" family="([^"]*)"|<text top="(-?\d+)" left="(-?\d+)" width="(-?\d+)" height="-?\d+" font="(\d+)">(.*)</text>"#
    );
    for found in elements.captures_iter(xml) {
        let number = |group: usize| found[group].parse::<i32>().map_or(0, i64::from);
        if let Some(id) = found.get(1) {
            fonts.insert(
                id.as_str(),
                (
                    number(2),
                    re!(r"(?i)mono|courier|consol|cmtt").is_match(&found[3]),
                ),
            );
        } else if found.get(4).is_none() {
            page += 1;
        } else {
            let (size, is_code) = fonts.get(&found[7]).copied().unwrap_or_default();
            let bare = re!(r"<[^>]*>").replace_all(&found[8], "");
            let text = quick_xml::escape::unescape(&bare)
                .unwrap_or(bare.clone())
                .replace('ﬁ', "fi")
                .replace('ﬂ', "fl")
                .replace('ﬀ', "ff")
                .replace('ﬃ', "ffi")
                .replace('\u{A0}', " ");
            let (top, left, width) = (number(4), number(5), number(6));
            if text.trim().is_empty() {
                continue;
            } else if lines.last().is_none_or(|line| {
                line.page != page || (line.top - top).abs() > size.max(line.size) / 2
            }) {
                let share = text
                    .trim_start()
                    .split(' ')
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .count() as i64
                    + 1;
                lines.push(Line {
                    page,
                    top,
                    left,
                    right: left,
                    first_word: width * share / text.chars().count() as i64,
                    is_code: true,
                    ..Line::default()
                });
            }
            let line = lines.last_mut().expect("a line was begun");
            line.text += if left - line.right > size / 6 {
                " "
            } else {
                ""
            };
            line.text += &if is_code {
                text.replacen(text.trim(), &format!("`{}`", text.trim()), 1)
            } else {
                text
            };
            (line.right, line.size, line.is_code) =
                (left + width, line.size.max(size), line.is_code && is_code);
        }
    }
    lines.retain(|line| !re!(r"^\s*(Page )?\d+( ?(/|of) ?\d+)?\s*$").is_match(&line.text));
    (lines, page)
}

fn markdown(lines: &[Line]) -> String {
    let mut sizes: HashMap<i64, usize> = HashMap::new();
    lines
        .iter()
        .for_each(|line| *sizes.entry(line.size).or_default() += line.text.len());
    let body = sizes
        .iter()
        .max_by_key(|&(size, weight)| (weight, size))
        .map_or(0, |(size, _)| *size);
    let margin = lines.iter().map(|line| line.left).min().unwrap_or(0);
    let edge = lines.iter().map(|line| line.right).max().unwrap_or(0);
    let marker = re!(r"^(?:[•◦▪‣·○●\x{F0B7}–-] *|(\d+)[.)] +)");
    let continues = |above: &Line, line: &Line| {
        let is_close = above.page != line.page || line.top - above.top < above.size * 2;
        let starts_anew = marker.is_match(&line.text)
            || re!(r"^([☐☒☑]|\[[ xX]\]|[A-Z]+-\d+:)").is_match(&line.text);
        let was_full = above.right + line.first_word + body > edge
            && (!above.text.trim_end().ends_with(['.', ':'])
                || !line.text.starts_with(char::is_uppercase));
        is_close
            && (line.size - above.size).abs() < 2
            && !starts_anew
            && line.left >= above.left - 2
            && (was_full
                || (line.text.starts_with(char::is_lowercase) && above.right * 10 > edge * 7))
            && !above.is_code
    };
    let (mut out, mut indents) = (String::new(), Vec::<i64>::new());
    for block in lines.chunk_by(continues) {
        let (first, text) = (
            &block[0],
            crate::text::joined(
                block.iter().flat_map(|line| line.text.split_whitespace()),
                " ",
            )
            .replace("` `", " ")
            .replace("``", ""),
        );
        let found = marker.captures(&text);
        if first.size > body + 1
            || (first.is_code && block.len() == 1)
            || (found.is_none()
                && first.left < margin + body / 2
                && !text.starts_with(['☐', '☒', '☑']))
        {
            out += if std::mem::take(&mut indents).is_empty() {
                ""
            } else {
                "\n<!-- -->\n"
            };
            out += &match sizes.keys().filter(|&&size| size > first.size).count() {
                larger if first.size > body + 1 => {
                    format!("\n{} {text}\n\n", "#".repeat((larger + 1).min(6)))
                }
                _ if first.is_code => format!("\n~~~~~\n{}\n~~~~~\n\n", text.replace('`', "")),
                _ => format!("\n{text}\n\n"),
            };
            continue;
        }
        while indents.pop_if(|outer| *outer + body > first.left).is_some() {}
        out += &list_item(
            indents.len(),
            found.as_ref().is_some_and(|found| found.get(1).is_some()),
            &text[found.map_or(0, |found| found[0].len())..],
        );
        indents.push(first.left);
    }
    out
}
