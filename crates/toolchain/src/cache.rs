//! The folder of compiled kernels.
//!
//! An entry is the code followed by a seal: a hash of the code and of its key. The seal is written
//! as a PTX comment, and the ELF loader ignores trailing bytes, so an entry loads as it lies.
//! Entries are spread over sixteen shards, each bounded alone, so that a write scans few files.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::geteuid;
use tempfile::NamedTempFile;

const SHARDS: u64 = 16;
const PRIVATE: u32 = 0o700;
/// An entry's modification time stands for its last use, to this precision.
const USE_PRECISION: Duration = Duration::from_secs(60);

/// Names one entry.
pub struct Key {
    pub hash: blake3::Hash,
    pub extension: &'static str,
}

impl Key {
    const SEAL_BYTES: usize = "\n// \n".len() + 2 * blake3::OUT_LEN;

    fn seal(&self, code: &[u8]) -> String {
        format!("\n// {}\n", blake3::keyed_hash(self.hash.as_bytes(), code))
    }
}

pub struct Cache {
    folder: PathBuf,
    limit_bytes: u64,
}

impl Cache {
    /// Opens or creates a cache, unless another user could change it or code cannot run from it.
    pub fn open(folder: PathBuf, limit_bytes: u64) -> Option<Self> {
        create_private(&folder).ok()?;
        let (link, target) = (fs::symlink_metadata(&folder).ok()?, fs::metadata(&folder).ok()?);
        let user = geteuid().as_raw();
        let runs_code = !statvfs(&folder).ok()?.f_flag.contains(StatVfsMountFlags::NOEXEC);
        if link.uid() != user || target.uid() != user || !runs_code {
            return None;
        }
        // Whatever others may have put in a folder that they could write to cannot be trusted.
        if target.mode() & 0o002 != 0 {
            return None;
        }
        if target.mode() & 0o077 != 0 {
            fs::set_permissions(&folder, Permissions::from_mode(PRIVATE)).ok()?;
        }
        Some(Self { folder, limit_bytes })
    }

    /// The entry's path, if it is there and whole.
    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let path = self.path(key);
        let mut file = File::open(&path).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (code, seal) = bytes.split_at(bytes.len().checked_sub(Key::SEAL_BYTES)?);
        if seal != key.seal(code).as_bytes() {
            return None;
        }
        if !is_recent(file.metadata().ok()?.modified().ok()?) {
            // A read-only cache still serves.
            file.set_modified(SystemTime::now()).ok();
        }
        Some(path)
    }

    /// Adds or replaces an entry, which appears whole or not at all.
    pub fn store(&self, key: &Key, code: &[u8]) -> io::Result<PathBuf> {
        let path = self.path(key);
        let shard = path.parent().expect("an entry lies in a shard");
        create_private(shard)?;
        trim(shard, (self.limit_bytes / SHARDS).saturating_sub(code.len() as u64))?;
        let mut file = NamedTempFile::new_in(shard)?;
        file.write_all(code)?;
        file.write_all(key.seal(code).as_bytes())?;
        file.persist(&path)?;
        Ok(path)
    }

    fn path(&self, key: &Key) -> PathBuf {
        let hex = key.hash.to_hex();
        self.folder.join(format!("{}/{}.{}", &hex[..1], &hex[1..40], key.extension))
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(PRIVATE).create(folder)
}

fn is_recent(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age < USE_PRECISION)
}

/// Removes the least recently used files, leftovers of killed writers among them, until the rest
/// fit. A file just used or written stays, since some process may be about to load it.
fn trim(shard: &Path, limit_bytes: u64) -> io::Result<()> {
    let mut files: Vec<_> = fs::read_dir(shard)?
        .filter_map(|entry| {
            let entry = entry.ok()?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        })
        .collect();
    files.sort_unstable();
    let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
    for (used, size, path) in files {
        if total > limit_bytes && !is_recent(used) {
            // Another process may have got there first.
            fs::remove_file(path).ok();
            total -= size;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keys of one shard.
    fn key(number: u8) -> Key {
        let mut bytes = [number; 32];
        bytes[0] = 0;
        Key { hash: bytes.into(), extension: "so" }
    }

    fn cache(shard_bytes: u64) -> (tempfile::TempDir, Cache) {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::open(home.path().join("new/rosehip"), shard_bytes * SHARDS).unwrap();
        (home, cache)
    }

    fn age(path: &Path, hours: u64) {
        let then = SystemTime::now() - Duration::from_secs(hours * 3600);
        File::open(path).unwrap().set_modified(then).unwrap();
    }

    #[test]
    fn a_stored_entry_is_found_and_private() {
        let (_home, cache) = cache(1000);
        assert_eq!(cache.find(&key(1)), None);
        let path = cache.store(&key(1), b"code").unwrap();
        assert_eq!(cache.find(&key(1)), Some(path.clone()));
        assert!(fs::read(&path).unwrap().starts_with(b"code\n// "));
        for path in [&path, &cache.folder] {
            assert_eq!(fs::metadata(path).unwrap().mode() & 0o077, 0);
        }
    }

    #[test]
    fn a_changed_cut_or_misplaced_entry_is_a_miss() {
        let (_home, cache) = cache(1000);
        let path = cache.store(&key(1), b"code").unwrap();
        let whole = fs::read(&path).unwrap();
        fs::write(cache.path(&key(2)), &whole).unwrap();
        assert_eq!(cache.find(&key(2)), None);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&changed, &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.find(&key(1)), None);
            }
        }
        cache.store(&key(1), b"code").unwrap();
        assert_eq!(cache.find(&key(1)), Some(path));
    }

    #[test]
    fn the_least_recently_used_entry_makes_room() {
        let (_home, cache) = cache(2500);
        age(&cache.store(&key(1), &[1; 1000]).unwrap(), 3);
        age(&cache.store(&key(2), &[2; 1000]).unwrap(), 2);
        cache.find(&key(1)).unwrap();
        cache.store(&key(3), &[3; 1000]).unwrap();
        assert_eq!([1, 2, 3].map(|n| cache.find(&key(n)).is_some()), [true, false, true]);
    }

    #[test]
    fn a_folder_that_anyone_can_write_to_is_refused() {
        let (_home, cache) = cache(1000);
        fs::set_permissions(&cache.folder, Permissions::from_mode(0o777)).unwrap();
        assert!(Cache::open(cache.folder, 1000).is_none());
    }

    #[test]
    fn racing_writers_always_leave_a_whole_entry() {
        let (_home, cache) = cache(1 << 20);
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    let path = cache.store(&key(1), &[7; 50_000]).unwrap();
                    assert_eq!(cache.find(&key(1)), Some(path));
                });
            }
        });
    }
}
