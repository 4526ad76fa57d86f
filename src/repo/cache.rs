//! Results kept between runs, under keys made from the content that they depend on.
//!
//! The file is a list of entries and a checksum. It is replaced whole, so processes never see half
//! of each other's writes; at worst one loses another's additions.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::Repo;

const MAX_BYTES: usize = 16 << 20;
/// Raise the last number whenever a change alters a cached result.
const HEADER: &[u8] = concat!("git-claims cache ", env!("CARGO_PKG_VERSION"), " 2\n").as_bytes();

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CacheKey([u8; 16]);

impl CacheKey {
    pub fn of(content: &impl Hash) -> Self {
        struct Strong(Sha256);
        impl Hasher for Strong {
            fn write(&mut self, bytes: &[u8]) {
                self.0.update(bytes);
            }
            fn finish(&self) -> u64 {
                unreachable!("hashing a value only writes")
            }
        }
        let mut hasher = Strong(Sha256::new());
        content.hash(&mut hasher);
        Self(
            *hasher
                .0
                .finalize()
                .first_chunk()
                .expect("SHA-256 has 32 bytes"),
        )
    }
}

/// The default keeps nothing.
#[derive(Default)]
pub struct Cache {
    path: Option<PathBuf>,
    file: Vec<u8>,
    /// Where each value lies in the file, and whether this run has asked for it.
    stored: HashMap<CacheKey, (Range<usize>, AtomicBool)>,
    added: Mutex<HashMap<CacheKey, Vec<u8>>>,
}

impl Repo {
    /// A cache that cannot be read is an empty one.
    pub fn cache(&self, name: &str) -> Cache {
        let path = self
            .git()
            .git_dir()
            .join("claims")
            .join(format!("{name}.cache"));
        let fits =
            std::fs::metadata(&path).is_ok_and(|metadata| metadata.len() <= MAX_BYTES as u64);
        let file = fits
            .then(|| std::fs::read(&path).ok())
            .flatten()
            .unwrap_or_default();
        Cache {
            path: Some(path),
            stored: entries(&file).unwrap_or_default(),
            file,
            added: Mutex::default(),
        }
    }
}

fn entries(file: &[u8]) -> Option<HashMap<CacheKey, (Range<usize>, AtomicBool)>> {
    let (body, checksum) = file.split_last_chunk()?;
    let mut rest = body
        .strip_prefix(HEADER)
        .filter(|_| crc32fast::hash(body).to_le_bytes() == *checksum)?;
    let mut entries = HashMap::new();
    while let Some((key, after_key)) = rest.split_first_chunk() {
        let (length, value) = after_key.split_first_chunk()?;
        rest = value.get(u32::from_le_bytes(*length) as usize..)?;
        entries.insert(
            CacheKey(*key),
            (
                body.len() - value.len()..body.len() - rest.len(),
                AtomicBool::new(false),
            ),
        );
    }
    Some(entries)
}

impl Cache {
    pub fn is_on(&self) -> bool {
        self.path.is_some()
    }

    pub fn get<T: DeserializeOwned>(&self, key: CacheKey) -> Option<T> {
        if let Some(value) = self.added.lock().ok()?.get(&key) {
            return serde_json::from_slice(value).ok();
        }
        let (range, used) = self.stored.get(&key)?;
        used.store(true, Ordering::Relaxed);
        serde_json::from_slice(&self.file[range.clone()]).ok()
    }

    pub fn put(&self, key: CacheKey, value: &impl Serialize) {
        if self.is_on()
            && let Ok(value) = serde_json::to_vec(value)
            && let Ok(mut added) = self.added.lock()
        {
            match self.stored.get(&key) {
                Some((range, _)) if self.file[range.clone()] == value => added.remove(&key),
                _ => added.insert(key, value),
            };
        }
    }

    /// Writes the newest entries first, so that the size limit cuts off the longest unused.
    pub fn save(&mut self) -> Option<()> {
        let (path, added) = (
            self.path.as_ref()?,
            self.added
                .get_mut()
                .ok()
                .filter(|added| !added.is_empty())?,
        );
        let mut kept: Vec<_> = self
            .stored
            .iter()
            .filter(|(key, _)| !added.contains_key(key))
            .collect();
        kept.sort_by_key(|(_, (range, used))| (!used.load(Ordering::Relaxed), range.start));
        let kept = kept
            .into_iter()
            .map(|(key, (range, _))| (key, &self.file[range.clone()]));
        let mut bytes = HEADER.to_vec();
        for (key, value) in added
            .iter()
            .map(|(key, value)| (key, value.as_slice()))
            .chain(kept)
        {
            let entry = [&key.0[..], &(value.len() as u32).to_le_bytes(), value];
            if bytes.len() + entry.iter().map(|part| part.len()).sum::<usize>() + size_of::<u32>()
                <= MAX_BYTES
            {
                entry.iter().for_each(|part| bytes.extend_from_slice(part));
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        std::fs::create_dir_all(path.parent()?).ok()?;
        let mut temporary = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        temporary.write_all(&bytes).ok()?;
        temporary.persist(path).ok().map(drop)
    }
}

impl Drop for Cache {
    /// A cache that cannot be written, as in a read-only clone, only makes the next run slower.
    fn drop(&mut self) {
        self.save();
    }
}
