//! Virtual memory management.

use std::os::fd::IntoRawFd;

use rosehip_runtime::Address;
use rosehip_runtime::memory::{self, Allocation, PhysicalMemory, Reservation, Span};

use super::pool::{
    access_flags, access_list, as_bad_value, check_descriptor_type, lent_descriptor,
    valid_device_at,
};
use crate::prelude::*;

fn no_flags(flags: u64) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")
}

fn device_of(properties: &hipMemAllocationProp) -> HipResult<&'static Context> {
    let is_known = matches!(
        properties.type_,
        hipMemAllocationType::hipMemAllocationTypePinned
            | hipMemAllocationType::hipMemAllocationTypeUncached
    );
    require(is_known, hipErrorInvalidValue, "the type of allocation is unknown")?;
    valid_device_at(&properties.location)
}

/// Writes the unit of the sizes and addresses in virtual memory management.
#[hip_api(hipMemGetAllocationGranularity)]
fn granularity(
    granularity: Out<usize>,
    properties: In<hipMemAllocationProp>,
    option: hipMemAllocationGranularity_flags,
) -> HipResult {
    let last = hipMemAllocationGranularity_flags::hipMemAllocationGranularityRecommended;
    require(option.0 <= last.0, hipErrorInvalidValue, "the option is unknown")?;
    let device = device_of(properties.required()?)?.device();
    granularity.required()?.write(device.mapper()?.granularity());
    Ok(())
}

/// Reserves addresses that have no memory yet.
#[hip_api(hipMemAddressReserve)]
fn reserve(
    pointer: Out<Address>,
    size: usize,
    alignment: usize,
    preferred: Address,
    flags: u64,
) -> HipResult {
    no_flags(flags)?;
    let pointer = pointer.required()?;
    pointer.write(memory::reserve_addresses(Context::current()?, size, alignment, preferred)?);
    Ok(())
}

/// Frees reserved addresses.
#[hip_api(hipMemAddressFree)]
fn free(address: Address, size: usize) -> HipResult {
    Ok(memory::free_addresses(address, size)?)
}

/// Allocates memory that has no address yet.
#[hip_api(hipMemCreate)]
fn create(
    memory: Out<Handle<PhysicalMemory>>,
    size: usize,
    properties: In<hipMemAllocationProp>,
    flags: u64,
) -> HipResult {
    no_flags(flags)?;
    let (memory, properties) = (memory.required()?, properties.required()?);
    let device = device_of(properties)?;
    // SAFETY: the union's members are two names for one field.
    let sharing = unsafe { properties.__bindgen_anon_1.requestedHandleType };
    let shareable = sharing != hipMemAllocationHandleType::hipMemHandleTypeNone;
    if shareable {
        check_descriptor_type(sharing).map_err(|it| it.with_status(hipErrorNotSupported))?;
    }
    memory.write(Handle::from_raw(PhysicalMemory::create(device, size, shareable)?.handle()));
    Ok(())
}

/// Gives up a reference to memory, which lasts for as long as it is mapped.
#[hip_api(hipMemRelease)]
fn release(memory: Handle<PhysicalMemory>) -> HipResult {
    Ok(memory.get()?.release()?)
}

/// Takes a further reference to the memory that is mapped at an address.
#[hip_api(hipMemRetainAllocationHandle)]
fn retain(memory: Out<Handle<PhysicalMemory>>, address: Address) -> HipResult {
    let (memory, allocation) = (memory.required()?, Allocation::get(address)?);
    memory.write(Handle::from_raw(Reservation::of(&allocation)?.retain(address)?));
    Ok(())
}

/// Writes the device of some memory, and how it can be shared.
#[hip_api(hipMemGetAllocationPropertiesFromHandle)]
fn properties(properties: Out<hipMemAllocationProp>, memory: Handle<PhysicalMemory>) -> HipResult {
    let memory = memory.get()?;
    let id = memory.context().ordinal() as c_int;
    let mut found = hipMemAllocationProp {
        type_: hipMemAllocationType::hipMemAllocationTypePinned,
        location: hipMemLocation { type_: hipMemLocationType::hipMemLocationTypeDevice, id },
        ..Default::default()
    };
    if memory.is_shareable() {
        found.__bindgen_anon_1.requestedHandleType =
            hipMemAllocationHandleType::hipMemHandleTypePosixFileDescriptor;
    }
    properties.required()?.write(found);
    Ok(())
}

