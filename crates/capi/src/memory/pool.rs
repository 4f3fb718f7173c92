//! Stream-ordered allocation, and the pools behind it.

use std::os::fd::{BorrowedFd, IntoRawFd};
use std::sync::Arc;

use rosehip_runtime::device::Access;
use rosehip_runtime::memory::{self, Pool, PoolOptions, Reuse, ipc};
use rosehip_runtime::{Address, Stream, capture};

use crate::prelude::*;

const ACCESS: [(hipMemAccessFlags, Access); 3] = [
    (hipMemAccessFlags::hipMemAccessFlagsProtNone, Access::None),
    (hipMemAccessFlags::hipMemAccessFlagsProtRead, Access::Read),
    (hipMemAccessFlags::hipMemAccessFlagsProtReadWrite, Access::ReadWrite),
];

pub(super) fn access_flags(access: Access) -> hipMemAccessFlags {
    ACCESS[access as usize].0
}

fn device_at(location: &hipMemLocation) -> HipResult<&'static Context> {
    let is_device = location.type_ == hipMemLocationType::hipMemLocationTypeDevice;
    require(is_device, hipErrorInvalidValue, "the location is not a device")?;
    Ok(Context::get(location.id)?)
}

/// For the calls in which a bad ordinal is a bad value.
pub(super) fn as_bad_value(failure: impl Into<Failure>) -> Failure {
    failure.into().replacing(hipErrorInvalidDevice, hipErrorInvalidValue)
}

pub(super) fn valid_device_at(location: &hipMemLocation) -> HipResult<&'static Context> {
    device_at(location).map_err(as_bad_value)
}

pub fn access_list(list: &[hipMemAccessDesc]) -> HipResult<Vec<(&'static Context, Access)>> {
    let entry = |entry: &hipMemAccessDesc| {
        let known = ACCESS.iter().find(|(flags, _)| *flags == entry.flags);
        Ok((device_at(&entry.location)?, known.ok_or_else(|| invalid("the access is unknown"))?.1))
    };
    list.iter().map(entry).collect()
}

/// Shared memory travels as a file descriptor, and in no other way.
pub(super) fn check_descriptor_type(kind: hipMemAllocationHandleType) -> HipResult {
    let is_descriptor = kind == hipMemAllocationHandleType::hipMemHandleTypePosixFileDescriptor;
    require(is_descriptor, hipErrorInvalidValue, "the type of handle is not a file descriptor")
}

/// A descriptor that the program lends to a call, as the value of a pointer.
pub(super) fn lent_descriptor(value: &usize) -> HipResult<BorrowedFd<'_>> {
    // Exporting writes an `int`, so programs that keep it in a wider variable leave the rest unset.
    let number = *value as c_int;
    require(number > 0, hipErrorInvalidValue, "the handle is not a file descriptor")?;
    // SAFETY: the program keeps the descriptor open during the call. If it is not open at all, it
    // is only ever given to system calls, which refuse it.
    Ok(unsafe { BorrowedFd::borrow_raw(number) })
}

fn live_stream(stream: StreamArg) -> HipResult<Arc<Stream>> {
    stream.get().map_err(|it| it.replacing(hipErrorContextIsDestroyed, hipErrorInvalidHandle))
}

fn allocate(size: usize, pool: &Arc<Pool>, stream: &Stream) -> HipResult<Address> {
    if size == 0 {
        return Ok(0);
    }
    if stream.capture.is_capturing() {
        return Ok(capture::allocate(stream, pool.context(), size)?);
    }
    capture::check_unsafe_call()?;
    Ok(pool.allocate(size, stream)?)
}

/// Allocates from the device's current pool, in order with a stream's work.
#[hip_api(hipMallocAsync)]
fn allocate_from_current(pointer: Out<Address>, size: usize, stream: StreamArg) -> HipResult {
    let (pointer, stream) = (pointer.required()?, live_stream(stream)?);
    pointer.write(allocate(size, &stream.context().current_pool(), &stream)?);
    Ok(())
}

