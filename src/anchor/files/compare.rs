//! Compares an anchor's file with what was pinned, as far as that is the same for every kind.
//!
//! What was pinned is known from the commit, from the record's fingerprint, or from both, and then
//! they have to agree.

use super::{AtOwnPath, ChangedFile, FileRecord, Remains};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::reason::{Mismatch, Reason};
use crate::anchor::recheck::RecheckContext;
use crate::anchor::text::Text;
use crate::error::Result;
use crate::repo::{CacheKey, ObjectId, Repo, Snapshot};

/// Where git has the file as it was pinned.
#[derive(Clone, Copy, Hash)]
enum Origin {
    Commit(Snapshot),
    /// The commit is gone or never had this text, but the blob that was seen is stored.
    Blob(ObjectId),
    Nowhere,
}

struct OldFile {
    blob: ObjectId,
    data: Vec<u8>,
    is_from_commit: bool,
}

impl FileRecord<'_> {
    /// Calls `find` only if the file is there, may have changed, and no answer is cached.
    pub fn compare(
        &self,
        context: &RecheckContext,
        kind_key: Option<CacheKey>,
        find: impl FnOnce(&ChangedFile) -> Result<AtOwnPath>,
    ) -> Result<AtOwnPath> {
        let RecheckContext { repo, cache, .. } = context;
        let entry = repo.entry(context.target, &self.anchor.path)?;
        let now = entry.and_then(|entry| entry.blob());
        let origin = self.origin(context);
        let pinned = (&self.anchor.path, self.anchor.lines(), &self.print);
        let key = CacheKey::of(&("own path", pinned, kind_key, origin, now));
        if let Some(outcome) = cache.get(key) {
            return Ok(outcome);
        }

        let old = self.old_file(repo, origin);
        if matches!((&old, origin), (Ok(None), Origin::Commit(_))) {
            return Ok(self.misrecorded(Mismatch::NoSuchFile));
        }
        // A partial clone has the commit and not the file. It may get the file later.
        let is_final = old.is_ok();
        let outcome = self.compare_with(repo, old.unwrap_or(None).as_ref(), now, find)?;
        if is_final && !matches!(outcome, AtOwnPath::Fails(_)) {
            cache.put(key, &outcome);
        }
        Ok(outcome)
    }

    fn origin(&self, context: &RecheckContext) -> Origin {
        if !self.anchor.dirty
            && let Some(snapshot) = context.pinned_snapshot(&self.anchor.commit)
        {
            return Origin::Commit(snapshot);
        }
        if let Some(print) = &self.print
            && let Some(blob) = context.repo.parse_id(&print.blob)
            && context.repo.stores(blob)
        {
            return Origin::Blob(blob);
        }
        Origin::Nowhere
    }

    fn old_file(&self, repo: &Repo, origin: Origin) -> Result<Option<OldFile>> {
        let blob = match origin {
            Origin::Commit(snapshot) => repo.file(snapshot, &self.anchor.path)?,
            Origin::Blob(blob) => Some(blob),
            Origin::Nowhere => None,
        };
        let Some(blob) = blob else {
            return Ok(None);
        };
        Ok(Some(OldFile {
            blob,
            data: repo.read(blob, self.form())?,
            is_from_commit: matches!(origin, Origin::Commit(_)),
        }))
    }

    fn compare_with(
        &self,
        repo: &Repo,
        old: Option<&OldFile>,
        now: Option<ObjectId>,
        find: impl FnOnce(&ChangedFile) -> Result<AtOwnPath>,
    ) -> Result<AtOwnPath> {
        let old_text = match (old, self.anchor.lines()) {
            (Some(old), Some(_)) => Some(Text::new(&old.data)?),
            _ => None,
        };
        let old_print = old.and_then(|old| self.fingerprint_in(old, old_text.as_ref()));
        let mismatch = self.mismatch_with(old_print.as_ref());
        if let Some(mismatch) = mismatch
            && old.is_some_and(|old| old.is_from_commit)
        {
            return Ok(self.misrecorded(mismatch));
        }
        let Some(print) = self.print.as_ref().or(old_print.as_ref()) else {
            return Ok(AtOwnPath::Fails(self.why_unknown(now)));
        };
        let Some(now) = now else {
            return Ok(AtOwnPath::lost(print, Remains::NoFile));
        };
        let old_is_as_pinned = mismatch.is_none();
        if old_is_as_pinned && old.is_some_and(|old| old.blob == now) {
            return Ok(AtOwnPath::Holds(self.anchor.lines()));
        }
        find(&ChangedFile {
            print,
            old: old_text.as_ref().filter(|_| old_is_as_pinned),
            data: &repo.read(now, self.form())?,
        })
    }

    /// `None` if the file lacks the anchor's lines.
    fn fingerprint_in(&self, old: &OldFile, text: Option<&Text>) -> Option<Fingerprint> {
        let (Some(lines), Some(text)) = (self.anchor.lines(), text) else {
            return Some(Fingerprint::of_file(&old.data, old.blob));
        };
        let range = lines.within(text.len())?;
        Some(Fingerprint::of_lines(text, range, old.blob))
    }

    fn mismatch_with(&self, old_print: Option<&Fingerprint>) -> Option<Mismatch> {
        let Some(old_print) = old_print else {
            return Some(Mismatch::NoSuchLines);
        };
        (self.print.as_ref()?.sha256 != old_print.sha256).then_some(Mismatch::OtherLines)
    }

    /// What to say when neither git nor the record knows what was pinned.
    fn why_unknown(&self, now: Option<ObjectId>) -> Reason {
        if now.is_none() {
            Reason::FileGone
        } else if self.anchor.dirty {
            Reason::NeverCommitted
        } else {
            let commit = self.anchor.commit.clone();
            Reason::CommitMissing { commit }
        }
    }
}
