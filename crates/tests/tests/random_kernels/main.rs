//! Checks the kernel compiler on seeded random kernels, against an interpreter.
//!
//! Each batch becomes one program, target/random-kernels/FIRST.hip, which holds the interpreter's
//! checksums and so checks itself, on any device. By default a batch runs on both CPU paths at one
//! instruction set. `RANDOM_KERNELS=FIRST..END` picks other seeds, and runs them at all three.
//! A batch's first failing kernel is cut down and left in SEED-small.hip.

mod generate;
mod kernel;
mod operators;
mod reference;
mod shrink;
mod source;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, slice};

use kernel::Kernel;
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

struct Program {
    path: PathBuf,
    kernels: usize,
}

impl Program {
    fn build(name: &str, kernels: &[Kernel], warp_size: u32) -> Self {
        let folder = checkout("target/random-kernels");
        let (path, file) = (folder.join(name), folder.join(format!("{name}.hip")));
        let sums: Vec<_> = kernels.iter().map(|it| reference::checksum(it, warp_size)).collect();
        fs::create_dir_all(folder).unwrap();
        fs::write(&file, source::program(kernels, &sums)).unwrap();

        let mut hipcc = command(checkout("target/prefix/bin/hipcc"));
        hipcc.arg(if warp_size == 64 { "--offload-arch=gfx942" } else { "--offload-arch=gfx1030" });
        let built =
            Outcome::of(hipcc.args(["-w", "-Xarch_host", "-O0", "-o"]).args([&path, &file]));
        assert_eq!(built.status, Some(0), "{}", built.err);
        Self { path, kernels: kernels.len() }
    }

    /// What went wrong, if anything did.
    fn faults(&self, settings: &[(&str, &str)]) -> Option<String> {
        let ran = Outcome::of(command(&self.path).envs(settings.iter().copied()));
        let agrees = ran.status == Some(0) && ran.out == format!("{} agree\n", self.kernels);
        (!agrees).then(|| format!("with {settings:?}, status {:?}:\n{}", ran.status, ran.err))
    }
}

fn check_batch(seeds: Range<u64>, warp_size: u32, instruction_sets: &[&str]) -> Result<(), Failed> {
    let kernels: Vec<_> = seeds.clone().map(generate::kernel).collect();
    let program = Program::build(&seeds.start.to_string(), &kernels, warp_size);
    for isa in instruction_sets {
        let general = [("ROSEHIP_CPU_ISA", *isa), ("ROSEHIP_CPU_PATH", "general")];
        for settings in [&general[..1], &general] {
            let Some(mut faults) = program.faults(settings) else { continue };
            let is_named = |kernel: &&Kernel| faults.contains(&format!("kernel_{}:", kernel.seed));
            if let Some(kernel) = kernels.iter().find(is_named) {
                let name = format!("{}-small", kernel.seed);
                let build = |it: &Kernel| Program::build(&name, slice::from_ref(it), warp_size);
                let small =
                    shrink::shrink(kernel.clone(), |it| build(it).faults(settings).is_some());
                faults += &format!("see {}.hip", build(&small).path.display());
            }
            return Err(faults.into());
        }
    }
    Ok(())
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
