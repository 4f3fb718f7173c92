//! Puts off freeing memory and unloading code until the GPU is idle.
//!
//! The driver does either only after waiting for all work, and meanwhile blocks every other call.
//! If that work is itself waiting for the host, the process would hang.

use parking_lot::Mutex;
use rosehip_runtime::background;

use crate::driver::*;
use crate::gpu::Gpu;

type Release = Box<dyn FnOnce() -> CUresult + Send>;

#[derive(Default)]
pub struct Releases {
    pending: Mutex<Vec<Release>>,
    streams: Mutex<Vec<Handle<CUstream_st>>>,
}

impl Releases {
    pub fn watch(&self, stream: CUstream) {
        self.streams.lock().push(Handle(stream));
    }

    pub fn forget(&self, stream: CUstream) {
        self.streams.lock().retain(|known| known.0 != stream);
    }
}

impl Gpu {
    pub fn release(&self, release: impl FnOnce() -> CUresult + Send + 'static) {
        self.releases.pending.lock().push(Box::new(release));
        self.release_if_idle();
    }

    /// Never on the clean-up thread, behind whose back the program may be queueing more work.
    pub fn release_if_idle(&self) {
        // SAFETY: a stream leaves the list before it is destroyed.
        let is_idle =
            |stream: &Handle<_>| self.query(|| unsafe { cuStreamQuery(stream.0) }) != Ok(false);
        let has_any = !self.releases.pending.lock().is_empty();
        if has_any && !background::is_current() && self.releases.streams.lock().iter().all(is_idle)
        {
            self.release_now();
        }
    }

    /// May wait for the GPU. Says whether there was anything to release.
    pub fn release_now(&self) -> bool {
        let pending = std::mem::take(&mut *self.releases.pending.lock());
        let has_any = !pending.is_empty();
        for release in pending {
            // This fails only after a fault or at exit, when the driver has taken everything back.
            self.call(release).ok();
        }
        has_any
    }
}
