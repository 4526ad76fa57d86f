//! A repository together with its catalog: opening both, and reading and writing the catalog.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::catalog::{CLIENT, Catalog, CatalogFile};
use crate::error::{Code, Error, Result};
use crate::ops::location::real_path;
use crate::ops::notice::{CatalogNotice, Notice, Problems};
use crate::ops::place::{PathOrigin, TypedPaths};
use crate::repo::{Cache, ObjectId, Repo, Scope, Snapshot, Target, ensure_lines, literal_pattern};
use crate::text::shell_word;

pub(super) const DEFAULT_CATALOG: &str = "claims.json";
pub(super) const HOW_TO_MEND: &str =
    "Run `git claims verify` to see what differs and how to mend it.";

pub struct Workspace {
    pub repo: Repo,
    pub file: CatalogFile,
    /// The catalog's path from the root, unless it lies outside the repository.
    pub tracked_as: Option<String>,
    /// The path that the catalog was asked for by, which may lead through symbolic links.
    pub named_path: PathBuf,
    /// The same from the root. History has the catalog under this name, wherever it led then.
    named_as: Option<String>,
    pub(super) typed_paths: TypedPaths,
    notices: Mutex<Vec<Notice>>,
    /// `None` in a terminal.
    pub client: Option<Client>,
}

/// The MCP client that a call came from.
pub struct Client {
    pub name: String,
    pub has_cancelled: Box<dyn Fn() -> bool + Send + Sync>,
}

impl Workspace {
    /// Opens the repository around `directory`, which typed paths then start from.
    ///
    /// Without `catalog`, it is the usual one at the root.
    pub fn open(directory: &Path, origin: PathOrigin, catalog: Option<&Path>) -> Result<Self> {
        let mut repo = Repo::open(directory)?;
        let typed = catalog.unwrap_or(Path::new(DEFAULT_CATALOG));
        let start = match (catalog, repo.root()) {
            (None, Ok(root)) => root,
            _ => directory,
        };
        let named_path = start.join(typed);
        let path = real_path(&repo, &named_path)?;
        let [tracked_as, named_as] = match repo.root() {
            Ok(_) => [&path, &named_path].map(|path| repo.path_from_root(path).ok()),
            Err(_) => [typed; 2].map(|path| repo.path_from_root(path).ok()),
        };
        let name = match &tracked_as {
            Some(tracked) => {
                repo.hide(companions(tracked).into_iter().chain([tracked.clone()]));
                repo.path_from_here(tracked)
            }
            None => path.display().to_string(),
        };
        Ok(Self {
            repo,
            file: CatalogFile { path, name },
            tracked_as,
            named_path,
            named_as,
            typed_paths: TypedPaths {
                start: directory.to_owned(),
                origin,
            },
            notices: Mutex::default(),
            client: None,
        })
    }

