//! The unhandled errors that vitest prints, and leaves out of its JUnit.

use crate::suite::errors::Origin;

const COUNT: &str = "Vitest caught ";
const ORIGIN: &str = "This error originated in \"";

pub fn unhandled_errors(output: &str) -> Vec<Origin> {
    let mut count: usize = 0;
    let mut origins = Vec::new();
    let lines = output.lines();
    for line in lines.filter(|line| line.contains(COUNT) || line.contains(ORIGIN)) {
        let line = anstream::adapter::strip_str(line).to_string();
        if let Some(number) = between(&line, COUNT, " unhandled") {
            count = count.saturating_add(number.parse().unwrap_or(usize::MAX));
        } else if let Some(file) = between(&line, ORIGIN, "\" test file") {
            origins.push(Origin::File(file.into()));
        }
    }
    if origins.len() < count {
        origins.push(Origin::Unknown);
    }
    origins
}

fn between<'l>(line: &'l str, start: &str, end: &str) -> Option<&'l str> {
    Some(line.split_once(start)?.1.split_once(end)?.0)
}
