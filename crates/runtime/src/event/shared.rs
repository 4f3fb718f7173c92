//! The state of an event that other processes can record and wait for.
//!
//! It lives in an unnamed file, which others open through the creator's `/proc` entry. The file is
//! a row of 64-bit words: a token, the number of recordings begun, and a ring of those finished.

use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use parking_lot::Mutex;

const TOKEN: u64 = 0;
const BEGUN: u64 = 1;
const RING_START: u64 = 2;
const RING_WORDS: u64 = 256;

/// What another process needs to open the event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    pub process: u64,
    pub descriptor: u64,
    /// Tells this event's file from whatever else may have that descriptor by now.
    pub token: u64,
}

pub(super) struct SharedState {
    /// A file lock keeps out other processes, but not other threads.
    file: Mutex<File>,
    token: u64,
    /// The last recording begun through this state.
    own_latest: AtomicU64,
}

impl SharedState {
    pub fn create() -> io::Result<Self> {
        let file =
            File::from(rustix::fs::memfd_create("rosehip-event", rustix::fs::MemfdFlags::CLOEXEC)?);
        let token = RandomState::new().hash_one(std::process::id());
        file.write_all_at(&[0; (RING_START + RING_WORDS) as usize * 8], 0)?;
        write(&file, TOKEN, token)?;
        Ok(Self { file: Mutex::new(file), token, own_latest: AtomicU64::new(0) })
    }

    pub fn open(ticket: Ticket) -> io::Result<Self> {
        let path = format!("/proc/{}/fd/{}", ticket.process, ticket.descriptor);
        let foreign = || io::Error::other("the handle names no live event");
        if !std::fs::read_link(&path)?.to_string_lossy().starts_with("/memfd:rosehip-event") {
            return Err(foreign());
        }
        let file = OpenOptions::new().read(true).write(true).open(path)?;
        if read(&file, TOKEN)? != ticket.token {
            return Err(foreign());
        }
        Ok(Self { file: Mutex::new(file), token: ticket.token, own_latest: AtomicU64::new(0) })
    }

    pub fn ticket(&self) -> Ticket {
        let descriptor = self.file.lock().as_raw_fd() as u64;
        Ticket { process: std::process::id().into(), descriptor, token: self.token }
    }

    /// Gives a new recording its number.
    pub fn begin(&self) -> io::Result<u64> {
        let recording = self.update(BEGUN, |begun| begun + 1)?;
        self.own_latest.fetch_max(recording, SeqCst);
        Ok(recording)
    }

    /// Whether a recording was made elsewhere, so that the event's own marker knows nothing of it.
    pub fn is_foreign(&self, recording: u64) -> bool {
        recording > self.own_latest.load(SeqCst)
    }

    pub fn finish(&self, recording: u64) -> io::Result<()> {
        self.update(ring_word(recording), |finished| finished.max(recording)).map(drop)
    }

    pub fn latest(&self) -> io::Result<u64> {
        self.locked(|file| read(file, BEGUN))
    }

    pub fn is_finished(&self, recording: u64) -> io::Result<bool> {
        Ok(self.locked(|file| read(file, ring_word(recording)))? >= recording)
    }

    pub fn wait(&self, recording: u64) -> io::Result<()> {
        while !self.is_finished(recording)? {
            std::thread::sleep(Duration::from_micros(50));
        }
        Ok(())
    }

    fn update(&self, word: u64, change: impl FnOnce(u64) -> u64) -> io::Result<u64> {
        self.locked(|file| {
            let value = change(read(file, word)?);
            write(file, word, value).map(|()| value)
        })
    }

    fn locked<T>(&self, access: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let file = self.file.lock();
        file.lock()?;
        let result = access(&file);
        file.unlock().and(result)
    }
}

fn ring_word(recording: u64) -> u64 {
    RING_START + recording % RING_WORDS
}

fn read(file: &File, word: u64) -> io::Result<u64> {
    let mut bytes = [0; 8];
    file.read_exact_at(&mut bytes, word * 8).map(|()| u64::from_le_bytes(bytes))
}

fn write(file: &File, word: u64, value: u64) -> io::Result<()> {
    file.write_all_at(&value.to_le_bytes(), word * 8)
}
