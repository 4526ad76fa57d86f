//! A Word document as Markdown.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::mem::take;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::xml::{self, attribute};
use super::{
    Converted, Converter, DocumentFormat, MAX_TEXT_BYTES, Unreadable, Usage, all_prose, output,
};
use crate::audit::words::{on_one_line, re};

pub const DOCX: DocumentFormat = DocumentFormat {
    name: Some("docx"),
    extensions: &["docx"],
    usage: Usage::Office,
    converter: Converter::Binary(convert),
    keeps_lines: false,
    prose: all_prose,
};

fn convert(bytes: &[u8]) -> Result<Converted, Unreadable> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(malformed)?;
    let body = unpack(&mut archive, "word/document.xml")?;
    // A document without lists has no such part.
    let numbering = unpack(&mut archive, "word/numbering.xml").unwrap_or_default();
    let mut writer = DocxWriter {
        numbering: ListMarkers::read(&numbering),
        ..DocxWriter::default()
    };
    writer.converted.discarded = vec!["styling", "headers and footers"];
    let mut reader = xml::reader(&body);
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(element) => writer.open(&element),
            Event::End(element) => writer.close(element.local_name().as_ref()),
            Event::Text(text) => writer.write(&text),
            Event::GeneralRef(reference) => writer.write(&xml::referenced(&reference)),
            Event::Eof => return Ok(writer.converted),
            _ => {}
        }
    }
}

fn malformed(cause: impl Display) -> Unreadable {
    Unreadable::Malformed {
        expected: "DOCX file",
        cause: cause.to_string(),
    }
}

fn unpack(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<String, Unreadable> {
    let part = archive.by_name(name).map_err(malformed)?;
    let mut xml = String::new();
    // The size that the archive states may be a lie.
    part.take(MAX_TEXT_BYTES as u64 + 1)
        .read_to_string(&mut xml)
        .map_err(malformed)?;
    if xml.len() > MAX_TEXT_BYTES {
        return Err(Unreadable::UnpacksTooLarge);
    }
    Ok(xml)
}

/// One level of a list, or of the definition that several lists share.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct ListLevel {
    id: String,
    depth: usize,
}

#[derive(Default)]
struct ListMarker {
    is_numbered: bool,
    /// The bullet, which may be a checkbox.
    text: String,
}

#[derive(Default)]
struct ListMarkers {
    /// From a list's id to that of its definition.
    definitions: HashMap<String, String>,
    markers: HashMap<ListLevel, ListMarker>,
}

impl ListMarkers {
    /// Reads as far as the XML is sound. A list whose marker is unknown gets bullets.
    fn read(numbering: &str) -> Self {
        let mut found = Self::default();
        let mut level = ListLevel::default();
        let mut list = String::new();
        let mut reader = xml::reader(numbering);
        loop {
            let element = match reader.read_event() {
                Ok(Event::Start(element)) => element,
                Ok(Event::Eof) | Err(_) => return found,
                Ok(_) => continue,
            };
            let value = attribute(&element, "w:val");
            match element.local_name().as_ref() {
                "abstractNum" => level.id = attribute(&element, "w:abstractNumId"),
                "lvl" => level.depth = attribute(&element, "w:ilvl").parse().unwrap_or(0),
                "numFmt" => found.entry(&level).is_numbered = value == "decimal",
                "lvlText" => found.entry(&level).text = value,
                "num" => {
                    list = attribute(&element, "w:numId");
                    // A list may restate levels, which must not change the last definition.
                    level = ListLevel::default();
                }
                "abstractNumId" => {
                    found.definitions.insert(list.clone(), value);
                }
                _ => {}
            }
        }
    }

    fn entry(&mut self, level: &ListLevel) -> &mut ListMarker {
        self.markers.entry(level.clone()).or_default()
    }

    fn of(&self, list: &ListLevel) -> Option<&ListMarker> {
        self.markers.get(&ListLevel {
            id: self.definitions.get(&list.id)?.clone(),
            depth: list.depth,
        })
    }
}

#[derive(Default)]
struct Paragraph {
    style: String,
    list: Option<ListLevel>,
    text: String,
}

