//! `safe.directory`: the config of a repository that someone else owns is not ours to obey.

use gix::config::section::is_trusted;

use super::Repo;
use crate::error::{Code, Result};
use crate::text::shell_word;

impl Repo {
    /// Fails if the setting comes from the config of a repository that git would refuse.
    ///
    /// Such a repository can still be read. Call this before running a program that a setting
    /// names, or believing what it says of keys.
    pub fn ensure_trusted(&self, key: &str) -> Result<()> {
        let config = self.git().config_snapshot();
        let config = config.plumbing();
        if config.string(key) == config.string_filter(key, is_trusted) {
            return Ok(());
        }
        let folder = self.root().unwrap_or_else(|_| self.common_dir());
        let folder = folder.to_string_lossy();
        Err(Code::Refused.error(
            format!("{key} is set by the repository at {folder}, which another user owns"),
            format!(
                "If you trust it: git config --global --add safe.directory {}",
                shell_word(&folder)
            ),
        ))
    }
}
