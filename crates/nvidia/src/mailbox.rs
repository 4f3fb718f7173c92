//! The host's side of `printf` and `assert`. The kernel's side, with the same layouts, is
//! `mailbox.hip` in the device library.
//!
//! A warp locks a slot in pinned memory, writes a chunk of each lane's message and waits. A thread
//! here answers, for as long as a kernel that prints is queued. That thread never calls the
//! driver, whose locks may be held by a thread that is waiting for the kernel.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU32, AtomicU64, AtomicUsize};
use std::thread::{self, Thread};
use std::time::Duration;

use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceError, DeviceResult, MemoryKind};

use crate::device::allocate;
use crate::gpu::Gpu;

const SLOT_COUNT: usize = 64;
const CHUNK_WORDS: usize = 32;
const ASSERTION_WORDS: usize = 512;
const LANES: usize = 32;

const SLOT_EMPTY: u32 = 0;
const SLOT_HAS_LAST: u32 = 2;

/// After this many scans that find nothing, the reader sleeps between scans.
const EAGER_SCANS: u32 = 2000;
const PAUSE: Duration = Duration::from_micros(200);

#[repr(C)]
struct Slot {
    state: AtomicU32,
    lanes: AtomicU32,
    replies: [AtomicI32; LANES],
    chunks: [[AtomicU64; CHUNK_WORDS]; LANES],
}

#[repr(C)]
struct Shared {
    assertion: [AtomicU64; ASSERTION_WORDS],
    has_assertion: AtomicU64,
    slots: [Slot; SLOT_COUNT],
}

pub struct Mailbox {
    shared: &'static Shared,
    pub locks: Address,
    /// How many queued launches may print.
    senders: Arc<AtomicUsize>,
    reader: Thread,
}

/// Keeps the reader awake.
pub struct Attendance(&'static Mailbox);

impl Mailbox {
    pub fn open(gpu: &'static Gpu) -> DeviceResult<Self> {
        let unlocked = [0u32; SLOT_COUNT + 1];
        let locks = allocate(gpu, MemoryKind::Device, size_of_val(&unlocked))?;
        let shared = allocate(gpu, MemoryKind::Pinned, size_of::<Shared>())? as *mut Shared;
        // SAFETY: both allocations are fresh, large enough and never freed; zero suits every field.
        let shared = unsafe {
            gpu.copy_now(locks as u64, unlocked.as_ptr() as u64, size_of_val(&unlocked))?;
            shared.write_bytes(0, 1);
            &*shared
        };
        let senders = Arc::new(AtomicUsize::new(0));
        let watched = senders.clone();
        let reader = thread::Builder::new()
            .name("rosehip-printf".into())
            .spawn(move || read_forever(shared, &watched))
            .map_err(|error| DeviceError::System(error.to_string()))?;
        Ok(Self { shared, locks, senders, reader: reader.thread().clone() })
    }

    pub fn address(&self) -> Address {
        std::ptr::from_ref(self.shared) as Address
    }

    pub fn attend(&'static self) -> Attendance {
        self.senders.fetch_add(1, Release);
        self.reader.unpark();
        Attendance(self)
    }

    /// Prints the failed assertion, if a kernel has left one.
    pub fn report_assertion(&self) -> bool {
        if self.shared.has_assertion.load(Acquire) == 0 {
            return false;
        }
        let words = self.shared.assertion.each_ref().map(|word| word.load(Relaxed));
        let mut message = Message(&words);
        let line = message.word() as u32;
        let [file, condition, function] =
            [(); 3].map(|()| String::from_utf8_lossy(&message.text()).into_owned());
        rosehip_print::report_failed_assertion(&condition, &file, line, &function);
        true
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.senders.fetch_sub(1, Release);
    }
}

fn read_forever(shared: &Shared, senders: &AtomicUsize) {
    let mut received = vec![[const { Vec::new() }; LANES]; SLOT_COUNT];
    let mut empty_scans = EAGER_SCANS;
    loop {
        if senders.load(Acquire) == 0 {
            thread::park();
        } else if empty_scans >= EAGER_SCANS {
            thread::sleep(PAUSE);
        }
        empty_scans = empty_scans.saturating_add(1);
        for (slot, messages) in shared.slots.iter().zip(&mut received) {
            if answer(slot, messages) {
                empty_scans = 0;
            }
        }
    }
}

/// Takes a slot's chunks, if it has any, and prints the messages that they complete.
fn answer(slot: &Slot, messages: &mut [Vec<u64>; LANES]) -> bool {
    let state = slot.state.load(Acquire);
    if state == SLOT_EMPTY {
        return false;
    }
    let (lanes, mut output) = (slot.lanes.load(Relaxed), Vec::new());
    for lane in (0..LANES).filter(|lane| lanes >> lane & 1 != 0) {
        messages[lane].extend(slot.chunks[lane].iter().map(|word| word.load(Relaxed)));
        if state == SLOT_HAS_LAST {
            let text = Message(&std::mem::take(&mut messages[lane])).format();
            slot.replies[lane].store(text.len() as i32, Relaxed);
            output.extend(text);
        }
    }
    rosehip_print::write_to_stdout(&output);
    rosehip_print::flush_stdout();
    slot.state.store(SLOT_EMPTY, Release);
    true
}

/// Words from a kernel, which may be cut short or damaged: what is missing reads as zero.
struct Message<'a>(&'a [u64]);

impl Message<'_> {
    fn word(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn text(&mut self) -> Vec<u8> {
        let bytes = self.0.iter().flat_map(|word| word.to_le_bytes());
        let text: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        self.0 = self.0.get(text.len() / 8 + 1..).unwrap_or_default();
        text
    }

    fn format(mut self) -> Vec<u8> {
        let count = self.word().min(self.0.len() as u64);
        let arguments: Vec<u64> = (0..count).map(|_| self.word()).collect();
        let format = self.text();
        let mut strings = HashMap::<u64, Vec<u8>>::new();
        while let address @ 1.. = self.word() {
            // One string may be sent twice, with different precisions.
            let (text, known) = (self.text(), strings.entry(address).or_default());
            if text.len() > known.len() {
                *known = text;
            }
        }
        rosehip_print::format(&format, &arguments, |address, limit| {
            strings.get(&address).into_iter().flatten().copied().take(limit).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(text: &[u8; 8]) -> u64 {
        u64::from_le_bytes(*text)
    }

    #[test]
    fn a_message_carries_its_format_and_its_strings() {
        let (format, name) = (packed(b"%s is %d"), packed(b"answer\0\0"));
        let words = [2, 0x1000, 42, format, 0, 0x1000, name, 0, u64::MAX];
        assert_eq!(Message(&words).format(), b"answer is 42");
    }

    #[test]
    fn a_damaged_count_does_not_read_past_the_message() {
        assert_eq!(Message(&[u64::MAX, 1, 2]).format(), b"");
    }
}
