//! Explains a failing file anchor by the commit that changed its text, and a diff of that text.

use std::collections::HashMap;
use std::ops::Range;

use super::FileRecord;
use crate::anchor::covers::extent;
use crate::anchor::explain::{DiffLine, Explainer, Explanation, diff_lines, read_file};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::{Item, Status};
use crate::anchor::locate::{Location, locate};
use crate::anchor::objection::Objection;
use crate::anchor::reason::Reason;
use crate::anchor::text::Text;
use crate::catalog::{Lines, Place};
use crate::repo::{Form, ObjectId, Repo, Snapshot};
use crate::syntax::{Cover, Setting};

impl FileRecord<'_> {
    pub fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        let repo = explainer.repo;
        let now = item.place();
        let mut paths = vec![self.anchor.path.as_str()];
        if let Some(now) = &now {
            paths.push(&now.path);
        }
        let mut text = PinnedText {
            repo,
            print: self.print.clone().or_else(|| self.print_at_pin(explainer)),
            range: self
                .anchor
                .lines()
                .and_then(|lines| lines.within(usize::MAX)),
            form: self.form(),
            paths,
            new_cover: match item.reason {
                Some(Reason::Objection(Objection::Covered { cover, .. })) => Some(cover),
                _ => None,
            },
            known: HashMap::new(),
        };
        let mut holds = |snapshot| match item.status {
            Status::Missing => Some(repo.entry(snapshot, &self.anchor.path).ok()?.is_some()),
            _ => text.is_in(snapshot),
        };
        let found = explainer.find_break(&self.anchored, &mut holds);

        let mut explanation = Explanation::default();
        if let Some(now) = &now {
            let last_good = found.as_ref().map(|found| found.last_good);
            explanation.diff = text.diff(last_good, explainer.target, now)?;
        }
        explanation.culprit = found.and_then(|found| found.culprit);
        Some(explanation)
    }

    fn print_at_pin(&self, explainer: &Explainer) -> Option<Fingerprint> {
        let pin = explainer.pinned_commit(&self.anchored)?;
        let (blob, data) = read_file(explainer.repo, pin.snapshot, &self.anchor.path, self.form())?;
        let Some(lines) = self.anchor.lines() else {
            return Some(Fingerprint::of_file(&data, blob));
        };
        let text = Text::new(&data).ok()?;
        let range = lines.within(text.len())?;
        Some(Fingerprint::of_lines(&text, range, blob))
    }
}

/// Finds an anchor's text in the versions of its file. `None` means that one could not be read.
struct PinnedText<'a> {
    repo: &'a Repo,
    print: Option<Fingerprint>,
    /// Absent for a whole file.
    range: Option<Range<usize>>,
    form: Form,
    /// Where the file was, and where it is.
    paths: Vec<&'a str>,
    /// Under this, the text does not count as being there.
    new_cover: Option<Cover>,
    known: HashMap<ObjectId, Option<Range<usize>>>,
}

impl PinnedText<'_> {
    fn blobs_in(&self, snapshot: Snapshot) -> Vec<ObjectId> {
        let blob = |path: &&str| self.repo.file(snapshot, path).ok().flatten();
        self.paths.iter().filter_map(blob).collect()
    }

    fn is_in(&mut self, snapshot: Snapshot) -> Option<bool> {
        for blob in self.blobs_in(snapshot) {
            if self.find_in(blob)?.is_some() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The anchored lines in a blob, if it has them.
    fn find_in(&mut self, blob: ObjectId) -> Option<Option<Range<usize>>> {
        if let Some(found) = self.known.get(&blob) {
            return Some(found.clone());
        }
        let print = self.print.as_ref()?;
        let data = self.repo.read(blob, self.form).ok()?;
        let text = Text::new(&data).ok()?;
        let found = match self.range.clone() {
            None => print.is_of_file(&data).then(|| 0..text.len()),
            Some(range) => match locate(print, range, None, &text) {
                Location::Same(lines) if self.is_covered(&data, lines) => None,
                Location::Same(lines) => lines.within(text.len()),
                Location::Changed { .. } => None,
            },
        };
        self.known.insert(blob, found.clone());
        Some(found)
    }

    fn is_covered(&self, data: &[u8], lines: Lines) -> bool {
        let covers = || Setting::of(self.paths[0], data).covers_of(&extent(data, lines));
        self.new_cover
            .is_some_and(|cover| covers().contains(&cover))
    }

    /// From the pinned text to what is at `now`. Empty if git no longer has that text.
    fn diff(
        &mut self,
        last_good: Option<Snapshot>,
        target: Snapshot,
        now: &Place,
    ) -> Option<Vec<DiffLine>> {
        let (_, new) = read_file(self.repo, target, &now.path, self.form)?;
        let new = Text::new(&new).ok()?;
        let after = match (&self.range, now.lines) {
            (None, _) => 0..new.len(),
            (Some(_), Some(lines)) => lines.within(new.len()).unwrap_or_default(),
            (Some(_), None) => 0..0,
        };
        let Some((old, before)) = self.old_version(last_good) else {
            return Some(Vec::new());
        };
        let old = Text::new(&old).ok()?;
        Some(diff_lines(&old.lines[before], &new.lines[after]))
    }

    /// A version of the file that has the text, and where in it.
    fn old_version(&mut self, last_good: Option<Snapshot>) -> Option<(Vec<u8>, Range<usize>)> {
        let seen = self.repo.parse_id(&self.print.as_ref()?.blob);
        let mut versions = Vec::from_iter(seen);
        if let Some(snapshot) = last_good {
            versions.extend(self.blobs_in(snapshot));
        }
        for blob in versions {
            if let Some(Some(range)) = self.find_in(blob)
                && let Ok(data) = self.repo.read(blob, self.form)
            {
                return Some((data, range));
            }
        }
        None
    }
}
