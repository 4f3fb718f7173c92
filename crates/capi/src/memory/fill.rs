//! Fills.

use rosehip_runtime::memory::{Completion, Pattern, Strided};
use rosehip_runtime::operation::{Extent, Fill};
use rosehip_runtime::{Address, capture};

use super::describe::extent_2d;
use crate::prelude::*;

/// `None` if there is nothing to fill.
type Described = HipResult<Option<Fill>>;

fn blocking(fill: Described, stream: StreamArg) -> HipResult {
    let stream = stream.get()?;
    capture::check_synchronous_work(&stream)?;
    Ok(fill?.map_or(Ok(()), |fill| fill.run(&stream, Completion::Blocking))?)
}

fn queued(fill: Described, stream: StreamArg) -> HipResult {
    let stream = stream.get()?;
    Ok(fill?.map_or(Ok(()), |fill| fill.run(&stream, Completion::Asynchronous))?)
}

fn pattern<T: Into<u32>>(value: T) -> Pattern {
    Pattern { value: value.into(), element_bytes: size_of::<T>() as u8 }
}

fn run(address: Address, pattern: Pattern, count: usize) -> Described {
    Ok(Fill::new(Strided { address, pitch: 0, rows: 0 }, pattern, Extent::linear(count))?)
}

fn strided(destination: Strided, pattern: Pattern, extent: Extent) -> Described {
    require(
        destination.pitch != 0 || extent.is_empty(),
        hipErrorInvalidValue,
        "the pitch is zero",
    )?;
    Ok(Fill::new(destination, pattern, extent)?)
}

fn rows(
    address: Address,
    pitch: usize,
    pattern: Pattern,
    width: usize,
    height: usize,
) -> Described {
    strided(Strided { address, pitch, rows: 0 }, pattern, extent_2d(width, height))
}

fn slices(to: hipPitchedPtr, value: c_int, extent: hipExtent) -> Described {
    let destination = Strided { address: to.ptr as Address, pitch: to.pitch, rows: to.ysize };
    let hipExtent { width, height, depth } = extent;
    strided(destination, pattern(value as u8), Extent { width, height, depth })
}

/// A graph's fill, which may not be empty, and needs no pitch for one row.
pub fn fill_from_params(params: &hipMemsetParams) -> HipResult<Fill> {
    let element_bytes = params.elementSize.try_into().unwrap_or(0);
    let (address, pattern) =
        (params.dst as Address, Pattern { value: params.value, element_bytes });
    let fill = match params.height {
        1 => run(address, pattern, params.width),
        height => rows(address, params.pitch, pattern, params.width, height),
    };
    fill?.ok_or_else(|| invalid("the width or the height is zero"))
}

/// The description of a fill's first slice.
pub fn params_of_fill(fill: &Fill) -> hipMemsetParams {
    hipMemsetParams {
        dst: fill.destination.address as *mut c_void,
        elementSize: fill.element_bytes.into(),
        height: fill.extent.height,
        pitch: fill.destination.pitch,
        value: fill.value,
        width: fill.extent.width / usize::from(fill.element_bytes),
    }
}

/// Fills bytes.
#[hip_api(hipMemset, spt)]
fn bytes(to: Address, value: c_int, count: usize, #[default] stream: StreamArg) -> HipResult {
    blocking(run(to, pattern(value as u8), count), stream)
}

/// Queues a fill of bytes.
#[hip_api(hipMemsetAsync, spt)]
fn bytes_async(to: Address, value: c_int, count: usize, stream: StreamArg) -> HipResult {
    queued(run(to, pattern(value as u8), count), stream)
}

/// Fills 8-bit elements.
#[hip_api(hipMemsetD8)]
fn run_8(to: Address, value: u8, count: usize, #[default] stream: StreamArg) -> HipResult {
    blocking(run(to, pattern(value), count), stream)
}

/// Queues a fill of 8-bit elements.
#[hip_api(hipMemsetD8Async)]
fn run_8_async(to: Address, value: u8, count: usize, stream: StreamArg) -> HipResult {
    queued(run(to, pattern(value), count), stream)
}

