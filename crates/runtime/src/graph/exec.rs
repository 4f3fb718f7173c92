//! Executable graphs: instantiating and launching.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::outline::Outline;
use super::{Body, Graph, GraphError, Work, planner};
use crate::device::Executable;
use crate::handle::{Kind, RawHandle};
use crate::memory::GraphAllocation;
use crate::operation::{GraphLaunch, Residence, Retained};
use crate::stream::Role;
use crate::{Context, Operation, Result, Stream, capture, resource};

pub struct GraphExec {
    /// The program's flags, of which the runtime needs only `auto_free`.
    flags: u64,
    auto_free: bool,
    pub(super) state: Mutex<State>,
}

resource!(GraphExec, Kind::GraphExec);

pub(super) struct State {
    pub outline: Outline,
    /// Each node's rank. Filled by the first search.
    pub ranks: HashMap<RawHandle, usize>,
    /// The device of the latest launch, or at first the one that was current.
    pub context: &'static Context,
    /// None after a change to a node, so that many changes cost one preparation.
    pub prepared: Option<Prepared>,
    last_stream: Option<Arc<Stream>>,
}

/// An outline in a device's own form. A launch holds on to it, whatever changes later.
pub(super) struct Prepared {
    executable: Arc<dyn Executable>,
    /// The allocation and free nodes, by rank.
    memory_nodes: Vec<Arc<Work>>,
    /// Waits for and records of interprocess events. Other processes see them at the start of a
    /// launch and at its end, where the stream repeats them.
    shared_events: Vec<Operation>,
    retained: Option<Retained>,
    writes_pageable_memory: bool,
    launched: bool,
}

impl Prepared {
    pub fn new(outline: &Outline, context: &Context) -> Result<Self> {
        let plan = planner::plan(outline);
        for operation in plan.operations() {
            if let Operation::Kernel(launch) = operation
                && launch.cooperative.is_some()
            {
                launch.check_resident()?;
            }
        }
        let is_shared = |operation: &&Operation| matches!(operation, Operation::Record(event) | Operation::Wait(event) if event.ticket().is_ok());
        let shared_events = plan.operations().iter().filter(is_shared).cloned().collect();
        let writes_pageable_memory = plan.operations().iter().any(|operation| matches!(operation, Operation::Copy(copy) if copy.destination.residence == Residence::Pageable));
        let executable = context.device().prepare(Arc::new(plan))?;
        let works = outline.steps.iter().map(|step| &step.work);
        let memory_nodes: Vec<_> = works.filter(|work| work.kind().is_memory()).cloned().collect();
        let holds_nothing = memory_nodes.is_empty() && outline.objects.is_empty();
        let retained = (!holds_nothing)
            .then(|| Arc::new((memory_nodes.clone(), outline.objects.clone())) as Retained);
        Ok(Self {
            executable,
            memory_nodes,
            shared_events,
            retained,
            writes_pageable_memory,
            launched: false,
        })
    }

    fn allocations(&self) -> impl Iterator<Item = &GraphAllocation> {
        self.memory_nodes.iter().filter_map(|work| match work.body() {
            Body::Allocate(allocation) => Some(allocation),
            _ => None,
        })
    }

    /// Acquires every allocation that is not live, or none, and lists them. A device then has
    /// nothing to do for these nodes.
    fn allocate(&self) -> Result<Vec<&GraphAllocation>> {
        let wanted: Vec<_> = self.allocations().filter(|memory| !memory.is_live()).collect();
        for (position, memory) in wanted.iter().enumerate() {
            if let Err(error) = memory.acquire() {
                wanted[..position].iter().try_for_each(|had| had.release())?;
                return Err(error);
            }
        }
        Ok(wanted)
    }

    /// Obtains the memory that a launch will need, without allocating it yet.
    pub fn reserve_memory(&self) -> Result<()> {
        self.allocate()?.into_iter().try_for_each(GraphAllocation::release)
    }

    fn queue(&self, stream: &Arc<Stream>) -> Result<()> {
        let is_wait = |operation: &&Operation| matches!(operation, Operation::Wait(_));
        let events = self.shared_events.iter();
        events.clone().filter(is_wait).try_for_each(|wait| stream.execute(wait.clone()))?;
        let (executable, retained) = (self.executable.clone(), self.retained.clone());
        stream.execute(Operation::Graph(GraphLaunch { executable, retained }))?;
        events.filter(|event| !is_wait(event)).try_for_each(|record| stream.execute(record.clone()))
    }

    /// Freed memory stays in place until a trim, which waits for the device.
    fn free(&self) -> Result<()> {
        for work in &self.memory_nodes {
            if let Body::Free(allocation) = work.body()
                && allocation.is_live()
            {
                allocation.release()?;
            }
        }
        Ok(())
    }
}

impl State {
    fn prepared_for(&mut self, context: &'static Context) -> Result<&mut Prepared> {
        let prepared = match self.prepared.take() {
            Some(prepared) if self.context == context => prepared,
            _ => Prepared::new(&self.outline, context)?,
        };
        self.context = context;
        Ok(self.prepared.insert(prepared))
    }
}

impl GraphExec {
    /// With `auto_free`, a launch takes over what earlier launches allocated and nothing freed.
    pub fn instantiate(
        graph: &Graph,
        context: &'static Context,
        flags: u64,
        auto_free: bool,
    ) -> Result<Arc<Self>> {
        let outline = Outline::of(graph)?;
        let prepared = Prepared::new(&outline, context)?;
        let instance = &mut graph.content.lock().instance;
        if !prepared.memory_nodes.is_empty() && instance.strong_count() > 0 {
            return Err(GraphError::MemoryNodes("in two executables at once").into());
        }
        let (ranks, last_stream) = Default::default();
        let state = State { outline, ranks, context, prepared: Some(prepared), last_stream };
        let exec = Arc::new(Self { flags, auto_free, state: Mutex::new(state) });
        *instance = Arc::downgrade(&exec);
        Ok(exec)
    }

    pub fn flags(&self) -> u64 {
        self.flags
    }

    pub fn launch(&self, stream: &Arc<Stream>) -> Result<()> {
        capture::check_not_capturing(stream)?;
        let mut state = self.state.lock();
        let last_stream = state.last_stream.clone();
        let prepared = state.prepared_for(stream.context())?;
        // A device keeps the launches of one executable apart, but an update makes another.
        if !prepared.launched
            && let Some(last) = last_stream.filter(|last| !Arc::ptr_eq(last, stream))
        {
            stream.follow(&last)?;
        }
        if !self.auto_free
            && let Some(live) = prepared.allocations().find(|memory| memory.is_live())
        {
            return Err(GraphError::StillAllocated(live.address()).into());
        }
        prepared.allocate()?;
        let queued = prepared.queue(stream);
        prepared.launched = true;
        let freed = prepared.free();
        // As with `hipMemcpyAsync`, programs read such memory without waiting, since AMD's runtime has.
        let waits = prepared.writes_pageable_memory && stream.role() == Role::Null;
        state.last_stream = Some(stream.clone());
        drop(state);
        queued.and(freed)?;
        if waits {
            stream.queue().synchronize()?;
        }
        Ok(())
    }

    /// Does now what the next launch on `stream` would otherwise have to do first.
    pub fn upload(&self, stream: &Stream) -> Result<()> {
        let mut state = self.state.lock();
        let prepared = state.prepared_for(stream.context())?;
        prepared.reserve_memory()?;
        Ok(prepared.executable.upload(stream.queue())?)
    }
}
