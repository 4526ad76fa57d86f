//! JUnit XML, for any CI that shows test results. An error fails, and the rest are skipped.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::without_controls;
use crate::report::{Diagnostic, DiagnosticLevel, Diagnostics};

const CLASS_NAME: (&str, &str) = ("classname", "claims");
const INDENT: usize = 2;

type Xml = Writer<Vec<u8>>;

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', INDENT);
    write_document(&mut xml, diagnostics).expect("writing to memory cannot fail");
    String::from_utf8(xml.into_inner()).expect("only text was written") + "\n"
}

fn write_document(xml: &mut Xml, diagnostics: &Diagnostics) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .write_inner_content(|xml| write_suite(xml, diagnostics))?;
    Ok(())
}

fn write_suite(xml: &mut Xml, diagnostics: &Diagnostics) -> io::Result<()> {
    let items = &diagnostics.items;
    let failures = items.iter().filter(|item| fails(item)).count();
    let name = format!("git claims {}", diagnostics.command);
    xml.create_element("testsuite")
        .with_attribute(("name", name.as_str()))
        .with_attribute(("tests", items.len().max(1).to_string().as_str()))
        .with_attribute(("failures", failures.to_string().as_str()))
        .with_attribute(("errors", "0"))
        .with_attribute(("skipped", (items.len() - failures).to_string().as_str()))
        .write_inner_content(|xml| write_cases(xml, diagnostics))?;
    Ok(())
}

fn write_cases(xml: &mut Xml, diagnostics: &Diagnostics) -> io::Result<()> {
    // A report without any test is taken for a run that went wrong.
    if diagnostics.items.is_empty() {
        xml.create_element("testcase")
            .with_attribute(CLASS_NAME)
            .with_attribute(("name", diagnostics.command))
            .write_empty()?;
    }
    for (item, number) in diagnostics.numbered(Diagnostic::name) {
        // Each case starts a line, and has no indentation inside it.
        xml.write_indent()?;
        write_case(&mut Writer::new(xml.get_mut()), item, number)?;
    }
    Ok(())
}

fn write_case(xml: &mut Writer<&mut Vec<u8>>, item: &Diagnostic, number: usize) -> io::Result<()> {
    // Of cases with the same name, GitLab keeps only one.
    let name = match number {
        1 => item.name(),
        _ => format!("{} ({number})", item.name()),
    };
    let outcome = if fails(item) { "failure" } else { "skipped" };
    xml.create_element("testcase")
        .with_attribute(CLASS_NAME)
        .with_attribute(("name", without_controls(&name).as_str()))
        .with_attribute(("file", without_controls(&item.path).as_str()))
        .with_attribute(("line", item.lines.start.to_string().as_str()))
        .write_inner_content(|xml| {
            xml.create_element(outcome)
                .with_attribute(("message", without_controls(item.headline()).as_str()))
                .write_text_content(BytesText::new(&without_controls(&item.message)))?;
            Ok(())
        })?;
    Ok(())
}

fn fails(item: &Diagnostic) -> bool {
    item.level == DiagnosticLevel::Error
}
