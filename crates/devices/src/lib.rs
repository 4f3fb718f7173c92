//! Finds the devices that a process will use.
#![forbid(unsafe_code)]

use rosehip_runtime::StartError;
use rosehip_runtime::device::Device;

pub fn discover() -> Result<Vec<Box<dyn Device>>, StartError> {
    Err(StartError::NoDevice("no back end is built in".into()))
}
