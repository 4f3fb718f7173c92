//! Changing an executable graph. Launches in flight keep what they were given.

use std::sync::Arc;

use super::exec::State;
use super::outline::{Outline, Step};
use super::prepared::Prepared;
use super::{Graph, GraphError, GraphExec, NodeKind, Work};
use crate::handle::RawHandle;
use crate::memory::Allocation;
use crate::operation::Region;
use crate::plan::Edges;
use crate::{Operation, Result};

/// Why one graph cannot stand in for another.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{kind} (node {node:#x})")]
pub struct Mismatch {
    pub kind: MismatchKind,
    /// The new graph's node, or zero if no one node is to blame.
    pub node: RawHandle,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum MismatchKind {
    #[error("the graphs differ in shape")]
    Topology,
    #[error("a node changed its type")]
    NodeKind,
    #[error("a kernel moved to another device")]
    KernelDevice,
    #[error("a copy changed its direction")]
    CopyDirection,
    #[error("a copy or fill moved to another device's memory")]
    MemoryDevice,
    #[error("a fill of several rows changed its size")]
    FillExtent,
}

/// The further limits on changing one node, which do not bind the update of a whole graph.
fn compare_operands(old: &Work, new: &Work) -> Result<(), MismatchKind> {
    let device = |region: &Region| {
        let owner = Allocation::find(region.address).filter(|owner| !owner.is_on_host());
        owner.map(|owner| owner.context().ordinal())
    };
    let moves = |old, new| device(old).zip(device(new)).is_some_and(|(old, new)| old != new);
    match old.operation().zip(new.operation()) {
        Some((Operation::Copy(old), Operation::Copy(new)))
            if moves(&old.source, &new.source) || moves(&old.destination, &new.destination) =>
        {
            Err(MismatchKind::MemoryDevice)
        }
        Some((Operation::Fill(old), Operation::Fill(new)))
            if moves(&old.destination, &new.destination) =>
        {
            Err(MismatchKind::MemoryDevice)
        }
        Some((Operation::Fill(old), Operation::Fill(new)))
            if !new.extent.is_linear() && new.extent != old.extent =>
        {
            Err(MismatchKind::FillExtent)
        }
        _ => Ok(()),
    }
}

fn compare_work(old: &Work, new: &Work) -> Result<(), MismatchKind> {
    let device = |work: &Work| work.launch().map(|launch| launch.kernel.device);
    if old.kind() != new.kind() {
        Err(MismatchKind::NodeKind)
    } else if device(old) != device(new) {
        Err(MismatchKind::KernelDevice)
    } else if old.reverses(new) {
        Err(MismatchKind::CopyDirection)
    } else {
        Ok(())
    }
}

/// Pairs steps by rank, and gives the new ones the identity and the enabling of the old.
fn succeed(
    old: &[Step],
    new: &mut [Step],
    fits_at: impl Fn(usize) -> bool,
) -> Result<(), GraphError> {
    if old.len() != new.len() {
        return Err(Mismatch { kind: MismatchKind::Topology, node: 0 }.into());
    }
    for (rank, (old, new)) in old.iter().zip(new).enumerate() {
        let blame = |kind| Mismatch { kind, node: new.node };
        compare_work(&old.work, &new.work).map_err(blame)?;
        if old.span != new.span || !fits_at(rank) {
            return Err(blame(MismatchKind::Topology).into());
        }
        (new.node, new.enabled) = (old.node, old.enabled);
    }
    Ok(())
}

impl State {
    fn rank_of(&mut self, node: RawHandle) -> Result<usize, GraphError> {
        if self.ranks.is_empty() {
            let nodes = self.outline.steps.iter().map(|step| step.node);
            self.ranks.extend(nodes.zip(0..).filter(|&(node, _)| node != 0));
        }
        self.ranks.get(&node).copied().ok_or(GraphError::ForeignNode(node))
    }

    fn switchable_step(&mut self, node: RawHandle) -> Result<&mut Step, GraphError> {
        let rank = self.rank_of(node)?;
        let step = &mut self.outline.steps[rank];
        match step.work.kind() {
            NodeKind::Kernel | NodeKind::Copy | NodeKind::Fill => Ok(step),
            kind => Err(GraphError::AlwaysEnabled(kind)),
        }
    }

    /// Replaces the child graph whose entry step has the rank `entry`, edges and all.
    fn splice(&mut self, entry: usize, work: Work) -> Result<(), GraphError> {
        let mut child = Outline::of_node(Arc::new(work))?;
        let outline = &mut self.outline;
        let exit = entry + outline.steps[entry].span as usize;
        succeed(&outline.steps[entry..=exit], &mut child.steps, |_| true)?;
        let mut edges = Edges::default();
        for rank in 0..outline.steps.len() {
            if (entry + 1..=exit).contains(&rank) {
                edges.push(child.edges.of(rank - entry).iter().map(|inner| inner + entry as u32));
            } else {
                edges.push(outline.edges.of(rank).iter().copied());
            }
        }
        outline.edges = edges;
        outline.steps[entry..=exit].swap_with_slice(&mut child.steps);
        outline.objects.share(&child.objects);
        Ok(())
    }
}

impl GraphExec {
    /// Takes all of `graph`'s parameters, or on any failure none.
    ///
    /// As on AMD hardware, nodes must agree only in how many dependencies they have. The edges
    /// that count from now on are those of `graph`.
    pub fn update(&self, graph: &Graph) -> Result<()> {
        let mut new = Outline::of(graph)?;
        let mut state = self.state.lock();
        let old = &state.outline;
        let same_degree = |rank| old.edges.of(rank).len() == new.edges.of(rank).len();
        succeed(&old.steps, &mut new.steps, same_degree)?;
        let prepared = Prepared::new(&new, state.context)?;
        prepared.reserve_memory()?;
        state.prepared = Some(prepared);
        state.outline = new;
        Ok(())
    }

    /// What this executable does for `node`, of the graph that it was made from.
    pub fn work(&self, node: RawHandle) -> Result<Arc<Work>> {
        let mut state = self.state.lock();
        let rank = state.rank_of(node)?;
        Ok(state.outline.steps[rank].work.clone())
    }

    pub fn set_work(&self, node: RawHandle, work: Work) -> Result<()> {
        if work.kind().is_memory() {
            return Err(GraphError::MemoryNodes("changed").into());
        }
        let mut state = self.state.lock();
        let rank = state.rank_of(node)?;
        let step = &mut state.outline.steps[rank];
        step.work.check_kind(work.kind())?;
        if work.kind() == NodeKind::Child {
            state.splice(rank, work)?;
        } else {
            compare_work(&step.work, &work)
                .and_then(|()| compare_operands(&step.work, &work))
                .map_err(|kind| GraphError::from(Mismatch { kind, node }))?;
            if let Some(launch) = work.launch().filter(|_| step.cooperative) {
                launch.check_resident()?;
            }
            step.work = Arc::new(work);
        }
        state.prepared = None;
        Ok(())
    }

    pub fn is_enabled(&self, node: RawHandle) -> Result<bool> {
        Ok(self.state.lock().switchable_step(node)?.enabled)
    }

    /// A disabled node does nothing, but still orders the others.
    pub fn set_enabled(&self, node: RawHandle, enabled: bool) -> Result<()> {
        let mut state = self.state.lock();
        if std::mem::replace(&mut state.switchable_step(node)?.enabled, enabled) != enabled {
            state.prepared = None;
        }
        Ok(())
    }
}
