//! What a node does. It never changes, so a graph, its clones and its executables share it.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::{Graph, GraphError};
use crate::memory::GraphAllocation;
use crate::operation::{Copy3D, Launch};
use crate::{Address, Operation, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Empty,
    Kernel,
    Copy,
    Fill,
    HostCall,
    Child,
    Record,
    Wait,
    Allocate,
    Free,
    Batch,
}

impl NodeKind {
    pub fn is_memory(self) -> bool {
        matches!(self, Self::Allocate | Self::Free)
    }
}

pub enum Body {
    Single(Operation),
    /// Waits for words of memory and writes of them, in order.
    Batch(Vec<Operation>),
    /// A node takes its own copy of the graph.
    Child(Arc<Graph>),
    Allocate(GraphAllocation),
    Free(GraphAllocation),
}

pub struct Work {
    body: Body,
    kind: NodeKind,
    /// The direction that the program declared for a copy, which an update may not change.
    direction: Option<u8>,
    /// The program's own words for this work, so that a getter can repeat them.
    description: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl From<Operation> for Work {
    fn from(operation: Operation) -> Self {
        Self::new(match operation {
            Operation::WaitValue(_) | Operation::WriteValue(_) => Body::Batch(vec![operation]),
            _ => Body::Single(operation),
        })
    }
}

impl Work {
    pub fn new(body: Body) -> Self {
        let kind = match &body {
            Body::Single(Operation::Kernel(_)) => NodeKind::Kernel,
            Body::Single(Operation::Copy(_)) => NodeKind::Copy,
            Body::Single(Operation::Fill(_)) => NodeKind::Fill,
            Body::Single(Operation::HostCall(_)) => NodeKind::HostCall,
            Body::Single(Operation::Record(_)) => NodeKind::Record,
            Body::Single(Operation::Wait(_)) => NodeKind::Wait,
            Body::Single(_) => NodeKind::Empty,
            Body::Batch(_) => NodeKind::Batch,
            Body::Child(_) => NodeKind::Child,
            Body::Allocate(_) => NodeKind::Allocate,
            Body::Free(_) => NodeKind::Free,
        };
        Self { body, kind, direction: None, description: OnceLock::new() }
    }

    /// A copy, which has no operation if it covers no bytes.
    pub fn copy(copy: Option<Copy3D>, direction: Option<u8>) -> Self {
        Self {
            kind: NodeKind::Copy,
            direction,
            ..copy.map_or(Operation::Empty, Operation::Copy).into()
        }
    }

    /// Frees what an allocation node of any graph gave.
    pub fn free(address: Address) -> Result<Self> {
        let allocation = GraphAllocation::find(address);
        Ok(Self::new(Body::Free(allocation.ok_or(GraphError::NotFreeable(address))?)))
    }

    pub fn described(self, description: impl Any + Send + Sync) -> Self {
        Self { description: OnceLock::from(Box::new(description) as Box<_>), ..self }
    }

    pub fn description<T: Any>(&self) -> Option<&T> {
        self.description.get()?.downcast_ref()
    }

    /// The description, made now if there is none. It stays in place as long as the work does.
    pub fn description_or<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Option<&T> {
        self.description.get_or_init(|| Box::new(make())).downcast_ref()
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    pub fn direction(&self) -> Option<u8> {
        self.direction
    }

    pub fn operation(&self) -> Option<&Operation> {
        match &self.body {
            Body::Single(operation) => Some(operation),
            _ => None,
        }
    }

    pub fn launch(&self) -> Option<&Launch> {
        let Operation::Kernel(launch) = self.operation()? else { return None };
        Some(launch)
    }

    pub fn child(&self) -> Option<&Arc<Graph>> {
        match &self.body {
            Body::Child(graph) => Some(graph),
            _ => None,
        }
    }

    pub fn check_kind(&self, wanted: NodeKind) -> Result<(), GraphError> {
        match self.kind {
            found if found == wanted => Ok(()),
            found => Err(GraphError::WrongKind { wanted, found }),
        }
    }

    pub(super) fn reverses(&self, other: &Self) -> bool {
        self.direction.zip(other.direction).is_some_and(|(one, other)| one != other)
    }

    /// Makes this a node's own. It locks a child graph, so the caller must hold no graph's lock.
    pub(super) fn adopt(self) -> Arc<Self> {
        Arc::new(match self.child() {
            Some(graph) => Self::new(Body::Child(graph.duplicate(true))),
            None => self,
        })
    }

    /// Undoes [`Work::adopt`].
    pub(super) fn disown(&self) {
        if let Some(child) = self.child() {
            child.clone().dismantle();
        }
    }
}
