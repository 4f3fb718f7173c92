//! What one thread does with the work that it has taken, be it a worker or a waiting host thread.
//!
//! It gives each of its strands and shares a bounded turn, round and round, so that a kernel that
//! spins holds up nothing else.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use std::{hint, thread};

use rosehip_runtime::Operation;
use rosehip_runtime::operation::LoadedKernel;

use super::execute::{self, Desk, Rest};
use super::plan::{Next, PlanRun};
use super::protocol::{Found, Place, Turn};
use super::team::{Share, Team};
use super::{Job, Sequence, Strand, Workers};
use crate::kernel::{Activity, DefaultFloatMode, SignalStack};
use crate::processor::Stopwatch;
use crate::state::DeviceState;

/// The short operations that a strand runs before others get a turn.
const OPERATIONS_PER_TURN: usize = 256;

/// A worker that outruns the launching thread comes back for jobs no sooner than this. Each visit
/// takes cache lines from that thread, and costs it more than several launches do.
const SHORTEST_BATCH: Duration = Duration::from_micros(4);

/// How long kernels spin in vain before the core is offered to the thread that they may wait for.
const SPIN_BEFORE_YIELD: Duration = Duration::from_micros(100);

thread_local! {
    static HOST_RUNNER: Cell<Option<Box<Runner>>> = const { Cell::new(None) };
}

pub struct Runner {
    workers: &'static Workers,
    /// A host thread runs nothing beyond what it waits for, which might be waiting for it.
    goal: Option<Place>,
    /// The range of a team that this thread starts with.
    home: usize,
    strands: VecDeque<Strand>,
    shares: Vec<Share>,
    desk: Desk,
    /// Let go of in a burst, since the launching thread is changing the same reference counts.
    spent: Vec<Arc<LoadedKernel>>,
    _signal_stack: Option<SignalStack>,
}

impl Runner {
    fn new(workers: &'static Workers, home: usize) -> Self {
        Self {
            workers,
            goal: None,
            home,
            strands: VecDeque::new(),
            shares: Vec::new(),
            desk: Desk::default(),
            spent: Vec::new(),
            _signal_stack: SignalStack::install(),
        }
    }

    /// The life of worker `number`. The last worker stands in for a host thread, and has its home.
    pub fn work(workers: &'static Workers, number: usize) -> ! {
        let mut runner = Self::new(workers, number + 1);
        runner.run(workers.board.first_find());
        loop {
            runner.run(workers.board.find());
        }
    }

    /// Runs what a host thread has found on its way to `goal`.
    #[inline]
    pub(super) fn help(workers: &'static Workers, goal: Place, found: Found<Strand, Team>) {
        let _float_mode = DefaultFloatMode::enter();
        let kept = HOST_RUNNER.try_with(Cell::take).ok().flatten();
        let mut runner = kept.unwrap_or_else(|| Box::new(Self::new(workers, 0)));
        (runner.workers, runner.goal) = (workers, Some(goal));
        runner.run(found);
        // A thread that is exiting has nowhere to keep it.
        HOST_RUNNER.try_with(|slot| slot.set(Some(runner))).ok();
    }

    fn run(&mut self, found: Found<Strand, Team>) {
        match found {
            Found::Strand(strand) => self.follow(strand),
            Found::Team(team) => self.shares.push(Share::join(team, self.home)),
        }
        let mut spinning = None;
        while !(self.strands.is_empty() && self.shares.is_empty()) {
            if self.goal.is_none() {
                self.strands.extend(self.workers.board.take_unattended());
            }
            let mut activity = self.advance_shares();
            if let Some(strand) = self.strands.pop_front() {
                self.follow(strand);
                activity = Activity::Working;
            }
            if activity != Activity::Waiting {
                spinning = None;
            } else if spinning.get_or_insert_with(Stopwatch::start).elapsed() > SPIN_BEFORE_YIELD {
                thread::yield_now();
                spinning = None;
            }
        }
        self.desk.pool.trim();
    }

