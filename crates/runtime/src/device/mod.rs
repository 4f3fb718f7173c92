//! What a back end implements: execution, and no HIP rule.
//!
//! Everything that reaches these traits has been validated. All the devices of one process come
//! from one back end, so it may downcast any kernel, marker or executable to its own type.

mod error;
mod mapping;
mod properties;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub use error::{DeviceError, DeviceResult, Fault};
pub use mapping::{Access, AddressRange, Advice, Imported, IpcHandle, Location, Mapper, Physical};
pub use properties::{Limit, Properties};
use rosehip_object::CodeObject;

use crate::{Address, Operation, Plan};

/// One processor that runs kernels. Any thread may call any method.
///
/// Making one must be cheap: threads and driver contexts should wait for their first use.
pub trait Device: Any + Send + Sync {
    fn properties(&self) -> &Properties;

    /// Gives `size` bytes, never zero, aligned to at least 256, at one address for host and device.
    fn allocate(&self, kind: MemoryKind, size: usize) -> DeviceResult<Address>;

    /// Takes back what [`Device::allocate`] gave. No queued work uses it any longer.
    fn free(&self, kind: MemoryKind, address: Address, size: usize);

    /// Lets kernels reach the program's own memory, and gives the address that they must use.
    fn register_host(&self, address: Address, size: usize) -> DeviceResult<Address>;

    fn unregister_host(&self, address: Address);

    fn memory_info(&self) -> DeviceResult<MemoryInfo>;

    /// Virtual memory, graph allocations and sharing between processes all rest on this.
    fn mapper(&self) -> DeviceResult<&dyn Mapper> {
        Err(DeviceError::Unsupported("managing its address space"))
    }

    /// Acts on a hint, which means nothing where managed memory never moves. The runtime itself
    /// remembers what was advised.
    fn advise(&self, _managed: Range<Address>, _advice: Advice) -> DeviceResult<()> {
        Ok(())
    }

    /// Whether this device can use the memory of another. Integrated devices always can.
    fn can_access_peer(&self, _peer: &dyn Device) -> bool {
        self.properties().integrated
    }

    /// Called only for a peer that the device can access, and only to change the setting.
    fn set_peer_access(&self, _peer: &dyn Device, _enabled: bool) -> DeviceResult<()> {
        Ok(())
    }

    /// Writes to memory from [`Device::allocate`] before returning, without waiting for any queue.
    fn write(&self, destination: Address, bytes: &[u8]) -> DeviceResult<()>;

    /// Reads memory from [`Device::allocate`] before returning, without waiting for any queue.
    fn read(&self, source: Address, bytes: &mut [u8]) -> DeviceResult<()>;

    /// Whether compiling a kernel for one block shape pays. If not, only `None` is asked for.
    fn specializes_block_shapes(&self) -> bool;

    /// Compiles and loads a kernel on the calling thread, for one block shape or for any.
    /// The runtime caches the result.
    fn load_kernel(
        &self,
        source: &KernelSource,
        block: Option<[u32; 3]>,
    ) -> DeviceResult<Box<dyn KernelCode>>;

    /// Makes a queue that is ordered with no other. `priority` is -1 (most urgent), 0 or 1.
    fn create_queue(&self, priority: i32) -> DeviceResult<Box<dyn Queue>>;

    fn create_marker(&self, options: MarkerOptions) -> DeviceResult<Box<dyn Marker>>;

    /// Readies a plan to be launched any number of times, through [`Operation::Graph`].
    fn prepare(&self, plan: Arc<Plan>) -> DeviceResult<Arc<dyn Executable>>;

    /// Waits for all work submitted so far, on dropped queues too.
    fn synchronize(&self) -> DeviceResult<()>;

    fn limit(&self, limit: Limit) -> DeviceResult<usize>;

    fn set_limit(&self, limit: Limit, value: usize) -> DeviceResult<()>;

    /// Forgets any [`Fault`] and restores the limits. The device is idle.
    fn reset(&self) -> DeviceResult<()>;
}

