use std::io;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot tell where rosehip is installed ({0}): set ROSEHIP_PREFIX")]
    NoInstall(String),
    #[error("cannot start {}: {reason}", program.display())]
    CannotStart { program: PathBuf, reason: String },
    /// The compiler's own explanation.
    #[error("{0}")]
    Refused(String),
    #[error("the kernel compiler crashed ({status}): {output}")]
    Crashed { status: String, output: String },
    #[error(
        "the kernel compiler was stopped after {} s: ROSEHIP_COMPILE_TIMEOUT sets the limit",
        .0.as_secs()
    )]
    TimedOut(Duration),
    #[error("{name} must be a positive whole number, not {value:?}")]
    Setting { name: &'static str, value: String },
    #[error("unknown architecture {0:?}: use gfxNNN, sm_NN, x86-64, x86-64-v3 or x86-64-v4")]
    Architecture(String),
    #[error("{0}")]
    Link(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rustix::io::Errno> for Error {
    fn from(errno: rustix::io::Errno) -> Self {
        Self::Io(errno.into())
    }
}

/// Reads a numeric setting from the environment.
pub(crate) fn positive_setting(name: &'static str, default: u32) -> Result<u64, Error> {
    let Some(value) = std::env::var_os(name) else { return Ok(default.into()) };
    let value = value.to_string_lossy().into_owned();
    match value.parse::<u32>() {
        Ok(number) if number > 0 => Ok(number.into()),
        _ => Err(Error::Setting { name, value }),
    }
}
