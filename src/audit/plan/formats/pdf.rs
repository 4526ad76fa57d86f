//! A PDF as Markdown, through poppler's `pdftohtml`, which tells each piece of text's font and
//! place.
//!
//! A PDF has no structure, so headings are told by size, code by its font, and list items by
//! markers and indents. All lengths are in poppler's pixels.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::time::Duration;

use quick_xml::events::{BytesStart, Event};
use regex::Regex;

use super::xml::{self, attribute};
use super::{
    Converted, Converter, DocumentFormat, MAX_TEXT_BYTES, Unreadable, Usage, all_prose, output,
};
use crate::audit::words::{on_one_line, re};
use crate::error::Error;
use crate::process::{Ending, command, supervise};
use crate::text::joined;

pub const PDF: DocumentFormat = DocumentFormat {
    name: Some("pdf"),
    extensions: &["pdf"],
    usage: Usage::Office,
    converter: Converter::Binary(convert),
    keeps_lines: false,
    prose: all_prose,
};

/// Poppler takes seconds over a long book, and may never finish a damaged one.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Poppler rounds, so text of one size may be reported in sizes that are this far apart.
const SIZE_SLACK: i64 = 1;
/// Lines with one indent may start this far apart, depending on their first letters.
const INDENT_SLACK: i64 = 2;
/// A line that reaches this far across the text was more likely wrapped than ended.
const WRAPPED_PERCENT: i64 = 70;

/// Characters that typesetting puts in place of what was typed.
const TYPOGRAPHY: [(char, &str); 5] = [
    ('ﬁ', "fi"),
    ('ﬂ', "fl"),
    ('ﬀ', "ff"),
    ('ﬃ', "ffi"),
    ('\u{A0}', " "),
];

fn convert(bytes: &[u8]) -> Result<Converted, Unreadable> {
    let Pages { count, mut lines } = Pages::read(&run_poppler(bytes)?)?;
    let page_number = re!(r"^\s*(Page )?\d+( ?(/|of) ?\d+)?\s*$");
    lines.retain(|line| !page_number.is_match(&line.text));
    if lines.is_empty() {
        return Err(Unreadable::Scanned);
    }
    let has_no_text = |page: &usize| lines.binary_search_by_key(page, |line| line.page).is_err();
    Ok(Converted {
        markdown: Typesetting::of(&lines).markdown(&lines),
        discarded: vec!["images", "tables' cells", "drawn bullets and checkboxes"],
        unread_pages: (1..=count).filter(has_no_text).collect(),
    })
}

fn malformed(cause: impl Display) -> Unreadable {
    Unreadable::Malformed {
        expected: "PDF",
        cause: cause.to_string(),
    }
}

/// Returns its XML.
fn run_poppler(pdf: &[u8]) -> Result<String, Unreadable> {
    let unsaved = |cause| Error::io("write a file in", &std::env::temp_dir(), &cause);
    let file = tempfile::NamedTempFile::new().map_err(unsaved)?;
    std::fs::write(&file, pdf).map_err(unsaved)?;
    let mut poppler = command("pdftohtml");
    poppler
        .args(["-xml", "-i", "-stdout", "-nodrm", "-fontfullname"])
        .arg(file.path());
    let finished = supervise(poppler, "", TIME_LIMIT, "Reading a PDF")?;
    let complaint = finished.errors.lines().last().unwrap_or_default();
    match finished.ending {
        Ending::Exited(Some(0)) if finished.output.len() > MAX_TEXT_BYTES => {
            Err(Unreadable::TooMuchText)
        }
        Ending::Exited(Some(0)) => Ok(finished.output),
        Ending::Exited(_) => Err(malformed(complaint)),
        Ending::TimedOut => Err(Unreadable::TooSlow { limit: TIME_LIMIT }),
        Ending::Overflowed(_) => Err(Unreadable::TooMuchText),
        Ending::NotStarted(cause) => Err(Unreadable::NeedsPoppler { cause }),
    }
}

#[derive(Clone, Copy, Default)]
struct Font {
    size: i64,
    is_monospaced: bool,
}

/// A piece of a line in one font.
struct Fragment {
    top: i64,
    left: i64,
    width: i64,
    font: Font,
    text: String,
}

