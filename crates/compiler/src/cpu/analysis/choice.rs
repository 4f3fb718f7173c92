//! Chooses the gang for the fast path: a few are proposed, analysed and compared.

use std::rc::Rc;

use rosehip_object::{CpuTarget, Isa};

use super::barriers::barrier_blocks;
use super::cost::{cycles_per_thread, vector_instructions};
use super::gang::{Arrangement, Gang};
use super::memory_map::MemoryMap;
use super::shape::Shape;
use super::shapes::Shapes;
use crate::flow::Flow;
use crate::llvm::{Function, Opcode, Value};

/// The most vector instructions that are worth their compile time and their room in the caches.
const CODE_BUDGET: usize = 3000;

const MOST_PARTS: usize = 16;

/// Enough independent vectors to hide the latency of arithmetic.
const USUAL_PARTS: usize = 4;

/// Code this long has enough independent work of its own.
const LONG_CODE: usize = 800;

/// How freely a kernel's threads may be grouped.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Coupling {
    /// They share nothing but global memory.
    None,
    /// They meet at barriers.
    Barriers,
    /// They use shared memory, where programs count on lock step unannounced.
    Block,
    /// They use warp functions or volatile memory.
    Warp,
}

pub struct Chooser<'a> {
    pub kernel: Function,
    pub flow: &'a Rc<Flow>,
    pub map: &'a MemoryMap,
    pub target: &'a CpuTarget,
    pub warp_size: usize,
    pub coupling: Coupling,
}

