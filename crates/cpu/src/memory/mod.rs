//! The device's memory, which is the host's.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceError, DeviceResult, MemoryInfo};

pub struct Memory {
    total: usize,
    used: AtomicUsize,
}

impl Memory {
    pub fn new() -> Self {
        // SAFETY: `sysconf` only reads system facts.
        let total =
            unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE) };
        Self { total: total as usize, used: AtomicUsize::new(0) }
    }

    pub fn info(&self) -> MemoryInfo {
        MemoryInfo { free: self.total.saturating_sub(self.used.load(Relaxed)), total: self.total }
    }

    pub fn allocate(&self, size: usize) -> DeviceResult<Address> {
        let mut memory = std::ptr::null_mut();
        // SAFETY: the call writes only `memory`.
        if size > self.info().free || unsafe { libc::posix_memalign(&mut memory, 256, size) } != 0 {
            return Err(DeviceError::OutOfMemory);
        }
        self.used.fetch_add(size, Relaxed);
        Ok(memory.expose_provenance())
    }

    pub fn free(&self, address: Address, size: usize) {
        // SAFETY: the runtime gives back only what `allocate` gave, once.
        unsafe { libc::free(std::ptr::with_exposed_provenance_mut(address)) };
        self.used.fetch_sub(size, Relaxed);
    }
}
