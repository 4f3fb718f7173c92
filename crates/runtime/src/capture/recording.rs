//! One capture in progress.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, ThreadId};

use super::{CaptureError, Mode, Status};
use crate::graph::{Body, Graph, Node, Work};
use crate::handle::{RawHandle, Resource};
use crate::memory::GraphAllocation;
use crate::{Address, Context, Event, Result, Stream};

pub(super) struct Recording {
    id: u64,
    mode: Mode,
    thread: ThreadId,
    graph: Arc<Graph>,
    /// Whether the capture made the graph, and so must destroy it on failure.
    owns_graph: bool,
    is_valid: bool,
    /// The id of the stream on which the capture began.
    origin: u64,
    /// By stream id. A destroyed stream stays, since its work must still be joined.
    members: HashMap<u64, Member>,
    /// The nodes that each captured event stands for.
    marks: HashMap<RawHandle, Arc<[RawHandle]>>,
    /// Nodes that the program itself put into a frontier or took out of one. They need no joining.
    settled: HashSet<RawHandle>,
    allocations: HashMap<Address, GraphAllocation>,
}

struct Member {
    stream: Arc<Stream>,
    /// The nodes that the stream's next work follows.
    frontier: Arc<[RawHandle]>,
    /// More of them, with repeats. Merging only when needed keeps a wide join linear.
    arrivals: Vec<RawHandle>,
    /// The capture's own allocations that this stream has freed, by device and size.
    spare: HashMap<(usize, usize), Vec<GraphAllocation>>,
}

impl Member {
    fn enlist(stream: &Arc<Stream>) -> Self {
        stream.capture.0.store(true, SeqCst);
        Self {
            stream: stream.clone(),
            frontier: Arc::default(),
            arrivals: Vec::new(),
            spare: HashMap::new(),
        }
    }

    /// The whole frontier, without repeats or nodes that the program has destroyed.
    fn frontier(&mut self) -> &Arc<[RawHandle]> {
        let is_live = |node: &RawHandle| Node::table().get(*node).is_ok();
        if !self.arrivals.is_empty() || !self.frontier.iter().all(is_live) {
            let mut seen = HashSet::new();
            let all = self.frontier.iter().copied().chain(self.arrivals.drain(..));
            self.frontier = all.filter(|node| is_live(node) && seen.insert(*node)).collect();
        }
        &self.frontier
    }
}

