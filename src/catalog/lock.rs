//! Keeping writers of the catalog apart.
//!
//! claims-mcp locks a file beside the catalog, so we do too. But `git clean` removes that file
//! even while it is held, and the next writer then locks a new one. So a lock in the git directory
//! comes first, and a writer makes sure of the other one again before it saves.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Code, Error, Result};

/// A lock on a file. The system releases it even if the process is killed.
pub(super) struct FileLock {
    path: PathBuf,
    held: Handle,
}

impl FileLock {
    /// Waits for whoever has it.
    pub fn take(path: &Path) -> Result<Self> {
        // A committed link could point at any file of the user's.
        if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Code::Refused.error(
                format!("the lock {} is not a plain file", path.display()),
                "Remove it, also from git if it is committed.",
            ));
        }
        let held = open_and_lock(path).map_err(|cause| Error::io("lock", path, &cause))?;
        Ok(Self {
            path: path.to_owned(),
            held,
        })
    }

    /// Takes the lock again if its file was removed in the meantime.
    pub fn renew(&mut self) -> Result<()> {
        while !Handle::from_path(&self.path).is_ok_and(|now| now == self.held) {
            *self = Self::take(&self.path)?;
        }
        Ok(())
    }
}

fn open_and_lock(path: &Path) -> io::Result<Handle> {
    let file = File::options()
        .create(true)
        .read(true)
        .write(true)
        .truncate(false)
        .open(path)?;
    file.lock()?;
    Handle::from_file(file)
}

/// The lock for a catalog in a folder that `git clean` leaves alone.
///
/// `None` where that folder cannot be written to, as in the sandboxes of some coding agents.
pub(super) fn lasting_lock(folder: &Path, catalog: &Path) -> Result<Option<FileLock>> {
    let name = crc32fast::hash(catalog.as_os_str().as_encoded_bytes());
    let path = folder.join(format!("lock-{name:08x}"));
    match fs::create_dir_all(folder).and_then(|()| open_and_lock(&path)) {
        Ok(held) => Ok(Some(FileLock { path, held })),
        Err(cause) if is_read_only(&cause) => Ok(None),
        Err(cause) => Err(Error::io("lock", &path, &cause)),
    }
}

fn is_read_only(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
    )
}
