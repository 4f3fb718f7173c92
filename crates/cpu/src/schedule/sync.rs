//! The synchronisation that [`super::protocol`] runs on, outside the model checker.

use std::arch::asm;
use std::hint::spin_loop;
use std::sync::PoisonError;
pub use std::sync::atomic::{AtomicU64, Ordering};
pub use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

pub use crossbeam_utils::CachePadded;

use crate::processor::Stopwatch;

/// A few times what it costs to sleep and be woken.
const SPIN_TIME: Duration = Duration::from_micros(200);
const OCCASION: Duration = Duration::from_nanos(1500);

#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn wait<'a, T>(condition: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    condition.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub fn prefetch_for_write<T>(place: *const T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        let line = place.addr().wrapping_add(offset);
        // SAFETY: a prefetch has no effect but on caches, whatever the address.
        unsafe { asm!("prefetchw [{}]", in(reg) line, options(nomem, nostack, preserves_flags)) };
    }
}

/// Spins until either is true, or gives false after a short while.
pub fn spin_until(constantly: impl Fn() -> bool, occasionally: impl Fn() -> bool) -> bool {
    let spinning = Stopwatch::start();
    while spinning.elapsed() < SPIN_TIME {
        let occasion = Stopwatch::start();
        while occasion.elapsed() < OCCASION {
            if constantly() {
                return true;
            }
            spin_loop();
        }
        if occasionally() {
            return true;
        }
    }
    false
}
