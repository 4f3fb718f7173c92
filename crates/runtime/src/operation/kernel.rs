//! A kernel launch, ready to run.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Retained;
use crate::Address;
use crate::device::{KernelCode, KernelSource};

#[derive(Clone)]
pub struct Launch {
    pub kernel: Arc<LoadedKernel>,
    pub shape: Shape,
    pub arguments: Arguments,
    /// Present when every block must be resident at once.
    pub cooperative: Option<Box<Cooperative>>,
}

/// A kernel's code on one device, good for the block shape of any launch that holds it.
/// Aligned so that launches, which change its reference count, disturb no thread that reads it.
#[repr(align(64))]
pub struct LoadedKernel {
    pub code: Box<dyn KernelCode>,
    pub source: KernelSource,
    /// The device's ordinal.
    pub device: usize,
    /// What the program calls the kernel: its host function, or else its handle.
    pub identity: usize,
    /// Owns the memory behind `source.variables`.
    pub storage: Retained,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// In blocks.
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    pub fn blocks(&self) -> u64 {
        volume(self.grid)
    }

    pub fn block_threads(&self) -> u64 {
        volume(self.block)
    }
}

fn volume(sides: [u32; 3]) -> u64 {
    sides.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// A kernel's argument buffer, aligned to 16 bytes. A small one is inline, and moves with this.
#[derive(Clone, Debug, PartialEq)]
pub struct Arguments {
    chunks: SmallVec<[u128; 4]>,
    len: u32,
}

impl Arguments {
    #[inline]
    pub fn zeroed(len: u32) -> Self {
        let count = (len as usize).div_ceil(size_of::<u128>());
        let chunks = match count {
            ..=4 => SmallVec::from_buf([0; 4]),
            _ => SmallVec::from_vec(vec![0; count]),
        };
        Self { chunks, len }
    }

    pub fn chunks(&self) -> &[u128] {
        &self.chunks
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.chunks)[..self.len as usize]
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.chunks)[..self.len as usize]
    }
}

/// A grid's place in a cooperative launch. The device gives each launch memory that holds
/// [`Cooperative::state`], for `__rosehip_cooperative_state` to return.
#[derive(Clone)]
pub struct Cooperative {
    /// A zeroed barrier that every grid reaches, and its owner, when the launch spans devices.
    pub multi_grid_barrier: Option<(Address, Retained)>,
    pub grid_rank: u32,
    pub grid_count: u32,
    pub threads_in_earlier_grids: u64,
    pub threads_in_all_grids: u64,
}

impl Cooperative {
    pub fn single_grid(shape: &Shape) -> Self {
        Self {
            multi_grid_barrier: None,
            grid_rank: 0,
            grid_count: 1,
            threads_in_earlier_grids: 0,
            threads_in_all_grids: shape.blocks().saturating_mul(shape.block_threads()),
        }
    }

    /// The words of a `__rosehip_cooperative`, with its grid barrier at zero.
    pub fn state(&self) -> [u64; 5] {
        [
            0,
            self.multi_grid_barrier.as_ref().map_or(0, |(address, _)| *address as u64),
            u64::from(self.grid_rank) | u64::from(self.grid_count) << 32,
            self.threads_in_earlier_grids,
            self.threads_in_all_grids,
        ]
    }
}
