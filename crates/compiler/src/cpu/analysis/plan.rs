//! Chooses a kernel's path and gang, and analyses each of its functions for that choice.

use std::rc::Rc;

use rosehip_object::{CpuTarget, Isa};

use super::barriers::{Barriers, barrier_blocks};
use super::choice::{Chooser, Coupling};
use super::deferral::deferrable_updates;
use super::gang::Gang;
use super::memory_map::MemoryMap;
use super::shapes::Shapes;
use super::streams::Streams;
use crate::cpu::builtin::{Builtin, constant_argument};
use crate::flow::Flow;
use crate::llvm::{Function, Module, Value, address_space};
use crate::portable::uses::{callees, is_recursive, reachable_functions};

#[derive(Clone, Debug)]
pub enum Path {
    /// Whole blocks run to completion, as loops over their gangs.
    Fast(Barriers),
    /// Each warp is a gang on a fiber of its own, which barriers and waits suspend. Says why.
    General(&'static str),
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
    pub streams: Streams,
    /// The atomic updates that are collected until a range of blocks is done.
    pub deferred: Vec<Value>,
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
        let flow = Rc::new(Flow::of(kernel));
        let helpers: Vec<Function> = reachable_functions(&callees(kernel))
            .into_iter()
            .filter(|it| !it.is_declaration())
            .collect();
        let is_recursive = helpers.iter().copied().any(is_recursive);
        let obstacle = [
            (target.force_general_path, "it was asked for"),
            (is_recursive, "a function is recursive"),
            (
                uses_builtin(&[kernel], |it| it == Builtin::Pause),
                "a loop may wait for another thread",
            ),
            (
                uses_builtin(&helpers, |it| it == Builtin::Barrier),
                "a function with a barrier was not inlined",
            ),
        ]
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason));
        let has_barriers = !barrier_blocks(&flow).is_empty();
        let coupling = match () {
            _ if needs_whole_warps(kernel) => Coupling::Warp,
            _ if !map.shared_offsets.is_empty() => Coupling::Block,
            _ if has_barriers => Coupling::Barriers,
            _ => Coupling::None,
        };
        let chooser = Chooser { kernel, flow: &flow, map: &map, target, warp_size, coupling };
        let fast = || {
            obstacle.map_or(Ok(()), Err)?;
            let is_block_x = |call| {
                Builtin::of(call) == Some(Builtin::BlockId) && constant_argument(call, 0) == 0
            };
            let gang = chooser.best(flow.instructions().any(is_block_x));
            let barriers = match has_barriers {
                true => {
                    Barriers::of(&Shapes::of(kernel, &flow, None, &map), gang.most_in_block() == 1)
                        .ok_or("threads may come to different barriers")?
                }
                false => Barriers::default(),
            };
            Ok((Path::Fast(barriers), gang))
        };
        let (path, gang) = fast().unwrap_or_else(|reason| (Path::General(reason), chooser.warp()));

        let mut routines = vec![Routine::new(kernel, &flow, gang, &map)];
        let is_scalar = |helper: Function| {
            let is_personal = |it: Builtin| {
                it.is_collective()
                    || matches!(it, Builtin::ThreadId | Builtin::ThreadRank | Builtin::BlockId)
            };
            let only_leaves = callees(helper).iter().all(|callee| callee.is_declaration());
            helper.has_attribute("cold") && only_leaves && !uses_builtin(&[helper], is_personal)
        };
        for helper in helpers {
            let gang = if is_scalar(helper) { gang.single_lane() } else { gang };
            routines.push(Routine::new(helper, &Rc::new(Flow::of(helper)), gang, &map));
        }
        let (streams, deferred) = match path {
            Path::Fast(_) => {
                (Streams::of(&routines[0].shapes, map.layout), deferrable_updates(&flow))
            }
            Path::General(_) => Default::default(),
        };
        Self { path, isa: target.isa, map, is_recursive, streams, deferred, routines }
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
