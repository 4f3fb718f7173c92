//! Virtual memory management: addresses and memory obtained apart, and mapped by the program.

use std::collections::BTreeMap;
use std::ops::Range;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::Arc;

use parking_lot::Mutex;

use super::allocation::Origin;
use super::error::require;
use super::{Allocation, MemoryError, lifetime, table};
use crate::device::{Access, AddressRange, DeviceError, Physical};
use crate::handle::{HandleError, Kind, RawHandle, Resource};
use crate::{Address, Context, Result, Runtime, resource};

/// Memory with no address. It lasts, and so does its handle, while it is mapped or retained.
pub struct PhysicalMemory {
    handle: RawHandle,
    context: &'static Context,
    shareable: bool,
    memory: Box<dyn Physical>,
    holders: Mutex<Holders>,
}

struct Holders {
    program: usize,
    mappings: usize,
}

resource!(PhysicalMemory, Kind::PhysicalMemory);

impl PhysicalMemory {
    pub fn create(context: &'static Context, size: usize, shareable: bool) -> Result<Arc<Self>> {
        let mapper = context.device().mapper()?;
        check_granular(context, &[size])?;
        require(size != 0, "the size is zero")?;
        Ok(Self::insert(context, shareable, mapper.create_physical(size, shareable)?))
    }

    pub fn import(context: &'static Context, file: BorrowedFd<'_>) -> Result<Arc<Self>> {
        Ok(Self::insert(context, true, context.device().mapper()?.import_physical(file)?))
    }

    fn insert(context: &'static Context, shareable: bool, memory: Box<dyn Physical>) -> Arc<Self> {
        let holders = Mutex::new(Holders { program: 1, mappings: 0 });
        Self::table().insert_with(|handle| Self { handle, context, shareable, memory, holders })
    }

    pub fn export(&self) -> Result<OwnedFd> {
        require(self.shareable, "the memory was not created for sharing")?;
        Ok(self.memory.export()?)
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub fn is_shareable(&self) -> bool {
        self.shareable
    }

    /// Undoes the creation, or one [`Reservation::retain`].
    pub fn release(&self) -> Result<()> {
        let mut holders = self.holders.lock();
        let dead = HandleError::Dead(Kind::PhysicalMemory, self.handle);
        holders.program = holders.program.checked_sub(1).ok_or(dead)?;
        self.expire_if_unheld(&holders);
        Ok(())
    }

    fn expire_if_unheld(&self, holders: &Holders) {
        if holders.program + holders.mappings == 0 {
            Self::table().remove(self.handle).ok();
        }
    }
}

struct Mapping {
    range: Range<Address>,
    physical: Arc<PhysicalMemory>,
    /// By ordinal.
    access: Vec<Access>,
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let mut holders = self.physical.holders.lock();
        holders.mappings -= 1;
        self.physical.expire_if_unheld(&holders);
    }
}

type Mappings = BTreeMap<Address, Mapping>;

pub struct Reservation {
    addresses: Box<dyn AddressRange>,
    mappings: Mutex<Mappings>,
}

fn check_granular(context: &Context, numbers: &[usize]) -> Result<()> {
    let granularity = context.device().mapper()?.granularity();
    let granular = numbers.iter().all(|number| number.is_multiple_of(granularity));
    Ok(require(granular, "an address or a size is not a multiple of the granularity")?)
}

/// Reserves addresses, at `preferred` if it can. An `alignment` of zero means any.
pub fn reserve_addresses(
    context: &'static Context,
    size: usize,
    alignment: usize,
    preferred: Address,
) -> Result<Address> {
    let mapper = context.device().mapper()?;
    // AMD's runtime answers an impossible size or alignment as it does a lack of addresses.
    let is_possible = size != 0 && (alignment == 0 || alignment.is_power_of_two());
    if !is_possible || !size.is_multiple_of(mapper.granularity()) {
        return Err(DeviceError::OutOfMemory.into());
    }
    let alignment = alignment.max(mapper.granularity());
    let preferred = if preferred.is_multiple_of(alignment) { preferred } else { 0 };
    let addresses = mapper.reserve(size, alignment, preferred)?;
    let start = addresses.address();
    let reservation = Reservation { addresses, mappings: Mutex::default() };
    table::hold(&Allocation::over(context, start..start + size, Origin::Reserved(reservation), 0));
    Ok(start)
}

/// Frees a whole reservation, with anything that is still mapped in it.
pub fn free_addresses(address: Address, size: usize) -> Result<()> {
    let allocation = Allocation::get(address)?;
    let is_whole = allocation.address() == address && allocation.size() == size;
    require(is_whole, "the range is not that of a reservation")?;
    if !Reservation::of(&allocation)?.mappings.lock().is_empty() {
        wait_for_devices()?;
    }
    lifetime::release(&allocation)
}

