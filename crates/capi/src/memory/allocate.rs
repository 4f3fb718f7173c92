//! Device, pinned, registered and pitched memory.

use rosehip_runtime::device::MemoryKind;
use rosehip_runtime::memory::{self, Allocation};
use rosehip_runtime::{Address, capture};

use crate::prelude::*;

pub(super) fn allocate(
    pointer: Out<Address>,
    kind: MemoryKind,
    size: usize,
    flags: c_uint,
) -> HipResult {
    capture::check_unsafe_call()?;
    let pointer = pointer.required()?;
    pointer.write(0);
    pointer.write(memory::allocate(Context::current()?, kind, size, flags)?);
    Ok(())
}

/// Allocates device memory.
#[hip_api(hipMalloc)]
fn device(pointer: Out<Address>, size: usize) -> HipResult {
    allocate(pointer, MemoryKind::Device, size, 0)
}

/// Allocates device memory of a given coherence, or a signal.
#[hip_api(hipExtMallocWithFlags)]
fn device_with_flags(pointer: Out<Address>, size: usize, flags: c_uint) -> HipResult {
    require(flags <= hipDeviceMallocContiguous, hipErrorInvalidValue, "the flag is unknown")?;
    let is_signal = flags == hipMallocSignalMemory;
    require(!is_signal || size == 8, hipErrorInvalidValue, "a signal has 8 bytes")?;
    // The host reads and writes a signal directly.
    allocate(pointer, if is_signal { MemoryKind::Pinned } else { MemoryKind::Device }, size, flags)
}

fn allocate_pitched(size: [usize; 3]) -> HipResult<(Address, usize)> {
    capture::check_unsafe_call()?;
    Ok(memory::allocate_pitched(Context::current()?, size)?)
}

/// Allocates device memory in aligned rows.
#[hip_api(hipMallocPitch)]
fn pitched(pointer: Out<Address>, pitch: Out<usize>, width: usize, height: usize) -> HipResult {
    let (pointer, pitch) = (pointer.required()?, pitch.required()?);
    let (address, row_bytes) = allocate_pitched([width, height, 1])?;
    pointer.write(address);
    pitch.write(row_bytes);
    Ok(())
}

/// Allocates device memory in aligned rows, for elements of 4, 8 or 16 bytes.
#[hip_api(hipMemAllocPitch)]
fn pitched_elements(
    pointer: Out<Address>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
    element_bytes: c_uint,
) -> HipResult {
    require(width != 0 && height != 0, hipErrorInvalidValue, "a size is zero")?;
    let is_known = matches!(element_bytes, 4 | 8 | 16);
    require(is_known, hipErrorInvalidValue, "an element has 4, 8 or 16 bytes")?;
    pitched(pointer, pitch, width, height)
}

/// Allocates device memory in slices of aligned rows.
#[hip_api(hipMalloc3D)]
fn volume(pointer: Out<hipPitchedPtr>, extent: hipExtent) -> HipResult {
    let pointer = pointer.required()?;
    let (address, pitch) = allocate_pitched([extent.width, extent.height, extent.depth])?;
    let ptr = address as *mut c_void;
    pointer.write(hipPitchedPtr { ptr, pitch, xsize: extent.width, ysize: extent.height });
    Ok(())
}

/// Waits for the device, and frees device, pinned or managed memory.
#[hip_api(hipFree, hipHostFree, hipFreeHost)]
fn free(address: Address) -> HipResult {
    capture::check_unsafe_call()?;
    if address != 0 {
        memory::free(address)?;
    }
    Ok(())
}

/// Writes how much device memory is free, and how much there is.
#[hip_api(hipMemGetInfo)]
fn info(free: Out<usize>, total: Out<usize>) -> HipResult {
    let info = Context::current()?.device().memory_info()?;
    free.write_if_wanted(info.free);
    total.write_if_wanted(info.total);
    Ok(())
}

/// Allocates pinned host memory.
#[hip_api(hipMallocHost, hipMemAllocHost)]
fn pinned(pointer: Out<Address>, size: usize) -> HipResult {
    pinned_with_flags(pointer, size, hipHostMallocDefault)
}

/// Allocates pinned host memory, which is always portable, mapped and coherent.
#[hip_api(hipHostMalloc)]
fn pinned_with_flags(pointer: Out<Address>, size: usize, flags: c_uint) -> HipResult {
    const BOTH: c_uint = hipHostMallocCoherent | hipHostMallocNonCoherent;
    require(flags & BOTH != BOTH, hipErrorInvalidValue, "the coherence flags conflict")?;
    allocate(pointer, MemoryKind::Pinned, size, flags)
}

/// Allocates pinned host memory, with CUDA's flags only.
#[hip_api(hipHostAlloc)]
fn pinned_with_portable_flags(pointer: Out<Address>, size: usize, flags: c_uint) -> HipResult {
    const KNOWN: c_uint = hipHostAllocPortable
        | hipHostAllocMapped
        | hipHostAllocWriteCombined
        | hipHostAllocUncached;
    require(flags & !KNOWN == 0, hipErrorInvalidValue, "a flag is unknown")?;
    pinned_with_flags(pointer, size, flags)
}

/// Writes the flags that pinned memory was allocated or registered with.
#[hip_api(hipHostGetFlags)]
fn host_flags(flags: Out<c_uint>, address: Address) -> HipResult {
    let (flags, allocation) = (flags.required()?, Allocation::get(address)?);
    require(allocation.is_on_host(), hipErrorInvalidValue, "the memory is the device's")?;
    flags.write(allocation.flags());
    Ok(())
}

/// Writes the address by which kernels reach pinned memory, which is the host's own.
#[hip_api(hipHostGetDevicePointer)]
fn device_pointer(pointer: Out<Address>, address: Address, flags: c_uint) -> HipResult {
    let pointer = pointer.required()?;
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    Allocation::get(address)?;
    pointer.write(address);
    Ok(())
}

/// Pins the program's own memory.
#[hip_api(hipHostRegister)]
fn register(address: Address, size: usize, flags: c_uint) -> HipResult {
    const KNOWN: c_uint = hipHostRegisterPortable
        | hipHostRegisterMapped
        | hipHostRegisterIoMemory
        | hipHostRegisterReadOnly
        | hipExtHostRegisterUncached;
    capture::check_unsafe_call()?;
    require(flags & !KNOWN == 0, hipErrorInvalidValue, "a flag is unknown")?;
    Ok(memory::register(Context::current()?, address, size, flags)?)
}

/// Waits for the devices, and unpins registered memory.
#[hip_api(hipHostUnregister)]
fn unregister(address: Address) -> HipResult {
    capture::check_unsafe_call()?;
    require(address != 0, hipErrorInvalidValue, "the pointer is null")?;
    Ok(memory::unregister(address)?)
}
