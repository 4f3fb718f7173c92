//! The runtime's [`Device`] interface over one GPU.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::device::*;
use rosehip_runtime::{Address, Plan, Runtime};

use crate::driver::*;
use crate::gpu::{Gpu, Lazy};
use crate::graph::Graph;
use crate::kernel::Kernel;
use crate::mapping::AddressSpace;
use crate::marker::Event;
use crate::queue::NvidiaQueue;

pub struct NvidiaDevice {
    gpu: &'static Gpu,
    address_space: Lazy<AddressSpace>,
    /// What each limit that the program has set was before that.
    original_limits: Mutex<Vec<(Limit, usize)>>,
}

impl NvidiaDevice {
    pub fn new(gpu: &'static Gpu) -> Self {
        Self { gpu, address_space: Lazy::default(), original_limits: Mutex::default() }
    }
}

/// The GPUs that the program sees, by ordinal.
pub fn gpus() -> impl Iterator<Item = &'static Gpu> {
    let contexts = Runtime::get().map(Runtime::contexts).unwrap_or_default();
    contexts.iter().map(|context| own::<NvidiaDevice>(context.device()).gpu)
}

pub fn driver_device(location: Location) -> CUdevice {
    const HOST: CUdevice = -1;
    match location {
        Location::Host => HOST,
        Location::Device(ordinal) => gpus().nth(ordinal).expect("ordinals are checked").device,
    }
}

fn driver_limit(limit: Limit) -> CUlimit {
    match limit {
        Limit::Stack => CUlimit::CU_LIMIT_STACK_SIZE,
        Limit::Heap => CUlimit::CU_LIMIT_MALLOC_HEAP_SIZE,
    }
}

/// `size` bytes of a kind of memory.
pub fn allocate(gpu: &Gpu, kind: MemoryKind, size: usize) -> DeviceResult<Address> {
    const EVERYWHERE: u32 = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    const ANY_STREAM: u32 = CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL as u32;
    // SAFETY: each call writes its one output.
    let address = gpu.run(|| unsafe {
        output(|out: *mut CUdeviceptr| match kind {
            MemoryKind::Device => cuMemAlloc_v2(out, size),
            MemoryKind::Pinned => cuMemHostAlloc(out.cast(), size, EVERYWHERE),
            MemoryKind::Managed => cuMemAllocManaged(out, size, ANY_STREAM),
        })
    });
    match address {
        // The driver's answer to a size that is beyond all reason.
        Err(DeviceError::InvalidValue(_)) => Err(DeviceError::OutOfMemory),
        Err(DeviceError::OutOfMemory) if gpu.release_now() => allocate(gpu, kind, size),
        address => Ok(address? as Address),
    }
}

impl Device for NvidiaDevice {
    fn properties(&self) -> &Properties {
        &self.gpu.properties
    }

    fn allocate(&self, kind: MemoryKind, size: usize) -> DeviceResult<Address> {
        allocate(self.gpu, kind, size)
    }

    fn free(&self, kind: MemoryKind, address: Address, _size: usize) {
        // SAFETY: the address came from `allocate`, and nothing uses it any longer.
        self.gpu.release(move || unsafe {
            match kind {
                MemoryKind::Pinned => cuMemFreeHost(address as *mut c_void),
                MemoryKind::Device | MemoryKind::Managed => cuMemFree_v2(address as u64),
            }
        });
    }

    fn register_host(&self, address: Address, size: usize) -> DeviceResult<Address> {
        const EVERYWHERE: u32 = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
        let memory = address as *mut c_void;
        // SAFETY: the driver checks that the range is mapped.
        self.gpu.run(|| unsafe {
            check(cuMemHostRegister_v2(memory, size, EVERYWHERE))?;
            Ok(output(|out| cuMemHostGetDevicePointer_v2(out, memory, 0))? as Address)
        })
    }

    fn unregister_host(&self, address: Address) {
        // SAFETY: the address was registered, and nothing uses it any longer.
        self.gpu.call(|| unsafe { cuMemHostUnregister(address as *mut c_void) }).ok();
    }

    fn memory_info(&self) -> DeviceResult<MemoryInfo> {
        self.gpu.release_if_idle();
        let mut info = MemoryInfo { free: 0, total: 0 };
        // SAFETY: the call writes its two outputs.
        self.gpu.call(|| unsafe { cuMemGetInfo_v2(&mut info.free, &mut info.total) })?;
        Ok(info)
    }

    fn mapper(&self) -> DeviceResult<&dyn Mapper> {
        Ok(self.address_space.get_or_make(|| AddressSpace::of(self.gpu))?)
    }

