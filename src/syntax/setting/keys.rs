//! The sections and keys of a configuration file. A line means nothing without those above it.

use std::collections::HashMap;
use std::ops::Range;

use gix::bstr::ByteSlice;

use super::plain_text::{Line, filled_lines};
use super::{Cover, Region};

const NESTED_ENDINGS: [&str; 6] = ["json", "jsonc", "json5", "tf", "yaml", "yml"];
const FLAT_ENDINGS: [&str; 6] = ["cfg", "conf", "env", "ini", "properties", "toml"];

fn has_ending(path: &str, endings: &[&str]) -> bool {
    let ending = path.rsplit_once('.').map(|(_, ending)| ending);
    ending.is_some_and(|ending| endings.contains(&ending))
}

pub fn is_configuration(path: &str) -> bool {
    has_ending(path, &NESTED_ENDINGS) || has_ending(path, &FLAT_ENDINGS)
}

pub(super) fn regions(path: &str, data: &[u8]) -> Vec<Region> {
    if !is_configuration(path) {
        return Vec::new();
    }
    let mut lines = filled_lines(data);
    lines.retain(|line| !matches!(line.text, [b'#' | b';', ..] | [b'/', b'/', ..]));
    let mut regions = Vec::new();
    if has_ending(path, &NESTED_ENDINGS) {
        nest(&lines, data.len(), indented_depth, &mut regions);
    } else {
        nest(&lines, data.len(), sectioned_depth, &mut regions);
    }
    regions
}

/// YAML lets a list stand in the column of its key, and parts documents with `---`.
fn indented_depth(line: &Line) -> usize {
    match line.text {
        b"---" => 0,
        [b'-', ..] => line.indentation + 2,
        _ => line.indentation + 1,
    }
}

fn sectioned_depth(line: &Line) -> usize {
    match line.text {
        [b'[', .., b']'] if line.indentation == 0 => 0,
        _ => line.indentation + 1,
    }
}

/// A line that the later ones have not left yet.
struct Open<'d> {
    line: &'d Line<'d>,
    depth: usize,
    /// Where each key directly under it was last given.
    keys: HashMap<&'d [u8], Range<usize>>,
}

fn nest<'d>(
    lines: &'d [Line<'d>],
    length: usize,
    depth_of: fn(&Line) -> usize,
    regions: &mut Vec<Region>,
) {
    let mut open: Vec<Open> = Vec::new();
    let mut top_keys = HashMap::new();
    for line in lines.iter().map(Some).chain([None]) {
        let (depth, end) = line.map_or((0, length), |line| (depth_of(line), line.start));
        while let Some(closed) = open.pop_if(|outer| outer.depth >= depth) {
            let bytes = closed.line.start..end;
            if is_a_heading(closed.line.text) {
                regions.push(under(closed.line, bytes.clone()));
            }
            let siblings = open.last_mut().map_or(&mut top_keys, |it| &mut it.keys);
            let earlier = key_of(closed.line.text).and_then(|key| siblings.insert(key, bytes));
            regions.extend(earlier.map(|bytes| Region {
                cover: Cover::Shadowed,
                bytes,
                cause: closed.line.start,
            }));
        }
        let keys = HashMap::new();
        open.extend(line.map(|line| Open { line, depth, keys }));
    }
}

/// Whether it only names what follows. `- name: Lint` has lines under it too, and is not theirs.
fn is_a_heading(text: &[u8]) -> bool {
    matches!(
        text,
        [.., b':' | b'{' | b'[' | b'|' | b'>'] | [b'[', .., b']']
    )
}

fn under(heading: &Line, bytes: Range<usize>) -> Region {
    let mut name = heading.text.to_vec();
    name.retain(|byte| !b" \t\"'".contains(byte));
    Region::from_its_start(Cover::Key(crc32fast::hash(&name)), bytes)
}

fn key_of(text: &[u8]) -> Option<&[u8]> {
    let key = text[..text.find_byteset(b":=")?].trim_ascii();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.\"".contains(byte);
    key.iter().all(is_plain).then_some(key)
}
