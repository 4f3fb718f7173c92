//! HIP's C types and constants, generated from the headers in `include/hip`.
//!
//! An enum is an integer newtype, since a C caller can pass any value.

#[allow(non_camel_case_types, non_snake_case, non_upper_case_globals, unused_imports)]
#[allow(clippy::all, unsafe_op_in_unsafe_fn, unnecessary_transmutes)]
#[allow(unpredictable_function_pointer_comparisons)]
#[rustfmt::skip]
mod generated;

pub use generated::*;

impl Default for hipError_t {
    fn default() -> Self {
        Self::hipSuccess
    }
}
