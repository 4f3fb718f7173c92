//! Waiting for and writing words of memory.

use rosehip_runtime::Operation;
use rosehip_runtime::memory::Span;
use rosehip_runtime::operation::{Condition, WaitValue, Word};

use crate::prelude::*;

const MAX_BATCH: usize = 256;

fn word(address: *mut c_void, value: u64, wide: bool) -> HipResult<Word> {
    let (address, size) = (address as usize, if wide { 8 } else { 4 });
    require(address.is_multiple_of(size), hipErrorInvalidValue, "the word is not aligned")?;
    let span = Span::at(address, size).map_err(invalid)?;
    Ok(Word { address: span.address(), value, wide })
}

fn wait(word: Word, flags: c_uint, mask: u64) -> HipResult<Operation> {
    let condition = match flags {
        hipStreamWaitValueGte => Condition::AtLeast,
        hipStreamWaitValueEq => Condition::Equal,
        hipStreamWaitValueAnd => Condition::And,
        hipStreamWaitValueNor => Condition::Nor,
        _ => return Err(invalid("there is no such condition")),
    };
    Ok(Operation::WaitValue(WaitValue { word, mask, condition }))
}

/// The operations of a batch, all checked before any is queued.
pub fn word_operations(batch: &[hipStreamBatchMemOpParams]) -> HipResult<Vec<Operation>> {
    let sized = (1..=MAX_BATCH).contains(&batch.len());
    require(sized, hipErrorInvalidValue, "a batch has from 1 to 256 operations")?;
    batch.iter().map(word_operation).collect()
}

fn word_operation(entry: &hipStreamBatchMemOpParams) -> HipResult<Operation> {
    use hipStreamBatchMemOpType as Type;
    // SAFETY: every member starts with the operation.
    let (wide, waits) = match unsafe { entry.operation } {
        Type::hipStreamMemOpWaitValue32 => (false, true),
        Type::hipStreamMemOpWaitValue64 => (true, true),
        Type::hipStreamMemOpWriteValue32 => (false, false),
        Type::hipStreamMemOpWriteValue64 => (true, false),
        // A stream already makes each write visible before its next operation starts.
        Type::hipStreamMemOpBarrier | Type::hipStreamMemOpFlushRemoteWrites => {
            return Ok(Operation::Empty);
        }
        _ => return Err(invalid("there is no such operation")),
    };
    // SAFETY: waits and writes have one layout, and the operation gives the value's width.
    let (address, value, flags) = unsafe {
        let (fields, value) = (&entry.waitValue, &entry.waitValue.__bindgen_anon_1);
        (fields.address, if wide { value.value64 } else { value.value.into() }, fields.flags)
    };
    let word = word(address, value, wide)?;
    if waits { wait(word, flags, u64::MAX) } else { Ok(Operation::WriteValue(word)) }
}

/// Holds a stream's later work until a 32-bit word meets a condition.
#[hip_api(hipStreamWaitValue32)]
fn wait_32(stream: StreamArg, at: *mut c_void, value: u32, flags: c_uint, mask: u32) -> HipResult {
    let operation = wait(word(at, value.into(), false)?, flags, mask.into())?;
    Ok(stream.get()?.submit(operation)?)
}

/// Holds a stream's later work until a 64-bit word meets a condition.
#[hip_api(hipStreamWaitValue64)]
fn wait_64(stream: StreamArg, at: *mut c_void, value: u64, flags: c_uint, mask: u64) -> HipResult {
    let operation = wait(word(at, value, true)?, flags, mask)?;
    Ok(stream.get()?.submit(operation)?)
}

/// Writes a 32-bit word in a stream's order.
#[hip_api(hipStreamWriteValue32)]
fn write_32(stream: StreamArg, at: *mut c_void, value: u32, _flags: c_uint) -> HipResult {
    let operation = Operation::WriteValue(word(at, value.into(), false)?);
    Ok(stream.get()?.submit(operation)?)
}

/// Writes a 64-bit word in a stream's order.
#[hip_api(hipStreamWriteValue64)]
fn write_64(stream: StreamArg, at: *mut c_void, value: u64, _flags: c_uint) -> HipResult {
    let operation = Operation::WriteValue(word(at, value, true)?);
    Ok(stream.get()?.submit(operation)?)
}

/// Queues several waits and writes.
#[hip_api(hipStreamBatchMemOp)]
fn batch(
    stream: StreamArg,
    count: c_uint,
    batch: In<hipStreamBatchMemOpParams>,
    flags: c_uint,
) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags must be zero")?;
    let (batch, stream) = (batch.slice(count as usize)?, stream.get()?);
    if stream.capture.is_capturing() {
        let work = crate::graph::batch_work(std::ptr::null_mut(), batch)?;
        return Ok(rosehip_runtime::capture::add(&stream, work)?);
    }
    Ok(word_operations(batch)?.into_iter().try_for_each(|operation| stream.submit(operation))?)
}
