//! Hands out whole pages, and keeps freed ones so that most allocations make no system call.
//!
//! No two blocks share a page, so one can be turned into shared memory while its neighbours are in
//! use. Every block has mapped memory on both sides: programs that read a little out of bounds get
//! away with it on a GPU, which maps memory in far larger units.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use rustix::io::Result;

use super::pages::{HUGE_PAGE, PAGE, Pages};

/// Blocks up to this size are cut from chunks, and larger ones get a mapping each.
const LARGEST_CUT: usize = HUGE_PAGE;
const CHUNK: usize = 64 << 20;
/// How much freed memory may stay resident.
const WARM_LIMIT: usize = 512 << 20;
const MARGIN: usize = 64 << 10;

pub struct Extent {
    pub pages: Arc<Pages>,
    pub range: Range<usize>,
    /// Counts the extents that were made before this one.
    pub serial: usize,
}

impl Extent {
    fn new(pages: Arc<Pages>, range: Range<usize>) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Self { pages, range, serial: MADE.fetch_add(1, Ordering::Relaxed) }
    }

    /// `size` bytes that start on a huge page.
    fn map(size: usize) -> Result<Self> {
        let pages = Pages::private(size + HUGE_PAGE + 2 * MARGIN)?;
        let start = (pages.range().start + MARGIN).next_multiple_of(HUGE_PAGE);
        pages.prefer_huge_pages(start..start + size);
        Ok(Self::new(Arc::new(pages), start..start + size))
    }

    fn cut(&mut self, size: usize) -> Self {
        self.range.start += size;
        Self::new(self.pages.clone(), self.range.start - size..self.range.start)
    }
}

#[derive(Default)]
struct BySize(BTreeMap<usize, Vec<Extent>>);

impl BySize {
    fn pop(&mut self, size: usize) -> Option<Extent> {
        self.0.get_mut(&size)?.pop()
    }

    fn push(&mut self, extent: Extent) {
        self.0.entry(extent.range.len()).or_default().push(extent);
    }
}

struct Heap {
    chunk: Option<Extent>,
    /// Freed extents that may still be resident.
    warm: BySize,
    warm_bytes: usize,
    /// Freed parts of chunks that are not.
    cold: BySize,
}

static HEAP: Mutex<Heap> = Mutex::new(Heap {
    chunk: None,
    warm: BySize(BTreeMap::new()),
    warm_bytes: 0,
    cold: BySize(BTreeMap::new()),
});

/// Rounds up to one of eight sizes for each doubling, so that freed extents fit later requests.
fn size_class(size: usize) -> usize {
    size.next_multiple_of(PAGE.max(size.next_power_of_two() / 16))
}

pub fn take(size: usize) -> Result<Extent> {
    let size = size_class(size);
    let mut heap = HEAP.lock();
    if let Some(extent) = heap.warm.pop(size) {
        heap.warm_bytes -= size;
        return Ok(extent);
    }
    if size > LARGEST_CUT {
        drop(heap);
        return Extent::map(size);
    }
    if let Some(extent) = heap.cold.pop(size) {
        return Ok(extent);
    }
    let chunk = match &mut heap.chunk {
        Some(chunk) if chunk.range.len() >= size => chunk,
        exhausted => exhausted.insert(Extent::map(CHUNK)?),
    };
    Ok(chunk.cut(size))
}

/// Takes back an extent of private memory, to be used again as it is.
pub fn recycle(extent: Extent) {
    let size = extent.range.len();
    if size > WARM_LIMIT {
        return discard(extent);
    }
    let mut heap = HEAP.lock();
    let mut evicted = BySize::default();
    if heap.warm_bytes + size > WARM_LIMIT {
        evicted = std::mem::take(&mut heap.warm);
        heap.warm_bytes = 0;
    }
    heap.warm_bytes += size;
    heap.warm.push(extent);
    drop(heap);
    evicted.0.into_values().flatten().for_each(discard);
}

/// Gives an extent's memory back to the system.
pub fn discard(extent: Extent) {
    if extent.range.len() <= LARGEST_CUT && extent.pages.renew(extent.range.clone()).is_ok() {
        HEAP.lock().cold.push(extent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn size_classes_waste_at_most_an_eighth() {
        for size in (1..40).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]) {
            let class = size_class(size);
            assert!(class >= size && class.is_multiple_of(PAGE));
            assert!(class - size < PAGE.max(size / 8 + 1));
            assert_eq!(size_class(class), class);
        }
    }

    #[test]
    fn a_recycled_extent_serves_the_next_request_of_its_size() {
        let first = take(7 * PAGE).unwrap();
        let range = first.range.clone();
        recycle(first);
        assert_eq!(take(7 * PAGE - 1).unwrap().range, range);
    }
}
