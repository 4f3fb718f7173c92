//! Guarded memory for kernels' stacks and blocks, and each thread's pool of it.

use std::ptr::{self, NonNull};

use corosensei::stack::valgrind::ValgrindStackRegistration;

use super::Fault;

/// The inaccessible bytes on each side of a mapping.
pub const GUARD_BYTES: usize = 64 << 10;

/// Sizes are rounded up to this, so that most kernels can reuse each other's mappings.
const SIZE_STEP: usize = 256 << 10;

/// Anonymous memory between two guards. Pages cost nothing until they are touched.
pub struct Mapping {
    start: NonNull<u8>,
    bytes: usize,
}

impl Mapping {
    pub fn new(bytes: usize) -> Result<Self, Fault> {
        let bytes = bytes.checked_next_multiple_of(SIZE_STEP).ok_or(Fault::OutOfMemory)?;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        // SAFETY: this maps fresh memory, and opens only a part of that memory.
        unsafe {
            let whole =
                libc::mmap(ptr::null_mut(), bytes + 2 * GUARD_BYTES, libc::PROT_NONE, flags, -1, 0);
            if whole == libc::MAP_FAILED {
                return Err(Fault::OutOfMemory);
            }
            let start = whole.byte_add(GUARD_BYTES);
            let mapping = Self { start: NonNull::new_unchecked(start.cast()), bytes };
            match libc::mprotect(start, bytes, libc::PROT_READ | libc::PROT_WRITE) {
                0 => Ok(mapping),
                _ => Err(Fault::OutOfMemory),
            }
        }
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let whole = self.start().wrapping_sub(GUARD_BYTES);
        // SAFETY: this is the whole of what `new` mapped.
        unsafe { libc::munmap(whole.cast(), self.bytes + 2 * GUARD_BYTES) };
    }
}

pub struct Stack {
    _registration: ValgrindStackRegistration,
    mapping: Mapping,
    /// Unused bytes at the top. Stacks that all began on a page boundary would share a cache set.
    colour: usize,
}

impl Stack {
    #[inline]
    pub fn top(&self) -> *mut u8 {
        self.mapping.start().wrapping_add(self.mapping.bytes - self.colour)
    }

    #[inline]
    pub fn floor(&self) -> usize {
        self.mapping.start.addr().get()
    }
}

/// One thread's idle stacks and block memory. The last given back is the first reused.
#[derive(Default)]
pub struct Pool {
    stacks: Vec<Stack>,
    blocks: Vec<Mapping>,
    stacks_made: usize,
}

impl Pool {
    const KEPT_STACKS: usize = 128;
    const KEPT_BLOCKS: usize = 32;

    #[inline]
    pub fn take_stack(&mut self, bytes: usize) -> Result<Stack, Fault> {
        match self.stacks.pop() {
            Some(stack) if stack.mapping.bytes - stack.colour >= bytes => Ok(stack),
            _ => self.make_stack(bytes),
        }
    }

    #[cold]
    fn make_stack(&mut self, bytes: usize) -> Result<Stack, Fault> {
        self.stacks_made += 1;
        let colour = self.stacks_made * 5 % 64 * 64;
        let mapping = Mapping::new(bytes.saturating_add(colour))?;
        let _registration = ValgrindStackRegistration::new(mapping.start(), mapping.bytes);
        Ok(Stack { _registration, mapping, colour })
    }

    #[inline]
    pub fn return_stack(&mut self, stack: Stack) {
        self.stacks.push(stack);
    }

    #[inline]
    pub fn take_block(&mut self, bytes: usize) -> Result<Mapping, Fault> {
        match self.blocks.pop() {
            Some(block) if block.bytes >= bytes => Ok(block),
            _ => Mapping::new(bytes),
        }
    }

    #[inline]
    pub fn return_block(&mut self, block: Mapping) {
        self.blocks.push(block);
    }

    /// Unmaps what a burst of waiting blocks has left behind.
    pub fn trim(&mut self) {
        self.stacks.truncate(Self::KEPT_STACKS);
        self.blocks.truncate(Self::KEPT_BLOCKS);
    }
}
