//! Loads a kernel's PTX, and links it to its module's variables.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;

use parking_lot::Mutex;
use rosehip_object::nvidia::{self as abi, FIRST_VARIABLE_LINK, Fold, LOCKS_LINK, MAILBOX_LINK};
use rosehip_object::{NvidiaTarget, Target};
use rosehip_runtime::device::{
    DeviceError, DeviceResult, KernelCode, KernelResources, KernelSource,
};
use rosehip_runtime::operation::Shape;

use crate::driver::CUfunction_attribute_enum::*;
use crate::driver::*;
use crate::gpu::{Gpu, Lazy};
use crate::module::Module;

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
    folded: Mutex<HashMap<Fold, Kernel>>,
}

struct Variant {
    module: Module,
    function: Handle<CUfunc_st>,
    resources: KernelResources,
    prints: bool,
}

impl Kernel {
    pub fn load(gpu: &'static Gpu, source: &KernelSource, fold: Fold) -> DeviceResult<Self> {
        let target = Target::Nvidia(NvidiaTarget {
            architecture: gpu.properties.target.clone(),
            libdevice: rosehip_toolchain::libdevice(),
            fold,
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
            folded: Mutex::default(),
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

    pub fn prints(&self) -> bool {
        self.fastest.prints
    }

    /// The code for a launch, and the shape that the driver must be given.
    #[inline]
    pub fn fitted(&self, mut shape: Shape) -> DeviceResult<(CUfunction, Shape)> {
        shape.dynamic_shared_bytes += self.reserved_shared_bytes;
        let (fold, threads) = (Fold::of(shape.grid, shape.block), shape.block_threads() as u32);
        if fold == Fold::default() {
            return Ok((self.function(threads)?, shape));
        }
        fold.apply(&mut shape.grid, &mut shape.block);
        let mut folded = self.folded.lock();
        let kernel = match folded.entry(fold) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Self::load(self.gpu(), &self.source, fold)?),
        };
        Ok((kernel.function(threads)?, shape))
    }

    #[inline]
    fn function(&self, block_threads: u32) -> DeviceResult<CUfunction> {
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
