//! An instantiated graph, as devices execute it.

use crate::Operation;

/// Steps in order of rank. Each depends only on earlier ones, so running them in order is always
/// right, unless one waits for a later one that it has no edge to.
#[derive(Clone, Default)]
pub struct Plan {
    operations: Vec<Operation>,
    edges: Edges,
}

impl Plan {
    pub fn with_capacity(steps: usize) -> Self {
        Self { operations: Vec::with_capacity(steps), edges: Edges::default() }
    }

    /// Adds a step after the distinct earlier steps `dependencies`, and gives its rank.
    pub fn push(
        &mut self,
        operation: Operation,
        dependencies: impl IntoIterator<Item = u32>,
    ) -> u32 {
        self.operations.push(operation);
        self.edges.push(dependencies)
    }

    /// Each step's work, by rank.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The steps that must finish before step `rank` starts.
    pub fn dependencies(&self, rank: usize) -> &[u32] {
        self.edges.of(rank)
    }
}

/// The dependencies of ranked steps, in two flat arrays.
#[derive(Clone, Default)]
pub(crate) struct Edges {
    /// Where each step's run of `dependencies` ends.
    ends: Vec<u32>,
    dependencies: Vec<u32>,
}

impl Edges {
    /// Adds the next step's dependencies, and gives its rank.
    pub fn push(&mut self, dependencies: impl IntoIterator<Item = u32>) -> u32 {
        let rank = self.ends.len() as u32;
        self.dependencies.extend(dependencies);
        self.ends.push(self.dependencies.len() as u32);
        debug_assert!(self.of(rank as usize).iter().all(|&earlier| earlier < rank));
        rank
    }

    pub fn of(&self, rank: usize) -> &[u32] {
        let start = rank.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.dependencies[start as usize..self.ends[rank] as usize]
    }
}