impl Paragraph {
    fn is_code_block(&self) -> bool {
        self.style.contains("Code") || self.style.contains("Preformatted")
    }

    fn heading_level(&self) -> Option<usize> {
        if self.style == "Title" {
            return Some(1);
        }
        // Word names styles in its user's language, and drops the Ü of Überschrift.
        let heading = re!(r"(?i)^(?:heading|berschrift|titre) ?([1-6])$");
        heading.captures(&self.style)?[1].parse().ok()
    }

    /// `None` unless it is in a list. `line` is its text on one line.
    fn list_item(&self, line: &str, numbering: &ListMarkers) -> Option<String> {
        let Some(list) = &self.list else {
            let looks_listed = self.style.starts_with("List") || output::starts_with_checkbox(line);
            return looks_listed.then(|| output::list_item(0, self.style.contains("Number"), line));
        };
        let marker = numbering.of(list);
        let is_numbered = marker.is_some_and(|marker| marker.is_numbered);
        let text = match marker {
            Some(marker) if output::starts_with_checkbox(&marker.text) => {
                format!("{} {line}", marker.text)
            }
            _ => line.to_owned(),
        };
        Some(output::list_item(list.depth, is_numbered, &text))
    }
}

#[derive(Default)]
struct DocxWriter {
    converted: Converted,
    numbering: ListMarkers,
    paragraph: Paragraph,
    /// Other elements hold text too, such as deleted words and the codes of fields.
    in_visible_text: bool,
    /// The present run has a style or a font for code.
    in_code: bool,
    in_row: bool,
    in_list: bool,
}

impl DocxWriter {
    fn open(&mut self, element: &BytesStart) {
        let paragraph = &mut self.paragraph;
        let discarded = &mut self.converted.discarded;
        let value = || attribute(element, "w:val");
        match element.local_name().as_ref() {
            "t" => self.in_visible_text = true,
            "tab" => paragraph.text.push(' '),
            "br" => paragraph.text.push('\n'),
            "r" => self.in_code = false,
            "tr" => self.in_row = true,
            "pStyle" => paragraph.style = value(),
            "rStyle" => self.in_code |= is_for_code(&value()),
            "rFonts" => self.in_code |= is_for_code(&attribute(element, "w:ascii")),
            "ilvl" => paragraph.list.get_or_insert_default().depth = value().parse().unwrap_or(0),
            "numId" => paragraph.list.get_or_insert_default().id = value(),
            "drawing" | "pict" | "object" => discarded.push("images"),
            "commentReference" => discarded.push("comments"),
            "footnoteReference" => discarded.push("footnotes"),
            "del" => discarded.push("tracked deletions"),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.in_visible_text = false,
            // A row is one block, whatever its cells hold.
            "p" if self.in_row => self.paragraph.text.push_str(" | "),
            "p" => self.end_paragraph(),
            "tr" => {
                self.in_row = false;
                self.end_paragraph();
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if !self.in_visible_text {
            return;
        }
        let is_code_span = self.in_code && !self.paragraph.is_code_block();
        let written = &mut self.paragraph.text;
        if !is_code_span {
            written.push_str(text);
        } else if written.ends_with('`') {
            // Word splits one name into several runs wherever it was edited.
            written.insert_str(written.len() - 1, text);
        } else {
            written.push_str(&format!("`{text}`"));
        }
    }

    fn end_paragraph(&mut self) {
        let paragraph = take(&mut self.paragraph);
        let line = on_one_line(&paragraph.text);
        let line = line.trim_end_matches([' ', '|']);
        let block = if paragraph.is_code_block() {
            output::code_block(&paragraph.text)
        } else if let Some(level) = paragraph.heading_level() {
            output::heading(level, line)
        } else if let Some(item) = paragraph.list_item(line, &self.numbering) {
            self.converted.markdown += &item;
            self.in_list = true;
            return;
        } else {
            output::paragraph(0, line)
        };
        if take(&mut self.in_list) {
            self.converted.markdown += output::END_OF_LIST;
        }
        self.converted.markdown += &block;
    }
}

fn is_for_code(style_or_font: &str) -> bool {
    re!(r"Verbatim|Code|Source|Courier|Consolas|Mono").is_match(style_or_font)
}
