//! Questions about what a pointer points to.

use std::ops::Range;
use std::sync::Arc;

use rosehip_runtime::Address;
use rosehip_runtime::memory::{Allocation, Array, MemoryError, Reservation};
use rosehip_runtime::operation::Residence;

use super::managed::NO_ID;
use crate::prelude::*;

/// What the program takes for one allocation.
struct Target {
    allocation: Arc<Allocation>,
    range: Range<Address>,
    device: c_int,
}

impl Target {
    fn at(address: Address) -> Result<Self, MemoryError> {
        let allocation = Allocation::get(address)?;
        let range = allocation.range_at(address).ok_or(MemoryError::Unknown(address))?;
        let physical = Reservation::of(&allocation).ok().and_then(|it| it.physical_at(address));
        let device = physical.map_or(allocation.context(), |it| it.context()).ordinal() as c_int;
        Ok(Self { allocation, range, device })
    }

    fn is_managed(&self) -> bool {
        self.allocation.residence() == Residence::Managed
    }

    fn side(&self) -> hipMemoryType {
        match self.allocation.is_on_host() {
            true => hipMemoryType::hipMemoryTypeHost,
            false => hipMemoryType::hipMemoryTypeDevice,
        }
    }
}

/// Writes what kind of memory a pointer points to, which may be unregistered.
#[hip_api(hipPointerGetAttributes)]
fn attributes(attributes: Out<hipPointerAttribute_t>, address: Address) -> HipResult {
    let pointer = address as *mut c_void;
    attributes.required()?.write(match Target::at(address) {
        Ok(target) => hipPointerAttribute_t {
            type_: if target.is_managed() {
                hipMemoryType::hipMemoryTypeManaged
            } else {
                target.side()
            },
            device: target.device,
            devicePointer: pointer,
            hostPointer: if target.allocation.is_on_host() {
                pointer
            } else {
                std::ptr::null_mut()
            },
            isManaged: target.is_managed().into(),
            allocationFlags: target.allocation.flags(),
        },
        Err(_) => hipPointerAttribute_t { device: NO_ID, ..Default::default() },
    });
    Ok(())
}

/// Writes an attribute in the width that AMD's runtime does, or a default if it has no value.
fn write_attribute(result: Out<c_void>, attribute: hipPointer_attribute, at: Address) -> HipResult {
    type Named = hipPointer_attribute;
    fn put<T>(
        result: Out<c_void>,
        at: Address,
        default: T,
        read: impl Fn(Target) -> Option<T>,
    ) -> HipResult {
        let value = Target::at(at).ok().and_then(read);
        let is_known = value.is_some();
        result.cast().required()?.write(value.unwrap_or(default));
        require(is_known, hipErrorInvalidValue, "the pointer does not have the attribute")
    }
    match attribute {
        Named::HIP_POINTER_ATTRIBUTE_MEMORY_TYPE => {
            if Handle::<Array>::from_raw(at as u64).get().is_ok() {
                result.cast().required()?.write(hipMemoryType::hipMemoryTypeArray);
                return Ok(());
            }
            put(result, at, hipMemoryType::hipMemoryTypeUnregistered, |it| Some(it.side()))
        }
        Named::HIP_POINTER_ATTRIBUTE_DEVICE_POINTER => put(result, at, 0, |_| Some(at)),
        Named::HIP_POINTER_ATTRIBUTE_HOST_POINTER => {
            put(result, at, 0, |it| it.allocation.is_on_host().then_some(at))
        }
        Named::HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS => {
            put(result, at, false, |it| Some(it.allocation.is_synchronous()))
        }
        Named::HIP_POINTER_ATTRIBUTE_BUFFER_ID => {
            put(result, at, 0, |it| Some(it.allocation.id() as u32))
        }
        Named::HIP_POINTER_ATTRIBUTE_IS_MANAGED => {
            put(result, at, false, |it| Some(it.is_managed()))
        }
        Named::HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL => put(result, at, NO_ID, |it| Some(it.device)),
        Named::HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR => {
            put(result, at, 0, |it| Some(it.range.start))
        }
        Named::HIP_POINTER_ATTRIBUTE_RANGE_SIZE => {
            put(result, at, 0, |it| Some(it.range.len() as u32))
        }
        Named::HIP_POINTER_ATTRIBUTE_MAPPED => put(result, at, false, |_| Some(true)),
        Named::HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS => {
            put(result, at, 0, |it| Some(it.allocation.flags()))
        }
        Named::HIP_POINTER_ATTRIBUTE_CONTEXT
        | Named::HIP_POINTER_ATTRIBUTE_P2P_TOKENS
        | Named::HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE
        | Named::HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES
        | Named::HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE
        | Named::HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => {
            Err(Failure::new(hipErrorNotSupported, "HIP does not report this attribute"))
        }
        _ => Err(invalid("the attribute is unknown")),
    }
}

/// Writes one attribute of a pointer.
#[hip_api(hipPointerGetAttribute)]
fn attribute(result: Out<c_void>, attribute: hipPointer_attribute, address: Address) -> HipResult {
    require(address != 0 && !result.is_null(), hipErrorInvalidValue, "a pointer is null")?;
    write_attribute(result, attribute, address)
}

/// Writes several attributes of a pointer, with a default for each that it does not have.
#[hip_api(hipDrvPointerGetAttributes)]
fn driver_attributes(
    count: c_uint,
    attributes: In<hipPointer_attribute>,
    results: In<Out<c_void>>,
    address: Address,
) -> HipResult {
    require(count != 0 && address != 0, hipErrorInvalidValue, "there is nothing to ask")?;
    let (attributes, results) = (attributes.slice(count as usize)?, results.slice(count as usize)?);
    for (attribute, result) in attributes.iter().zip(results) {
        write_attribute(*result, *attribute, address).ok();
    }
    Ok(())
}

/// Says whether blocking copies and fills of an allocation always make the host wait.
#[hip_api(hipPointerSetAttribute)]
fn set_attribute(
    value: In<c_uint>,
    attribute: hipPointer_attribute,
    address: Address,
) -> HipResult {
    let is_settable = attribute == hipPointer_attribute::HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS;
    require(is_settable, hipErrorInvalidValue, "the attribute cannot be set")?;
    let value = *value.required()?;
    require(address != 0 && value <= 1, hipErrorInvalidValue, "the pointer or the value is bad")?;
    let target =
        Target::at(address).map_err(|why| Failure::new(hipErrorInvalidDevicePointer, why))?;
    target.allocation.set_synchronous(value == 1);
    Ok(())
}

/// Writes the size of the allocation that a pointer points into.
#[hip_api(hipMemPtrGetInfo)]
fn size(address: Address, size: Out<usize>) -> HipResult {
    size.required()?.write(if address == 0 { 0 } else { Target::at(address)?.range.len() });
    Ok(())
}

/// Writes the start and the size of the allocation that a pointer points into.
#[hip_api(hipMemGetAddressRange)]
fn range(start: Out<Address>, size: Out<usize>, address: Address) -> HipResult {
    let target = Target::at(address).map_err(|why| Failure::new(hipErrorNotFound, why))?;
    start.write_if_wanted(target.range.start);
    size.write_if_wanted(target.range.len());
    Ok(())
}
