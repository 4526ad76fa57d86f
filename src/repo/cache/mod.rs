//! Results kept between runs, under keys made from the content that they depend on.
//!
//! Several processes can share a cache. At worst one loses another's additions.

mod file;

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use self::file::{CacheFile, Entry};
use super::Repo;
use crate::error::Result;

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

/// The default keeps nothing on disk.
#[derive(Default)]
pub struct Cache {
    path: Option<PathBuf>,
    file: Option<CacheFile>,
    added: Mutex<HashMap<CacheKey, Arc<[u8]>>>,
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
        Cache {
            file: CacheFile::open(&path),
            path: Some(path),
            added: Mutex::default(),
        }
    }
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

    /// The compact value under a key, which is worked out and kept if there is none.
    pub fn get_or_put<T>(&self, key: CacheKey, work: impl FnOnce() -> T) -> T
    where
        T: Serialize + DeserializeOwned,
    {
        self.get_compact(key).unwrap_or_else(|| {
            let value = work();
            self.put_compact(key, &value);
            value
        })
    }

    /// Likewise for work that can fail. A failure is not kept.
    pub fn remember<T>(&self, key: CacheKey, work: impl FnOnce() -> Result<T>) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        match self.get_compact(key) {
            Some(value) => Ok(value),
            None => work().inspect(|value| self.put_compact(key, value)),
        }
    }

    fn decode<T>(&self, key: CacheKey, decode: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let added = self.added.lock().ok()?.get(&key).cloned();
        match added {
            Some(bytes) => decode(&bytes),
            None => decode(&self.stored(key)?),
        }
    }

    fn stored(&self, key: CacheKey) -> Option<Vec<u8>> {
        self.file.as_ref()?.get(key)
    }

    fn add(&self, key: CacheKey, bytes: Vec<u8>) {
        let is_stored = self.stored(key).is_some_and(|stored| stored == bytes);
        let Ok(mut added) = self.added.lock() else {
            return;
        };
        // With nothing added, the file need not be written.
        match is_stored {
            true => added.remove(&key),
            false => added.insert(key, bytes.into()),
        };
    }

    fn save(&mut self) -> Option<()> {
        let path = self.path.as_ref()?;
        let added = self.added.get_mut().ok().filter(|it| !it.is_empty())?;
        let mut entries: Vec<Entry> = added.iter().map(|(key, it)| (*key, &it[..])).collect();
        if self.file.as_ref().is_some_and(|it| it.can_append(&entries)) {
            file::append(path, &entries).ok()?;
        } else {
            let mut kept = self.file.take().map(|it| it.newest()).unwrap_or_default();
            kept.retain(|(key, _)| !added.contains_key(key));
            entries.extend(kept.iter().map(|(key, value)| (*key, &value[..])));
            std::fs::create_dir_all(path.parent()?).ok()?;
            file::replace(path, entries).ok()?;
        }
        added.clear();
        Some(())
    }

    /// What is added from now on takes the place of all that the file has.
    pub fn forget_stored(&mut self) {
        self.file = None;
    }

    /// Saves what has been added so far, and goes on from the file as it is then.
    pub fn checkpoint(&mut self) {
        if self.save().is_some() {
            self.file = self.path.as_deref().and_then(CacheFile::open);
        }
    }
}

impl Drop for Cache {
    /// A cache that cannot be written, as in a read-only clone, only makes the next run slower.
    fn drop(&mut self) {
        self.save();
    }
}
