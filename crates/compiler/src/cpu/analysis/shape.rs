//! How one value varies across the lanes of a gang.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Linear(Rc<Linear>),
    /// Nothing is known: the value lives in vectors.
    Varying,
}

/// In each active lane the value is a scalar base plus a constant offset, wrapping as its type does.
/// Lanes that share a base form a class.
///
/// A uniform value has one class and no offsets, and `threadIdx.x` has one class and the offsets 0,
/// 1, 2 and so on. In a block of 16 by 16, `y * width + x` has a class for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    /// Either list has a single entry where all lanes agree.
    classes: Vec<u16>,
    offsets: Vec<i64>,
    /// The first lane of each class.
    leaders: Vec<usize>,
    /// Every base has this many low bits clear. [`Linear::ZERO_BASE`] makes the value a constant.
    pub zeros: u32,
}

impl Shape {
    pub fn uniform() -> Self {
        Linear::flat(1, |_| ()).into()
    }

    pub fn linear(&self) -> Option<&Rc<Linear>> {
        match self {
            Self::Linear(linear) => Some(linear),
            Self::Varying => None,
        }
    }

    pub fn is_uniform(&self) -> bool {
        self.linear().is_some_and(|linear| linear.is_uniform())
    }
}

impl From<Linear> for Shape {
    fn from(linear: Linear) -> Self {
        Self::Linear(Rc::new(linear))
    }
}

impl From<Option<Linear>> for Shape {
    fn from(linear: Option<Linear>) -> Self {
        linear.map_or(Self::Varying, Self::from)
    }
}

fn shorten<T: PartialEq>(mut lanes: Vec<T>) -> Vec<T> {
    if lanes.iter().all(|lane| *lane == lanes[0]) {
        lanes.truncate(1);
    }
    lanes
}

impl Linear {
    pub const ZERO_BASE: u32 = 64;

    /// Lanes with equal keys share a class.
    pub fn new<Key: Hash + Eq>(
        lanes: usize,
        key: impl Fn(usize) -> Key,
        offset: impl Fn(usize) -> i64,
        zeros: u32,
    ) -> Self {
        let (mut classes, mut leaders) = (vec![0], vec![0]);
        if zeros < Self::ZERO_BASE && lanes > 1 {
            let mut previous = key(0);
            let mut known = HashMap::from([(key(0), 0)]);
            for lane in 1..lanes {
                let own = key(lane);
                let class = if own == previous {
                    classes[lane - 1]
                } else {
                    *known.entry(key(lane)).or_insert_with(|| {
                        leaders.push(lane);
                        leaders.len() as u16 - 1
                    })
                };
                classes.push(class);
                previous = own;
            }
        }
        let offsets = shorten((0..lanes).map(offset).collect());
        Self { classes: shorten(classes), offsets, leaders, zeros: zeros.min(Self::ZERO_BASE) }
    }

    /// A value that is the same wherever the key is.
    pub fn flat<Key: Hash + Eq>(lanes: usize, key: impl Fn(usize) -> Key) -> Self {
        Self::new(lanes, key, |_| 0, 0)
    }

    /// One base, plus an offset for each lane.
    pub fn single(lanes: usize, offset: impl Fn(usize) -> i64, zeros: u32) -> Self {
        Self::new(lanes, |_| (), offset, zeros)
    }

    pub fn constant(value: i64) -> Self {
        Self::single(1, |_| value, Self::ZERO_BASE)
    }

    /// How many lanes must be looked at to see every difference: 1, or the whole gang.
    pub fn distinct_lanes(&self) -> usize {
        self.classes.len().max(self.offsets.len())
    }

    pub fn class(&self, lane: usize) -> usize {
        self.classes[if self.classes.len() == 1 { 0 } else { lane }].into()
    }

    pub fn offset(&self, lane: usize) -> i64 {
        self.offsets[if self.offsets.len() == 1 { 0 } else { lane }]
    }

    /// Two lanes with the same place have the same value.
    pub fn place(&self, lane: usize) -> (usize, i64) {
        (self.class(lane), self.offset(lane))
    }

    pub fn leaders(&self) -> &[usize] {
        &self.leaders
    }

    pub fn class_count(&self) -> usize {
        self.leaders.len()
    }

    pub fn is_uniform(&self) -> bool {
        self.distinct_lanes() == 1
    }

    /// Whether the lanes of each class all have one value.
    pub fn is_flat(&self) -> bool {
        (0..self.distinct_lanes())
            .all(|lane| self.offset(lane) == self.offset(self.leaders[self.class(lane)]))
    }

    pub fn is_constant(&self) -> bool {
        self.zeros == Self::ZERO_BASE
    }

    /// The value, if it is one constant in every lane.
    pub fn as_constant(&self) -> Option<i64> {
        (self.is_constant() && self.is_uniform()).then(|| self.offset(0))
    }

    /// The least and the greatest offset among `lanes`.
    pub fn span(&self, lanes: impl Iterator<Item = usize> + Clone) -> (i64, i64) {
        let offsets = lanes.map(|lane| self.offset(lane));
        (offsets.clone().min().unwrap_or(0), offsets.max().unwrap_or(0))
    }

    /// Whether offsets from `least` to `greatest` cannot make the value wrap, given its alignment.
    pub fn stays_aligned(&self, least: i64, greatest: i64) -> bool {
        let zeros = self.zeros.min(63);
        least >> zeros == greatest >> zeros && !self.is_constant() || least == greatest
    }

    /// The simplest shape that can hold both this value and `other`, with this one's offsets.
    pub fn join(&self, other: &Self) -> Self {
        let lanes = self.distinct_lanes().max(other.distinct_lanes());
        let gap = |lane| other.offset(lane).wrapping_sub(self.offset(lane));
        let zeros = (0..lanes)
            .map(|lane| gap(lane).trailing_zeros())
            .fold(self.zeros.min(other.zeros), u32::min);
        let key = |lane| (self.class(lane), other.class(lane), gap(lane));
        if self.offsets.len() == 1 && zeros < Self::ZERO_BASE {
            return Self::new(lanes, key, |_| 0, zeros.min(self.offset(0).trailing_zeros()));
        }
        Self::new(lanes, key, |lane| self.offset(lane), zeros)
    }
}
