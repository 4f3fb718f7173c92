//! What the command-line programs share.
#![forbid(unsafe_code)]

pub mod doctor;
pub mod driver;
pub mod explain;

use std::process::ExitCode;

/// A failure that a child process has already explained to the user.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a child process failed")
    }
}

/// Prints a program's error, as compilers do, and gives its exit status.
pub fn finish(program: &str, result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if !error.is::<Reported>() {
        eprintln!("{program}: error: {error:#}");
    }
    ExitCode::FAILURE
}

/// HIP's version in the form that build systems parse: `X.Y.Z-build`.
pub fn hip_version() -> String {
    format!("{}-rosehip", rosehip_toolchain::HIP_VERSION)
}
