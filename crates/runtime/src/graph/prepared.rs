//! An outline in a device's own form, with what the runtime itself must do around each launch.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outline::Outline;
use super::{Body, GraphError, planner};
use crate::device::Executable;
use crate::memory::{GraphAllocation, graph_memory};
use crate::operation::{GraphLaunch, Residence, Retained};
use crate::{Context, Operation, Result, Stream};

pub(super) struct Prepared {
    pub executable: Arc<dyn Executable>,
    memory: Vec<MemoryUse>,
    /// Other processes see these at the start of a launch and at its end, where the stream
    /// repeats them.
    interprocess_waits: Vec<Operation>,
    interprocess_records: Vec<Operation>,
    /// What a launch holds on to, whatever changes later.
    retained: Option<Retained>,
    pub writes_pageable_memory: bool,
    pub has_launched: bool,
}

/// The net effect of a graph's nodes on one allocation. A device has nothing to do for them.
#[derive(Clone)]
struct MemoryUse {
    allocation: GraphAllocation,
    allocates: bool,
    ends_freed: bool,
}

fn memory_uses(outline: &Outline) -> Vec<MemoryUse> {
    let mut uses = BTreeMap::new();
    for step in outline.steps.iter().filter(|step| step.work.kind().is_memory()) {
        if let Body::Allocate(memory) | Body::Free(memory) = step.work.body() {
            let frees = matches!(step.work.body(), Body::Free(_));
            let unused =
                MemoryUse { allocation: memory.clone(), allocates: false, ends_freed: false };
            let used = uses.entry(memory.address()).or_insert(unused);
            used.allocates |= !frees;
            used.ends_freed = frees;
        }
    }
    uses.into_values().collect()
}

impl Prepared {
    pub fn new(outline: &Outline, context: &Context) -> Result<Self> {
        let plan = planner::plan(outline);
        let (mut interprocess_waits, mut interprocess_records) = (Vec::new(), Vec::new());
        let mut writes_pageable_memory = false;
        for operation in plan.operations() {
            match operation {
                Operation::Kernel(launch) if launch.cooperative.is_some() => {
                    launch.check_resident()?
                }
                Operation::Copy(copy) => {
                    writes_pageable_memory |= copy.destination.residence == Residence::Pageable
                }
                Operation::Wait(event) if event.ticket().is_ok() => {
                    interprocess_waits.push(operation.clone())
                }
                Operation::Record(event) if event.ticket().is_ok() => {
                    interprocess_records.push(operation.clone())
                }
                _ => {}
            }
        }
        let memory = memory_uses(outline);
        let holds_nothing = memory.is_empty() && outline.objects.is_empty();
        let held = || Arc::new((memory.clone(), outline.objects.clone())) as Retained;
        Ok(Self {
            executable: context.device().prepare(Arc::new(plan))?,
            retained: (!holds_nothing).then(held),
            memory,
            interprocess_waits,
            interprocess_records,
            writes_pageable_memory,
            has_launched: false,
        })
    }

    pub fn has_memory_nodes(&self) -> bool {
        !self.memory.is_empty()
    }

    fn allocations(&self) -> impl Iterator<Item = &GraphAllocation> {
        self.memory.iter().filter(|used| used.allocates).map(|used| &used.allocation)
    }

    /// Acquires every allocation that is not live, or none, and lists them.
    fn allocate(&self) -> Result<Vec<&GraphAllocation>> {
        let wanted: Vec<_> = self.allocations().filter(|memory| !memory.is_live()).collect();
        for (position, memory) in wanted.iter().enumerate() {
            // What other graphs have freed is still theirs, until it is needed.
            let after_trim = |_| {
                graph_memory::trim(memory.allocation().context()).and_then(|()| memory.acquire())
            };
            if let Err(error) = memory.acquire().or_else(after_trim) {
                release(&wanted[..position])?;
                return Err(error);
            }
        }
        Ok(wanted)
    }

    /// Obtains the memory that a launch will need, without allocating it yet.
    pub fn reserve_memory(&self) -> Result<()> {
        release(&self.allocate()?)
    }

    pub fn upload(&self, stream: &Stream) -> Result<()> {
        self.reserve_memory()?;
        Ok(self.executable.upload(stream.queue())?)
    }

    pub fn launch(&mut self, stream: &Arc<Stream>, auto_free: bool) -> Result<()> {
        if !auto_free && let Some(live) = self.allocations().find(|memory| memory.is_live()) {
            return Err(GraphError::StillAllocated(live.address()).into());
        }
        let acquired = self.allocate()?;
        if let Err(error) = self.queue(stream) {
            release(&acquired)?;
            return Err(error);
        }
        self.has_launched = true;
        // Freed memory stays in place until a trim, which waits for the device.
        let mut freed =
            self.memory.iter().filter(|used| used.ends_freed && used.allocation.is_live());
        freed.try_for_each(|used| used.allocation.release())
    }

    fn queue(&self, stream: &Arc<Stream>) -> Result<()> {
        let repeat = |operation: &Operation| stream.execute(operation.clone());
        let (executable, retained) = (self.executable.clone(), self.retained.clone());
        self.interprocess_waits.iter().try_for_each(repeat)?;
        stream.execute(Operation::Graph(GraphLaunch { executable, retained }))?;
        self.interprocess_records.iter().try_for_each(repeat)
    }
}

fn release(allocations: &[&GraphAllocation]) -> Result<()> {
    allocations.iter().try_for_each(|memory| memory.release())
}