impl Chooser<'_> {
    fn threads(&self) -> Option<usize> {
        self.target.block.map(|block| block.iter().product::<u32>() as usize)
    }

    /// Lanes of 32 bits in a vector register.
    fn full_width(&self) -> usize {
        match self.target.isa {
            Isa::Baseline => 4,
            Isa::Avx2 => 8,
            Isa::Avx512 => 16,
        }
    }

    fn width(&self) -> usize {
        self.full_width().min(self.threads().map_or(usize::MAX, usize::next_power_of_two))
    }

    fn block_parts(&self) -> usize {
        self.threads().map_or(usize::MAX, |threads| threads.div_ceil(self.width()))
    }

    fn warp_parts(&self) -> usize {
        (self.warp_size / self.width()).min(self.block_parts())
    }

    fn gang(&self, parts: usize) -> Gang {
        Gang::new(
            self.width(),
            parts,
            self.warp_size,
            self.target.block,
            self.coupling == Coupling::Warp,
        )
    }

    /// The gang of the general path.
    pub fn warp(&self) -> Gang {
        Gang::new(self.width(), self.warp_parts(), self.warp_size, self.target.block, true)
    }

    fn shapes(&self, gang: Gang) -> Shapes {
        Shapes::of(self.kernel, self.flow, Some(gang), self.map)
    }

    /// `may_span_blocks` says that it would help to run several blocks in one gang.
    pub fn best(&self, may_span_blocks: bool) -> Gang {
        let trial = self.shapes(self.gang(self.warp_parts()));
        let mut proposals = self.vector_proposals(&trial, may_span_blocks);
        let single = Gang::new(1, 1, self.warp_size, self.target.block, false);
        proposals.extend((self.coupling <= Coupling::Barriers).then_some((single, 2.0)));
        proposals.dedup_by_key(|(gang, _)| *gang);
        if proposals.len() > 1 {
            for (gang, cost) in &mut proposals {
                *cost *= cycles_per_thread(&self.shapes(*gang), *gang, &trial, self.map.layout);
            }
        }
        proposals
            .into_iter()
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .expect("there is a proposal")
            .0
    }

    /// Each gang with the margin by which it must beat the first, for what the estimate misses.
    fn vector_proposals(&self, trial: &Shapes, may_span_blocks: bool) -> Vec<(Gang, f64)> {
        let affordable = (CODE_BUDGET / vector_instructions(trial).max(1)).clamp(1, MOST_PARTS);
        if self.block_parts() <= affordable.max(USUAL_PARTS)
            && !barrier_blocks(self.flow).is_empty()
        {
            return vec![(self.gang(self.block_parts()), 1.0)];
        }
        let parts = 1 << self.parts_for_registers(trial).min(affordable).ilog2();
        let mut proposals = vec![
            (self.nearest_regular(parts), 1.0),
            (self.nearest_regular(1 << affordable.ilog2()), 1.5),
        ];
        // The device may hand out slow blocks one at a time, which would leave such a gang empty.
        let may_span_blocks =
            may_span_blocks && self.coupling == Coupling::None && self.flow.loops.is_empty();
        if let Some(block) = self.target.block.filter(|_| may_span_blocks) {
            // The rows of a 2-D or 3-D grid may be short, and a gang at either end is partly idle.
            let parts =
                if block[1] * block[2] > 1 { parts.min(8 / self.widest_element()) } else { parts };
            let across =
                Gang::across(self.full_width(), parts * self.full_width(), self.warp_size, block);
            proposals.extend(across.map(|gang| (gang, 0.99)));
        }
        proposals
    }

    /// The size of the widest number that the kernel loads, from 1 to 8 bytes.
    fn widest_element(&self) -> usize {
        let loads = self.flow.instructions().filter(|it| it.is(Opcode::LLVMLoad));
        let sizes = loads.map(|load| self.map.layout.stored_size(load.ty().scalar()));
        sizes.max().unwrap_or(4).clamp(1, 8).next_power_of_two() as usize
    }

    /// An inner loop that all lanes go round together runs best with half the registers full of
    /// its running values. A grid-stride loop also touches more of each page that it visits.
    fn parts_for_registers(&self, trial: &Shapes) -> usize {
        let (flow, registers) = (self.flow, if self.target.isa == Isa::Avx512 { 32 } else { 16 });
        let of_loop = |around: &crate::flow::Loop| {
            let phis = flow.blocks[around.header].phis().into_iter();
            let carried = phis.filter(|&phi| trial.shape(phi) == Shape::Varying).count();
            let is_innermost =
                flow.loops.iter().all(|other| other == around || !around.contains(other.header));
            let is_in_step = !around.blocks().any(|block| trial.is_erratic(block));
            let is_worthwhile = carried > 0 || trial.is_divergent(around.latch);
            (is_innermost && is_in_step && is_worthwhile).then(|| registers / 2 / carried.max(1))
        };
        let reads_own_row = |load: Value| {
            load.is(Opcode::LLVMLoad)
                && load.ty().member_count() > 4
                && trial.shape(load.operand(0)) == Shape::Varying
                && flow.loops_around(flow.block_of(load)).next().is_some()
        };
        if flow.instructions().any(reads_own_row) {
            // Every lane is a stream for the prefetchers to follow.
            return 1;
        }
        let usual = (LONG_CODE / vector_instructions(trial).max(1)).clamp(1, USUAL_PARTS);
        match flow.loops.iter().filter_map(of_loop).max() {
            Some(0 | 1) => 2,
            wanted => wanted.map_or(usual, |wanted| wanted.max(usual)),
        }
    }

    /// The size nearest to `wanted` whose gangs are all alike and all full.
    fn nearest_regular(&self, wanted: usize) -> Gang {
        let step = if self.coupling <= Coupling::Barriers { 1 } else { self.warp_parts() };
        let (block_parts, wanted) = (self.block_parts(), wanted.max(step).min(self.block_parts()));
        let mut sizes: Vec<usize> = (1..=(2 * wanted).max(8).min(block_parts))
            .filter(|&parts| parts == block_parts || parts.is_multiple_of(step))
            .collect();
        sizes.sort_by_key(|&parts| parts.abs_diff(wanted));
        let gangs: Vec<Gang> = sizes.into_iter().map(|parts| self.gang(parts)).collect();
        let has_pattern = |gang: &&Gang| gang.arrangement == Arrangement::Pattern;
        let regular = gangs.iter().filter(has_pattern).find(|gang| gang.occupied_lanes().is_some());
        let row_parts =
            self.target.block.map_or(2, |block| (block[0] as usize).div_ceil(self.width()));
        match regular.or(gangs.iter().find(has_pattern)) {
            Some(gang) => *gang,
            None if self.coupling == Coupling::Warp => gangs[0],
            None => self.gang(wanted.min(row_parts).next_multiple_of(step)),
        }
    }
}
