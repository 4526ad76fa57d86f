//! A manual page, in the macros of man or of mdoc, as Markdown, line for line.

mod mdoc;
mod roff;

use std::mem::replace;

use self::roff::Request;
use super::page::{Page, term};
use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose};

pub const MAN: DocumentFormat = DocumentFormat {
    name: Some("man"),
    extensions: &["1", "2", "3", "4", "5", "6", "7", "8", "man", "mdoc"],
    usage: Usage::Authored,
    converter: Converter::Text(convert),
    keeps_lines: true,
    prose: all_prose,
};

/// What the next line of text is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expected {
    #[default]
    Paragraph,
    MoreText,
    Item,
    Heading(usize),
}

/// Lines that are shown as they are.
struct Display {
    first_line: usize,
    lines: Vec<String>,
}

#[derive(Default)]
struct ManReader {
    page: Page,
    expected: Expected,
    in_item: bool,
    display: Option<Display>,
    /// The request that ends the lines that are being passed over.
    skipped_until: Option<&'static str>,
    in_history: bool,
    /// What `.Nm` stands for.
    program: String,
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    let mut reader = ManReader::default();
    reader.page.discard("styling");
    let mut lines = text.lines().enumerate().peekable();
    while let Some((at, line)) = lines.next() {
        // Generators write a definition as a line with an indented block below it.
        let is_term = lines
            .peek()
            .is_some_and(|(_, next)| next.starts_with(".RS"));
        if is_term && reader.expected == Expected::Paragraph && !line.starts_with('.') {
            reader.expected = Expected::Item;
        }
        reader.read_line(at, line);
    }
    reader.end_display();
    Ok(reader.page.finish())
}

impl ManReader {
    fn read_line(&mut self, at: usize, line: &str) {
        let request = Request::parse(line);
        if let Some(end) = self.skipped_until {
            if request.is_some_and(|request| request.name == end) {
                self.skipped_until = None;
            }
            return;
        }
        match request {
            Some(request) => self.obey(at, &request),
            None if line.trim().is_empty() => self.expected = Expected::Paragraph,
            None => self.add(at, &roff::markdown(line)),
        }
    }

    fn obey(&mut self, at: usize, request: &Request) {
        match request.name {
            "de" | "de1" | "am" | "ig" => self.skipped_until = Some("."),
            "TS" => {
                self.page.discard("tables");
                self.skipped_until = Some("TE");
            }
            "SH" | "Sh" => self.begin(at, Expected::Heading(1), &request.text()),
            "SS" | "Ss" => self.begin(at, Expected::Heading(2), &request.text()),
            "TP" | "TQ" => self.begin(at, Expected::Item, ""),
            "IP" => self.begin_indented(at, request.arguments.first()),
            "It" => {
                let tag = mdoc::markdown(&request.arguments, &self.program);
                self.begin(at, Expected::Item, &tag);
            }
            "PP" | "LP" | "P" | "RE" | "El" => {
                self.in_item = false;
                self.expected = Expected::Paragraph;
            }
            "sp" | "Pp" => self.expected = Expected::Paragraph,
            "nf" | "EX" | "Vb" => self.begin_display(at),
            "Bd" if request.has("-literal") || request.has("-unfilled") => self.begin_display(at),
            "fi" | "EE" | "Ve" | "Ed" => self.end_display(),
            _ => self.add_phrase(at, request),
        }
    }

    /// A request that stands for some words, if it is one.
    fn add_phrase(&mut self, at: usize, request: &Request) {
        if request.name == "Nm" && self.program.is_empty() {
            self.program = mdoc::program_name(&request.arguments);
        }
        let phrase = request.in_fonts();
        if let Some(phrase) = phrase.or_else(|| mdoc::phrase(request, &self.program)) {
            self.add(at, &phrase);
        }
    }

    /// The text may also come on the next line.
    fn begin(&mut self, at: usize, expected: Expected, text: &str) {
        self.end_display();
        self.expected = expected;
        self.add(at, text);
    }

    fn begin_indented(&mut self, at: usize, tag: Option<&String>) {
        let tag = tag.map_or(String::new(), |tag| roff::markdown(tag));
        if tag.contains(char::is_alphabetic) && tag != "o" {
            self.begin(at, Expected::Item, &tag);
        } else if tag.trim().is_empty() {
            self.expected = Expected::Paragraph;
        } else {
            // A bullet or a number.
            self.begin(at, Expected::Item, "");
        }
    }

    fn add(&mut self, at: usize, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if let Some(display) = &mut self.display {
            display.lines.resize(at - display.first_line, String::new());
            display.lines.push(text.replace('`', ""));
            return;
        }
        match replace(&mut self.expected, Expected::MoreText) {
            Expected::Heading(level) => self.add_heading(at, level, text),
            _ if self.in_history => {}
            Expected::Item => {
                self.page.item(at, 0, false, &term(text));
                self.in_item = true;
            }
            _ => self.page.text(at, usize::from(self.in_item), text),
        }
    }

    fn add_heading(&mut self, at: usize, level: usize, title: &str) {
        if level == 1 {
            self.in_history = title.trim().eq_ignore_ascii_case("history");
        }
        if self.in_history {
            self.page.discard("notes on earlier versions");
        }
        self.page.heading(at, level, title);
        self.in_item = false;
        self.expected = Expected::Paragraph;
    }

    fn begin_display(&mut self, at: usize) {
        self.display.get_or_insert(Display {
            first_line: at + 1,
            lines: Vec::new(),
        });
    }

    fn end_display(&mut self) {
        if let Some(Display { first_line, lines }) = self.display.take()
            && !self.in_history
        {
            let depth = usize::from(self.in_item);
            self.page.code(first_line, depth, "", &lines);
        }
    }
}
