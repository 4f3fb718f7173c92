//! Runs `rosehip-compiler`, so that its crash or hang is only an error for the caller.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rosehip_object::Job;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;

use crate::error::positive_setting;
use crate::{Error, Install};

const DEFAULT_TIME_LIMIT_SECONDS: u32 = 600;
const MESSAGE_LIMIT_BYTES: usize = 1 << 20;
const PANIC_STATUS: i32 = 101;
/// What the dynamic loader exits with when a library, such as LLVM, is missing.
const LOADER_STATUS: i32 = 127;

pub struct Compiler {
    program: PathBuf,
    time_limit: Duration,
}

impl Compiler {
    pub fn of(install: &Install) -> Result<Self, Error> {
        let seconds = positive_setting("ROSEHIP_COMPILE_TIMEOUT", DEFAULT_TIME_LIMIT_SECONDS)?;
        Ok(Self { program: install.compiler(), time_limit: Duration::from_secs(seconds) })
    }

    /// Gives the job's product.
    pub fn run(&self, job: &Job) -> Result<Vec<u8>, Error> {
        // Files, not pipes: writing to a dead child would raise SIGPIPE in the host program.
        let input = memory_file(&job.encode())?;
        let mut output = memory_file(&[])?;
        let mut child = Command::new(&self.program)
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| self.cannot_start(error.to_string()))?;
        let messages = self.read_messages(&mut child);
        if messages.is_err() {
            child.kill().ok();
        }
        let status = child.wait();
        let messages = String::from_utf8_lossy(&messages?).trim_end().to_owned();

        let mut product = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut product)?;
        let status = match status {
            // A host program that ignores SIGCHLD, or reaps every child, takes the status away.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::CHILD) => {
                let succeeded = messages.is_empty() && !product.is_empty();
                return if succeeded { Ok(product) } else { Err(Error::Refused(messages)) };
            }
            other => other?,
        };
        match status.code() {
            Some(0) if !product.is_empty() => {
                if !messages.is_empty() {
                    writeln!(io::stderr(), "{messages}").ok();
                }
                Ok(product)
            }
            Some(LOADER_STATUS) => Err(self.cannot_start(messages)),
            Some(0 | PANIC_STATUS) | None => {
                Err(Error::Crashed { status: status.to_string(), output: messages })
            }
            Some(_) => Err(Error::Refused(messages)),
        }
    }

    fn cannot_start(&self, reason: String) -> Error {
        Error::CannotStart { program: self.program.clone(), reason }
    }

    /// Reads the child's standard error until it exits or its time is up.
    fn read_messages(&self, child: &mut Child) -> Result<Vec<u8>, Error> {
        let deadline = Instant::now() + self.time_limit;
        let mut pipe = child.stderr.take().expect("standard error is piped");
        let (mut messages, mut chunk) = (Vec::new(), [0; 4096]);
        loop {
            let left = deadline.checked_duration_since(Instant::now());
            let left = left.ok_or(Error::TimedOut(self.time_limit))?;
            let left = Timespec::try_from(left).expect("the limit is under 2^32 seconds");
            match poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&left)) {
                Ok(0) | Err(Errno::INTR) => continue,
                other => other?,
            };
            match pipe.read(&mut chunk)? {
                0 => return Ok(messages),
                count if messages.len() < MESSAGE_LIMIT_BYTES => messages.extend(&chunk[..count]),
                _ => {}
            }
        }
    }
}

/// A file that lives in memory, positioned at its start.
pub(crate) fn memory_file(contents: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("rosehip", MemfdFlags::CLOEXEC)?);
    file.write_all(contents)?;
    file.rewind()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `script` in place of the compiler.
    fn run_script(script: &str) -> Result<Vec<u8>, Error> {
        let architecture = format!("\nRUN {script}\n");
        let job = Job::Pack { bitcode: vec![], architecture, warp_size: 32, finish: vec![] };
        let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripted-compiler").into();
        Compiler { program, time_limit: Duration::from_secs(2) }.run(&job)
    }

    #[test]
    fn the_product_is_standard_output() {
        assert_eq!(run_script("printf code").unwrap(), b"code");
    }

    #[test]
    fn a_refusal_carries_the_compilers_words() {
        let error = run_script("echo no such construct >&2; exit 1").unwrap_err();
        assert_eq!(error.to_string(), "no such construct");
    }

    #[test]
    fn a_crash_or_an_empty_product_is_an_error() {
        for script in ["printf half; kill -KILL $$", "exit 101", "exit 0"] {
            assert!(matches!(run_script(script), Err(Error::Crashed { .. })), "{script}");
        }
    }

    #[test]
    fn a_hang_is_stopped() {
        assert!(matches!(run_script("exec sleep 600"), Err(Error::TimedOut(_))));
    }

    #[test]
    fn a_missing_library_means_that_it_cannot_start() {
        assert!(matches!(run_script("exit 127"), Err(Error::CannotStart { .. })));
    }
}
