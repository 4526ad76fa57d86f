//! A document's path, in the parts by which layouts recognise it.

use std::ops::Range;

/// It is held in lower case, since `README.md` and `Docs/` are spelled every way.
pub struct DocumentPath(String);

impl DocumentPath {
    pub fn new(path: &str) -> Self {
        Self(path.to_lowercase())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// With its final slash, or empty at the root.
    pub fn folder(&self) -> &str {
        &self.0[..self.0.rfind('/').map_or(0, |slash| slash + 1)]
    }

    pub fn name(&self) -> &str {
        &self.0[self.folder().len()..]
    }

    pub fn stem(&self) -> &str {
        let name = self.name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        let name = self.name();
        name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// Where a folder, written with its final slash, first occurs at any depth.
    pub fn find_folder(&self, folder: &str) -> Option<Range<usize>> {
        let (start, _) = self
            .0
            .match_indices(folder)
            .find(|&(start, _)| start == 0 || self.0[..start].ends_with('/'))?;
        Some(start..start + folder.len())
    }

    pub fn is_within(&self, folder: &str) -> bool {
        self.find_folder(folder).is_some()
    }
}
