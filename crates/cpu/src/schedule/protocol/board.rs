//! Where runnable work meets idle threads.
//!
//! A *strand* is work for one thread; a *team* is work that one thread has begun and that others
//! may join. Workers take either. A host thread that is waiting anyway is a *helper*, and takes
//! only what it is waiting for.
//!
//! One rule keeps work from being forgotten: whenever the lock is released, there is a searching
//! worker for every strand, or else all workers are awake and [`Board::take_unattended`] offers it
//! to them. The other rules keep the threads that are awake from outnumbering the cores.

use std::collections::VecDeque;
use std::sync::Arc;

use super::sync::Ordering::Relaxed;
use super::sync::{self, AtomicU64, CachePadded, Condvar, Mutex, MutexGuard, lock};

/// Which job of which queue some work belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub queue: usize,
    pub job: u64,
}

impl Place {
    /// Whether a thread that waits for `goal` would have to wait for this anyway.
    #[inline]
    pub fn precedes(self, goal: Self) -> bool {
        self.queue == goal.queue && self.job <= goal.job
    }
}

pub enum Found<S, T> {
    Strand(S),
    Team(Arc<T>),
}

pub struct Board<S, T> {
    state: CachePadded<Mutex<State<S, T>>>,
    wake_up: Condvar,
    /// These change with each posting, and spare spinning threads the lock.
    strands_posted: CachePadded<AtomicU64>,
    teams_posted: CachePadded<AtomicU64>,
    unattended: CachePadded<AtomicU64>,
    cores: usize,
    /// Starts worker number `n`, which calls [`Board::first_find`]. False if it cannot.
    hire: Box<dyn Fn(usize) -> bool + Send + Sync>,
}

struct State<S, T> {
    strands: VecDeque<(Place, S)>,
    offers: VecDeque<Offer<T>>,
    max_workers: usize,
    hired: usize,
    /// Not counting those that have been told to wake, which count as searching.
    sleeping: usize,
    wake_ups: usize,
    searching: usize,
    helpers: usize,
    sleeping_hosts: usize,
}

struct Offer<T> {
    place: Place,
    team: Arc<T>,
    seats: usize,
    /// Worth the core that a host thread may be using.
    is_long: bool,
}

impl<S, T> State<S, T> {
    fn awake(&self) -> usize {
        self.hired - self.sleeping
    }

    /// The cores to leave to host threads. One that has just launched is likely to come and help.
    fn host_cores(&self) -> usize {
        self.helpers.max(usize::from(self.sleeping_hosts == 0))
    }

    fn workers_to_wake(&self) -> usize {
        let for_strands = self.strands.len().saturating_sub(self.searching);
        let seats: usize = self.offers.iter().map(|offer| offer.seats).sum();
        let any_long = self.offers.iter().any(|offer| offer.is_long);
        let reserved = if any_long { self.helpers } else { self.host_cores() };
        let for_all = (self.strands.len() + seats).saturating_sub(self.searching);
        let free_cores = self.max_workers.saturating_sub(self.awake() + reserved);
        for_strands.min(self.max_workers - self.awake()).max(for_all.min(free_cores))
    }

    fn take(&mut self, wanted: impl Fn(Place) -> bool) -> Option<Found<S, T>> {
        if let Some(at) = self.strands.iter().position(|(place, _)| wanted(*place)) {
            return self.strands.remove(at).map(|(_, strand)| Found::Strand(strand));
        }
        let at = self.offers.iter().position(|offer| wanted(offer.place))?;
        let offer = &mut self.offers[at];
        offer.seats -= 1;
        match offer.seats {
            0 => self.offers.remove(at).map(|offer| Found::Team(offer.team)),
            _ => Some(Found::Team(offer.team.clone())),
        }
    }
}

impl<S, T> Board<S, T> {
    pub fn new(
        max_workers: usize,
        cores: usize,
        hire: impl Fn(usize) -> bool + Send + Sync + 'static,
    ) -> Self {
        let state = State {
            strands: VecDeque::new(),
            offers: VecDeque::new(),
            max_workers,
            hired: 0,
            sleeping: 0,
            wake_ups: 0,
            searching: 0,
            helpers: 0,
            sleeping_hosts: 0,
        };
        Self {
            state: CachePadded::new(Mutex::new(state)),
            wake_up: Condvar::new(),
            strands_posted: CachePadded::default(),
            teams_posted: CachePadded::default(),
            unattended: CachePadded::default(),
            cores,
            hire: Box::new(hire),
        }
    }

    /// Makes sure of one worker. Any more that cannot be started only cost speed.
    pub fn open(&self) -> bool {
        let mut state = lock(&self.state);
        state.hired > 0 || self.hire_worker(&mut state)
    }

    #[inline]
    pub fn post(&self, place: Place, strand: S) {
        let mut state = lock(&self.state);
        state.strands.push_back((place, strand));
        bump(&self.strands_posted);
        self.recruit(state);
    }

