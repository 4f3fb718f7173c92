//! What a device's running work shares.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;
use rosehip_runtime::device::{DeviceResult, Fault, Limit};

use crate::kernel::Heap;

const DEFAULT_LIMITS: [(Limit, usize); 2] = [(Limit::Stack, 1 << 10), (Limit::Heap, 8 << 20)];

pub struct DeviceState {
    /// The most threads that run one operation.
    pub workers: usize,
    pub heap: Heap,
    limits: [AtomicUsize; DEFAULT_LIMITS.len()],
    has_fault: AtomicBool,
    fault: Mutex<Option<Fault>>,
}

impl DeviceState {
    pub fn new(workers: usize, total_memory: usize) -> Self {
        let state = Self {
            workers,
            heap: Heap::new(total_memory),
            limits: Default::default(),
            has_fault: AtomicBool::new(false),
            fault: Mutex::new(None),
        };
        state.reset();
        state
    }

    #[inline]
    pub fn limit(&self, limit: Limit) -> &AtomicUsize {
        &self.limits[limit as usize]
    }

    /// After a fault, kernels and transfers are skipped, so that every wait comes to an end.
    #[inline]
    pub fn has_fault(&self) -> bool {
        self.has_fault.load(Relaxed)
    }

    #[inline]
    pub fn check(&self) -> DeviceResult<()> {
        if !self.has_fault() {
            return Ok(());
        }
        self.fault.lock().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Keeps the first fault, and says whether this one is it.
    pub fn record_fault(&self, fault: Fault) -> bool {
        let mut first = self.fault.lock();
        let is_first = first.is_none();
        first.get_or_insert(fault);
        self.has_fault.store(true, Relaxed);
        is_first
    }

    pub fn reset(&self) {
        let mut fault = self.fault.lock();
        *fault = None;
        self.has_fault.store(false, Relaxed);
        self.heap.clear();
        for (limit, value) in DEFAULT_LIMITS {
            self.limit(limit).store(value, Relaxed);
        }
    }
}