/// Puts memory at reserved addresses, with no access yet.
#[hip_api(hipMemMap)]
fn map(
    address: Address,
    size: usize,
    offset: usize,
    memory: Handle<PhysicalMemory>,
    flags: u64,
) -> HipResult {
    no_flags(flags)?;
    require(offset == 0, hipErrorInvalidValue, "the offset is not zero")?;
    let span = Span::at(address, size)?;
    Ok(Reservation::of(span.owner())?.map(span.range(), memory.get()?)?)
}

/// Waits for the devices, and removes whole mappings.
#[hip_api(hipMemUnmap)]
fn unmap(address: Address, size: usize) -> HipResult {
    let span = Span::at(address, size)?;
    Ok(Reservation::of(span.owner())?.unmap(span.range())?)
}

/// Sets devices' access to whole mappings.
#[hip_api(hipMemSetAccess)]
fn set_access(
    address: Address,
    size: usize,
    list: In<hipMemAccessDesc>,
    count: usize,
) -> HipResult {
    require(count != 0, hipErrorInvalidValue, "the list is empty")?;
    let list = access_list(list.slice(count)?).map_err(as_bad_value)?;
    let span = Span::at(address, size)?;
    Ok(Reservation::of(span.owner())?.set_access(span.range(), &list)?)
}

/// Writes a device's access to the mapping at an address.
#[hip_api(hipMemGetAccess)]
fn access(flags: Out<u64>, device: In<hipMemLocation>, address: Address) -> HipResult {
    let (device, allocation) = (valid_device_at(device.required()?)?, Allocation::get(address)?);
    let access = Reservation::of(&allocation)?.access(address, device)?;
    flags.required()?.write(access_flags(access).0.into());
    Ok(())
}

/// Writes a file descriptor by which another process can import memory.
#[hip_api(hipMemExportToShareableHandle)]
fn export(
    descriptor: Out<c_int>,
    memory: Handle<PhysicalMemory>,
    kind: hipMemAllocationHandleType,
    flags: u64,
) -> HipResult {
    no_flags(flags)?;
    check_descriptor_type(kind)?;
    descriptor.required()?.write(memory.get()?.export()?.into_raw_fd());
    Ok(())
}

/// Imports memory from a file descriptor, given as a pointer's value or through a pointer.
#[hip_api(hipMemImportFromShareableHandle)]
fn import(
    memory: Out<Handle<PhysicalMemory>>,
    descriptor: usize,
    kind: hipMemAllocationHandleType,
) -> HipResult {
    // Releases of HIP differ in which they take. No program has data below this address.
    const LOWEST_POINTER: usize = 0x40_0000;
    check_descriptor_type(kind)?;
    let memory = memory.required()?;
    let descriptor = match descriptor {
        ..LOWEST_POINTER => descriptor,
        // SAFETY: the program gave this pointer to the call, for reading.
        _ => *unsafe { In::new(descriptor as *const c_int) }.required()? as usize,
    };
    let imported = PhysicalMemory::import(Context::current()?, lent_descriptor(&descriptor)?)?;
    memory.write(Handle::from_raw(imported.handle()));
    Ok(())
}

/// Maps parts of sparse arrays, which AMD's runtime refuses too.
#[hip_api(hipMemMapArrayAsync, unsupported)]
fn map_sparse(list: In<hipArrayMapInfo>, count: c_uint, _stream: StreamArg) -> HipResult {
    require(!list.is_null() && count != 0, hipErrorInvalidValue, "the list is null or empty")?;
    Err(Failure::new(hipErrorNotSupported, "there are no sparse arrays"))
}

/// Exports memory as a dma-buf, for the drivers of other hardware.
#[hip_api(hipMemGetHandleForAddressRange, unsupported)]
fn export_dma_buffer(
    handle: Out<c_int>,
    address: Address,
    size: usize,
    _kind: hipMemRangeHandleType,
    _flags: u64,
) -> HipResult {
    handle.required()?;
    Span::at(address, size)?;
    Err(Failure::new(hipErrorNotSupported, "memory cannot be exported as a dma-buf"))
}
