//! The tests that a branch has added, changed, skipped or deleted.

use std::collections::HashSet;

use super::{Act, Branch, Concession};
use crate::anchor::excerpt;
use crate::audit::stems;
use crate::catalog::{Place, TEST};
use crate::code::paths::name_of;
use crate::code::{Outlines, is_named_like_a_test};
use crate::suite::Test;
use crate::syntax::DigestVersion;
use crate::text::identifiers;

/// How many of a test's words, in percent, a new one needs to stand in for it.
const RESEMBLANCE: usize = 70;

/// One version of a test.
struct Version {
    /// In full, as a link has it.
    name: String,
    own_name: String,
    place: Place,
    digest: String,
    /// Trimmed, without its name, and without those that have no word.
    lines: Vec<String>,
    is_skipped: bool,
}

impl Version {
    fn all_in(outlines: &Outlines, path: &str, data: &[u8]) -> Vec<Self> {
        // Finding the tests uses one copy up, and their digests need the other.
        let (Some(file), Some(again)) = (outlines.read(path, data), outlines.read(path, data))
        else {
            return Vec::new();
        };
        let tests = Test::all_of(path, again);
        let definitions: Vec<_> = tests.iter().map(|it| it.definition_in(&file)).collect();
        let digests = file.digests(&definitions, DigestVersion::LATEST);
        let version = |(test, digest): (&Test, String)| Self {
            name: test.to_string(),
            own_name: test.own_name().to_owned(),
            place: Place {
                path: path.to_owned(),
                lines: Some(test.lines()),
            },
            digest,
            lines: excerpt(data, Some(test.lines()))
                .map(|line| line.trim().replacen(test.own_name(), "", 1))
                .filter(|line| line.contains(char::is_alphanumeric))
                .collect(),
            is_skipped: test.skips_itself() || test.is_in_skipped_group(),
        };
        tests.iter().zip(digests).map(version).collect()
    }

    fn is_in_a_test_file(&self) -> bool {
        is_named_like_a_test(name_of(&self.place.path))
    }

    fn words(&self) -> HashSet<&str> {
        self.lines
            .iter()
            .flat_map(|line| identifiers(line))
            .collect()
    }

    /// Whether it has most of an older test's words or, in the same file, most of its name.
    fn resembles(&self, old: &Self) -> bool {
        let is_most = |shared: usize, all: usize| all > 0 && 100 * shared >= RESEMBLANCE * all;
        let (own, theirs) = (self.words(), old.words());
        let (name, old_name) = (stems(&self.own_name), stems(&old.own_name));
        is_most(own.intersection(&theirs).count(), theirs.len())
            || (self.place.path == old.place.path
                && is_most(
                    name.intersection(&old_name).count(),
                    old_name.len().max(name.len()),
                ))
    }

    /// Lines at its end cannot keep the earlier ones from failing.
    fn only_adds_to(&self, old: &Self) -> bool {
        self.digest == old.digest || self.lines.starts_with(&old.lines)
    }
}

impl Branch<'_> {
    pub fn test_concessions(&self) -> Vec<Concession> {
        let outlines = Outlines::new(&self.ws.repo);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for edit in self.edits.0.iter().filter(|it| it.class.is_own_code()) {
            old.extend(Version::all_in(&outlines, &edit.path, &edit.old));
            new.extend(Version::all_in(&outlines, &edit.path, &edit.new));
        }
        let links = self.catalog.active_claims().flat_map(|it| &it.evidence);
        let linked: HashSet<String> = links.filter_map(|item| item.ext.get(TEST)).collect();
        let old_names: HashSet<&String> = old.iter().map(|test| &test.name).collect();

        let mut found = Vec::new();
        for was in old.iter().filter(|test| !test.is_skipped) {
            let mut newcomers = new.iter().filter(|it| !old_names.contains(&it.name));
            // A runner finds most tests by the names of their files.
            let is_found = |it: &Version| it.is_in_a_test_file() || !was.is_in_a_test_file();
            let is_its_heir =
                |it: &&Version| is_found(it) && (it.own_name == was.own_name || it.resembles(was));
            let same = new.iter().find(|it| it.name == was.name);
            let (act, place) = match same.or_else(|| newcomers.find(is_its_heir)) {
                None => (Act::TestDeleted, &was.place),
                Some(is) if is.is_skipped => (Act::TestSkipped, &is.place),
                Some(is) if linked.contains(&was.name) && !is.only_adds_to(was) => {
                    (Act::TestRewritten, &is.place)
                }
                Some(_) => continue,
            };
            let name = was.name.clone();
            found.push(Concession::at(act, place.clone(), name, String::new()));
        }
        found
    }
}
