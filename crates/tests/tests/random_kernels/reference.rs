//! The scalar reference: runs a kernel one statement at a time for all the threads that reach it.
//!
//! It shares nothing with the compiler. Its starting values and checksum mirror harness.h.

use crate::kernel::*;

#[derive(Default)]
struct Thread {
    variables: [u32; VARIABLES],
    counters: [u32; 4],
    local: [u32; LOCAL_CELLS as usize],
    /// The cells of `Rows`, `Records` and `Bytes`.
    own: [[u32; OWN_CELLS as usize]; 3],
    leaving: Option<Exit>,
}

struct Block<'a> {
    kernel: &'a Kernel,
    warp_size: usize,
    index: u32,
    threads: Vec<Thread>,
    shared: Vec<u32>,
    board: Vec<u32>,
    tally: u32,
    counters: &'a mut [u32; COUNTERS as usize],
}

fn input(index: u32) -> u32 {
    (index.wrapping_add(1).wrapping_mul(0x9e37_79b1)).rotate_left(index % 32)
}

fn mix(sum: u32, value: u32) -> u32 {
    (sum ^ value).wrapping_mul(0x0100_0193).rotate_left(13)
}

/// A checksum of every thread's final state, and of the counters.
pub fn checksum(kernel: &Kernel, warp_size: u32) -> u32 {
    let mut counters = [0; COUNTERS as usize];
    let size: u32 = kernel.block.iter().product();
    let mut sum = 0;
    for index in 0..kernel.blocks {
        let start = |thread| {
            let global = index * size + thread;
            let variables = [kernel.argument, index + 3, thread, global * 5, input(global), 1];
            Thread { variables, local: [0, 1, 2, 3, 4, 5, 6, thread], ..Thread::default() }
        };
        let mut block = Block {
            kernel,
            warp_size: warp_size as usize,
            index,
            threads: (0..size).map(start).collect(),
            shared: (0..TABLE_CELLS).collect(),
            board: vec![0; TABLE_CELLS as usize],
            tally: 0,
            counters: &mut counters,
        };
        block.run(&kernel.body, &Vec::from_iter(0..size as usize));
        for thread in &block.threads {
            let state =
                thread.variables.iter().chain(&thread.local).chain(thread.own.as_flattened());
            sum = state.copied().fold(sum, mix);
        }
        sum = block.board.into_iter().fold(sum, mix);
    }
    counters.into_iter().fold(sum, mix)
}

