//! Graphs: work and its order, described once and launched many times.
//!
//! A [`Graph`] is edited freely. Instantiating ranks and flattens it into an outline, which a
//! [`GraphExec`] keeps for updates and turns into the [`crate::Plan`] that a device runs.
//! Nothing here recurses, on the length of a chain or on the nesting of child graphs.

mod exec;
mod node;
mod outline;
mod planner;
mod prepared;
mod topology;
mod update;
mod user_object;
mod work;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

pub use exec::GraphExec;
pub use node::{AccessWindow, KernelAttributes, Node};
use parking_lot::Mutex;
use topology::{Topology, Vertex};
pub use update::{Mismatch, MismatchKind};
use user_object::Holdings;
pub use user_object::UserObject;
pub use work::{Body, NodeKind, Work};

use crate::handle::{Kind, RawHandle, Resource};
use crate::{Address, Result, resource};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum GraphError {
    #[error("{0:#x} is not a node of this graph")]
    ForeignNode(RawHandle),
    #[error("node {0:#x} is named twice as a dependency")]
    RepeatedDependency(RawHandle),
    #[error("node {0:#x} cannot depend on itself")]
    SelfDependency(RawHandle),
    #[error("there is no edge from node {0:#x} to node {1:#x}")]
    NoSuchEdge(RawHandle, RawHandle),
    #[error("the graph has a cycle")]
    Cycle,
    #[error("the node's type is {found:?}, not {wanted:?}")]
    WrongKind { wanted: NodeKind, found: NodeKind },
    #[error("a node of type {0:?} cannot be disabled")]
    AlwaysEnabled(NodeKind),
    #[error("the graph holds no copy of node {0:#x}")]
    NotCloned(RawHandle),
    #[error("a child graph is destroyed with its node")]
    OwnedByNode,
    #[error("allocation and free nodes cannot be {0}")]
    MemoryNodes(&'static str),
    #[error("{0:#x} is not the start of a graph's allocation that has no free node yet")]
    NotFreeable(Address),
    #[error("the memory at {0:#x}, from an earlier launch, has not been freed")]
    StillAllocated(Address),
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
}

pub struct Graph {
    handle: RawHandle,
    is_child: bool,
    content: Mutex<Content>,
}

#[derive(Default)]
struct Content {
    topology: Topology,
    objects: Holdings,
    /// The allocations whose latest node here frees them.
    freed: HashSet<Address>,
    /// Whether memory freed here is allocated again, which only the present edges make safe.
    reuses_memory: bool,
    /// In a clone, its nodes by lineage. Filled by the first search.
    copies: Option<HashMap<RawHandle, RawHandle>>,
    /// Alive while the latest executable made from this graph is.
    instance: Weak<GraphExec>,
}

impl Content {
    fn check_may_loosen(&self) -> Result<(), GraphError> {
        if self.reuses_memory {
            Err(GraphError::MemoryNodes("unordered, once they share memory"))
        } else {
            Ok(())
        }
    }
}

resource!(Graph, Kind::Graph);

impl Graph {
    pub fn create() -> Arc<Self> {
        Self::register(false)
    }

    fn register(is_child: bool) -> Arc<Self> {
        Self::table().insert_with(|handle| Self { handle, is_child, content: Mutex::default() })
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    /// Ends the life of the graph's handle, and of those of its nodes and child graphs.
    pub fn destroy(self: Arc<Self>) -> Result<()> {
        if self.is_child {
            return Err(GraphError::OwnedByNode.into());
        }
        crate::capture::check_not_target(&self)?;
        self.dismantle();
        Ok(())
    }

    pub(crate) fn dismantle(self: Arc<Self>) {
        let mut doomed = vec![self];
        while let Some(graph) = doomed.pop() {
            Self::table().remove(graph.handle).ok();
            let content = std::mem::take(&mut *graph.content.lock());
            for (_, vertex) in content.topology.vertices() {
                Node::table().remove(vertex.handle).ok();
                doomed.extend(vertex.work.child().cloned());
            }
        }
    }

    /// Adds a node after `dependencies`, which may hold any values at all.
    pub fn add(self: &Arc<Self>, work: Work, dependencies: &[RawHandle]) -> Result<RawHandle> {
        let work = work.adopt();
        self.insert(&work, dependencies).inspect_err(|_| work.disown())
    }

    fn insert(self: &Arc<Self>, work: &Arc<Work>, after: &[RawHandle]) -> Result<RawHandle> {
        let Content { topology, freed, reuses_memory, .. } = &mut *self.content.lock();
        let dependencies = topology.distinct_indices(after)?;
        if let Body::Free(allocation) = work.body()
            && !freed.insert(allocation.address())
        {
            return Err(GraphError::NotFreeable(allocation.address()).into());
        }
        if let Body::Allocate(allocation) = work.body() {
            *reuses_memory |= freed.remove(&allocation.address());
        }
        let handle = Node::register(self, topology.next_index());
        topology.push(Vertex::new(handle, work.clone()), dependencies);
        Ok(handle)
    }

    /// The nodes, in order of creation.
    pub fn nodes(&self) -> Vec<RawHandle> {
        self.content.lock().topology.vertices().map(|(_, vertex)| vertex.handle).collect()
    }

    /// The nodes that depend on none.
    pub fn roots(&self) -> Vec<RawHandle> {
        let topology = &self.content.lock().topology;
        let roots = topology.vertices().filter(|(_, vertex)| vertex.dependencies.is_empty());
        roots.map(|(_, vertex)| vertex.handle).collect()
    }

    /// Every edge, as the earlier node and the later.
    pub fn edges(&self) -> Vec<(RawHandle, RawHandle)> {
        let topology = &self.content.lock().topology;
        let edges = topology.vertices().flat_map(|(_, vertex)| {
            topology.handles(&vertex.dependents).map(|later| (vertex.handle, later))
        });
        edges.collect()
    }

    pub fn contains(&self, node: RawHandle) -> bool {
        self.content.lock().topology.index_of(node).is_ok()
    }

    /// Adds all of the edges, or none.
    pub fn connect(&self, edges: impl Iterator<Item = (RawHandle, RawHandle)>) -> Result<()> {
        Ok(self.content.lock().topology.connect(edges)?)
    }

    /// Removes all of the edges, or none.
    pub fn disconnect(&self, edges: impl Iterator<Item = (RawHandle, RawHandle)>) -> Result<()> {
        let mut content = self.content.lock();
        content.check_may_loosen()?;
        Ok(content.topology.disconnect(edges)?)
    }

    pub fn try_clone(self: &Arc<Self>) -> Result<Arc<Self>> {
        let content = self.content.lock();
        if content.topology.vertices().any(|(_, vertex)| vertex.work.kind().is_memory()) {
            return Err(GraphError::MemoryNodes("cloned").into());
        }
        drop(content);
        Ok(self.duplicate(false))
    }

    fn duplicate(self: &Arc<Self>, is_child: bool) -> Arc<Self> {
        let top = Self::register(is_child);
        let mut pending = vec![(self.clone(), top.clone())];
        while let Some((original, copy)) = pending.pop() {
            let (mut topology, objects) = {
                let content = original.content.lock();
                (content.topology.clone(), content.objects.clone())
            };
            for (index, vertex) in topology.vertices_mut() {
                vertex.handle = Node::register(&copy, index);
                if let Some(child) = vertex.work.child() {
                    let child_copy = Self::register(true);
                    pending.push((child.clone(), child_copy.clone()));
                    vertex.work = Arc::new(Work::new(Body::Child(child_copy)));
                }
            }
            let copies = Some(HashMap::new());
            *copy.content.lock() = Content { topology, objects, copies, ..Content::default() };
        }
        top
    }

    /// This clone's copy of `original`.
    pub fn find_copy(&self, original: &Node) -> Result<RawHandle> {
        let lineage = original.lineage()?;
        let Content { topology, copies, .. } = &mut *self.content.lock();
        let found = copies.as_mut().and_then(|copies| {
            if copies.is_empty() {
                let copied = topology.vertices().filter(|(_, node)| node.lineage != node.handle);
                copies.extend(copied.map(|(_, node)| (node.lineage, node.handle)));
            }
            copies.get(&lineage).copied().filter(|&copy| topology.index_of(copy).is_ok())
        });
        Ok(found.ok_or(GraphError::NotCloned(original.handle()))?)
    }
}
