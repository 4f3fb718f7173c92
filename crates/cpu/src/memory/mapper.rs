//! Virtual memory management, over the process's own page tables.

use std::collections::BTreeMap;
use std::ops::Range;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::Address;
use rosehip_runtime::device::{
    Access, AddressRange, DeviceError, DeviceResult, Imported, IpcHandle, Mapper, Physical, own,
};

use super::budget::{Budget, Charge};
use super::pages::{HUGE_PAGE, PAGE, Pages};
use super::sharing::{self, MemoryFile};
use super::{Memory, system_error};

impl Mapper for Memory {
    fn granularity(&self) -> usize {
        PAGE
    }

    fn reserve(
        &self,
        size: usize,
        alignment: usize,
        preferred: Address,
    ) -> DeviceResult<Box<dyn AddressRange>> {
        let alignment = if size >= HUGE_PAGE { alignment.max(HUGE_PAGE) } else { alignment };
        let exact = (preferred != 0).then(|| Pages::inaccessible(size, preferred).ok()).flatten();
        let (address, pages) = match exact.filter(|pages| pages.range().start == preferred) {
            Some(pages) => (preferred, pages),
            None => {
                let padded = size.checked_add(alignment - PAGE).ok_or(DeviceError::OutOfMemory)?;
                let pages = Pages::inaccessible(padded, 0).map_err(system_error)?;
                (pages.range().start.next_multiple_of(alignment), pages)
            }
        };
        let budget = self.device.clone();
        Ok(Box::new(Reserved { address, pages, budget, charges: Mutex::default() }))
    }

    fn create_physical(&self, size: usize, shareable: bool) -> DeviceResult<Box<dyn Physical>> {
        let charge = Some(Arc::new(self.device.charge(size)?));
        // Descriptors are few, so only memory that can be exported takes one.
        let file = shareable.then(|| MemoryFile::create(size)).transpose()?;
        let pages = match &file {
            Some(file) => file.map()?,
            None => Pages::shared(size).map_err(system_error)?,
        };
        Ok(Box::new(Frames { pages, file, charge }))
    }

    fn import_physical(&self, file: BorrowedFd<'_>) -> DeviceResult<Box<dyn Physical>> {
        let foreign = || DeviceError::InvalidValue("the file is not exported memory".into());
        let file = MemoryFile::adopt(file).ok_or_else(foreign)?;
        Ok(Box::new(Frames { pages: file.map()?, file: Some(file), charge: None }))
    }

    fn export_allocation(&self, range: Range<Address>) -> DeviceResult<IpcHandle> {
        let mut blocks = self.blocks.lock();
        sharing::export(blocks.get_mut(&range.start).expect("only allocations are exported"), range)
    }

    fn export_from(&self, whole: &IpcHandle, offset: usize) -> DeviceResult<IpcHandle> {
        Ok(sharing::advance(whole, offset))
    }

    fn import_allocation(&self, handle: &IpcHandle) -> DeviceResult<Box<dyn Imported>> {
        Ok(Box::new(sharing::import(handle)?))
    }
}

struct Frames {
    /// A mapping that the program never sees, which its own mappings duplicate.
    pages: Pages,
    file: Option<MemoryFile>,
    charge: Option<Arc<Charge>>,
}

impl Physical for Frames {
    fn size(&self) -> Option<usize> {
        Some(self.pages.range().len())
    }

    fn export(&self) -> DeviceResult<OwnedFd> {
        self.file.as_ref().expect("only shareable memory is exported").duplicate()
    }
}

struct Reserved {
    address: Address,
    pages: Pages,
    budget: Arc<Budget>,
    /// By the start of each mapping.
    charges: Mutex<BTreeMap<Address, Option<Arc<Charge>>>>,
}

impl AddressRange for Reserved {
    fn address(&self) -> Address {
        self.address
    }

    fn map(&self, range: Range<Address>, physical: &dyn Physical) -> DeviceResult<()> {
        let frames = own::<Frames>(physical);
        self.pages.alias(range.clone(), &frames.pages).map_err(system_error)?;
        self.charges.lock().insert(range.start, frames.charge.clone());
        self.set_access(range, &[])
    }

    fn commit(&self, range: Range<Address>) -> DeviceResult<()> {
        let charge = Arc::new(self.budget.charge(range.len())?);
        self.pages.renew(range.clone()).map_err(system_error)?;
        self.charges.lock().insert(range.start, Some(charge));
        Ok(())
    }

    fn unmap(&self, range: Range<Address>) -> DeviceResult<()> {
        self.charges.lock().remove(&range.start);
        self.pages.vacate(range).map_err(system_error)
    }

    /// The devices share one page table, so each has what any has been given.
    fn set_access(&self, range: Range<Address>, access: &[Access]) -> DeviceResult<()> {
        let widest = access.iter().copied().max().unwrap_or_default();
        self.pages.protect(range, widest).map_err(system_error)
    }
}
