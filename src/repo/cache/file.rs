//! A cache on disk: a header, and then one batch of entries for each run that added any.
//!
//! A batch is its count, an index, that index's checksum, and the values. Opening reads only the
//! indexes, and saving appends one batch, so a run pays for what it uses and not for what is kept.
//! Whatever fails its checksum is passed over, and costs no more than working it out again.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxBuildHasher;

use super::CacheKey;
use crate::atomic::Replacement;

/// Past any of these, the file is written afresh with at most half as much.
const MAX_BYTES: u64 = 128 << 20;
const MAX_ENTRIES: usize = 100_000;
const MAX_BATCHES: usize = 200;
/// A key, and the length and the checksum of its value.
const INDEX_ENTRY_BYTES: usize = 24;

/// Names this very executable, so that results expire when the code that made them changes.
///
/// It is `None` if the executable cannot be found, and then nothing is cached.
static HEADER: LazyLock<Option<String>> = LazyLock::new(|| {
    let program = std::env::current_exe().ok()?.metadata().ok()?;
    let (version, size) = (env!("CARGO_PKG_VERSION"), program.len());
    let built = program.modified().ok()?;
    Some(format!("git-claims cache {version} {size} {built:?}\n"))
});

pub(super) type Entry<'v> = (CacheKey, &'v [u8]);

pub(super) struct CacheFile {
    file: Mutex<File>,
    values: HashMap<CacheKey, Location, FxBuildHasher>,
    batches: usize,
    /// Where the last sound batch ends.
    end: u64,
    /// Something follows that, so another batch there would never be found.
    is_damaged: bool,
}

#[derive(Clone, Copy)]
struct Location {
    offset: u64,
    length: u32,
    checksum: u32,
}

impl CacheFile {
    /// `None` if there is none that this executable wrote.
    pub fn open(path: &Path) -> Option<Self> {
        let header = HEADER.as_ref()?.as_bytes();
        let file = File::open(path).ok()?;
        let length = file.metadata().ok()?.len();
        let mut cache = Self {
            file: Mutex::new(file),
            values: HashMap::default(),
            batches: 0,
            end: header.len() as u64,
            is_damaged: false,
        };
        if cache.bytes_at(0, header.len())? != header {
            return None;
        }
        while cache.end < length && !cache.is_damaged {
            cache.is_damaged = cache.read_batch(length).is_none();
        }
        Some(cache)
    }

    fn read_batch(&mut self, file_length: u64) -> Option<()> {
        let count = number(&self.bytes_at(self.end, size_of::<u32>())?) as usize;
        // The checksum does not cover the count, which decides how much is allocated.
        if count > MAX_ENTRIES {
            return None;
        }
        let index_start = self.end + size_of::<u32>() as u64;
        let length = count * INDEX_ENTRY_BYTES + size_of::<u32>();
        let bytes = self.bytes_at(index_start, length)?;
        let (index, checksum) = bytes.split_last_chunk::<4>()?;
        if index_checksum(index)? != number(checksum) {
            return None;
        }
        let mut offset = index_start + length as u64;
        self.values.reserve(count);
        for entry in index.chunks_exact(INDEX_ENTRY_BYTES) {
            let (key, rest) = entry.split_first_chunk()?;
            let location = Location {
                offset,
                length: number(rest),
                checksum: number(&rest[size_of::<u32>()..]),
            };
            offset += u64::from(location.length);
            self.values.insert(CacheKey(*key), location);
        }
        self.batches += 1;
        self.end = offset;
        (offset <= file_length).then_some(())
    }

