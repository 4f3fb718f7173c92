//! How many of a kernel's blocks a device runs at once.

use super::{Function, MAX_BLOCK_THREADS};
use crate::device::KernelResources;
use crate::{Context, Result};

impl Function {
    pub fn resources(&self, context: &'static Context) -> Result<KernelResources> {
        let resources = self.load(context, None)?.code.resources();
        let bound = self.signature().max_block_threads.min(MAX_BLOCK_THREADS);
        let max_block_threads = resources.max_block_threads.min(bound);
        Ok(KernelResources { max_block_threads, ..resources })
    }

    /// The shared memory that a block has left after the kernel's own.
    pub fn dynamic_shared_limit(&self, context: &Context) -> u32 {
        let total = context.properties().shared_bytes_per_block;
        total.saturating_sub(self.signature().static_shared_bytes)
    }

    /// Blocks on each multiprocessor: none if such a block cannot be launched.
    pub fn resident_blocks(
        &self,
        context: &'static Context,
        block_threads: u32,
        dynamic_shared_bytes: u32,
    ) -> Result<u32> {
        if block_threads > self.resources(context)?.max_block_threads
            || dynamic_shared_bytes > self.dynamic_shared_limit(context)
        {
            return Ok(0);
        }
        Ok(self.load(context, None)?.code.resident_blocks(block_threads, dynamic_shared_bytes)?)
    }

    /// The largest block of at most `thread_limit` that keeps the most threads going, and how many
    /// such blocks fill the device.
    pub fn best_block(
        &self,
        context: &'static Context,
        dynamic_shared_bytes: u32,
        thread_limit: u32,
    ) -> Result<(u32, u32)> {
        let limit = thread_limit.min(self.resources(context)?.max_block_threads);
        let warp = self.module().object().contents().warp_size;
        let whole_warps = (1..=limit / warp).rev().map(|warps| warps * warp);
        let mut best = (limit, 0);
        for threads in std::iter::once(limit).chain(whole_warps) {
            let blocks = self.resident_blocks(context, threads, dynamic_shared_bytes)?;
            if threads * blocks > best.0 * best.1 {
                best = (threads, blocks);
            }
        }
        Ok((best.0, best.1 * context.properties().multiprocessors))
    }

    /// The most dynamic shared memory with which each multiprocessor still runs `blocks` blocks.
    pub fn dynamic_shared_for(
        &self,
        context: &'static Context,
        blocks: u32,
        block_threads: u32,
    ) -> Result<u32> {
        let (mut fits, mut too_much) = (0, self.dynamic_shared_limit(context) + 1);
        while too_much - fits > 1 {
            let bytes = fits.midpoint(too_much);
            if self.resident_blocks(context, block_threads, bytes)? >= blocks {
                fits = bytes;
            } else {
                too_much = bytes;
            }
        }
        Ok(fits)
    }
}
