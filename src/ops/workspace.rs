//! A repository together with its catalog.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::catalog::{Catalog, CatalogFile, Lines, Place};
use crate::error::{Code, Error, Result};
use crate::ops::Notice;
use crate::repo::{ObjectId, Repo, Scope, Snapshot, Target, ensure_lines, literal_pattern};
use crate::text::{counted, shell_word};

pub(super) const DEFAULT_CATALOG: &str = "claims.json";

pub struct Workspace {
    pub repo: Repo,
    pub file: CatalogFile,
    /// The catalog's path from the root, unless it lies outside the repository.
    pub tracked_as: Option<String>,
    notices: Mutex<Vec<Notice>>,
}

impl Workspace {
    pub fn open(catalog: Option<&Path>) -> Result<Self> {
        let mut repo = Repo::discover()?;
        let root = repo.root().ok().map(Path::to_owned);
        let path = match (catalog, &root) {
            (None, Some(root)) => root.join(DEFAULT_CATALOG),
            (named, _) => {
                std::path::absolute(named.unwrap_or(Path::new(DEFAULT_CATALOG))).unwrap_or_default()
            }
        };
        // A write must reach the file behind a link, not replace the link.
        let real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let path: PathBuf = path
            .canonicalize()
            .ok()
            .or_else(real_folder)
            .unwrap_or(path);
        let tracked_as = match root {
            Some(_) => repo.path_from_root(&path).ok(),
            None => repo
                .path_from_root(catalog.unwrap_or(Path::new(DEFAULT_CATALOG)))
                .ok(),
        };
        if let Some(tracked) = &tracked_as {
            repo.hide(companions(tracked).into_iter().chain([tracked.clone()]));
        }
        let name = tracked_as.as_ref().map_or_else(
            || path.display().to_string(),
            |tracked| repo.path_from_here(tracked),
        );
        Ok(Self {
            repo,
            file: CatalogFile { path, name },
            tracked_as,
            notices: Mutex::default(),
        })
    }

