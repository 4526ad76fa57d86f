//! Our marked block in a hook script. The rest of the script is never touched.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::Repo;
use crate::atomic::Replacement;
use crate::error::{Error, Result};

#[derive(Debug, PartialEq)]
pub enum Installed {
    Now,
    Already,
    /// The hook belongs to another program, or is not a shell script.
    LeftAlone,
    /// Other repositories run it too, so it was left alone.
    Shared,
}

pub enum Removed {
    Now,
    Absent,
    /// Other repositories may rely on it, so it was left alone.
    Shared,
}

const FOLDER_KEY: &str = "core.hooksPath";
const NEW_SCRIPT: &str = "#!/bin/sh\n";
/// Programs that write hooks themselves, and would write over our block.
const MANAGERS: [&str; 3] = ["pre-commit.com", "lefthook", "husky"];

pub struct Hook {
    pub path: PathBuf,
    /// One line of shell. It also names the block, so that each catalog can have its own.
    pub command: String,
    /// Other repositories run it too, so it is never written.
    is_shared: bool,
}

impl Repo {
    pub fn hook(&self, name: &str, command: String) -> Hook {
        let folder = self
            .config_path(FOLDER_KEY)
            .unwrap_or_else(|| self.common_dir().join("hooks"));
        Hook {
            path: folder.join(name),
            command,
            is_shared: self.shares_hooks(),
        }
    }

    /// A setting for many repositories gives them all one folder, unless it leads into each.
    fn shares_hooks(&self) -> bool {
        let Some(folder) = self.config(FOLDER_KEY) else {
            return false;
        };
        let stays_inside = |step| matches!(step, Component::Normal(_) | Component::CurDir);
        // Git expands `~` and `%(prefix)` to places outside.
        let is_inside =
            !folder.starts_with(['~', '%']) && Path::new(&folder).components().all(stays_inside);
        !is_inside && !self.config_is_local(FOLDER_KEY)
    }
}

impl Hook {
    fn block(&self) -> String {
        format!(
            "# >>> git-claims\n{} || exit\n# <<< git-claims\n",
            self.command
        )
    }

    fn write(&self, script: &str) -> Result<()> {
        write_script(&self.path, script).map_err(|cause| Error::io("write", &self.path, &cause))
    }

    /// Empty if there is none.
    fn script(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap_or_default()
    }

    fn runs_command(&self) -> bool {
        let is_ours = |line: &str| line.trim_end_matches(" || exit") == self.command;
        self.script().lines().any(is_ours)
    }

    pub fn install(&self) -> Result<Installed> {
        if self.runs_command() {
            return Ok(Installed::Already);
        }
        if self.is_shared {
            return Ok(Installed::Shared);
        }
        let Ok(metadata) = gix::index::fs::Metadata::from_path_no_follow(&self.path) else {
            self.write(&format!("{NEW_SCRIPT}{}", self.block()))?;
            return Ok(Installed::Now);
        };
        let script = self.script();
        let (first_line, rest) = script.split_once('\n').unwrap_or_default();
        let is_disabled = cfg!(unix) && !metadata.is_executable();
        if metadata.is_symlink()
            || is_disabled
            || !names_a_shell(first_line)
            || self.is_managed(&script)
        {
            return Ok(Installed::LeftAlone);
        }
        // At the top, because a script may end in `exit` or `exec`.
        self.write(&format!("{first_line}\n{}{rest}", self.block()))?;
        Ok(Installed::Now)
    }

    fn is_managed(&self, script: &str) -> bool {
        MANAGERS.iter().any(|name| {
            script.contains(name) || self.path.iter().any(|part| *part == *format!(".{name}"))
        })
    }

    pub fn remove(&self) -> Result<Removed> {
        if self.is_shared && self.runs_command() {
            return Ok(Removed::Shared);
        }
        let script = self.script();
        let rest = script.replacen(&self.block(), "", 1);
        if rest == script {
            return Ok(Removed::Absent);
        }
        if rest == NEW_SCRIPT {
            std::fs::remove_file(&self.path)
                .map_err(|cause| Error::io("remove", &self.path, &cause))?;
        } else {
            self.write(&rest)?;
        }
        Ok(Removed::Now)
    }
}

fn names_a_shell(first_line: &str) -> bool {
    let is_shell = |word| ["sh", "bash", "dash", "zsh"].contains(&word);
    first_line.starts_with("#!") && first_line.split(['/', ' ']).any(is_shell)
}

/// A new script is executable, and an old one keeps its mode.
fn write_script(path: &Path, script: &str) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let replacement = Replacement::new(path)?;
    let mut file = replacement.file();
    file.write_all(script.as_bytes())?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    replacement.commit()
}
