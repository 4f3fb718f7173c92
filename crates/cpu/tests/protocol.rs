//! Checks the scheduler's protocol under loom, which tries the ways that threads can interleave.
//! A lost wake-up shows as a deadlock, and a missing ordering as a race on a job's cell.

#[allow(dead_code)]
#[path = "../src/schedule/protocol/mod.rs"]
mod protocol;

mod sync {
    pub use crossbeam_utils::CachePadded;
    pub use loom::sync::atomic::{AtomicU64, Ordering};
    pub use loom::sync::{Condvar, Mutex, MutexGuard};

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }

    pub fn wait<'a, T>(condition: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        condition.wait(guard).unwrap()
    }

    pub fn prefetch_for_write<T>(_: *const T) {}

    /// A spin may time out at any moment, so one look stands for all.
    pub fn spin_until(constantly: impl Fn() -> bool, occasionally: impl Fn() -> bool) -> bool {
        constantly() || occasionally()
    }
}

use std::sync::{Arc, Weak};

use loom::cell::UnsafeCell;
use loom::sync::Notify;
use loom::thread;
use protocol::{Board, Found, Lane, Place, Timeline, Turn};

enum Job {
    /// Requires the shared cell to hold this number, and adds one to it.
    Count(u32),
    /// Waits for this job of queue 0.
    Await(u64),
    /// Offers a team, whose last member goes on with the queue.
    Share,
}

enum Strand {
    Start(usize, Turn<Job>),
    After(usize, Turn<Job>),
    Stop,
}

enum Waiter {
    Host(Arc<Notify>),
    Strand(Strand),
}

/// The scheduler's runner in miniature.
struct Model {
    board: Board<Strand, Strand>,
    queues: [(Lane<Job>, Timeline<Waiter>); 2],
    cell: UnsafeCell<u32>,
}

// SAFETY: loom fails the test at any access to `cell` that is not ordered with the others.
unsafe impl Sync for Model {}

impl Model {
    fn check(workers: usize, program: fn(&Self)) {
        let mut builder = loom::model::Builder::new();
        builder.preemption_bound.get_or_insert(2);
        builder.check(move || {
            let model = Arc::new_cyclic(|model: &Weak<Self>| {
                let model = model.clone();
                let hire = move |_| {
                    let model = model.upgrade().unwrap();
                    thread::spawn(move || model.work());
                    true
                };
                let board = Board::new(workers, 2, hire);
                Self { board, queues: Default::default(), cell: UnsafeCell::new(0) }
            });
            program(&model);
            (0..workers).for_each(|_| model.post(Strand::Stop));
        });
    }

    fn work(&self) {
        let mut found = self.board.first_find();
        while !matches!(found, Found::Strand(Strand::Stop)) {
            self.run(found, None);
            found = self.board.find();
        }
    }

    fn place(strand: &Strand) -> Place {
        match strand {
            Strand::Start(queue, turn) | Strand::After(queue, turn) => {
                Place { queue: *queue, job: turn.number() }
            }
            Strand::Stop => Place { queue: usize::MAX, job: 0 },
        }
    }

    fn post(&self, strand: Strand) {
        self.board.post(Self::place(&strand), strand);
    }

    fn run(&self, found: Found<Strand, Strand>, goal: Option<Place>) {
        let mut next = match found {
            Found::Strand(strand) => Some(strand),
            Found::Team(team) => self.leave(team),
        };
        while let Some(strand) = next {
            if goal.is_some_and(|goal| !Self::place(&strand).precedes(goal)) {
                return self.post(strand);
            }
            next = match strand {
                Strand::Start(queue, turn) => self.start(queue, turn),
                Strand::After(queue, turn) => {
                    let turn = self.queues[queue].0.finish_job(turn, drop);
                    self.queues[queue].1.advance(|waiter| self.wake(waiter));
                    turn.map(|turn| Strand::Start(queue, turn))
                }
                Strand::Stop => unreachable!("only workers take it"),
            };
        }
    }

    fn start(&self, queue: usize, turn: Turn<Job>) -> Option<Strand> {
        match *turn.job() {
            Job::Count(expected) => {
                self.count(expected);
                Some(Strand::After(queue, turn))
            }
            Job::Await(job) => {
                self.enlist(0, job, Waiter::Strand(Strand::After(queue, turn)));
                None
            }
            Job::Share => {
                let team = Arc::new(Strand::After(queue, turn));
                self.board.offer(Self::place(&team), team.clone(), 1, true);
                self.leave(team)
            }
        }
    }

    fn leave(&self, team: Arc<Strand>) -> Option<Strand> {
        self.board.withdraw(&team);
        Arc::into_inner(team)
    }

    fn count(&self, expected: u32) {
        // SAFETY: loom checks that this thread has the cell to itself.
        assert_eq!(self.cell.with_mut(|cell| unsafe { cell.replace(expected + 1) }), expected);
    }

    fn enlist(&self, queue: usize, job: u64, waiter: Waiter) {
        if let Some(waiter) = self.queues[queue].1.enlist(job, waiter) {
            self.wake(waiter);
        }
    }

    fn wake(&self, waiter: Waiter) {
        match waiter {
            Waiter::Strand(strand) => self.post(strand),
            Waiter::Host(notify) => {
                self.board.host_woken();
                notify.notify();
            }
        }
    }

    fn submit(&self, queue: usize, job: Job) {
        if let (_, Some(turn)) = self.queues[queue].0.push(job) {
            self.post(Strand::Start(queue, turn));
        }
    }

    fn wait(&self, queue: usize, job: u64) {
        let (goal, is_done) = (Place { queue, job }, || self.queues[queue].1.finished() >= job);
        if !self.board.help(goal, None, is_done, |found| self.run(found, Some(goal))) {
            let notify = Arc::new(Notify::new());
            self.enlist(queue, job, Waiter::Host(notify.clone()));
            while !is_done() {
                notify.wait();
            }
        }
    }
}

#[test]
fn jobs_run_once_and_in_order() {
    Model::check(2, |model| {
        model.submit(0, Job::Count(0));
        model.submit(0, Job::Count(1));
        model.wait(0, 2);
        model.count(2);
    });
}

#[test]
fn a_queue_that_a_host_leaves_half_way_goes_on() {
    Model::check(1, |model| {
        model.submit(0, Job::Count(0));
        model.submit(0, Job::Count(1));
        model.wait(0, 1);
        model.submit(1, Job::Await(2));
        model.wait(1, 1);
        model.count(2);
    });
}

#[test]
fn a_queue_waits_for_another_that_no_host_helps() {
    Model::check(2, |model| {
        model.submit(1, Job::Await(1));
        model.submit(1, Job::Count(1));
        model.submit(0, Job::Count(0));
        model.wait(1, 2);
        model.count(2);
    });
}

#[test]
fn one_member_of_a_team_goes_on_with_its_queue() {
    Model::check(2, |model| {
        model.submit(0, Job::Share);
        model.submit(0, Job::Count(0));
        model.wait(0, 2);
        model.count(1);
    });
}
