//! Virtual memory, and memory that is shared between processes.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Range;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::ptr::null_mut;

use parking_lot::Mutex;
use rosehip_runtime::Address;
use rosehip_runtime::device::{
    Access, AddressRange, DeviceError, DeviceResult, Imported, IpcHandle, Mapper, Physical, own,
};

use crate::device::gpus;
use crate::driver::*;
use crate::gpu::Gpu;

const PRIVATE: CUmemAllocationHandleType = CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_NONE;
const DESCRIPTOR: CUmemAllocationHandleType =
    CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

pub struct AddressSpace {
    gpu: &'static Gpu,
    granularity: usize,
}

impl AddressSpace {
    pub fn of(gpu: &'static Gpu) -> DeviceResult<Self> {
        let least = CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM;
        let properties = allocation_properties(gpu, false);
        // SAFETY: the call writes its one output.
        let query =
            || unsafe { output(|out| cuMemGetAllocationGranularity(out, &properties, least)) };
        Ok(Self { gpu, granularity: gpu.run(query)? })
    }
}

fn location(gpu: &Gpu) -> CUmemLocation {
    CUmemLocation { type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, id: gpu.device }
}

fn allocation_properties(gpu: &Gpu, shareable: bool) -> CUmemAllocationProp {
    CUmemAllocationProp {
        type_: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
        requestedHandleTypes: if shareable { DESCRIPTOR } else { PRIVATE },
        location: location(gpu),
        win32HandleMetaData: null_mut(),
        // SAFETY: these are plain integers.
        allocFlags: unsafe { std::mem::zeroed() },
    }
}

impl Mapper for AddressSpace {
    fn granularity(&self) -> usize {
        self.granularity
    }

    fn reserve(
        &self,
        size: usize,
        alignment: usize,
        preferred: Address,
    ) -> DeviceResult<Box<dyn AddressRange>> {
        // SAFETY: the call writes its one output.
        let start = self.gpu.run(|| unsafe {
            output(|out| cuMemAddressReserve(out, size, alignment, preferred as u64, 0))
        })?;
        Ok(Box::new(Reservation { gpu: self.gpu, start, size, mappings: Mutex::default() }))
    }

    fn create_physical(&self, size: usize, shareable: bool) -> DeviceResult<Box<dyn Physical>> {
        Ok(Box::new(Pages::new(self.gpu, size, shareable)?))
    }

    fn import_physical(&self, file: BorrowedFd<'_>) -> DeviceResult<Box<dyn Physical>> {
        let file = file.as_raw_fd() as usize as *mut c_void;
        // SAFETY: the descriptor is open, and the call writes its one output.
        let import =
            || unsafe { output(|out| cuMemImportFromShareableHandle(out, file, DESCRIPTOR)) };
        Ok(Box::new(Pages { gpu: self.gpu, handle: self.gpu.run(import)?, size: None }))
    }

    fn export_allocation(&self, range: Range<Address>) -> DeviceResult<IpcHandle> {
        // SAFETY: the call writes its one output.
        let export = || unsafe { output(|out| cuIpcGetMemHandle(out, range.start as u64)) };
        Ok(self.gpu.run(export)?.reserved.map(|byte| byte as u8))
    }

    fn import_allocation(&self, handle: &IpcHandle) -> DeviceResult<Box<dyn Imported>> {
        let handle = CUipcMemHandle { reserved: handle.map(|byte| byte as _) };
        let flags = CUipcMem_flags::CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS as u32;
        // SAFETY: the driver checks the handle, and each call writes its outputs.
        self.gpu.run(|| unsafe {
            let start = output(|out| cuIpcOpenMemHandle_v2(out, handle, flags))?;
            let mut opened = Opened { gpu: self.gpu, start, size: 0 };
            check(cuMemGetAddressRange_v2(null_mut(), &mut opened.size, start))?;
            Ok(Box::new(opened) as Box<dyn Imported>)
        })
    }
}

struct Opened {
    gpu: &'static Gpu,
    start: CUdeviceptr,
    size: usize,
}

impl Imported for Opened {
    fn range(&self) -> Range<Address> {
        self.start as Address..self.start as Address + self.size
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        // SAFETY: the memory was opened, and nothing uses it any longer.
        self.gpu.call(|| unsafe { cuIpcCloseMemHandle(self.start) }).ok();
    }
}

