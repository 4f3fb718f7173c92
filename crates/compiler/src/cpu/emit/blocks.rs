//! The fast path's loop over a range of blocks, a row of the grid at a time.

use super::Emitter;
use super::mask::Mask;
use super::values::Held;
use crate::CompileError;
use crate::cpu::analysis::{Arrangement, Barriers};
use crate::llvm::{Type, Value};

/// How many threads along x run before the next row of their blocks does. Long enough for the
/// hardware's prefetchers, and short enough that the rows above are still in the cache.
const SWEEP_THREADS: i64 = 4096;

impl Emitter<'_> {
    pub fn block_coordinates(&self, mut number: Value) -> [Value; 3] {
        let builder = &self.builder;
        std::array::from_fn(|axis| {
            let extent = builder.resize(self.grid_dim(axis), number.ty());
            let coordinate = if axis == 2 { number } else { builder.urem(number, extent) };
            number = builder.udiv(number, extent);
            builder.resize(coordinate, Type::int(32))
        })
    }

    /// Runs `count` blocks, from the current one on.
    pub fn run_blocks(&mut self, count: Value, barriers: &Barriers) -> Result<(), CompileError> {
        let (before, header) = (self.builder.block(), self.builder.new_block());
        self.builder.jump(header);
        self.builder.go_to(header);
        let carried = |first: Value| self.builder.phi(first.ty(), &[(first, before)]);
        let (left, start) = (carried(count), self.place.block_id.map(carried));
        self.place.block_id = start;
        let least =
            |one: Value, other| self.builder.intrinsic("llvm.umin", &[one.ty()], &[one, other]);
        let to_row_end =
            self.builder.resize(self.builder.sub(self.grid_dim(0), start[0]), left.ty());
        let mut length = self.builder.resize(least(left, to_row_end), Type::int(32));

        if let Arrangement::Across(blocks) = self.gang.arrangement {
            length =
                least(length, Value::i32(SWEEP_THREADS / self.gang.lanes() as i64 * blocks as i64));
            self.sweep(length, blocks as i64)?;
        } else {
            let row = self.builder.open_loop(length);
            self.place.block_id[0] = self.builder.add(start[0], row.index);
            self.run_block(barriers)?;
            self.builder.close_loop(row);
        }

        let (builder, mut step) = (&self.builder, length);
        for (axis, id) in start.into_iter().enumerate() {
            let next = builder.add(id, step);
            let carry = builder.equal(next, self.grid_dim(axis));
            id.add_incoming(builder.select(carry, Value::i32(0), next), builder.block());
            step = builder.resize(carry, id.ty());
        }
        let (still_left, after) =
            (builder.sub(left, builder.resize(length, left.ty())), builder.new_block());
        left.add_incoming(still_left, builder.block());
        builder.branch(builder.is_nonzero(still_left), header, after);
        builder.go_to(after);
        Ok(())
    }

    /// Runs `length` neighbouring blocks with gangs that each take a row of `blocks` of them.
    fn sweep(&mut self, length: Value, blocks: i64) -> Result<(), CompileError> {
        let (first, step) = (self.place.block_id[0], Value::i32(blocks));
        let aligned = self.builder.and(first, Value::i32(-blocks));
        let span = self.builder.add(self.builder.sub(first, aligned), length);
        let rows = self.builder.open_loop(self.gang_count());
        let groups = self.builder.open_loop(self.builder.udiv(self.plus(span, blocks - 1), step));
        self.place.gang = rows.index;
        self.place.block_id[0] = self.builder.add(aligned, self.builder.mul(groups.index, step));
        self.place_frame(false);
        self.mask = Mask::full(self.gang);
        let mut is_full = Value::bool(true);
        if blocks > 1 {
            let (builder, from_first) =
                (&self.builder, self.builder.sub(self.place.block_id[0], first));
            let places = self.vectors(&Held::new(&self.gang.block_id(0), vec![from_first]));
            let is_inside = |place| builder.below(place, builder.splat(length, self.gang.width));
            self.mask = Mask::new(places.into_iter().map(is_inside).collect());
            is_full = builder.and(
                builder.below(from_first, length),
                builder.below(self.plus(from_first, blocks - 1), length),
            );
        }
        self.run_pass(0, &[], Some(is_full))?;
        self.builder.close_loop(groups);
        self.builder.close_loop(rows);
        Ok(())
    }
}