    fn advise(&self, managed: Range<Address>, advice: Advice) -> DeviceResult<()> {
        use CUmem_advise_enum::*;
        let (advice, location) = match advice {
            Advice::ReadMostly(true) => (CU_MEM_ADVISE_SET_READ_MOSTLY, None),
            Advice::ReadMostly(false) => (CU_MEM_ADVISE_UNSET_READ_MOSTLY, None),
            Advice::PreferredLocation(None) => (CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, None),
            Advice::PreferredLocation(place) => (CU_MEM_ADVISE_SET_PREFERRED_LOCATION, place),
            Advice::AccessedBy(user, true) => (CU_MEM_ADVISE_SET_ACCESSED_BY, Some(user)),
            Advice::AccessedBy(user, false) => (CU_MEM_ADVISE_UNSET_ACCESSED_BY, Some(user)),
            // It permits weaker coherence, which NVIDIA's managed memory has no use for.
            Advice::CoarseGrain(_) => return Ok(()),
        };
        let device = location.map_or(self.gpu.device, driver_device);
        // SAFETY: the range is managed memory.
        self.gpu
            .call(|| unsafe { cuMemAdvise(managed.start as u64, managed.len(), advice, device) })
    }

    fn can_access_peer(&self, peer: &dyn Device) -> bool {
        self.gpu.can_reach(own::<Self>(peer).gpu)
    }

    fn set_peer_access(&self, peer: &dyn Device, enabled: bool) -> DeviceResult<()> {
        let peer = own::<Self>(peer).gpu.context()?;
        // SAFETY: a context is never released.
        self.gpu.call(|| unsafe {
            if enabled { cuCtxEnablePeerAccess(peer, 0) } else { cuCtxDisablePeerAccess(peer) }
        })
    }

    fn write(&self, destination: Address, bytes: &[u8]) -> DeviceResult<()> {
        // SAFETY: the runtime has checked the destination.
        unsafe { self.gpu.copy_now(destination as u64, bytes.as_ptr() as u64, bytes.len()) }
    }

    fn read(&self, source: Address, bytes: &mut [u8]) -> DeviceResult<()> {
        // SAFETY: the runtime has checked the source.
        unsafe { self.gpu.copy_now(bytes.as_mut_ptr() as u64, source as u64, bytes.len()) }
    }

    fn specializes_block_shapes(&self) -> bool {
        false
    }

    fn load_kernel(
        &self,
        source: &KernelSource,
        _block: Option<[u32; 3]>,
    ) -> DeviceResult<Box<dyn KernelCode>> {
        Ok(Box::new(Kernel::load(self.gpu, source, Default::default())?))
    }

    fn create_queue(&self, priority: i32) -> DeviceResult<Box<dyn Queue>> {
        Ok(Box::new(NvidiaQueue::new(self.gpu, priority)?))
    }

    fn create_marker(&self, options: MarkerOptions) -> DeviceResult<Box<dyn Marker>> {
        Ok(Box::new(Event::new(self.gpu, options)?))
    }

    fn prepare(&self, plan: Arc<Plan>) -> DeviceResult<Arc<dyn Executable>> {
        Ok(Arc::new(Graph::new(self.gpu, plan)))
    }

    fn synchronize(&self) -> DeviceResult<()> {
        if !self.gpu.is_started() {
            return Ok(());
        }
        // SAFETY: takes no pointer.
        self.gpu.call(|| unsafe { cuCtxSynchronize() })?;
        self.gpu.release_if_idle();
        Ok(())
    }

    fn limit(&self, limit: Limit) -> DeviceResult<usize> {
        // SAFETY: the call writes its one output.
        self.gpu.run(|| unsafe { output(|out| cuCtxGetLimit(out, driver_limit(limit))) })
    }

    fn set_limit(&self, limit: Limit, value: usize) -> DeviceResult<()> {
        let mut originals = self.original_limits.lock();
        let before = self.limit(limit)?;
        // SAFETY: takes no pointer.
        self.gpu.call(|| unsafe { cuCtxSetLimit(driver_limit(limit), value) })?;
        if originals.iter().all(|&(changed, _)| changed != limit) {
            originals.push((limit, before));
        }
        Ok(())
    }

    /// NVIDIA's driver gives a process no way back from a fault, so that stays.
    fn reset(&self) -> DeviceResult<()> {
        self.synchronize()?;
        for (limit, value) in self.original_limits.lock().drain(..) {
            // SAFETY: takes no pointer.
            match self.gpu.call(|| unsafe { cuCtxSetLimit(driver_limit(limit), value) }) {
                // The heap's size is fixed once a kernel has used it.
                Err(DeviceError::InvalidValue(_)) if limit == Limit::Heap => {}
                result => result?,
            }
        }
        Ok(())
    }
}
