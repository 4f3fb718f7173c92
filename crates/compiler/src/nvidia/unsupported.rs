//! Refuses what an NVIDIA GPU cannot do as AMD's would.
//!
//! Requires: the device library is linked and dead code is gone.

use super::lock_step;
use crate::CompileError;
use crate::llvm::{Module, Value, address_space};

/// The functions that are still undefined here, and that a later pass or the driver supplies.
const SUPPLIED_PREFIXES: [&str; 5] =
    ["__nv_", "__rosehip_warp_", "__rosehip_mailbox", "__rosehip_cooperative_state", "llvm."];

pub fn run(module: &Module, warp_size: u32) -> Result<(), CompileError> {
    for instruction in module.instructions() {
        if warp_size != 32 && involves_other_lanes(instruction) {
            let construct = format!(
                "on NVIDIA GPUs, whose warps have 32 lanes, communication within a warp of \
                 {warp_size} (build for gfx1030, or set ROSEHIP_DEVICE=cpu)"
            );
            return Err(CompileError::unsupported(construct, Some(instruction)));
        }
        let Some(callee) = instruction.callee().filter(|it| it.is_declaration()) else { continue };
        let name = callee.name();
        let is_supplied = SUPPLIED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || ["malloc", "free"].contains(&&*name);
        if !is_supplied || name.starts_with("llvm.amdgcn.") {
            let construct = format!("on NVIDIA GPUs, {name}");
            return Err(CompileError::unsupported(construct, Some(instruction)));
        }
    }
    Ok(())
}

fn involves_other_lanes(instruction: Value) -> bool {
    let is_shared = |pointer: Value| pointer.ty().address_space() == Some(address_space::SHARED);
    instruction.callee_name().is_some_and(|name| name == lock_step::MEMBERS)
        || instruction.accessed_pointer().is_some_and(is_shared) && instruction.is_volatile()
}
