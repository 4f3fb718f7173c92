//! Executable graphs: instantiating and launching.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::outline::Outline;
use super::prepared::Prepared;
use super::{Graph, GraphError};
use crate::device::Executable;
use crate::handle::{Kind, RawHandle};
use crate::stream::Role;
use crate::{Context, Result, Stream, capture, resource};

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
    last_launched: Option<Arc<dyn Executable>>,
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
        if prepared.has_memory_nodes() && instance.strong_count() > 0 {
            return Err(GraphError::MemoryNodes("in two executables at once").into());
        }
        let (ranks, last_stream, last_launched) = Default::default();
        let state =
            State { outline, ranks, context, prepared: Some(prepared), last_stream, last_launched };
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
        let other_stream = state.last_stream.clone().filter(|last| !Arc::ptr_eq(last, stream));
        let mut last_launched = state.last_launched.take();
        let prepared = state.prepared_for(stream.context())?;
        if !prepared.has_launched
            && let Some(previous) = last_launched.replace(prepared.executable.clone())
        {
            prepared.executable.succeed(&*previous);
        }
        // A device keeps the launches of one executable apart, but an update makes another.
        if !prepared.has_launched
            && let Some(other) = other_stream
        {
            stream.follow(&other)?;
        }
        prepared.launch(stream, self.auto_free)?;
        // Programs read such memory without waiting, since AMD's runtime finishes the copy first.
        let waits = prepared.writes_pageable_memory && stream.role() == Role::Null;
        state.last_stream = Some(stream.clone());
        state.last_launched = last_launched;
        drop(state);
        if waits {
            stream.queue().synchronize()?;
        }
        Ok(())
    }

    /// Does now what the next launch on `stream` would otherwise have to do first.
    pub fn upload(&self, stream: &Stream) -> Result<()> {
        self.state.lock().prepared_for(stream.context())?.upload(stream)
    }
}
