//! ZIP archives, which may unpack to a thousand times their size.

use std::io::{self, Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Code, Error, Result};

/// As much as a file that is not packed may hold.
pub(super) const MAX_UNPACKED_BYTES: u64 = 256 << 20;

pub(super) struct Archive<'b>(ZipArchive<Cursor<&'b [u8]>>);

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

impl<'b> Archive<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        archive.map(Self).map_err(damaged)
    }

    /// The positions of the entries whose names, in lower case, are wanted.
    pub fn entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let name = |entry| self.0.name_for_index(entry)?.ok();
        let wanted = |&entry: &usize| name(entry).is_some_and(|it| is_wanted(&it.to_lowercase()));
        (0..self.0.len()).filter(wanted).collect()
    }

    /// Refuses entries that together unpack past the limit.
    ///
    /// Their stated sizes are enough, since reading an entry fails where it outgrows its own.
    pub fn check_size(&mut self, entries: &[usize]) -> Result<()> {
        let mut stated: u64 = 0;
        for &entry in entries {
            stated = stated.saturating_add(self.0.by_index_raw(entry).map_err(damaged)?.size());
        }
        if stated > MAX_UNPACKED_BYTES {
            return Err(unpacks_too_large());
        }
        Ok(())
    }

    /// Only for an entry whose size has been checked.
    pub fn unpack(&mut self, entry: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut content = self.0.by_index(entry).map_err(damaged)?;
        content.read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }
}

/// An archive of one file.
pub(super) fn pack(name: &str, content: &[u8]) -> Vec<u8> {
    let write = || -> io::Result<Vec<u8>> {
        // Streamed, the checksum follows the content. So all our archives begin with the same
        // bytes, which is how an export knows that it may replace a committed one.
        let mut archive = ZipWriter::new_stream(Vec::new());
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(content)?;
        Ok(archive.finish()?.into_inner())
    };
    write().expect("writing to memory cannot fail")
}

pub(super) fn unpacks_too_large() -> Error {
    let limit = MAX_UNPACKED_BYTES >> 20;
    let message = format!("it unpacks to more than the limit of {limit} MiB");
    Code::Limit.error(message, "Split it, and import the parts together.")
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Code::BadInput.error(
        format!("it is damaged or incomplete: {cause}"),
        "Save or download it again.",
    )
}
