//! A graph ranked and flattened: what an executable keeps of it.
//!
//! A child graph becomes its node, as an entry step, then its own steps, then an exit step.

use std::sync::{Arc, LazyLock};

use super::user_object::Holdings;
use super::{Graph, GraphError, Work};
use crate::Operation;
use crate::handle::RawHandle;
use crate::plan::Edges;

#[derive(Clone)]
pub(super) struct Step {
    /// Zero for an exit step.
    pub node: RawHandle,
    pub work: Arc<Work>,
    /// For an entry step, how many ranks later its exit comes.
    pub span: u32,
    pub cooperative: bool,
    pub enabled: bool,
}

impl Step {
    fn new(node: RawHandle, work: Arc<Work>) -> Self {
        Self { node, work, span: 0, cooperative: false, enabled: true }
    }
}

#[derive(Clone, Default)]
pub(super) struct Outline {
    pub steps: Vec<Step>,
    pub edges: Edges,
    pub objects: Holdings,
}

/// One graph whose steps are being moved into the flat outline.
struct Frame {
    layer: Outline,
    /// For each step moved so far, the flat step with which it ends.
    ends: Vec<u32>,
    entry: Option<u32>,
}

static EXIT: LazyLock<Arc<Work>> = LazyLock::new(|| Arc::new(Operation::Empty.into()));

impl Outline {
    pub fn of(graph: &Graph) -> Result<Self, GraphError> {
        Self::layer(graph)?.flatten()
    }

    /// The outline of a graph with the one node `work`.
    pub fn of_node(work: Arc<Work>) -> Result<Self, GraphError> {
        let mut layer = Self::default();
        layer.push(Step::new(0, work), []);
        layer.flatten()
    }

    fn push(&mut self, step: Step, dependencies: impl IntoIterator<Item = u32>) -> u32 {
        self.steps.push(step);
        self.edges.push(dependencies)
    }

    /// A graph's own nodes, with its children left closed.
    fn layer(graph: &Graph) -> Result<Self, GraphError> {
        let content = graph.content.lock();
        let order = content.topology.ranked()?;
        let mut ranks = vec![0; content.topology.next_index() as usize];
        let mut layer = Self { objects: content.objects.clone(), ..Self::default() };
        layer.steps.reserve_exact(order.len());
        for index in order {
            let vertex = &content.topology[index];
            let cooperative = vertex.attributes.as_ref().is_some_and(|set| set.cooperative != 0);
            let step = Step { cooperative, ..Step::new(vertex.handle, vertex.work.clone()) };
            let dependencies = vertex.dependencies.iter().map(|&earlier| ranks[earlier as usize]);
            ranks[index as usize] = layer.push(step, dependencies);
        }
        Ok(layer)
    }

    fn flatten(self) -> Result<Self, GraphError> {
        if self.steps.iter().all(|step| step.work.child().is_none()) {
            return Ok(self);
        }
        let mut flat = Self::default();
        let mut open = vec![Frame { layer: self, ends: Vec::new(), entry: None }];
        while let Some(frame) = open.last_mut() {
            let next = frame.ends.len();
            let end = if let Some(step) = frame.layer.steps.get(next) {
                let own = frame.layer.edges.of(next);
                let ends = own.iter().map(|&earlier| frame.ends[earlier as usize]);
                let rank =
                    flat.push(step.clone(), ends.chain(frame.entry.filter(|_| own.is_empty())));
                if let Some(child) = step.work.child() {
                    let layer = Self::layer(child)?;
                    open.push(Frame { layer, ends: Vec::new(), entry: Some(rank) });
                    continue;
                }
                rank
            } else {
                flat.objects.share(&frame.layer.objects);
                let Some(entry) = frame.entry else { break };
                let exit = flat.push(Step::new(0, EXIT.clone()), frame.last_steps(entry));
                flat.steps[entry as usize].span = exit - entry;
                open.pop();
                exit
            };
            open.last_mut().expect("the outermost graph is still open").ends.push(end);
        }
        Ok(flat)
    }
}

impl Frame {
    /// The flat steps that no other step of this graph follows.
    fn last_steps(&self, entry: u32) -> Vec<u32> {
        let mut last: Vec<_> = self.ends.iter().copied().map(Some).collect();
        for &earlier in (0..self.ends.len()).flat_map(|rank| self.layer.edges.of(rank)) {
            last[earlier as usize] = None;
        }
        if last.is_empty() { vec![entry] } else { last.into_iter().flatten().collect() }
    }
}
