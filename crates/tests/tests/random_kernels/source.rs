//! Writes kernels out as a HIP program.

use std::fmt::{self, Display, Formatter};

use crate::kernel::*;

pub fn program(kernels: &[Kernel], checksums: &[u32]) -> String {
    let mut text = include_str!("harness.h").to_owned();
    let mut cases = String::new();
    for (Kernel { seed, blocks, block: [x, y, z], argument, body }, sum) in
        kernels.iter().zip(checksums)
    {
        let body = Writer::default().block(body);
        text += &format!("\nKERNEL(kernel_{seed}) {{\nSTART\n{body}FINISH\n}}\n");
        cases += &format!(
            "{{{seed}, kernel_{seed}, {blocks}, {{{x}, {y}, {z}}}, {argument}u, {sum}u}},\n"
        );
    }
    text + &format!(
        "\nint main(int count, char** seeds) {{\nreturn check({{\n{cases}}}, count, seeds);\n}}\n"
    )
}

fn cell(table: Table, index: &Value) -> String {
    match table {
        Table::Input => format!("input[{index}]"),
        Table::Shared => format!("shared[{index}]"),
        Table::Board => format!("board[{index}]"),
        Table::Local => format!("local[{index}]"),
        Table::Rows => format!("rows[{index} * total + global]"),
        Table::Records => format!("records[global * {OWN_CELLS} + {index}]"),
        Table::Bytes => format!("bytes[global * {OWN_CELLS} + {index}]"),
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(constant) => write!(f, "{constant}u"),
            Self::Argument => f.write_str("argument"),
            Self::Variable(index) => write!(f, "v{index}"),
            Self::Counter(depth) => write!(f, "i{depth}"),
            Self::Axis(axis) => write!(f, "threadIdx.{}", ["x", "y", "z"][*axis]),
            Self::Block => f.write_str("blockIdx.x"),
            Self::Thread => f.write_str("thread"),
            Self::Global => f.write_str("global"),
            Self::Threads => f.write_str("threads"),
            Self::Load(table, index) => write!(f, "u32({})", cell(*table, index)),
            Self::Apply(operator, operands) => {
                f.write_str("u32(")?;
                for word in operator.text.split_inclusive(|c: char| !c.is_alphanumeric()) {
                    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
                    match ["a", "b"].iter().position(|operand| *operand == name) {
                        Some(index) => write!(f, "{}{}", operands[index], &word[1..])?,
                        None => f.write_str(word)?,
                    }
                }
                f.write_str(")")
            }
            Self::Select(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
        }
    }
}

#[derive(Default)]
struct Writer {
    mazes: usize,
}

impl Writer {
    fn block(&mut self, statements: &[Statement]) -> String {
        statements.iter().map(|statement| self.statement(statement) + "\n").collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Assign(target, value) => format!("v{target} = {value};"),
            Statement::Store { table, index, value } => {
                format!("{} = {value};", cell(*table, index))
            }
            Statement::Count { counter: None, amount } => format!("atomicAdd(&tally, {amount});"),
            Statement::Count { counter: Some(index), amount } => {
                format!("atomicAdd(&counters[{index}], {amount});")
            }
            Statement::If { condition, then, otherwise } => {
                format!(
                    "if ({condition}) {{\n{}}} else {{\n{}}}",
                    self.block(then),
                    self.block(otherwise)
                )
            }
            Statement::Switch { selector, cases } => {
                let mut text = format!("switch ({selector}) {{\n");
                for (number, (body, stops)) in cases.iter().enumerate() {
                    text += &format!("case {number}:;\n{}", self.block(body));
                    text += if *stops { "break;\n" } else { "" };
                }
                text + "}"
            }
            Statement::Loop { depth, start, end, step, body } => format!(
                "for (u32 i{depth} = {start}, end = {end}; i{depth} < end; i{depth} += {step}) {{\n{}}}",
                self.block(body)
            ),
            Statement::ExitIf(Exit::Break, condition) => format!("if ({condition}) break;"),
            Statement::ExitIf(Exit::Continue, condition) => format!("if ({condition}) continue;"),
            Statement::ExitIf(Exit::Return, condition) => format!("if ({condition}) {{ FINISH }}"),
            Statement::Maze { entrance, rooms } => self.maze(entrance, rooms),
            Statement::Warp { target, operation, value, selector, width } => {
                let shuffle = |name| format!("SHUFFLE({name}, {value}, {selector}, {width})");
                let result = match operation {
                    WarpOperation::Shuffle => shuffle("__shfl"),
                    WarpOperation::ShuffleUp => shuffle("__shfl_up"),
                    WarpOperation::ShuffleDown => shuffle("__shfl_down"),
                    WarpOperation::ShuffleXor => shuffle("__shfl_xor"),
                    WarpOperation::Ballot => format!("fold(__ballot({value} & 1))"),
                    WarpOperation::Match => format!("fold(__match_any({value} % 4))"),
                    WarpOperation::Sum => format!("__reduce_add_sync(__activemask(), {value})"),
                };
                format!("v{target} = {result};")
            }
            Statement::CountVotes { target, vote } => {
                format!("v{target} = __syncthreads_count({vote} != 0);")
            }
            Statement::Publish { table, index, value, condition, tally } => {
                format!("PUBLISH({}, {value}, {condition}, v{tally})", cell(*table, index))
            }
        }
    }

    fn maze(&mut self, entrance: &Value, rooms: &[Room]) -> String {
        self.mazes += 1;
        let (maze, way_out) = (self.mazes, rooms.len());
        let label = |room: usize| format!("maze{maze}_room{room}");
        let mut text = format!("{{\nu32 jumps = 0;\nif ({entrance}) goto {};\n", label(1));
        for (number, Room { body, condition, doors }) in rooms.iter().enumerate() {
            text += &format!("{}:;\n{}", label(number), self.block(body));
            text += &format!("if (jumps++ == {MAZE_JUMPS}) goto {};\n", label(way_out));
            text +=
                &format!("if ({condition}) goto {};\ngoto {};\n", label(doors[1]), label(doors[0]));
        }
        text + &format!("{}:;\n}}", label(way_out))
    }
}
