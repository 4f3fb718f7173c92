//! What a back end implements for managed memory, virtual memory and sharing between processes.

use std::any::Any;
use std::ops::Range;
use std::os::fd::{BorrowedFd, OwnedFd};

use super::{DeviceError, DeviceResult};
use crate::Address;

/// The bytes by which another process finds an allocation.
pub type IpcHandle = [u8; 64];

/// A device's control over its address space.
pub trait Mapper: Send + Sync {
    /// The unit of the sizes and addresses of reservations, physical memory and mappings.
    fn granularity(&self) -> usize;

    /// Reserves `size` addresses, at `preferred` if that is not zero and they are free.
    /// `alignment` is a power of two, and no less than the granularity.
    fn reserve(
        &self,
        size: usize,
        alignment: usize,
        preferred: Address,
    ) -> DeviceResult<Box<dyn AddressRange>>;

    fn create_physical(&self, size: usize, shareable: bool) -> DeviceResult<Box<dyn Physical>>;

    fn import_physical(&self, file: BorrowedFd<'_>) -> DeviceResult<Box<dyn Physical>>;

    /// Offers a whole allocation of device memory to other processes, until it is freed.
    /// This is called once for an allocation, with every device idle.
    fn export_allocation(&self, range: Range<Address>) -> DeviceResult<IpcHandle>;

    /// The handle of an exported allocation from `offset` on, which is inside it and not zero.
    fn export_from(&self, _whole: &IpcHandle, _offset: usize) -> DeviceResult<IpcHandle> {
        Err(DeviceError::Unsupported("exporting a pointer to the inside of an allocation"))
    }

    fn import_allocation(&self, handle: &IpcHandle) -> DeviceResult<Box<dyn Imported>>;
}

/// Another process's allocation, which dropping closes.
pub trait Imported: Send + Sync {
    fn range(&self) -> Range<Address>;
}

/// Memory with no address. Its mappings outlive this value.
pub trait Physical: Any + Send + Sync {
    /// Unknown only for imported memory, on a device that cannot tell.
    fn size(&self) -> Option<usize>;

    /// Called only if the memory was created shareable, or imported.
    fn export(&self) -> DeviceResult<OwnedFd>;
}

/// Addresses with no memory. Dropping them unmaps whatever is still mapped.
pub trait AddressRange: Send + Sync {
    fn address(&self) -> Address;

    /// Puts the start of `physical` at the vacant addresses `range`, accessible to no device.
    fn map(&self, range: Range<Address>, physical: &dyn Physical) -> DeviceResult<()>;

    /// Puts fresh memory at the vacant addresses `range`, which the device that reserved them and
    /// its peers can read and write. It counts as used memory until it is unmapped.
    fn commit(&self, range: Range<Address>) -> DeviceResult<()>;

    /// Undoes one `map` or `commit`.
    fn unmap(&self, range: Range<Address>) -> DeviceResult<()>;

    /// Sets every device's access, by ordinal, to one mapping.
    fn set_access(&self, range: Range<Address>, access: &[Access]) -> DeviceResult<()>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    #[default]
    None,
    Read,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// By ordinal. Lists of locations have the devices first.
    Device(usize),
    Host,
}

/// A hint about how managed memory will be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    ReadMostly(bool),
    PreferredLocation(Option<Location>),
    AccessedBy(Location, bool),
    CoarseGrain(bool),
}
