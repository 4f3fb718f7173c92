//! Finds the devices that a process will use: its NVIDIA GPUs, or else the CPU.
#![forbid(unsafe_code)]

mod visibility;

use std::fmt::{self, Display};
use std::io::Write;

use rosehip_runtime::StartError;
use rosehip_runtime::device::Device;

const MAX_CPU_DEVICES: usize = 64;

type Devices = Vec<Box<dyn Device>>;

/// What a search for devices came to.
pub struct Survey {
    pub devices: Result<Devices, StartError>,
    /// Why a GPU that is present was passed over for the CPU.
    pub passed_over: Option<String>,
}

/// Looks for devices as `ROSEHIP_DEVICE`, `ROSEHIP_CPU_DEVICES` and `HIP_VISIBLE_DEVICES` direct.
pub fn survey() -> Survey {
    let mut passed_over = None;
    let found = match setting("ROSEHIP_DEVICE").as_deref() {
        Some("cpu") => cpus(),
        Some("nvidia") => match gpus() {
            Ok(gpus) if !gpus.is_empty() => Ok(gpus),
            Ok(_) => Err(StartError::BadSetting(
                "ROSEHIP_DEVICE is nvidia, and no NVIDIA GPU was found".into(),
            )),
            Err(reason) => {
                Err(StartError::BadSetting(format!("ROSEHIP_DEVICE is nvidia, and {reason}")))
            }
        },
        Some(other) => {
            Err(StartError::BadSetting(format!("ROSEHIP_DEVICE is {other:?}, not cpu or nvidia")))
        }
        None => match gpus() {
            Ok(gpus) if !gpus.is_empty() => Ok(gpus),
            outcome => {
                passed_over = outcome.err().map(|reason| reason.to_string());
                cpus()
            }
        },
    };
    Survey { devices: found.and_then(visibility::apply), passed_over }
}

/// The devices of [`survey`], for a program that is starting. What its user could not otherwise
/// guess goes to standard error: that a GPU was passed over, or that a setting cannot be met.
pub fn discover() -> Result<Devices, StartError> {
    let Survey { devices, passed_over } = survey();
    if let Some(reason) = passed_over {
        writeln!(std::io::stderr(), "rosehip: running on the CPU, because {reason}").ok();
    }
    if let Err(error @ StartError::BadSetting(_)) = &devices {
        writeln!(std::io::stderr(), "rosehip: {error}").ok();
    }
    devices
}

fn setting(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn gpus() -> Result<Devices, String> {
    rosehip_nvidia::devices().map_err(|reason| reason.to_string())
}

fn cpus() -> Result<Devices, StartError> {
    let text = setting("ROSEHIP_CPU_DEVICES").unwrap_or_else(|| "1".into());
    let count = text.parse().ok().filter(|count| (1..=MAX_CPU_DEVICES).contains(count));
    let count = count.ok_or_else(|| {
        let expected = format!("a number from 1 to {MAX_CPU_DEVICES}");
        StartError::BadSetting(format!("ROSEHIP_CPU_DEVICES is {text:?}, not {expected}"))
    })?;
    rosehip_cpu::devices(count).map_err(|error| StartError::BadSetting(error.to_string()))
}

/// A line for each device, and for a GPU that cannot be used.
impl Display for Survey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (ordinal, device) in self.devices.iter().flatten().enumerate() {
            let of = device.properties();
            let gibibytes = of.total_memory as f64 / f64::from(1 << 30);
            writeln!(
                formatter,
                "{ordinal}: {} ({}), {} multiprocessors, {gibibytes:.1} GiB",
                of.name, of.target, of.multiprocessors
            )?;
        }
        if let Some(reason) = &self.passed_over {
            writeln!(formatter, "a GPU is present but cannot be used: {reason}")?;
        }
        Ok(())
    }
}
