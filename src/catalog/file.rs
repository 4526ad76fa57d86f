//! The catalog on disk: reading it, and replacing it whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::Catalog;
use super::parse::{MAX_CATALOG_BYTES, too_large};
use crate::error::{Code, Error, Result};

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
    /// The names of the lock file and the temporary file beside a catalog. claims-mcp uses the same.
    pub fn companions(file_name: &str) -> [String; 2] {
        [format!(".{file_name}.lock"), format!(".{file_name}.tmp")]
    }

    fn companion_paths(&self) -> [PathBuf; 2] {
        let file_name = self.path.file_name().unwrap_or_default().to_string_lossy();
        Self::companions(&file_name).map(|name| self.path.with_file_name(name))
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
        let [path, _] = self.companion_paths();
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
        let [_, temporary] = self.file.companion_paths();
        replace(&self.file.path, &temporary, catalog).map_err(|cause| {
            let _ = fs::remove_file(&temporary);
            match cause.kind() {
                ErrorKind::InvalidData => {
                    too_large(&format!("with this change, {}", self.file.name))
                }
                _ => Error::io("write", Path::new(&self.file.name), &cause),
            }
        })
    }
}

fn replace(path: &Path, temporary: &Path, catalog: &Catalog) -> io::Result<()> {
    // A leftover could be a link to somewhere else, so it is never opened.
    let _ = fs::remove_file(temporary);
    let mut writer = io::BufWriter::with_capacity(1 << 18, File::create_new(temporary)?);
    catalog.write_to(&mut writer)?;
    let file = writer
        .into_inner()
        .map_err(io::IntoInnerError::into_error)?;
    if file.metadata()?.len() > MAX_CATALOG_BYTES {
        return Err(ErrorKind::InvalidData.into());
    }
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    drop(file);
    fs::rename(temporary, path)?;
    // The write has happened by now, and not every system can sync a folder.
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}