/// Fills 16-bit elements.
#[hip_api(hipMemsetD16)]
fn run_16(to: Address, value: u16, count: usize, #[default] stream: StreamArg) -> HipResult {
    blocking(run(to, pattern(value), count), stream)
}

/// Queues a fill of 16-bit elements.
#[hip_api(hipMemsetD16Async)]
fn run_16_async(to: Address, value: u16, count: usize, stream: StreamArg) -> HipResult {
    queued(run(to, pattern(value), count), stream)
}

/// Fills 32-bit elements.
#[hip_api(hipMemsetD32)]
fn run_32(to: Address, value: u32, count: usize, #[default] stream: StreamArg) -> HipResult {
    blocking(run(to, pattern(value), count), stream)
}

/// Queues a fill of 32-bit elements.
#[hip_api(hipMemsetD32Async)]
fn run_32_async(to: Address, value: u32, count: usize, stream: StreamArg) -> HipResult {
    queued(run(to, pattern(value), count), stream)
}

/// Fills rows of bytes.
#[hip_api(hipMemset2D, spt)]
fn rectangle(
    to: Address,
    pitch: usize,
    value: c_int,
    width: usize,
    height: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(rows(to, pitch, pattern(value as u8), width, height), stream)
}

/// Queues a fill of rows of bytes.
#[hip_api(hipMemset2DAsync, spt)]
fn rectangle_async(
    to: Address,
    pitch: usize,
    value: c_int,
    width: usize,
    height: usize,
    stream: StreamArg,
) -> HipResult {
    queued(rows(to, pitch, pattern(value as u8), width, height), stream)
}

/// Fills rows of 8-bit elements.
#[hip_api(hipMemsetD2D8)]
fn rows_8(
    to: Address,
    pitch: usize,
    value: u8,
    width: usize,
    height: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(rows(to, pitch, pattern(value), width, height), stream)
}

/// Queues a fill of rows of 8-bit elements.
#[hip_api(hipMemsetD2D8Async)]
fn rows_8_async(
    to: Address,
    pitch: usize,
    value: u8,
    width: usize,
    height: usize,
    stream: StreamArg,
) -> HipResult {
    queued(rows(to, pitch, pattern(value), width, height), stream)
}

/// Fills rows of 16-bit elements.
#[hip_api(hipMemsetD2D16)]
fn rows_16(
    to: Address,
    pitch: usize,
    value: u16,
    width: usize,
    height: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(rows(to, pitch, pattern(value), width, height), stream)
}

/// Queues a fill of rows of 16-bit elements.
#[hip_api(hipMemsetD2D16Async)]
fn rows_16_async(
    to: Address,
    pitch: usize,
    value: u16,
    width: usize,
    height: usize,
    stream: StreamArg,
) -> HipResult {
    queued(rows(to, pitch, pattern(value), width, height), stream)
}

/// Fills rows of 32-bit elements.
#[hip_api(hipMemsetD2D32)]
fn rows_32(
    to: Address,
    pitch: usize,
    value: u32,
    width: usize,
    height: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(rows(to, pitch, pattern(value), width, height), stream)
}

/// Queues a fill of rows of 32-bit elements.
#[hip_api(hipMemsetD2D32Async)]
fn rows_32_async(
    to: Address,
    pitch: usize,
    value: u32,
    width: usize,
    height: usize,
    stream: StreamArg,
) -> HipResult {
    queued(rows(to, pitch, pattern(value), width, height), stream)
}

/// Fills a box of bytes.
#[hip_api(hipMemset3D, spt)]
fn volume(
    to: hipPitchedPtr,
    value: c_int,
    extent: hipExtent,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(slices(to, value, extent), stream)
}

/// Queues a fill of a box of bytes.
#[hip_api(hipMemset3DAsync, spt)]
fn volume_async(
    to: hipPitchedPtr,
    value: c_int,
    extent: hipExtent,
    stream: StreamArg,
) -> HipResult {
    queued(slices(to, value, extent), stream)
}
