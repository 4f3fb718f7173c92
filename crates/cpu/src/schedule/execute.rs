//! Starts one operation: does it on the spot if it is short, and otherwise says what it needs.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Duration;
use std::{iter, mem, ptr, thread};

use rosehip_runtime::Operation;
use rosehip_runtime::device::Executable;
use rosehip_runtime::operation::{HostFunction, WaitValue, Word};

use super::plan::{Binding, PlanRun};
use super::team::{PIECE_TIME, WORTH_SHARING, Work};
use super::{EventBindings, Job, Point};
use crate::kernel::{Grid, Pool};
use crate::processor::Stopwatch;
use crate::state::DeviceState;
use crate::transfer::Transfer;

/// What a thread keeps from one operation to the next.
#[derive(Default)]
pub struct Desk {
    pub pool: Pool,
    /// When the last kernel ended, if that was just now. Reading the clock again to time the next
    /// would cost as much as a tiny kernel does.
    pub lap: Option<Stopwatch>,
}

/// What is left of an operation that has not finished.
pub enum Rest {
    Team(Work, Range<u64>),
    Blocking(HostFunction),
    Await(Point),
    Plan(Arc<dyn Executable>, EventBindings),
}

/// # Safety
/// The job must stay alive and in place until the rest has been done.
#[inline]
pub unsafe fn job(job: &Job, device: &'static DeviceState, desk: &mut Desk) -> Option<Rest> {
    match job {
        // SAFETY: the caller keeps the job.
        Job::Operation(it) => unsafe { operation(it, device, desk) },
        Job::Graph(launch, bindings) => {
            Some(Rest::Plan(launch.executable.clone(), bindings.clone()))
        }
        Job::Await(point) => wait_for(point),
        Job::Stamp(stamp) => {
            stamp.get_or_init(std::time::Instant::now);
            None
        }
    }
}

/// # Safety
/// The run must stay alive until the rest has been done.
#[inline]
pub unsafe fn step(run: &PlanRun, rank: u32, desk: &mut Desk) -> Option<Rest> {
    match run.binding(rank) {
        Some(Binding::Record(recording)) => {
            recording.reach();
            None
        }
        Some(Binding::Wait(point)) => wait_for(point.as_ref()?),
        // SAFETY: the run keeps the plan, which nothing changes while it is shared.
        None => unsafe { operation(run.operation(rank), run.device, desk) },
    }
}

fn wait_for(point: &Point) -> Option<Rest> {
    (!point.is_reached()).then(|| Rest::Await(point.clone()))
}

#[inline]
unsafe fn operation(it: &Operation, device: &'static DeviceState, desk: &mut Desk) -> Option<Rest> {
    let lap = desk.lap.take();
    match it {
        // Host functions still run, since the program may be waiting for one by its own means.
        Operation::HostCall(function) => Some(Rest::Blocking(function.clone())),
        _ if device.has_fault() => None,
        Operation::Kernel(launch) => {
            let grid = Grid::new(launch, device);
            let blocks = run_if_short(&grid, lap, desk)?;
            // SAFETY: the caller keeps the launch in place for as long as the rest needs it.
            let grid = unsafe { mem::transmute::<Grid<'_>, Grid<'static>>(grid) };
            Some(Rest::Team(Work::Kernel(grid), blocks))
        }
        Operation::Copy(copy) => transfer(Transfer::copy(copy)),
        Operation::Fill(fill) => transfer(Transfer::fill(fill)),
        &Operation::WaitValue(wait) => (!wait.is_met_by(load(wait.word)))
            .then(|| Rest::Blocking(Arc::new(move || poll(wait, device)))),
        Operation::WriteValue(word) => {
            store(*word);
            None
        }
        Operation::Empty | Operation::Allocate(_) | Operation::Free(_) => None,
        Operation::Record(_) | Operation::Wait(_) | Operation::Graph(_) => {
            unreachable!("these are bound when they are submitted, and plans do not nest")
        }
    }
}

/// Gives the blocks that are left for a team, if any.
#[inline]
fn run_if_short(grid: &Grid, lap: Option<Stopwatch>, desk: &mut Desk) -> Option<Range<u64>> {
    let is_short = |time: u64| time.saturating_mul(grid.blocks) <= WORTH_SHARING;
    if !(grid.takes_fast_path() && grid.code.block_time().is_some_and(is_short)) {
        return Some(0..grid.blocks);
    }
    let start = lap.unwrap_or_else(Stopwatch::start);
    let mut done = 0;
    // Other arguments may have made the kernel long, so the first block is a trial. A cold cache
    // alone should not fail it.
    let ranges = iter::from_fn(|| {
        let end = match done {
            0 => 1,
            1 if grid.blocks > 1 && is_short(start.nanoseconds() / 32) => grid.blocks,
            _ => return None,
        };
        Some(mem::replace(&mut done, end)..end)
    });
    grid.run_blocks(ranges, &mut desk.pool);
    grid.code.learn(desk.lap.insert(Stopwatch::start()).nanoseconds_after(start), done.max(1));
    (done < grid.blocks).then_some(done..grid.blocks)
}

fn transfer(transfer: Transfer) -> Option<Rest> {
    let pieces = 0..transfer.pieces();
    if pieces.end * PIECE_TIME > WORTH_SHARING {
        return Some(Rest::Team(Work::Transfer(transfer), pieces));
    }
    // SAFETY: the operation keeps its memory.
    unsafe { transfer.run(pieces) };
    None
}

fn poll(wait: WaitValue, device: &DeviceState) {
    let mut delay = Duration::from_micros(1);
    while !wait.is_met_by(load(wait.word)) && !device.has_fault() {
        thread::sleep(delay);
        delay = (delay * 2).min(Duration::from_micros(200));
    }
}

fn load(word: Word) -> u64 {
    let address = ptr::with_exposed_provenance_mut::<u64>(word.address);
    // SAFETY: the runtime has checked that the word is aligned memory of the device's.
    unsafe {
        match word.wide {
            true => AtomicU64::from_ptr(address).load(Acquire),
            false => AtomicU32::from_ptr(address.cast()).load(Acquire).into(),
        }
    }
}

fn store(word: Word) {
    let address = ptr::with_exposed_provenance_mut::<u64>(word.address);
    // SAFETY: the runtime has checked that the word is aligned memory of the device's.
    unsafe {
        match word.wide {
            true => AtomicU64::from_ptr(address).store(word.value, Release),
            false => AtomicU32::from_ptr(address.cast()).store(word.value as u32, Release),
        }
    }
}
