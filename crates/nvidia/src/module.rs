//! The driver's modules.

use std::ffi::{CStr, CString, c_void};

use rosehip_runtime::device::{DeviceError, DeviceResult};

use crate::driver::*;
use crate::gpu::Gpu;

/// PTX that the driver has compiled and loaded.
pub struct Module {
    pub gpu: &'static Gpu,
    handle: Handle<CUmod_st>,
}

fn c_string(text: impl Into<Vec<u8>>) -> DeviceResult<CString> {
    CString::new(text).map_err(|error| DeviceError::Load(error.to_string()))
}

impl Module {
    pub fn load(gpu: &'static Gpu, ptx: &[u8], registers: Option<u32>) -> DeviceResult<Self> {
        let (ptx, mut log) = (c_string(ptx)?, [0u8; 4096]);
        let mut names = [
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            CUjit_option::CU_JIT_MAX_REGISTERS,
        ];
        let mut values =
            [log.as_mut_ptr() as usize, log.len() - 1, registers.unwrap_or(0) as usize]
                .map(|value| value as *mut c_void);
        let count = 2 + u32::from(registers.is_some());
        let (image, names, values) = (ptx.as_ptr().cast(), names.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the text is terminated, and each option has its value.
        let load = || unsafe { output(|out| cuModuleLoadDataEx(out, image, count, names, values)) };
        match gpu.run(load) {
            Ok(raw) => Ok(Self { gpu, handle: Handle(raw) }),
            Err(DeviceError::System(reason)) => {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                Err(DeviceError::Load(format!("{reason}: {log}")))
            }
            Err(error) => Err(error),
        }
    }

    pub fn function(&self, name: &str) -> DeviceResult<Handle<CUfunc_st>> {
        let name = c_string(name)?;
        // SAFETY: the module is live, and the call writes its one output.
        let find =
            || unsafe { output(|out| cuModuleGetFunction(out, self.handle.0, name.as_ptr())) };
        self.gpu.run(find).map(Handle)
    }

    /// A variable's address and size.
    pub fn global(&self, name: &str) -> DeviceResult<Option<(CUdeviceptr, usize)>> {
        let (name, mut address, mut size) = (c_string(name)?, 0, 0);
        self.gpu.run(|| {
            // SAFETY: the module is live, and the call writes its two outputs.
            match unsafe {
                cuModuleGetGlobal_v2(&mut address, &mut size, self.handle.0, name.as_ptr())
            } {
                CUresult::CUDA_ERROR_NOT_FOUND => Ok(None),
                status => check(status).map(|()| Some((address, size))),
            }
        })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        let module = self.handle.0 as usize;
        // SAFETY: once the GPU is idle, nothing runs this code.
        self.gpu.release(move || unsafe {
            match cuCtxSynchronize() {
                CUresult::CUDA_SUCCESS => cuModuleUnload(module as CUmodule),
                failure => failure,
            }
        });
    }
}
