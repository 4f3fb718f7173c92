//! `libamdhip64.so`: HIP's C interface.
//!
//! An entry point converts its arguments, calls the runtime and writes the result. Its caller
//! promises what HIP's documentation asks: that each pointer is null or valid for its stated use.
#![allow(non_upper_case_globals)]

mod boundary;
mod context;
mod device;
mod errors;
mod event;
mod graph;
mod interop;
mod introspection;
mod launch;
mod memory;
mod module;
#[cfg(test)]
mod reference;
mod stream;
mod texture;

/// What every file of entry points needs.
mod prelude {
    pub use std::ffi::{c_char, c_int, c_uint, c_void};

    pub use rosehip_abi::*;
    pub use rosehip_capi_macros::hip_api;
    pub use rosehip_runtime::Context;
    pub use rosehip_runtime::handle::Resource;

    pub use crate::boundary::{
        Failure, Handle, HipResult, In, Out, Status, StreamArg, Text, invalid, require,
    };
    pub use crate::errors::codes::*;
}
