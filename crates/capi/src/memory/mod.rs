//! Memory: allocation, copies and fills, arrays, pools, virtual memory, sharing and peers.

mod allocate;
mod array;
mod array_copy;
mod batch;
mod copy;
mod describe;
mod fill;
mod ipc;
mod managed;
mod peer;
mod pointer;
mod pool;
mod symbol;
mod virtual_memory;

pub use array::{channels_of, driver_format_of, format_from_channels, format_from_driver};
pub use describe::{
    Direction, copy_from_driver, copy_from_parms, driver_of_copy, linear_copy, parms_of_copy,
};
pub use fill::{fill_from_params, params_of_fill};
pub use pool::access_list;
use rosehip_runtime::memory::MemoryError;
pub use symbol::{copy_from_symbol, copy_to_symbol};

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
