//! Owned ranges of pages, and the few system calls that change them.

use std::ffi::c_void;
use std::ops::Range;
use std::os::fd::BorrowedFd;

use rosehip_runtime::device::Access;
use rustix::io::Result;
use rustix::mm::{self, Advice, MapFlags, MprotectFlags, MremapFlags, ProtFlags};

pub const PAGE: usize = 4096;
pub const HUGE_PAGE: usize = 2 << 20;

const READ_WRITE: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);
/// The device counts its own memory, so the kernel's heuristic limit is of no use.
const PRIVATE: MapFlags = MapFlags::PRIVATE.union(MapFlags::NORESERVE);

/// Pages that only device code and the user's pointers refer to, never a Rust reference.
pub struct Pages(Range<usize>);

impl Pages {
    /// Zeroed private memory.
    pub fn private(size: usize) -> Result<Self> {
        Self::anonymous(0, size, READ_WRITE, PRIVATE)
    }

    /// Zeroed memory that [`Self::alias`] can show at other addresses.
    pub fn shared(size: usize) -> Result<Self> {
        Self::anonymous(0, size, ProtFlags::empty(), MapFlags::SHARED | MapFlags::NORESERVE)
    }

    pub fn inaccessible(size: usize, preferred: usize) -> Result<Self> {
        Self::anonymous(preferred, size, ProtFlags::empty(), PRIVATE)
    }

    pub fn of_file(file: BorrowedFd<'_>, size: usize) -> Result<Self> {
        // SAFETY: without `FIXED` the kernel picks unused addresses.
        let start = unsafe { mm::mmap(pointer(0), size, READ_WRITE, MapFlags::SHARED, file, 0)? };
        Ok(Self::at(start, size))
    }

    fn anonymous(hint: usize, size: usize, protection: ProtFlags, flags: MapFlags) -> Result<Self> {
        // SAFETY: without `FIXED` the kernel picks unused addresses.
        let start = unsafe { mm::mmap_anonymous(pointer(hint), size, protection, flags)? };
        Ok(Self::at(start, size))
    }

    fn at(start: *mut c_void, size: usize) -> Self {
        let start = start.expose_provenance();
        Self(start..start + size)
    }

    pub fn range(&self) -> Range<usize> {
        self.0.clone()
    }

    /// Replaces `range` with zeroed private memory, which takes no room until it is touched.
    pub fn renew(&self, range: Range<usize>) -> Result<()> {
        self.replace(range.clone(), READ_WRITE)?;
        self.prefer_huge_pages(range);
        Ok(())
    }

    /// Replaces `range` with inaccessible addresses.
    pub fn vacate(&self, range: Range<usize>) -> Result<()> {
        self.replace(range, ProtFlags::empty())
    }

    fn replace(&self, range: Range<usize>, protection: ProtFlags) -> Result<()> {
        let (start, size) = self.part(range);
        // SAFETY: the part is ours, and no reference points into it.
        unsafe { mm::mmap_anonymous(start, size, protection, PRIVATE | MapFlags::FIXED).map(drop) }
    }

    /// Replaces `range` with the first pages of `source`, which is shared memory.
    pub fn alias(&self, range: Range<usize>, source: &Self) -> Result<()> {
        let (start, size) = self.part(range);
        let (source, _) = source.part(source.0.start..source.0.start + size);
        // SAFETY: the part is ours, and an old size of zero leaves the source where it is.
        unsafe { mm::mremap_fixed(source, 0, size, MremapFlags::MAYMOVE, start).map(drop) }
    }

    /// Fills `self` from the start of `range` of `source`.
    pub fn copy_from(&self, source: &Self, range: Range<usize>) {
        let (from, size) = source.part(range);
        let (to, _) = self.part(self.0.start..self.0.start + size);
        // SAFETY: both parts are mapped, and they belong to different mappings.
        unsafe { to.copy_from_nonoverlapping(from, size) }
    }

    pub fn protect(&self, range: Range<usize>, access: Access) -> Result<()> {
        let flags = match access {
            Access::None => MprotectFlags::empty(),
            Access::Read => MprotectFlags::READ,
            Access::ReadWrite => MprotectFlags::READ | MprotectFlags::WRITE,
        };
        let (start, size) = self.part(range);
        // SAFETY: the part is ours, and no reference points into it.
        unsafe { mm::mprotect(start, size, flags) }
    }

    pub fn prefer_huge_pages(&self, range: Range<usize>) {
        let (start, size) = self.part(range);
        // SAFETY: the advice changes no contents. A kernel that lacks huge pages refuses it.
        _ = unsafe { mm::madvise(start, size, Advice::LinuxHugepage) };
    }

    fn part(&self, range: Range<usize>) -> (*mut c_void, usize) {
        assert!(self.0.start <= range.start && range.end <= self.0.end);
        (pointer(range.start), range.len())
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the pages are ours, and no reference points into them.
        _ = unsafe { mm::munmap(pointer(self.0.start), self.0.len()) };
    }
}

/// Fails unless the process has every page of `range` mapped.
pub fn check_mapped(range: Range<usize>) -> Result<()> {
    let start = range.start - range.start % PAGE;
    // SAFETY: an asynchronous `msync` only looks the range up.
    unsafe { mm::msync(pointer(start), range.end - start, mm::MsyncFlags::ASYNC) }
}

fn pointer(address: usize) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(address)
}
