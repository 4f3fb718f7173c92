//! Counts memory as it is allocated. The system would only run out when the pages were touched,
//! and then by killing the process.

use std::fs;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use rosehip_runtime::device::{DeviceError, DeviceResult};

use super::pages::PAGE;

pub struct Budget {
    shares: usize,
    used: AtomicUsize,
}

/// Memory that counts as used until this is dropped.
pub struct Charge {
    budget: Arc<Budget>,
    bytes: usize,
}

/// The machine's memory, or the limit of the container.
static INSTALLED: LazyLock<usize> = LazyLock::new(|| {
    let system = rustix::system::sysinfo();
    let limit = fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let limit = limit.and_then(|text| text.trim().parse().ok());
    (system.totalram as usize * system.mem_unit as usize).min(limit.unwrap_or(usize::MAX))
});

/// What other programs leave. It is read once, so that free memory changes only as this one
/// allocates and frees.
static AVAILABLE: LazyLock<usize> = LazyLock::new(|| {
    let text = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kibibytes = text.lines().find_map(|line| {
        line.strip_prefix("MemAvailable:")?.split_whitespace().next()?.parse::<usize>().ok()
    });
    kibibytes.map_or(*INSTALLED, |kibibytes| INSTALLED.min(kibibytes << 10))
});

impl Budget {
    /// One of so many equal shares of the machine's memory.
    pub fn share(shares: usize) -> Arc<Self> {
        Arc::new(Self { shares, used: AtomicUsize::new(0) })
    }

    /// For pinned and managed memory, which belongs to no one device.
    pub fn host() -> &'static Arc<Self> {
        static HOST: LazyLock<Arc<Budget>> = LazyLock::new(|| Budget::share(1));
        &HOST
    }

    pub fn total(&self) -> usize {
        self.part_of(*INSTALLED)
    }

    pub fn free(&self) -> usize {
        self.part_of(*AVAILABLE).saturating_sub(self.used.load(Relaxed))
    }

    fn part_of(&self, bytes: usize) -> usize {
        bytes / self.shares / PAGE * PAGE
    }

    pub fn charge(self: &Arc<Self>, bytes: usize) -> DeviceResult<Charge> {
        let bytes = bytes.checked_next_multiple_of(PAGE).ok_or(DeviceError::OutOfMemory)?;
        let add = |used: usize| used.checked_add(bytes).filter(|sum| *sum <= self.total());
        self.used.fetch_update(Relaxed, Relaxed, add).map_err(|_| DeviceError::OutOfMemory)?;
        Ok(Charge { budget: self.clone(), bytes })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
