//! Markers. Recording one that keeps no time queues nothing: it only names the last job so far.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use rosehip_runtime::device::{DeviceResult, Elapsed, Marker, MarkerOptions, own};

use crate::schedule::{Job, Point, Sequence, Stamp};
use crate::state::DeviceState;

pub struct CpuMarker {
    device: &'static DeviceState,
    is_timed: bool,
    latest: Mutex<Option<Recording>>,
}

#[derive(Clone)]
pub struct Recording {
    point: Point,
    stamp: Option<Stamp>,
}

impl Recording {
    /// Completes what [`CpuMarker::record_ahead`] promised.
    pub fn reach(&self) {
        if let Some(stamp) = &self.stamp {
            stamp.get_or_init(Instant::now);
        }
        self.point.reach();
    }

    fn time(&self) -> Option<Instant> {
        self.stamp.as_ref().filter(|_| self.point.is_reached())?.get().copied()
    }
}

impl CpuMarker {
    pub fn new(device: &'static DeviceState, options: MarkerOptions) -> Self {
        Self { device, is_timed: options.timed, latest: Mutex::new(None) }
    }

    pub fn of(marker: &dyn Marker) -> &Self {
        own(marker)
    }

    pub fn record(&self, sequence: &Arc<Sequence>) {
        // Held throughout, so that of two racing recordings on a queue the later one stays.
        let mut latest = self.latest.lock();
        let stamp = self.is_timed.then(Stamp::default);
        let mut job = sequence.submitted();
        match &stamp {
            Some(stamp) if sequence.has_finished(job) => _ = stamp.get_or_init(Instant::now),
            Some(stamp) => job = sequence.submit(Job::Stamp(stamp.clone())),
            None => {}
        }
        *latest = Some(Recording { point: sequence.point(job), stamp });
    }

    /// Makes the marker stand for a step of a plan that has yet to run.
    pub fn record_ahead(&self, device: &'static DeviceState) -> Recording {
        let stamp = self.is_timed.then(Stamp::default);
        self.latest.lock().insert(Recording { point: Point::unreached(device), stamp }).clone()
    }

    pub fn point(&self) -> Option<Point> {
        self.latest.lock().as_ref().map(|recording| recording.point.clone())
    }
}

impl Marker for CpuMarker {
    fn is_reached(&self) -> DeviceResult<bool> {
        let is_reached = self.point().is_none_or(|point| point.is_reached());
        self.device.check().map(|()| is_reached)
    }

    fn synchronize(&self) -> DeviceResult<()> {
        self.point().map_or_else(|| self.device.check(), |point| point.wait())
    }

    fn since(&self, start: &dyn Marker) -> DeviceResult<Elapsed> {
        let times =
            [Self::of(start), self].map(|it| it.latest.lock().as_ref().map(Recording::time));
        self.device.check()?;
        Ok(match times {
            [None, _] | [_, None] => Elapsed::Unrecorded,
            [Some(Some(start)), Some(Some(end))] if start <= end => Elapsed::Forward(end - start),
            [Some(Some(start)), Some(Some(end))] => Elapsed::Backward(start - end),
            _ => Elapsed::Pending,
        })
    }
}
