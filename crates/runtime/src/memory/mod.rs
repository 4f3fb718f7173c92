//! Memory: who owns each address, and what may be copied, filled, freed or shared.

pub mod advice;
mod allocation;
mod array;
mod error;
mod frees;
pub mod graph_memory;
pub mod ipc;
mod lifetime;
mod peer;
mod pool;
mod table;
mod transfer;
mod virtual_memory;

use std::sync::Arc;

pub use allocation::{Allocation, Span};
pub use array::{Array, ArrayFlags, ArrayLayout, ChannelKind, Format, MipmappedArray};
pub use error::MemoryError;
pub(crate) use frees::FreesSeen;
pub use graph_memory::GraphAllocation;
pub use lifetime::{allocate, allocate_pitched, free, free_in_order, register, unregister};
pub use pool::{Pool, PoolOptions, Reuse};
pub use transfer::{Completion, Pattern, Place, Position, Strided};
pub use virtual_memory::{PhysicalMemory, Reservation, free_addresses, reserve_addresses};

use crate::{Context, Result};

/// The rows of pitched memory and of arrays start at multiples of this.
pub const PITCH_ALIGNMENT: usize = 256;

/// The longest row that a copy of several rows may have.
pub const MAX_PITCH: usize = i32::MAX as usize;

/// One device's share of what this module keeps.
#[derive(Default)]
pub(crate) struct State {
    pools: pool::Pools,
    peers: peer::Peers,
    graphs: graph_memory::Accounts,
}

/// A number of bytes, and the most that it has been since that was last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gauge {
    pub current: usize,
    pub high: usize,
}

impl Gauge {
    fn add(&mut self, bytes: usize) {
        self.current += bytes;
        self.high = self.high.max(self.current);
    }
}

/// How much a pool, or a device's graphs, have handed out and have taken from the device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub used: Gauge,
    pub reserved: Gauge,
}

impl Context {
    /// Lets pools give back what they hold over their thresholds. Call it after the host has waited.
    #[inline]
    pub fn release_idle_memory(&self) {
        self.memory.pools.release_surplus(self);
    }

    /// Frees all that the program allocated on this device, which is idle, and forgets its peers.
    pub fn reset_memory(&'static self) -> Result<()> {
        Array::destroy_all(self);
        self.memory.pools.reset(self);
        for allocation in table::owned_by_program(self) {
            lifetime::release(&allocation)?;
        }
        graph_memory::trim(self)?;
        self.disable_all_peers()
    }
}

/// Waits for every device that could be using `allocation`.
fn wait_for_users(allocation: &Arc<Allocation>) -> Result<()> {
    let owner = allocation.context();
    for context in crate::Runtime::get()?.contexts() {
        if context == owner || allocation.is_on_host() || context.has_peer(owner) {
            context.synchronize()?;
        }
    }
    Ok(())
}
