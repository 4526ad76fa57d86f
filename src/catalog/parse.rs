//! From bytes to a catalog and back.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Deserialize;

use super::*;
use crate::error::{Code, Error, Result};

pub const MAX_CATALOG_BYTES: u64 = 256 << 20;

pub fn too_large(name: &str) -> Error {
    Code::Limit.error(
        format!(
            "{name} is larger than the limit of {} MiB",
            MAX_CATALOG_BYTES >> 20
        ),
        "Check that this is the catalog. Claims can be split over several files with --catalog.",
    )
}

fn broken(name: &str, line: usize, what: impl std::fmt::Display) -> Error {
    Code::BadCatalog.error(
        format!("{name}:{line}: {what}"),
        "Mend that place, or take the last good copy with `git restore` (`git diff` shows what you would lose).",
    )
}

impl Catalog {
    /// Reads a catalog whether or not its seals are good. `name` is for messages.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let text = decode(bytes, name)?;
        let catalog: Self =
            serde_json::from_str(&text).map_err(|error| explain(&text, name, &error))?;
        check_version(catalog.schema_version, name)?;
        match catalog.first_flaw() {
            None => Ok(catalog),
            Some(flaw) => {
                let offset = text
                    .rfind(&format!("\"id\": \"{}\"", flaw.record))
                    .unwrap_or(0);
                let what = format!("at {}: {} {}", flaw.path, flaw.record, flaw.what);
                let error = broken(name, line_at(text.as_bytes(), offset), what);
                Err(if flaw.what == REPEATED {
                    error.with_hint(MERGED_AS_TEXT)
                } else {
                    error
                })
            }
        }
    }

    /// Reads a catalog even if its ids are repeated.
    pub fn parse_loosely(bytes: &[u8]) -> Option<Self> {
        serde_json::from_str(&decode(bytes, "").ok()?).ok()
    }

    pub fn render(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("a catalog is plain data");
        bytes
    }

    pub(super) fn write_to(&self, writer: &mut impl std::io::Write) -> std::io::Result<()> {
        serde_json::to_writer_pretty(&mut *writer, self)?;
        writer.write_all(b"\n")
    }

    /// What makes the catalog unusable although it is well-formed JSON.
    fn first_flaw(&self) -> Option<Flaw> {
        let ids: HashSet<ClaimId> = self.claims.iter().map(|claim| claim.id).collect();
        let mut evidence_ids = HashSet::new();
        let mut previous = None;
        for (index, claim) in self.claims.iter().enumerate() {
            let flaw = |field: &str, what| {
                Some(Flaw {
                    record: RecordId::Claim(claim.id),
                    path: format!("claims[{index}].{field}"),
                    what,
                })
            };
            if previous >= Some(claim.id) {
                let repeated = self.claims[..index]
                    .iter()
                    .any(|earlier| earlier.id == claim.id);
                return flaw(
                    "id",
                    if repeated {
                        REPEATED
                    } else {
                        "is out of order"
                    },
                );
            } else if claim.id.0 >= self.next_claim_seq {
                return flaw("id", "is not below next_claim_seq");
            } else if !claim.derived_from.iter().all(|parent| ids.contains(parent)) {
                return flaw("derived_from", "has a parent that does not exist");
            } else if claim
                .integrity_level
                .is_some_and(|level| !INTEGRITY_LEVELS.contains(&level))
            {
                return flaw("integrity_level", "has a level that is not 1, 2, 3 or 4");
            } else if !claim.is_active()
                && (claim.status.reason.is_none() || claim.status.retired_at.is_none())
            {
                return flaw("status", "is retired without a reason and a time");
            }
            previous = Some(claim.id);
            for (position, item) in claim.evidence.iter().enumerate() {
                let what = if !evidence_ids.insert(item.id) {
                    REPEATED
                } else if item.id.0 >= self.next_evidence_seq {
                    "is not below next_evidence_seq"
                } else {
                    continue;
                };
                let path = format!("claims[{index}].evidence[{position}].id");
                return Some(Flaw {
                    record: RecordId::Evidence(item.id),
                    path,
                    what,
                });
            }
        }
        None
    }
}

const REPEATED: &str = "is the id of two records";
const MERGED_AS_TEXT: &str = "Two catalogs were probably merged as plain text. Run `git claims resolve` to join them properly.";

struct Flaw {
    record: RecordId,
    path: String,
    what: &'static str,
}

fn line_at(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset]).count() + 1
}

/// Undoes what editors and Windows shells do to a file: a byte-order mark, UTF-16, CRLF.
fn decode<'b>(bytes: &'b [u8], name: &str) -> Result<Cow<'b, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = line_at(bytes, encoding_rs::Encoding::utf8_valid_up_to(bytes));
        return Err(
            broken(name, line, "the text is not UTF-8").with_hint("Save the file as UTF-8.")
        );
    }
    Ok(if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").into()
    } else {
        text
    })
}

fn check_version(version: u32, name: &str) -> Result<()> {
    if (1..=VERSION).contains(&version) {
        return Ok(());
    }
    let message =
        format!("{name} has format version {version}, and this git-claims reads versions 1 and 2");
    Err(Code::BadCatalog.error(message, "Install a newer git-claims."))
}

/// Finds the best account of a failed parse. Tracking the JSON path is slow, so only this does it.
fn explain(text: &str, name: &str, error: &serde_json::Error) -> Error {
    #[derive(Deserialize)]
    struct Header {
        schema_version: u32,
    }
    if let Some(index) = text
        .lines()
        .position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
    {
        let message = format!(
            "{name}:{}: the catalog has conflict markers from an unfinished merge",
            index + 1
        );
        return Code::Conflict.error(
            message,
            "Run `git claims resolve`. Do not edit the file by hand.",
        );
    } else if text.trim().is_empty() {
        return broken(name, 1, "the file is empty")
            .with_hint("Take the last good copy with `git restore`, or delete the file to start a new catalog.");
    } else if let Ok(Header { schema_version }) = serde_json::from_str(text)
        && let Err(newer) = check_version(schema_version, name)
    {
        return newer;
    }
    let tracked = serde_path_to_error::deserialize::<_, Catalog>(
        &mut serde_json::Deserializer::from_str(text),
    );
    let path = tracked
        .err()
        .map(|error| error.path().to_string())
        .filter(|path| path != ".");
    let cause = error.to_string();
    let cause = cause
        .rsplit_once(" at line ")
        .map_or(cause.as_str(), |(cause, _)| cause);
    let path = path
        .as_deref()
        .map_or("the top level", |path| path.trim_end_matches(".?"));
    let what = format!(
        "at {}: {}",
        crate::text::clipped(path, 200),
        crate::text::clipped(cause, 300)
    );
    broken(name, error.line(), what)
}

#[test]
#[ignore = "needs CLAIMS_SAMPLE, the path of a catalog that claims-mcp wrote"]
fn real_records_verify_and_are_written_back_unchanged() {
    let bytes = std::fs::read(std::env::var_os("CLAIMS_SAMPLE").unwrap()).unwrap();
    let mut catalog = Catalog::parse(&bytes, "sample").unwrap();
    assert!(
        catalog
            .problems()
            .iter()
            .all(|problem| matches!(problem.fault, Fault::Deleted(_)))
    );
    catalog.reseal(Sealer::Writer);
    assert!(catalog.render() == bytes);
}
