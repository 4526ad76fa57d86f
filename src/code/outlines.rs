//! Outlines, each read once for a blob and then kept in a cache.

use std::sync::OnceLock;

use super::paths::extension_of;
use crate::repo::{Cache, CacheKey, Repo};
use crate::syntax::{Language, Outline, Setting, SourceFile};

/// What it has read is written to the cache when it is dropped.
pub struct Outlines<'r> {
    repo: &'r Repo,
    /// Opened on first use, since most commands read no code.
    cache: OnceLock<Cache>,
    /// A cache of their own, since the hook needs these and no outlines.
    settings: OnceLock<Cache>,
}

impl<'r> Outlines<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self {
            repo,
            cache: OnceLock::new(),
            settings: OnceLock::new(),
        }
    }

    /// The parts of a file that lie in a comment, under a condition, and so on.
    pub fn setting(&self, path: &str, data: &[u8]) -> Setting {
        let cache = self.settings.get_or_init(|| self.repo.cache("settings"));
        let key = CacheKey::of(&(extension_of(path), data));
        cache.get_or_put(key, || Setting::of(path, data))
    }

    /// `None` if the file is in no language that is read.
    pub fn read<'d>(&self, path: &str, data: &'d [u8]) -> Option<SourceFile<'d>> {
        let language = Language::of_file(path, data)?;
        let cache = self.cache.get_or_init(|| self.repo.cache("outlines"));
        let key = CacheKey::of(&(language, data));
        let outline = cache.get_or_put(key, || Outline::read(language, data));
        Some(SourceFile {
            language,
            data,
            outline,
        })
    }
}
