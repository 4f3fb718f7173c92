//! The mask of the lanes that run a block together.
//!
//! A block has the mask of a dominator if no branch between them can turn only some lanes away.
//! Failing that, a block with one predecessor takes a ballot on that branch, and a loop's header
//! takes a phi. Masks are made on demand, so ordinary kernels need no ballot at all.

use super::divergence::{Approach, Divergence};
use crate::flow::Flow;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::nvidia::entry::is_entry;

pub fn ballot(builder: &Builder, members: Value, vote: Value) -> Value {
    builder.intrinsic("llvm.nvvm.vote.ballot.sync", &[], &[members, vote])
}

/// Whichever lanes happen to be here.
pub fn present_lanes(builder: &Builder) -> Value {
    builder.intrinsic("llvm.nvvm.activemask", &[], &[])
}

#[derive(Clone, Copy)]
enum Source {
    Entry,
    SameAs(usize),
    Edge {
        from: usize,
    },
    Loop {
        preheader: usize,
        latch: usize,
    },
    /// Lanes arrive by several paths, and others do not arrive.
    Unknown,
}

pub struct Masks<'a> {
    function: Function,
    flow: &'a Flow,
    divergence: Divergence,
    made: Vec<Option<Value>>,
}

impl<'a> Masks<'a> {
    pub fn new(function: Function, flow: &'a Flow) -> Self {
        let divergence = Divergence::of(flow, is_entry(function));
        Self { function, flow, divergence, made: vec![None; flow.blocks.len()] }
    }

    /// Whether the masks of all these blocks can be computed.
    pub fn are_exact(&self, blocks: impl Iterator<Item = usize>) -> bool {
        let mut pending: Vec<usize> = blocks.collect();
        let mut seen = vec![false; self.made.len()];
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut seen[block], true) {
                continue;
            }
            match self.source(block) {
                Source::Entry => {}
                Source::SameAs(from) | Source::Edge { from } => pending.push(from),
                Source::Loop { preheader, latch } => pending.extend([preheader, latch]),
                Source::Unknown => return false,
            }
        }
        true
    }

    pub fn of(&mut self, block: usize) -> Value {
        if let Some(mask) = self.made[block] {
            return mask;
        }
        let at_start = Builder::at_start(self.flow.blocks[block]);
        let mask = match self.source(block) {
            Source::Entry if is_entry(self.function) => Value::i32(-1),
            Source::Entry | Source::Unknown => present_lanes(&at_start),
            Source::SameAs(dominator) => self.of(dominator),
            Source::Edge { from } => self.of_edge(from, block),
            Source::Loop { preheader, latch } => {
                let first = self.flow.blocks[block].instructions()[0];
                let phi = Builder::before(first).phi(Type::int(32), &[]);
                self.made[block] = Some(phi);
                for from in [preheader, latch] {
                    phi.add_incoming(self.of_edge(from, block), self.flow.blocks[from]);
                }
                phi
            }
        };
        // A loop's phi may have asked for this very block meanwhile.
        *self.made[block].get_or_insert(mask)
    }

    fn of_edge(&mut self, from: usize, to: usize) -> Value {
        let members = self.of(from);
        if let Some(mask) = self.made[to].filter(|_| self.flow.predecessors[to].len() == 1) {
            return mask;
        }
        if !self.divergence.splits(from) {
            return members;
        }
        let branch = self.flow.blocks[from].terminator();
        let (builder, condition) = (Builder::before(branch), branch.condition());
        let condition = condition.expect("only a two-way branch splits a warp");
        let is_taken = self.flow.successors[from][0] == to;
        ballot(&builder, members, if is_taken { condition } else { builder.not(condition) })
    }

    fn source(&self, block: usize) -> Source {
        let flow = self.flow;
        if let Some(around) = flow.loops.iter().find(|around| around.header == block) {
            let preheader = flow.dominators(block).next().expect("a loop has a preheader");
            return Source::Loop { preheader, latch: around.latch };
        }
        let Some(approach) = Approach::to(block, flow) else { return Source::Entry };
        if !self.may_lose_lanes(&approach, block) {
            return Source::SameAs(approach.start);
        }
        match flow.predecessors[block][..] {
            [from] if from == approach.start => Source::Edge { from },
            _ => Source::Unknown,
        }
    }

    /// Whether some of the lanes that start an approach may reach its end while others do not.
    fn may_lose_lanes(&self, approach: &Approach, end: usize) -> bool {
        let flow = self.flow;
        // A lane that traps takes the whole launch with it.
        let is_fatal = |block: usize| flow.blocks[block].terminator().is(Opcode::LLVMUnreachable);
        let leads_away = |&to: &usize| to != end && !approach.blocks.contains(&to) && !is_fatal(to);
        let mut pending: Vec<usize> = approach.blocks.iter().copied().collect();
        pending.retain(|&block| flow.successors[block].iter().any(leads_away));
        let mut unvisited = approach.blocks.clone();
        while let Some(block) = pending.pop() {
            if self.divergence.splits(block) {
                return true;
            }
            if unvisited.remove(&block) && block != approach.start {
                pending.extend(&flow.predecessors[block]);
            }
        }
        false
    }
}
