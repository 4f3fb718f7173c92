//! Makes a random kernel from a seed.

use fastrand::Rng;

use crate::kernel::*;
use crate::operators::*;

const BLOCK_SHAPES: &[[u32; 3]] = &[
    [1, 1, 1],
    [7, 1, 1],
    [32, 1, 1],
    [33, 1, 1],
    [64, 1, 1],
    [100, 1, 1],
    [128, 1, 1],
    [256, 1, 1],
    [16, 16, 1],
    [8, 8, 1],
    [32, 3, 1],
    [5, 7, 1],
    [1, 40, 1],
    [4, 4, 4],
    [3, 5, 7],
];
const MAX_NESTING: u32 = 3;

/// How far threads may have parted, which decides what they may still do together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Flow {
    /// The whole block is here: barriers are allowed.
    Uniform,
    /// Control flow is structured, so it is clear which lanes a warp operation involves.
    Structured,
    Private,
}

#[derive(Clone, Copy)]
struct Place {
    flow: Flow,
    nesting: u32,
    loops: usize,
    /// The outermost loops whose counters are uniform.
    uniform_loops: usize,
    may_break: bool,
    may_return: bool,
}

struct Generator {
    random: Rng,
    statements_left: u32,
    uses_calls: bool,
    uses_warps: bool,
}

pub fn kernel(seed: u64) -> Kernel {
    let mut random = Rng::with_seed(seed);
    let (blocks, argument) = (random.u32(1..=3), random.u32(..) >> random.u32(..32));
    let block = BLOCK_SHAPES[random.usize(..BLOCK_SHAPES.len())];
    let mut generator = Generator {
        statements_left: random.u32(6..30),
        uses_calls: random.u32(..8) == 0,
        uses_warps: random.bool(),
        random,
    };
    let top = Place {
        flow: Flow::Uniform,
        nesting: 0,
        loops: 0,
        uniform_loops: 0,
        may_break: false,
        may_return: true,
    };
    let mut body = Vec::new();
    while generator.statements_left > 0 {
        body.push(generator.statement(top));
    }
    Kernel { seed, blocks, block, argument, body }
}

fn apply(operator: &'static Operator, a: Value, b: Value) -> Value {
    Value::Apply(operator, Box::new([a, b]))
}

