//! Lets the other lanes of a warp run while some of its lanes wait.
//!
//! Lanes run in lock step, so a lane that has won a lock would stay at the loop's exit until the
//! losers had left too, and never release it. Here the function's body becomes a loop of rounds. A
//! lane that would go round a wait loop parks until the next round, and the rest run ahead. They
//! park in turn where the warp must be together, until no lane is left waiting.

use super::waits::is_collective;
use crate::cpu::builtin::Builtin;
use crate::flow::{Flow, NORMALISE};
use crate::llvm::{
    Block, Builder, Function, IntPredicate, LlvmError, Machine, Opcode, Type, Value,
};

/// `pauses` stand at the ends of the wait loops' latches.
pub fn run(function: Function, pauses: &[Value], machine: &Machine) -> Result<(), LlvmError> {
    // With every value that crosses a block's edge in memory, edges can be added freely.
    let meetings = meeting_points(&Flow::of(function), pauses);
    meetings.iter().for_each(|&meeting| _ = meeting.block().split_before(meeting));
    function.run_passes("reg2mem", machine)?;
    let flow = Flow::of(function);
    let wait_loops: Vec<(Block, Block)> = pauses
        .iter()
        .filter_map(|&pause| flow.loops_around(flow.block_of(pause)).next_back())
        .map(|around| (flow.blocks[around.latch], flow.blocks[around.header]))
        .collect();
    pauses.iter().for_each(|pause| pause.erase());

    let entry = function.entry();
    let state = Builder::at_start(entry).alloca(Type::int(32));
    let next_round = function.add_block();
    let mut resumptions = Vec::new();
    let mut park = |resume: Block| {
        let builder = Builder::at_end(function.add_block());
        resumptions.push((resumptions.len() as i64 + 1, resume));
        builder.store(Value::i32(resumptions.len() as i64), state);
        builder.jump(next_round);
        builder.block()
    };
    for &(latch, header) in &wait_loops {
        // Said on entry, since the lanes that leave may reach a meeting before the others park.
        Builtin::SetStrayed.call(&Builder::at_start(header), &[Value::bool(true)]);
        let back_edge = latch.terminator().successors().iter().position(|&to| to == header);
        // Resuming goes through a block of its own, which a meeting at the header cannot split off.
        let resume = function.add_block();
        Builder::at_end(resume).jump(header);
        latch.terminator().set_successor(back_edge.expect("a latch has a back edge"), park(resume));
    }
    for meeting in meetings {
        let first =
            meeting.block().instructions().into_iter().next().expect("the meeting is there");
        let before = meeting.block().split_before(first);
        before.terminator().erase();
        let builder = Builder::at_end(before);
        let resume = function.add_block();
        Builder::at_end(resume).jump(meeting.block());
        builder.branch(Builtin::Strayed.call(&builder, &[]), park(resume), resume);
    }

    let start = entry.terminator().block();
    let entry = start.split_before(start.terminator());
    let dispatch = function.add_block();
    Builder::before(entry.terminator()).store(Value::i32(0), state);
    entry.terminator().set_successor(0, dispatch);

    let builder = Builder::at_end(next_round);
    builder.jump(dispatch);

    builder.go_to(dispatch);
    let own_state = builder.load(Type::int(32), state);
    let waiting_states = Value::i32(wait_loops.len() as i64);
    let is_waiting = builder.below(builder.sub(own_state, Value::i32(1)), waiting_states);
    let some_wait = builder.is_nonzero(Builtin::Ballot.call(&builder, &[is_waiting]));
    let (pause, rested) = (function.add_block(), function.add_block());
    builder.branch(some_wait, pause, rested);
    builder.go_to(pause);
    Builtin::Pause.call(&builder, &[]);
    builder.jump(rested);
    builder.go_to(rested);
    Builtin::SetStrayed.call(&builder, &[some_wait]);
    let resume = function.add_block();
    builder.branch(
        builder.compare(IntPredicate::LLVMIntEQ, is_waiting, some_wait),
        resume,
        next_round,
    );
    builder.go_to(resume);
    builder.switch(own_state, start, &resumptions);
    function.run_passes(
        &format!("unreachableblockelim,sroa,{NORMALISE},loop-mssa(licm),instsimplify"),
        machine,
    )
}

/// The collective operations that can follow a wait, and the ends of the loops around them, so
/// that no lane meets another from a different iteration. Returns too: code that led only to a
/// return would lie outside the loop of rounds, and a lock released there would never be free.
fn meeting_points(flow: &Flow, pauses: &[Value]) -> Vec<Value> {
    let follows_wait = flow.reached_from(pauses.iter().map(|&pause| flow.block_of(pause)));
    let is_meeting = |it: Value| it.is(Opcode::LLVMRet) || is_collective(it);
    let mut points: Vec<Value> = flow
        .instructions()
        .filter(|&it| follows_wait[flow.block_of(it)] && is_meeting(it))
        .collect();
    let has_point =
        |around: &&crate::flow::Loop| points.iter().any(|&it| around.contains(flow.block_of(it)));
    let latches: Vec<Value> =
        flow.loops.iter().filter(has_point).map(|it| flow.blocks[it.latch].terminator()).collect();
    points.extend(latches);
    points
}
