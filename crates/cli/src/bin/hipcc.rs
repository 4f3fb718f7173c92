//! The HIP compiler driver. Under the name `clang++`, which CMake insists on, it has clang's defaults.
#![forbid(unsafe_code)]

use std::process::ExitCode;

use rosehip_cli::driver::{self, Defaults};

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let as_clang =
        arguments.next().is_some_and(|name| name.as_encoded_bytes().ends_with(b"clang++"));
    let defaults = if as_clang { Defaults::Clang } else { Defaults::Hipcc };
    rosehip_cli::finish("hipcc", driver::run(arguments.collect(), defaults))
}
