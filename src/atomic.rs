//! Replaces a file whole or not at all, by writing a temporary file beside it and renaming that.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// Replaces the file with these bytes, or creates it. Nothing is synced to disk.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let replacement = Replacement::new(path)?;
    replacement.file().write_all(bytes)?;
    replacement.commit()
}

/// The next content of a file. Dropped before it is committed, it leaves no trace.
pub struct Replacement<'p> {
    path: &'p Path,
    temporary: NamedTempFile,
}

impl<'p> Replacement<'p> {
    /// Under a random name, so that several processes can write at once.
    pub fn new(path: &'p Path) -> io::Result<Self> {
        Self::create(path, &Builder::new())
    }

    /// Under a fixed name. The caller must hold a lock that keeps other writers out.
    pub fn named(path: &'p Path, temporary_name: &str) -> io::Result<Self> {
        // A leftover could be a link to somewhere else, so it is never opened.
        let _ = fs::remove_file(path.with_file_name(temporary_name));
        Self::create(path, Builder::new().prefix(temporary_name).rand_bytes(0))
    }

    fn create(path: &'p Path, names: &Builder) -> io::Result<Self> {
        // Left to itself, tempfile would make a file that only its owner can read.
        let temporary = names.make_in(folder_of(path), |path| File::create_new(path))?;
        Ok(Self { path, temporary })
    }

    /// Where the content goes.
    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Puts the content in place, with the permissions of the file that was there.
    pub fn commit(self) -> io::Result<()> {
        if let Ok(old) = fs::metadata(self.path) {
            self.file().set_permissions(old.permissions())?;
        }
        Ok(self.temporary.into_temp_path().persist(self.path)?)
    }

    /// Commits, and waits for the disk, so that a power cut leaves the old content or the new.
    pub fn commit_durably(self) -> io::Result<()> {
        let folder = folder_of(self.path);
        self.file().sync_all()?;
        self.commit()?;
        // The write has happened by now, and not every system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::{Replacement, write};

    #[test]
    fn an_abandoned_replacement_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, b"old").unwrap();

        let replacement = Replacement::new(&path).unwrap();
        replacement.file().write_all(b"new").unwrap();
        drop(replacement);

        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_gets_the_usual_mode_and_an_old_one_keeps_its_own() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let mode = |name: &str| folder.path().join(name).metadata().unwrap().permissions();
        let path = folder.path().join("ours");
        fs::write(folder.path().join("usual"), "").unwrap();
        write(&path, b"first").unwrap();
        assert_eq!(mode("ours"), mode("usual"));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        write(&path, b"second").unwrap();
        assert_eq!(mode("ours").mode() & 0o777, 0o640);
    }
}
