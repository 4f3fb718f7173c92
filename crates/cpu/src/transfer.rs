//! Copies and fills, in pieces that several threads can share.

use std::arch::x86_64::{__m128i, _mm_set1_epi32, _mm_sfence, _mm_stream_si128};
use std::ops::Range;
use std::{ptr, slice};

use rosehip_runtime::operation::{Copy3D, Extent, Fill, Region};

/// The unit of sharing. It is a multiple of every fill's element size.
const PIECE_BYTES: usize = 32 << 10;

/// A transfer this large bypasses the caches, which it would only flush. The C library would do so
/// too, but it sees one piece at a time.
const STREAMING_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
enum Source {
    Memory(Region),
    /// Four bytes of a fill's repeated value.
    Pattern(u32),
}

#[derive(Clone, Copy)]
pub struct Transfer {
    source: Source,
    destination: Region,
    extent: Extent,
    piece_bytes: usize,
}

impl Transfer {
    pub fn copy(copy: &Copy3D) -> Self {
        let mut transfer = Self::new(Source::Memory(copy.source), copy.destination, copy.extent);
        let [read, written] = [copy.source, copy.destination].map(|side| span(side, copy.extent));
        if read.start < written.end && written.start < read.end {
            // One piece, so that a row moves as `memmove` would move it.
            transfer.piece_bytes = transfer.bytes();
        }
        transfer
    }

    pub fn fill(fill: &Fill) -> Self {
        let pattern = match fill.element_bytes {
            1 => (fill.value & 0xff) * 0x0101_0101,
            2 => (fill.value & 0xffff) * 0x0001_0001,
            _ => fill.value,
        };
        Self::new(Source::Pattern(pattern), fill.destination, fill.extent)
    }

    /// Joins rows that follow one another with no gap.
    fn new(source: Source, destination: Region, mut extent: Extent) -> Self {
        let Extent { width, height, depth } = extent;
        let is_dense = |side: Region| {
            (height == 1 || side.pitch == width)
                && (depth == 1 || side.slice_pitch == width * height)
        };
        if is_dense(destination) && !matches!(source, Source::Memory(side) if !is_dense(side)) {
            extent = Extent::linear(width * height * depth);
        }
        Self { source, destination, extent, piece_bytes: PIECE_BYTES }
    }

    fn bytes(&self) -> usize {
        self.extent.width * self.extent.height * self.extent.depth
    }

    pub fn pieces(&self) -> u64 {
        self.bytes().div_ceil(self.piece_bytes) as u64
    }

    /// # Safety
    /// The regions must still be the valid memory that the runtime found them to be.
    pub unsafe fn run(&self, pieces: Range<u64>) {
        let Extent { width, height, .. } = self.extent;
        let end = self.bytes().min(pieces.end as usize * self.piece_bytes);
        let mut at = pieces.start as usize * self.piece_bytes;
        while at < end {
            let (row, column) = (at / width, at % width);
            let bytes = (width - column).min(end - at);
            let locate = |side: Region| {
                let offset = row / height * side.slice_pitch + row % height * side.pitch + column;
                ptr::with_exposed_provenance_mut::<u8>(side.address + offset)
            };
            let destination = locate(self.destination);
            // SAFETY: these bytes are part of one row of each region.
            unsafe {
                let is_streamed = self.bytes() >= STREAMING_BYTES
                    && self.piece_bytes == PIECE_BYTES
                    && (destination.addr() | bytes).is_multiple_of(64);
                match self.source {
                    Source::Memory(source) if is_streamed => {
                        let source = locate(source).cast::<__m128i>();
                        stream(destination, bytes, |index| source.add(index).read_unaligned());
                    }
                    Source::Pattern(it) if is_streamed => {
                        stream(destination, bytes, |_| _mm_set1_epi32(it as i32))
                    }
                    Source::Memory(source) => ptr::copy(locate(source), destination, bytes),
                    Source::Pattern(it) => fill(slice::from_raw_parts_mut(destination, bytes), it),
                }
            }
            at += bytes;
        }
    }
}

fn span(side: Region, extent: Extent) -> Range<usize> {
    let last_row = (extent.depth - 1) * side.slice_pitch + (extent.height - 1) * side.pitch;
    side.address..side.address + last_row + extent.width
}

/// # Safety
/// `destination` must be aligned to 16 bytes, and `bytes` there must be writable.
unsafe fn stream(destination: *mut u8, bytes: usize, vector: impl Fn(usize) -> __m128i) {
    // SAFETY: every store is within `bytes`, and the fence comes before any other access to them.
    unsafe {
        for index in 0..bytes / size_of::<__m128i>() {
            _mm_stream_si128(destination.cast::<__m128i>().add(index), vector(index));
        }
        _mm_sfence();
    }
}

fn fill(bytes: &mut [u8], pattern: u32) {
    let word = pattern.to_le_bytes();
    if word == [word[0]; 4] {
        return bytes.fill(word[0]);
    }
    let (words, rest) = bytes.as_chunks_mut();
    words.fill(word);
    rest.copy_from_slice(&word[..rest.len()]);
}
