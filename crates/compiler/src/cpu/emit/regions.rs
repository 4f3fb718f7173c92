//! Runs a whole block on the fast path: each region between barriers is a loop over the gangs.
//!
//! A gang that comes to a barrier saves what it will need in the block's memory and notes which
//! barrier that was. When every gang has had its turn, the region after that barrier begins.

use std::collections::HashMap;

use super::Emitter;
use super::block_memory::Purpose;
use super::mask::Mask;
use super::values::{Held, lower_leaves};
use crate::CompileError;
use crate::cpu::analysis::{Barriers, Path, Schedule, inputs};
use crate::llvm::{Block, Type, Value};

/// The value of the `next_cut` register when no thread has come to a barrier.
const FINISHED: i64 = 0;

impl Emitter<'_> {
    pub fn run_block(&mut self, barriers: &Barriers) -> Result<(), CompileError> {
        let Barriers { cuts, may_lose_threads } = barriers;
        let starts: HashMap<usize, Block> =
            [0].iter().chain(cuts).map(|&start| (start, self.builder.new_block())).collect();
        let finished = self.builder.new_block();
        self.builder.jump(starts[&0]);
        for &start in [0].iter().chain(cuts) {
            self.builder.go_to(starts[&start]);
            let (next_cut, votes) = (self.next_cut(), self.register("votes", Type::int(32)));
            self.builder.store(self.builder.load(Type::int(32), votes), self.last_votes());
            self.builder.store(Value::i32(0), votes);
            self.builder.store(Value::i32(FINISHED), next_cut);

            let gangs = self.builder.open_loop(self.gang_count());
            self.place.gang =
                if self.gang.most_in_block() == 1 { Value::i32(0) } else { gangs.index };
            self.place_frame(!cuts.is_empty());
            self.mask = self.occupied();
            let next_gang = self.builder.new_block();
            if *may_lose_threads && !cuts.is_empty() {
                self.take_survivors(start, next_gang);
            }
            if start != 0 {
                self.restore(start)?;
            }
            self.run_pass(start, cuts, None)?;
            self.builder.jump(next_gang);
            self.builder.go_to(next_gang);
            self.builder.close_loop(gangs);

            let (flow, region) =
                (&self.shapes.flow, Schedule::new(&self.shapes.flow, &[start], cuts, |_| false));
            let is_next = |&&cut: &&usize| region.reaches(flow.predecessors[cut][0]);
            let cases: Vec<(i64, Block)> =
                cuts.iter().filter(is_next).map(|&cut| (cut as i64, starts[&cut])).collect();
            self.builder.switch(self.builder.load(Type::int(32), next_cut), finished, &cases);
        }
        self.builder.go_to(finished);
        Ok(())
    }

    fn next_cut(&self) -> Value {
        self.register("next_cut", Type::int(32))
    }

    fn last_votes(&self) -> Value {
        self.register("last_votes", Type::int(32))
    }

    pub fn votes_at_last_cut(&self) -> Value {
        self.builder.load(Type::int(32), self.last_votes())
    }

    /// The offset of this gang's `bytes` for `purpose`.
    pub fn gang_memory(&self, purpose: Purpose, bytes: u64) -> Value {
        let start = self.unit.memory.reserve(purpose, bytes * self.gang.most_in_block() as u64);
        self.plus(self.builder.mul(self.place.gang, Value::i32(bytes as i64)), start as i64)
    }

    /// Where this gang keeps `count` values of type `ty`.
    fn saved_places(&self, purpose: Purpose, ty: Type, count: usize) -> Vec<Value> {
        let size = self.unit.plan.map.layout.size(ty).next_power_of_two();
        let start = self
            .builder
            .add_bytes(self.place.memory, self.gang_memory(purpose, size * count as u64));
        (0..count).map(|index| self.plus(start, (size * index as u64) as i64)).collect()
    }

    fn save_pieces(&self, purpose: Purpose, pieces: &[Value]) {
        for (&piece, place) in
            pieces.iter().zip(self.saved_places(purpose, pieces[0].ty(), pieces.len()))
        {
            self.builder.store_aligned(piece, place, 1);
        }
    }

    fn load_pieces(&self, purpose: Purpose, types: &[Type]) -> Vec<Value> {
        let places = self.saved_places(purpose, types[0], types.len());
        places.into_iter().map(|place| self.builder.load_aligned(types[0], place, 1)).collect()
    }

    /// Narrows the mask to the lanes that have not finished, or goes to `none` if all have.
    fn take_survivors(&mut self, start: usize, none: Block) {
        let nobody = Mask::constant(self.gang, |_| false).parts;
        if start != 0 {
            self.mask = Mask::new(
                self.load_pieces(Purpose::Survivors, &vec![nobody[0].ty(); nobody.len()]),
            );
            let some = self.builder.new_block();
            self.builder.branch(self.any(&self.mask.parts), some, none);
            self.builder.go_to(some);
        }
        self.save_pieces(Purpose::Survivors, &nobody);
    }

    /// The lanes of the current mask have come to the barrier that starts block `cut`.
    pub fn arrive_at(&self, cut: usize) {
        let builder = &self.builder;
        for value in self.liveness.saved_at(cut) {
            for (index, leaf) in self.get(value).iter().enumerate() {
                self.save_pieces(Purpose::Saved(value, index), leaf.pieces());
            }
        }
        if matches!(&self.unit.plan.path, Path::Fast(barriers) if barriers.may_lose_threads) {
            self.save_pieces(Purpose::Survivors, &self.mask.parts);
        }
        let (votes, barrier) =
            (self.register("votes", Type::int(32)), self.shapes.flow.blocks[cut].instructions()[0]);
        builder.store(builder.add(builder.load(Type::int(32), votes), self.votes(barrier)), votes);
        builder.store(Value::i32(cut as i64), self.next_cut());
    }

    fn restore(&mut self, cut: usize) -> Result<(), CompileError> {
        for value in self.liveness.saved_at(cut) {
            let shape = self.shapes.shape(value);
            let load = |(index, leaf)| {
                Held::new(
                    &shape,
                    self.load_pieces(Purpose::Saved(value, index), &self.piece_types(leaf, &shape)),
                )
            };
            let leaves: Vec<Held> =
                lower_leaves(value.ty()).into_iter().enumerate().map(load).collect();
            self.write(&self.variable(value), &leaves);
        }
        self.locals.clear();
        for value in self.liveness.repeated_at(cut).collect::<Vec<_>>() {
            self.repeat(value)?;
        }
        Ok(())
    }

    fn repeat(&mut self, value: Value) -> Result<(), CompileError> {
        if !value.is_instruction() || self.locals.contains_key(&value) {
            return Ok(());
        }
        inputs(value).into_iter().try_for_each(|input| self.repeat(input))?;
        self.instruction(value)
    }
}
