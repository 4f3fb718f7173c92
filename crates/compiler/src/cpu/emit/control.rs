//! One pass of a gang through a function, or through the region between two barriers.
//!
//! A pass with bounds checks is written twice. The coherent version takes it that the lanes agree
//! on each of them, and so needs no masks. Where they turn out not to, it hands over to the masked
//! version, at the same branch.

use std::collections::HashMap;

use super::Emitter;
use super::mask::{Mask, MaskVariable};
use super::values::Held;
use crate::CompileError;
use crate::cpu::analysis::{Schedule, Shape, Test};
use crate::cpu::explain::Slowness;
use crate::llvm::{Block, Opcode, Value};

/// The most instructions, counted once for each part, that are worth writing twice.
const DUPLICATION_BUDGET: usize = 6000;

/// One copy of a pass's blocks.
struct Version {
    schedule: Schedule,
    /// The lanes that started the pass.
    all_lanes: Mask,
    /// The branches that this version expects no disagreement on.
    speculated: HashMap<usize, Test>,
    /// Where each block starts when it is known to have lanes, and where it starts when not.
    heads: HashMap<usize, (Block, Block)>,
    pending: HashMap<usize, MaskVariable>,
    done: Block,
}

impl Version {
    fn entrance(&self, block: usize, has_lanes: bool) -> Block {
        match self.heads.get(&block) {
            None => self.done,
            Some(&(head, _)) if has_lanes || self.schedule.has_all_lanes(block) => head,
            Some(&(_, check)) => check,
        }
    }
}

