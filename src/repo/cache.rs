//! Results kept between runs, under keys made from the content that they depend on.
//!
//! The file is a header, a list of entries and a checksum. It is replaced whole, so processes never
//! see half of each other's writes; at worst one loses another's additions.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::Repo;

/// The whole file is read by each run that uses it, which at this size takes about 10 ms.
const MAX_BYTES: usize = 16 << 20;

/// Names this very executable, so that results expire when the code that made them changes.
///
/// It is `None` if the executable cannot be found, and then nothing is cached.
static HEADER: LazyLock<Option<String>> = LazyLock::new(|| {
    let program = std::env::current_exe().ok()?.metadata().ok()?;
    let (version, size) = (env!("CARGO_PKG_VERSION"), program.len());
    let built = program.modified().ok()?;
    Some(format!("git-claims cache {version} {size} {built:?}\n"))
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CacheKey([u8; 16]);

impl CacheKey {
    pub fn of(content: &impl Hash) -> Self {
        let mut hasher = StrongHasher(Sha256::new());
        content.hash(&mut hasher);
        let digest = hasher.0.finalize();
        Self(*digest.first_chunk().expect("SHA-256 has 32 bytes"))
    }
}

/// Two keys that collided would give a wrong answer, so the usual 64 bits are too few.
struct StrongHasher(Sha256);

impl Hasher for StrongHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("hashing a value only writes")
    }
}

/// A value in the file that was read.
struct Stored {
    bytes: Range<usize>,
    /// This run has asked for it.
    is_used: AtomicBool,
}

/// The default keeps nothing.
#[derive(Default)]
pub struct Cache {
    path: Option<PathBuf>,
    file: Vec<u8>,
    stored: HashMap<CacheKey, Stored>,
    added: Mutex<HashMap<CacheKey, Vec<u8>>>,
}

impl Repo {
    /// From now on, no cache is read or written.
    pub fn bypass_caches(&self) {
        self.bypasses_caches.store(true, Ordering::Relaxed);
    }

    /// A cache that cannot be read is an empty one.
    pub fn cache(&self, name: &str) -> Cache {
        if self.bypasses_caches.load(Ordering::Relaxed) {
            return Cache::default();
        }
        let path = self.git().git_dir().join(format!("claims/{name}.cache"));
        let file = read_within_limit(&path).unwrap_or_default();
        Cache {
            path: Some(path),
            stored: entries(&file).unwrap_or_default(),
            file,
            added: Mutex::default(),
        }
    }
}

fn read_within_limit(path: &Path) -> Option<Vec<u8>> {
    if path.metadata().ok()?.len() > MAX_BYTES as u64 {
        return None;
    }
    std::fs::read(path).ok()
}

/// Each entry is a key, the length of its value, and the value.
fn entries(file: &[u8]) -> Option<HashMap<CacheKey, Stored>> {
    let (body, checksum) = file.split_last_chunk()?;
    let mut rest = body.strip_prefix(HEADER.as_ref()?.as_bytes())?;
    if crc32fast::hash(body).to_le_bytes() != *checksum {
        return None;
    }
    let mut entries = HashMap::new();
    while let Some((key, after_key)) = rest.split_first_chunk() {
        let (length, value) = after_key.split_first_chunk()?;
        rest = value.get(u32::from_le_bytes(*length) as usize..)?;
        let stored = Stored {
            bytes: body.len() - value.len()..body.len() - rest.len(),
            is_used: AtomicBool::new(false),
        };
        entries.insert(CacheKey(*key), stored);
    }
    Some(entries)
}

impl Cache {
    pub fn is_on(&self) -> bool {
        self.path.is_some()
    }

    pub fn get<T: DeserializeOwned>(&self, key: CacheKey) -> Option<T> {
        self.decode(key, |bytes| serde_json::from_slice(bytes).ok())
    }

    pub fn put(&self, key: CacheKey, value: &impl Serialize) {
        if self.is_on()
            && let Ok(bytes) = serde_json::to_vec(value)
        {
            self.add(key, bytes);
        }
    }

    /// For what [`Self::put_compact`] stored.
    pub fn get_compact<T: DeserializeOwned>(&self, key: CacheKey) -> Option<T> {
        self.decode(key, |bytes| postcard::from_bytes(bytes).ok())
    }

    /// Smaller and faster than JSON, but only for types that neither skip nor flatten a field.
    pub fn put_compact(&self, key: CacheKey, value: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(value) {
            self.add(key, bytes);
        }
    }

    fn decode<T>(&self, key: CacheKey, decode: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        if let Some(bytes) = self.added.lock().ok()?.get(&key) {
            return decode(bytes);
        }
        let stored = self.stored.get(&key)?;
        stored.is_used.store(true, Ordering::Relaxed);
        decode(&self.file[stored.bytes.clone()])
    }

    fn add(&self, key: CacheKey, bytes: Vec<u8>) {
        let Ok(mut added) = self.added.lock() else {
            return;
        };
        match self.stored.get(&key) {
            // With nothing added, the file need not be written again.
            Some(stored) if self.file[stored.bytes.clone()] == bytes => added.remove(&key),
            _ => added.insert(key, bytes),
        };
    }

    /// Writes the newest entries first, so that the size limit cuts off the longest unused.
    pub fn save(&mut self) -> Option<()> {
        let path = self.path.as_ref()?;
        let added = self
            .added
            .get_mut()
            .ok()
            .filter(|added| !added.is_empty())?;
        let mut kept: Vec<_> = self
            .stored
            .iter()
            .filter(|(key, _)| !added.contains_key(key))
            .collect();
        kept.sort_by_key(|(_, stored)| {
            (!stored.is_used.load(Ordering::Relaxed), stored.bytes.start)
        });

        let mut file = HEADER.as_ref()?.clone().into_bytes();
        for (key, value) in added.iter() {
            append_if_it_fits(&mut file, key, value);
        }
        for (key, stored) in kept {
            append_if_it_fits(&mut file, key, &self.file[stored.bytes.clone()]);
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        std::fs::create_dir_all(path.parent()?).ok()?;
        crate::atomic::write(path, &file).ok()
    }
}

fn append_if_it_fits(file: &mut Vec<u8>, key: &CacheKey, value: &[u8]) {
    let length = (value.len() as u32).to_le_bytes();
    let checksum_bytes = size_of::<u32>();
    if file.len() + key.0.len() + length.len() + value.len() + checksum_bytes <= MAX_BYTES {
        file.extend(key.0);
        file.extend(length);
        file.extend(value);
    }
}

impl Drop for Cache {
    /// A cache that cannot be written, as in a read-only clone, only makes the next run slower.
    fn drop(&mut self) {
        self.save();
    }
}
