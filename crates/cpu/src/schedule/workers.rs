//! The process's threads, which all CPU devices share. Each starts when it is first needed.

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{mem, ptr};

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
                spawn(c"rosehip-worker", move || Runner::work(Self::current(), number))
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
///
/// The standard library's threads begin by registering destructors, under the dynamic loader's
/// lock, so they would not start while a library's constructor waits for them.
pub(super) fn spawn<F: FnOnce() + Send + 'static>(name: &'static CStr, body: F) -> bool {
    // A panic aborts: the work that the thread held is lost, and whoever waits for it would hang.
    extern "C" fn start<F: FnOnce()>(parcel: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` gave up this box, and the calls are given a short name and a set's size.
        let body = unsafe {
            let (name, body) = *Box::from_raw(parcel.cast::<(&CStr, F)>());
            libc::pthread_setname_np(libc::pthread_self(), name.as_ptr());
            if let Some(cores) = SETUP.get().and_then(|setup| setup.affinity.as_ref()) {
                libc::sched_setaffinity(0, size_of_val(cores), cores);
            }
            body
        };
        kernel::block_all_but_faults();
        let _float_mode = kernel::DefaultFloatMode::enter();
        body();
        ptr::null_mut()
    }

    let (mut thread, parcel) = (0, Box::into_raw(Box::new((name, body))));
    // SAFETY: the box goes to the thread if there is one, and is taken back otherwise.
    unsafe {
        let has_started =
            libc::pthread_create(&mut thread, ptr::null(), start::<F>, parcel.cast()) == 0;
        if has_started {
            libc::pthread_detach(thread);
        } else {
            drop(Box::from_raw(parcel));
        }
        has_started
    }
}
