//! Reads JUnit XML, in the many shapes that runners write it.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use super::{Case, TestResult};
use crate::error::{Code, Result};

pub fn read_junit(path: &Path) -> Result<Vec<Case>> {
    let text = crate::text::read(path)?;
    parse(&text).map_err(|(offset, why)| {
        let line = text.as_bytes()[..offset.min(text.len())]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            + 1;
        Code::BadInput.error(
            format!(
                "{}:{line}: this is not a JUnit report: {why}",
                path.display()
            ),
            "Name the XML file that the test runner wrote, once it has finished.",
        )
    })
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let raw = element.try_get_attribute(name).ok()??;
    let raw = raw.value;
    Some(
        quick_xml::escape::unescape(&raw)
            .map_or_else(|_| raw.to_string(), |text| text.into_owned()),
    )
}

/// An error has its offset in the text.
pub fn parse(text: &str) -> Result<Vec<Case>, (usize, String)> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut suites, mut open) = (
        Vec::new(),
        Vec::<(String, Option<String>)>::new(),
        None::<Case>,
    );
    let (mut depth, mut is_junit) = (0usize, false);
    loop {
        match reader
            .read_event()
            .map_err(|error| (reader.error_position() as usize, error.to_string()))?
        {
            Event::Start(element) => {
                depth += 1;
                let name = attribute(&element, "name").unwrap_or_default();
                match (element.local_name().as_ref(), &mut open) {
                    ("testsuites", _) => is_junit = true,
                    ("testsuite", _) => suites.push((name, attribute(&element, "file"))),
                    ("testcase", _) => {
                        let class = attribute(&element, "classname").unwrap_or_default();
                        let context = crate::text::joined(
                            suites
                                .iter()
                                .rev()
                                .take(20)
                                .rev()
                                .map(|suite| &suite.0)
                                .chain([&class]),
                            " ",
                        );
                        let file = attribute(&element, "file")
                            .or_else(|| suites.last()?.1.clone())
                            .or(Some(class).filter(|class| {
                                class.contains('/') && crate::syntax::Language::of(class).is_some()
                            }));
                        let not_run = attribute(&element, "status").is_some_and(|status| {
                            ["skipped", "notrun", "disabled"].contains(&status.as_str())
                        });
                        open = Some(Case {
                            name,
                            context,
                            file,
                            result: if not_run {
                                TestResult::Skipped
                            } else {
                                TestResult::Passed
                            },
                        });
                    }
                    // pytest reports a file that it cannot import as a test with an error.
                    ("error", Some(_))
                        if attribute(&element, "message")
                            .is_some_and(|message| message == "collection failure") =>
                    {
                        open = None
                    }
                    ("failure" | "error", Some(case)) => case.result = TestResult::Failed,
                    ("skipped", Some(case)) if case.result != TestResult::Failed => {
                        case.result = TestResult::Skipped
                    }
                    _ => {}
                }
                is_junit |= !suites.is_empty() || open.is_some();
            }
            Event::End(element) => {
                depth = depth.saturating_sub(1);
                match element.local_name().as_ref() {
                    "testsuite" => _ = suites.pop(),
                    "testcase" => cases.extend(open.take()),
                    _ => {}
                }
            }
            Event::Eof if depth > 0 => return Err((text.len(), "it ends in the middle".into())),
            Event::Eof if !is_junit => {
                return Err((0, "it has no testsuite or testcase element".into()));
            }
            Event::Eof => return Ok(cases),
            _ => {}
        }
    }
}
