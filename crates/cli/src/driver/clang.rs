//! Runs the commands of a build.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs};

use anyhow::{Result, anyhow};

use super::diagnostics::Shown;
use super::{Build, response};
use crate::Reported;

/// Well under Linux's limit on a command line.
const LONGEST_COMMAND_BYTES: usize = 100_000;

impl Build<'_> {
    pub(super) fn run(&self, clang: &Command) -> Result<()> {
        let status = self.prepare(clang)?.status();
        check(status.map_err(|error| self.front_end.cannot_start(error))?)
    }

    /// Runs one pass, and shows the diagnostics that are new.
    pub(super) fn run_pass(&self, clang: &Command, shown: &mut Shown) -> Result<()> {
        let mut command = self.prepare(clang)?;
        let output = command.stdout(Stdio::inherit()).output();
        let output = output.map_err(|error| self.front_end.cannot_start(error))?;
        io::stderr().write_all(shown.news(&String::from_utf8_lossy(&output.stderr)).as_bytes())?;
        check(output.status)
    }

    fn prepare(&self, clang: &Command) -> Result<Command> {
        if env::var_os("HIPCC_VERBOSE").is_some_and(|level| level != "0") {
            eprintln!("hipcc-cmd: {clang:?}");
        }
        let mut command = Command::new(clang.get_program());
        // clang cannot see the terminal through our pipe.
        if io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none() {
            command.arg("-fcolor-diagnostics");
        }
        let text = response::join(clang.get_args());
        if text.len() <= LONGEST_COMMAND_BYTES {
            command.args(clang.get_args());
        } else {
            let file = self.scratch.path().join("arguments");
            fs::write(&file, text)?;
            command.arg(OsString::from_iter(["@".as_ref(), file.as_os_str()]));
        }
        Ok(command)
    }
}

pub(super) fn check(status: ExitStatus) -> Result<()> {
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(anyhow!(Reported)),
        None => Err(anyhow!("a tool was killed ({status})")),
    }
}
