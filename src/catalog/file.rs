//! The catalog on disk: reading it, and replacing it whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Catalog;
use super::lock::{FileLock, lasting_lock};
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

/// The right to replace the catalog.
pub struct Lock<'f> {
    file: &'f CatalogFile,
    /// The catalog as it was when the lock was taken.
    version: Option<Version>,
    beside: FileLock,
    _lasting: Option<FileLock>,
}

/// A file's length and time, which tell that it was written to.
type Version = (u64, SystemTime);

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
                let hint = "Name the catalog itself, such as docs/claims.json";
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

    /// Waits for other writers to finish. `lasting_folder` is one that `git clean` leaves alone.
    pub fn lock(&self, lasting_folder: &Path) -> Result<Lock<'_>> {
        let [name, _] = self.companion_names();
        let lasting = lasting_lock(lasting_folder, &self.path)?;
        let beside = FileLock::take(&self.path.with_file_name(name))?;
        Ok(Lock {
            file: self,
            version: self.version(),
            beside,
            _lasting: lasting,
        })
    }

    fn version(&self) -> Option<Version> {
        let metadata = fs::metadata(&self.path).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }
}

impl Lock<'_> {
    pub fn save(mut self, catalog: &Catalog) -> Result<()> {
        // The temporary file has a fixed name, which another writer may be using by now.
        self.confirm()?;
        let CatalogFile { path, name } = self.file;
        let failed = |cause| Error::io("write", Path::new(name), &cause);
        let [_, temporary] = self.file.companion_names();
        let replacement = Replacement::named(path, &temporary).map_err(failed)?;
        let size = write_catalog(catalog, replacement.file()).map_err(failed)?;
        // A catalog past the limit could never be read again.
        if size > MAX_CATALOG_BYTES {
            return Err(too_large(&format!("with this change, {name}")));
        }
        self.confirm()?;
        replacement.commit_durably().map_err(failed)
    }

    /// Fails if saving would undo what git or another writer did in the meantime.
    fn confirm(&mut self) -> Result<()> {
        self.beside.renew()?;
        if self.file.version() == self.version {
            return Ok(());
        }
        Err(Code::Conflict.error(
            format!("something else changed {} meanwhile", self.file.name),
            "Nothing was written. Run the command again.",
        ))
    }
}

/// Returns the number of bytes written.
fn write_catalog(catalog: &Catalog, file: &File) -> std::io::Result<u64> {
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
    catalog.write_to(&mut writer)?;
    writer.flush()?;
    Ok(file.metadata()?.len())
}
