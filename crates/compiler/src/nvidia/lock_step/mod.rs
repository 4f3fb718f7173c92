//! Gives a warp AMD's lock step wherever a program could tell.
//!
//! AMD's hardware rejoins a warp's lanes as early as it can, and programs rely on that: a shuffle
//! involves exactly the lanes that reached it, and volatile accesses stay in step. NVIDIA's lets
//! lanes drift until an instruction names the lanes to wait for. So this pass computes that mask.
//!
//! Requires: the optimiser has finished. The device library asks for masks through placeholders.
//! Ensures: no placeholder is left, and each volatile access and fence within a warp is preceded
//! by a warp barrier, unless the lane may hold a lock.

mod divergence;
mod locks;
mod masks;

use rosehip_object::nvidia::WARPS_MAY_BE_PARTIAL;

use self::masks::Masks;
use super::entry::is_entry;
use super::fences::has_scope;
use crate::flow::{Flow, NORMALISE};
use crate::llvm::{
    Builder, Function, LlvmError, Machine, Module, Opcode, Type, Value, address_space,
};
use crate::portable::uses::reachable_functions;

/// These are described in the device library's `ptx.h`.
pub const MEMBERS: &str = "__rosehip_warp_members";
pub const COMPANY: &str = "__rosehip_warp_company";
const LANES: &str = "__rosehip_warp_lanes";

pub const WARP_BARRIER: &str = "llvm.nvvm.bar.warp.sync";

/// Tells the optimiser that the placeholders neither read nor write the program's memory.
pub fn describe_placeholders(module: &Module) {
    for function in [MEMBERS, COMPANY].into_iter().filter_map(|name| module.function(name)) {
        function.set_touches_only_hidden_state();
        function.add_attributes(&["convergent", "nocallback", "nounwind", "willreturn"]);
    }
}

/// What an instruction wants of the other lanes.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// Their exact mask.
    Members,
    /// Their mask, where waiting for them is safe.
    Company,
    /// That they have caught up, where waiting for them is safe.
    Step,
}

fn own_need(instruction: Value) -> Option<Need> {
    if let Some(pointer) = instruction.accessed_pointer() {
        let is_private = pointer.ty().address_space() == Some(address_space::PRIVATE);
        return (instruction.is_volatile() && !is_private).then_some(Need::Step);
    }
    if instruction.is(Opcode::LLVMFence) {
        let is_near = ["wavefront", "workgroup"].iter().any(|scope| has_scope(instruction, scope));
        return is_near.then_some(Need::Step);
    }
    match &*instruction.callee_name()? {
        MEMBERS => Some(Need::Members),
        COMPANY => Some(Need::Company),
        _ => None,
    }
}

pub fn run(module: &Module, machine: &Machine) -> Result<(), LlvmError> {
    let has_own_need =
        |function: &Function| function.instructions().into_iter().any(|it| own_need(it).is_some());
    let mut needy = module.definitions();
    needy.retain(|&function| reachable_functions(&[function]).iter().any(has_own_need));
    // A function takes the lanes that enter it together for its members.
    let need = |instruction: Value| {
        let calls_needy = instruction.callee().is_some_and(|callee| needy.contains(&callee));
        own_need(instruction).or(calls_needy.then_some(Need::Step))
    };
    for &function in &needy {
        function.run_passes(NORMALISE, machine)?;
        if !supply(function, need, false) {
            structure(function, machine)?;
            supply(function, need, true);
        }
        function.run_passes("instsimplify,adce,simplifycfg", machine)?;
    }
    for call in module.calls_to(LANES) {
        let function = call.block().function();
        call.replace_with(if is_entry(function) {
            existing_lanes(function)
        } else {
            Value::i32(-1)
        });
    }
    Ok(())
}

/// Takes a ballot, unless the device edits the PTX to say that every warp is whole.
fn existing_lanes(entry: Function) -> Value {
    let (builder, all) = (Builder::at_start(entry.entry()), Value::i32(-1));
    let text = format!("mov.b32 $0, {WARPS_MAY_BE_PARTIAL}");
    let may_be_partial = builder.is_nonzero(builder.assembly(&text, "=r", Type::int(32), &[]));
    builder.select(may_be_partial, masks::ballot(&builder, all, Value::bool(true)), all)
}

/// Meets every need in `function`. Unless `is_last_try`, gives up on control flow in which some
/// mask cannot be computed, with nothing changed that matters.
fn supply(function: Function, need: impl Fn(Value) -> Option<Need>, is_last_try: bool) -> bool {
    let flow = Flow::of(function);
    let may_hold_lock = locks::instructions_that_may_hold_one(&flow);
    let mut masks = Masks::new(function, &flow);
    let needs: Vec<(Value, Need, bool)> = flow
        .instructions()
        .filter_map(|it| need(it).map(|need| (it, need)))
        .map(|(it, need)| (it, need, need == Need::Members || !may_hold_lock.contains(&it)))
        .collect();
    let waiting = needs.iter().filter(|&&(_, _, waits)| waits);
    if !is_last_try && !masks.are_exact(waiting.map(|&(it, ..)| flow.block_of(it))) {
        return false;
    }
    for (instruction, need, waits) in needs {
        let mask = waits.then(|| masks.of(flow.block_of(instruction)));
        let builder = Builder::before(instruction);
        if need != Need::Step {
            instruction.replace_uses(mask.unwrap_or_else(|| masks::present_lanes(&builder)));
        } else if let Some(mask) = mask {
            builder.call_named(WARP_BARRIER, Type::void(), &[mask]);
        }
    }
    for instruction in function.instructions() {
        let is_warp_fence =
            instruction.is(Opcode::LLVMFence) && has_scope(instruction, "wavefront");
        if matches!(own_need(instruction), Some(Need::Members | Need::Company)) {
            instruction.replace_with(Value::i32(0));
        } else if is_warp_fence && !may_hold_lock.contains(&instruction) {
            instruction.erase();
        }
    }
    true
}

/// Reduces control flow to nested `if`s and loops with one exit, as AMD's own compiler does.
fn structure(function: Function, machine: &Machine) -> Result<(), LlvmError> {
    // The structuriser leaves alone a function with several ends.
    for end in function.instructions().into_iter().filter(|it| it.is(Opcode::LLVMUnreachable)) {
        let result = function.value_type().result();
        Builder::before(end).ret((!result.is_void()).then(|| result.poison()));
        end.erase();
    }
    function
        .run_passes(&format!("{NORMALISE},unify-loop-exits,structurizecfg,{NORMALISE}"), machine)
}
