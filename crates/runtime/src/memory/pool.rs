//! Pools: stream-ordered allocation.
//!
//! A freed block can serve its own stream again at once, since that stream's later work follows its
//! earlier work. Another stream gets it once the work before the free has finished, or once it has
//! waited for an event that was recorded after the free.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::allocation::{Block, Origin};
use super::error::require;
use super::frees::FreePoint;
use super::{Allocation, MemoryError, Usage, table};
use crate::device::{Access, DeviceError, Marker, MarkerOptions, MemoryKind};
use crate::handle::{Kind, RawHandle, Resource};
use crate::{Address, Context, Result, Stream, resource};

/// One device's pools.
#[derive(Default)]
pub(super) struct Pools {
    default: OnceLock<Arc<Pool>>,
    chosen: Mutex<Option<Arc<Pool>>>,
    /// Some pool may hold more than its threshold.
    has_surplus: AtomicBool,
}

impl Pools {
    #[inline]
    pub(super) fn release_surplus(&self, context: &Context) {
        if self.has_surplus.load(SeqCst) && self.has_surplus.swap(false, SeqCst) {
            Pool::of_device(context).for_each(|pool| pool.trim_to(pool.release_threshold()));
        }
    }

    pub(super) fn reset(&self, context: &Context) {
        for pool in Pool::of_device(context) {
            // The default pool refuses.
            Pool::destroy(pool.handle).ok();
        }
    }
}

