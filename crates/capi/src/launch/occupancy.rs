//! Occupancy.

use std::sync::Arc;

use rosehip_runtime::module::Function;

use crate::prelude::*;

fn by_handle(function: Handle<Function>) -> HipResult<Arc<Function>> {
    function.get().map_err(invalid)
}

/// Neither device has the caching that the only flag turns off.
fn check_flags(flags: c_uint) -> HipResult {
    require(flags <= hipOccupancyDisableCachingOverride, hipErrorInvalidValue, "a flag is unknown")
}

fn saturated(bytes: usize) -> u32 {
    bytes.try_into().unwrap_or(u32::MAX)
}

fn resident(function: &Function, block_threads: c_int, shared_bytes: usize) -> HipResult<u32> {
    require(block_threads > 0, hipErrorInvalidValue, "the block has no threads")?;
    let context = Context::current()?;
    Ok(function.resident_blocks(context, block_threads as u32, saturated(shared_bytes))?)
}

fn write_best_block(
    (blocks, threads): (Out<u32>, Out<u32>),
    function: HipResult<Arc<Function>>,
    shared_bytes: usize,
    thread_limit: c_int,
) -> HipResult {
    let (blocks, threads) = (blocks.required()?, threads.required()?);
    let limit = if thread_limit > 0 { thread_limit as u32 } else { u32::MAX };
    let best = function?.best_block(Context::current()?, saturated(shared_bytes), limit)?;
    threads.write(best.0);
    blocks.write(best.1);
    Ok(())
}

/// Writes how many such blocks a multiprocessor runs at once.
#[hip_api(hipOccupancyMaxActiveBlocksPerMultiprocessor)]
fn active_blocks(
    blocks: Out<u32>,
    function: *const c_void,
    block_threads: c_int,
    shared_bytes: usize,
) -> HipResult {
    let (blocks, function) = (blocks.required()?, Function::find(function as usize)?);
    blocks.write(resident(&function, block_threads, shared_bytes)?);
    Ok(())
}

/// As `hipOccupancyMaxActiveBlocksPerMultiprocessor`.
#[hip_api(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)]
fn active_blocks_with_flags(
    blocks: Out<u32>,
    function: *const c_void,
    block_threads: c_int,
    shared_bytes: usize,
    flags: c_uint,
) -> HipResult {
    check_flags(flags)?;
    active_blocks(blocks, function, block_threads, shared_bytes)
}

/// Writes how many such blocks of a module's kernel a multiprocessor runs at once.
#[hip_api(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)]
fn active_blocks_by_handle(
    blocks: Out<u32>,
    function: Handle<Function>,
    block_threads: c_int,
    shared_bytes: usize,
) -> HipResult {
    blocks.required()?.write(resident(&*by_handle(function)?, block_threads, shared_bytes)?);
    Ok(())
}

/// As `hipModuleOccupancyMaxActiveBlocksPerMultiprocessor`.
#[hip_api(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)]
fn active_blocks_by_handle_with_flags(
    blocks: Out<u32>,
    function: Handle<Function>,
    block_threads: c_int,
    shared_bytes: usize,
    flags: c_uint,
) -> HipResult {
    check_flags(flags)?;
    active_blocks_by_handle(blocks, function, block_threads, shared_bytes)
}

/// Writes the block size that keeps the most threads going, and the blocks that fill the device.
#[hip_api(hipOccupancyMaxPotentialBlockSize)]
fn best_block(
    blocks: Out<u32>,
    threads: Out<u32>,
    function: *const c_void,
    shared_bytes: usize,
    thread_limit: c_int,
) -> HipResult {
    let function = Function::find(function as usize).map_err(Failure::from);
    write_best_block((blocks, threads), function, shared_bytes, thread_limit)
}

/// As `hipOccupancyMaxPotentialBlockSize`, for a module's kernel.
#[hip_api(hipModuleOccupancyMaxPotentialBlockSize)]
fn best_block_by_handle(
    blocks: Out<u32>,
    threads: Out<u32>,
    function: Handle<Function>,
    shared_bytes: usize,
    thread_limit: c_int,
) -> HipResult {
    write_best_block((blocks, threads), by_handle(function), shared_bytes, thread_limit)
}

/// As `hipModuleOccupancyMaxPotentialBlockSize`.
#[hip_api(hipModuleOccupancyMaxPotentialBlockSizeWithFlags)]
fn best_block_by_handle_with_flags(
    blocks: Out<u32>,
    threads: Out<u32>,
    function: Handle<Function>,
    shared_bytes: usize,
    thread_limit: c_int,
    flags: c_uint,
) -> HipResult {
    check_flags(flags)?;
    best_block_by_handle(blocks, threads, function, shared_bytes, thread_limit)
}

/// Writes the most dynamic shared memory that lets a multiprocessor run a number of blocks.
#[hip_api(hipOccupancyAvailableDynamicSMemPerBlock)]
fn available_shared(
    bytes: Out<usize>,
    function: *const c_void,
    blocks: c_int,
    block_threads: c_int,
) -> HipResult {
    let (bytes, function) = (bytes.required()?, Function::find(function as usize)?);
    require(blocks > 0 && block_threads > 0, hipErrorInvalidValue, "a count is not positive")?;
    let (context, blocks, threads) = (Context::current()?, blocks as u32, block_threads as u32);
    bytes.write(function.dynamic_shared_for(context, blocks, threads)? as usize);
    Ok(())
}
