//! Many copies in one call. Nothing is queued unless all of them are valid.

use rosehip_runtime::Address;
use rosehip_runtime::memory::{Array, Completion, Place, Position, Strided};
use rosehip_runtime::operation::{Copy3D, Extent, Residence};

use super::describe::{Described, element_bytes, linear_copy};
use crate::prelude::*;

/// Whether the source may be overwritten as soon as the call returns.
fn is_read_during_call(order: hipMemcpySrcAccessOrder, flags: c_uint) -> HipResult<bool> {
    let known = hipMemcpyFlags::hipMemcpyFlagPreferOverlapWithCompute.0;
    require(flags & !known == 0, hipErrorInvalidValue, "a flag is unknown")?;
    match order {
        hipMemcpySrcAccessOrder::hipMemcpySrcAccessOrderDuringApiCall => Ok(true),
        hipMemcpySrcAccessOrder::hipMemcpySrcAccessOrderStream
        | hipMemcpySrcAccessOrder::hipMemcpySrcAccessOrderAny => Ok(false),
        _ => Err(invalid("the order of access is unknown")),
    }
}

/// Queues the copies that `describe` gives, each with whether its source must be read by now.
fn run(
    count: usize,
    failed: Out<usize>,
    stream: StreamArg,
    describe: impl Fn(usize) -> HipResult<(Option<Copy3D>, bool)>,
) -> HipResult {
    let stream = stream.get()?;
    require(count != 0, hipErrorInvalidValue, "the batch is empty")?;
    let described = (0..count).map(|at| describe(at).inspect_err(|_| failed.write_if_wanted(at)));
    let mut waits = false;
    for (copy, is_read_now) in described.collect::<HipResult<Vec<_>>>()? {
        let Some(copy) = copy else { continue };
        waits |= is_read_now && copy.source.residence != Residence::Pageable;
        copy.run(&stream, Completion::Asynchronous)?;
    }
    if waits {
        stream.synchronize()?;
    }
    Ok(())
}

/// Queues many copies of bytes.
#[hip_api(hipMemcpyBatchAsync)]
fn linear(
    to: In<Address>,
    from: In<Address>,
    sizes: In<usize>,
    count: usize,
    attributes: In<hipMemcpyAttributes>,
    attribute_starts: In<usize>,
    attribute_count: usize,
    failed: Out<usize>,
    stream: StreamArg,
) -> HipResult {
    failed.write_if_wanted(usize::MAX);
    let (to, from, sizes) = (to.slice(count)?, from.slice(count)?, sizes.slice(count)?);
    require(attribute_count <= count, hipErrorInvalidValue, "attributes outnumber the copies")?;
    let (attributes, starts) =
        (attributes.slice(attribute_count)?, attribute_starts.slice(attribute_count)?);
    let are_ordered = starts.first().is_none_or(|first| *first == 0)
        && starts.is_sorted_by(|earlier, later| earlier < later && *later < count);
    require(are_ordered, hipErrorInvalidValue, "the attributes' indices must rise from zero")?;
    run(count, failed, stream, |at| {
        let applying = attributes[..starts.partition_point(|start| *start <= at)].last();
        let is_read_now =
            applying.map_or(Ok(false), |it| is_read_during_call(it.srcAccessOrder, it.flags))?;
        let copy = linear_copy(to[at], from[at], sizes[at], hipMemcpyKind::hipMemcpyDefault)?;
        Ok((copy, is_read_now))
    })
}

/// One side of a copy, with its lengths along a row in elements.
fn place_in_elements(operand: &hipMemcpy3DOperand) -> HipResult<Place> {
    match operand.type_ {
        hipMemcpy3DOperandType::hipMemcpyOperandTypePointer => {
            // SAFETY: the type says which member the program has set.
            let linear = unsafe { operand.op.ptr };
            let (address, pitch, rows) =
                (linear.ptr as Address, linear.rowLength, linear.layerHeight);
            Ok(Place::Linear(Strided { address, pitch, rows }, Position::default()))
        }
        hipMemcpy3DOperandType::hipMemcpyOperandTypeArray => {
            // SAFETY: the type says which member the program has set.
            let side = unsafe { operand.op.array };
            let hipOffset3D { x, y, z } = side.offset;
            Ok(Place::Array(Handle::<Array>::from_pointer(side.array).get()?, Position { x, y, z }))
        }
        _ => Err(invalid("the type of an operand is unknown")),
    }
}

fn volume_copy(copy: &hipMemcpy3DBatchOp) -> Described {
    let (mut to, mut from) = (place_in_elements(&copy.dst)?, place_in_elements(&copy.src)?);
    let unit = element_bytes([to.array(), from.array()])?;
    for side in [&mut to, &mut from] {
        let (Place::Linear(Strided { pitch: length, .. }, _)
        | Place::Array(_, Position { x: length, .. })) = side;
        *length = length.saturating_mul(unit);
    }
    let hipExtent { width, height, depth } = copy.extent;
    Ok(Copy3D::new(&to, &from, Extent { width: width.saturating_mul(unit), height, depth })?)
}

/// Queues many copies of boxes.
#[hip_api(hipMemcpy3DBatchAsync)]
fn volumes(
    count: usize,
    copies: In<hipMemcpy3DBatchOp>,
    failed: Out<usize>,
    flags: u64,
    stream: StreamArg,
) -> HipResult {
    failed.write_if_wanted(usize::MAX);
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    let copies = copies.slice(count)?;
    run(count, failed, stream, |at| {
        let copy = &copies[at];
        Ok((volume_copy(copy)?, is_read_during_call(copy.srcAccessOrder, copy.flags)?))
    })
}
