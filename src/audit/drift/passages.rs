//! Which lines of a document are code, and which tell of the past.
//!
//! This reads Markdown, reStructuredText, AsciiDoc and man pages alike, by the look of their lines.

use crate::audit::words::re;

/// Markdown's code blocks begin here, and the others' examples are usually indented as far.
const CODE_INDENT: usize = 4;
/// The marks that underline a heading. Each document gives them their levels by order of use.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '"'];

pub struct Line<'t> {
    pub text: &'t str,
    /// Its offset in the document.
    pub start: usize,
    pub is_code: bool,
    /// It tells of what once was, or is a task.
    pub is_past: bool,
    is_fenced: bool,
}

pub fn read(text: &str) -> Vec<Line<'_>> {
    let mut lines = split(text);
    mark_past_sections(&mut lines);
    mark_past_paragraphs(&mut lines);
    lines
}

fn split(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut start = 0;
    let mut closing: Option<&str> = None;
    for whole in text.split_inclusive('\n') {
        let text = whole.trim_end();
        let was_fenced = closing.is_some();
        closing = match closing {
            Some(fence) => Some(fence).filter(|it| !text.trim_start().starts_with(it)),
            None => closing_fence(text.trim_start(), lines.last().map_or("", |it| it.text)),
        };
        let is_fenced = was_fenced || closing.is_some();
        lines.push(Line {
            text,
            start,
            is_code: is_fenced || indent(text) >= CODE_INDENT,
            is_past: false,
            is_fenced,
        });
        start += whole.len();
    }
    lines
}

/// What will end the block of code that this line opens, if it opens one.
fn closing_fence(line: &str, previous: &str) -> Option<&'static str> {
    // Under a title, a row of marks is its underline.
    let follows_no_title = previous.is_empty() || previous.starts_with(['[', '.']);
    match line {
        "----" if follows_no_title => Some("----"),
        ".nf" => Some(".fi"),
        ".EX" => Some(".EE"),
        _ if line.starts_with("```") && !line.trim_start_matches('`').contains('`') => Some("```"),
        _ if line.starts_with("~~~") && previous.is_empty() => Some("~~~"),
        _ => None,
    }
}

fn indent(line: &str) -> usize {
    let blanks = line.chars().take_while(|it| it.is_ascii_whitespace());
    blanks
        .map(|it| if it == '\t' { CODE_INDENT } else { 1 })
        .sum()
}

/// A heading such as "Upgrading" covers all until the next one of its level.
fn mark_past_sections(lines: &mut [Line]) {
    let of_the_past = re!(r"(?ix)
        \b(?: change\ ?log | changes | history | release\ notes | what.s\ new | migrat\w+
            | upgrad\w+ | breaking | deprecat\w+ | removed | renamed | legacy | completed )\b
        | ^[\#=\ \[]* (?:version\ |v)? \d+\.\d+ (?:\.\d+\]? (?:$|\ [-(]) | $)");
    let mut underlines = Vec::new();
    let mut past_level = None;
    for index in 0..lines.len() {
        if let Some(level) = heading_level(&lines[index..], &mut underlines)
            && past_level.is_none_or(|past| level <= past)
        {
            past_level = of_the_past.is_match(lines[index].text).then_some(level);
        }
        lines[index].is_past = past_level.is_some();
    }
}

/// The level of the first of these lines, if it is a heading.
fn heading_level(lines: &[Line], underlines: &mut Vec<char>) -> Option<usize> {
    let line = lines.first().filter(|it| !it.is_code)?.text;
    match line.split_once(' ') {
        Some((".SH", _)) => return Some(1),
        Some((".SS", _)) => return Some(2),
        Some((marks, _)) if !marks.is_empty() && marks.trim_matches(['#', '=']).is_empty() => {
            return Some(marks.len());
        }
        _ => {}
    }
    let next = lines.get(1).filter(|it| !it.is_code)?.text;
    let mark = next.chars().next().filter(|it| UNDERLINES.contains(it))?;
    if line.is_empty() || next.len() < "===".len() || !next.trim_matches(mark).is_empty() {
        return None;
    }
    if !underlines.contains(&mark) {
        underlines.push(mark);
    }
    Some(underlines.iter().position(|&it| it == mark)? + 1)
}

/// A paragraph passes its tense on to what is indented under it, and to the code that follows it.
fn mark_past_paragraphs(lines: &mut [Line]) {
    let mut past_indent = None;
    for paragraph in lines.chunk_by_mut(|line, next| !starts_paragraph(line, next)) {
        let first = &paragraph[0];
        if first.text.is_empty() && !first.is_fenced {
            continue;
        }
        let depth = indent(first.text);
        let inherits = past_indent.is_some_and(|past| first.is_fenced || depth > past);
        let is_past = inherits || tells_of_the_past(paragraph);
        if !inherits {
            past_indent = (is_past && !first.is_fenced).then_some(depth);
        }
        for line in paragraph {
            line.is_past |= is_past;
        }
    }
}

/// Each item of a list and each row of a table stands for itself.
fn starts_paragraph(previous: &Line, line: &Line) -> bool {
    if previous.is_fenced || line.is_fenced {
        return previous.is_fenced != line.is_fenced;
    }
    let opener = re!(r"^\s*(?:[-*+] |\d+[.)] |\||#+ |\.\. |\.[TIP]?P\b)");
    previous.text.is_empty() || line.text.is_empty() || opener.is_match(line.text)
}

fn tells_of_the_past(paragraph: &[Line]) -> bool {
    let phrases = re!(r"(?ix)
        ^\s* (?:[-*+]|\d+[.)]) \ \[[\ x]\] | ^\s* ```diff | ~~\S+~~
        | \b(?: version(?:changed|removed) | deprecated | obsolete | formerly | previously
            | renamed | superseded | no\ longer | used\ to\ (?:be|have) | (?:changed|removed)\ in
            | (?:was|were|been|now)\ (?:removed|replaced|dropped|deleted|called|named|moved)
            | (?:before|until|prior\ to)\ (?:\w+\ )?v?\d
            | (?:older|earlier|previous|old)\ (?:versions?|releases?|name) )\b");
    let lines: Vec<&str> = paragraph.iter().map(|line| line.text.trim()).collect();
    phrases.is_match(&lines.join(" "))
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn the_past_ends_with_its_section_or_paragraph() {
        for text in [
            "# Use\nNOW\n## Upgrading\nTHEN\n### Steps\nTHEN\n## Pools\nNOW",
            "Use\n===\n\nChanges\n-------\nTHEN\n\nPools\n-----\nNOW",
            "== Migration\n\n----\n== THEN\n----\n\n== Pools\nNOW",
            ".SH HISTORY\nTHEN\n.SH OPTIONS\nNOW",
            "NOW\n\n.. versionchanged:: 2.0\n\n   THEN\n\nNOW",
            "- [x] THEN\n  - THEN\n- NOW\n\n| THEN | was removed |\n| NOW | |",
            "Prior to 2.0:\n\n```\nTHEN\n\nTHEN\n```\n\nToday:\n\n```\n# Changes\nNOW\n```",
        ] {
            for line in read(text) {
                assert!(line.is_past || !line.text.contains("THEN"), "{text}");
                assert!(!line.is_past || !line.text.contains("NOW"), "{text}");
            }
        }
    }
}
