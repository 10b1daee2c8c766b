//! A disk that can tell which of the files read from it have changed since.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use typeshade_compiler::FileSystem;

use crate::Disk;

/// The coarsest clock of a file system, FAT's. Two writes this close together may leave the same time.
const TICK: Duration = Duration::from_secs(2);

/// [`Disk`], with a record of each file that was read, or looked for in vain.
#[derive(Default)]
pub struct TrackedDisk(Mutex<HashMap<PathBuf, Record>>);

struct Record {
    /// `None` where there was no file.
    stamp: Option<Stamp>,
    /// `None` where there was no text.
    text_hash: Option<u64>,
    trust: Trust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    length: u64,
    changed_at: SystemTime,
    inode: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    /// Any later write gives the file another stamp.
    Stamp,
    /// The file was read within a tick of its last write, so only its text can tell.
    Text,
    /// Two reads gave different texts, and a reader may still hold the first.
    Nothing,
}

impl TrackedDisk {
    /// Whether one of `paths` is no longer what was read. A path that was never read has not changed.
    pub fn has_changed<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> bool {
        let mut records = self.records();
        paths.into_iter().any(|path| records.get_mut(path).is_some_and(|record| record.is_outdated(path)))
    }

    /// Every path that is no longer what was read. Each is forgotten until it is read again.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        self.records().extract_if(|path, record| record.is_outdated(path)).map(|(path, _)| path).collect()
    }

    fn remember(&self, path: &Path, record: Record) {
        match self.records().entry(path.to_owned()) {
            Entry::Vacant(place) => _ = place.insert(record),
            Entry::Occupied(earlier) if earlier.get().text_hash == record.text_hash => {}
            Entry::Occupied(earlier) => earlier.into_mut().trust = Trust::Nothing,
        }
    }

    fn records(&self) -> MutexGuard<'_, HashMap<PathBuf, Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSystem for TrackedDisk {
    fn read(&self, path: &Path) -> io::Result<String> {
        let (record, text) = Record::read(path);
        self.remember(path, record);
        text
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let absent = Record { stamp: None, text_hash: None, trust: Trust::Stamp };
        Disk.canonicalize(path).inspect_err(|_| self.remember(path, absent))
    }
}

impl Record {
    fn read(path: &Path) -> (Self, io::Result<String>) {
        // The stamp comes first, so that a write during the read shows as a change.
        let stamp = Stamp::of(path);
        let is_settled = stamp.is_none_or(|stamp| stamp.changed_at.elapsed().is_ok_and(|age| age > TICK));
        let text = Disk.read(path);
        let trust = if is_settled { Trust::Stamp } else { Trust::Text };
        (Self { stamp, text_hash: text.as_deref().ok().map(hash), trust }, text)
    }

    fn is_outdated(&mut self, path: &Path) -> bool {
        match self.trust {
            Trust::Stamp => Stamp::of(path) != self.stamp,
            Trust::Nothing => true,
            Trust::Text => {
                let (now, _) = Self::read(path);
                let is_same = now.text_hash == self.text_hash && now.stamp.is_some();
                if is_same {
                    *self = now;
                }
                !is_same
            }
        }
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::from_metadata(&metadata))
    }

    /// The time is that of the inode, which `cp -p` and `tar` cannot set back.
    #[cfg(unix)]
    fn from_metadata(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Self { length: metadata.len(), changed_at: SystemTime::UNIX_EPOCH + since_epoch, inode: metadata.ino() }
    }

    #[cfg(not(unix))]
    fn from_metadata(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), changed_at: metadata.modified().unwrap_or_else(|_| SystemTime::now()), inode: 0 }
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
