//! A compiled kernel, loaded into this process.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;
use libloading::Library;
use libloading::os::unix;
use rosehip_object::cpu::{DESCRIPTOR_SYMBOL, Descriptor};
use rosehip_object::{CpuTarget, Target};
use rosehip_runtime::device::{
    DeviceError, DeviceResult, KernelCode, KernelResources, KernelSource,
};

use super::{BLOCKS_PER_MULTIPROCESSOR, SHARED_BYTES, THREADS_PER_MULTIPROCESSOR, signals};

/// What a kernel calls for the arithmetic that its instruction set lacks. A host such as Python
/// loads our own dependencies where a kernel would not see them.
static SUPPORT: LazyLock<Result<Vec<unix::Library>, libloading::Error>> = LazyLock::new(|| {
    // SAFETY: these are the system's own libraries, which this one already depends on.
    let open =
        |name| unsafe { unix::Library::open(Some(name), unix::RTLD_LAZY | unix::RTLD_GLOBAL) };
    ["libm.so.6", "libgcc_s.so.1"].into_iter().map(open).collect()
});

pub struct Code {
    pub(super) descriptor: Descriptor,
    pub(super) warp_size: u32,
    static_shared_bytes: u32,
    max_block_threads: u32,
    /// The nanoseconds that a block took in a recent launch, or zero before the first.
    block_time: CachePadded<AtomicU64>,
    /// Always present until the drop.
    library: Option<Library>,
}

impl Code {
    pub fn load(source: &KernelSource, target: CpuTarget) -> DeviceResult<Self> {
        let path =
            rosehip_toolchain::kernel_file(&source.object, source.index, &Target::Cpu(target))
                .map_err(|error| DeviceError::Compile(error.to_string()))?;
        let failed = |error: libloading::Error| DeviceError::Load(error.to_string());
        SUPPORT.as_ref().map_err(|error| DeviceError::Load(error.to_string()))?;
        // SAFETY: our compiler made this file. It has no initialisers, and exports a `Descriptor`.
        let (descriptor, library) = unsafe {
            let library = Library::new(path).map_err(failed)?;
            let symbol = library.get::<*const Descriptor>(DESCRIPTOR_SYMBOL.as_bytes());
            (symbol.map_err(failed)?.read(), library)
        };
        if descriptor.run_blocks.is_none() && descriptor.run_warp.is_none() {
            return Err(DeviceError::Load("it has no entry point".into()));
        }
        signals::install();
        Ok(Self {
            descriptor,
            warp_size: source.object.contents().warp_size,
            static_shared_bytes: source.signature().static_shared_bytes,
            max_block_threads: source.signature().max_block_threads,
            block_time: CachePadded::default(),
            library: Some(library),
        })
    }

    /// The nanoseconds that a block is likely to take.
    #[inline]
    pub fn block_time(&self) -> Option<u64> {
        Some(self.block_time.load(Relaxed)).filter(|&time| time != 0)
    }

    #[inline]
    pub fn learn(&self, nanoseconds: u64, blocks: u64) {
        self.block_time.store((nanoseconds / blocks).max(1), Relaxed);
    }

    pub(super) fn blocks_per_multiprocessor(&self, threads: u32, dynamic_shared_bytes: u32) -> u32 {
        let warps = threads.div_ceil(self.warp_size).max(1);
        let shared_bytes = self.static_shared_bytes.saturating_add(dynamic_shared_bytes);
        (THREADS_PER_MULTIPROCESSOR / self.warp_size / warps)
            .min(SHARED_BYTES / shared_bytes.max(1))
            .min(BLOCKS_PER_MULTIPROCESSOR)
    }
}

impl Drop for Code {
    /// Unloading takes the dynamic loader's lock, which a library's constructor or destructor may
    /// hold while it waits for the very worker that drops the last launch.
    fn drop(&mut self) {
        let library = self.library.take();
        rosehip_runtime::background::defer(move || drop(library));
    }
}

impl KernelCode for Code {
    fn resources(&self) -> KernelResources {
        KernelResources {
            // The vector registers of AVX-512, each of which holds a value for every lane.
            registers: 32,
            local_bytes: (self.descriptor.stack_bytes / u64::from(self.warp_size)) as u32,
            max_block_threads: self.max_block_threads,
        }
    }

    fn resident_blocks(&self, block_threads: u32, dynamic_shared_bytes: u32) -> DeviceResult<u32> {
        Ok(self.blocks_per_multiprocessor(block_threads, dynamic_shared_bytes))
    }
}
