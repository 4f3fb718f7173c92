//! `rosehip explain`: how each kernel of a source file is compiled for this CPU.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rosehip_object::{CodeObject, Job};
use rosehip_toolchain::{Compiler, Install};

use crate::driver::{self, Defaults};

const MAX_BLOCK_THREADS: u32 = 1024;

/// Reads `X`, `X,Y` or `X,Y,Z`.
pub fn parse_block(text: &str) -> Result<[u32; 3]> {
    let given: Vec<u32> =
        text.split(',').map(|extent| extent.trim().parse()).collect::<Result<_, _>>()?;
    let threads = given.iter().fold(1_u32, |threads, &extent| threads.saturating_mul(extent));
    ensure!(
        given.len() <= 3 && (1..=MAX_BLOCK_THREADS).contains(&threads),
        "a block has up to three extents, and from 1 to {MAX_BLOCK_THREADS} threads"
    );
    Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
}

pub fn run(file: PathBuf, block: Option<[u32; 3]>, mut options: Vec<OsString>) -> Result<()> {
    let target = rosehip_cpu::Settings::from_environment()?.target(block);
    let folder = tempfile::tempdir()?;
    let object = folder.path().join("kernels.co");
    options.extend(["--genco".into(), file.clone().into(), "-o".into(), object.clone().into()]);
    driver::run(options, Defaults::Hipcc)?;
    let contents = CodeObject::read(&std::fs::read(object)?)?.contents().clone();
    ensure!(!contents.kernels.is_empty(), "{} has no kernels", file.display());
    let report = Compiler::of(Install::current()?)?.run(&Job::Explain { contents, target })?;
    Ok(std::io::stdout().write_all(&report)?)
}
