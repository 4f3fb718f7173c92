//! Copies to and from arrays. Every offset along a row counts bytes.

use std::sync::Arc;

use rosehip_runtime::Address;
use rosehip_runtime::memory::{Array, Place, Position};
use rosehip_runtime::operation::{Copy3D, Extent};

use super::array::by_handle;
use super::copy::{blocking, queued, rows};
use super::describe::{Described, Direction, extent_2d};
use crate::prelude::*;

fn corner(array: Arc<Array>, x: usize, y: usize) -> Place {
    Place::Array(array, Position { x, y, z: 0 })
}

fn rectangle(
    to: Place,
    from: Place,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
) -> Described {
    Direction::of(kind)?.copy(&to, &from, extent_2d(width, height))
}

fn first_row(to: Place, from: Place, bytes: usize) -> Described {
    Ok(Copy3D::new(&to, &from, Extent::linear(bytes))?)
}

/// Copies rows into an array.
#[hip_api(hipMemcpy2DToArray, spt)]
fn rows_to(
    array: Handle<Array>,
    x: usize,
    y: usize,
    from: Address,
    pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(
        rectangle(corner(by_handle(array)?, x, y), rows(from, pitch, width)?, width, height, kind),
        stream,
    )
}

/// Queues a copy of rows into an array.
#[hip_api(hipMemcpy2DToArrayAsync, spt)]
fn rows_to_async(
    array: Handle<Array>,
    x: usize,
    y: usize,
    from: Address,
    pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    queued(
        rectangle(corner(by_handle(array)?, x, y), rows(from, pitch, width)?, width, height, kind),
        stream,
    )
}

/// Copies rows out of an array.
#[hip_api(hipMemcpy2DFromArray, spt)]
fn rows_from(
    to: Address,
    pitch: usize,
    array: Handle<Array>,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    let from = corner(by_handle(array)?, x, y);
    blocking(rectangle(rows(to, pitch, width)?, from, width, height, kind), stream)
}

/// Queues a copy of rows out of an array.
#[hip_api(hipMemcpy2DFromArrayAsync, spt)]
fn rows_from_async(
    to: Address,
    pitch: usize,
    array: Handle<Array>,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    stream: StreamArg,
) -> HipResult {
    let from = corner(by_handle(array)?, x, y);
    queued(rectangle(rows(to, pitch, width)?, from, width, height, kind), stream)
}

/// Copies rows from one array to another.
#[hip_api(hipMemcpy2DArrayToArray)]
fn rows_between(
    to: Handle<Array>,
    to_x: usize,
    to_y: usize,
    from: Handle<Array>,
    from_x: usize,
    from_y: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    let from = corner(by_handle(from)?, from_x, from_y);
    let to = corner(by_handle(to)?, to_x, to_y);
    blocking(rectangle(to, from, width, height, kind), stream)
}

/// Copies bytes into an array's first row.
#[hip_api(hipMemcpyHtoA, hipMemcpyDtoA)]
fn bytes_to(
    array: Handle<Array>,
    x: usize,
    from: Address,
    bytes: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(first_row(corner(array.get()?, x, 0), Place::at(from), bytes), stream)
}

/// Queues a copy of bytes into an array's first row.
#[hip_api(hipMemcpyHtoAAsync)]
fn bytes_to_async(
    array: Handle<Array>,
    x: usize,
    from: Address,
    bytes: usize,
    stream: StreamArg,
) -> HipResult {
    queued(first_row(corner(array.get()?, x, 0), Place::at(from), bytes), stream)
}

/// Copies bytes out of an array's first row.
#[hip_api(hipMemcpyAtoH, hipMemcpyAtoD)]
fn bytes_from(
    to: Address,
    array: Handle<Array>,
    x: usize,
    bytes: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(first_row(Place::at(to), corner(array.get()?, x, 0), bytes), stream)
}

/// Queues a copy of bytes out of an array's first row.
#[hip_api(hipMemcpyAtoHAsync)]
fn bytes_from_async(
    to: Address,
    array: Handle<Array>,
    x: usize,
    bytes: usize,
    stream: StreamArg,
) -> HipResult {
    queued(first_row(Place::at(to), corner(array.get()?, x, 0), bytes), stream)
}

/// Copies bytes from one array's first row to another's.
#[hip_api(hipMemcpyAtoA)]
fn bytes_between(
    to: Handle<Array>,
    to_x: usize,
    from: Handle<Array>,
    from_x: usize,
    bytes: usize,
    #[default] stream: StreamArg,
) -> HipResult {
    blocking(first_row(corner(to.get()?, to_x, 0), corner(from.get()?, from_x, 0), bytes), stream)
}

/// Copies a run of bytes that wraps from each row of an array to the next: the rest of one row,
/// whole rows, and the start of a last.
fn wrapping(
    (array, mut x, mut y): (Arc<Array>, usize, usize),
    (linear, bytes): (Address, usize),
    stream: StreamArg,
    describe: impl Fn(&Place, &Place, Extent) -> Described,
) -> HipResult {
    let row = array.layout().extent().width;
    require(x < row, hipErrorInvalidValue, "the offset is past the end of a row")?;
    let (mut pieces, mut done) = (Vec::new(), 0);
    while done < bytes {
        let width = (bytes - done).min(row - x);
        let height = if width == row { (bytes - done) / row } else { 1 };
        let outside = Place::at(linear.saturating_add(done));
        pieces.push(describe(&corner(array.clone(), x, y), &outside, extent_2d(width, height))?);
        (x, y, done) = (0, y + height, done + width * height);
    }
    pieces.into_iter().try_for_each(|piece| blocking(Ok(piece), stream))
}

/// Copies bytes into an array, row after row.
#[hip_api(hipMemcpyToArray)]
fn run_to(
    array: Handle<Array>,
    x: usize,
    y: usize,
    from: Address,
    bytes: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    let direction = Direction::of(kind)?;
    wrapping((array.get()?, x, y), (from, bytes), stream, |inside, outside, extent| {
        direction.copy(inside, outside, extent)
    })
}

/// Copies bytes out of an array, row after row.
#[hip_api(hipMemcpyFromArray, spt)]
fn run_from(
    to: Address,
    array: Handle<Array>,
    x: usize,
    y: usize,
    bytes: usize,
    kind: hipMemcpyKind,
    #[default] stream: StreamArg,
) -> HipResult {
    let direction = Direction::of(kind)?;
    wrapping((array.get()?, x, y), (to, bytes), stream, |inside, outside, extent| {
        direction.copy(outside, inside, extent)
    })
}
