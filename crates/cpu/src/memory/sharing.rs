//! Memory that other processes can map.
//!
//! An allocation is private until it is exported, which moves it into a memory file at the same
//! address. The handle names the exporter's descriptor of that file, which another process of the
//! same user opens through `/proc`. Nothing is left behind if the exporter dies.

use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceError, DeviceResult, Imported, IpcHandle};
use rustix::fs::{self, MemfdFlags, Mode, OFlags, SealFlags};

use super::pages::Pages;
use super::{Block, system_error};

const SIGNATURE: u64 = u64::from_le_bytes(*b"rosehipM");
/// No process can shorten the file under another's mapping.
const SEALS: SealFlags = SealFlags::SHRINK.union(SealFlags::GROW);

pub struct MemoryFile {
    descriptor: OwnedFd,
    inode: u64,
    size: usize,
}

impl MemoryFile {
    pub fn create(size: usize) -> DeviceResult<Self> {
        let create = || {
            let file =
                fs::memfd_create("rosehip", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
            fs::ftruncate(&file, size as u64)?;
            fs::fcntl_add_seals(&file, SEALS)?;
            Ok(Self { inode: fs::fstat(&file)?.st_ino, descriptor: file, size })
        };
        create().map_err(system_error)
    }

    /// Gives `None` for any other kind of file.
    pub fn adopt(file: BorrowedFd<'_>) -> Option<Self> {
        let status = fs::fstat(file).ok()?;
        let (inode, size) = (status.st_ino, status.st_size as usize);
        let descriptor = file.try_clone_to_owned().ok()?;
        fs::fcntl_get_seals(file).ok()?.contains(SEALS).then_some(Self { descriptor, inode, size })
    }

    pub fn map(&self) -> DeviceResult<Pages> {
        Pages::of_file(self.descriptor.as_fd(), self.size).map_err(system_error)
    }

    pub fn duplicate(&self) -> DeviceResult<OwnedFd> {
        rustix::io::fcntl_dupfd_cloexec(&self.descriptor, 0).map_err(system_error)
    }
}

pub fn export(block: &mut Block, range: Range<Address>) -> DeviceResult<IpcHandle> {
    let extent = &block.extent;
    let file = MemoryFile::create(extent.range.len())?;
    let shared = file.map()?;
    shared.copy_from(&extent.pages, extent.range.start..range.end);
    extent.pages.alias(extent.range.clone(), &shared).map_err(system_error)?;
    let ticket = Ticket {
        process: std::process::id().into(),
        descriptor: file.descriptor.as_raw_fd() as u64,
        inode: file.inode,
        offset: (range.start - extent.range.start) as u64,
        size: range.len() as u64,
    };
    block.file = Some(file);
    Ok(ticket.encode())
}

pub fn advance(handle: &IpcHandle, bytes: usize) -> IpcHandle {
    let whole = Ticket::decode(handle).expect("the handle is this device's");
    Ticket { offset: whole.offset + bytes as u64, size: whole.size - bytes as u64, ..whole }
        .encode()
}

pub struct Import {
    range: Range<Address>,
    _pages: Pages,
}

impl Imported for Import {
    fn range(&self) -> Range<Address> {
        self.range.clone()
    }
}

pub fn import(handle: &IpcHandle) -> DeviceResult<Import> {
    let stale = || DeviceError::InvalidValue("the handle names no live allocation".into());
    let ticket = Ticket::decode(handle).ok_or_else(stale)?;
    let pages = ticket.open().ok_or_else(stale)?.map()?;
    let start = pages.range().start + ticket.offset as usize;
    Ok(Import { range: start..start + ticket.size as usize, _pages: pages })
}

/// What a handle says: some bytes of a file that a process has open.
struct Ticket {
    process: u64,
    descriptor: u64,
    inode: u64,
    offset: u64,
    size: u64,
}

impl Ticket {
    fn encode(&self) -> IpcHandle {
        let Self { process, descriptor, inode, offset, size } = *self;
        let words = [SIGNATURE, process, descriptor, inode, offset, size, 0, 0];
        words.map(u64::to_le_bytes).as_flattened().try_into().expect("eight words")
    }

    fn decode(handle: &IpcHandle) -> Option<Self> {
        let [signature, process, descriptor, inode, offset, size] =
            std::array::from_fn(|index| u64::from_le_bytes(handle.as_chunks().0[index]));
        (signature == SIGNATURE).then_some(Self { process, descriptor, inode, offset, size })
    }

    fn open(&self) -> Option<MemoryFile> {
        let path = format!("/proc/{}/fd/{}", self.process, self.descriptor);
        // The descriptor may now be something else, which it could do harm even to open.
        if fs::stat(&path).ok()?.st_ino != self.inode {
            return None;
        }
        let file = fs::open(&path, OFlags::RDWR | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let file = MemoryFile::adopt(file.as_fd())?;
        let fits = self.size != 0 && self.offset.checked_add(self.size)? <= file.size as u64;
        (fits && file.inode == self.inode).then_some(file)
    }
}
