//! Device variables, named by their counterparts on the host.

use rosehip_runtime::memory::Span;
use rosehip_runtime::{Address, module};

use super::copy::{blocking, queued};
use super::describe::{Described, Direction, linear_copy};
use crate::prelude::*;

fn variable(symbol: Address) -> HipResult<Span> {
    Ok(module::find_variable(symbol, Context::current()?)?)
}

fn check_direction(kind: hipMemcpyKind, fits: impl Fn(Direction) -> bool) -> HipResult {
    let is_valid = kind == hipMemcpyKind::hipMemcpyDefault || fits(Direction::of(kind)?);
    require(is_valid, hipErrorInvalidMemcpyDirection, "a symbol is on the device")
}

pub fn copy_to_symbol(
    symbol: Address,
    from: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> Described {
    check_direction(kind, |direction| direction.to_device)?;
    linear_copy(variable(symbol)?.part(offset, bytes)?.address(), from, bytes, kind)
}

pub fn copy_from_symbol(
    to: Address,
    symbol: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> Described {
    check_direction(kind, |direction| direction.from_device)?;
    linear_copy(to, variable(symbol)?.part(offset, bytes)?.address(), bytes, kind)
}

/// Copies to a device variable.
#[hip_api(hipMemcpyToSymbol, spt)]
fn write(
    symbol: Address,
    from: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(copy_to_symbol(symbol, from, bytes, offset, kind), stream)
}

/// Queues a copy to a device variable.
#[hip_api(hipMemcpyToSymbolAsync, spt)]
fn write_async(
    symbol: Address,
    from: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    queued(copy_to_symbol(symbol, from, bytes, offset, kind), stream)
}

/// Copies from a device variable.
#[hip_api(hipMemcpyFromSymbol, spt)]
fn read(
    to: Address,
    symbol: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(copy_from_symbol(to, symbol, bytes, offset, kind), stream)
}

/// Queues a copy from a device variable.
#[hip_api(hipMemcpyFromSymbolAsync, spt)]
fn read_async(
    to: Address,
    symbol: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    queued(copy_from_symbol(to, symbol, bytes, offset, kind), stream)
}

/// Writes the address of a device variable.
#[hip_api(hipGetSymbolAddress)]
fn address(address: Out<Address>, symbol: Address) -> HipResult {
    address.required()?.write(variable(symbol)?.address());
    Ok(())
}

/// Writes the size of a device variable.
#[hip_api(hipGetSymbolSize)]
fn size(size: Out<usize>, symbol: Address) -> HipResult {
    size.required()?.write(variable(symbol)?.size());
    Ok(())
}