    /// The hint for a path that was not found.
    pub fn path_hint(&self) -> &'static str {
        "Paths are relative to the current directory."
    }

    pub fn notify(&self, notice: impl Into<Notice>) {
        if let Ok(mut notices) = self.notices.lock() {
            notices.push(notice.into());
        }
    }

    pub fn warn(&self, text: impl Into<String>) {
        self.notify(Notice::Warning(text.into()));
    }

    pub fn hint(&self, text: impl Into<String>) {
        self.notify(Notice::Hint(text.into()));
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices
            .lock()
            .map(|mut notices| std::mem::take(&mut *notices))
            .unwrap_or_default()
    }

    pub fn tracked_path(&self) -> Result<&str> {
        let outside = || {
            Code::BadInput.error(
                format!("{} is outside the repository", self.file.name),
                "Use a catalog inside it.",
            )
        };
        self.tracked_as.as_deref().ok_or_else(outside)
    }

    pub fn catalog_blob(&self, snapshot: Snapshot) -> Result<Option<ObjectId>> {
        self.tracked_as
            .as_ref()
            .map_or(Ok(None), |path| self.repo.file(snapshot, path))
    }

    /// The catalog in a commit or the index. `label` names that snapshot in messages.
    pub fn catalog_in(&self, snapshot: Snapshot, label: &str) -> Result<Option<Catalog>> {
        let Some(blob) = self.catalog_blob(snapshot)? else {
            return Ok(None);
        };
        let name = format!("{label}:{}", self.tracked_path()?);
        Catalog::parse(
            &self.repo.blob(blob).map_err(|error| error.within(&name))?,
            &name,
        )
        .map(Some)
    }

    /// The catalog as it is, with its seals unchecked. A bare repository has it in `HEAD`.
    pub fn load(&self) -> Result<Catalog> {
        match self.file.read()? {
            Some(catalog) => Ok(catalog),
            None if self.repo.root().is_err() => Ok(self
                .catalog_in(self.repo.head_snapshot()?, "HEAD")?
                .unwrap_or_default()),
            None if self.is_committed()? => Err(self.vanished()),
            None => Ok(Catalog::default()),
        }
    }

    /// For a comparison with history, which reports a deleted catalog as the loss of every record.
    pub fn load_or_empty(&self) -> Result<Catalog> {
        if self.file.path.exists() || self.repo.root().is_err() {
            self.load()
        } else {
            Ok(Catalog::default())
        }
    }

    pub fn is_committed(&self) -> Result<bool> {
        Ok(self.catalog_blob(self.repo.head_snapshot()?)?.is_some())
    }

    /// Going on with an empty catalog would pass every check and give out old ids again.
    fn vanished(&self) -> Error {
        let name = &self.file.name;
        let restore = format!(
            "git restore --source=HEAD --ignore-skip-worktree-bits -- {}",
            shell_word(name)
        );
        Code::NotFound.error(
            format!("{name} is committed, but missing from the working tree"),
            format!("Get it back: {restore}"),
        )
    }

    /// The catalog for a command that only reads, with a warning if it cannot be trusted.
    pub fn read(&self) -> Result<Catalog> {
        Ok(self.vetted(self.load()?))
    }

    pub(super) fn vetted(&self, catalog: Catalog) -> Catalog {
        if let Some(problem) = first_problem(&catalog) {
            self.warn(format!("{problem}. Run `git claims verify`."));
        } else if catalog.claims.is_empty() {
            self.hint(format!(
                "{} has no claims yet. Record one: git claims add \"A sentence that could be false\"",
                self.file.name
            ));
        }
        catalog
    }

    pub fn load_verified(&self) -> Result<Catalog> {
        let catalog = self.load()?;
        if let Some(problem) = first_problem(&catalog) {
            let hint = "Run `git claims verify` to see what differs and how to mend it.";
            return Err(Code::BrokenSeal.error(
                format!("cannot write to {}: {problem}", self.file.name),
                hint,
            ));
        }
        Ok(catalog)
    }

    /// Changes a verified catalog and seals it again. If `change` fails, nothing is written.
    pub fn write<T>(&self, change: impl FnOnce(&mut Catalog) -> Result<T>) -> Result<(Catalog, T)> {
        self.replace(|| {
            let mut catalog = self.load_verified()?;
            let result = catalog.change(change)?;
            Ok((catalog, result))
        })
    }

    /// Saves the catalog that `make` returns, holding the lock from before it runs.
    pub fn replace<T>(&self, make: impl FnOnce() -> Result<(Catalog, T)>) -> Result<(Catalog, T)> {
        self.repo.root()?;
        if let Some(tracked) = &self.tracked_as
            && let Err(error) = ensure_lines(
                &self.repo.info_file("exclude"),
                &companions(tracked).map(|path| literal_pattern(&path)),
            )
        {
            self.warn(format!("The lock file may show in `git status`: {error}"));
        }
        let lock = self.file.lock()?;
        let (catalog, result) = make()?;
        lock.save(&catalog)?;
        Ok((catalog, result))
    }

    /// Writes a file that the user asked for, whole or not at all.
    pub fn write_output(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if path.canonicalize().is_ok_and(|real| real == self.file.path) {
            return Err(Code::Refused.error(
                format!("{} is the catalog", path.display()),
                "Name another file.",
            ));
        }
        let opening = |bytes: &[u8]| -> String {
            String::from_utf8_lossy(bytes)
                .chars()
                .filter(char::is_ascii_graphic)
                .take(12)
                .collect()
        };
        // `audit --html README.md` is an easy slip. Earlier output of the same kind starts the same way.
        if let Ok(inside) = self.repo.path_from_root(path)
            && let Some(blob) = self.repo.file(self.repo.head_snapshot()?, &inside)?
            && path.exists()
            && opening(&self.repo.blob(blob)?) != opening(bytes)
        {
            let message = format!("{} is a committed file of another kind", path.display());
            return Err(
                Code::Refused.error(message, "Name another file, or remove this one first.")
            );
        }
        let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
        let is_plain = path.symlink_metadata().map_or(true, |old| old.is_file());
        let written = if is_plain {
            std::fs::write(&temporary, bytes).and_then(|()| std::fs::rename(&temporary, path))
        } else {
            std::fs::write(path, bytes)
        };
        written.map_err(|cause| {
            let _ = std::fs::remove_file(&temporary);
            Error::io("write", path, &cause)
        })
    }

    /// Pathspecs as typed. Paths that the target has count as existing.
    pub fn scope(&self, typed: &[String], target: &Target) -> Result<Scope> {
        let known = if let Target::Revision(name) = target {
            Some(self.repo.resolve(name)?)
        } else {
            self.repo.head()?
        };
        self.repo.scope(typed, known.map(|commit| commit.snapshot))
    }

    /// Reads `PATH`, `PATH:A` or `PATH:A-B`. A path that exists is taken as it is.
    pub fn place(&self, typed: &str) -> Result<Place> {
        let lines = |text: &str| {
            let (start, end) = text.split_once('-').unwrap_or((text, text));
            Some(Lines {
                start: start.parse().ok()?,
                end: end.parse().ok()?,
            })
        };
        let split = typed
            .rsplit_once(':')
            .and_then(|(path, suffix)| Some((path, Some(lines(suffix)?))));
        let (path, lines) = split
            .filter(|_| Path::new(typed).symlink_metadata().is_err())
            .unwrap_or((typed, None));
        Ok(Place {
            path: self.repo.path_from_root(path)?,
            lines,
        })
    }

    /// A place as it is typed from the current directory.
    pub fn typed_here(&self, place: &Place) -> String {
        Place {
            path: self.repo.path_from_here(&place.path),
            lines: place.lines,
        }
        .to_string()
    }

    pub fn auditor(&self, named: Option<String>) -> Result<String> {
        named.or_else(|| self.repo.user()).ok_or_else(|| {
            Code::BadInput.error(
                "a verdict needs an auditor, and git has no user name",
                "Set one: git config user.name \"Your Name\"",
            )
        })
    }
}

fn companions(catalog: &str) -> [String; 2] {
    let (folder, name) = catalog.split_at(catalog.rfind('/').map_or(0, |slash| slash + 1));
    CatalogFile::companions(name).map(|name| format!("{folder}{name}"))
}

fn first_problem(catalog: &Catalog) -> Option<String> {
    match &catalog.problems()[..] {
        [] => None,
        [only] => Some(only.to_string()),
        [first, rest @ ..] => Some(format!(
            "{first} (and {})",
            counted(rest.len(), "more problem")
        )),
    }
}