struct PrintedLine {
    page: usize,
    top: i64,
    left: i64,
    right: i64,
    /// Of its largest font.
    size: i64,
    /// Tells whether the word would have fitted on the line above.
    first_word_width: i64,
    text: String,
    is_all_code: bool,
}

#[derive(Default)]
struct Pages {
    count: usize,
    lines: Vec<PrintedLine>,
}

impl Pages {
    fn read(poppler_xml: &str) -> Result<Self, Unreadable> {
        let mut reader = xml::reader(poppler_xml);
        // Poppler closes bold, italics and links in any order, and escapes no outline.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut pages = Self::default();
        let mut fonts = HashMap::new();
        let mut fragment: Option<Fragment> = None;
        loop {
            match (reader.read_event().map_err(malformed)?, &mut fragment) {
                (Event::Start(element), _) => match element.name().as_ref() {
                    "page" => pages.count += 1,
                    "fontspec" => {
                        fonts.insert(attribute(&element, "id"), Font::of(&element));
                    }
                    "text" => fragment = Some(Fragment::of(&element, &fonts)),
                    _ => {}
                },
                (Event::Text(text), Some(open)) => open.push(&text),
                (Event::GeneralRef(name), Some(open)) => open.push(&xml::referenced(&name)),
                (Event::End(element), Some(open)) if element.name().as_ref() == "text" => {
                    pages.add(open);
                    fragment = None;
                }
                (Event::Eof, _) => return Ok(pages),
                _ => {}
            }
        }
    }

    fn add(&mut self, fragment: &Fragment) {
        if fragment.text.trim().is_empty() {
            return;
        }
        let page = self.count;
        match self.lines.last_mut() {
            Some(line) if line.page == page && line.is_level_with(fragment) => line.add(fragment),
            _ => self.lines.push(PrintedLine::new(page, fragment)),
        }
    }
}

/// Read as 32 bits, so that no sum or product of lengths can overflow.
fn length(element: &BytesStart, name: &str) -> i64 {
    attribute(element, name).parse::<i32>().map_or(0, i64::from)
}

impl Font {
    fn of(fontspec: &BytesStart) -> Self {
        let family = attribute(fontspec, "family");
        Self {
            size: length(fontspec, "size"),
            is_monospaced: re!(r"(?i)mono|courier|consol|cmtt").is_match(&family),
        }
    }
}

impl Fragment {
    fn of(element: &BytesStart, fonts: &HashMap<String, Font>) -> Self {
        let font = fonts.get(&attribute(element, "font"));
        Self {
            top: length(element, "top"),
            left: length(element, "left"),
            width: length(element, "width"),
            font: font.copied().unwrap_or_default(),
            text: String::new(),
        }
    }

    fn push(&mut self, text: &str) {
        for c in text.chars() {
            match TYPOGRAPHY.iter().find(|(printed, _)| *printed == c) {
                Some((_, typed)) => self.text.push_str(typed),
                None => self.text.push(c),
            }
        }
    }

    /// With its space, and as if all letters were equally wide.
    fn first_word_width(&self) -> i64 {
        let word = self.text.trim_start().chars().take_while(|&c| c != ' ');
        self.width * (word.count() as i64 + 1) / self.text.chars().count() as i64
    }
}

impl PrintedLine {
    fn new(page: usize, first: &Fragment) -> Self {
        let mut line = Self {
            page,
            top: first.top,
            left: first.left,
            right: first.left,
            size: 0,
            first_word_width: first.first_word_width(),
            text: String::new(),
            is_all_code: true,
        };
        line.add(first);
        line
    }

    /// Fonts that share a baseline differ in their tops, though by less than half a line.
    fn is_level_with(&self, fragment: &Fragment) -> bool {
        (self.top - fragment.top).abs() <= self.size.max(fragment.font.size) / 2
    }

    fn add(&mut self, fragment: &Fragment) {
        let Fragment { font, text, .. } = fragment;
        // A space is about a quarter of the font's size, and kerning far less than a sixth.
        if fragment.left - self.right > font.size / 6 {
            self.text.push(' ');
        }
        if font.is_monospaced {
            self.text += &text.replacen(text.trim(), &format!("`{}`", text.trim()), 1);
        } else {
            self.text += text;
        }
        self.right = fragment.left + fragment.width;
        self.size = self.size.max(font.size);
        self.is_all_code &= font.is_monospaced;
    }
}

