//! How work passes between threads, and how threads sleep and wake.
//!
//! Nothing here knows what the work is, and all synchronisation comes from `super::sync`, so that
//! `tests/protocol.rs` can check this very code under loom.

mod board;
mod lane;
mod timeline;

pub use board::{Board, Found, Place};
pub use lane::{Lane, Turn};
pub use timeline::Timeline;

use super::sync;
