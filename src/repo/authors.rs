//! The names that an e-mail address has gone by in history.

use std::collections::{HashSet, VecDeque};

use super::{ByteSlice, Commit, Repo};

/// Reading this many takes a fraction of a second, and reaches anyone who commits now and then.
const MAX_COMMITS: usize = 20_000;

impl Repo {
    /// Whether a recent commit at or before `tip` has an author with this name and address.
    pub fn has_author(&self, tip: &Commit, name: &str, email: &str) -> bool {
        let mut pending = VecDeque::from([tip.id]);
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop_front()
            && seen.len() < MAX_COMMITS
        {
            let Ok(bytes) = self.stored(id, gix::objs::Kind::Commit) else {
                continue;
            };
            let Ok(commit) = gix::objs::CommitRef::from_bytes(&bytes, id.kind()) else {
                continue;
            };
            if let Ok(author) = commit.author()
                && author.name.trim() == name.as_bytes()
                && author.email.eq_ignore_ascii_case(email.as_bytes())
            {
                return true;
            }
            pending.extend(commit.parents().filter(|&parent| seen.insert(parent)));
        }
        false
    }
}
