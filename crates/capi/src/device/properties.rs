//! Device properties.

use rosehip_runtime::memory::{ArrayLayout, MAX_PITCH, PITCH_ALIGNMENT};
use rosehip_runtime::module::{Architecture, MAX_BLOCK_THREADS};

use crate::boundary::start_runtime;
use crate::prelude::*;

const IMAGE_SIDE: c_int = ArrayLayout::MAX_SIDE as c_int;
const IMAGE_DEPTH: c_int = ArrayLayout::MAX_DEPTH as c_int;

fn terminated<const N: usize>(text: &str) -> [c_char; N] {
    let mut bytes = text.bytes().take(N - 1);
    std::array::from_fn(|_| bytes.next().unwrap_or(0) as c_char)
}

/// As on AMD's devices, `HSA_XNACK=1` asks to be told in the name that kernels reach all memory.
fn target_id(architecture: &str, context: &Context) -> String {
    let is_asked = std::env::var_os("HSA_XNACK").is_some_and(|value| value == "1");
    let feature =
        if is_asked && context.properties().reaches_pageable_memory { ":xnack+" } else { "" };
    format!("{architecture}{feature}")
}

pub fn saturated(value: impl TryInto<c_int>) -> c_int {
    value.try_into().unwrap_or(c_int::MAX)
}

/// The capabilities that every device has, through rosehip's compiler and runtime.
fn common_properties() -> hipDeviceProp_tR0600 {
    let (square, cube) = ([IMAGE_SIDE; 2], [IMAGE_SIDE, IMAGE_SIDE, IMAGE_DEPTH]);
    let (rows, planes) = ([IMAGE_SIDE, IMAGE_DEPTH], [IMAGE_SIDE, IMAGE_SIDE, IMAGE_DEPTH]);
    hipDeviceProp_tR0600 {
        memPitch: MAX_PITCH,
        totalConstMem: c_int::MAX as usize,
        maxThreadsPerBlock: saturated(MAX_BLOCK_THREADS),
        maxThreadsDim: [saturated(MAX_BLOCK_THREADS); 3],
        textureAlignment: PITCH_ALIGNMENT,
        texturePitchAlignment: PITCH_ALIGNMENT,
        surfaceAlignment: PITCH_ALIGNMENT,
        maxTexture1D: IMAGE_SIDE,
        maxTexture1DMipmap: IMAGE_SIDE,
        maxTexture1DLinear: c_int::MAX,
        maxTexture2D: square,
        maxTexture2DMipmap: square,
        maxTexture2DLinear: [IMAGE_SIDE, IMAGE_SIDE, c_int::MAX],
        maxTexture2DGather: square,
        maxTexture3D: cube,
        maxTexture1DLayered: rows,
        maxTexture2DLayered: planes,
        maxSurface1D: IMAGE_SIDE,
        maxSurface2D: square,
        maxSurface3D: cube,
        maxSurface1DLayered: rows,
        maxSurface2DLayered: planes,
        deviceOverlap: 1,
        asyncEngineCount: 2,
        canMapHostMemory: 1,
        concurrentKernels: 1,
        unifiedAddressing: 1,
        streamPrioritiesSupported: 1,
        globalL1CacheSupported: 1,
        localL1CacheSupported: 1,
        managedMemory: 1,
        concurrentManagedAccess: 1,
        canUseHostPointerForRegisteredMem: 1,
        cooperativeLaunch: 1,
        cooperativeMultiDeviceLaunch: 1,
        cooperativeMultiDeviceUnmatchedFunc: 1,
        cooperativeMultiDeviceUnmatchedGridDim: 1,
        cooperativeMultiDeviceUnmatchedBlockDim: 1,
        cooperativeMultiDeviceUnmatchedSharedMem: 1,
        hostRegisterSupported: 1,
        memoryPoolsSupported: 1,
        memoryPoolSupportedHandleTypes:
            hipMemAllocationHandleType::hipMemHandleTypePosixFileDescriptor.0,
        ipcEventSupported: 1,
        arch: language_features(),
        ..Default::default()
    }
}

fn language_features() -> hipDeviceArch_t {
    let mut features = hipDeviceArch_t::default();
    let present = [
        hipDeviceArch_t::set_hasGlobalInt32Atomics,
        hipDeviceArch_t::set_hasGlobalFloatAtomicExch,
        hipDeviceArch_t::set_hasSharedInt32Atomics,
        hipDeviceArch_t::set_hasSharedFloatAtomicExch,
        hipDeviceArch_t::set_hasFloatAtomicAdd,
        hipDeviceArch_t::set_hasGlobalInt64Atomics,
        hipDeviceArch_t::set_hasSharedInt64Atomics,
        hipDeviceArch_t::set_hasDoubles,
        hipDeviceArch_t::set_hasWarpVote,
        hipDeviceArch_t::set_hasWarpBallot,
        hipDeviceArch_t::set_hasWarpShuffle,
        hipDeviceArch_t::set_hasThreadFenceSystem,
        hipDeviceArch_t::set_has3dGrid,
    ];
    present.into_iter().for_each(|set| set(&mut features, 1));
    features
}

