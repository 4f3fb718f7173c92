//! The `rosehip` command.
#![forbid(unsafe_code)]

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use rosehip_cli::driver::{self, Defaults};

/// Runs HIP programs on any x86-64 CPU and on NVIDIA GPUs.
#[derive(Parser)]
#[command(name = "rosehip", version)]
enum Action {
    /// Compile a HIP source file and run it
    #[command(override_usage = "rosehip run FILE [HIPCC_OPTION]... [-- ARGUMENT...]")]
    Run {
        file: PathBuf,
        /// Options and further files for hipcc, then -- and the program's arguments
        #[arg(allow_hyphen_values = true, value_name = "HIPCC_OPTION")]
        options: Vec<OsString>,
    },
    /// Say how each kernel of a HIP source file runs on this CPU, and what is slow in it
    Explain {
        /// The block shape that the kernels are launched with [default: 256 threads]
        #[arg(long, value_name = "X[,Y[,Z]]", value_parser = rosehip_cli::explain::parse_block)]
        block: Option<[u32; 3]>,
        file: PathBuf,
        /// Options for hipcc
        #[arg(allow_hyphen_values = true, value_name = "HIPCC_OPTION")]
        options: Vec<OsString>,
    },
    /// List the devices that a program would use, and say why any cannot be used
    Devices,
    /// Check that programs can be built and run, and say what is missing
    Doctor,
}

fn compile_and_run(file: PathBuf) -> Result<()> {
    // clap drops a `--` that comes first, so the split is made on the words as they were typed.
    let mut words = std::env::args_os().skip(2);
    let mut options: Vec<_> = words.by_ref().take_while(|word| word != "--").collect();
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    options.extend(["-o".into(), program.clone().into()]);
    driver::run(options, Defaults::Hipcc)?;
    // The program replaces this process, so nothing would be left to clean up after it.
    let program = File::open(program).context("hipcc made no program")?;
    folder.close()?;
    let mut command = Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()));
    let error = command.arg0(file.with_extension("")).args(words).exec();
    Err(error).context("cannot run the program")
}

fn list_devices() -> Result<()> {
    let survey = rosehip_devices::survey();
    write!(std::io::stdout(), "{survey}")?;
    Ok(survey.devices.map(drop)?)
}

fn main() -> ExitCode {
    let result = match Action::parse() {
        Action::Run { file, .. } => compile_and_run(file),
        Action::Explain { block, file, options } => rosehip_cli::explain::run(file, block, options),
        Action::Devices => list_devices(),
        Action::Doctor => rosehip_cli::doctor::run(),
    };
    rosehip_cli::finish("rosehip", result)
}