    fn bytes_at(&self, offset: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        let mut file = self.file.lock().ok()?;
        file.seek(SeekFrom::Start(offset)).ok()?;
        file.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn get(&self, key: CacheKey) -> Option<Vec<u8>> {
        let location = self.values.get(&key)?;
        let bytes = self.bytes_at(location.offset, location.length as usize)?;
        (crc32fast::hash(&bytes) == location.checksum).then_some(bytes)
    }

    pub fn can_append(&self, entries: &[Entry]) -> bool {
        let bytes: usize = entries.iter().map(|(_, value)| value.len()).sum();
        !self.is_damaged
            && self.batches < MAX_BATCHES
            && self.values.len() + entries.len() <= MAX_ENTRIES
            && self.end + bytes as u64 <= MAX_BYTES
    }

    /// The entries that are worth keeping when it is written afresh, the newest first.
    pub fn newest(&self) -> Vec<(CacheKey, Vec<u8>)> {
        let mut located = Vec::from_iter(&self.values);
        located.sort_by_key(|(_, location)| std::cmp::Reverse(location.offset));
        let mut room = MAX_BYTES / 2;
        let mut kept = Vec::new();
        for (&key, location) in located.into_iter().take(MAX_ENTRIES / 2) {
            if let Some(left) = room.checked_sub(location.length.into()) {
                room = left;
                kept.extend(self.get(key).map(|value| (key, value)));
            }
        }
        kept
    }
}

/// In one write, so that the batches of two processes do not mingle.
pub(super) fn append(path: &Path, entries: &[Entry]) -> io::Result<()> {
    let mut batch = Vec::new();
    write_batch(&mut batch, entries)?;
    OpenOptions::new()
        .append(true)
        .open(path)?
        .write_all(&batch)
}

/// With as many of the entries as fit. The first are the newest.
pub(super) fn replace(path: &Path, mut entries: Vec<Entry>) -> io::Result<()> {
    let mut room = MAX_BYTES;
    entries.retain(|(_, value)| {
        let left = room.checked_sub(value.len() as u64);
        left.inspect(|&left| room = left).is_some()
    });
    entries.truncate(MAX_ENTRIES);
    entries.reverse();
    let replacement = Replacement::new(path)?;
    let mut out = BufWriter::new(replacement.file());
    out.write_all(HEADER.as_ref().ok_or(io::ErrorKind::NotFound)?.as_bytes())?;
    write_batch(&mut out, &entries)?;
    out.into_inner()?;
    replacement.commit()
}

fn write_batch(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    let mut index = Vec::with_capacity(entries.len() * INDEX_ENTRY_BYTES);
    for (key, value) in entries {
        index.extend(key.0);
        index.extend((value.len() as u32).to_le_bytes());
        index.extend(crc32fast::hash(value).to_le_bytes());
    }
    let checksum = index_checksum(&index).ok_or(io::ErrorKind::NotFound)?;
    out.write_all(&(entries.len() as u32).to_le_bytes())?;
    out.write_all(&index)?;
    out.write_all(&checksum.to_le_bytes())?;
    entries
        .iter()
        .try_for_each(|(_, value)| out.write_all(value))
}

/// It covers the header, since another executable may have replaced the file before an append.
fn index_checksum(index: &[u8]) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(HEADER.as_ref()?.as_bytes());
    hasher.update(index);
    Some(hasher.finalize())
}

fn number(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(*bytes.first_chunk().expect("the caller read four bytes"))
}

#[cfg(test)]
mod tests {
    use super::{CacheFile, CacheKey, MAX_BATCHES, append, replace};

    #[test]
    fn no_damage_gives_a_wrong_value() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cache");
        let (first, second) = (CacheKey::of(&1), CacheKey::of(&2));
        replace(&path, vec![(first, b"one")]).unwrap();
        append(&path, &[(second, b"two")]).unwrap();
        let sound = std::fs::read(&path).unwrap();
        let values = || {
            let cache = CacheFile::open(&path);
            [first, second].map(|key| cache.as_ref().and_then(|it| it.get(key)))
        };
        assert_eq!(values(), [Some(b"one".to_vec()), Some(b"two".to_vec())]);

        for position in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[position] ^= 0x41;
            for damaged in [&flipped[..], &sound[..position]] {
                std::fs::write(&path, damaged).unwrap();
                let [one, two] = values();
                assert!(one.is_none() || two.is_none(), "{position}");
                assert!(one.is_none_or(|it| it == b"one") && two.is_none_or(|it| it == b"two"));
            }
        }
    }

    #[test]
    fn the_latest_value_counts_and_batches_do_not_pile_up() {
        let folder = tempfile::tempdir().unwrap();
        let (path, key) = (folder.path().join("cache"), CacheKey::of(&1));
        replace(&path, vec![(key, b"old")]).unwrap();
        for _ in 1..MAX_BATCHES {
            assert!(CacheFile::open(&path).unwrap().can_append(&[]));
            append(&path, &[(key, b"new")]).unwrap();
        }
        let cache = CacheFile::open(&path).unwrap();
        assert!(!cache.can_append(&[]));
        assert!(cache.newest() == [(key, b"new".to_vec())]);
    }
}
