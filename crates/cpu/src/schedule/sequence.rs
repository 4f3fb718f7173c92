//! A queue's jobs, and points in their order that hosts and other queues can wait for.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::Instant;

use rosehip_runtime::Operation;
use rosehip_runtime::device::{DeviceError, DeviceResult};
use rosehip_runtime::operation::GraphLaunch;

use super::protocol::{Found, Lane, Place, Timeline, Turn};
use super::runner::Runner;
use super::sync::CachePadded;
use super::{EventBindings, Strand, Workers};
use crate::state::DeviceState;

/// When a timed marker was reached.
pub type Stamp = Arc<OnceLock<Instant>>;

pub enum Job {
    /// Any operation that involves no marker and no plan.
    Operation(Operation),
    Graph(GraphLaunch, EventBindings),
    Await(Point),
    Stamp(Stamp),
}

enum Waiter {
    Host(Arc<Sleeper>),
    Strand(Strand),
}

struct Sleeper {
    thread: Thread,
    is_woken: AtomicBool,
}

pub struct Sequence {
    pub device: &'static DeviceState,
    /// A forked child has other workers, and can take a queue over only if it was idle.
    served_by: AtomicPtr<Workers>,
    lane: CachePadded<Lane<Job>>,
    timeline: CachePadded<Timeline<Waiter>>,
}

impl Sequence {
    pub fn new(device: &'static DeviceState) -> Arc<Self> {
        Arc::new(Self {
            device,
            served_by: AtomicPtr::new(ptr::from_ref(Workers::current()).cast_mut()),
            lane: CachePadded::default(),
            timeline: CachePadded::default(),
        })
    }

    /// Adds a job, and gives its number.
    #[inline]
    pub fn submit(self: &Arc<Self>, job: Job) -> u64 {
        let (number, strand) = self.push(job);
        if let Some(strand) = strand {
            Workers::current().post(strand);
        }
        number
    }

    /// On an idle queue this thread runs the job itself, and wakes no worker for it.
    pub fn submit_and_wait(self: &Arc<Self>, job: Job) -> DeviceResult<()> {
        let (number, strand) = self.push(job);
        self.wait_starting_with(number, strand)
    }

    #[inline]
    fn push(self: &Arc<Self>, job: Job) -> (u64, Option<Strand>) {
        let workers = ptr::from_ref(Workers::current()).cast_mut();
        if self.served_by.load(Relaxed) != workers && self.has_finished(self.submitted()) {
            self.served_by.store(workers, Relaxed);
        }
        let (number, turn) = self.lane.push(job);
        (number, turn.map(|turn| Strand::Queue(self.clone(), turn)))
    }

    /// The number of the last job so far.
    #[inline]
    pub fn submitted(&self) -> u64 {
        self.lane.submitted()
    }

    #[inline]
    pub fn has_finished(&self, job: u64) -> bool {
        self.timeline.finished() >= job
    }

    pub fn point(self: &Arc<Self>, job: u64) -> Point {
        Point { sequence: self.clone(), job }
    }

    /// The end of the last job so far, unless the queue is idle.
    #[inline]
    pub fn unreached_end(self: Arc<Self>) -> Option<Point> {
        let job = self.submitted();
        (!self.has_finished(job)).then_some(Point { sequence: self, job })
    }

    #[inline]
    pub(super) fn place(&self, job: u64) -> Place {
        Place { queue: ptr::from_ref(self).addr(), job }
    }

    /// Waits until job number `job` has finished, and runs what it can of the way there.
    #[inline]
    pub fn wait(&self, job: u64) -> DeviceResult<()> {
        if self.has_finished(job) {
            self.device.check()
        } else {
            self.wait_starting_with(job, None)
        }
    }

    fn wait_starting_with(&self, job: u64, first: Option<Strand>) -> DeviceResult<()> {
        let workers = Workers::current();
        if !ptr::eq(self.served_by.load(Relaxed), workers) {
            return Err(DeviceError::System(
                "the work was in flight when the process forked".into(),
            ));
        }
        let goal = self.place(job);
        let run = |found| Runner::help(workers, goal, found);
        if !workers.board.help(goal, first.map(Found::Strand), || self.has_finished(job), run) {
            self.sleep(job);
        }
        self.device.check()
    }

    fn sleep(&self, job: u64) {
        let sleeper = Arc::new(Sleeper { thread: thread::current(), is_woken: false.into() });
        self.enlist(job, Waiter::Host(sleeper.clone()));
        while !sleeper.is_woken.load(Ordering::Acquire) {
            thread::park();
        }
    }

    fn enlist(&self, job: u64, waiter: Waiter) {
        if let Some(waiter) = self.timeline.enlist(job, waiter) {
            wake(waiter);
        }
    }

    /// The queue is idle before anyone learns that its last job has finished.
    #[inline]
    pub(super) fn finish_job(
        &self,
        turn: Turn<Job>,
        retire: impl FnOnce(Job),
    ) -> Option<Turn<Job>> {
        let turn = self.lane.finish_job(turn, retire);
        self.timeline.advance(wake);
        turn
    }
}

fn wake(waiter: Waiter) {
    match waiter {
        Waiter::Strand(strand) => Workers::current().post(strand),
        Waiter::Host(sleeper) => {
            Workers::current().board.host_woken();
            sleeper.is_woken.store(true, Ordering::Release);
            sleeper.thread.unpark();
        }
    }
}

/// The end of one job of a sequence.
#[derive(Clone)]
pub struct Point {
    pub sequence: Arc<Sequence>,
    job: u64,
}

impl Point {
    /// A point in no queue, which [`Point::reach`] reaches.
    pub fn unreached(device: &'static DeviceState) -> Self {
        Self { sequence: Sequence::new(device), job: 1 }
    }

    pub fn reach(&self) {
        self.sequence.timeline.advance(wake);
    }

    pub fn is_reached(&self) -> bool {
        self.sequence.has_finished(self.job)
    }

    pub fn wait(&self) -> DeviceResult<()> {
        self.sequence.wait(self.job)
    }

    /// Makes the later jobs of `sequence` wait for this point.
    pub fn hold_back(self, sequence: &Arc<Sequence>) {
        if !Arc::ptr_eq(&self.sequence, sequence) && !self.is_reached() {
            sequence.submit(Job::Await(self));
        }
    }

    pub(super) fn then(&self, strand: Strand) {
        self.sequence.enlist(self.job, Waiter::Strand(strand));
    }
}
