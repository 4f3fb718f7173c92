//! A range of addresses that HIP knows, and what stands behind it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use super::graph_memory::Backing;
use super::pool::Lease;
use super::{MemoryError, Pool, Reservation, advice, ipc, table};
use crate::device::{DeviceError, Imported, IpcHandle, MemoryKind};
use crate::operation::Residence;
use crate::{Address, Context, Result};

/// Memory from a device's allocator, which dropping gives back.
pub(super) struct Block {
    pub context: &'static Context,
    pub kind: MemoryKind,
    pub range: Range<Address>,
    pub export: OnceLock<IpcHandle>,
}

impl Block {
    pub fn new(context: &'static Context, kind: MemoryKind, size: usize) -> Result<Self> {
        let allocate = || context.device().allocate(kind, size);
        let address = match allocate() {
            Err(DeviceError::OutOfMemory) => {
                Pool::trim_all(context);
                super::graph_memory::trim(context)?;
                allocate()
            }
            other => other,
        }?;
        Ok(Self { context, kind, range: address..address + size, export: OnceLock::new() })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(handle) = self.export.get() {
            ipc::forget_export(handle);
        }
        if self.kind != MemoryKind::Device {
            advice::forget(self.range.clone());
        }
        self.context.device().free(self.kind, self.range.start, self.range.len());
    }
}

pub(super) enum Origin {
    Block(Block),
    Registered,
    Pool(Lease),
    Graph(Backing),
    Reserved(Reservation),
    Imported(#[expect(dead_code, reason = "held until it is to be closed")] Box<dyn Imported>),
}

pub struct Allocation {
    context: &'static Context,
    range: Range<Address>,
    id: u64,
    flags: u32,
    pub(super) origin: Origin,
    synchronous: AtomicBool,
}

impl Allocation {
    /// Memory that the runtime owns. Pointers into it are recognised until it is dropped, and the
    /// program cannot free it.
    pub fn new(context: &'static Context, kind: MemoryKind, size: usize) -> Result<Arc<Self>> {
        let block = Block::new(context, kind, size.max(1))?;
        let start = block.range.start;
        let allocation = Self::over(context, start..start + size, Origin::Block(block), 0);
        table::list(&allocation);
        Ok(allocation)
    }

    pub(super) fn over(
        context: &'static Context,
        range: Range<Address>,
        origin: Origin,
        flags: u32,
    ) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Arc::new(Self { context, range, id, flags, origin, synchronous: AtomicBool::new(false) })
    }

    /// The allocation that `address` points into.
    #[inline]
    pub fn find(address: Address) -> Option<Arc<Self>> {
        table::find(address)
    }

    pub fn get(address: Address) -> Result<Arc<Self>, MemoryError> {
        Self::find(address).ok_or(MemoryError::Unknown(address))
    }

    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub fn address(&self) -> Address {
        self.range.start
    }

    pub fn size(&self) -> usize {
        self.range.len()
    }

    pub fn range(&self) -> Range<Address> {
        self.range.clone()
    }

    /// What a program takes for the allocation at `address`: in a reservation, one mapping.
    pub fn range_at(&self, address: Address) -> Option<Range<Address>> {
        match &self.origin {
            Origin::Reserved(reservation) => reservation.mapping_at(address),
            _ => Some(self.range()),
        }
    }

    /// Never used twice in a process.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Those of the call that made the allocation.
    pub fn flags(&self) -> u32 {
        self.flags
    }

    pub fn residence(&self) -> Residence {
        match &self.origin {
            Origin::Block(Block { kind: MemoryKind::Managed, .. }) => Residence::Managed,
            Origin::Block(Block { kind: MemoryKind::Pinned, .. }) | Origin::Registered => {
                Residence::Pinned
            }
            _ => Residence::Device,
        }
    }

    pub fn is_on_host(&self) -> bool {
        self.residence() != Residence::Device
    }

    pub fn is_registered(&self) -> bool {
        matches!(self.origin, Origin::Registered)
    }

    /// The pool that the allocation came from.
    pub fn pool(&self) -> Option<&Arc<Pool>> {
        match &self.origin {
            Origin::Pool(lease) => Some(&lease.pool),
            _ => None,
        }
    }

    /// Whether blocking copies and fills of this memory always make the host wait.
    pub fn is_synchronous(&self) -> bool {
        self.synchronous.load(Relaxed)
    }

    pub fn set_synchronous(&self, synchronous: bool) {
        self.synchronous.store(synchronous, Relaxed);
    }

    /// The bytes `offset..offset + len`, which keep the allocation alive.
    pub fn span(self: &Arc<Self>, offset: usize, len: usize) -> Result<Span, MemoryError> {
        self.check_bounds(offset, len)?;
        let start = self.address() + offset;
        Ok(Span { owner: self.clone(), range: start..start + len })
    }

    pub(super) fn check_bounds(&self, offset: usize, len: usize) -> Result<(), MemoryError> {
        match offset.checked_add(len) {
            Some(end) if end <= self.size() => Ok(()),
            _ => Err(MemoryError::Overrun { offset, len, size: self.size() }),
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        table::unlist(self);
    }
}

/// Part of an allocation.
#[derive(Clone)]
pub struct Span {
    owner: Arc<Allocation>,
    range: Range<Address>,
}

impl Span {
    /// The `len` bytes at `address`, which one allocation must hold.
    pub fn at(address: Address, len: usize) -> Result<Self, MemoryError> {
        let owner = Allocation::get(address)?;
        owner.span(address - owner.address(), len)
    }

    pub fn owner(&self) -> &Arc<Allocation> {
        &self.owner
    }

    pub fn address(&self) -> Address {
        self.range.start
    }

    pub fn size(&self) -> usize {
        self.range.len()
    }

    pub fn range(&self) -> Range<Address> {
        self.range.clone()
    }

    /// The bytes `offset..offset + len` of this span.
    pub fn part(&self, offset: usize, len: usize) -> Result<Self, MemoryError> {
        if offset.checked_add(len).is_none_or(|end| end > self.size()) {
            return Err(MemoryError::Overrun { offset, len, size: self.size() });
        }
        self.owner.span(self.address() - self.owner.address() + offset, len)
    }
}
