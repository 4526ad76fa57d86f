//! The files that differ between two snapshots, and the words that each has lost and gained.

use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::documents::is_prose;
use super::words::code_words;
use crate::code::paths::extension_of;
use crate::code::{FileClass, is_binary, is_translation};
use crate::error::{Code, Result};
use crate::repo::{ObjectId, Repo, Scope, Snapshot};
use crate::syntax::MAX_SOURCE_BYTES;

/// Not worth unpacking only to learn that they are not text.
const BINARY_EXTENSIONS: [&str; 22] = [
    "png", "jpg", "jpeg", "gif", "webp", "ico", "mp3", "mp4", "mov", "wav", "zip", "gz", "jar",
    "so", "dll", "exe", "wasm", "bin", "ttf", "otf", "woff", "woff2",
];

pub struct Change {
    pub new: Snapshot,
    pub files: Vec<ChangedFile>,
}

/// Only source has text and words. A side that does not exist has none either.
pub struct ChangedFile {
    pub path: String,
    pub old_blob: Option<ObjectId>,
    pub new_blob: Option<ObjectId>,
    pub old_text: String,
    pub new_text: String,
    pub lost: FxHashSet<String>,
    pub gained: FxHashSet<String>,
}

impl Change {
    pub fn read(repo: &Repo, old: Snapshot, new: Snapshot) -> Result<Self> {
        let mut differing = Vec::new();
        repo.diff(old, new, &Scope::everything(), &mut |path, old, new| {
            differing.push((path.to_string(), old, new));
        })?;
        // A change that only adds files can have removed nothing.
        if differing.iter().all(|(_, old, _)| old.is_none()) {
            differing.clear();
        }
        let files = differing
            .into_par_iter()
            .map(|(path, old, new)| ChangedFile::read(repo, path, old, new))
            .collect::<Result<_>>()?;
        Ok(Self { new, files })
    }
}

impl ChangedFile {
    fn read(
        repo: &Repo,
        path: String,
        old_blob: Option<ObjectId>,
        new_blob: Option<ObjectId>,
    ) -> Result<Self> {
        let text = |blob| match blob {
            Some(blob) if is_source(&path) => read_text(repo, &path, blob),
            _ => Ok(String::new()),
        };
        let (old_text, new_text) = (text(old_blob)?, text(new_blob)?);
        let (mut lost, mut gained) = (FxHashSet::default(), FxHashSet::default());
        if old_text.len().max(new_text.len()) <= MAX_SOURCE_BYTES {
            let (old, new) = (code_words(&old_text), code_words(&new_text));
            lost.extend(old.difference(&new).map(|&word| word.to_owned()));
            gained.extend(new.difference(&old).map(|&word| word.to_owned()));
        }
        Ok(Self {
            path,
            old_blob,
            new_blob,
            old_text,
            new_text,
            lost,
            gained,
        })
    }

    pub fn is_product(&self) -> bool {
        FileClass::of(&self.path) == FileClass::Product
    }

    pub fn is_deleted(&self) -> bool {
        self.new_blob.is_none()
    }

    pub fn is_added(&self) -> bool {
        self.old_blob.is_none()
    }
}

/// Whether a name in this file is still in use.
///
/// Bundles, snapshots and translations lag behind, so they are out.
pub fn is_source(path: &str) -> bool {
    !matches!(
        FileClass::of(path),
        FileClass::Document | FileClass::Generated
    ) && !is_prose(path)
        && !is_translation(path)
        && !BINARY_EXTENSIONS.contains(&extension_of(path))
}

/// Empty if the file is not text, or is too large to be written by people.
pub fn read_text(repo: &Repo, path: &str, blob: ObjectId) -> Result<String> {
    let data = match repo.blob(blob) {
        Ok(data) => data,
        Err(error) if error.code == Code::Limit => return Ok(String::new()),
        Err(error) => return Err(error.within(path)),
    };
    let is_wide = encoding_rs::Encoding::for_bom(&data).is_some();
    if !is_wide && is_binary(&data) {
        return Ok(String::new());
    }
    Ok(String::from_utf8(data)
        .unwrap_or_else(|error| crate::text::decode(error.as_bytes()).into_owned()))
}
