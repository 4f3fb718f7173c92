//! Runs each case of each program in tests/programs, in a process of its own, on each device.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use rosehip_tests::{Outcome, checkout, command};

/// Areas that test the runtime, where the way that kernels are compiled is beside the point.
const RUNTIME_AREAS: &[&str] = &[
    "hiprtc", "api", "capture", "context", "device", "event", "graph", "memory", "module",
    "runtime", "stream",
];

/// A device, and a way of compiling for it.
#[derive(Clone, Copy)]
struct Mode {
    name: &'static str,
    setting: (&'static str, &'static str),
}

const CPU: Mode = Mode { name: "cpu", setting: ("ROSEHIP_DEVICE", "cpu") };
const GENERAL: Mode = Mode { name: "cpu-general", setting: ("ROSEHIP_CPU_PATH", "general") };
const NVIDIA: Mode = Mode { name: "nvidia", setting: ("ROSEHIP_DEVICE", "nvidia") };

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries.collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap()
}

fn run_case(program: &Path, case: &str, mode: Mode) -> Result<Completion, Failed> {
    let Outcome { status, out, err } = Outcome::of(command(program).arg(case).envs([mode.setting]));
    // A case may print too, and a process that exits early has not passed.
    if status == Some(0) && out.contains(&format!("pass {case}\n")) {
        return Ok(Completion::Completed);
    }
    match out.strip_prefix(&format!("not run {case}: ")) {
        Some(reason) if status == Some(0) => Ok(not_run(reason.trim_end())),
        _ => Err(format!("exit status {status:?}\n{out}{err}").into()),
    }
}

fn not_run(reason: &str) -> Completion {
    Completion::ignored_with(format!("not run: {reason}"))
}

fn trials_of(area: &str, name: &str, has_gpu: bool) -> Vec<Trial> {
    let program = checkout(&format!("target/tests/{area}/{name}"));
    let listing = Outcome::of(command(&program).arg("--list"));
    if listing.status != Some(0) || listing.out.is_empty() {
        let message = format!("it lists no cases; `make test` builds it\n{}", listing.err);
        return vec![Trial::test(format!("{area}/{name}"), || Err(message.into()))];
    }
    let mut modes = vec![CPU];
    modes.extend((!RUNTIME_AREAS.contains(&area)).then_some(GENERAL));
    modes.extend(has_gpu.then_some(NVIDIA));
    let mut trials = Vec::new();
    for mode in modes {
        for case in listing.out.lines().map(str::to_owned) {
            let (title, program) =
                (format!("{}::{area}/{name}::{case}", mode.name), program.clone());
            trials.push(Trial::ignorable_test(title, move || run_case(&program, &case, mode)));
        }
    }
    if !has_gpu {
        let title = format!("{}::{area}/{name}", NVIDIA.name);
        trials.push(Trial::ignorable_test(title, || Ok(not_run("no NVIDIA GPU"))));
    }
    trials
}

fn main() -> ExitCode {
    // A GPU that is present but unusable must fail its tests, so rosehip is not the one to ask.
    let has_gpu = ["/dev/nvidiactl", "/dev/dxg"].iter().any(|node| Path::new(node).exists());
    let mut trials = Vec::new();
    for area in entries(&checkout("tests/programs")).iter().filter(|path| path.is_dir()) {
        for source in entries(area) {
            if source.extension().is_some_and(|extension| extension == "hip") {
                trials.extend(trials_of(stem(area), stem(&source), has_gpu));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