/// Runs operations one after another, apart from the thread that submits them.
///
/// Dropping a queue never blocks, and what was submitted still runs. After a [`Fault`], waiting on
/// or querying any queue or marker of the device gives that fault, until [`Device::reset`].
pub trait Queue: Any + Send + Sync {
    /// Adds an operation. This is the hot path, and only a copy of pageable memory may wait in it.
    fn submit(&self, operation: Operation) -> DeviceResult<()>;

    /// Makes `marker` stand for all that has been submitted so far.
    fn record(&self, marker: &dyn Marker) -> DeviceResult<()>;

    /// Holds later work until what `marker` now stands for has finished. It may be another
    /// device's, and recording it again does not affect this wait.
    fn wait(&self, marker: &dyn Marker) -> DeviceResult<()>;

    /// Moves managed memory, in order with other work, where that is something that can be done.
    fn prefetch(&self, _managed: Range<Address>, _to: Location) -> DeviceResult<()> {
        Ok(())
    }

    fn is_idle(&self) -> DeviceResult<bool>;

    /// Waits for all that has been submitted so far.
    fn synchronize(&self) -> DeviceResult<()>;
}

/// A point in a queue, which each recording moves. One never recorded counts as reached.
///
/// Launching a plan records the markers of its [`Operation::Record`] steps at once, as far as the
/// host can tell. Dropping a marker never blocks.
pub trait Marker: Any + Send + Sync {
    fn is_reached(&self) -> DeviceResult<bool>;

    fn synchronize(&self) -> DeviceResult<()>;

    /// The time between two timed markers of one device.
    fn since(&self, start: &dyn Marker) -> DeviceResult<Elapsed>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Elapsed {
    Forward(Duration),
    /// The start was reached after the end.
    Backward(Duration),
    /// One of the two has not been reached.
    Pending,
    /// One of the two has never been recorded.
    Unrecorded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MarkerOptions {
    pub timed: bool,
    /// A waiting host thread should sleep rather than spin.
    pub sleeps: bool,
}

/// A kernel as its module has it on one device.
#[derive(Clone)]
pub struct KernelSource {
    pub object: Arc<CodeObject>,
    /// Index into the object's kernels.
    pub index: u32,
    /// The address on this device of each of the object's variables.
    pub variables: Arc<[Address]>,
}

impl KernelSource {
    pub fn signature(&self) -> &rosehip_object::Kernel {
        &self.object.contents().kernels[self.index as usize]
    }
}

/// A loaded kernel. Dropping it must not disturb a launch that is still running.
pub trait KernelCode: Any + Send + Sync {
    fn resources(&self) -> KernelResources;

    /// How many such blocks one multiprocessor keeps going at once. A cooperative launch of that
    /// many on every multiprocessor must be able to pass a grid barrier.
    fn resident_blocks(&self, block_threads: u32, dynamic_shared_bytes: u32) -> DeviceResult<u32>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelResources {
    pub registers: u32,
    /// Private memory for each thread.
    pub local_bytes: u32,
    /// The largest block that the device can run this code with.
    pub max_block_threads: u32,
}

/// A prepared [`Plan`]. Dropping it neither blocks nor cancels a launch. Its launches run one
/// after another, even on different queues.
pub trait Executable: Any + Send + Sync {
    /// Does ahead of time, in `queue`'s order, any set-up that the first launch would do.
    fn upload(&self, _queue: &dyn Queue) -> DeviceResult<()> {
        Ok(())
    }

    /// Says, before its first launch, that this is an update of `previous`, which it may reuse.
    fn succeed(&self, _previous: &dyn Executable) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryKind {
    Device,
    /// Host memory that every device can reach.
    Pinned,
    Managed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemoryInfo {
    pub free: usize,
    pub total: usize,
}

/// Gives a back end its own type again: `own::<CpuMarker>(marker)`.
///
/// # Panics
/// If `object` came from another back end, which one process never mixes.
pub fn own<T: Any>(object: &dyn Any) -> &T {
    object.downcast_ref().expect("one process uses one back end")
}
