//! The order in which a gang runs basic blocks when its lanes disagree.
//!
//! Each block has a mask of the lanes that wait to run it, and the gang always runs the earliest
//! block that has any, so lanes meet again as soon as they can. This works out ahead of time which
//! blocks may have lanes waiting at each point. Where none has, no mask is needed, and a branch on
//! which the lanes agree stays a plain branch.

use std::collections::BTreeSet;

use crate::flow::Flow;
use crate::llvm::Opcode;

pub struct Schedule {
    /// For each block that is reached, the blocks that may have lanes waiting while it runs.
    waiting: Vec<Option<BTreeSet<usize>>>,
    /// Where lanes go from each block.
    targets: Vec<Vec<usize>>,
}

impl Schedule {
    /// Lanes begin at one of `starts`. Those that return, or go to one of `stops`, are finished.
    pub fn new(
        flow: &Flow,
        starts: &[usize],
        stops: &[usize],
        is_divergent: impl Fn(usize) -> bool,
    ) -> Self {
        let end = flow.blocks.len();
        let targets_of = |block: usize| match flow.blocks[block].terminator().is(Opcode::LLVMRet) {
            true => vec![end],
            false => flow.successors[block]
                .iter()
                .map(|to| if stops.contains(to) { end } else { *to })
                .collect(),
        };
        let mut schedule =
            Self { waiting: vec![None; end + 1], targets: (0..end).map(targets_of).collect() };
        let mut pending: BTreeSet<usize> = starts.iter().copied().collect();
        starts.iter().for_each(|&start| schedule.waiting[start] = Some(BTreeSet::new()));
        while let Some(block) = pending.pop_first().filter(|&block| block != end) {
            let targets = &schedule.targets[block];
            let mut ways: Vec<Vec<usize>> = match is_divergent(block) {
                true => vec![targets.clone()],
                false => targets.iter().map(|&target| vec![target]).collect(),
            };
            // A block that turns out to have no lanes is passed over.
            ways.push(Vec::new());
            for way in ways {
                let mut waiting: BTreeSet<usize> = schedule.waiting(block).chain(way).collect();
                let Some(next) = waiting.pop_first() else { continue };
                let before = schedule.waiting[next].as_ref().map(BTreeSet::len);
                let known = schedule.waiting[next].get_or_insert_default();
                known.append(&mut waiting);
                if before != Some(known.len()) {
                    pending.insert(next);
                }
            }
        }
        schedule
    }

    /// The position after the last block, where finished lanes wait.
    pub fn end(&self) -> usize {
        self.targets.len()
    }

    pub fn reaches(&self, block: usize) -> bool {
        self.waiting[block].is_some()
    }

    pub fn blocks(&self) -> impl Iterator<Item = usize> {
        (0..self.end()).filter(|&block| self.reaches(block))
    }

    pub fn targets(&self, block: usize) -> &[usize] {
        &self.targets[block]
    }

    /// In order.
    pub fn waiting(&self, block: usize) -> impl Iterator<Item = usize> {
        self.waiting[block].iter().flatten().copied()
    }

    /// Whether every lane that started is there whenever `block` runs.
    pub fn has_all_lanes(&self, block: usize) -> bool {
        self.waiting(block).next().is_none()
    }

    /// Whether lanes that go from `from` to `to` may find others there.
    pub fn mixes(&self, from: usize, to: usize) -> bool {
        self.waiting[from].as_ref().is_some_and(|waiting| waiting.contains(&to))
    }

    /// The block to try after `block`, if its lanes went to `taken`.
    pub fn next(&self, block: usize, taken: &[usize]) -> Option<usize> {
        self.waiting(block).take(1).chain(taken.iter().copied()).min()
    }
}
