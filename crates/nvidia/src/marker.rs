//! Markers, which are the driver's events.

use std::time::Duration;

use rosehip_runtime::device::{DeviceResult, Elapsed, Marker, MarkerOptions, own};

use crate::driver::*;
use crate::gpu::Gpu;

pub struct Event {
    gpu: &'static Gpu,
    handle: Handle<CUevent_st>,
}

impl Event {
    pub fn new(gpu: &'static Gpu, options: MarkerOptions) -> DeviceResult<Self> {
        let flag = |wanted, flag: CUevent_flags| if wanted { flag as u32 } else { 0 };
        let flags = flag(!options.timed, CUevent_flags::CU_EVENT_DISABLE_TIMING)
            | flag(options.sleeps, CUevent_flags::CU_EVENT_BLOCKING_SYNC);
        // SAFETY: the call writes its one output.
        let raw = gpu.run(|| unsafe { output(|out| cuEventCreate(out, flags)) })?;
        Ok(Self { gpu, handle: Handle(raw) })
    }

    pub fn of(marker: &dyn Marker) -> &Self {
        own(marker)
    }

    pub fn raw(&self) -> CUevent {
        self.handle.0
    }
}

impl Marker for Event {
    fn is_reached(&self) -> DeviceResult<bool> {
        // SAFETY: the event is live.
        self.gpu.query(|| unsafe { cuEventQuery(self.raw()) })
    }

    fn synchronize(&self) -> DeviceResult<()> {
        // SAFETY: the event is live.
        self.gpu.call(|| unsafe { cuEventSynchronize(self.raw()) })
    }

    fn since(&self, start: &dyn Marker) -> DeviceResult<Elapsed> {
        let mut milliseconds = 0.0;
        self.gpu.run(|| {
            // SAFETY: both events are live.
            match unsafe {
                cuEventElapsedTime(&mut milliseconds, Self::of(start).raw(), self.raw())
            } {
                CUresult::CUDA_ERROR_NOT_READY => return Ok(Elapsed::Pending),
                CUresult::CUDA_ERROR_INVALID_HANDLE => return Ok(Elapsed::Unrecorded),
                status => check(status)?,
            }
            let time = Duration::from_secs_f64(f64::from(milliseconds.abs()) / 1e3);
            Ok(if milliseconds < 0.0 { Elapsed::Backward(time) } else { Elapsed::Forward(time) })
        })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the driver keeps an event that queued work still needs.
        self.gpu.call(|| unsafe { cuEventDestroy_v2(self.raw()) }).ok();
    }
}
