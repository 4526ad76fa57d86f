//! From paths as typed, relative to the current directory, to paths from the root, and back.

use std::path::Component;

use super::*;

impl Repo {
    /// The root itself is `.`.
    pub fn path_from_root(&self, typed: impl AsRef<Path>) -> Result<String> {
        let typed = typed.as_ref();
        if typed.as_os_str().is_empty() {
            return Err(Code::BadInput.error(
                "an empty string is not a path",
                "Use . for the current directory.",
            ));
        }
        let outside = || {
            let message = format!("{} is outside the repository", typed.display());
            Code::BadInput.error(
                message,
                "Name a path inside it. For anything else, use `attach --locator`.",
            )
        };
        let relative = if typed.is_absolute() {
            // The way into the repository may lead through links, as /tmp does on macOS.
            let root = self.root()?;
            let entrance = typed
                .ancestors()
                .filter(|folder| folder.canonicalize().is_ok_and(|real| real == root))
                .last();
            entrance
                .and_then(|entrance| typed.strip_prefix(entrance).ok())
                .ok_or_else(outside)?
                .to_owned()
        } else {
            self.prefix.join(typed)
        };
        let mut names = Vec::new();
        for component in relative.components() {
            match component {
                Component::Normal(name) => names.push(name.to_str().ok_or_else(|| {
                    let message = format!(
                        "the name {} is not UTF-8, so the catalog cannot hold it",
                        typed.display()
                    );
                    Code::BadInput.error(message, "Rename it, or name a folder above it.")
                })?),
                Component::CurDir => {}
                Component::ParentDir if names.pop().is_some() => {}
                _ => return Err(outside()),
            }
        }
        Ok(if names.is_empty() {
            ".".into()
        } else {
            names.join("/")
        })
    }

    /// The way to type a path from the current directory.
    pub fn path_from_here(&self, path: &str) -> String {
        let mut theirs = path.split('/').filter(|name| *name != ".").peekable();
        let ours = self
            .prefix
            .iter()
            .skip_while(|ours| theirs.next_if(|theirs| ours == theirs).is_some());
        let climb = vec![".."; ours.count()];
        let typed = crate::text::joined(climb.into_iter().chain(theirs), "/");
        if typed.is_empty() { ".".into() } else { typed }
    }
}
