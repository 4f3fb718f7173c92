//! The threads that run together, and how a block is divided into such gangs.

use super::shape::{Linear, Shape};

/// Consecutive threads that run in lock step, as `parts` vectors of `width` lanes. Several parts
/// give the processor independent work to overlap, and let rows of a block share their loads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gang {
    pub width: usize,
    pub parts: usize,
    pub warp_size: usize,
    pub block: Option<[u32; 3]>,
    pub arrangement: Arrangement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// Every gang has the coordinates of the first, moved by those of its own first thread.
    Pattern,
    /// A gang stays within one row of the block, so it holds no whole warps.
    Rows,
    /// A gang takes the same row of this many blocks that are neighbours along x. Threads that
    /// share nothing can be grouped so, and then narrow blocks fill whole vectors.
    Across(usize),
    /// Coordinates are worked out for each lane.
    Scattered,
}

impl Gang {
    /// The best arrangement for this size. `whole_warps` rules out [`Arrangement::Rows`].
    pub fn new(
        width: usize,
        parts: usize,
        warp_size: usize,
        block: Option<[u32; 3]>,
        whole_warps: bool,
    ) -> Self {
        let gang = Self { width, parts, warp_size, block, arrangement: Arrangement::Pattern };
        let arrangement = match gang.threads() {
            Some(threads) if (0..threads).all(|rank| gang.follows_pattern(rank)) => {
                Arrangement::Pattern
            }
            _ if whole_warps => Arrangement::Scattered,
            _ => Arrangement::Rows,
        };
        Self { arrangement, ..gang }
    }

    /// The gang of at least `lanes` threads that takes one row of several blocks, if there is one.
    pub fn across(width: usize, lanes: usize, warp_size: usize, block: [u32; 3]) -> Option<Self> {
        let row = block[0] as usize;
        let mut counts = (0..=lanes.ilog2()).map(|power| 1 << power);
        let blocks =
            counts.find(|count| count * row >= lanes && (count * row).is_multiple_of(width))?;
        let (parts, arrangement) = (blocks * row / width, Arrangement::Across(blocks));
        (blocks * row < 2 * lanes).then_some(Self {
            width,
            parts,
            warp_size,
            block: Some(block),
            arrangement,
        })
    }

    /// A gang of one thread, for code that never asks which thread it is.
    pub fn single_lane(self) -> Self {
        Self { width: 1, parts: 1, ..self }
    }

    pub fn lanes(self) -> usize {
        self.width * self.parts
    }

    pub fn lanes_of(self, part: usize) -> std::ops::Range<usize> {
        part * self.width..(part + 1) * self.width
    }

    pub fn threads(self) -> Option<usize> {
        self.block.map(|block| block.iter().product::<u32>() as usize)
    }

    /// The most gangs that a block can have.
    pub fn most_in_block(self) -> usize {
        match (self.arrangement, self.block) {
            (Arrangement::Rows, Some([x, y, z])) => {
                (x as usize).div_ceil(self.lanes()) * (y * z) as usize
            }
            (Arrangement::Across(_), Some([_, y, z])) => (y * z) as usize,
            (Arrangement::Rows, None) => 1024,
            _ => self.threads().unwrap_or(1024).div_ceil(self.lanes()),
        }
    }

    /// How many lanes hold a thread, if that is the same in every gang.
    pub fn occupied_lanes(self) -> Option<usize> {
        let run = match self.arrangement {
            _ if self.lanes() == 1 => 1,
            Arrangement::Rows => self.block?[0] as usize,
            Arrangement::Across(blocks) => (blocks == 1).then_some(self.lanes())?,
            _ => self.threads()?,
        };
        (run <= self.lanes() || run.is_multiple_of(self.lanes())).then(|| run.min(self.lanes()))
    }

    /// The slowest axis that is in use runs on past the end of the block.
    fn coordinate(self, rank: usize, axis: usize) -> i64 {
        let block =
            self.block.expect("only a known block has a pattern").map(|extent| extent as usize);
        let stepped = rank / block[..axis].iter().product::<usize>();
        let is_slowest = block[axis + 1..].iter().all(|&extent| extent == 1);
        (if is_slowest { stepped } else { stepped % block[axis] }) as i64
    }

    fn follows_pattern(self, rank: usize) -> bool {
        let lane = rank % self.lanes();
        (0..3).all(|axis| {
            self.coordinate(rank, axis)
                == self.coordinate(rank - lane, axis) + self.coordinate(lane, axis)
        })
    }

    /// The base is the first lane's coordinate.
    pub fn thread_id(self, axis: usize) -> Shape {
        let lanes = self.lanes();
        match self.arrangement {
            Arrangement::Pattern => {
                let zeros = (0..self.most_in_block())
                    .map(|gang| self.coordinate(gang * lanes, axis).trailing_zeros());
                Linear::single(lanes, |lane| self.coordinate(lane, axis), zeros.fold(64, u32::min))
                    .into()
            }
            Arrangement::Rows if axis == 0 => self.lane_numbers(lanes.trailing_zeros()),
            Arrangement::Across(blocks) if axis == 0 => {
                Linear::single(lanes, |lane| (lane % (lanes / blocks)) as i64, Linear::ZERO_BASE)
                    .into()
            }
            Arrangement::Rows | Arrangement::Across(_) => Shape::uniform(),
            Arrangement::Scattered => Shape::Varying,
        }
    }

    pub fn block_id(self, axis: usize) -> Shape {
        match self.arrangement {
            Arrangement::Across(blocks) if axis == 0 => {
                let lanes = self.lanes();
                Linear::single(
                    lanes,
                    |lane| (lane / (lanes / blocks)) as i64,
                    blocks.trailing_zeros(),
                )
                .into()
            }
            _ => Shape::uniform(),
        }
    }

    pub fn thread_rank(self) -> Shape {
        self.lane_numbers(if self.most_in_block() == 1 {
            Linear::ZERO_BASE
        } else {
            self.lanes().trailing_zeros()
        })
    }

    fn lane_numbers(self, zeros: u32) -> Shape {
        Linear::single(self.lanes(), |lane| lane as i64, zeros).into()
    }
}
