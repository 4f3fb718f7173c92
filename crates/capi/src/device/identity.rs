//! Device names and addresses.

use rosehip_runtime::module::Architecture;

use crate::boundary::start_runtime;
use crate::prelude::*;

/// Writes as much of `text` as fits in `capacity` bytes with its terminator.
fn write_text(buffer: Out<c_char>, capacity: c_int, text: &str) -> HipResult {
    let buffer = buffer.required()?;
    require(capacity > 0, hipErrorInvalidValue, "the buffer has no room")?;
    let bytes = text.bytes().take(capacity as usize - 1).chain([0]);
    buffer.write_up_to(capacity as usize, bytes.map(|byte| byte as c_char));
    Ok(())
}

/// Writes the model of a device's processor or card.
#[hip_api(hipDeviceGetName)]
fn name(name: Out<c_char>, capacity: c_int, device: hipDevice_t) -> HipResult {
    write_text(name, capacity, &Context::get(device)?.properties().name)
}

/// Writes a device's unique identifier.
#[hip_api(hipDeviceGetUuid)]
fn uuid(uuid: Out<[u8; 16]>, device: hipDevice_t) -> HipResult {
    let context = Context::get(device)?;
    uuid.required()?.write(context.properties().uuid);
    Ok(())
}

/// Writes the size of a device's memory.
#[hip_api(hipDeviceTotalMem)]
fn total_memory(bytes: Out<usize>, device: hipDevice_t) -> HipResult {
    let context = Context::get(device)?;
    bytes.required()?.write(context.properties().total_memory);
    Ok(())
}

/// Writes the version of the AMD architecture that the program was built for.
#[hip_api(hipDeviceComputeCapability)]
fn compute_capability(major: Out<u32>, minor: Out<u32>, device: hipDevice_t) -> HipResult {
    Context::get(device)?;
    let (major, minor) = (major.required()?, minor.required()?);
    let version = Architecture::of_program().version();
    major.write(version.0);
    minor.write(version.1);
    Ok(())
}

/// Writes a device's PCI address.
#[hip_api(hipDeviceGetPCIBusId)]
fn pci_address(address: Out<c_char>, capacity: c_int, device: c_int) -> HipResult {
    let [domain, bus, slot] = Context::get(device)?.properties().pci;
    let text = format!("{domain:04x}:{bus:02x}:{slot:02x}.0");
    write_text(address, capacity, &text)?;
    require(text.len() < capacity as usize, hipErrorInvalidValue, "the address was cut short")
}

/// Finds the device with a PCI address.
#[hip_api(hipDeviceGetByPCIBusId)]
fn by_pci_address(device: Out<c_int>, address: Text) -> HipResult {
    let (device, address) = (device.required()?, address.required()?.to_string_lossy());
    let parse = |field| u32::from_str_radix(field, 16).ok();
    let fields: Option<Vec<_>> = address.split([':', '.']).map(parse).collect();
    let Some(&[domain, bus, slot, 0]) = fields.as_deref() else {
        return Err(invalid("a PCI address has the form domain:bus:device.0"));
    };
    let mut contexts = start_runtime()?.contexts().iter();
    let found = contexts.position(|context| context.properties().pci == [domain, bus, slot]);
    device.write(found.ok_or_else(|| invalid("no device has that PCI address"))? as c_int);
    Ok(())
}
