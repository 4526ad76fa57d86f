//! From bytes to a catalog and back.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Deserialize;

use super::{Catalog, Claim, ClaimId, INTEGRITY_LEVELS, RecordId, VERSION};
use crate::error::{Code, Error, Result};
use crate::text::clipped;

/// Far more than any real catalog, and little enough to parse in memory.
pub const MAX_CATALOG_BYTES: u64 = 256 << 20;
/// A JSON path and a parser's complaint both quote the file, which may have huge keys and values.
const MAX_SHOWN_PATH: usize = 200;
const MAX_SHOWN_CAUSE: usize = 300;

pub fn too_large(name: &str) -> Error {
    Code::Limit.error(
        format!(
            "{name} is larger than the limit of {} MiB",
            MAX_CATALOG_BYTES >> 20
        ),
        "Check that this is the catalog. Claims can be split over several catalogs.",
    )
}

fn broken(name: &str, line: usize, what: impl std::fmt::Display) -> Error {
    Code::BadCatalog.error(
        format!("{name}:{line}: {what}"),
        "Mend that place, or take the last good copy with `git restore` \
         (`git diff` shows what you would lose).",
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
            Some(flaw) => Err(flaw.into_error(&text, name)),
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
            let kind = if previous < Some(claim.id) {
                self.flaw_of(claim, &ids)
            } else if self.claims[..index]
                .iter()
                .any(|other| other.id == claim.id)
            {
                Some(FlawKind::RepeatedId)
            } else {
                Some(FlawKind::OutOfOrder)
            };
            if let Some(kind) = kind {
                let record = RecordId::Claim(claim.id);
                let path = format!("claims[{index}]");
                return Some(Flaw { record, path, kind });
            }
            previous = Some(claim.id);
            for (position, item) in claim.evidence.iter().enumerate() {
                let kind = if !evidence_ids.insert(item.id) {
                    FlawKind::RepeatedId
                } else if item.id.0 >= self.next_evidence_seq {
                    FlawKind::PastEvidenceCounter
                } else {
                    continue;
                };
                let record = RecordId::Evidence(item.id);
                let path = format!("claims[{index}].evidence[{position}]");
                return Some(Flaw { record, path, kind });
            }
        }
        None
    }

    fn flaw_of(&self, claim: &Claim, ids: &HashSet<ClaimId>) -> Option<FlawKind> {
        let status = &claim.status;
        if claim.id.0 >= self.next_claim_seq {
            Some(FlawKind::PastClaimCounter)
        } else if !claim.derived_from.iter().all(|parent| ids.contains(parent)) {
            Some(FlawKind::MissingParent)
        } else if claim
            .integrity_level
            .is_some_and(|level| !INTEGRITY_LEVELS.contains(&level))
        {
            Some(FlawKind::BadIntegrityLevel)
        } else if !claim.is_active() && (status.reason.is_none() || status.retired_at.is_none()) {
            Some(FlawKind::IncompleteRetirement)
        } else {
            None
        }
    }
}

struct Flaw {
    record: RecordId,
    /// The JSON path of the record.
    path: String,
    kind: FlawKind,
}

#[derive(Clone, Copy, PartialEq)]
enum FlawKind {
    RepeatedId,
    OutOfOrder,
    PastClaimCounter,
    PastEvidenceCounter,
    MissingParent,
    BadIntegrityLevel,
    IncompleteRetirement,
}

impl FlawKind {
    /// The field at fault, and what to say of its record.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::RepeatedId => ("id", "is the id of two records"),
            Self::OutOfOrder => ("id", "is out of order"),
            Self::PastClaimCounter => ("id", "is not below next_claim_seq"),
            Self::PastEvidenceCounter => ("id", "is not below next_evidence_seq"),
            Self::MissingParent => ("derived_from", "has a parent that does not exist"),
            Self::BadIntegrityLevel => ("integrity_level", "has a level that is not 1, 2, 3 or 4"),
            Self::IncompleteRetirement => ("status", "is retired without a reason and a time"),
        }
    }
}

impl Flaw {
    fn into_error(self, text: &str, name: &str) -> Error {
        let Self { record, path, kind } = self;
        let (field, what) = kind.describe();
        let offset = text.rfind(&format!("\"id\": \"{record}\"")).unwrap_or(0);
        let line = line_at(text.as_bytes(), offset);
        let error = broken(name, line, format!("at {path}.{field}: {record} {what}"));
        if kind != FlawKind::RepeatedId {
            return error;
        }
        error.with_hint(
            "Two catalogs were probably merged as plain text. \
             Run `git claims resolve` to join them properly.",
        )
    }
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

/// Finds the best account of a failed parse.
fn explain(text: &str, name: &str, error: &serde_json::Error) -> Error {
    #[derive(Deserialize)]
    struct Header {
        schema_version: u32,
    }
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    if let Some(index) = text.lines().position(is_marker) {
        let line = index + 1;
        return Code::Conflict.error(
            format!("{name}:{line}: the catalog has conflict markers from an unfinished merge"),
            "Run `git claims resolve`. Do not edit the file by hand.",
        );
    }
    if text.trim().is_empty() {
        return broken(name, 1, "the file is empty").with_hint(
            "Take the last good copy with `git restore`, \
             or delete the file to start a new catalog.",
        );
    }
    if let Ok(Header { schema_version }) = serde_json::from_str(text)
        && let Err(newer) = check_version(schema_version, name)
    {
        return newer;
    }
    let path = failing_path(text);
    let path = clipped(path.as_deref().unwrap_or("the top level"), MAX_SHOWN_PATH);
    let cause = error.to_string();
    let (cause, _position) = cause.rsplit_once(" at line ").unwrap_or((&cause, ""));
    let cause = clipped(cause, MAX_SHOWN_CAUSE);
    broken(name, error.line(), format!("at {path}: {cause}"))
}

/// Tracking the JSON path is slow, so it takes a second parse, of a catalog that failed the first.
fn failing_path(text: &str) -> Option<String> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let error = serde_path_to_error::deserialize::<_, Catalog>(&mut parser).err()?;
    let path = error.path().to_string();
    (path != ".").then(|| path.trim_end_matches(".?").to_owned())
}

#[test]
#[ignore = "needs CLAIMS_SAMPLE, the path of a catalog that claims-mcp wrote"]
fn real_records_verify_and_are_written_back_unchanged() {
    use super::{Fault, Sealer};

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
