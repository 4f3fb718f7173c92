//! A function's control flow as tables: order, dominators and loops.

use std::collections::HashMap;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::llvm::{Block, Function, Value};

/// What LLVM must run before a [`Flow`] is taken, so that every cycle is a loop with one header,
/// one latch, and a phi for each value that leaves it.
pub const NORMALISE: &str = "lower-switch,mergereturn,fix-irreducible,loop-simplify,lcssa";

/// Blocks are named by position. Only a loop's back edge goes to an earlier one, and each loop's
/// blocks are consecutive. Unreachable blocks are left out.
pub struct Flow {
    pub blocks: Vec<Block>,
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    /// Each loop before the loops inside it.
    pub loops: Vec<Loop>,
    positions: HashMap<Block, usize>,
    dominator: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: usize,
    pub latch: usize,
}

impl Loop {
    pub fn contains(self, block: usize) -> bool {
        self.blocks().contains(&block)
    }

    pub fn blocks(self) -> std::ops::RangeInclusive<usize> {
        self.header..=self.latch
    }
}

impl Flow {
    pub fn of(function: Function) -> Self {
        let all = Self::in_order(function.blocks());
        let graph = all.graph();
        let mut walk = DfsPostOrder::new(&graph, NodeIndex::new(0));
        let mut order: Vec<Block> =
            std::iter::from_fn(|| walk.next(&graph)).map(|node| all.blocks[node.index()]).collect();
        order.reverse();
        let topological = Self::in_order(order);
        let nests = topological.loop_nests();
        let mut order: Vec<usize> = (0..nests.len()).collect();
        order.sort_by_key(|&block| &nests[block]);
        let mut flow = Self::in_order(order.iter().map(|&at| topological.blocks[at]).collect());

        let dominators = simple_fast(&flow.graph(), NodeIndex::new(0));
        for block in 0..flow.blocks.len() {
            let dominator = dominators.immediate_dominator(NodeIndex::new(block));
            flow.dominator.push(dominator.map(NodeIndex::index));
            if let Some(&latch) = flow.predecessors[block].iter().max().filter(|&&it| it >= block) {
                flow.loops.push(Loop { header: block, latch });
            }
        }
        flow
    }

    fn in_order(blocks: Vec<Block>) -> Self {
        let positions: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let targets = |block: &Block| -> Vec<usize> {
            block.terminator().successors().iter().map(|to| positions[to]).collect()
        };
        let successors: Vec<Vec<usize>> = blocks.iter().map(targets).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&to| predecessors[to].push(from));
        }
        let (loops, dominator) = (Vec::new(), Vec::new());
        Self { blocks, successors, predecessors, loops, positions, dominator }
    }

    fn graph(&self) -> DiGraph<(), ()> {
        let mut graph = DiGraph::new();
        let nodes: Vec<NodeIndex> = self.blocks.iter().map(|_| graph.add_node(())).collect();
        for (from, targets) in self.successors.iter().enumerate() {
            graph.extend_with_edges(targets.iter().map(|&to| (nodes[from], nodes[to])));
        }
        graph
    }

    /// For each block of a topological order, the headers of the loops around it, then itself.
    fn loop_nests(&self) -> Vec<Vec<usize>> {
        let mut nests = vec![Vec::new(); self.blocks.len()];
        for header in 0..self.blocks.len() {
            nests[header].push(header);
            let mut pending = self.predecessors[header].clone();
            while let Some(block) = pending.pop() {
                if block > header && nests[block].last() != Some(&header) {
                    nests[block].push(header);
                    pending.extend(&self.predecessors[block]);
                }
            }
        }
        nests
    }

    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(&block).copied()
    }

    /// The position of a reachable instruction's block.
    pub fn block_of(&self, instruction: Value) -> usize {
        self.positions[&instruction.block()]
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    /// The blocks that dominate `block`, nearest first, without itself.
    pub fn dominators(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.dominator[block], |&block| self.dominator[block])
    }

    pub fn dominates(&self, earlier: usize, later: usize) -> bool {
        std::iter::successors(Some(later), |&block| self.dominator[block]).any(|it| it == earlier)
    }

    /// The loops around `block`, outermost first.
    pub fn loops_around(&self, block: usize) -> impl DoubleEndedIterator<Item = Loop> {
        self.loops.iter().copied().filter(move |around| around.contains(block))
    }

    /// The blocks that have a path to one of `targets`, those included.
    pub fn reaching(&self, targets: impl IntoIterator<Item = usize>) -> Vec<bool> {
        closure(&self.predecessors, targets)
    }

    /// The blocks that one of `starts` has a path to, those included.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        closure(&self.successors, starts)
    }
}

fn closure(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut found = vec![false; edges.len()];
    let mut pending: Vec<usize> = starts.into_iter().collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut found[block], true) {
            pending.extend(&edges[block]);
        }
    }
    found
}
