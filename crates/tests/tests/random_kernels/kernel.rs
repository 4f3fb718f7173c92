//! The small language that random kernels are written in. Every value is 32 bits.
//!
//! Kernels are free of races by construction: a thread writes only cells of its own, except in
//! [`Statement::Publish`], which has a barrier on each side.

use crate::operators::Operator;

pub const VARIABLES: usize = 6;
/// Variables below this hold the same value throughout a block.
pub const UNIFORM_VARIABLES: usize = 2;
pub const LOCAL_CELLS: u32 = 8;
/// The size of each table that all of a block's threads read.
pub const TABLE_CELLS: u32 = 1024;
/// The cells that each thread has in a table of its own cells.
pub const OWN_CELLS: u32 = 4;
pub const COUNTERS: u32 = 8;
/// The jumps that a thread may take in one [`Statement::Maze`].
pub const MAZE_JUMPS: u32 = 6;

#[derive(Clone)]
pub struct Kernel {
    pub seed: u64,
    pub blocks: u32,
    pub block: [u32; 3],
    pub argument: u32,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Input,
    Shared,
    /// Global memory that one block uses as it does shared memory.
    Board,
    Local,
    /// A thread's own cells, laid out one row for each cell.
    Rows,
    /// A thread's own cells, side by side.
    Records,
    /// As `Records`, but of bytes.
    Bytes,
}

#[derive(Clone)]
pub enum Value {
    Constant(u32),
    Argument,
    Variable(usize),
    /// The counter of the loop at this depth.
    Counter(usize),
    /// `threadIdx` along an axis.
    Axis(usize),
    Block,
    /// The thread's flat index in its block.
    Thread,
    /// The thread's flat index in the grid.
    Global,
    /// The number of threads in a block.
    Threads,
    /// The index is in range. For a thread's own cells, it counts those cells alone.
    Load(Table, Box<Value>),
    Apply(&'static Operator, Box<[Value; 2]>),
    Select(Box<[Value; 3]>),
}

#[derive(Clone, Copy)]
pub enum Exit {
    Break,
    Continue,
    Return,
}

/// A shuffle from an inactive lane is undefined, so such a lane keeps its own value.
#[derive(Clone, Copy)]
pub enum WarpOperation {
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    Ballot,
    Sum,
    Match,
}

#[derive(Clone)]
pub enum Statement {
    Assign(usize, Value),
    Store {
        table: Table,
        index: Value,
        value: Value,
    },
    /// An atomic addition to one of the grid's counters, or else to the block's tally.
    Count {
        counter: Option<Value>,
        amount: Value,
    },
    If {
        condition: Value,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Each case falls through to the next unless its flag is set.
    Switch {
        selector: Value,
        cases: Vec<(Vec<Statement>, bool)>,
    },
    Loop {
        depth: usize,
        start: Value,
        end: Value,
        step: Value,
        body: Vec<Statement>,
    },
    ExitIf(Exit, Value),
    /// Rooms joined by `goto`, entered at either of the first two.
    Maze {
        entrance: Value,
        rooms: Vec<Room>,
    },
    /// `selector` names a lane or a distance, within segments of `width` lanes.
    Warp {
        target: usize,
        operation: WarpOperation,
        value: Value,
        selector: Value,
        width: u32,
    },
    CountVotes {
        target: usize,
        vote: Value,
    },
    /// Between two barriers, stores at an index that no other thread uses, and reads the tally.
    Publish {
        table: Table,
        index: Value,
        value: Value,
        condition: Value,
        tally: usize,
    },
}

#[derive(Clone)]
pub struct Room {
    pub body: Vec<Statement>,
    pub condition: Value,
    /// Where to go when the condition is false, and true. One past the last room is the way out.
    pub doors: [usize; 2],
}
