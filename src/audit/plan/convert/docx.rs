//! A Word document as Markdown.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::*;
use crate::audit::words::re;

#[derive(Default)]
struct Paragraph {
    style: String,
    /// The numbering that it belongs to, and its level there.
    list: Option<(String, usize)>,
    text: String,
    /// The present run is in a style or a font for code.
    in_code: bool,
}

fn value(element: &BytesStart, name: &str) -> String {
    element
        .try_get_attribute(name)
        .ok()
        .flatten()
        .map(|attribute| attribute.value.into_owned())
        .unwrap_or_default()
}

/// The format and the marker of each level of each numbering.
fn list_styles(xml: &str) -> HashMap<(String, usize), (String, String)> {
    let mut styles = HashMap::new();
    let definitions = re!(r#"(?s)<w:abstractNum [^>]*w:abstractNumId="(\d+)".*?</w:abstractNum>"#)
        .captures_iter(xml);
    let definitions: HashMap<String, String> = definitions
        .map(|found| (found[1].to_owned(), found[0].to_owned()))
        .collect();
    for numbering in re!(r#"<w:num [^>]*w:numId="(\d+)"[^>]*>\s*<w:abstractNumId w:val="(\d+)""#)
        .captures_iter(xml)
        .take(2000)
    {
        let levels = re!(r#"(?s)<w:numFmt w:val="(\w+)".*?<w:lvlText w:val="([^"]*)""#)
            .captures_iter(definitions.get(&numbering[2]).map_or("", String::as_str));
        styles.extend(levels.take(9).enumerate().map(|(level, found)| {
            (
                (numbering[1].to_owned(), level),
                (found[1].to_owned(), found[2].to_owned()),
            )
        }));
    }
    styles
}

pub(super) fn convert(bytes: &[u8]) -> Conversion {
    let broken =
        |cause: &dyn std::fmt::Display| format!("it is not a readable DOCX file ({cause})");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(&error))?;
    let mut part = |name: &str| -> std::result::Result<String, String> {
        let mut xml = String::new();
        // The size that the archive states may be a lie.
        archive
            .by_name(name)
            .map_err(|error| broken(&error))?
            .take(MAX_TEXT_BYTES as u64 + 1)
            .read_to_string(&mut xml)
            .map_err(|error| broken(&error))?;
        if xml.len() > MAX_TEXT_BYTES {
            Err(format!(
                "it unpacks to more than the limit of {} MiB",
                MAX_TEXT_BYTES >> 20
            ))
        } else {
            Ok(xml)
        }
    };
    let (xml, lists) = (
        part("word/document.xml")?,
        list_styles(&part("word/numbering.xml").unwrap_or_default()),
    );
    let mut out = Converted {
        discarded: vec!["styling", "headers and footers"],
        ..Converted::default()
    };
    let (mut reader, mut paragraph, mut in_text) = (
        quick_xml::Reader::from_str(&xml),
        Paragraph::default(),
        false,
    );
    let (mut in_row, mut after_list) = (false, false);
    reader.config_mut().expand_empty_elements = true;
    loop {
        let mut write = |text: &str| match paragraph.in_code && !is_code_block(&paragraph.style) {
            true if paragraph.text.ends_with('`') => {
                paragraph.text.insert_str(paragraph.text.len() - 1, text)
            }
            true => paragraph.text += &format!("`{text}`"),
            false => paragraph.text += text,
        };
        match reader.read_event().map_err(|error| broken(&error))? {
            Event::Text(text) if in_text => write(&text),
            Event::GeneralRef(name) if in_text => {
                write(&quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default())
            }
            Event::Start(element) => match element.local_name().as_ref() {
                "t" => in_text = true,
                "tab" => paragraph.text.push(' '),
                "br" => paragraph.text.push('\n'),
                "r" => paragraph.in_code = false,
                "tr" => in_row = true,
                "pStyle" => paragraph.style = value(&element, "w:val"),
                "rStyle" | "rFonts" => {
                    paragraph.in_code |= re!(r"Verbatim|Code|Source|Courier|Consolas|Mono")
                        .is_match(&(value(&element, "w:val") + &value(&element, "w:ascii")))
                }
                "ilvl" => {
                    paragraph.list.get_or_insert_default().1 =
                        value(&element, "w:val").parse().unwrap_or(0)
                }
                "numId" => paragraph.list.get_or_insert_default().0 = value(&element, "w:val"),
                "drawing" | "pict" | "object" => out.discarded.push("images"),
                "commentReference" => out.discarded.push("comments"),
                "footnoteReference" => out.discarded.push("footnotes"),
                "del" => out.discarded.push("tracked deletions"),
                _ => {}
            },
            Event::End(element) => match element.local_name().as_ref() {
                "t" => in_text = false,
                "p" if in_row => paragraph.text.push_str(" | "),
                name @ ("p" | "tr") => {
                    in_row &= name != "tr";
                    let (markdown, is_item) = markdown(&std::mem::take(&mut paragraph), &lists);
                    out.text += if std::mem::replace(&mut after_list, is_item) && !is_item {
                        "\n<!-- -->\n"
                    } else {
                        ""
                    };
                    out.text += &markdown;
                }
                _ => {}
            },
            Event::Eof => return Ok(out),
            _ => {}
        }
    }
}

fn is_code_block(style: &str) -> bool {
    style.contains("Code") || style.contains("Preformatted")
}

/// Also says whether it is a list item.
fn markdown(
    paragraph: &Paragraph,
    lists: &HashMap<(String, usize), (String, String)>,
) -> (String, bool) {
    let line = crate::text::joined(paragraph.text.split_whitespace(), " ");
    let line = line.trim_end_matches([' ', '|']);
    let heading = re!(r"(?i)^(?:heading|berschrift|titre) ?([1-6])$")
        .captures(&paragraph.style)
        .and_then(|found| found[1].parse().ok())
        .or((paragraph.style == "Title").then_some(1));
    match (heading, &paragraph.list) {
        _ if is_code_block(&paragraph.style) => {
            (format!("\n~~~~~\n{}\n~~~~~\n\n", paragraph.text), false)
        }
        (Some(level), _) => (format!("\n{} {line}\n\n", "#".repeat(level)), false),
        (_, Some(list)) => {
            let (format, marker) = lists.get(list).cloned().unwrap_or_default();
            let text = if marker.starts_with(['☐', '☒', '☑']) {
                format!("{marker} {line}")
            } else {
                line.into()
            };
            (list_item(list.1, format == "decimal", &text), true)
        }
        _ if paragraph.style.starts_with("List") || line.starts_with(['☐', '☒', '☑']) => {
            (list_item(0, paragraph.style.contains("Number"), line), true)
        }
        _ => (format!("\n{line}\n\n"), false),
    }
}
