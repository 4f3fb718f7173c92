//! Copies and fills as devices see them: raw addresses, in bounds, and never empty.

use super::Retained;
use crate::Address;

/// Copies `depth` slices of `height` rows of `width` bytes.
///
/// A queue has finished with a [`Residence::Pageable`] side by the time that `submit` returns: it
/// stages the bytes or waits. A plan reads and writes such memory when the step runs.
#[derive(Clone)]
pub struct Copy3D {
    pub source: Region,
    pub destination: Region,
    pub extent: Extent,
    pub retained: Option<Retained>,
}

/// Writes one value over `depth` slices of `height` rows of `width` bytes.
#[derive(Clone)]
pub struct Fill {
    pub destination: Region,
    pub extent: Extent,
    /// Its low `element_bytes` are repeated.
    pub value: u32,
    /// 1, 2 or 4, which divides the width.
    pub element_bytes: u8,
    pub retained: Option<Retained>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The first byte.
    pub address: Address,
    /// Bytes from one row to the next.
    pub pitch: usize,
    /// Bytes from one slice to the next.
    pub slice_pitch: usize,
    pub residence: Residence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Residence {
    Device,
    Managed,
    /// Allocated as pinned, or registered.
    Pinned,
    Pageable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// In bytes.
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

impl Extent {
    pub fn linear(bytes: usize) -> Self {
        Self { width: bytes, height: 1, depth: 1 }
    }

    pub fn is_linear(&self) -> bool {
        self.height == 1 && self.depth == 1
    }
}
