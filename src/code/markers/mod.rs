//! Markers: comments that name the requirement which some code is there for.

mod notations;
mod subjects;

use encoding_rs::{Encoding, UTF_8};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

use self::notations::{CLUE, Mention, Reach, mentions};
use super::remarks::{Remark, remarks};
use super::{FileClass, Outlines};
use crate::catalog::Lines;
use crate::error::Result;
use crate::repo::{CacheKey, ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{MAX_SOURCE_BYTES, Outline};
use crate::text::decode;

/// StrictDoc reads nothing in a range or a file that has this for a key.
const SKIP: &str = "skip";

#[derive(Clone, Serialize, Deserialize)]
pub struct Marker {
    pub line: u32,
    /// What its key may be, from the fullest spelling.
    pub keys: Vec<String>,
    /// It is in our own notation.
    pub is_ours: bool,
    /// It may be a remark or some code, and so counts only if a claim has that key.
    pub may_be_chance: bool,
    pub subject: Subject,
}

/// What a marker is about.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Definition {
        name: String,
        lines: Lines,
    },
    Lines(Lines),
    File,
    /// No code follows it, or only code that was commented out.
    Nothing,
}

/// The project's own files that have markers, in order of path.
pub fn find(repo: &Repo, snapshot: Snapshot) -> Result<Vec<(String, Vec<Marker>)>> {
    let (cache, outlines) = (repo.cache("markers"), Outlines::new(repo));
    let in_blob = |path: &str, blob: ObjectId| {
        let key = CacheKey::of(&(path, blob));
        cache.get_compact(key).or_else(|| {
            let markers = in_file(&outlines, path, &repo.blob(blob).ok()?);
            cache.put_compact(key, &markers);
            Some(markers)
        })
    };
    let files = repo.files(snapshot, &Scope::everything())?;
    let marked = files.par_iter().filter_map(|(path, blob)| {
        let path = Some(path.to_string()).filter(|path| may_have_markers(path))?;
        let markers: Vec<Marker> = in_blob(&path, *blob)?;
        (!markers.is_empty()).then_some((path, markers))
    });
    Ok(marked.collect())
}

/// A document shows markers in its examples. So do its template, and StrictDoc's own documents.
fn may_have_markers(path: &str) -> bool {
    let made = path.strip_suffix(".in").unwrap_or(path);
    FileClass::of(made).is_own_code() && !path.ends_with(".sdoc")
}

fn in_file(outlines: &Outlines, path: &str, data: &[u8]) -> Vec<Marker> {
    if data.len() > MAX_SOURCE_BYTES || !CLUE.is_match(data) || is_utf16(data) {
        return Vec::new();
    }
    let text = decode(data);
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let outline = outlines.read(path, data).map(|source| source.outline);
    let remarks = remarks(&lines, outline.as_ref());
    let file = MarkedFile {
        lines: text.lines().collect(),
        is_code: outline.is_some(),
        outline: outline.unwrap_or_default(),
        remarks: &remarks,
    };
    file.markers()
}

/// A grammar reads bytes, and so would count other lines than the decoded text has.
fn is_utf16(data: &[u8]) -> bool {
    Encoding::for_bom(data).is_some_and(|(encoding, _)| encoding != UTF_8)
}

struct MarkedFile<'a> {
    lines: Vec<&'a str>,
    /// In a language that is read.
    is_code: bool,
    outline: Outline,
    remarks: &'a [Remark],
}

impl MarkedFile<'_> {
    fn markers(&self) -> Vec<Marker> {
        let mut found: Vec<(u32, &Remark, Mention)> = Vec::new();
        for remark in self.remarks {
            for mention in mentions(&remark.text) {
                let below = remark.text[..mention.offset].matches('\n').count();
                found.push((remark.lines.start + below as u32, remark, mention));
            }
        }
        let mut skipped = self.ignored_by_tracey();
        let mut markers = Vec::new();
        for (index, (line, remark, mention)) in found.iter().enumerate() {
            let ends_it = |(.., it): &&(_, _, Mention)| {
                it.reach == Reach::RangeEnd && it.keys == mention.keys
            };
            let end = || found[index..].iter().find(ends_it).map(|&(end, ..)| end);
            let subject = match mention.reach {
                Reach::RangeEnd => continue,
                Reach::File => Subject::File,
                Reach::Line => self.next_line(remark),
                Reach::RangeStart if let Some(end) = end() => {
                    Subject::Lines(Lines { start: *line, end })
                }
                Reach::RangeStart | Reach::Nearest => self.nearest(remark),
            };
            match subject {
                Subject::File if mention.keys == [SKIP] => return Vec::new(),
                Subject::Lines(lines) if mention.keys == [SKIP] => skipped.push(lines),
                _ => markers.push(Marker {
                    line: *line,
                    keys: mention.keys.clone(),
                    is_ours: mention.is_ours,
                    may_be_chance: mention.may_be_chance,
                    subject,
                }),
            }
        }
        markers.retain(|it| {
            !skipped
                .iter()
                .any(|lines| lines.overlaps(Lines::only(it.line)))
        });
        markers
    }

    fn ignored_by_tracey(&self) -> Vec<Lines> {
        let mut ignored = Vec::new();
        let mut open = None;
        for remark in self.remarks {
            let Lines { start, end } = remark.lines;
            if remark.text.contains("@tracey:ignore-next-line") {
                ignored.push(Lines::only(end + 1));
            } else if remark.text.contains("@tracey:ignore-start") {
                open = Some(start);
            } else if remark.text.contains("@tracey:ignore-end") {
                ignored.extend(open.take().map(|start| Lines { start, end }));
            }
        }
        ignored
    }
}
