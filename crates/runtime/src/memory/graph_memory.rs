//! The memory of graphs' allocation nodes.
//!
//! A node's address is reserved when the node is made, and gets memory at the first launch. It keeps
//! that memory when it is freed, so that later launches cost nothing, until the device is trimmed or
//! nothing refers to the allocation any longer.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::allocation::Origin;
use super::{Allocation, Usage, lifetime, table};
use crate::device::{AddressRange, DeviceError};
use crate::{Address, Context, Result};

#[derive(Default)]
pub(super) struct Accounts(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    usage: Usage,
    /// The allocations that have memory, each with the number of its latest acquisition.
    backed: BTreeMap<Address, u64>,
    acquisitions: u64,
    /// Those of them that have been allocated and not freed.
    live: BTreeSet<Address>,
}

pub(super) struct Backing {
    context: &'static Context,
    addresses: Box<dyn AddressRange>,
    /// In whole granules.
    size: usize,
}

impl Backing {
    fn range(&self) -> Range<Address> {
        self.addresses.address()..self.addresses.address() + self.size
    }

    fn ledger(&self) -> parking_lot::MutexGuard<'_, Ledger> {
        self.context.memory.graphs.0.lock()
    }

    pub(super) fn has_memory(&self) -> bool {
        self.ledger().backed.contains_key(&self.range().start)
    }

    pub(super) fn note_freed(&self) {
        let mut ledger = self.ledger();
        if ledger.live.remove(&self.range().start) {
            ledger.usage.used.current -= self.size;
        }
    }

    /// Gives back the memory of an allocation that is not live, unless it has been acquired since
    /// acquisition number `idle_since`: a launch may then be using it.
    fn vacate(&self, idle_since: u64) -> Result<()> {
        let mut ledger = self.ledger();
        let start = self.range().start;
        let is_idle = ledger.backed.get(&start).is_some_and(|&latest| latest <= idle_since);
        if is_idle && !ledger.live.contains(&start) {
            ledger.backed.remove(&start);
            ledger.usage.reserved.current -= self.size;
            self.addresses.unmap(self.range())?;
        }
        Ok(())
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        self.vacate(u64::MAX).ok();
    }
}

/// One allocation node's address, which copies and fills can name from the start.
#[derive(Clone)]
pub struct GraphAllocation(Arc<Allocation>);

impl GraphAllocation {
    pub fn reserve(context: &'static Context, size: usize) -> Result<Self> {
        if size > context.properties().total_memory {
            return Err(DeviceError::OutOfMemory.into());
        }
        let mapper = context.device().mapper()?;
        let granules = size.max(1).next_multiple_of(mapper.granularity());
        let addresses = mapper.reserve(granules, mapper.granularity(), 0)?;
        let range = addresses.address()..addresses.address() + size.max(1);
        let backing = Backing { context, addresses, size: granules };
        let allocation = Allocation::over(context, range, Origin::Graph(backing), 0);
        table::list(&allocation);
        Ok(Self(allocation))
    }

    /// The graph allocation that starts at `address`.
    pub fn find(address: Address) -> Option<Self> {
        let found = Allocation::find(address)?;
        (found.address() == address && matches!(found.origin, Origin::Graph(_)))
            .then_some(Self(found))
    }

    pub fn allocation(&self) -> &Arc<Allocation> {
        &self.0
    }

    pub fn address(&self) -> Address {
        self.0.address()
    }

    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Whether it has been acquired and not freed since.
    pub fn is_live(&self) -> bool {
        table::is_held(&self.0)
    }

    /// Gives the addresses memory, and hands them to the program, so that they outlive the graph.
    /// A launch does this for each allocation node before it queues any work.
    pub fn acquire(&self) -> Result<()> {
        let backing = self.backing();
        let mut ledger = backing.ledger();
        if !ledger.backed.contains_key(&self.address()) {
            backing.addresses.commit(backing.range())?;
            ledger.usage.reserved.add(backing.size);
        }
        ledger.acquisitions += 1;
        let latest = ledger.acquisitions;
        ledger.backed.insert(self.address(), latest);
        if ledger.live.insert(self.address()) {
            ledger.usage.used.add(backing.size);
        }
        table::hold(&self.0);
        Ok(())
    }

    /// Takes a live allocation back from the program. Work that is still to use the memory must
    /// keep a clone of this value.
    pub fn release(&self) -> Result<()> {
        lifetime::release(&self.0)
    }

    fn backing(&self) -> &Backing {
        match &self.0.origin {
            Origin::Graph(backing) => backing,
            _ => unreachable!("only a graph's allocation is wrapped"),
        }
    }
}

/// Waits for the device, and gives back the memory of every allocation that is not live.
pub fn trim(context: &Context) -> Result<()> {
    let (idle, since): (Vec<Address>, _) = {
        let ledger = context.memory.graphs.0.lock();
        let idle = ledger.backed.keys().filter(|address| !ledger.live.contains(address));
        (idle.copied().collect(), ledger.acquisitions)
    };
    if !idle.is_empty() {
        context.synchronize()?;
    }
    idle.into_iter()
        .filter_map(GraphAllocation::find)
        .try_for_each(|idle| idle.backing().vacate(since))
}

pub fn usage(context: &Context) -> Usage {
    context.memory.graphs.0.lock().usage
}

pub fn reset_used_high(context: &Context) {
    context.memory.graphs.0.lock().usage.used.high = 0;
}

pub fn reset_reserved_high(context: &Context) {
    context.memory.graphs.0.lock().usage.reserved.high = 0;
}