impl Recording {
    pub fn new(origin: &Arc<Stream>, mode: Mode, target: Option<Arc<Graph>>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, SeqCst),
            mode,
            thread: thread::current().id(),
            owns_graph: target.is_none(),
            graph: target.unwrap_or_else(Graph::create),
            is_valid: true,
            origin: origin.id(),
            members: HashMap::from([(origin.id(), Member::enlist(origin))]),
            marks: HashMap::new(),
            settled: HashSet::new(),
            allocations: HashMap::new(),
        }
    }

    pub fn includes(&self, stream: &Stream) -> bool {
        self.members.contains_key(&stream.id())
    }

    pub fn began_on(&self, stream: &Stream) -> bool {
        self.origin == stream.id()
    }

    pub fn streams(&self) -> impl Iterator<Item = &Stream> {
        self.members.values().map(|member| &*member.stream)
    }

    pub fn targets(&self, graph: &Graph) -> bool {
        self.graph.handle() == graph.handle()
    }

    /// Whether this capture forbids unsafe calls to the calling thread, whose own mode is `mode`.
    pub fn restricts(&self, mode: Mode) -> bool {
        match (self.mode, mode) {
            (Mode::Relaxed, _) | (_, Mode::Relaxed) => false,
            (Mode::Global, Mode::Global) => true,
            _ => self.thread == thread::current().id(),
        }
    }

    pub fn invalidate(&mut self) {
        self.is_valid = false;
    }

    /// The graph, if it may still grow.
    pub fn graph(&self) -> Result<&Arc<Graph>, CaptureError> {
        self.is_valid.then_some(&self.graph).ok_or(CaptureError::Invalidated)
    }

    fn member(&mut self, stream: &Stream) -> &mut Member {
        self.members.get_mut(&stream.id()).expect("the recording was found by this stream")
    }

    pub fn status(&mut self, stream: &Stream) -> Status {
        if !self.is_valid {
            return Status::Invalidated;
        }
        let dependencies = self.member(stream).frontier().clone();
        Status::Active { id: self.id, graph: self.graph.handle(), dependencies }
    }

    pub fn add(&mut self, stream: &Stream, work: Work) -> Result<()> {
        let graph = self.graph()?.clone();
        let member = self.member(stream);
        member.frontier = Arc::new([graph.add(work, member.frontier())?]);
        Ok(())
    }

    /// Reuses memory that the stream has freed, so that a captured loop needs one pass's worth.
    pub fn allocate(
        &mut self,
        stream: &Stream,
        owner: &'static Context,
        size: usize,
    ) -> Result<Address> {
        let spare = self.member(stream).spare.get_mut(&(owner.ordinal(), size)).and_then(Vec::pop);
        let memory = spare.map_or_else(|| GraphAllocation::reserve(owner, size), Ok)?;
        let address = memory.address();
        self.add(stream, Work::new(Body::Allocate(memory.clone())))?;
        self.allocations.insert(address, memory);
        Ok(address)
    }

    pub fn free(&mut self, stream: &Stream, address: Address) -> Result<()> {
        self.add(stream, Work::free(address)?)?;
        if let Some(memory) = self.allocations.remove(&address) {
            let key = (memory.allocation().context().ordinal(), memory.size());
            self.member(stream).spare.entry(key).or_default().push(memory);
        }
        Ok(())
    }

    pub fn redirect(&mut self, stream: &Stream, nodes: &[RawHandle], replace: bool) {
        self.settled.extend(nodes);
        if replace {
            let member = self.member(stream);
            member.frontier();
            // Later work may no longer follow the frees.
            member.spare.clear();
            let dropped = std::mem::take(&mut member.frontier);
            self.settled.extend(&*dropped);
        }
        self.member(stream).arrivals.extend(nodes);
    }

    pub fn mark(&mut self, stream: &Stream, event: &Event) -> Result<()> {
        self.graph()?;
        let nodes = self.member(stream).frontier().clone();
        self.marks.insert(event.handle(), nodes);
        Ok(())
    }

    pub fn unmark(&mut self, event: &Event) {
        self.marks.remove(&event.handle());
    }

    pub fn has_marked(&self, event: &Event) -> bool {
        self.marks.contains_key(&event.handle())
    }

    pub fn join(&mut self, stream: &Arc<Stream>, event: &Event) -> Result<()> {
        self.graph()?;
        let member = self.members.entry(stream.id()).or_insert_with(|| Member::enlist(stream));
        member.arrivals.extend(&*self.marks[&event.handle()]);
        Ok(())
    }

    pub fn check_may_end(&self, stream: &Stream) -> Result<(), CaptureError> {
        if !self.began_on(stream) {
            Err(CaptureError::Unmatched)
        } else if self.mode != Mode::Relaxed && self.thread != thread::current().id() {
            Err(CaptureError::WrongThread)
        } else {
            Ok(())
        }
    }

    pub fn release_streams(&self) {
        self.streams().for_each(|stream| stream.capture.0.store(false, SeqCst));
    }

    pub fn finish(mut self) -> Result<Arc<Graph>, CaptureError> {
        if self.is_valid && self.is_joined() {
            return Ok(self.graph);
        }
        let failure =
            if self.is_valid { CaptureError::Unjoined } else { CaptureError::Invalidated };
        self.abandon();
        Err(failure)
    }

    /// Whether the last work of every forked stream leads on to something.
    fn is_joined(&mut self) -> bool {
        let origin = self.members.get_mut(&self.origin).expect("the first stream is a member");
        self.settled.extend(&**origin.frontier());
        let is_followed = |node: &Node| node.dependents().is_ok_and(|later| !later.is_empty());
        let mut last_nodes = self.members.values_mut().flat_map(|member| member.frontier().iter());
        // A node that passes is settled, so that none is examined twice.
        last_nodes.all(|&node| {
            !self.settled.insert(node)
                || Node::table().get(node).is_ok_and(|node| is_followed(&node))
        })
    }

    pub fn abandon(self) {
        if self.owns_graph {
            self.graph.dismantle();
        }
    }
}