impl Emitter<'_> {
    /// Runs the lanes of the current mask from `start` until each has returned or come to one of
    /// `cuts`. `is_full` says whether the mask has every lane, if the caller can tell cheaply.
    pub fn run_pass(
        &mut self,
        start: usize,
        cuts: &[usize],
        is_full: Option<Value>,
    ) -> Result<(), CompileError> {
        let (shapes, lanes) = (self.shapes, self.mask.clone());
        let flow = &shapes.flow;
        let done = self.builder.new_block();
        let masked_from = |starts: &[usize]| {
            Schedule::new(flow, starts, cuts, |block| shapes.is_divergent(block))
        };
        let whole = masked_from(&[start]);
        for block in whole.blocks() {
            flow.blocks[block].phis().into_iter().for_each(|phi| self.forget(&self.inbox(phi)));
        }
        let size: usize = whole.blocks().map(|block| flow.blocks[block].instructions().len()).sum();
        let may_duplicate =
            size * self.gang.parts <= DUPLICATION_BUDGET && self.routine.function.is_kernel();
        let (schedule, speculated) = self.speculate(&whole, start, cuts);
        if !may_duplicate || (lanes.is_known() && speculated.is_empty()) {
            let only = self.version(whole, lanes, HashMap::new(), done);
            self.builder.jump(only.entrance(start, true));
            self.write_version(&only, &only)?;
        } else {
            let mut handovers: Vec<usize> = speculated.keys().copied().collect();
            handovers.extend((!lanes.is_known()).then_some(start));
            let full = if lanes.is_known() { lanes.clone() } else { Mask::full(self.gang) };
            let masked = self.version(masked_from(&handovers), lanes.clone(), HashMap::new(), done);
            let coherent = self.version(schedule, full, speculated, done);
            if lanes.is_known() {
                self.builder.jump(coherent.entrance(start, true));
            } else {
                let is_full = is_full.unwrap_or_else(|| self.all(&lanes.parts));
                self.builder.branch_likely(
                    is_full,
                    coherent.entrance(start, true),
                    masked.entrance(start, true),
                );
            }
            self.write_version(&coherent, &masked)?;
            self.is_rare.set(true);
            self.write_version(&masked, &masked)?;
            self.is_rare.set(false);
        }
        self.builder.go_to(done);
        self.locals.clear();
        Ok(())
    }

    /// The coherent schedule, and the branches that it bets on: those that every lane comes to.
    fn speculate(
        &self,
        whole: &Schedule,
        start: usize,
        cuts: &[usize],
    ) -> (Schedule, HashMap<usize, Test>) {
        let (shapes, flow) = (self.shapes, &self.shapes.flow);
        let test = |block: usize| {
            Some((block, Test::of(flow.blocks[block].terminator().condition()?, shapes)?))
        };
        let mut speculated: HashMap<usize, Test> = whole.blocks().filter_map(test).collect();
        loop {
            let is_divergent =
                |block| shapes.is_divergent(block) && !speculated.contains_key(&block);
            let schedule = Schedule::new(flow, &[start], cuts, is_divergent);
            let count = speculated.len();
            speculated.retain(|&block, _| schedule.has_all_lanes(block));
            if speculated.len() == count {
                return (schedule, speculated);
            }
        }
    }

    /// Makes a version's empty blocks, and sets its masks up for a pass that is about to begin.
    fn version(
        &self,
        schedule: Schedule,
        all_lanes: Mask,
        speculated: HashMap<usize, Test>,
        done: Block,
    ) -> Version {
        let (mut heads, mut pending) = (HashMap::new(), HashMap::new());
        for block in schedule.blocks() {
            let head = self.builder.new_block();
            heads.insert(block, (head, head));
            if !schedule.has_all_lanes(block) {
                heads.insert(block, (head, self.builder.new_block()));
                let variable = self.new_mask_variable();
                self.clear_mask(&variable);
                pending.insert(block, variable);
            }
        }
        Version { schedule, all_lanes, speculated, heads, pending, done }
    }

    fn write_version(&mut self, version: &Version, masked: &Version) -> Result<(), CompileError> {
        let flow = self.shapes.flow.clone();
        let mut constant_masks: HashMap<usize, Mask> = HashMap::new();
        for block in version.schedule.blocks() {
            let (head, check) = version.heads[&block];
            let phis = flow.blocks[block].phis();
            self.locals.clear();
            self.mask = version.all_lanes.clone();
            if let Some(pending) = version.pending.get(&block) {
                self.builder.go_to(check);
                let skip = self.builder.new_block();
                self.builder.branch(self.any(&self.read_mask(pending).parts), head, skip);
                self.builder.go_to(skip);
                self.clear_mask(pending);
                phis.iter().for_each(|&phi| self.forget(&self.inbox(phi)));
                let next =
                    version.schedule.next(block, &[]).expect("the other lanes wait somewhere");
                self.builder.jump(version.entrance(next, false));
                self.builder.go_to(head);
                self.mask =
                    constant_masks.remove(&block).unwrap_or_else(|| self.read_mask(pending));
                self.clear_mask(pending);
            }
            self.builder.go_to(head);
            for &phi in &phis {
                let inbox = self.inbox(phi);
                self.define(phi, self.read(&inbox));
                self.forget(&inbox);
            }
            let instructions = flow.blocks[block].instructions();
            for &instruction in &instructions[phis.len()..instructions.len() - 1] {
                self.instruction(instruction)?;
            }
            self.current = flow.blocks[block].terminator();
            self.builder.locate_at(self.current);
            if let Some(test) = version.speculated.get(&block) {
                self.bet_on_agreement(block, test, version);
                let was_rare = self.is_rare.replace(true);
                self.leave(block, masked);
                self.is_rare.set(was_rare);
                continue;
            }
            for (target, mask) in self.leave(block, version) {
                if mask.is_known()
                    && flow.predecessors.get(target).is_some_and(|all| all.len() == 1)
                {
                    constant_masks.insert(target, mask);
                }
            }
        }
        Ok(())
    }

    /// Takes the branch that ends `block` if the lanes agree, and goes on building for when not.
    fn bet_on_agreement(&self, block: usize, test: &Test, version: &Version) {
        let agreement = self.agreement(test);
        for (edge, is_agreed) in [agreement.all, agreement.none].into_iter().enumerate() {
            let (agreed, otherwise) = (self.builder.new_block(), self.builder.new_block());
            let is_agreed = self.builder.freeze(is_agreed);
            match edge {
                0 => _ = self.builder.branch(is_agreed, agreed, otherwise),
                _ => self.builder.branch_likely(is_agreed, agreed, otherwise),
            }
            self.builder.go_to(agreed);
            self.take_edge(block, edge, version);
            self.builder.go_to(otherwise);
        }
    }

    /// Ends `block`. Gives the lanes that go to each target.
    fn leave(&self, block: usize, version: &Version) -> Vec<(usize, Mask)> {
        let (builder, targets) = (&self.builder, version.schedule.targets(block));
        let terminator = self.shapes.flow.blocks[block].terminator();
        match terminator.condition().map(|condition| self.get_one(condition)) {
            None if terminator.is(Opcode::LLVMUnreachable) => builder.unreachable(),
            None => self.take_edge(block, 0, version),
            Some(condition) if !self.shapes.is_divergent(block) => {
                let edges = [builder.new_block(), builder.new_block()];
                builder.branch(builder.freeze(self.lane(&condition, 0)), edges[0], edges[1]);
                for (edge, start) in edges.into_iter().enumerate() {
                    builder.go_to(start);
                    self.take_edge(block, edge, version);
                }
            }
            Some(condition) => {
                if targets.iter().any(|&target| target <= block) {
                    self.remark(Slowness::DivergentLoop);
                }
                let freeze =
                    |part: Value| if part.is_constant() { part } else { builder.freeze(part) };
                let holds: Vec<Value> = self.vectors(&condition).into_iter().map(freeze).collect();
                let fails: Vec<Value> = holds.iter().map(|&part| builder.not(part)).collect();
                let masks = [self.narrowed(&holds), self.narrowed(&fails)];
                masks
                    .iter()
                    .enumerate()
                    .for_each(|(edge, mask)| self.send(block, edge, mask, version));
                let next = version.schedule.next(block, targets).expect("a branch has targets");
                builder.jump(version.entrance(next, false));
                return targets.iter().copied().zip(masks).collect();
            }
        }
        targets.iter().map(|&target| (target, self.mask.clone())).collect()
    }

    /// Sends every lane of the current mask along one edge.
    fn take_edge(&self, block: usize, edge: usize, version: &Version) {
        let target = version.schedule.targets(block)[edge];
        self.send(block, edge, &self.mask, version);
        let next = version.schedule.next(block, &[target]).expect("there is a target");
        self.builder.jump(version.entrance(next, next == target));
    }

    fn send(&self, block: usize, edge: usize, lanes: &Mask, version: &Version) {
        let flow = &self.shapes.flow;
        let targets = version.schedule.targets(block);
        let target = targets[edge];
        if target == version.schedule.end() {
            return match flow.successors[block].first() {
                Some(&cut) => self.arrive_at(cut),
                None => self.keep_result(flow.blocks[block].terminator()),
            };
        }
        let mixes = version.schedule.mixes(block, target) || targets[..edge].contains(&target);
        if let Some(pending) = version.pending.get(&target) {
            self.write_mask(pending, lanes, mixes);
        }
        for phi in flow.blocks[target].phis() {
            let mut incoming = phi.incoming().into_iter();
            let (value, _) = incoming
                .find(|(_, from)| *from == flow.blocks[block])
                .expect("each edge has a value");
            if value.is_undefined() {
                continue;
            }
            let (inbox, mut leaves) = (self.inbox(phi), self.get(value));
            if mixes && self.shapes.shape(phi) == Shape::Varying {
                for (leaf, earlier) in leaves.iter_mut().zip(self.read(&inbox)) {
                    let blend = |part| {
                        self.blend(
                            lanes.parts[part],
                            self.vector(leaf, part),
                            earlier.pieces()[part],
                        )
                    };
                    *leaf = Held::Vectors((0..self.gang.parts).map(blend).collect());
                }
            }
            self.write(&inbox, &leaves);
        }
    }
}
