//! Walks the elements of an XML report.
//!
//! Runners copy a test's output into their reports without always escaping it. So this streams,
//! and does not check text, where a parser that builds a tree would refuse the file.

use std::fmt::{self, Display};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// Why a text is not a report.
#[derive(Debug)]
pub struct Malformed {
    /// In bytes.
    pub offset: usize,
    pub flaw: Flaw,
}

#[derive(Debug)]
pub enum Flaw {
    Syntax(quick_xml::Error),
    CutShort,
    NoTests,
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(f),
            Self::CutShort => f.write_str("it ends in the middle"),
            Self::NoTests => f.write_str("it has no testsuite or testcase element"),
        }
    }
}

pub struct Element<'x>(BytesStart<'x>);

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        let raw = self.0.try_get_attribute(name).ok()??.value;
        Some(unescape(&raw).map_or_else(|_| raw.to_string(), String::from))
    }
}

/// Is told of each element, by its name without a namespace.
pub trait Visitor {
    fn enter(&mut self, tag: &str, element: &Element);

    fn leave(&mut self, _tag: &str) {}

    /// A piece of text, up to the next entity.
    fn text(&mut self, _text: &str) {}

    fn comment(&mut self, _text: &str) {}
}

/// The name of the first element.
pub fn root(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return Some(root.local_name().as_ref().to_owned());
            }
            Ok(Event::Eof) | Err(_) => return None,
            Ok(_) => {}
        }
    }
}

pub fn walk(text: &str, visitor: &mut impl Visitor) -> Result<(), Malformed> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        let event = reader.read_event().map_err(|error| Malformed {
            offset: reader.error_position() as usize,
            flaw: Flaw::Syntax(error),
        })?;
        match event {
            Event::Start(start) => {
                depth += 1;
                let element = Element(start);
                visitor.enter(element.0.local_name().as_ref(), &element);
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visitor.leave(end.local_name().as_ref());
            }
            Event::Text(text) => visitor.text(&text),
            Event::Comment(text) => visitor.comment(&text),
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => {
                return Err(Malformed {
                    offset: text.len(),
                    flaw: Flaw::CutShort,
                });
            }
            _ => {}
        }
    }
}
