//! Copies of linear memory, and those that a structure describes.

use rosehip_runtime::memory::{Completion, Place};
use rosehip_runtime::{Address, capture};

use super::describe::{
    Described, Direction, copy_from_driver, copy_from_driver_2d, copy_from_parms, extent_2d,
    linear_copy,
};
use crate::prelude::*;

#[inline]
pub(super) fn blocking(copy: Described, stream: StreamArg) -> HipResult {
    let stream = stream.get()?;
    capture::check_synchronous_work(&stream)?;
    Ok(copy?.map_or(Ok(()), |copy| copy.run(&stream, Completion::Blocking))?)
}

#[inline]
pub(super) fn queued(copy: Described, stream: StreamArg) -> HipResult {
    let stream = stream.get()?;
    Ok(copy?.map_or(Ok(()), |copy| copy.run(&stream, Completion::Asynchronous))?)
}

/// Copies bytes.
#[hip_api(hipMemcpy, spt)]
fn linear(
    to: Address,
    from: Address,
    bytes: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(linear_copy(to, from, bytes, kind), stream)
}

/// Queues a copy of bytes.
#[hip_api(hipMemcpyAsync, spt)]
fn linear_async(
    to: Address,
    from: Address,
    bytes: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    queued(linear_copy(to, from, bytes, kind), stream)
}

/// Copies bytes in order with the work of a stream.
#[hip_api(hipMemcpyWithStream)]
fn with_stream(
    to: Address,
    from: Address,
    bytes: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    let (stream, copy) = (stream.get()?, linear_copy(to, from, bytes, kind)?);
    Ok(copy.map_or(Ok(()), |copy| copy.run(&stream, Completion::Blocking))?)
}

/// Copies bytes to or from device memory.
#[hip_api(hipMemcpyHtoD, hipMemcpyDtoH, hipMemcpyDtoD)]
fn with_device(
    to: Address,
    from: Address,
    bytes: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(linear_copy(to, from, bytes, hipMemcpyKind::hipMemcpyDeviceToDevice), stream)
}

/// Queues a copy of bytes to or from device memory.
#[hip_api(hipMemcpyHtoDAsync, hipMemcpyDtoHAsync, hipMemcpyDtoDAsync)]
fn with_device_async(to: Address, from: Address, bytes: usize, stream: StreamArg) -> HipResult {
    queued(linear_copy(to, from, bytes, hipMemcpyKind::hipMemcpyDeviceToDevice), stream)
}

/// Rows of linear memory, for the calls that have a status of their own for a short pitch.
pub(super) fn rows(address: Address, pitch: usize, width: usize) -> HipResult<Place> {
    require(pitch != 0 && pitch >= width, hipErrorInvalidPitchValue, "a row exceeds the pitch")?;
    Ok(Place::pitched(address, pitch))
}

fn copy_of_rows(
    (to, to_pitch): (Address, usize),
    (from, from_pitch): (Address, usize),
    (width, height): (usize, usize),
    kind: hipMemcpyKind,
) -> Described {
    let (direction, extent) = (Direction::of(kind)?, extent_2d(width, height));
    if extent.is_empty() {
        return Ok(None);
    }
    direction.copy(&rows(to, to_pitch, width)?, &rows(from, from_pitch, width)?, extent)
}

/// Copies rows.
#[hip_api(hipMemcpy2D, spt)]
fn rectangle(
    to: Address,
    to_pitch: usize,
    from: Address,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(copy_of_rows((to, to_pitch), (from, from_pitch), (width, height), kind), stream)
}

/// Queues a copy of rows.
#[hip_api(hipMemcpy2DAsync, spt)]
fn rectangle_async(
    to: Address,
    to_pitch: usize,
    from: Address,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    queued(copy_of_rows((to, to_pitch), (from, from_pitch), (width, height), kind), stream)
}

/// Copies rows, from a driver description.
#[hip_api(hipMemcpyParam2D, hipDrvMemcpy2DUnaligned)]
fn driver_rectangle(copy: In<hip_Memcpy2D>, #[default] stream: StreamArg) -> HipResult {
    blocking(copy_from_driver_2d(copy.required()?), stream)
}

/// Queues a copy of rows, from a driver description.
#[hip_api(hipMemcpyParam2DAsync)]
fn driver_rectangle_async(copy: In<hip_Memcpy2D>, stream: StreamArg) -> HipResult {
    queued(copy_from_driver_2d(copy.required()?), stream)
}

/// Copies a box, in linear memory or arrays.
#[hip_api(hipMemcpy3D, spt)]
fn volume(copy: In<hipMemcpy3DParms>, #[default] stream: StreamArg) -> HipResult {
    blocking(copy_from_parms(copy.required()?), stream)
}

/// Queues a copy of a box, in linear memory or arrays.
#[hip_api(hipMemcpy3DAsync, spt)]
fn volume_async(copy: In<hipMemcpy3DParms>, stream: StreamArg) -> HipResult {
    queued(copy_from_parms(copy.required()?), stream)
}

/// Copies a box, from a driver description.
#[hip_api(hipDrvMemcpy3D)]
fn driver_volume(copy: In<HIP_MEMCPY3D>, #[default] stream: StreamArg) -> HipResult {
    blocking(copy_from_driver(copy.required()?), stream)
}

/// Queues a copy of a box, from a driver description.
#[hip_api(hipDrvMemcpy3DAsync)]
fn driver_volume_async(copy: In<HIP_MEMCPY3D>, stream: StreamArg) -> HipResult {
    queued(copy_from_driver(copy.required()?), stream)
}

fn peer_copy(
    (to, to_device): (Address, c_int),
    (from, from_device): (Address, c_int),
    bytes: usize,
) -> Described {
    Context::get(to_device).and(Context::get(from_device))?;
    linear_copy(to, from, bytes, hipMemcpyKind::hipMemcpyDeviceToDevice)
}

/// Copies bytes between devices.
#[hip_api(hipMemcpyPeer)]
fn peer(
    to: Address,
    to_device: c_int,
    from: Address,
    from_device: c_int,
    bytes: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(peer_copy((to, to_device), (from, from_device), bytes), stream)
}

/// Queues a copy of bytes between devices.
#[hip_api(hipMemcpyPeerAsync)]
fn peer_async(
    to: Address,
    to_device: c_int,
    from: Address,
    from_device: c_int,
    bytes: usize,
    stream: StreamArg,
) -> HipResult {
    queued(peer_copy((to, to_device), (from, from_device), bytes), stream)
}

fn peer_volume_copy(copy: &hipMemcpy3DPeerParms) -> Described {
    Context::get(copy.dstDevice).and(Context::get(copy.srcDevice))?;
    copy_from_parms(&hipMemcpy3DParms {
        srcArray: copy.srcArray,
        srcPos: copy.srcPos,
        srcPtr: copy.srcPtr,
        dstArray: copy.dstArray,
        dstPos: copy.dstPos,
        dstPtr: copy.dstPtr,
        extent: copy.extent,
        kind: hipMemcpyKind::hipMemcpyDeviceToDevice,
    })
}

/// Copies a box between devices.
#[hip_api(hipMemcpy3DPeer)]
fn peer_volume(copy: In<hipMemcpy3DPeerParms>, #[default] stream: StreamArg) -> HipResult {
    blocking(peer_volume_copy(copy.required()?), stream)
}

/// Queues a copy of a box between devices.
#[hip_api(hipMemcpy3DPeerAsync)]
fn peer_volume_async(copy: In<hipMemcpy3DPeerParms>, stream: StreamArg) -> HipResult {
    queued(peer_volume_copy(copy.required()?), stream)
}
