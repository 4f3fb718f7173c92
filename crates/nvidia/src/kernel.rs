//! Loads a kernel's PTX, and links it to its module's variables.

use std::ffi::{CStr, CString, c_void};
use std::fs;

use rosehip_object::nvidia::{self as abi, FIRST_VARIABLE_LINK, LOCKS_LINK, MAILBOX_LINK};
use rosehip_object::{NvidiaTarget, Target};
use rosehip_runtime::device::{
    DeviceError, DeviceResult, KernelCode, KernelResources, KernelSource,
};

use crate::driver::CUfunction_attribute_enum::*;
use crate::driver::*;
use crate::gpu::{Gpu, Lazy};

const WARP_LANES: u32 = 32;

pub struct Kernel {
    source: KernelSource,
    ptx: String,
    offsets: Box<[u32]>,
    reserved_shared_bytes: u32,
    minds_partial_warps: bool,
    /// For blocks of whole warps, with as many registers as the code can use.
    fastest: Variant,
    /// For a block whose last warp is partial.
    ragged: Lazy<Variant>,
    /// With few enough registers for the largest block, which AMD's hardware always takes.
    widest: Lazy<Variant>,
}

struct Variant {
    module: Module,
    function: Handle<CUfunc_st>,
    resources: KernelResources,
    prints: bool,
}

impl Kernel {
    pub fn load(gpu: &'static Gpu, source: &KernelSource) -> DeviceResult<Self> {
        let target = Target::Nvidia(NvidiaTarget {
            architecture: gpu.properties.target.clone(),
            libdevice: rosehip_toolchain::libdevice(),
        });
        let path = rosehip_toolchain::kernel_file(&source.object, source.index, &target)
            .map_err(|error| DeviceError::Compile(error.to_string()))?;
        let ptx = fs::read_to_string(path).map_err(|error| DeviceError::Load(error.to_string()))?;
        let for_whole_warps = ptx.replace(abi::WARPS_MAY_BE_PARTIAL, abi::WARPS_ARE_WHOLE);
        let signature = source.signature();
        Ok(Self {
            source: source.clone(),
            offsets: signature.parameters.iter().map(|parameter| parameter.offset).collect(),
            reserved_shared_bytes: abi::reserved_shared_bytes(signature),
            minds_partial_warps: for_whole_warps != ptx,
            fastest: Variant::load(gpu, source, &for_whole_warps, None)?,
            ragged: Lazy::default(),
            widest: Lazy::default(),
            ptx,
        })
    }

    pub fn gpu(&self) -> &'static Gpu {
        self.fastest.module.gpu
    }

    /// Each parameter's place in the argument buffer.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    pub fn reserved_shared_bytes(&self) -> u32 {
        self.reserved_shared_bytes
    }

    pub fn prints(&self) -> bool {
        self.fastest.prints
    }

    #[inline]
    pub fn function(&self, block_threads: u32) -> DeviceResult<CUfunction> {
        let load = |registers| Variant::load(self.gpu(), &self.source, &self.ptx, registers);
        let mut variant = &self.fastest;
        if self.minds_partial_warps && !block_threads.is_multiple_of(WARP_LANES) {
            variant = self.ragged.get_or_make(|| load(None))?;
        }
        if block_threads > variant.resources.max_block_threads {
            // Registers are shared out in groups of four warps, and eight to a thread.
            let threads =
                self.source.signature().max_block_threads.next_multiple_of(4 * WARP_LANES);
            let registers = self.gpu().properties.registers_per_block / threads / 8 * 8;
            variant = self.widest.get_or_make(|| load(Some(registers)))?;
        }
        Ok(variant.function.0)
    }
}

impl KernelCode for Kernel {
    fn resources(&self) -> KernelResources {
        let max_block_threads = self.source.signature().max_block_threads;
        KernelResources { max_block_threads, ..self.fastest.resources }
    }

    fn resident_blocks(&self, block_threads: u32, dynamic_shared_bytes: u32) -> DeviceResult<u32> {
        let (function, threads) = (self.function(block_threads)?, block_threads as i32);
        let shared = dynamic_shared_bytes as usize + self.reserved_shared_bytes as usize;
        // SAFETY: the function is live, and the call writes its one output.
        let blocks = self.gpu().run(|| unsafe {
            output(|out| {
                cuOccupancyMaxActiveBlocksPerMultiprocessor(out, function, threads, shared)
            })
        })?;
        Ok(blocks as u32)
    }
}

impl Variant {
    fn load(
        gpu: &'static Gpu,
        source: &KernelSource,
        ptx: &str,
        registers: Option<u32>,
    ) -> DeviceResult<Self> {
        let module = Module::load(gpu, ptx.as_bytes(), registers)?;
        link(&module, source)?;
        let function = module.function(&abi::entry_symbol(source.signature()))?;
        // SAFETY: the function is live, and each query writes its one output.
        let resources = gpu.run(|| unsafe {
            let get = |which| output(|out| cuFuncGetAttribute(out, which, function.0));
            // CUDA stops at 48 KiB unless asked. HIP does not ask.
            let spare = gpu.properties.shared_bytes_per_block as i32
                - get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?;
            let dynamic_limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            check(cuFuncSetAttribute(function.0, dynamic_limit, spare))?;
            Ok(KernelResources {
                registers: get(CU_FUNC_ATTRIBUTE_NUM_REGS)? as u32,
                local_bytes: get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as u32,
                max_block_threads: get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)? as u32,
            })
        })?;
        let prints = module.global(abi::PRINTS_SYMBOL)?.is_some();
        Ok(Self { module, function, resources, prints })
    }
}

fn link(module: &Module, source: &KernelSource) -> DeviceResult<()> {
    let Some((table, table_bytes)) = module.global(abi::LINKS_SYMBOL)? else { return Ok(()) };
    let mut links = vec![0; FIRST_VARIABLE_LINK as usize];
    if module.global(abi::MAILBOX_SYMBOL)?.is_some() {
        let mailbox = module.gpu.mailbox()?;
        links[MAILBOX_LINK as usize] = mailbox.address();
        links[LOCKS_LINK as usize] = mailbox.locks;
    }
    links.extend(source.variables.iter());
    let bytes = table_bytes.min(size_of_val(&links[..]));
    // SAFETY: both sides have at least that many bytes.
    unsafe { module.gpu.copy_now(table, links.as_ptr() as u64, bytes) }
}

/// PTX that the driver has compiled and loaded.
pub struct Module {
    gpu: &'static Gpu,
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
        match gpu
            .run(|| unsafe { output(|out| cuModuleLoadDataEx(out, image, count, names, values)) })
        {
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
    fn global(&self, name: &str) -> DeviceResult<Option<(CUdeviceptr, usize)>> {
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
        // SAFETY: once the GPU is idle, nothing runs this code.
        let unload = || unsafe {
            check(cuCtxSynchronize())?;
            check(cuModuleUnload(self.handle.0))
        };
        self.gpu.run(unload).ok();
    }
}