struct Pages {
    gpu: &'static Gpu,
    handle: CUmemGenericAllocationHandle,
    size: Option<usize>,
}

impl Pages {
    fn new(gpu: &'static Gpu, size: usize, shareable: bool) -> DeviceResult<Self> {
        let properties = allocation_properties(gpu, shareable);
        // SAFETY: the call writes its one output.
        match gpu.run(|| unsafe { output(|out| cuMemCreate(out, size, &properties, 0)) }) {
            Err(DeviceError::OutOfMemory) if gpu.release_now() => Self::new(gpu, size, shareable),
            handle => Ok(Self { gpu, handle: handle?, size: Some(size) }),
        }
    }
}

impl Physical for Pages {
    fn size(&self) -> Option<usize> {
        self.size
    }

    fn export(&self) -> DeviceResult<OwnedFd> {
        // SAFETY: the call writes a new descriptor, which the caller then owns.
        self.gpu.run(|| unsafe {
            let export = |out: *mut RawFd| {
                cuMemExportToShareableHandle(out.cast(), self.handle, DESCRIPTOR, 0)
            };
            Ok(OwnedFd::from_raw_fd(output(export)?))
        })
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the memory for as long as it is mapped.
        self.gpu.call(|| unsafe { cuMemRelease(self.handle) }).ok();
    }
}

struct Reservation {
    gpu: &'static Gpu,
    start: CUdeviceptr,
    size: usize,
    /// The end of each mapping, by its start.
    mappings: Mutex<BTreeMap<Address, Address>>,
}

impl Reservation {
    fn grant(&self, range: &Range<Address>, grants: &[CUmemAccessDesc]) -> DeviceResult<()> {
        // SAFETY: the range is mapped.
        self.gpu.call(|| unsafe {
            cuMemSetAccess(range.start as u64, range.len(), grants.as_ptr(), grants.len())
        })
    }
}

fn grant(gpu: &Gpu, access: Access) -> CUmemAccessDesc {
    let flags = match access {
        Access::None => CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_NONE,
        Access::Read => CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READ,
        Access::ReadWrite => CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
    };
    CUmemAccessDesc { location: location(gpu), flags }
}

impl AddressRange for Reservation {
    fn address(&self) -> Address {
        self.start as Address
    }

    fn map(&self, range: Range<Address>, physical: &dyn Physical) -> DeviceResult<()> {
        let pages = own::<Pages>(physical).handle;
        // SAFETY: the addresses are reserved and vacant.
        self.gpu.call(|| unsafe { cuMemMap(range.start as u64, range.len(), 0, pages, 0) })?;
        self.mappings.lock().insert(range.start, range.end);
        Ok(())
    }

    fn commit(&self, range: Range<Address>) -> DeviceResult<()> {
        self.map(range.clone(), &Pages::new(self.gpu, range.len(), false)?)?;
        let users = gpus().filter(|user| user.can_reach(self.gpu));
        let grants: Vec<_> = users.map(|user| grant(user, Access::ReadWrite)).collect();
        self.grant(&range, &grants).inspect_err(|_| drop(self.unmap(range)))
    }

    fn unmap(&self, range: Range<Address>) -> DeviceResult<()> {
        self.mappings.lock().remove(&range.start);
        // SAFETY: the range is one mapping, which nothing uses any longer.
        self.gpu.call(|| unsafe { cuMemUnmap(range.start as u64, range.len()) })
    }

    fn set_access(&self, range: Range<Address>, access: &[Access]) -> DeviceResult<()> {
        let grants: Vec<_> = gpus()
            .zip(access)
            .filter(|&(user, &access)| access != Access::None || user.can_reach(self.gpu))
            .map(|(user, &access)| grant(user, access))
            .collect();
        self.grant(&range, &grants)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        for (start, end) in std::mem::take(self.mappings.get_mut()) {
            self.unmap(start..end).ok();
        }
        // SAFETY: nothing is mapped there now.
        self.gpu.call(|| unsafe { cuMemAddressFree(self.start, self.size) }).ok();
    }
}
