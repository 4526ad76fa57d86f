//! The test that a link leads to, after its anchor has been followed.

use crate::anchor::{Anchored, Item, SYMBOL};
use crate::catalog::Lines;
use crate::syntax::{Definition, DigestVersion, Outline};

pub struct Sought {
    pub file: String,
    /// The version of the link's digest.
    pub digest: DigestVersion,
    lines: Lines,
    /// As it was pinned.
    path: Vec<String>,
}

impl Sought {
    /// `None` if the test is gone.
    pub fn of(link: &Anchored, item: &Item) -> Option<Self> {
        let (symbol, place) = (link.ext.get(SYMBOL)?, item.place()?);
        Some(Self {
            file: place.path,
            digest: symbol.digest,
            lines: place.lines?,
            path: symbol.path,
        })
    }

    pub(super) fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Its definition in the outline of its file.
    pub fn find_in<'o>(&self, outline: &'o Outline) -> Option<&'o Definition> {
        let mut found: Vec<&Definition> = outline.definitions.iter().collect();
        found.retain(|other| other.lines == self.lines && other.name() == self.name());
        if found.len() > 1 {
            found.retain(|other| other.path == self.path);
        }
        (found.len() == 1).then(|| found[0])
    }
}
