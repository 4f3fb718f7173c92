//! An instantiated graph, as devices execute it.

use crate::Operation;

/// Steps in order of rank. Each depends only on earlier ones, so running them in order is always
/// right, unless one waits for a later one that it has no edge to.
#[derive(Clone, Default)]
pub struct Plan {
    operations: Vec<Operation>,
    /// Where each step's run of `dependencies` ends.
    ends: Vec<u32>,
    dependencies: Vec<u32>,
}

impl Plan {
    pub fn with_capacity(steps: usize) -> Self {
        Self {
            operations: Vec::with_capacity(steps),
            ends: Vec::with_capacity(steps),
            dependencies: Vec::with_capacity(steps),
        }
    }

    /// Adds a step after the distinct earlier steps `dependencies`, and gives its rank.
    pub fn push(
        &mut self,
        operation: Operation,
        dependencies: impl IntoIterator<Item = u32>,
    ) -> u32 {
        let rank = self.operations.len() as u32;
        self.dependencies.extend(dependencies);
        self.ends.push(self.dependencies.len() as u32);
        self.operations.push(operation);
        debug_assert!(self.dependencies(rank as usize).iter().all(|&earlier| earlier < rank));
        rank
    }

    /// Each step's work, by rank.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    pub fn operations_mut(&mut self) -> &mut [Operation] {
        &mut self.operations
    }

    /// The steps that must finish before step `rank` starts.
    pub fn dependencies(&self, rank: usize) -> &[u32] {
        let start = rank.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.dependencies[start as usize..self.ends[rank] as usize]
    }
}