    pub fn offer(&self, place: Place, team: Arc<T>, seats: usize, is_long: bool) {
        let mut state = lock(&self.state);
        state.offers.push_back(Offer { place, team, seats, is_long });
        bump(&self.teams_posted);
        self.recruit(state);
    }

    /// Afterwards the board holds no reference to the team.
    pub fn withdraw(&self, team: &Arc<T>) {
        lock(&self.state).offers.retain(|offer| !Arc::ptr_eq(&offer.team, team));
    }

    /// Restores the board's rule, and releases the lock.
    #[inline]
    fn recruit(&self, mut state: MutexGuard<'_, State<S, T>>) {
        let wanted = state.workers_to_wake();
        let woken = wanted.min(state.sleeping);
        state.sleeping -= woken;
        state.wake_ups += woken;
        state.searching += woken;
        if !(woken..wanted).all(|_| self.hire_worker(&mut state)) {
            state.max_workers = state.hired.max(1);
        }
        let unattended = state.strands.len().saturating_sub(state.searching) as u64;
        if self.unattended.load(Relaxed) != unattended {
            self.unattended.store(unattended, Relaxed);
        }
        drop(state);
        (0..woken).for_each(|_| self.wake_up.notify_one());
    }

    #[cold]
    fn hire_worker(&self, state: &mut State<S, T>) -> bool {
        let has_started = (self.hire)(state.hired);
        state.hired += usize::from(has_started);
        state.searching += usize::from(has_started);
        has_started
    }

    /// As [`Board::find`], for a worker that has just been hired.
    pub fn first_find(&self) -> Found<S, T> {
        self.search(lock(&self.state))
    }

    /// Gives an idle worker something to do. It spins for a while, and then sleeps.
    pub fn find(&self) -> Found<S, T> {
        let mut state = lock(&self.state);
        state.searching += 1;
        self.search(state)
    }

    fn search<'a>(&'a self, mut state: MutexGuard<'a, State<S, T>>) -> Found<S, T> {
        let mut is_hopeful = true;
        loop {
            if let Some(found) = state.take(|_| true) {
                state.searching -= 1;
                self.recruit(state);
                return found;
            }
            if is_hopeful && state.awake() + state.host_cores() <= self.cores {
                is_hopeful = self.spin(state, || false);
                state = lock(&self.state);
            } else {
                state.searching -= 1;
                state.sleeping += 1;
                while state.wake_ups == 0 {
                    state = sync::wait(&self.wake_up, state);
                }
                state.wake_ups -= 1;
                is_hopeful = true;
            }
        }
    }

    /// Releases the lock and spins until something is posted or `is_done`. False if time ran out.
    ///
    /// Strands are looked for only now and then. That lets a host thread that launches and then
    /// waits get there first, and lets one that launches many fill a batch undisturbed.
    fn spin(&self, state: MutexGuard<'_, State<S, T>>, is_done: impl Fn() -> bool) -> bool {
        let (strands, teams) = (self.strands_posted.load(Relaxed), self.teams_posted.load(Relaxed));
        drop(state);
        sync::spin_until(
            || is_done() || self.teams_posted.load(Relaxed) != teams,
            || self.strands_posted.load(Relaxed) != strands,
        )
    }

    /// Gives a busy worker a strand that no other is free to take.
    #[inline]
    pub fn take_unattended(&self) -> Option<S> {
        if self.unattended.load(Relaxed) == 0 {
            return None;
        }
        let mut state = lock(&self.state);
        let is_unattended = state.strands.len() > state.searching;
        let strand = is_unattended.then(|| state.strands.pop_front()).flatten();
        self.recruit(state);
        strand.map(|(_, strand)| strand)
    }

    /// Has a host thread `run` work up to `goal`, starting with `first`, until `is_done` or there
    /// seems to be no more. If it is not done, it counts as asleep until [`Board::host_woken`].
    #[inline]
    pub fn help(
        &self,
        goal: Place,
        mut first: Option<Found<S, T>>,
        is_done: impl Fn() -> bool,
        mut run: impl FnMut(Found<S, T>),
    ) -> bool {
        let mut state = lock(&self.state);
        state.helpers += 1;
        let mut is_hopeful = true;
        let done = loop {
            if let Some(found) = first.take().or_else(|| state.take(|place| place.precedes(goal))) {
                drop(state);
                run(found);
            } else if is_hopeful && state.awake() + state.helpers <= self.cores {
                is_hopeful = self.spin(state, &is_done);
            } else {
                break is_done();
            }
            state = lock(&self.state);
            if is_done() {
                break true;
            }
        };
        state.helpers -= 1;
        state.sleeping_hosts += usize::from(!done);
        self.recruit(state);
        done
    }

    pub fn host_woken(&self) {
        lock(&self.state).sleeping_hosts -= 1;
    }
}

/// Counters change only under the board's lock.
#[inline]
fn bump(counter: &AtomicU64) {
    counter.store(counter.load(Relaxed).wrapping_add(1), Relaxed);
}