/// A bullet, or a number, which is captured. U+F0B7 is Word's bullet in the Symbol font.
fn list_marker() -> &'static Regex {
    re!(r"^(?:[•◦▪‣·○●\x{F0B7}–-] *|(\d+)[.)] +)")
}

/// The measures of the whole document, against which each line is judged.
struct Typesetting {
    /// How many bytes of text there are in each size.
    sizes: BTreeMap<i64, usize>,
    /// The commonest size.
    body_size: i64,
    left_margin: i64,
    right_margin: i64,
}

impl Typesetting {
    fn of(lines: &[PrintedLine]) -> Self {
        let mut sizes = BTreeMap::new();
        for line in lines {
            *sizes.entry(line.size).or_default() += line.text.len();
        }
        let commonest = sizes.iter().max_by_key(|&(_, bytes)| bytes);
        Self {
            body_size: commonest.map_or(0, |(size, _)| *size),
            sizes,
            left_margin: lines.iter().map(|line| line.left).min().unwrap_or(0),
            right_margin: lines.iter().map(|line| line.right).max().unwrap_or(0),
        }
    }

    fn markdown(&self, lines: &[PrintedLine]) -> String {
        let mut markdown = String::new();
        // Where the enclosing list items start.
        let mut indents: Vec<i64> = Vec::new();
        for block in lines.chunk_by(|above, line| self.continues(above, line)) {
            let text = on_one_line(&joined(block.iter().map(|line| &line.text), " "));
            // One name may come in several fragments.
            let text = text.replace("` `", " ").replace("``", "");
            let first = &block[0];
            if let Some(unlisted) = self.outside_lists(first, &text) {
                if !indents.is_empty() {
                    markdown += output::END_OF_LIST;
                    indents.clear();
                }
                markdown += &unlisted;
                continue;
            }
            indents.retain(|outer| outer + self.body_size <= first.left);
            let marker = list_marker().captures(&text);
            let is_numbered = marker.is_some_and(|marker| marker.get(1).is_some());
            let text = list_marker().replace(&text, "");
            markdown += &output::list_item(indents.len(), is_numbered, &text);
            indents.push(first.left);
        }
        markdown
    }

    /// A block as a heading, code or a paragraph. `None` if it is a list item.
    fn outside_lists(&self, first: &PrintedLine, text: &str) -> Option<String> {
        if first.size > self.body_size + SIZE_SLACK {
            let larger_sizes = self.sizes.range(first.size + 1..).count();
            let level = (larger_sizes + 1).min(output::HEADING_LEVELS);
            return Some(output::heading(level, text));
        }
        if first.is_all_code {
            return Some(output::code_block(&text.replace('`', "")));
        }
        // A bullet may be drawn and not written, and then only the indent shows it.
        let is_item = first.left >= self.left_margin + self.body_size / 2
            || list_marker().is_match(text)
            || output::starts_with_checkbox(text);
        (!is_item).then(|| output::paragraph(0, text))
    }

    /// Whether two lines belong to one block.
    fn continues(&self, above: &PrintedLine, line: &PrintedLine) -> bool {
        let has_no_blank_line = above.page != line.page || line.top - above.top < above.size * 2;
        let checkbox_or_label = re!(r"^([☐☒☑]|\[[ xX]\]|[A-Z]+-\d+:)");
        has_no_blank_line
            && !above.is_all_code
            && (line.size - above.size).abs() <= SIZE_SLACK
            && line.left >= above.left - INDENT_SLACK
            && !list_marker().is_match(&line.text)
            && !checkbox_or_label.is_match(&line.text)
            && self.was_wrapped(above, line)
    }

    fn was_wrapped(&self, above: &PrintedLine, line: &PrintedLine) -> bool {
        let is_long = above.right * 100 > self.right_margin * WRAPPED_PERCENT;
        if is_long && line.text.starts_with(char::is_lowercase) {
            return true;
        }
        let is_full = above.right + line.first_word_width + self.body_size > self.right_margin;
        let ends_sentence = above.text.trim_end().ends_with(['.', ':'])
            && line.text.starts_with(char::is_uppercase);
        is_full && !ends_sentence
    }
}
