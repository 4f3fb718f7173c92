//! The process's threads, which all CPU devices share. Each starts when it is first needed.

use std::panic::catch_unwind;
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{io, mem, process, ptr, thread};

use super::Strand;
use super::blocking::BlockingThreads;
use super::protocol::Board;
use super::runner::Runner;
use super::team::Team;
use crate::{kernel, processor};

static CURRENT: AtomicPtr<Workers> = AtomicPtr::new(ptr::null_mut());
static SETUP: OnceLock<Setup> = OnceLock::new();

struct Setup {
    count: usize,
    affinity: Option<libc::cpu_set_t>,
}

pub struct Workers {
    pub(super) board: Board<Strand, Team>,
    pub(super) blocking: BlockingThreads,
}

impl Workers {
    /// Only the first call has an effect.
    pub fn set_up(count: usize) {
        SETUP.get_or_init(|| {
            Self::replace(count);
            // SAFETY: the handler only allocates, which the C library allows in a forked child.
            unsafe { libc::pthread_atfork(None, None, Some(start_afresh_in_child)) };
            Setup { count, affinity: affinity() }
        });
    }

    fn replace(count: usize) {
        let workers = Self {
            board: Board::new(count, processor::cores(), |number| {
                spawn("rosehip-worker", move || Runner::work(Self::current(), number)).is_ok()
            }),
            blocking: BlockingThreads::default(),
        };
        CURRENT.store(Box::into_raw(Box::new(workers)), Release);
    }

    #[inline]
    pub fn current() -> &'static Self {
        // SAFETY: what is stored there is never freed.
        unsafe { CURRENT.load(Acquire).as_ref() }.expect("making a device sets the workers up")
    }

    /// False if not even one worker can be started.
    pub fn open(&self) -> bool {
        self.board.open()
    }

    #[inline]
    pub(super) fn post(&self, strand: Strand) {
        self.board.post(strand.place(), strand);
    }
}

/// A forked child has none of the threads, so it gets a board that knows of none.
extern "C" fn start_afresh_in_child() {
    if let Some(setup) = SETUP.get() {
        Workers::replace(setup.count);
    }
}

fn affinity() -> Option<libc::cpu_set_t> {
    // SAFETY: all zeros is the empty set, and the call is given its size.
    unsafe {
        let mut cores = mem::zeroed();
        (libc::sched_getaffinity(0, size_of_val(&cores), &mut cores) == 0).then_some(cores)
    }
}

/// Starts a thread that takes nothing over from the one that happens to need it first.
pub(super) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    // Host functions run on these too, and expect the stack of an ordinary thread.
    let builder = thread::Builder::new().name(name.into()).stack_size(8 << 20);
    let thread = builder.spawn(move || {
        kernel::block_all_but_faults();
        if let Some(cores) = SETUP.get().and_then(|setup| setup.affinity.as_ref()) {
            // SAFETY: the call is given the set's size.
            unsafe { libc::sched_setaffinity(0, size_of_val(cores), cores) };
        }
        let _float_mode = kernel::DefaultFloatMode::enter();
        // The work that this thread held is lost, and whoever waits for it would hang.
        if catch_unwind(std::panic::AssertUnwindSafe(body)).is_err() {
            process::abort();
        }
    });
    thread.map(drop)
}
