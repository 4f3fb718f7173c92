//! The memory behind `malloc` and `new` in kernels.

use std::alloc::{self, Layout};
use std::collections::HashMap;
use std::ptr;

use parking_lot::Mutex;

/// As on AMD hardware, the heap grows on demand, up to the device's memory.
pub struct Heap {
    capacity: usize,
    live: Mutex<Live>,
}

#[derive(Default)]
struct Live {
    layouts: HashMap<usize, Layout>,
    bytes: usize,
}

impl Heap {
    const ALIGNMENT: usize = 16;

    pub fn new(capacity: usize) -> Self {
        Self { capacity, live: Mutex::default() }
    }

    /// Null for no bytes, and for more than are left.
    pub fn allocate(&self, bytes: usize) -> *mut u8 {
        let mut live = self.live.lock();
        let fits = (1..=self.capacity - live.bytes).contains(&bytes);
        let Some(layout) = Layout::from_size_align(bytes, Self::ALIGNMENT).ok().filter(|_| fits)
        else {
            return ptr::null_mut();
        };
        // SAFETY: the size is not zero.
        let memory = unsafe { alloc::alloc(layout) };
        if !memory.is_null() {
            live.bytes += bytes;
            live.layouts.insert(memory.expose_provenance(), layout);
        }
        memory
    }

    /// False, and does nothing, unless `memory` is a live allocation.
    #[must_use]
    pub fn free(&self, memory: *mut u8) -> bool {
        let mut live = self.live.lock();
        let Some(layout) = live.layouts.remove(&memory.addr()) else { return false };
        live.bytes -= layout.size();
        // SAFETY: `allocate` made it with this layout, and it has just left the table.
        unsafe { alloc::dealloc(memory, layout) };
        true
    }

    pub fn clear(&self) {
        for (address, layout) in std::mem::take(&mut *self.live.lock()).layouts {
            // SAFETY: `allocate` made it with this layout, and it has just left the table.
            unsafe { alloc::dealloc(ptr::with_exposed_provenance_mut(address), layout) };
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freeing_makes_room_in_a_full_heap() {
        let heap = Heap::new(100);
        let first = heap.allocate(60);
        assert!(!first.is_null());
        assert!(heap.allocate(41).is_null());
        assert!(heap.free(first));
        assert!(!heap.allocate(100).is_null());
    }

    #[test]
    fn a_second_free_is_refused() {
        let heap = Heap::new(100);
        let memory = heap.allocate(8);
        assert!(heap.free(memory));
        assert!(!heap.free(memory));
    }
}
