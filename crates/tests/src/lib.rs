//! Runs the staged installation's programs for tests.
#![forbid(unsafe_code)]

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A program that prints a kernel's `answer()` and warp size, then the device's warp size and name.
pub const MAIN: &str = include_str!("main.hip");
pub const ANSWER: &str = "__device__ int answer() { return 42; }\n";
/// What [`MAIN`] prints with [`ANSWER`] by default.
pub const ANSWERED: &str = "42 32 32 gfx1030\n";

/// Only a hang takes this long.
const TIME_LIMIT_SECONDS: &str = "300";

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("crates/tests").join(path)
}

/// A command with a time limit, which finds rosehip by itself and leaves the user's cache alone.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--kill-after=5", TIME_LIMIT_SECONDS]).arg(program);
    command.env_remove("ROSEHIP_PREFIX").env_remove("LD_LIBRARY_PATH");
    command.env("XDG_CACHE_HOME", checkout("target/test-cache")).env("ROSEHIP_DEVICE", "cpu");
    command
}

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("timeout, from coreutils, is installed");
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

/// A folder of one test's files, in which it runs shell commands with `hipcc` on the `PATH`.
pub struct Project(TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// `$STAGE` is the staged installation, and `$CHECKOUT` the source tree.
    pub fn attempt(&self, script: &str) -> Outcome {
        let mut shell = command("bash");
        shell.args(["-ec", &format!("PATH=$STAGE/bin:$PATH\n{script}")]).current_dir(&self.0);
        Outcome::of(shell.env("STAGE", checkout("target/prefix")).env("CHECKOUT", checkout("")))
    }

    /// Gives the output of a script that must succeed with no warning.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let outcome = self.attempt(script);
        assert!(outcome.status == Some(0) && outcome.err.is_empty(), "{script}\n{outcome:#?}");
        outcome.out
    }

    /// Gives the messages of a script that must end with status 1.
    #[track_caller]
    pub fn refuse(&self, script: &str) -> String {
        let outcome = self.attempt(script);
        assert_eq!(outcome.status, Some(1), "{script}\n{outcome:#?}");
        outcome.err
    }
}
