//! Memory: allocation, copies and fills, arrays, pools, virtual memory, sharing and peers.

use rosehip_runtime::memory::MemoryError;

use crate::prelude::*;

impl Status for MemoryError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Null
            | Self::Unknown(_)
            | Self::NotFreeable(_)
            | Self::Overrun { .. }
            | Self::Overflow
            | Self::RowTooLong { .. }
            | Self::PitchTooLarge(_)
            | Self::NotManaged(_)
            | Self::Invalid(_) => hipErrorInvalidValue,
            Self::Inaccessible(_) => hipErrorUnknown,
            Self::AlreadyRegistered(_) => hipErrorHostMemoryAlreadyRegistered,
            Self::NotRegistered(_) => hipErrorHostMemoryNotRegistered,
            Self::NoPeer { .. } | Self::PoolOfOtherDevice(_) => hipErrorInvalidDevice,
            Self::PeerAlreadyEnabled(_) => hipErrorPeerAccessAlreadyEnabled,
            Self::PeerNotEnabled(_) => hipErrorPeerAccessNotEnabled,
            Self::OwnHandle => hipErrorInvalidContext,
        }
    }
}