    fn advance_shares(&mut self) -> Activity {
        let mut liveliest = Activity::Waiting;
        let mut at = 0;
        while let Some(share) = self.shares.get_mut(at) {
            let activity = share.advance(&mut self.desk.pool, self.workers);
            liveliest = liveliest.max(activity);
            if activity == Activity::Finished {
                self.strands.extend(self.shares.swap_remove(at).leave(self.workers));
            } else {
                at += 1;
            }
        }
        liveliest
    }

    fn follow(&mut self, strand: Strand) {
        self.desk.lap = None;
        match strand {
            Strand::Queue(sequence, turn) => self.run_jobs(sequence, turn),
            Strand::AfterJob(sequence, turn) => {
                if let Some(turn) = sequence.finish_job(turn, drop) {
                    self.run_jobs(sequence, turn);
                }
            }
            Strand::Plan(run) => self.run_steps(run, None),
            Strand::AfterStep(run, rank) => self.run_steps(run, Some(rank)),
        }
        self.spent.clear();
    }

    fn run_jobs(&mut self, sequence: Arc<Sequence>, mut turn: Turn<Job>) {
        let device = sequence.device;
        let mut batch = self.goal.is_none().then(Stopwatch::start);
        for _ in 0..OPERATIONS_PER_TURN {
            if self.goal.is_some_and(|goal| !sequence.place(turn.number()).precedes(goal)) {
                return self.workers.post(Strand::Queue(sequence, turn));
            }
            // SAFETY: the strand holds the turn, which keeps the job in place until it finishes.
            if let Some(rest) = unsafe { execute::job(turn.job(), device, &mut self.desk) } {
                return self.hand_over(rest, device, Strand::AfterJob(sequence, turn));
            }
            let ends_batch = turn.ends_batch();
            let retire = |job| {
                if let Job::Operation(Operation::Kernel(launch)) = job {
                    self.spent.push(launch.kernel);
                }
                if ends_batch {
                    self.spent.clear();
                }
            };
            let Some(next) = sequence.finish_job(turn, retire) else { return };
            turn = next;
            if let Some(batch) = batch.as_mut().filter(|_| ends_batch) {
                while batch.elapsed() < SHORTEST_BATCH {
                    hint::spin_loop();
                }
                *batch = *self.desk.lap.insert(Stopwatch::start());
            }
        }
        self.strands.push_back(Strand::Queue(sequence, turn));
    }

    fn run_steps(&mut self, run: Arc<PlanRun>, mut finished: Option<u32>) {
        for _ in 0..OPERATIONS_PER_TURN {
            let (rank, others_are_ready) = match run.next(finished) {
                Next::Step { rank, others_are_ready } => (rank, others_are_ready),
                Next::Nothing => return,
                Next::Finished(then) => return self.strands.push_back(then),
            };
            // SAFETY: the strand holds the run.
            if let Some(rest) = unsafe { execute::step(&run, rank, &mut self.desk) } {
                if others_are_ready {
                    self.workers.post(Strand::Plan(run.clone()));
                }
                return self.hand_over(rest, run.device, Strand::AfterStep(run, rank));
            }
            finished = Some(rank);
        }
        self.strands.extend(finished.map(|rank| Strand::AfterStep(run, rank)));
    }

    /// Arranges for the rest of an operation to be done, and for `then` to follow it.
    fn hand_over(&mut self, rest: Rest, device: &'static DeviceState, then: Strand) {
        let workers = self.workers;
        match rest {
            Rest::Team(work, units) => {
                let team = Team::new(work, units, device, then);
                self.shares.push(Share::found(team, self.home, workers));
            }
            Rest::Blocking(function) => workers.blocking.run(move || {
                function();
                drop(function);
                workers.post(then);
            }),
            Rest::Await(point) => point.then(then),
            Rest::Plan(executable, bindings) => {
                let run = PlanRun::new(executable, bindings, device, then);
                self.strands.push_back(Strand::Plan(run));
            }
        }
    }
}
