//! Following the symbolic links of a snapshot, as a checkout of it would.

use super::{ByteSlice, Entry, Kind, ObjectId, Repo, Snapshot};
use crate::error::Result;

/// Linux gives up after as many, which is what ends a ring of links.
const MAX_LINKS: usize = 40;

impl Repo {
    /// The blob of the regular file that a path leads to.
    pub fn file_behind_links(&self, snapshot: Snapshot, path: &str) -> Result<Option<ObjectId>> {
        let entry = self.entry_behind_links(snapshot, path)?;
        Ok(entry.and_then(Entry::blob))
    }

    /// What a path leads to. A link out of the snapshot leads to nothing.
    pub fn entry_behind_links(&self, snapshot: Snapshot, path: &str) -> Result<Option<Entry>> {
        let root = Entry::of_folder(snapshot.0);
        let mut entered: Vec<Entry> = Vec::new();
        let mut pending = names_last_first(path.as_bytes());
        let mut links = 0;
        while let Some(name) = pending.pop() {
            if name == b".." {
                if entered.pop().is_none() {
                    return Ok(None);
                }
                continue;
            }
            let Some(folder) = entered.last().unwrap_or(&root).folder() else {
                return Ok(None);
            };
            let Some(entry) = self.tree(folder)?.get(&name) else {
                return Ok(None);
            };
            if entry.kind != Kind::Symlink {
                entered.push(entry);
                continue;
            }
            let target = self.blob(entry.id)?;
            links += 1;
            if links > MAX_LINKS || target.starts_with(b"/") {
                return Ok(None);
            }
            pending.extend(names_last_first(&target));
        }
        Ok(Some(entered.pop().unwrap_or(root)))
    }
}

fn names_last_first(path: &[u8]) -> Vec<Vec<u8>> {
    let names = path.rsplit_str("/");
    let names = names.filter(|name| !matches!(*name, b"" | b"."));
    names.map(Vec::from).collect()
}
