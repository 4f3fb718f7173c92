//! The builtins: a thread's position, the launch's facts, and calls to the device's services.

use std::mem::offset_of;

use rosehip_object::cpu::{Launch, Services};

use super::Emitter;
use super::arithmetic::Scope;
use super::mask::Mask;
use super::values::{Held, lower_leaves};
use crate::cpu::analysis::{Arrangement, Path, Shape};
use crate::cpu::builtin::{Builtin, constant_argument};
use crate::cpu::explain::Slowness;
use crate::llvm::{Opcode, Type, Value};

impl Emitter<'_> {
    pub fn launch_field(&self, ty: Type, offset: usize) -> Value {
        self.builder.load_invariant(ty, self.builder.offset(self.place.launch, offset as i64))
    }

    pub fn grid_dim(&self, axis: usize) -> Value {
        self.launch_field(Type::int(32), offset_of!(Launch, grid) + 4 * axis)
    }

    pub fn block_dim(&self, axis: usize) -> Value {
        match self.gang.block {
            Some(block) => Value::i32(block[axis].into()),
            None => self.launch_field(Type::int(32), offset_of!(Launch, block) + 4 * axis),
        }
    }

    fn gang_lanes(&self) -> Value {
        Value::i32(self.gang.lanes() as i64)
    }

    /// A block is made of runs, which gangs do not span: its rows, or just itself. Gives the
    /// threads in a run and the number of runs.
    fn thread_runs(&self) -> (Value, Value) {
        let rows = self.builder.mul(self.block_dim(1), self.block_dim(2));
        match self.gang.arrangement {
            Arrangement::Rows | Arrangement::Across(_) => (self.block_dim(0), rows),
            _ => (self.builder.mul(self.block_dim(0), rows), Value::i32(1)),
        }
    }

    fn gangs_in_run(&self) -> Value {
        self.builder
            .udiv(self.plus(self.thread_runs().0, self.gang.lanes() as i64 - 1), self.gang_lanes())
    }

    pub fn gang_count(&self) -> Value {
        self.builder.mul(self.gangs_in_run(), self.thread_runs().1)
    }

    /// Each lane's place in its run.
    fn rank_in_run(&self) -> Held {
        let gang = match self.gang.arrangement {
            Arrangement::Rows => self.builder.urem(self.place.gang, self.gangs_in_run()),
            _ => self.place.gang,
        };
        Held::new(&self.gang.thread_rank(), vec![self.builder.mul(gang, self.gang_lanes())])
    }

    /// The lanes of this gang that hold a thread.
    pub fn occupied(&self) -> Mask {
        if let Some(count) = self.gang.occupied_lanes() {
            return Mask::constant(self.gang, |lane| lane < count);
        }
        let threads = self.builder.splat(self.thread_runs().0, self.gang.width);
        Mask::new(
            self.vectors(&self.rank_in_run())
                .into_iter()
                .map(|rank| self.builder.below(rank, threads))
                .collect(),
        )
    }

    fn thread_id(&self, axis: usize) -> Vec<Value> {
        let builder = &self.builder;
        // `number` counts along the axes from `first` on.
        let coordinate = |number: Value, first: usize| {
            let extent = |axis| match number.ty().is_vector() {
                true => builder.splat(self.block_dim(axis), self.gang.width),
                false => self.block_dim(axis),
            };
            let scope = if number.ty().is_vector() { Scope::Part(0) } else { Scope::Class };
            let divide = |opcode, left, right| self.divide(opcode, left, right, scope);
            let stepped = (first..axis)
                .fold(number, |number, axis| divide(Opcode::LLVMUDiv, number, extent(axis)));
            divide(Opcode::LLVMURem, stepped, extent(axis))
        };
        let rank = self.rank_in_run();
        match self.gang.arrangement {
            Arrangement::Pattern => vec![coordinate(rank.pieces()[0], 0)],
            Arrangement::Rows if axis == 0 => rank.pieces().to_vec(),
            Arrangement::Across(_) if axis == 0 => vec![Value::i32(0)],
            Arrangement::Rows | Arrangement::Across(_) => {
                vec![coordinate(builder.udiv(self.place.gang, self.gangs_in_run()), 1)]
            }
            Arrangement::Scattered => {
                self.vectors(&rank).into_iter().map(|rank| coordinate(rank, 0)).collect()
            }
        }
    }

    fn service(&self, offset: usize, result: Type, arguments: &[Value]) -> Value {
        let services = self.launch_field(Type::pointer(), offset_of!(Launch, services));
        let function = self
            .builder
            .load_invariant(Type::pointer(), self.builder.offset(services, offset as i64));
        let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        self.builder.call_pointer(Type::function(result, &parameters), function, arguments)
    }

    /// `value` makes one lane's result from that lane's arguments.
    fn for_each_thread(&self, call: Value, value: impl FnOnce(&[Value]) -> Value) -> Vec<Held> {
        let arguments: Vec<Held> =
            call.arguments().into_iter().map(|argument| self.get_one(argument)).collect();
        let results = lower_leaves(call.ty());
        self.remark(Slowness::ScalarCall);
        self.each_lane(&arguments, &results, |values| vec![value(values); results.len()])
    }

    pub fn builtin(&self, builtin: Builtin, call: Value) -> Vec<Held> {
        let builder = &self.builder;
        let number = |index| constant_argument(call, index);
        let serve =
            |offset| self.for_each_thread(call, |values| self.service(offset, call.ty(), values));
        let strayed = || self.register("strayed", Type::int(1));
        let pieces = match builtin {
            Builtin::ThreadId => self.thread_id(number(0) as usize),
            Builtin::ThreadRank => self.rank_in_run().pieces().to_vec(),
            Builtin::BlockId => vec![self.place.block_id[number(0) as usize]],
            Builtin::BlockDim => vec![self.block_dim(number(0) as usize)],
            Builtin::GridDim => vec![self.grid_dim(number(0) as usize)],
            Builtin::GangLanes => vec![Value::i32(0)],
            Builtin::DynamicSharedBytes => vec![self.dynamic_shared_bytes()],
            Builtin::CooperativeState => {
                vec![self.launch_field(call.ty(), offset_of!(Launch, cooperative_state))]
            }
            Builtin::Variable => {
                let table = self.launch_field(Type::pointer(), offset_of!(Launch, variables));
                vec![builder.load_invariant(Type::pointer(), builder.offset(table, 8 * number(0)))]
            }
            Builtin::Private => vec![self.plus(self.frame, number(0) * self.gang.lanes() as i64)],
            Builtin::IsShared => {
                return self.for_each_thread(call, |values| self.is_shared(values[0]));
            }
            Builtin::IsPrivate => {
                return self.for_each_thread(call, |values| self.is_private(values[0]));
            }
            Builtin::Barrier => vec![self.barrier(call)],
            Builtin::Ballot => return vec![self.ballot(call)],
            Builtin::Shuffle => return vec![self.shuffle(call)],
            Builtin::Clock => vec![builder.intrinsic("llvm.readcyclecounter", &[], &[])],
            Builtin::Strayed => vec![builder.load(Type::int(1), strayed())],
            Builtin::SetStrayed => {
                vec![builder.store(self.lane(&self.get_one(call.operand(0)), 0), strayed())]
            }
            Builtin::WarpSync => Vec::new(),
            Builtin::Pause => vec![self.service(offset_of!(Services, pause), Type::void(), &[])],
            Builtin::Trap => vec![self.service(offset_of!(Services, trap), Type::void(), &[])],
            Builtin::Allocate => return serve(offset_of!(Services, allocate)),
            Builtin::Free => return serve(offset_of!(Services, free)),
            Builtin::Print => return serve(offset_of!(Services, print)),
            Builtin::AssertFailed => return serve(offset_of!(Services, assert_failed)),
        };
        let shape = if call.ty().is_void() { Shape::uniform() } else { self.shapes.shape(call) };
        vec![Held::new(&shape, pieces)]
    }

    /// The active lanes that vote true at `barrier`.
    pub fn votes(&self, barrier: Value) -> Value {
        match barrier.is_used() {
            true => self.count(&self.narrowed(&self.vectors(&self.get_one(barrier.operand(0))))),
            false => Value::i32(0),
        }
    }

    fn barrier(&self, call: Value) -> Value {
        match &self.unit.plan.path {
            Path::General(_) => {
                self.service(offset_of!(Services, barrier), call.ty(), &[self.votes(call)])
            }
            Path::Fast(barriers) if barriers.cuts.is_empty() => self.votes(call),
            Path::Fast(_) => self.votes_at_last_cut(),
        }
    }

    fn dynamic_shared_bytes(&self) -> Value {
        self.launch_field(Type::int(32), offset_of!(Launch, dynamic_shared_bytes))
    }

    fn is_shared(&self, address: Value) -> Value {
        let bytes =
            self.plus(self.dynamic_shared_bytes(), self.unit.plan.map.static_shared_bytes as i64);
        self.builder
            .below(self.distance(address, self.shared), self.builder.resize(bytes, Type::int(64)))
    }

    fn is_private(&self, address: Value) -> Value {
        let (start, end) = match self.unit.plan.path {
            Path::Fast(_) => (self.place.memory, self.shared),
            Path::General(_) => (
                self.builder.intrinsic("llvm.stacksave", &[Type::pointer()], &[]),
                self.place.private_anchor,
            ),
        };
        self.builder.below(self.distance(address, start), self.distance(end, start))
    }
}