pub fn properties_of(context: &Context) -> hipDeviceProp_tR0600 {
    let (own, architecture) = (context.properties(), Architecture::of_program());
    let (major, minor) = architecture.version();
    let [domain, bus, slot] = own.pci.map(saturated);
    hipDeviceProp_tR0600 {
        name: terminated(&own.name),
        gcnArchName: terminated(&target_id(architecture.name, context)),
        major: saturated(major),
        minor: saturated(minor),
        warpSize: saturated(architecture.warp_size),
        uuid: hipUUID { bytes: own.uuid.map(|byte| byte as c_char) },
        pciDomainID: domain,
        pciBusID: bus,
        pciDeviceID: slot,
        totalGlobalMem: own.total_memory,
        l2CacheSize: saturated(own.l2_cache_bytes),
        memoryBusWidth: saturated(own.memory_bus_bits),
        sharedMemPerBlock: own.shared_bytes_per_block as usize,
        sharedMemPerBlockOptin: own.shared_bytes_per_block as usize,
        sharedMemPerMultiprocessor: own.shared_bytes_per_multiprocessor as usize,
        maxSharedMemoryPerMultiProcessor: own.shared_bytes_per_multiprocessor as usize,
        regsPerBlock: saturated(own.registers_per_block),
        regsPerMultiprocessor: saturated(own.registers_per_block),
        maxGridSize: own.max_grid.map(saturated),
        multiProcessorCount: saturated(own.multiprocessors),
        maxThreadsPerMultiProcessor: saturated(own.threads_per_multiprocessor),
        maxBlocksPerMultiProcessor: saturated(own.blocks_per_multiprocessor),
        clockRate: saturated(own.clock_khz),
        clockInstructionRate: saturated(own.clock_khz),
        memoryClockRate: saturated(own.memory_clock_khz),
        integrated: own.integrated.into(),
        isLargeBar: own.integrated.into(),
        directManagedMemAccessFromHost: own.integrated.into(),
        hostNativeAtomicSupported: own.host_atomics.into(),
        pageableMemoryAccess: own.reaches_pageable_memory.into(),
        pageableMemoryAccessUsesHostPageTables: (own.reaches_pageable_memory && own.integrated)
            .into(),
        ..common_properties()
    }
}

/// Writes a device's properties, with the architecture that the program was built for.
#[hip_api(hipGetDevicePropertiesR0600)]
fn properties(properties: Out<hipDeviceProp_tR0600>, device: c_int) -> HipResult {
    properties.required()?.write(properties_of(Context::get(device)?));
    Ok(())
}

/// Finds the first device that meets the most of the given properties.
#[hip_api(hipChooseDeviceR0600)]
fn choose(device: Out<c_int>, wanted: In<hipDeviceProp_tR0600>) -> HipResult {
    let (device, wanted) = (device.required()?, wanted.required()?);
    let capacities = |of: &hipDeviceProp_tR0600| {
        let counts = [
            of.multiProcessorCount,
            of.maxThreadsPerMultiProcessor,
            of.regsPerBlock,
            of.clockRate,
            of.memoryClockRate,
            of.memoryBusWidth,
            of.l2CacheSize,
        ];
        let sizes = [of.totalGlobalMem, of.sharedMemPerBlock, of.maxSharedMemoryPerMultiProcessor];
        counts.into_iter().map(|count| count.max(0) as usize).chain(sizes)
    };
    let shortfalls = |context: &&Context| {
        let pairs = capacities(&properties_of(context)).zip(capacities(wanted));
        pairs.filter(|(has, wants)| has < wants).count()
    };
    let best = start_runtime()?.contexts().iter().min_by_key(shortfalls);
    device.write(best.map_or(0, Context::ordinal) as c_int);
    Ok(())
}

/// Writes the most texels that a texture over linear memory can have.
#[hip_api(hipDeviceGetTexture1DLinearMaxWidth)]
fn linear_texture_width(
    texels: Out<usize>,
    format: In<hipChannelFormatDesc>,
    device: c_int,
) -> HipResult {
    let (texels, format) = (texels.required()?, format.required()?);
    let bytes = properties_of(Context::get(device)?).maxTexture1DLinear;
    let texel_bytes =
        [format.x, format.y, format.z, format.w].map(i64::from).iter().sum::<i64>() / 8;
    require(texel_bytes > 0, hipErrorInvalidValue, "the format has no bytes")?;
    texels.write((i64::from(bytes) / texel_bytes) as usize);
    Ok(())
}
