//! What a node's handle stands for: a place in a graph.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::topology::Topology;
use super::{Graph, GraphError, NodeKind, Work};
use crate::handle::{Kind, RawHandle, Resource};
use crate::{Address, Result, resource};

pub struct Node {
    handle: RawHandle,
    graph: Arc<Graph>,
    /// Read and written under the graph's lock.
    pub(super) index: AtomicU32,
}

resource!(Node, Kind::GraphNode);

/// How a kernel node is launched. These outlast a change of its kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KernelAttributes {
    /// Any value but zero makes the launch cooperative.
    pub cooperative: i32,
    /// A hint, like the window.
    pub priority: i32,
    pub window: AccessWindow,
}

/// How a kernel would like memory cached. No device allows the window any bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AccessWindow {
    pub base: Address,
    pub hit_ratio: f32,
    pub hit_policy: u32,
    pub miss_policy: u32,
}

impl Node {
    pub(super) fn register(graph: &Arc<Graph>, index: u32) -> RawHandle {
        let make = |handle| Self { handle, graph: graph.clone(), index: index.into() };
        Self::table().insert_with(make).handle
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn access<T>(&self, action: impl FnOnce(&mut Topology, u32) -> Result<T>) -> Result<T> {
        let topology = &mut self.graph.content.lock().topology;
        let index = topology.confirm(self.index.load(Relaxed), self.handle)?;
        action(topology, index)
    }

    pub fn work(&self) -> Result<Arc<Work>> {
        self.access(|topology, index| Ok(topology[index].work.clone()))
    }

    pub(super) fn lineage(&self) -> Result<RawHandle> {
        self.access(|topology, index| Ok(topology[index].lineage))
    }

    pub fn dependencies(&self) -> Result<Vec<RawHandle>> {
        self.access(|topology, index| Ok(topology.handles(&topology[index].dependencies).collect()))
    }

    pub fn dependents(&self) -> Result<Vec<RawHandle>> {
        self.access(|topology, index| Ok(topology.handles(&topology[index].dependents).collect()))
    }

    /// Gives the node other work of the same kind.
    pub fn set_work(&self, work: Work) -> Result<()> {
        if work.kind().is_memory() {
            return Err(GraphError::MemoryNodes("changed").into());
        }
        let mut spare = work.adopt();
        let outcome = self.access(|topology, index| {
            topology[index].work.check_kind(spare.kind())?;
            std::mem::swap(&mut topology[index].work, &mut spare);
            Ok(())
        });
        spare.disown();
        outcome
    }

    pub fn attributes(&self) -> Result<KernelAttributes> {
        self.access(|topology, index| {
            topology[index].work.check_kind(NodeKind::Kernel)?;
            Ok(topology[index].attributes.as_deref().copied().unwrap_or_default())
        })
    }

    pub fn set_attributes(&self, attributes: KernelAttributes) -> Result<()> {
        self.access(|topology, index| {
            topology[index].work.check_kind(NodeKind::Kernel)?;
            topology[index].attributes = Some(Box::new(attributes));
            Ok(())
        })
    }

    /// Removes the node and its edges.
    pub fn destroy(&self) -> Result<()> {
        self.graph.content.lock().check_may_loosen()?;
        let removed = self.access(|topology, index| {
            if topology[index].work.kind().is_memory() {
                return Err(GraphError::MemoryNodes("destroyed").into());
            }
            Self::table().remove(self.handle)?;
            Ok(topology.remove(index))
        })?;
        removed.disown();
        Ok(())
    }
}
