//! Keeps several blocks of the general path going at once, when blocks wait.
//!
//! A thread runs one block to its end whenever it can. A block whose warps keep pausing is set
//! aside, and the thread starts another, since that may be what the first is waiting for.

use std::mem;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::block::{Block, Warp};
use super::{Fault, Grid, Pool};
use crate::processor::Stopwatch;

/// How long a thread's blocks wait, with none ending, before it takes on more than its share.
/// Another thread may never come for the rest, or the program may count on a larger device.
const PATIENCE: Duration = Duration::from_millis(10);

/// The warps that all threads together may yet take on beyond their shares.
static SPARE_WARPS: AtomicU32 = AtomicU32::new(4096);

/// What came of giving some work a turn.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Activity {
    /// Nothing but spinning.
    Waiting,
    Working,
    Finished,
}

/// The blocks of one launch that one thread has taken on.
pub struct ResidentBlocks {
    warps_per_block: u32,
    waiting: Vec<Block>,
    /// Claimed and not yet started.
    claimed: Range<u64>,
    /// The most that may be waiting at once.
    capacity: usize,
    spare_warps_taken: u32,
    since_relief: Stopwatch,
    /// The last finished block's list of warps, for the next to reuse.
    empty_warps: Vec<Warp>,
}

impl ResidentBlocks {
    pub fn new(grid: &Grid) -> Self {
        let shape = grid.launch.shape;
        let threads = shape.block_threads() as u32;
        let occupancy = grid.code.blocks_per_multiprocessor(threads, shape.dynamic_shared_bytes);
        let even_share = grid.blocks.div_ceil(grid.device.workers as u64);
        Self {
            warps_per_block: threads.div_ceil(grid.code.warp_size),
            waiting: Vec::new(),
            claimed: 0..0,
            capacity: even_share.min(occupancy.into()).max(1) as usize,
            spare_warps_taken: 0,
            since_relief: Stopwatch::start(),
            empty_warps: Vec::new(),
        }
    }

    /// Gives each waiting block a turn, and then starts blocks while there is room, calling `claim`
    /// once at most. It gives later blocks each time, and only one if told that some are waiting.
    ///
    /// # Safety
    /// Every call must be given the same grid, at the same address.
    pub unsafe fn advance(
        &mut self,
        grid: &Grid,
        pool: &mut Pool,
        claim: impl FnOnce(bool) -> Option<Range<u64>>,
    ) -> Activity {
        let activity = grid.supervise(|| {
            // SAFETY: the caller vouches for the grid.
            let mut activity = unsafe { self.resume_waiting(grid, pool) }?;
            if self.claimed.is_empty() && self.has_room(grid) {
                match claim(!self.waiting.is_empty()) {
                    Some(blocks) => self.claimed = blocks,
                    None if self.waiting.is_empty() => return Ok(Activity::Finished),
                    None => {}
                }
            }
            while !self.claimed.is_empty() && self.has_room(grid) {
                let mut block = self.next_block(grid, pool)?;
                // SAFETY: the caller vouches for the grid.
                match unsafe { block.run(grid, pool) }? {
                    Activity::Finished => self.empty_warps = block.retire(pool),
                    _ => self.waiting.push(block),
                }
                activity = Activity::Working;
            }
            Ok(activity)
        });
        activity.unwrap_or(Activity::Finished)
    }

    unsafe fn resume_waiting(&mut self, grid: &Grid, pool: &mut Pool) -> Result<Activity, Fault> {
        let mut liveliest = Activity::Waiting;
        let mut at = 0;
        while let Some(block) = self.waiting.get_mut(at) {
            // SAFETY: the caller vouches for the grid.
            let activity = unsafe { block.run(grid, pool) }?;
            liveliest = liveliest.max(activity);
            if activity == Activity::Finished {
                let block = self.waiting.remove(at);
                self.empty_warps = block.retire(pool);
            } else {
                at += 1;
            }
        }
        if liveliest == Activity::Finished || self.waiting.is_empty() {
            self.since_relief = Stopwatch::start();
        }
        Ok(liveliest.min(Activity::Working))
    }

    fn has_room(&mut self, grid: &Grid) -> bool {
        if self.waiting.len() >= self.capacity && self.since_relief.elapsed() > PATIENCE {
            self.since_relief = Stopwatch::start();
            // The runtime has checked that the device can hold all of a cooperative launch.
            self.capacity +=
                if grid.is_cooperative() { self.capacity } else { self.take_spare_blocks() };
        }
        self.waiting.len() < self.capacity
    }

    /// Doubles the capacity, as far as the spare warps allow.
    fn take_spare_blocks(&mut self) -> usize {
        let mut blocks = 0;
        SPARE_WARPS.update(Relaxed, Relaxed, |spare| {
            blocks = (spare / self.warps_per_block).min(self.capacity as u32);
            spare - blocks * self.warps_per_block
        });
        self.spare_warps_taken += blocks * self.warps_per_block;
        blocks as usize
    }

    fn next_block(&mut self, grid: &Grid, pool: &mut Pool) -> Result<Block, Fault> {
        let index = self.claimed.next().expect("a block is claimed");
        let (memory, warps) =
            (pool.take_block(grid.block_bytes)?, mem::take(&mut self.empty_warps));
        Ok(Block::new(index, self.warps_per_block, memory, warps))
    }
}

impl Drop for ResidentBlocks {
    fn drop(&mut self) {
        if self.spare_warps_taken != 0 {
            SPARE_WARPS.fetch_add(self.spare_warps_taken, Relaxed);
        }
    }
}
