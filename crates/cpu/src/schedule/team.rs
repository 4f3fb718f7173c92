//! One kernel or transfer, shared out among threads. The last member to leave goes on from it.
//!
//! Work that may run in any order is cut into a range for each thread, so that a thread meets the
//! same data in launch after launch and claims from a counter of its own. It then helps with the
//! others' ranges. The general path has one range, so that its blocks start in increasing order.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::sync::CachePadded;
use super::{Strand, Workers};
use crate::kernel::{Activity, Grid, Pool, ResidentBlocks};
use crate::processor::Stopwatch;
use crate::state::DeviceState;
use crate::transfer::Transfer;

/// In nanoseconds: work shorter than this is done sooner by one thread.
pub const WORTH_SHARING: u64 = 3_000;
/// Work longer than this is worth waking a worker for the host thread's core.
const LONG: u64 = 300_000;
/// A claim should dwarf the cost of making it, and yet leave the thread free for other work soon.
const SHORTEST_CLAIM: u64 = 1_000;
const LONGEST_CLAIM: u64 = 200_000;
/// About what a piece of a transfer takes.
pub const PIECE_TIME: u64 = 600;

pub enum Work {
    /// The launch that it borrows is kept alive, and in place, by the team's strand.
    Kernel(Grid<'static>),
    Transfer(Transfer),
}

struct Cursor {
    next: AtomicU64,
    end: u64,
}

pub struct Team {
    work: Work,
    device: &'static DeviceState,
    ranges: Box<[CachePadded<Cursor>]>,
    /// A claim is this fraction of what is left in its range, within these bounds.
    claim_divisor: u64,
    smallest_claim: u64,
    largest_claim: u64,
    /// The nanoseconds that one thread would take.
    expected_time: u64,
    seats: usize,
    seats_taken: AtomicUsize,
    then: Strand,
}

impl Team {
    /// `units` are the blocks or pieces that remain to be done.
    pub fn new(work: Work, units: Range<u64>, device: &'static DeviceState, then: Strand) -> Self {
        let count = units.end - units.start;
        let members = count.clamp(1, device.workers as u64);
        let (unit_time, is_ordered, is_cooperative) = match &work {
            Work::Kernel(grid) => {
                (grid.code.block_time(), !grid.takes_fast_path(), grid.is_cooperative())
            }
            Work::Transfer(_) => (Some(PIECE_TIME), false, false),
        };
        let range_count = if is_ordered { 1 } else { members };
        let boundary = |range: u64| {
            units.start + (u128::from(count) * u128::from(range) / u128::from(range_count)) as u64
        };
        let cursor = |range| Cursor { next: boundary(range).into(), end: boundary(range + 1) };
        let largest_claim = match unit_time {
            _ if is_cooperative => 1,
            Some(time) => (LONGEST_CLAIM / time).min(count.div_ceil(2 * members)),
            None => (count / (32 * members)).min(256),
        }
        .max(1);
        Self {
            work,
            device,
            ranges: (0..range_count).map(|range| CachePadded::new(cursor(range))).collect(),
            claim_divisor: 4 * members / range_count,
            smallest_claim: unit_time
                .map_or(1, |time| SHORTEST_CLAIM / time)
                .clamp(1, largest_claim),
            largest_claim,
            expected_time: unit_time.map_or(u64::MAX, |time| time.saturating_mul(count)),
            seats: members as usize - 1,
            seats_taken: AtomicUsize::new(0),
            then,
        }
    }

    fn claim(&self, range: usize, at_most: u64) -> Option<Range<u64>> {
        let Cursor { next, end } = &*self.ranges[range];
        let left = end.checked_sub(next.load(Relaxed)).filter(|&left| left > 0)?;
        let size =
            (left / self.claim_divisor).clamp(self.smallest_claim, self.largest_claim).min(at_most);
        let start = next.fetch_add(size, Relaxed);
        (start < *end).then(|| start..(start + size).min(*end))
    }
}

/// One thread's part in a team.
pub struct Share {
    /// Declared first, since these fibers borrow from the team.
    resident: Option<ResidentBlocks>,
    team: Arc<Team>,
    /// The ranges still to visit, to be taken modulo their number.
    ranges: Range<usize>,
    is_founder: bool,
    is_offered: bool,
    units_claimed: u64,
    since_joining: Stopwatch,
}

impl Share {
    pub fn found(team: Team, home: usize, workers: &Workers) -> Self {
        let mut share = Self::new(Arc::new(team), home);
        (share.is_founder, share.is_offered) = (true, false);
        if share.team.expected_time > WORTH_SHARING {
            share.offer(share.team.expected_time > LONG, workers);
        }
        share
    }

    pub fn join(team: Arc<Team>, home: usize) -> Self {
        team.seats_taken.fetch_add(1, Relaxed);
        Self::new(team, home)
    }

    fn new(team: Arc<Team>, home: usize) -> Self {
        let resident = match &team.work {
            Work::Kernel(grid) if !grid.takes_fast_path() => Some(ResidentBlocks::new(grid)),
            _ => None,
        };
        Self {
            resident,
            ranges: home..home + team.ranges.len(),
            team,
            is_founder: false,
            is_offered: true,
            units_claimed: 0,
            since_joining: Stopwatch::start(),
        }
    }

    fn offer(&mut self, is_long: bool, workers: &Workers) {
        if self.team.seats > 0 {
            workers.board.offer(
                self.team.then.place(),
                self.team.clone(),
                self.team.seats,
                is_long,
            );
            self.is_offered = true;
        }
    }

    /// Does a bounded amount of the work.
    pub fn advance(&mut self, pool: &mut Pool, workers: &Workers) -> Activity {
        if self.team.device.has_fault() {
            return Activity::Finished;
        }
        if !self.is_offered && self.since_joining.nanoseconds() > 4 * WORTH_SHARING {
            self.offer(true, workers);
        }
        let Self { team, ranges, resident, units_claimed, .. } = self;
        let mut claim = |only_one: bool| {
            while ranges.start < ranges.end {
                let at_most = if only_one { 1 } else { u64::MAX };
                if let Some(units) = team.claim(ranges.start % team.ranges.len(), at_most) {
                    *units_claimed += units.end - units.start;
                    return Some(units);
                }
                ranges.start += 1;
            }
            None
        };
        if let (Work::Kernel(grid), Some(resident)) = (&team.work, resident) {
            // SAFETY: the grid stays where it is, in the team that this share holds.
            return unsafe { resident.advance(grid, pool, claim) };
        }
        let Some(units) = claim(false) else { return Activity::Finished };
        match &team.work {
            Work::Kernel(grid) => grid.run_blocks([units], pool),
            // SAFETY: the team's strand keeps the operation, which keeps its memory.
            Work::Transfer(transfer) => unsafe { transfer.run(units) },
        }
        Activity::Working
    }

    /// Gives the last member to leave the strand to go on with.
    pub fn leave(self, workers: &Workers) -> Option<Strand> {
        drop(self.resident);
        if let Work::Kernel(grid) = &self.team.work
            && self.is_founder
            && self.units_claimed > 0
        {
            grid.code.learn(self.since_joining.nanoseconds(), self.units_claimed);
        }
        // Taking the last seat ends an offer.
        if self.is_offered && self.team.seats_taken.load(Relaxed) < self.team.seats {
            workers.board.withdraw(&self.team);
        }
        Arc::into_inner(self.team).map(|team| team.then)
    }
}