/// Allocates from a pool, in order with a stream's work.
#[hip_api(hipMallocFromPoolAsync)]
fn allocate_from(
    pointer: Out<Address>,
    size: usize,
    pool: Handle<Pool>,
    stream: StreamArg,
) -> HipResult {
    pointer.required()?.write(allocate(size, &pool.get()?, &*live_stream(stream)?)?);
    Ok(())
}

/// Frees memory once a stream's work so far has finished.
#[hip_api(hipFreeAsync)]
fn free(address: Address, stream: StreamArg) -> HipResult {
    let stream = live_stream(stream)?;
    if address == 0 {
        return Ok(());
    }
    if stream.capture.is_capturing() {
        return Ok(capture::free(&stream, address)?);
    }
    capture::check_unsafe_call()?;
    Ok(memory::free_in_order(address, &stream)?)
}

/// Writes a device's own pool.
#[hip_api(hipDeviceGetDefaultMemPool)]
fn default_pool(pool: Out<Handle<Pool>>, device: c_int) -> HipResult {
    pool.required()?.write(Handle::from_raw(Context::get(device)?.default_pool().handle()));
    Ok(())
}

/// Writes the pool that `hipMallocAsync` uses on a device.
#[hip_api(hipDeviceGetMemPool)]
fn current_pool(pool: Out<Handle<Pool>>, device: c_int) -> HipResult {
    let device = Context::get(device).map_err(as_bad_value)?;
    pool.required()?.write(Handle::from_raw(device.current_pool().handle()));
    Ok(())
}

/// Chooses the pool that `hipMallocAsync` uses on a device.
#[hip_api(hipDeviceSetMemPool)]
fn set_current_pool(device: c_int, pool: Handle<Pool>) -> HipResult {
    Ok(Context::get(device).map_err(as_bad_value)?.set_current_pool(pool.get()?)?)
}

/// Creates a pool.
#[hip_api(hipMemPoolCreate)]
fn create(pool: Out<Handle<Pool>>, properties: In<hipMemPoolProps>) -> HipResult {
    let (pool, properties) = (pool.required()?, properties.required()?);
    let is_pinned = properties.allocType == hipMemAllocationType::hipMemAllocationTypePinned;
    require(is_pinned, hipErrorInvalidValue, "the type of allocation is not pinned")?;
    // AMD's runtime takes any other type of handle as none, and some programs leave it unset.
    let shareable = check_descriptor_type(properties.handleTypes).is_ok();
    let options =
        PoolOptions { shareable, max_size: Some(properties.maxSize).filter(|it| *it != 0) };
    let created = Pool::create(valid_device_at(&properties.location)?, options);
    pool.write(Handle::from_raw(created.handle()));
    Ok(())
}

/// Destroys a pool. Its allocations last until they are freed.
#[hip_api(hipMemPoolDestroy)]
fn destroy(pool: Handle<Pool>) -> HipResult {
    Ok(Pool::destroy(pool.raw())?)
}

/// Gives a pool's unused memory back to the device, down to a size.
#[hip_api(hipMemPoolTrimTo)]
fn trim(pool: Handle<Pool>, bytes: usize) -> HipResult {
    pool.get()?.trim_to(bytes);
    Ok(())
}

fn reuse_policy(attribute: hipMemPoolAttr) -> Option<Reuse> {
    match attribute {
        hipMemPoolAttr::hipMemPoolReuseFollowEventDependencies => Some(Reuse::FollowingEvents),
        hipMemPoolAttr::hipMemPoolReuseAllowOpportunistic => Some(Reuse::Opportunistic),
        hipMemPoolAttr::hipMemPoolReuseAllowInternalDependencies => Some(Reuse::InsertingWaits),
        _ => None,
    }
}

/// Sets a pool's policy of reuse or its release threshold, or resets a high-water mark.
#[hip_api(hipMemPoolSetAttribute)]
fn set_attribute(pool: Handle<Pool>, attribute: hipMemPoolAttr, value: Out<usize>) -> HipResult {
    let pool = pool.get()?;
    if let Some(reuse) = reuse_policy(attribute) {
        pool.allow(reuse, value.cast::<c_int>().required()?.read() != 0);
        return Ok(());
    }
    let value = value.required()?;
    match attribute {
        hipMemPoolAttr::hipMemPoolAttrReleaseThreshold => pool.set_release_threshold(value.read()),
        hipMemPoolAttr::hipMemPoolAttrUsedMemHigh if value.read() == 0 => pool.reset_used_high(),
        hipMemPoolAttr::hipMemPoolAttrReservedMemHigh if value.read() == 0 => {
            pool.reset_reserved_high()
        }
        _ => return Err(invalid("the attribute cannot be set to this value")),
    }
    Ok(())
}

