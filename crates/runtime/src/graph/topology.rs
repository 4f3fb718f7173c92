//! A graph's nodes and edges, by index in order of creation.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::{GraphError, KernelAttributes, Node, Work};
use crate::handle::{RawHandle, Resource};

type Result<T> = std::result::Result<T, GraphError>;
type Indices = SmallVec<[u32; 4]>;

#[derive(Clone)]
pub(super) struct Vertex {
    pub handle: RawHandle,
    /// The handle of the node from which this one descends by cloning, else its own.
    pub lineage: RawHandle,
    pub work: Arc<Work>,
    pub attributes: Option<Box<KernelAttributes>>,
    pub dependencies: Indices,
    pub dependents: Indices,
}

impl Vertex {
    pub fn new(handle: RawHandle, work: Arc<Work>) -> Self {
        let cooperative = work.launch().is_some_and(|launch| launch.cooperative.is_some());
        let attributes = cooperative
            .then(|| Box::new(KernelAttributes { cooperative: 1, ..Default::default() }));
        let (dependencies, dependents) = Default::default();
        Self { handle, lineage: handle, work, attributes, dependencies, dependents }
    }
}

#[derive(Clone, Default)]
pub(super) struct Topology {
    /// A destroyed node leaves a hole, until holes are the majority.
    slots: Vec<Option<Vertex>>,
    holes: usize,
}

impl Index<u32> for Topology {
    type Output = Vertex;

    fn index(&self, index: u32) -> &Vertex {
        self.slots[index as usize].as_ref().expect("no edge leads to a hole")
    }
}

impl IndexMut<u32> for Topology {
    fn index_mut(&mut self, index: u32) -> &mut Vertex {
        self.slots[index as usize].as_mut().expect("no edge leads to a hole")
    }
}

impl Topology {
    pub fn vertices(&self) -> impl Iterator<Item = (u32, &Vertex)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    pub fn vertices_mut(&mut self) -> impl Iterator<Item = (u32, &mut Vertex)> {
        (0..).zip(&mut self.slots).filter_map(|(index, slot)| Some((index, slot.as_mut()?)))
    }

    pub fn handles<'a>(&'a self, indices: &'a [u32]) -> impl Iterator<Item = RawHandle> + 'a {
        indices.iter().map(|&index| self[index].handle)
    }

    pub fn next_index(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Gives `index` back if `handle` is the node there.
    pub fn confirm(&self, index: u32, handle: RawHandle) -> Result<u32> {
        match self.slots.get(index as usize) {
            Some(Some(vertex)) if vertex.handle == handle => Ok(index),
            _ => Err(GraphError::ForeignNode(handle)),
        }
    }

    pub fn index_of(&self, handle: RawHandle) -> Result<u32> {
        let node = Node::table().get(handle).map_err(|_| GraphError::ForeignNode(handle))?;
        self.confirm(node.index.load(Relaxed), handle)
    }

    /// Stops at the first bad handle, since the list may be shorter than the program said.
    pub fn distinct_indices(&self, handles: &[RawHandle]) -> Result<Indices> {
        let mut indices = Indices::new();
        for &handle in handles {
            indices.push(self.index_of(handle)?);
        }
        let mut sorted = indices.clone();
        sorted.sort_unstable();
        match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(GraphError::RepeatedDependency(self[pair[0]].handle)),
            None => Ok(indices),
        }
    }

    pub fn push(&mut self, vertex: Vertex, dependencies: Indices) {
        let index = self.next_index();
        for &earlier in &dependencies {
            self[earlier].dependents.push(index);
        }
        self.slots.push(Some(Vertex { dependencies, ..vertex }));
    }

    pub fn remove(&mut self, index: u32) -> Arc<Work> {
        let vertex = self.slots[index as usize].take().expect("the index was confirmed");
        for &earlier in &vertex.dependencies {
            unlist(&mut self[earlier].dependents, index);
        }
        for &later in &vertex.dependents {
            unlist(&mut self[later].dependencies, index);
        }
        self.holes += 1;
        if self.holes > self.slots.len() / 2 {
            self.close_holes();
        }
        vertex.work
    }

