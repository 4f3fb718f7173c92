//! The device's memory, which is the host's.

mod budget;
mod heap;
mod mapper;
mod pages;
mod sharing;

use std::collections::BTreeMap;
use std::sync::Arc;

use budget::{Budget, Charge};
use heap::Extent;
use parking_lot::Mutex;
use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceError, DeviceResult, MemoryInfo, MemoryKind};
use rustix::io::Errno;

/// Kernels walk arrays in step, and those that start at one offset compete for the same cache sets.
/// So device allocations from this size up start at offsets that take turns.
const STAGGERED_FROM: usize = 64 << 10;
const STAGGER: usize = pages::PAGE + 512;
const STAGGER_TURNS: usize = 8;

pub struct Memory {
    /// This device's share of the host's memory.
    device: Arc<Budget>,
    blocks: Mutex<BTreeMap<Address, Block>>,
}

struct Block {
    extent: Extent,
    /// What other processes open, once the block has been exported.
    file: Option<sharing::MemoryFile>,
    _charge: Charge,
}

impl Memory {
    /// The memory of one of `devices`, which get equal shares.
    pub fn new(devices: usize) -> Self {
        Self { device: Budget::share(devices), blocks: Mutex::default() }
    }

    pub fn total(&self) -> usize {
        self.device.total()
    }

    pub fn info(&self) -> MemoryInfo {
        MemoryInfo { free: self.device.free(), total: self.total() }
    }

    pub fn allocate(&self, kind: MemoryKind, size: usize) -> DeviceResult<Address> {
        let budget = if kind == MemoryKind::Device { &self.device } else { Budget::host() };
        let charge = budget.charge(size)?;
        let turns =
            if kind == MemoryKind::Device && size >= STAGGERED_FROM { STAGGER_TURNS } else { 1 };
        let extent = heap::take(size + (turns - 1) * STAGGER).map_err(system_error)?;
        let address = extent.range.start + extent.serial % turns * STAGGER;
        self.blocks.lock().insert(address, Block { extent, file: None, _charge: charge });
        Ok(address)
    }

    pub fn free(&self, address: Address) {
        let block = self.blocks.lock().remove(&address).expect("only allocations are freed");
        match block.file {
            Some(_) => heap::discard(block.extent),
            None => heap::recycle(block.extent),
        }
    }

    /// Kernels reach all of the host's memory, so it is enough that the memory exists.
    pub fn register(&self, address: Address, size: usize) -> DeviceResult<Address> {
        pages::check_mapped(address..address + size)
            .map_err(|_| DeviceError::InvalidValue("the process has no such memory".into()))?;
        Ok(address)
    }
}

fn system_error(error: Errno) -> DeviceError {
    match error {
        Errno::NOMEM | Errno::NOSPC => DeviceError::OutOfMemory,
        other => DeviceError::System(other.to_string()),
    }
}
