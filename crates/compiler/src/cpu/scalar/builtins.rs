//! Replaces amdgcn's intrinsics and the headers' hooks with the CPU's builtins.
//!
//! Ensures: a known block shape is constant, and indices carry their ranges. The ranges are what
//! shows that `blockIdx.x * blockDim.x + threadIdx.x` cannot overflow.

use crate::CompileError;
use crate::cpu::builtin::Builtin;
use crate::llvm::{Builder, Module, Opcode, Type, Value};
use crate::pack::printf::PRINT;

const MAX_BLOCK_THREADS: i64 = 1024;

pub fn run(module: &Module, block: Option<[u32; 3]>, warp_size: u32) -> Result<(), CompileError> {
    for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let name = function.name();
        for call in function.calls() {
            let site = Site { builder: Builder::before(call), call, block, warp_size };
            match site.replacement(&name) {
                Some(replacement) => call.replace_with(replacement),
                None if name.starts_with("llvm.") && !name.starts_with("llvm.amdgcn.") => {}
                None => {
                    return Err(CompileError::unsupported(format!("a call of {name}"), Some(call)));
                }
            }
        }
    }
    Ok(())
}

struct Site {
    builder: Builder,
    call: Value,
    block: Option<[u32; 3]>,
    warp_size: u32,
}

impl Site {
    fn replacement(&self, name: &str) -> Option<Value> {
        let Self { builder, call, .. } = self;
        let forward = |builtin: Builtin| builtin.call(builder, &call.arguments());
        let axis_of =
            |prefix| ["x", "y", "z"].iter().position(|it| name.strip_prefix(prefix) == Some(it));
        if let Some(axis) = axis_of("llvm.amdgcn.workitem.id.") {
            let extent = self.extent(axis).unwrap_or(MAX_BLOCK_THREADS);
            return Some(self.ranged(Builtin::ThreadId, axis, 0..extent));
        }
        if let Some(axis) = axis_of("llvm.amdgcn.workgroup.id.") {
            return Some(self.ranged(Builtin::BlockId, axis, 0..self.most_blocks(axis)));
        }
        let axis = || call.operand(0).as_int().map(|axis| axis as usize).filter(|&axis| axis < 3);
        Some(match name {
            "__rosehip_block_dim" => match self.extent(axis()?) {
                Some(extent) => Value::i32(extent),
                None => self.ranged(Builtin::BlockDim, axis()?, 1..MAX_BLOCK_THREADS + 1),
            },
            "__rosehip_grid_dim" => {
                self.ranged(Builtin::GridDim, axis()?, 1..self.most_blocks(axis()?) + 1)
            }
            "__rosehip_lane_id" => {
                builder.urem(forward(Builtin::ThreadRank), Value::i32(self.warp_size.into()))
            }
            "__rosehip_dynamic_shared_bytes" => forward(Builtin::DynamicSharedBytes),
            "__rosehip_cooperative_state" => forward(Builtin::CooperativeState),
            "__rosehip_barrier_count" => forward(Builtin::Barrier),
            "__rosehip_assert_failed" => forward(Builtin::AssertFailed),
            PRINT => forward(Builtin::Print),
            "__ockl_dm_alloc" => {
                let memory = forward(Builtin::Allocate);
                let opcode =
                    if call.ty().is_int() { Opcode::LLVMPtrToInt } else { Opcode::LLVMBitCast };
                builder.cast(opcode, memory, call.ty())
            }
            "__ockl_dm_dealloc" => forward(Builtin::Free),
            "llvm.trap" | "llvm.debugtrap" => forward(Builtin::Trap),
            "llvm.readcyclecounter" | "llvm.readsteadycounter" => forward(Builtin::Clock),
            "llvm.amdgcn.s.barrier" => Builtin::Barrier.call(builder, &[Value::bool(false)]),
            "llvm.amdgcn.wave.barrier" => forward(Builtin::WarpSync),
            "llvm.amdgcn.s.sleep" => Builtin::Pause.call(builder, &[]),
            "llvm.amdgcn.ds.bpermute" => forward(Builtin::Shuffle),
            "llvm.amdgcn.is.shared" => forward(Builtin::IsShared),
            "llvm.amdgcn.is.private" => forward(Builtin::IsPrivate),
            _ if name.starts_with("llvm.amdgcn.ballot.") => {
                builder.resize(forward(Builtin::Ballot), call.ty())
            }
            _ if name.starts_with("llvm.amdgcn.readfirstlane.") && call.ty() == Type::int(32) => {
                let active = Builtin::Ballot.call(builder, &[Value::bool(true)]);
                let first =
                    builder.intrinsic("llvm.cttz", &[active.ty()], &[active, Value::bool(false)]);
                let index = builder.shl(builder.resize(first, call.ty()), Value::i32(2));
                Builtin::Shuffle.call(builder, &[index, call.operand(0)])
            }
            _ => return None,
        })
    }

    fn extent(&self, axis: usize) -> Option<i64> {
        self.block.map(|block| block[axis].into())
    }

    fn most_blocks(&self, axis: usize) -> i64 {
        self.extent(axis).map_or(u32::MAX.into(), |extent| i64::from(i32::MAX) / extent)
    }

    fn ranged(&self, builtin: Builtin, axis: usize, range: std::ops::Range<i64>) -> Value {
        if range.end - range.start == 1 {
            return Value::i32(range.start);
        }
        let call = builtin.call(&self.builder, &[Value::i32(axis as i64)]);
        call.set_metadata("range", None, &[Value::i32(range.start), Value::i32(range.end)]);
        call
    }
}