impl Block<'_> {
    fn cell(&mut self, thread: usize, table: Table, index: u32) -> &mut u32 {
        let (thread, index) = (&mut self.threads[thread], index as usize);
        match table {
            Table::Input => unreachable!("the input is computed, not stored"),
            Table::Shared => &mut self.shared[index],
            Table::Board => &mut self.board[index],
            Table::Local => &mut thread.local[index],
            Table::Rows => &mut thread.own[0][index],
            Table::Records => &mut thread.own[1][index],
            Table::Bytes => &mut thread.own[2][index],
        }
    }

    fn value(&mut self, thread: usize, value: &Value) -> u32 {
        let (flat, size) = (thread as u32, self.threads.len() as u32);
        let [width, height, _] = self.kernel.block;
        match value {
            Value::Constant(constant) => *constant,
            Value::Argument => self.kernel.argument,
            Value::Variable(index) => self.threads[thread].variables[*index],
            Value::Counter(depth) => self.threads[thread].counters[*depth],
            Value::Axis(axis) => {
                [flat % width, flat / width % height, flat / width / height][*axis]
            }
            Value::Block => self.index,
            Value::Thread => flat,
            Value::Global => self.index * size + flat,
            Value::Threads => size,
            Value::Load(table, index) => match (*table, self.value(thread, index)) {
                (Table::Input, index) => input(index),
                (table, index) => *self.cell(thread, table, index),
            },
            Value::Apply(operator, operands) => {
                (operator.apply)(self.value(thread, &operands[0]), self.value(thread, &operands[1]))
            }
            Value::Select(parts) => {
                let holds = self.value(thread, &parts[0]) != 0;
                self.value(thread, &parts[if holds { 1 } else { 2 }])
            }
        }
    }

    fn values(&mut self, threads: &[usize], value: &Value) -> Vec<u32> {
        threads.iter().map(|&thread| self.value(thread, value)).collect()
    }

    /// The threads for which `condition` holds, and the others.
    fn split(&mut self, threads: &[usize], condition: &Value) -> (Vec<usize>, Vec<usize>) {
        threads.iter().partition(|&&thread| self.value(thread, condition) != 0)
    }

    fn assign(&mut self, threads: &[usize], target: usize, values: impl IntoIterator<Item = u32>) {
        for (&thread, value) in threads.iter().zip(values) {
            self.threads[thread].variables[target] = value;
        }
    }

    fn run(&mut self, statements: &[Statement], threads: &[usize]) {
        let mut threads = threads.to_vec();
        for statement in statements {
            threads.retain(|&thread| self.threads[thread].leaving.is_none());
            self.step(statement, &threads);
        }
    }

    fn step(&mut self, statement: &Statement, threads: &[usize]) {
        match statement {
            Statement::Assign(target, value) => {
                let values = self.values(threads, value);
                self.assign(threads, *target, values);
            }
            Statement::Store { table, index, value } => {
                let kept = if *table == Table::Bytes { 0xff } else { u32::MAX };
                for &thread in threads {
                    let (index, value) = (self.value(thread, index), self.value(thread, value));
                    *self.cell(thread, *table, index) = value & kept;
                }
            }
            Statement::Count { counter, amount } => {
                for &thread in threads {
                    let amount = self.value(thread, amount);
                    let total = match counter.as_ref().map(|index| self.value(thread, index)) {
                        Some(index) => &mut self.counters[index as usize],
                        None => &mut self.tally,
                    };
                    *total = total.wrapping_add(amount);
                }
            }
            Statement::If { condition, then, otherwise } => {
                let (holding, failing) = self.split(threads, condition);
                self.run(then, &holding);
                self.run(otherwise, &failing);
            }
            Statement::Switch { selector, cases } => {
                for &thread in threads {
                    for (body, stops) in cases.iter().skip(self.value(thread, selector) as usize) {
                        self.run(body, &[thread]);
                        if *stops {
                            break;
                        }
                    }
                }
            }
            Statement::Loop { depth, start, end, step, body } => {
                self.repeat(threads, *depth, [start, end, step], body);
            }
            Statement::ExitIf(exit, condition) => {
                for thread in self.split(threads, condition).0 {
                    self.threads[thread].leaving = Some(*exit);
                }
            }
            Statement::Maze { entrance, rooms } => {
                threads.iter().for_each(|&thread| self.wander(thread, entrance, rooms));
            }
            Statement::Warp { target, operation, value, selector, width } => {
                let size = self.warp_size;
                for warp in threads.chunk_by(|a, b| a / size == b / size) {
                    let lanes = warp.iter().map(|thread| (thread % size) as u32);
                    let active: Vec<_> = lanes.zip(self.values(warp, value)).collect();
                    let selectors = self.values(warp, selector);
                    let results = active.iter().zip(selectors).map(|(&own, selector)| {
                        across_lanes(*operation, &active, own, selector, *width)
                    });
                    self.assign(warp, *target, results);
                }
            }
            Statement::CountVotes { target, vote } => {
                let votes = self.split(threads, vote).0.len() as u32;
                self.assign(threads, *target, std::iter::repeat(votes));
            }
            Statement::Publish { table, index, value, condition, tally } => {
                let writers = self.split(threads, condition).0;
                let writes =
                    self.values(&writers, index).into_iter().zip(self.values(&writers, value));
                for (index, value) in writes {
                    *self.cell(0, *table, index) = value;
                }
                for &thread in threads {
                    self.threads[thread].variables[*tally] ^= self.tally;
                }
            }
        }
    }

    fn repeat(&mut self, threads: &[usize], depth: usize, bounds: [&Value; 3], body: &[Statement]) {
        let mut running: Vec<_> = (threads.iter())
            .map(|&thread| (thread, bounds.map(|bound| self.value(thread, bound))))
            .collect();
        while !running.is_empty() {
            running.retain(|(_, [counter, end, _])| counter < end);
            for (thread, [counter, _, step]) in &mut running {
                self.threads[*thread].counters[depth] = *counter;
                *counter += *step;
            }
            self.run(body, &Vec::from_iter(running.iter().map(|(thread, _)| *thread)));
            running.retain(|(thread, _)| {
                let leaving = &mut self.threads[*thread].leaving;
                let stays = matches!(leaving, None | Some(Exit::Continue));
                leaving.take_if(|exit| !matches!(exit, Exit::Return));
                stays
            });
        }
    }

    fn wander(&mut self, thread: usize, entrance: &Value, rooms: &[Room]) {
        let mut next = usize::from(self.value(thread, entrance) != 0);
        for _ in 0..=MAZE_JUMPS {
            let Some(room) = rooms.get(next) else { return };
            self.run(&room.body, &[thread]);
            next = room.doors[usize::from(self.value(thread, &room.condition) != 0)];
        }
    }
}

/// What one lane gets, given each active lane with its value.
fn across_lanes(
    operation: WarpOperation,
    active: &[(u32, u32)],
    (lane, own): (u32, u32),
    selector: u32,
    width: u32,
) -> u32 {
    let segment = lane / width * width..(lane / width + 1) * width;
    let read = |source: u32, allowed: bool| {
        active.iter().find(|(other, _)| allowed && *other == source).map_or(own, |found| found.1)
    };
    let read_within = |source| read(source, segment.contains(&source));
    // The two halves of a 64-bit mask, folded as harness.h folds them.
    let mask = |test: &dyn Fn(u32) -> bool| {
        let lanes = active.iter().filter(|(_, value)| test(*value)).map(|(lane, _)| 1u64 << lane);
        let lanes: u64 = lanes.sum();
        (lanes as u32).wrapping_add(((lanes >> 32) as u32).wrapping_mul(3))
    };
    match operation {
        WarpOperation::Shuffle => read_within(segment.start + selector % width),
        WarpOperation::ShuffleUp => read_within(lane.wrapping_sub(selector)),
        WarpOperation::ShuffleDown => read_within(lane + selector),
        WarpOperation::ShuffleXor => read(lane ^ selector, lane ^ selector < segment.end),
        WarpOperation::Ballot => mask(&|value| value & 1 != 0),
        WarpOperation::Match => mask(&|value| value % 4 == own % 4),
        WarpOperation::Sum => active.iter().fold(0, |sum, (_, value)| sum.wrapping_add(*value)),
    }
}
