//! The catalog on disk: reading it, and replacing it whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::Catalog;
use super::parse::{MAX_CATALOG_BYTES, too_large};
use crate::atomic::Replacement;
use crate::error::{Code, Error, Result};

/// Catalogs run to many megabytes, and the default of 8 KiB would take thousands of writes.
const WRITE_BUFFER_BYTES: usize = 256 << 10;

pub struct CatalogFile {
    pub path: PathBuf,
    /// What to call the file in messages.
    pub name: String,
}

/// The right to replace the catalog. The system releases it even if the process is killed.
pub struct Lock<'f> {
    file: &'f CatalogFile,
    _held: File,
}

impl CatalogFile {
    /// The names of the lock file and the temporary file beside a catalog, as in claims-mcp.
    pub fn companions(file_name: &str) -> [String; 2] {
        [format!(".{file_name}.lock"), format!(".{file_name}.tmp")]
    }

    fn companion_names(&self) -> [String; 2] {
        Self::companions(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// `None` when there is no such file.
    pub fn bytes(&self) -> Result<Option<Vec<u8>>> {
        let failed = |cause| Error::io("read", Path::new(&self.name), &cause);
        let size = match fs::metadata(&self.path) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Ok(_) => {
                let hint = "Name the catalog itself, as in --catalog docs/claims.json";
                return Err(Code::BadInput.error(format!("{} is not a file", self.name), hint));
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(failed(cause)),
        };
        if size > MAX_CATALOG_BYTES {
            return Err(too_large(&self.name));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(&self.path)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(failed)?;
        Ok(Some(bytes))
    }

    pub fn read(&self) -> Result<Option<Catalog>> {
        self.bytes()?
            .map(|bytes| Catalog::parse(&bytes, &self.name))
            .transpose()
    }

    /// Waits for other writers to finish.
    pub fn lock(&self) -> Result<Lock<'_>> {
        let [name, _] = self.companion_names();
        let path = self.path.with_file_name(name);
        let opened = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&path);
        let held = opened.and_then(|file| file.lock().map(|()| file));
        Ok(Lock {
            file: self,
            _held: held.map_err(|cause| Error::io("lock", &path, &cause))?,
        })
    }
}

impl Lock<'_> {
    pub fn save(&self, catalog: &Catalog) -> Result<()> {
        let CatalogFile { path, name } = self.file;
        let failed = |cause| Error::io("write", Path::new(name), &cause);
        let [_, temporary] = self.file.companion_names();
        let replacement = Replacement::named(path, &temporary).map_err(failed)?;
        let size = write_catalog(catalog, replacement.file()).map_err(failed)?;
        // A catalog past the limit could never be read again.
        if size > MAX_CATALOG_BYTES {
            return Err(too_large(&format!("with this change, {name}")));
        }
        replacement.commit_durably().map_err(failed)
    }
}

/// Returns the number of bytes written.
fn write_catalog(catalog: &Catalog, file: &File) -> std::io::Result<u64> {
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
    catalog.write_to(&mut writer)?;
    writer.flush()?;
    Ok(file.metadata()?.len())
}
