//! Executable graphs: instantiating and launching.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::outline::Outline;
use super::{Body, Graph, GraphError, Work, planner};
use crate::device::Executable;
use crate::handle::{Kind, RawHandle};
use crate::operation::{GraphLaunch, Retained};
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
    last_stream: Weak<Stream>,
}

/// An outline in a device's own form. A launch holds on to it, whatever changes later.
pub(super) struct Prepared {
    executable: Arc<dyn Executable>,
    /// The allocation and free nodes, by rank.
    memory_nodes: Vec<Arc<Work>>,
    retained: Option<Retained>,
    launched: bool,
}

impl Prepared {
    pub fn new(outline: &Outline, context: &Context) -> Result<Self> {
        let plan = planner::plan(outline);
        let executable = context.device().prepare(Arc::new(plan))?;
        let works = outline.steps.iter().map(|step| &step.work);
        let memory_nodes: Vec<_> = works.filter(|work| work.kind().is_memory()).cloned().collect();
        let holds_nothing = memory_nodes.is_empty() && outline.objects.is_empty();
        let retained = (!holds_nothing)
            .then(|| Arc::new((memory_nodes.clone(), outline.objects.clone())) as Retained);
        Ok(Self { executable, memory_nodes, retained, launched: false })
    }

    /// Backs every allocation, or none. A device then has nothing to do for these nodes.
    fn allocate(&self, auto_free: bool) -> Result<()> {
        let allocations = self.memory_nodes.iter().filter_map(|work| match work.body() {
            Body::Allocate(allocation) => Some(allocation),
            _ => None,
        });
        if !auto_free && let Some(live) = allocations.clone().find(|memory| memory.is_live()) {
            return Err(GraphError::StillAllocated(live.address()).into());
        }
        let wanted: Vec<_> = allocations.filter(|memory| !memory.is_live()).collect();
        for (position, memory) in wanted.iter().enumerate() {
            if let Err(error) = memory.acquire() {
                wanted[..position].iter().try_for_each(|had| had.release())?;
                return Err(error);
            }
        }
        Ok(())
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
        let last_stream = std::mem::replace(&mut state.last_stream, Arc::downgrade(stream));
        let prepared = state.prepared_for(stream.context())?;
        // A device keeps the launches of one executable apart, but an update makes another.
        if !prepared.launched
            && let Some(last) = last_stream.upgrade().filter(|last| !Arc::ptr_eq(last, stream))
        {
            stream.follow(&last)?;
        }
        prepared.allocate(self.auto_free)?;
        let (executable, retained) = (prepared.executable.clone(), prepared.retained.clone());
        let outcome = stream.execute(Operation::Graph(GraphLaunch { executable, retained }));
        prepared.launched = true;
        outcome.and(prepared.free())
    }

    /// Does now what the next launch on `stream` would otherwise have to do first.
    pub fn upload(&self, stream: &Stream) -> Result<()> {
        let mut state = self.state.lock();
        Ok(state.prepared_for(stream.context())?.executable.upload(stream.queue())?)
    }
}
