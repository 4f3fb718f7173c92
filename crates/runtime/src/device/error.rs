//! How execution fails.

pub type DeviceResult<T> = Result<T, DeviceError>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DeviceError {
    #[error("the device is out of memory")]
    OutOfMemory,
    #[error("the kernel cannot be compiled: {0}")]
    Compile(String),
    #[error("the kernel cannot be loaded: {0}")]
    Load(String),
    #[error("the launch needs more registers or memory than the device has")]
    OutOfResources,
    #[error("the device refuses the value: {0}")]
    InvalidValue(String),
    #[error("this device cannot do that: {0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("the driver or the operating system failed: {0}")]
    System(String),
}

/// A kernel's failure, which the device goes on reporting until it is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("a kernel used a bad address")]
    IllegalAddress,
    #[error("an assertion failed in a kernel")]
    Assertion,
    #[error("a kernel trapped or aborted")]
    Trap,
    #[error("a kernel overflowed its stack")]
    StackOverflow,
}
