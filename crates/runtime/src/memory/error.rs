//! Why a request about memory is refused.

use crate::Address;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MemoryError {
    #[error("a pointer is null")]
    Null,
    #[error("{0:#x} is not in memory that HIP allocated or registered")]
    Unknown(Address),
    #[error("{0:#x} is not the start of an allocation that this call can free")]
    NotFreeable(Address),
    #[error("{len} bytes at offset {offset} overrun an allocation of {size} bytes")]
    Overrun { offset: usize, len: usize, size: usize },
    #[error("a size or an offset is too large to represent")]
    Overflow,
    #[error("rows of {width} bytes at offset {offset} do not fit a pitch of {pitch}")]
    RowTooLong { offset: usize, width: usize, pitch: usize },
    #[error("a pitch of {0} bytes is over the device's limit")]
    PitchTooLarge(usize),
    #[error("{0:#x} is not mapped with the access that is needed")]
    Inaccessible(Address),
    #[error("{0:#x} is not in managed memory")]
    NotManaged(Address),
    #[error("memory at {0:#x} is already registered")]
    AlreadyRegistered(Address),
    #[error("{0:#x} is not the start of registered memory")]
    NotRegistered(Address),
    #[error("device {device} cannot access device {peer}")]
    NoPeer { device: usize, peer: usize },
    #[error("access to device {0} is already enabled")]
    PeerAlreadyEnabled(usize),
    #[error("access to device {0} is not enabled")]
    PeerNotEnabled(usize),
    #[error("a process cannot open a handle that it exported itself")]
    OwnHandle,
    #[error("the pool belongs to device {0}")]
    PoolOfOtherDevice(usize),
    #[error("{0}")]
    Invalid(&'static str),
}

pub(super) fn require(condition: bool, rule: &'static str) -> Result<(), MemoryError> {
    if condition { Ok(()) } else { Err(MemoryError::Invalid(rule)) }
}
