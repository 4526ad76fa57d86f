//! Reading a git repository, through gix alone.

mod branches;
mod cache;
mod commits;
mod hooks;
mod index;
mod objects;
mod paths;
mod scope;
mod settings;
mod snapshot;
mod tree;
mod worktree;
mod writing;

use std::path::{Path, PathBuf};

pub use cache::{Cache, CacheKey};
pub use commits::Commit;
pub use gix::ObjectId;
pub use gix::bstr::{BStr, BString, ByteSlice};
pub use hooks::{Hook, Installed};
pub use scope::Scope;
pub use snapshot::{Snapshot, Target};
use thread_local::ThreadLocal;
pub use tree::{Entry, Kind};
pub use writing::{ensure_lines, literal_pattern, remove_line};

use crate::error::{Code, Error, Result};

pub struct Repo {
    shared: gix::ThreadSafeRepository,
    handles: ThreadLocal<gix::Repository>,
    memory: objects::Memory,
    /// Absent in a bare repository.
    root: Option<PathBuf>,
    /// The current directory, from the root.
    prefix: PathBuf,
    /// Paths that no search or comparison sees.
    hidden: Vec<BString>,
}

/// Words a failure inside gix, with its causes.
fn failed(action: impl std::fmt::Display, error: &dyn std::error::Error) -> Error {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let message = format!("cannot {action}: {}", crate::text::joined(causes, ": "));
    Code::Repository.error(
        message,
        "See whether `git status` and `git fsck` work here.",
    )
}

impl Repo {
    /// Opens the repository around the current directory, following git's environment variables.
    pub fn discover() -> Result<Self> {
        let here = std::env::current_dir().and_then(std::fs::canonicalize);
        let here =
            here.map_err(|cause| Error::io("read", Path::new("the current directory"), &cause))?;
        let limit = format!("gitoxide.objects.allocLimit={}", objects::MAX_BLOB_BYTES);
        // `git -c` passes its settings on in this variable, which gix does not read.
        let from_git = std::env::var("GIT_CONFIG_PARAMETERS")
            .ok()
            .and_then(|quoted| shlex::split(&quoted))
            .unwrap_or_default();
        let from_git = from_git.into_iter().map(|setting| {
            setting
                .strip_suffix('=')
                .map_or(setting.clone(), str::to_owned)
        });
        let options = |options: gix::open::Options, _| {
            options
                .cli_overrides(from_git)
                .config_overrides([limit.as_str(), "core.safecrlf=false"])
        };
        let shared = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
            &here,
            Default::default(),
            options,
        )
        .map_err(|error| {
            failed("open a git repository here", &error).with_hint(
                "Run this inside a repository, name one with -C, or make one with `git init`.",
            )
        })?;
        let root = shared
            .work_dir()
            .map(|root| root.canonicalize().unwrap_or_else(|_| root.to_owned()));
        let prefix = root
            .as_ref()
            .and_then(|root| here.strip_prefix(root).ok())
            .unwrap_or(Path::new(""))
            .to_owned();
        let repo = Self {
            shared,
            handles: ThreadLocal::new(),
            memory: Default::default(),
            root,
            prefix,
            hidden: Vec::new(),
        };
        if repo
            .config("extensions.refStorage")
            .is_some_and(|storage| storage == "reftable")
        {
            return Err(Code::Repository.error(
                "this repository keeps its refs in the reftable format, which git-claims cannot read",
                "Convert it with `git refs migrate --ref-format=files`, or work in a clone made with --ref-format=files.",
            ));
        }
        Ok(repo)
    }

    /// This thread's handle.
    fn git(&self) -> &gix::Repository {
        self.handles.get_or(|| {
            let mut handle = self.shared.to_thread_local();
            // Replace refs differ between clones, and a pinned commit must mean the same in all of them.
            handle.objects.ignore_replacements = true;
            handle
        })
    }

    pub fn hide(&mut self, paths: impl IntoIterator<Item = String>) {
        self.hidden.extend(paths.into_iter().map(BString::from));
    }

    pub fn hidden(&self) -> &[BString] {
        &self.hidden
    }

    pub fn is_hidden(&self, path: &[u8]) -> bool {
        self.hidden.iter().any(|hidden| hidden == path)
    }

    pub fn root(&self) -> Result<&Path> {
        self.root.as_deref().ok_or_else(|| {
            Code::Repository.error(
                "this repository has no working tree",
                "Work in a clone, or name a commit with --at.",
            )
        })
    }

    /// The git directory that all linked worktrees share.
    pub fn common_dir(&self) -> &Path {
        self.git().common_dir()
    }
}
