//! Checks the kernel compiler on seeded random kernels, against an interpreter.
//!
//! Each batch becomes one program, target/random-kernels/FIRST.hip, which holds the interpreter's
//! checksums and so checks itself, on any device. By default a batch runs on both CPU paths at one
//! instruction set. `RANDOM_KERNELS=FIRST..END` picks other seeds, and runs them at all three.

mod generate;
mod kernel;
mod operators;
mod reference;
mod source;

use std::ops::Range;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use rosehip_tests::{Outcome, checkout, command};

const DEFAULT_SEEDS: Range<u64> = 0..200;
const BATCH: u64 = 20;
const INSTRUCTION_SETS: [&str; 3] = ["x86-64-v4", "x86-64-v3", "x86-64"];

fn chosen_seeds() -> Option<Range<u64>> {
    let text = env::var("RANDOM_KERNELS").ok()?;
    let parse = || {
        let (first, end) = text.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    };
    Some(parse().expect("RANDOM_KERNELS should be FIRST..END"))
}

fn check_batch(seeds: Range<u64>, warp_size: u32, instruction_sets: &[&str]) -> Result<(), Failed> {
    let program = checkout(&format!("target/random-kernels/{}", seeds.start));
    let file = program.with_extension("hip");
    let kernels: Vec<_> = seeds.map(generate::kernel).collect();
    let checksums: Vec<_> = kernels.iter().map(|it| reference::checksum(it, warp_size)).collect();
    fs::create_dir_all(checkout("target/random-kernels"))?;
    fs::write(&file, source::program(&kernels, &checksums))?;

    let mut hipcc = command(checkout("target/prefix/bin/hipcc"));
    hipcc.arg(if warp_size == 64 { "--offload-arch=gfx942" } else { "--offload-arch=gfx1030" });
    let built = Outcome::of(hipcc.args(["-w", "-Xarch_host", "-O0", "-o"]).args([&program, &file]));
    if built.status != Some(0) {
        return Err(built.err.into());
    }

    let mut faults = String::new();
    for isa in instruction_sets {
        for path in [None, Some(("ROSEHIP_CPU_PATH", "general"))] {
            let ran = Outcome::of(command(&program).env("ROSEHIP_CPU_ISA", isa).envs(path));
            if ran.status != Some(0) || ran.out != format!("{} agree\n", kernels.len()) {
                let path = path.map_or("default", |(_, name)| name);
                faults += &format!("{isa}, {path} path: {:?}\n{}{}", ran.status, ran.out, ran.err);
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n{faults}", file.display()).into()) }
}

fn main() -> ExitCode {
    let chosen = chosen_seeds();
    let thorough = chosen.is_some();
    let seeds = chosen.unwrap_or(DEFAULT_SEEDS);
    let batches = seeds.clone().step_by(BATCH as usize).map(|first| {
        let (batch, end) = ((first / BATCH) as usize, seeds.end.min(first + BATCH));
        let warp_size = if batch % 4 == 3 { 64 } else { 32 };
        let sets = if thorough { 0..3 } else { batch % 3..batch % 3 + 1 };
        Trial::test(format!("random_kernels::{first}..{end}"), move || {
            check_batch(first..end, warp_size, &INSTRUCTION_SETS[sets])
        })
    });
    libtest_mimic::run(&Arguments::from_args(), batches.collect()).exit_code()
}