fn with_constant(operator: &'static Operator, a: Value, b: u32) -> Value {
    apply(operator, a, Value::Constant(b))
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn varying_variable(&mut self) -> usize {
        self.random.usize(UNIFORM_VARIABLES..VARIABLES)
    }

    fn leaf(&mut self, place: Place, uniform: bool) -> Value {
        let counters = if uniform { place.uniform_loops } else { place.loops };
        match self.random.u32(..if uniform { 6 } else { 14 }) {
            0 => Value::Constant(self.random.u32(..) >> self.random.u32(..32)),
            1 => Value::Constant(self.random.u32(..40)),
            2 => self.pick(&[Value::Argument, Value::Block, Value::Threads]),
            3 | 4 if counters > 0 => Value::Counter(self.random.usize(..counters)),
            3..=5 => Value::Variable(self.random.usize(..UNIFORM_VARIABLES)),
            6 => Value::Axis(self.random.usize(..3)),
            7 | 8 => self.pick(&[Value::Thread, Value::Global]),
            _ => Value::Variable(self.varying_variable()),
        }
    }

    fn value(&mut self, place: Place, uniform: bool, height: u32) -> Value {
        let Some(below) = height.checked_sub(1) else { return self.leaf(place, uniform) };
        match self.random.u32(..10) {
            0 => self.leaf(place, uniform),
            1 if uniform => {
                let index = with_constant(AND, self.leaf(place, true), TABLE_CELLS - 1);
                Value::Load(Table::Input, index.into())
            }
            1 | 2 if !uniform => {
                let table = self.pick(&[Table::Input, Table::Input, Table::Shared, Table::Board]);
                let index = match self.random.u32(..4) {
                    0 => with_constant(AND, self.value(place, false, below), TABLE_CELLS - 1),
                    1 => apply(ADD, Value::Global, self.below(place, 16, true)),
                    2 => apply(ADD, with_constant(MULTIPLY, Value::Axis(1), 17), Value::Axis(0)),
                    _ => self.distinct_index(place),
                };
                Value::Load(table, index.into())
            }
            3 if !uniform => {
                let (table, index) = self.own_cell(place);
                Value::Load(table, index.into())
            }
            4 => {
                let [then, otherwise] = [(); 2].map(|()| self.value(place, uniform, below));
                Value::Select(Box::new([self.condition(place, uniform), then, otherwise]))
            }
            choice => {
                let calls = choice == 5 && self.uses_calls;
                let operator = self.pick(if calls { CALLS } else { ARITHMETIC });
                apply(
                    operator,
                    self.value(place, uniform, below),
                    self.value(place, uniform, below),
                )
            }
        }
    }

    fn any_value(&mut self, place: Place) -> Value {
        self.value(place, false, 2)
    }

    fn below(&mut self, place: Place, limit: u32, uniform: bool) -> Value {
        with_constant(REMAINDER, self.leaf(place, uniform), limit)
    }

    /// True for a fair share of threads, in runs or scattered.
    fn condition(&mut self, place: Place, uniform: bool) -> Value {
        let limit = self.random.u32(2..6);
        match self.random.u32(..4) {
            0 if !uniform => {
                let position = self.pick(&[Value::Thread, Value::Global, Value::Axis(0)]);
                let bound_is_uniform = self.random.bool();
                apply(LESS, position, self.below(place, 20 * limit, bound_is_uniform))
            }
            1 => with_constant(EQUAL, self.below(place, limit, uniform), 0),
            _ => with_constant(AND, self.value(place, uniform, 1), 1 << (limit - 2)),
        }
    }

    /// An index that differs for each of a block's threads, in the patterns that compilers look for.
    fn distinct_index(&mut self, place: Place) -> Value {
        let offset = self.below(place, 256, true);
        match self.random.u32(..6) {
            0 => Value::Thread,
            1 => apply(ADD, Value::Thread, offset),
            2 => apply(SUBTRACT, Value::Threads, Value::Thread),
            3 => apply(XOR, Value::Thread, offset),
            4 => apply(BYTE_SUM, Value::Thread, offset),
            _ => apply(ADD, with_constant(MULTIPLY, Value::Thread, self.random.u32(2..4)), offset),
        }
    }

    fn own_cell(&mut self, place: Place) -> (Table, Value) {
        let table =
            self.pick(&[Table::Local, Table::Local, Table::Rows, Table::Records, Table::Bytes]);
        let cells = if table == Table::Local { LOCAL_CELLS } else { OWN_CELLS };
        let uniform = self.random.bool();
        (table, self.below(place, cells, uniform))
    }

    fn statements(&mut self, place: Place) -> Vec<Statement> {
        let place = Place { nesting: place.nesting + 1, ..place };
        (0..self.random.u32(1..4)).map(|_| self.statement(place)).collect()
    }

    /// The place inside a branch. A jump from there would take the branch's warp operations out of
    /// the loop, where it is not defined which lanes meet.
    fn in_branch(place: Place, uniform: bool) -> Place {
        let flow =
            if uniform || place.flow > Flow::Uniform { place.flow } else { Flow::Structured };
        let keeps_exits = place.loops == 0 || place.flow == Flow::Private;
        Place {
            flow,
            may_break: place.may_break && keeps_exits,
            may_return: place.may_return && keeps_exits,
            ..place
        }
    }

    fn statement(&mut self, place: Place) -> Statement {
        self.statements_left = self.statements_left.saturating_sub(1);
        let nests = place.nesting < MAX_NESTING && self.statements_left > 0;
        let whole_block = place.flow == Flow::Uniform;
        let uniform = self.random.u32(..3) == 0;
        match self.random.u32(..24) {
            0..=2 if nests => {
                let inside = Self::in_branch(place, uniform);
                let (condition, then) = (self.condition(place, uniform), self.statements(inside));
                let otherwise = if self.random.bool() { self.statements(inside) } else { vec![] };
                Statement::If { condition, then, otherwise }
            }
            3..=5 if nests => self.repetition(place),
            6 if nests => self.switch(place),
            7 if nests && uniform => self.maze(place),
            8 | 9 if place.may_break => {
                let exit = self.pick(&[Exit::Break, Exit::Continue]);
                Statement::ExitIf(exit, self.condition(place, whole_block))
            }
            10 if place.may_return && uniform => {
                let rare = apply(AND, self.condition(place, false), self.condition(place, false));
                Statement::ExitIf(Exit::Return, rare)
            }
            11..=13 if place.flow < Flow::Private && self.uses_warps => self.warp_operation(place),
            14 | 15 if whole_block => Statement::Publish {
                table: self.pick(&[Table::Shared, Table::Shared, Table::Board]),
                index: self.distinct_index(place),
                value: self.any_value(place),
                condition: if uniform { self.condition(place, false) } else { Value::Constant(1) },
                tally: self.varying_variable(),
            },
            16 if whole_block && uniform => Statement::CountVotes {
                target: self.random.usize(..VARIABLES),
                vote: self.condition(place, false),
            },
            17 if whole_block => Statement::Assign(
                self.random.usize(..UNIFORM_VARIABLES),
                self.value(place, true, 2),
            ),
            18 | 19 => {
                let (table, index) = self.own_cell(place);
                Statement::Store { table, index, value: self.any_value(place) }
            }
            20 => Statement::Count {
                counter: self.random.bool().then(|| self.below(place, COUNTERS, uniform)),
                amount: self.any_value(place),
            },
            _ => {
                // Mostly an update, so that what went before still shows in the result.
                let (target, operator) =
                    (self.varying_variable(), self.pick(&[ADD, XOR, SUBTRACT]));
                let kept = if uniform { self.leaf(place, false) } else { Value::Variable(target) };
                Statement::Assign(target, apply(operator, kept, self.any_value(place)))
            }
        }
    }

    fn repetition(&mut self, place: Place) -> Statement {
        let wanted = self.pick(&[Flow::Uniform, Flow::Uniform, Flow::Structured, Flow::Private]);
        let flow = if wanted > place.flow { wanted } else { place.flow };
        let uniform = flow == Flow::Uniform;
        let (start, end, step) = if !uniform && self.random.u32(..3) == 0 {
            let rounds = apply(MULTIPLY, Value::Threads, self.below(place, 3, true));
            (Value::Thread, apply(ADD, rounds, self.below(place, 20, true)), Value::Threads)
        } else {
            let fixed_count = uniform || self.random.bool();
            (Value::Constant(0), self.below(place, 6, fixed_count), Value::Constant(1))
        };
        let inside = Place {
            flow,
            loops: place.loops + 1,
            uniform_loops: place.uniform_loops + usize::from(uniform),
            may_break: true,
            may_return: place.may_return && place.loops == 0,
            ..place
        };
        Statement::Loop { depth: place.loops, start, end, step, body: self.statements(inside) }
    }

    /// Where cases fall through and rooms are joined, it is not defined which lanes meet.
    fn unstructured(place: Place) -> Place {
        Place { flow: Flow::Private, may_break: false, may_return: place.loops == 0, ..place }
    }

    fn switch(&mut self, place: Place) -> Statement {
        let inside = Self::unstructured(place);
        let cases = (0..3).map(|_| (self.statements(inside), self.random.bool())).collect();
        Statement::Switch { selector: self.below(place, 4, false), cases }
    }

    fn maze(&mut self, place: Place) -> Statement {
        let (inside, count) = (Self::unstructured(place), self.random.usize(2..4));
        let entrance = self.condition(place, false);
        let rooms = (0..count).map(|_| Room {
            body: self.statements(inside),
            condition: self.condition(place, false),
            doors: [self.random.usize(..count), self.random.usize(..=count)],
        });
        Statement::Maze { entrance, rooms: rooms.collect() }
    }

    fn warp_operation(&mut self, place: Place) -> Statement {
        use WarpOperation::*;
        let selector = match self.random.u32(..3) {
            0 => self.below(place, 32, true),
            1 => self.below(place, 32, false),
            _ => Value::Constant(1 << self.random.u32(..5)),
        };
        Statement::Warp {
            target: self.varying_variable(),
            operation: self.pick(&[
                Shuffle,
                ShuffleUp,
                ShuffleDown,
                ShuffleXor,
                Ballot,
                Sum,
                Match,
            ]),
            value: self.any_value(place),
            selector,
            width: self.pick(&[4, 16, 32, 32]),
        }
    }
}