impl Context {
    pub fn default_pool(&'static self) -> &'static Arc<Pool> {
        self.memory.pools.default.get_or_init(|| Pool::create(self, PoolOptions::default()))
    }

    /// The pool that allocations which name none come from.
    pub fn current_pool(&'static self) -> Arc<Pool> {
        let chosen = self.memory.pools.chosen.lock().clone();
        chosen.unwrap_or_else(|| self.default_pool().clone())
    }

    pub fn set_current_pool(&self, pool: Arc<Pool>) -> Result<(), MemoryError> {
        if pool.context != self {
            return Err(MemoryError::PoolOfOtherDevice(pool.context.ordinal()));
        }
        *self.memory.pools.chosen.lock() = Some(pool);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PoolOptions {
    pub shareable: bool,
    /// The most that the pool may take from the device.
    pub max_size: Option<usize>,
}

/// The grounds on which a pool may give one stream what another freed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reuse {
    FollowingEvents,
    Opportunistic,
    InsertingWaits,
}

pub struct Pool {
    handle: RawHandle,
    context: &'static Context,
    options: PoolOptions,
    stock: Mutex<Stock>,
}

resource!(Pool, Kind::MemoryPool);

struct Stock {
    /// By size, then address.
    spare: BTreeMap<(usize, Address), Spare>,
    usage: Usage,
    release_threshold: usize,
    /// By [`Reuse`].
    allows: [bool; 3],
    /// By ordinal, for other devices.
    access: BTreeMap<usize, Access>,
}

struct Spare {
    block: Arc<Block>,
    /// The stream that freed the block, and where. `None` if the host waited and then freed it.
    freed_at: Option<(FreePoint, Box<dyn Marker>)>,
}

impl Spare {
    fn is_unused(&self) -> bool {
        self.freed_at.as_ref().is_none_or(|(_, marker)| marker.is_reached() != Ok(false))
    }
}

/// An allocation's hold on a block of a pool.
pub(super) struct Lease {
    pub pool: Arc<Pool>,
    pub block: Arc<Block>,
}

impl Lease {
    /// Returns the block, which the work that `stream` has been given may still be using.
    pub(super) fn end(&self, used: usize, stream: Option<&Stream>) -> Result<()> {
        let mark = |stream: &Stream| -> Result<_> {
            let marker = stream.context().device().create_marker(MarkerOptions::default())?;
            stream.queue().record(&*marker)?;
            Ok((FreePoint::next(stream), marker))
        };
        let freed_at = stream.map(mark).transpose();
        let range = &self.block.range;
        let mut stock = self.pool.stock.lock();
        stock.usage.used.current -= used;
        // Without a marker there is no telling when the block is unused, so the pool lets it go.
        let freed_at = freed_at.inspect_err(|_| stock.usage.reserved.current -= range.len())?;
        let spare = Spare { block: self.block.clone(), freed_at };
        stock.spare.insert((range.len(), range.start), spare);
        self.pool.note_surplus(&stock);
        Ok(())
    }
}

impl Pool {
    pub fn create(context: &'static Context, options: PoolOptions) -> Arc<Self> {
        let stock = Mutex::new(Stock {
            spare: BTreeMap::new(),
            usage: Usage::default(),
            release_threshold: 0,
            allows: [true; 3],
            access: BTreeMap::new(),
        });
        Self::table().insert_with(|handle| Self { handle, context, options, stock })
    }

    /// Ends the handle's life. What has been allocated from the pool stays until it is freed.
    pub fn destroy(handle: RawHandle) -> Result<()> {
        let pool = Self::table().get(handle)?;
        let pools = &pool.context.memory.pools;
        let is_default = pools.default.get().is_some_and(|default| default.handle == handle);
        require(!is_default, "a device's default pool cannot be destroyed")?;
        Self::table().remove(handle)?;
        pools.chosen.lock().take_if(|chosen| chosen.handle == handle);
        pool.let_go(0, |_| true);
        Ok(())
    }

    fn of_device(context: &Context) -> impl Iterator<Item = Arc<Self>> {
        let pools = Self::table().entries().into_iter().map(|(_, pool)| pool);
        pools.filter(move |pool| pool.context == context)
    }

    pub(super) fn trim_all(context: &Context) {
        Self::of_device(context).for_each(|pool| pool.trim_to(0));
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub fn options(&self) -> PoolOptions {
        self.options
    }

    /// Gives `size` bytes, never zero, for the work that `stream` is given from now on.
    pub fn allocate(self: &Arc<Self>, size: usize, stream: &Stream) -> Result<Address> {
        let block = match self.take_spare(size, stream)? {
            Some(block) => block,
            None => self.grow(size)?,
        };
        self.stock.lock().usage.used.add(size);
        let range = block.range.start..block.range.start + size;
        let origin = Origin::Pool(Lease { pool: self.clone(), block });
        let allocation = Allocation::over(self.context, range, origin, 0);
        table::hold(&allocation);
        Ok(allocation.address())
    }

    fn take_spare(&self, size: usize, stream: &Stream) -> Result<Option<Arc<Block>>> {
        let mut stock = self.stock.lock();
        let allows = |reuse: Reuse| stock.allows[reuse as usize];
        let is_ready = |spare: &Spare| {
            spare.freed_at.as_ref().is_none_or(|(point, _)| {
                point.stream == stream.id()
                    || allows(Reuse::FollowingEvents) && stream.frees.includes(*point)
                    || allows(Reuse::Opportunistic) && spare.is_unused()
            })
        };
        let mut near_in_size = stock.spare.range((size, 0)..=(size.saturating_mul(2), usize::MAX));
        let Some((&key, spare)) = near_in_size.find(|(_, spare)| is_ready(spare)) else {
            return Ok(None);
        };
        if let Some((point, marker)) = &spare.freed_at
            && point.stream != stream.id()
        {
            stream.queue().wait(&**marker)?;
        }
        Ok(stock.spare.remove(&key).map(|spare| spare.block))
    }

    fn grow(&self, size: usize) -> Result<Arc<Block>> {
        let limit = self.options.max_size.unwrap_or(usize::MAX);
        let others = limit.checked_sub(size).ok_or(DeviceError::OutOfMemory)?;
        // A block that work is still using stays alive until that work has finished.
        self.let_go(others, |_| true);
        let block = Block::new(self.context, MemoryKind::Device, size)?;
        let mut stock = self.stock.lock();
        if stock.usage.reserved.current > others {
            return Err(DeviceError::OutOfMemory.into());
        }
        stock.usage.reserved.add(size);
        Ok(Arc::new(block))
    }

    /// Gives unused blocks back to the device, until the pool has no more than `bytes` of it.
    pub fn trim_to(&self, bytes: usize) {
        self.let_go(bytes, Spare::is_unused);
    }

    fn let_go(&self, bytes: usize, may_go: impl Fn(&Spare) -> bool) {
        let mut guard = self.stock.lock();
        let stock = &mut *guard;
        let reserved = &mut stock.usage.reserved.current;
        if *reserved > bytes {
            stock.spare.retain(|(size, _), spare| {
                let goes = *reserved > bytes && may_go(spare);
                *reserved -= if goes { *size } else { 0 };
                !goes
            });
        }
        self.note_surplus(stock);
    }

    fn note_surplus(&self, stock: &Stock) {
        if !stock.spare.is_empty() && stock.usage.reserved.current > stock.release_threshold {
            self.context.memory.pools.has_surplus.store(true, SeqCst);
        }
    }

    pub fn usage(&self) -> Usage {
        self.stock.lock().usage
    }

    pub fn reset_used_high(&self) {
        self.stock.lock().usage.used.high = 0;
    }

    pub fn reset_reserved_high(&self) {
        self.stock.lock().usage.reserved.high = 0;
    }

    /// How much the pool may keep when the host waits for the device.
    pub fn release_threshold(&self) -> usize {
        self.stock.lock().release_threshold
    }

    pub fn set_release_threshold(&self, bytes: usize) {
        let mut stock = self.stock.lock();
        stock.release_threshold = bytes;
        self.note_surplus(&stock);
    }

    pub fn allows(&self, reuse: Reuse) -> bool {
        self.stock.lock().allows[reuse as usize]
    }

    pub fn allow(&self, reuse: Reuse, allowed: bool) {
        self.stock.lock().allows[reuse as usize] = allowed;
    }

    pub fn access(&self, device: &Context) -> Access {
        if device == self.context {
            return Access::ReadWrite;
        }
        self.stock.lock().access.get(&device.ordinal()).copied().unwrap_or_default()
    }

    /// Changes nothing unless every entry is valid. The pool's own device cannot be shut out.
    pub fn set_access(&self, list: &[(&'static Context, Access)]) -> Result<()> {
        for &(device, access) in list {
            let is_own = device == self.context;
            if if is_own { access == Access::None } else { !device.can_access_peer(self.context) } {
                let (device, peer) = (device.ordinal(), self.context.ordinal());
                return Err(MemoryError::NoPeer { device, peer }.into());
            }
        }
        for &(device, access) in list.iter().filter(|(device, _)| *device != self.context) {
            if access != Access::None {
                device.reach_memory_of(self.context)?;
            }
            self.stock.lock().access.insert(device.ordinal(), access);
        }
        Ok(())
    }
}