/// Writes a pool's policy of reuse, its release threshold or its use of memory.
#[hip_api(hipMemPoolGetAttribute)]
fn attribute(pool: Handle<Pool>, attribute: hipMemPoolAttr, value: Out<usize>) -> HipResult {
    let pool = pool.get()?;
    if let Some(reuse) = reuse_policy(attribute) {
        value.cast::<c_int>().required()?.write(pool.allows(reuse).into());
        return Ok(());
    }
    let usage = pool.usage();
    value.required()?.write(match attribute {
        hipMemPoolAttr::hipMemPoolAttrReleaseThreshold => pool.release_threshold(),
        hipMemPoolAttr::hipMemPoolAttrReservedMemCurrent => usage.reserved.current,
        hipMemPoolAttr::hipMemPoolAttrReservedMemHigh => usage.reserved.high,
        hipMemPoolAttr::hipMemPoolAttrUsedMemCurrent => usage.used.current,
        hipMemPoolAttr::hipMemPoolAttrUsedMemHigh => usage.used.high,
        _ => return Err(invalid("the attribute is unknown")),
    });
    Ok(())
}

/// Sets other devices' access to a pool's memory.
#[hip_api(hipMemPoolSetAccess)]
fn set_access(pool: Handle<Pool>, list: In<hipMemAccessDesc>, count: usize) -> HipResult {
    let pool = pool.get()?;
    list.required()?;
    let devices = rosehip_runtime::Runtime::get()?.contexts().len();
    require(count <= devices, hipErrorInvalidDevice, "the list outnumbers the devices")?;
    Ok(pool.set_access(&access_list(list.slice(count)?)?)?)
}

/// Writes a device's access to a pool's memory.
#[hip_api(hipMemPoolGetAccess)]
fn access(
    flags: Out<hipMemAccessFlags>,
    pool: Handle<Pool>,
    device: In<hipMemLocation>,
) -> HipResult {
    flags.required()?.write(access_flags(pool.get()?.access(valid_device_at(device.required()?)?)));
    Ok(())
}

/// Writes a file descriptor by which another process can import a pool.
#[hip_api(hipMemPoolExportToShareableHandle)]
fn export(
    descriptor: Out<c_int>,
    pool: Handle<Pool>,
    kind: hipMemAllocationHandleType,
    flags: c_uint,
) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    check_descriptor_type(kind)?;
    descriptor.required()?.write(pool.get()?.export()?.into_raw_fd());
    Ok(())
}

/// Makes a pool that stands for another process's, and allocates nothing itself.
#[hip_api(hipMemPoolImportFromShareableHandle)]
fn import(
    pool: Out<Handle<Pool>>,
    descriptor: usize,
    kind: hipMemAllocationHandleType,
    flags: c_uint,
) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    check_descriptor_type(kind)?;
    pool.required()?.write(Handle::from_raw(Pool::import(lent_descriptor(&descriptor)?)?.handle()));
    Ok(())
}

/// Writes the data by which another process can import an allocation of a pool.
#[hip_api(hipMemPoolExportPointer)]
fn export_pointer(data: Out<hipMemPoolPtrExportData>, address: Address) -> HipResult {
    data.required()?.write(hipMemPoolPtrExportData { reserved: ipc::export(address)? });
    Ok(())
}

/// Writes the address, in this process, of an allocation of an imported pool.
#[hip_api(hipMemPoolImportPointer)]
fn import_pointer(
    pointer: Out<Address>,
    pool: Handle<Pool>,
    data: In<hipMemPoolPtrExportData>,
) -> HipResult {
    pointer.required()?.write(ipc::import(pool.get()?.context(), &data.required()?.reserved)?);
    Ok(())
}