    fn close_holes(&mut self) {
        let mut moved_to = vec![0; self.slots.len()];
        for (new, (old, _)) in (0..).zip(self.vertices()) {
            moved_to[old as usize] = new;
        }
        self.slots.retain(Option::is_some);
        self.holes = 0;
        for (index, vertex) in self.vertices_mut() {
            for neighbour in vertex.dependencies.iter_mut().chain(&mut vertex.dependents) {
                *neighbour = moved_to[*neighbour as usize];
            }
            if let Ok(node) = Node::table().get(vertex.handle) {
                node.index.store(index, Relaxed);
            }
        }
    }

    /// Searches from the end with fewer edges, which keeps the building of a fan linear.
    fn has_edge(&self, from: u32, to: u32) -> bool {
        let (outgoing, incoming) = (&self[from].dependents, &self[to].dependencies);
        if outgoing.len() < incoming.len() {
            outgoing.contains(&to)
        } else {
            incoming.contains(&from)
        }
    }

    /// Resolves distinct edges that all exist, or that are all new.
    fn resolve(
        &self,
        edges: impl Iterator<Item = (RawHandle, RawHandle)>,
        exist: bool,
    ) -> Result<Vec<(u32, u32)>> {
        let mut seen = HashSet::new();
        let resolved = edges.map(|(earlier, later)| {
            let (from, to) = (self.index_of(earlier)?, self.index_of(later)?);
            match (seen.insert((from, to)) && self.has_edge(from, to) == exist, exist) {
                _ if from == to => Err(GraphError::SelfDependency(later)),
                (true, _) => Ok((from, to)),
                (false, true) => Err(GraphError::NoSuchEdge(earlier, later)),
                (false, false) => Err(GraphError::RepeatedDependency(earlier)),
            }
        });
        resolved.collect()
    }

    pub fn connect(&mut self, edges: impl Iterator<Item = (RawHandle, RawHandle)>) -> Result<()> {
        for (from, to) in self.resolve(edges, false)? {
            self[from].dependents.push(to);
            self[to].dependencies.push(from);
        }
        Ok(())
    }

    pub fn disconnect(
        &mut self,
        edges: impl Iterator<Item = (RawHandle, RawHandle)>,
    ) -> Result<()> {
        for (from, to) in self.resolve(edges, true)? {
            unlist(&mut self[from].dependents, to);
            unlist(&mut self[to].dependencies, from);
        }
        Ok(())
    }

    /// The nodes in topological order, ties going to the earliest made.
    ///
    /// One scan takes each node that is ready. Only a node that waits for one made after it goes
    /// through the heap, so the usual graph is ranked in linear time.
    pub fn ranked(&self) -> Result<Vec<u32>> {
        let unmet = |slot: &Option<Vertex>| slot.as_ref().map_or(0, |v| v.dependencies.len());
        let mut waiting: Vec<usize> = self.slots.iter().map(unmet).collect();
        let mut order = Vec::with_capacity(self.slots.len());
        let mut ready = BinaryHeap::new();
        for (scanned, _) in self.vertices() {
            if waiting[scanned as usize] == 0 {
                ready.push(Reverse(scanned));
            }
            while let Some(Reverse(index)) = ready.pop() {
                order.push(index);
                for &later in &self[index].dependents {
                    waiting[later as usize] -= 1;
                    if waiting[later as usize] == 0 && later < scanned {
                        ready.push(Reverse(later));
                    }
                }
            }
        }
        if order.len() + self.holes == self.slots.len() {
            Ok(order)
        } else {
            Err(GraphError::Cycle)
        }
    }
}

fn unlist(list: &mut Indices, index: u32) {
    let position = list.iter().rposition(|&listed| listed == index);
    list.remove(position.expect("both ends list an edge"));
}