    /// Keeps a notice for the front end to show after the result.
    pub fn notify(&self, notice: impl Into<Notice>) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.push(notice.into());
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut notices)
    }

    /// What the repository's folder is called, for the title of a page.
    pub fn project_name(&self) -> String {
        let folder = self.repo.root().unwrap_or(self.repo.common_dir());
        let name = folder.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The one who is named, or else git's user.
    pub fn auditor(&self, named: Option<String>) -> Result<String> {
        named.or_else(|| self.repo.user()).ok_or_else(|| {
            Code::BadInput.error(
                "a verdict needs an auditor, and git has no user name",
                "Set one: git config user.name \"Your Name\"",
            )
        })
    }

    /// The working tree, or in a bare repository `HEAD`.
    pub(super) fn present(&self) -> Result<Snapshot> {
        if self.is_bare() {
            return self.repo.head_snapshot();
        }
        self.repo
            .snapshot(&Target::WorkingTree, &Scope::everything())
    }

    pub(super) fn is_bare(&self) -> bool {
        self.repo.root().is_err()
    }

    pub(super) fn anchor_cache(&self) -> Cache {
        self.repo.cache("anchors")
    }

    pub fn tracked_path(&self) -> Result<&str> {
        self.tracked_as.as_deref().ok_or_else(|| {
            let message = format!("{} is outside the repository", self.file.name);
            Code::BadInput.error(message, "Use a catalog inside it.")
        })
    }

    pub fn catalog_blob(&self, snapshot: Snapshot) -> Result<Option<ObjectId>> {
        if self.tracked_as.is_none() {
            return Ok(None);
        }
        for path in self.named_as.iter().chain(&self.tracked_as) {
            if let Some(blob) = self.repo.file_behind_links(snapshot, path)? {
                return Ok(Some(blob));
            }
        }
        Ok(None)
    }

    pub(super) fn catalog_bytes(&self, snapshot: Snapshot) -> Result<Option<Vec<u8>>> {
        let blob = self.catalog_blob(snapshot)?;
        blob.map(|blob| self.repo.blob(blob)).transpose()
    }

    pub fn is_committed(&self) -> Result<bool> {
        Ok(self.catalog_blob(self.repo.head_snapshot()?)?.is_some())
    }

    /// The catalog in a commit or the index. `label` names that snapshot in messages.
    pub fn catalog_in(&self, snapshot: Snapshot, label: &str) -> Result<Option<Catalog>> {
        let Some(blob) = self.catalog_blob(snapshot)? else {
            return Ok(None);
        };
        let name = format!("{label}:{}", self.tracked_path()?);
        let bytes = self.repo.blob(blob).map_err(|error| error.within(&name))?;
        Catalog::parse(&bytes, &name).map(Some)
    }

    /// The catalog as it is, with its seals unchecked. A bare repository has it in `HEAD`.
    pub fn load(&self) -> Result<Catalog> {
        if let Some(catalog) = self.file.read()? {
            return Ok(catalog);
        }
        if self.is_bare() {
            let committed = self.catalog_in(self.repo.head_snapshot()?, "HEAD")?;
            return Ok(committed.unwrap_or_default());
        }
        // Going on with an empty catalog would pass every check and give out old ids again.
        if self.is_committed()? {
            return Err(vanished(&self.file.name));
        }
        Ok(Catalog::default())
    }

    /// For a comparison with history, which reports a deleted catalog as the loss of every record.
    pub fn load_or_empty(&self) -> Result<Catalog> {
        if self.file.path.exists() || self.is_bare() {
            self.load()
        } else {
            Ok(Catalog::default())
        }
    }

    /// The catalog for a command that only reads, with a warning if it cannot be trusted.
    pub fn read(&self) -> Result<Catalog> {
        Ok(self.vetted(self.load()?))
    }

    /// Gives notice if the catalog cannot be trusted, or is empty.
    pub(super) fn vetted(&self, catalog: Catalog) -> Catalog {
        if let Some(problems) = problems(&catalog) {
            self.notify(CatalogNotice::Untrusted(problems));
        } else if catalog.claims.is_empty() {
            self.notify(CatalogNotice::NoClaimsYet {
                catalog: self.file.name.clone(),
            });
        }
        catalog
    }

    /// The catalog for a command that writes, which must not give a bad record a good seal.
    pub fn load_verified(&self) -> Result<Catalog> {
        let catalog = self.load()?;
        if let Some(problems) = problems(&catalog) {
            let message = format!("cannot write to {}: {problems}", self.file.name);
            return Err(Code::BrokenSeal.error(message, HOW_TO_MEND));
        }
        Ok(catalog)
    }

    /// Changes a verified catalog and seals it again. If `change` fails, nothing is written.
    pub fn write<T>(&self, change: impl FnOnce(&mut Catalog) -> Result<T>) -> Result<(Catalog, T)> {
        self.replace(|| {
            let mut catalog = self.load_verified()?;
            let result = catalog.change(|catalog| match &self.client {
                Some(client) => client.change(catalog, change),
                None => change(catalog),
            })?;
            Ok((catalog, result))
        })
    }

    /// Saves the catalog that `make` returns, holding the lock from before it runs.
    pub fn replace<T>(&self, make: impl FnOnce() -> Result<(Catalog, T)>) -> Result<(Catalog, T)> {
        // Nothing is written in a bare repository.
        self.repo.root()?;
        self.have_git_ignore_companions();
        let lock = self.file.lock(&self.repo.common_dir().join("claims"))?;
        let (catalog, result) = make()?;
        lock.save(&catalog)?;
        Ok((catalog, result))
    }

    fn have_git_ignore_companions(&self) {
        let Some(tracked) = &self.tracked_as else {
            return;
        };
        let patterns = companions(tracked).map(|path| literal_pattern(&path));
        if let Err(error) = ensure_lines(&self.repo.info_file("exclude"), &patterns) {
            self.notify(CatalogNotice::LockNotIgnored(error));
        }
    }
}

impl Client {
    /// Puts the client's name on each verdict that the change adds.
    fn change<T>(
        &self,
        catalog: &mut Catalog,
        change: impl FnOnce(&mut Catalog) -> Result<T>,
    ) -> Result<T> {
        let counts: Vec<usize> = catalog.claims.iter().map(|it| it.verdicts.len()).collect();
        let result = change(catalog)?;
        for (position, claim) in catalog.claims.iter_mut().enumerate() {
            let known = counts.get(position).copied().unwrap_or(0);
            for verdict in claim.verdicts.iter_mut().skip(known) {
                verdict.ext.set(CLIENT, &self.name);
            }
        }
        self.check_is_waiting().map(|()| result)
    }

    pub fn check_is_waiting(&self) -> Result<()> {
        if (self.has_cancelled)() {
            return Err(Code::Refused.error("the call was cancelled", "Nothing was written."));
        }
        Ok(())
    }
}

/// The files that a write leaves beside the catalog, by their paths from the root.
fn companions(catalog: &str) -> [String; 2] {
    let name_start = catalog.rfind('/').map_or(0, |slash| slash + 1);
    let (folder, name) = catalog.split_at(name_start);
    CatalogFile::companions(name).map(|name| format!("{folder}{name}"))
}

fn vanished(name: &str) -> Error {
    Code::NotFound.error(
        format!("{name} is committed, but missing from the working tree"),
        format!(
            "Get it back: git restore --source=HEAD --ignore-skip-worktree-bits -- {}",
            shell_word(name)
        ),
    )
}

fn problems(catalog: &Catalog) -> Option<Problems> {
    let all = catalog.problems();
    let (&first, rest) = all.split_first()?;
    Some(Problems {
        first,
        more: rest.len(),
    })
}