fn wait_for_devices() -> Result<()> {
    Runtime::get()?.contexts().iter().try_for_each(Context::synchronize)
}

fn find(mappings: &Mappings, address: Address) -> Option<&Mapping> {
    let (_, mapping) = mappings.range(..=address).next_back()?;
    mapping.range.contains(&address).then_some(mapping)
}

/// Fails unless `range` is made of whole mappings.
fn check_tiled(mappings: &Mappings, range: &Range<Address>) -> Result<(), MemoryError> {
    let mut tiles = mappings.range(range.clone()).map(|(_, mapping)| &mapping.range);
    let end = tiles.try_fold(range.start, |end, tile| (tile.start == end).then_some(tile.end));
    require(!range.is_empty() && end == Some(range.end), "the range is not made of whole mappings")
}

impl Reservation {
    pub fn of(allocation: &Allocation) -> Result<&Self, MemoryError> {
        match &allocation.origin {
            Origin::Reserved(reservation) => Ok(reservation),
            _ => Err(MemoryError::Invalid("the address is not in a reservation")),
        }
    }

    /// Maps the start of `physical` at `range`, which is in this reservation.
    pub fn map(&self, range: Range<Address>, physical: Arc<PhysicalMemory>) -> Result<()> {
        check_granular(physical.context, &[range.start, range.end])?;
        let fits = physical.memory.size().is_none_or(|size| range.len() <= size);
        require(fits && !range.is_empty(), "the size is zero, or more than that of the memory")?;
        let access = vec![Access::None; Runtime::get()?.contexts().len()];
        let mut mappings = self.mappings.lock();
        let previous = mappings.range(..range.end).next_back();
        let is_vacant = previous.is_none_or(|(_, previous)| previous.range.end <= range.start);
        require(is_vacant, "part of the range is mapped already")?;
        self.addresses.map(range.clone(), &*physical.memory)?;
        physical.holders.lock().mappings += 1;
        mappings.insert(range.start, Mapping { range, physical, access });
        Ok(())
    }

    /// Waits for the devices, and unmaps.
    pub fn unmap(&self, range: Range<Address>) -> Result<()> {
        check_tiled(&self.mappings.lock(), &range)?;
        let waited = wait_for_devices();
        let mut mappings = self.mappings.lock();
        for (_, mapping) in mappings.extract_if(range, |_, _| true) {
            self.addresses.unmap(mapping.range.clone())?;
        }
        waited
    }

    pub fn set_access(&self, range: Range<Address>, list: &[(&Context, Access)]) -> Result<()> {
        let mut mappings = self.mappings.lock();
        check_tiled(&mappings, &range)?;
        for (_, mapping) in mappings.range_mut(range) {
            let mut access = mapping.access.clone();
            for &(device, granted) in list {
                access[device.ordinal()] = granted;
            }
            self.addresses.set_access(mapping.range.clone(), &access)?;
            mapping.access = access;
        }
        Ok(())
    }

    pub fn access(&self, address: Address, device: &Context) -> Result<Access, MemoryError> {
        self.with_mapping(address, |mapping| mapping.access[device.ordinal()])
    }

    /// Gives the program a further reference to the memory that is mapped at `address`.
    pub fn retain(&self, address: Address) -> Result<RawHandle, MemoryError> {
        self.with_mapping(address, |mapping| {
            mapping.physical.holders.lock().program += 1;
            mapping.physical.handle
        })
    }

    /// The memory that is mapped at `address`.
    pub fn physical_at(&self, address: Address) -> Option<Arc<PhysicalMemory>> {
        self.with_mapping(address, |mapping| mapping.physical.clone()).ok()
    }

    pub(super) fn mapping_at(&self, address: Address) -> Option<Range<Address>> {
        self.with_mapping(address, |mapping| mapping.range.clone()).ok()
    }

    /// Fails unless some device has the access `needed` to every part of `range`.
    pub(super) fn check_access(
        &self,
        mut range: Range<Address>,
        needed: Access,
    ) -> Result<(), MemoryError> {
        while !range.is_empty() {
            let allowed_until = self.with_mapping(range.start, |mapping| {
                mapping.access.iter().any(|&access| access >= needed).then_some(mapping.range.end)
            })?;
            range.start = allowed_until.ok_or(MemoryError::Inaccessible(range.start))?;
        }
        Ok(())
    }

    fn with_mapping<T>(
        &self,
        address: Address,
        read: impl FnOnce(&Mapping) -> T,
    ) -> Result<T, MemoryError> {
        find(&self.mappings.lock(), address).map(read).ok_or(MemoryError::Unknown(address))
    }
}
