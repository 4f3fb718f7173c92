//! One block on the general path: a fiber for each warp, taking turns between barriers.
//!
//! The warp that suspends chooses the next and switches to it. Control comes back to the thread
//! only when the block has finished, or when some of its warps keep pausing.

use std::ops::Range;
use std::{mem, ptr};

use super::fiber::{self, Context, RUNNING, Running, Switch, suspend_and};
use super::mapping::{Mapping, Stack};
use super::{Activity, Fault, Grid, Pool};

/// A wait between two warps of the block is often over by the second pass.
const PASSES_WITH_PAUSES: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Runnable,
    AtBarrier,
    Returned,
}

pub struct Warp {
    state: State,
    context: Context,
    stack: Stack,
}

pub struct Block {
    index: u64,
    warps: Vec<Warp>,
    unstarted: Range<u64>,
    votes: u32,
    /// The votes of the barrier last passed.
    result: u32,
    memory: Mapping,
}

/// One call of [`Block::run`], as its warps see it.
struct Visit<'a> {
    block: &'a mut Block,
    grid: &'a Grid<'a>,
    pool: &'a mut Pool,
    /// The warp that is running, or the next to consider.
    at: usize,
    any_paused: bool,
    passes_with_pauses: u32,
    activity: Activity,
}

impl Block {
    /// `warps` is an empty list to reuse.
    pub fn new(index: u64, warp_count: u32, memory: Mapping, warps: Vec<Warp>) -> Self {
        Self { index, warps, unstarted: 0..warp_count.into(), votes: 0, result: 0, memory }
    }

    /// Gives the memory of a finished block back, and its emptied list of warps.
    pub fn retire(mut self, pool: &mut Pool) -> Vec<Warp> {
        pool.return_block(self.memory);
        self.warps.drain(..).rev().for_each(|warp| pool.return_stack(warp.stack));
        self.warps
    }

    /// # Safety
    /// Every call must be given the same grid, at the same address, and none may follow a fault.
    pub unsafe fn run(&mut self, grid: &Grid, pool: &mut Pool) -> Result<Activity, Fault> {
        let mut visit = Visit {
            block: self,
            grid,
            pool,
            at: 0,
            any_paused: false,
            passes_with_pauses: 0,
            activity: Activity::Waiting,
        };
        let shared = &raw mut visit;
        RUNNING.with(|running| {
            running.block.set(shared.cast());
            // SAFETY: `next` gives a context on one of the block's stacks, and kernels hold no lock.
            let ending = unsafe { fiber::guarded(None, || fiber::resume((*shared).next(running))) };
            running.block.set(ptr::null_mut());
            ending
        })?;
        Ok(visit.activity)
    }
}

impl Visit<'_> {
    /// # Safety
    /// The caller must be kernel code, and must not keep the reference across a switch.
    #[inline]
    unsafe fn current<'a>(running: &Running) -> &'a mut Self {
        // SAFETY: `Block::run` points this at its visit for as long as that lasts.
        unsafe { running.block.get().cast::<Self>().as_mut() }.unwrap_or_else(|| {
            // SAFETY: the caller is a kernel, though one of the fast path, which may not suspend.
            unsafe { fiber::abandon(Fault::Instruction) }
        })
    }

    #[inline]
    fn suspend(&mut self, state: State, context: Context, running: &Running) -> Switch {
        let warp = &mut self.block.warps[self.at];
        (warp.state, warp.context) = (state, context);
        self.at += 1;
        self.next(running)
    }

    #[inline]
    fn next(&mut self, running: &Running) -> Switch {
        loop {
            while let Some(warp) = self.block.warps.get(self.at) {
                if warp.state == State::Runnable {
                    running.stack_floor.set(warp.stack.floor());
                    return Switch { to: warp.context, reply: self.block.result };
                }
                self.at += 1;
            }
            if let Some(ending) = self.replenish() {
                return running.leave(ending.err()).expect("a kernel is running");
            }
        }
    }

    /// Adds a warp, or else begins another pass. Gives how the visit ends, if it does.
    fn replenish(&mut self) -> Option<Result<(), Fault>> {
        let block = &mut *self.block;
        if !block.unstarted.is_empty() {
            let stack = match self.pool.take_stack(self.grid.stack_bytes) {
                Ok(stack) => stack,
                Err(fault) => return Some(Err(fault)),
            };
            let context = Context::fresh(&stack, run_warps);
            block.warps.push(Warp { state: State::Runnable, context, stack });
            return None;
        }
        self.at = 0;
        if mem::take(&mut self.any_paused) {
            self.passes_with_pauses += 1;
            return (self.passes_with_pauses == PASSES_WITH_PAUSES).then_some(Ok(()));
        }
        block.result = mem::take(&mut block.votes);
        self.activity = Activity::Finished;
        for warp in block.warps.iter_mut().filter(|warp| warp.state == State::AtBarrier) {
            warp.state = State::Runnable;
            self.activity = Activity::Working;
        }
        (self.activity == Activity::Finished).then_some(Ok(()))
    }
}

/// What a fiber does. Warps that never suspend follow one another on it, with no switch at all.
unsafe extern "C" fn run_warps() -> ! {
    RUNNING.with(|running| {
        loop {
            // SAFETY: the visit is looked up afresh after each call that may have switched. The
            // kernel gets the memory and the stack that its descriptor asks for.
            unsafe {
                let visit = Visit::current(running);
                let Some(warp) = visit.block.unstarted.next() else {
                    visit.activity = Activity::Working;
                    let context = visit.block.warps[visit.at].context;
                    fiber::resume(visit.suspend(State::Returned, context, running));
                };
                let run = visit.grid.code.descriptor.run_warp.expect("this is the general path");
                run(&visit.grid.abi, visit.block.memory.start(), visit.block.index, warp);
            }
        }
    })
}

#[unsafe(naked)]
pub unsafe extern "C" fn barrier(votes: u32) -> u32 {
    unsafe extern "C" fn arrive(caller: Context, votes: u32) -> Switch {
        RUNNING.with(|running| {
            // SAFETY: a kernel is calling.
            let visit = unsafe { Visit::current(running) };
            visit.block.votes += votes;
            visit.suspend(State::AtBarrier, caller, running)
        })
    }
    suspend_and!(arrive)
}

#[unsafe(naked)]
pub unsafe extern "C" fn pause() {
    unsafe extern "C" fn step_aside(caller: Context) -> Switch {
        RUNNING.with(|running| {
            // SAFETY: a kernel is calling.
            let visit = unsafe { Visit::current(running) };
            visit.any_paused = true;
            visit.suspend(State::Runnable, caller, running)
        })
    }
    suspend_and!(step_aside)
}
