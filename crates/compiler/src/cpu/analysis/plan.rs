//! Chooses a kernel's path and gang, and analyses each of its functions for that choice.

use std::rc::Rc;

use rosehip_object::{CpuTarget, Isa};

use super::barriers::{Barriers, barrier_blocks};
use super::cost::{preferred_parts, vector_width};
use super::gang::{Arrangement, Gang};
use super::memory_map::MemoryMap;
use super::shapes::Shapes;
use crate::cpu::builtin::{Builtin, constant_argument};
use crate::flow::Flow;
use crate::llvm::{Function, Module, Value, address_space};
use crate::portable::uses::{callees, is_recursive, reachable_functions};

#[derive(Clone, Debug)]
pub enum Path {
    /// Whole blocks run to completion, as loops over their gangs.
    Fast(Barriers),
    /// Each warp is a gang on a fiber of its own, which barriers and waits suspend.
    General,
}

/// One function, analysed for the gang that will run it.
pub struct Routine {
    pub function: Function,
    pub gang: Gang,
    pub shapes: Shapes,
    /// The private memory of one thread.
    pub frame_bytes: u64,
}

pub struct Plan {
    pub path: Path,
    pub isa: Isa,
    pub map: MemoryMap,
    pub is_recursive: bool,
    /// The kernel, and then the functions that were not inlined.
    pub routines: Vec<Routine>,
}

fn instructions_from(functions: &[Function]) -> impl Iterator<Item = Value> + use<> {
    reachable_functions(functions).into_iter().flat_map(Function::instructions)
}

fn uses_builtin(functions: &[Function], is_wanted: impl Fn(Builtin) -> bool) -> bool {
    instructions_from(functions).filter_map(Builtin::of).any(is_wanted)
}

/// Whether the threads of a warp may notice each other between two barriers.
fn needs_whole_warps(kernel: Function) -> bool {
    use Builtin::*;
    let is_exchange = |access: Value| {
        access.accessed_pointer().is_some_and(|pointer| {
            access.is_volatile() && pointer.ty().address_space() != Some(address_space::PRIVATE)
        })
    };
    uses_builtin(&[kernel], |builtin| matches!(builtin, ThreadRank | WarpSync | Shuffle | Ballot))
        || instructions_from(&[kernel]).any(is_exchange)
}

impl Plan {
    pub fn choose(module: &Module, kernel: Function, target: &CpuTarget, warp_size: usize) -> Self {
        let map = MemoryMap::of(kernel, module.layout());
        let has_shared_memory = !map.shared_offsets.is_empty();
        let flow = Rc::new(Flow::of(kernel));
        let helpers: Vec<Function> = reachable_functions(&callees(kernel))
            .into_iter()
            .filter(|it| !it.is_declaration())
            .collect();
        let is_recursive = helpers.iter().copied().any(is_recursive);
        let suspends = uses_builtin(&[kernel], |builtin| builtin == Builtin::Pause)
            || uses_builtin(&helpers, |builtin| builtin == Builtin::Barrier);

        let threads = target.block.map(|block| block.iter().product::<u32>() as usize);
        let width =
            vector_width(target.isa).min(threads.map_or(usize::MAX, usize::next_power_of_two));
        let block_parts = threads.map_or(usize::MAX, |threads| threads.div_ceil(width));
        let warp_parts = (warp_size / width).min(block_parts);
        let gang_of =
            |parts, whole_warps| Gang::new(width, parts, warp_size, target.block, whole_warps);

        let fast = (!target.force_general_path && !is_recursive && !suspends).then(|| {
            let whole_warps = needs_whole_warps(kernel);
            let has_barriers = !barrier_blocks(&flow).is_empty();
            let trial = gang_of(warp_parts, whole_warps);
            let wanted = preferred_parts(
                &Shapes::of(kernel, &flow, Some(trial), &map),
                trial,
                target.isa,
                has_barriers,
            );
            // Programs count on a warp's lock step in shared memory even without `volatile`.
            let step = if whole_warps || has_shared_memory { warp_parts } else { 1 };
            let gang = nearest_regular_gang(
                wanted.max(step).min(block_parts),
                step,
                block_parts,
                |parts| gang_of(parts, whole_warps),
            );
            let barriers = match has_barriers {
                true => {
                    Barriers::of(&Shapes::of(kernel, &flow, None, &map), gang.most_in_block() == 1)?
                }
                false => Barriers::default(),
            };
            Some((Path::Fast(barriers), gang))
        });
        let (path, gang) =
            fast.flatten().unwrap_or_else(|| (Path::General, gang_of(warp_parts, true)));

        let mut routines = vec![Routine::new(kernel, &flow, gang, &map)];
        let is_scalar = |helper: Function| {
            let is_personal = |it: Builtin| {
                it.is_collective() || matches!(it, Builtin::ThreadId | Builtin::ThreadRank)
            };
            let only_leaves = callees(helper).iter().all(|callee| callee.is_declaration());
            helper.has_attribute("cold") && only_leaves && !uses_builtin(&[helper], is_personal)
        };
        for helper in helpers {
            let gang = if is_scalar(helper) { gang.single_lane() } else { gang };
            routines.push(Routine::new(helper, &Rc::new(Flow::of(helper)), gang, &map));
        }
        Self { path, isa: target.isa, map, is_recursive, routines }
    }
}

/// The size nearest to `wanted`, in steps of `step` parts, whose gangs are all alike and all full.
fn nearest_regular_gang(
    wanted: usize,
    step: usize,
    block_parts: usize,
    gang_of: impl Fn(usize) -> Gang,
) -> Gang {
    let mut sizes: Vec<usize> = (1..=(2 * wanted).max(8).min(block_parts))
        .filter(|&parts| parts == block_parts || parts.is_multiple_of(step))
        .collect();
    sizes.sort_by_key(|&parts| parts.abs_diff(wanted));
    let gangs: Vec<Gang> = sizes.into_iter().map(&gang_of).collect();
    let has_pattern = |gang: &&Gang| gang.arrangement == Arrangement::Pattern;
    let regular = gangs.iter().filter(has_pattern).find(|gang| gang.occupied_lanes().is_some());
    let row_parts = gangs[0].block.map_or(2, |block| (block[0] as usize).div_ceil(gangs[0].width));
    match regular.or(gangs.iter().find(has_pattern)) {
        Some(gang) => *gang,
        None if gangs[0].arrangement == Arrangement::Rows => {
            gang_of(wanted.min(row_parts).next_multiple_of(step))
        }
        None => gangs[0],
    }
}

impl Routine {
    fn new(function: Function, flow: &Rc<Flow>, gang: Gang, map: &MemoryMap) -> Self {
        let variables = flow.instructions().filter(|&it| Builtin::of(it) == Some(Builtin::Private));
        let ends =
            variables.map(|call| (constant_argument(call, 0) + constant_argument(call, 1)) as u64);
        let frame_bytes = ends.max().unwrap_or(0);
        Self { function, gang, shapes: Shapes::of(function, flow, Some(gang), map), frame_bytes }
    }
}
