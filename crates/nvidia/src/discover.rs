//! Finds the driver and its GPUs. A machine with neither pays for one failed `dlopen`.

use std::ffi::CStr;
use std::path::Path;

use rosehip_runtime::device::{Device, DeviceError, DeviceResult, Properties};

use crate::device::NvidiaDevice;
use crate::driver::CUdevice_attribute_enum::*;
use crate::driver::*;
use crate::gpu::Gpu;

const OLDEST_DRIVER: i32 = 12020;
/// Earlier GPUs do not schedule a warp's threads independently, which locks between lanes need.
const OLDEST_MAJOR_CAPABILITY: u32 = 7;

/// Why a GPU that is present cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("NVIDIA's kernel driver is loaded, but its library is not: {0}")]
    NoLibrary(libloading::Error),
    #[error("NVIDIA's driver did not start: {0}")]
    NotStarted(String),
    #[error("NVIDIA's driver is for CUDA {}.{}, and 12.2 is needed", .0 / 1000, .0 % 1000 / 10)]
    OldDriver(i32),
    #[error("the {name} is {target}, and sm_70 or later is needed")]
    OldGpu { name: String, target: String },
    #[error(transparent)]
    Driver(#[from] DeviceError),
}

/// The usable GPUs: none where there is no GPU, and an error where there are only unusable ones.
pub fn devices() -> Result<Vec<Box<dyn Device>>, Unusable> {
    // SAFETY: the driver's library has no initialiser with a precondition.
    match unsafe { libloading::Library::new("libcuda.so.1") } {
        Ok(library) => std::mem::forget(library),
        Err(error) if Path::new("/dev/nvidiactl").exists() => {
            return Err(Unusable::NoLibrary(error));
        }
        Err(_) => return Ok(Vec::new()),
    }
    // SAFETY: takes no pointer.
    match unsafe { cuInit(0) } {
        CUresult::CUDA_SUCCESS => {}
        CUresult::CUDA_ERROR_NO_DEVICE => return Ok(Vec::new()),
        status => return Err(Unusable::NotStarted(describe(status))),
    }
    // SAFETY: each call writes its one output.
    let (version, count) =
        unsafe { (output(|out| cuDriverGetVersion(out))?, output(|out| cuDeviceGetCount(out))?) };
    if version < OLDEST_DRIVER {
        return Err(Unusable::OldDriver(version));
    }
    let (mut usable, mut refusal) = (Vec::new(), None);
    for ordinal in 0..count {
        match open(ordinal) {
            Ok(device) => usable.push(device),
            Err(reason) => refusal = Some(reason),
        }
    }
    refusal.filter(|_| usable.is_empty()).map_or(Ok(usable), Err)
}

fn open(ordinal: i32) -> Result<Box<dyn Device>, Unusable> {
    // SAFETY: the call writes its one output.
    let device = unsafe { output(|out| cuDeviceGet(out, ordinal)) }?;
    let properties = properties(device)?;
    if attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? < OLDEST_MAJOR_CAPABILITY {
        return Err(Unusable::OldGpu { name: properties.name, target: properties.target });
    }
    Ok(Box::new(NvidiaDevice::new(Gpu::leak(device, properties))))
}

fn attribute(device: CUdevice, attribute: CUdevice_attribute) -> DeviceResult<u32> {
    // SAFETY: the call writes its one output.
    Ok(unsafe { output(|out| cuDeviceGetAttribute(out, attribute, device)) }? as u32)
}

fn properties(device: CUdevice) -> DeviceResult<Properties> {
    let get = |which| attribute(device, which);
    let mut name = [0u8; 256];
    // SAFETY: each call writes its one output, and the name's last byte stays zero.
    let (uuid, total_memory) = unsafe {
        check(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device))?;
        let uuid = output(|out| cuDeviceGetUuid_v2(out, device))?;
        (uuid, output(|out| cuDeviceTotalMem_v2(out, device))?)
    };
    let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
    let major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    Ok(Properties {
        name: if name.contains("NVIDIA") { name.into() } else { format!("NVIDIA {name}") },
        target: format!("sm_{major}{minor}"),
        uuid: uuid.bytes.map(|byte| byte as u8),
        pci: [
            get(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?,
            get(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?,
            get(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?,
        ],
        integrated: get(CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0,
        reaches_pageable_memory: get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)? != 0,
        host_atomics: get(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED)? != 0,
        total_memory,
        l2_cache_bytes: get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize,
        memory_bus_bits: get(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)?,
        multiprocessors: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        threads_per_multiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
        blocks_per_multiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)?,
        registers_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?,
        shared_bytes_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        shared_bytes_per_multiprocessor: get(
            CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
        )?,
        max_grid: [
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)?,
        ],
        clock_khz: get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?,
        memory_clock_khz: get(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?,
        // `%globaltimer` counts nanoseconds.
        wall_clock_khz: 1_000_000,
    })
}
