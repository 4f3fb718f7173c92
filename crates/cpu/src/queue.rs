//! The runtime's queue, over a [`Sequence`].

use std::sync::Arc;

use rosehip_runtime::Operation;
use rosehip_runtime::device::{DeviceResult, Marker, Queue};
use rosehip_runtime::operation::{Copy3D, Extent, Region, Residence, Retained};

use crate::marker::CpuMarker;
use crate::schedule::{Job, PreparedPlan, Sequence};
use crate::transfer::Transfer;

/// As on AMD hardware, a pageable source up to this size is set aside, and a larger one waits.
const MAX_STAGED_BYTES: usize = 1 << 20;

pub struct CpuQueue(pub Arc<Sequence>);

impl CpuQueue {
    fn copy(&self, mut copy: Copy3D) -> DeviceResult<()> {
        if copy.destination.residence != Residence::Pageable {
            let is_small =
                copy.extent.width * copy.extent.height * copy.extent.depth <= MAX_STAGED_BYTES;
            if copy.source.residence == Residence::Pageable && is_small && !self.is_idle()? {
                stage_source(&mut copy);
            }
            if copy.source.residence != Residence::Pageable {
                self.0.submit(Job::Operation(Operation::Copy(copy)));
                return Ok(());
            }
        }
        self.0.submit_and_wait(Job::Operation(Operation::Copy(copy)))
    }
}

fn stage_source(copy: &mut Copy3D) {
    let Extent { width, height, depth } = copy.extent;
    let mut bytes = vec![0u8; width * height * depth];
    let address = bytes.as_mut_ptr().expose_provenance();
    let staged =
        Region { address, pitch: width, slice_pitch: width * height, residence: Residence::Pinned };
    let gather = Transfer::copy(&Copy3D { destination: staged, retained: None, ..*copy });
    // SAFETY: the program has named the source for a copy, and `bytes` holds all of it.
    unsafe { gather.run(0..gather.pieces()) };
    copy.source = staged;
    copy.retained = Some(Arc::new((bytes, copy.retained.take())) as Retained);
}

impl Queue for CpuQueue {
    fn submit(&self, operation: Operation) -> DeviceResult<()> {
        self.0.device.check()?;
        match operation {
            Operation::Empty | Operation::Allocate(_) => {}
            Operation::Copy(copy) => self.copy(copy)?,
            Operation::Record(event) => self.record(event.marker())?,
            Operation::Wait(event) => self.wait(event.marker())?,
            Operation::Graph(launch) => PreparedPlan::launch(launch, &self.0),
            operation => _ = self.0.submit(Job::Operation(operation)),
        }
        Ok(())
    }

    fn record(&self, marker: &dyn Marker) -> DeviceResult<()> {
        CpuMarker::of(marker).record(&self.0);
        Ok(())
    }

    fn wait(&self, marker: &dyn Marker) -> DeviceResult<()> {
        if let Some(point) = CpuMarker::of(marker).point() {
            point.hold_back(&self.0);
        }
        Ok(())
    }

    fn is_idle(&self) -> DeviceResult<bool> {
        let is_idle = self.0.has_finished(self.0.submitted());
        self.0.device.check().map(|()| is_idle)
    }

    fn synchronize(&self) -> DeviceResult<()> {
        self.0.wait(self.0.submitted())
    }
}
