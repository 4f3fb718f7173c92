//! Device attributes.

use super::properties::{properties_of, saturated};
use crate::prelude::*;

/// Writes one of a device's properties.
#[hip_api(hipDeviceGetAttribute)]
fn attribute(value: Out<c_int>, attribute: hipDeviceAttribute_t, device: c_int) -> HipResult {
    use hipDeviceAttribute_t as Attribute;
    let (place, context) = (value.required()?, Context::get(device)?);
    let of = properties_of(context);
    place.write(match attribute {
        // These two are pointers to registers, which neither kind of device has.
        Attribute::hipDeviceAttributeHdpMemFlushCntl
        | Attribute::hipDeviceAttributeHdpRegFlushCntl => {
            value.cast::<*mut c_uint>().write_if_wanted(std::ptr::null_mut());
            return Ok(());
        }
        Attribute::hipDeviceAttributeEccEnabled => of.ECCEnabled,
        Attribute::hipDeviceAttributeAccessPolicyMaxWindowSize => of.accessPolicyMaxWindowSize,
        Attribute::hipDeviceAttributeAsyncEngineCount => of.asyncEngineCount,
        Attribute::hipDeviceAttributeCanMapHostMemory => of.canMapHostMemory,
        Attribute::hipDeviceAttributeCanUseHostPointerForRegisteredMem => {
            of.canUseHostPointerForRegisteredMem
        }
        Attribute::hipDeviceAttributeClockRate => of.clockRate,
        Attribute::hipDeviceAttributeComputeMode => of.computeMode,
        Attribute::hipDeviceAttributeComputePreemptionSupported => of.computePreemptionSupported,
        Attribute::hipDeviceAttributeConcurrentKernels => of.concurrentKernels,
        Attribute::hipDeviceAttributeConcurrentManagedAccess => of.concurrentManagedAccess,
        Attribute::hipDeviceAttributeCooperativeLaunch => of.cooperativeLaunch,
        Attribute::hipDeviceAttributeCooperativeMultiDeviceLaunch => {
            of.cooperativeMultiDeviceLaunch
        }
        Attribute::hipDeviceAttributeDeviceOverlap => of.deviceOverlap,
        Attribute::hipDeviceAttributeDirectManagedMemAccessFromHost => {
            of.directManagedMemAccessFromHost
        }
        Attribute::hipDeviceAttributeGlobalL1CacheSupported => of.globalL1CacheSupported,
        Attribute::hipDeviceAttributeHostNativeAtomicSupported => of.hostNativeAtomicSupported,
        Attribute::hipDeviceAttributeIntegrated => of.integrated,
        Attribute::hipDeviceAttributeIsMultiGpuBoard => of.isMultiGpuBoard,
        Attribute::hipDeviceAttributeKernelExecTimeout => of.kernelExecTimeoutEnabled,
        Attribute::hipDeviceAttributeL2CacheSize => of.l2CacheSize,
        Attribute::hipDeviceAttributeLocalL1CacheSupported => of.localL1CacheSupported,
        Attribute::hipDeviceAttributeLuid => of.luid[0].into(),
        Attribute::hipDeviceAttributeLuidDeviceNodeMask => saturated(of.luidDeviceNodeMask),
        Attribute::hipDeviceAttributeComputeCapabilityMajor => of.major,
        Attribute::hipDeviceAttributeComputeCapabilityMinor => of.minor,
        Attribute::hipDeviceAttributeManagedMemory => of.managedMemory,
        Attribute::hipDeviceAttributeMaxBlocksPerMultiProcessor => of.maxBlocksPerMultiProcessor,
        Attribute::hipDeviceAttributeMaxBlockDimX => of.maxThreadsDim[0],
        Attribute::hipDeviceAttributeMaxBlockDimY => of.maxThreadsDim[1],
        Attribute::hipDeviceAttributeMaxBlockDimZ => of.maxThreadsDim[2],
        Attribute::hipDeviceAttributeMaxGridDimX => of.maxGridSize[0],
        Attribute::hipDeviceAttributeMaxGridDimY => of.maxGridSize[1],
        Attribute::hipDeviceAttributeMaxGridDimZ => of.maxGridSize[2],
        Attribute::hipDeviceAttributeMaxSurface1D => of.maxSurface1D,
        Attribute::hipDeviceAttributeMaxSurface1DLayered => of.maxSurface1DLayered[0],
        Attribute::hipDeviceAttributeMaxSurface2D => of.maxSurface2D[0],
        Attribute::hipDeviceAttributeMaxSurface2DLayered => of.maxSurface2DLayered[0],
        Attribute::hipDeviceAttributeMaxSurface3D => of.maxSurface3D[0],
        Attribute::hipDeviceAttributeMaxSurfaceCubemap => of.maxSurfaceCubemap,
        Attribute::hipDeviceAttributeMaxSurfaceCubemapLayered => of.maxSurfaceCubemapLayered[0],
        Attribute::hipDeviceAttributeMaxTexture1DWidth => of.maxTexture1D,
        Attribute::hipDeviceAttributeMaxTexture1DLayered => of.maxTexture1DLayered[0],
        Attribute::hipDeviceAttributeMaxTexture1DLinear => of.maxTexture1DLinear,
        Attribute::hipDeviceAttributeMaxTexture1DMipmap => of.maxTexture1DMipmap,
        Attribute::hipDeviceAttributeMaxTexture2DWidth => of.maxTexture2D[0],
        Attribute::hipDeviceAttributeMaxTexture2DHeight => of.maxTexture2D[1],
        Attribute::hipDeviceAttributeMaxTexture2DGather => of.maxTexture2DGather[0],
        Attribute::hipDeviceAttributeMaxTexture2DLayered => of.maxTexture2DLayered[0],
        Attribute::hipDeviceAttributeMaxTexture2DLinear => of.maxTexture2DLinear[0],
        Attribute::hipDeviceAttributeMaxTexture2DMipmap => of.maxTexture2DMipmap[0],
        Attribute::hipDeviceAttributeMaxTexture3DWidth => of.maxTexture3D[0],
        Attribute::hipDeviceAttributeMaxTexture3DHeight => of.maxTexture3D[1],
        Attribute::hipDeviceAttributeMaxTexture3DDepth => of.maxTexture3D[2],
        Attribute::hipDeviceAttributeMaxTexture3DAlt => of.maxTexture3DAlt[0],
        Attribute::hipDeviceAttributeMaxTextureCubemap => of.maxTextureCubemap,
        Attribute::hipDeviceAttributeMaxTextureCubemapLayered => of.maxTextureCubemapLayered[0],
        Attribute::hipDeviceAttributeMaxThreadsDim => of.maxThreadsDim[0],
        Attribute::hipDeviceAttributeMaxThreadsPerBlock => of.maxThreadsPerBlock,
        Attribute::hipDeviceAttributeMaxThreadsPerMultiProcessor => of.maxThreadsPerMultiProcessor,
        Attribute::hipDeviceAttributeMaxPitch => saturated(of.memPitch),
        Attribute::hipDeviceAttributeMemoryBusWidth => of.memoryBusWidth,
        Attribute::hipDeviceAttributeMemoryClockRate => of.memoryClockRate,
        Attribute::hipDeviceAttributeMultiGpuBoardGroupID => of.multiGpuBoardGroupID,
        Attribute::hipDeviceAttributeMultiprocessorCount => of.multiProcessorCount,
        Attribute::hipDeviceAttributePageableMemoryAccess => of.pageableMemoryAccess,
        Attribute::hipDeviceAttributePageableMemoryAccessUsesHostPageTables => {
            of.pageableMemoryAccessUsesHostPageTables
        }
        Attribute::hipDeviceAttributePciBusId => of.pciBusID,
        Attribute::hipDeviceAttributePciDeviceId => of.pciDeviceID,
        Attribute::hipDeviceAttributePciDomainId => of.pciDomainID,
        Attribute::hipDeviceAttributePersistingL2CacheMaxSize => of.persistingL2CacheMaxSize,
        Attribute::hipDeviceAttributeMaxRegistersPerBlock => of.regsPerBlock,
        Attribute::hipDeviceAttributeMaxRegistersPerMultiprocessor => of.regsPerMultiprocessor,
        Attribute::hipDeviceAttributeReservedSharedMemPerBlock => {
            saturated(of.reservedSharedMemPerBlock)
        }
        Attribute::hipDeviceAttributeMaxSharedMemoryPerBlock => saturated(of.sharedMemPerBlock),
        Attribute::hipDeviceAttributeSharedMemPerBlockOptin => saturated(of.sharedMemPerBlockOptin),
        Attribute::hipDeviceAttributeSharedMemPerMultiprocessor => {
            saturated(of.sharedMemPerMultiprocessor)
        }
        Attribute::hipDeviceAttributeSingleToDoublePrecisionPerfRatio => {
            of.singleToDoublePrecisionPerfRatio
        }
        Attribute::hipDeviceAttributeStreamPrioritiesSupported => of.streamPrioritiesSupported,
        Attribute::hipDeviceAttributeSurfaceAlignment => saturated(of.surfaceAlignment),
        Attribute::hipDeviceAttributeTccDriver => of.tccDriver,
        Attribute::hipDeviceAttributeTextureAlignment => saturated(of.textureAlignment),
        Attribute::hipDeviceAttributeTexturePitchAlignment => saturated(of.texturePitchAlignment),
        Attribute::hipDeviceAttributeTotalConstantMemory => saturated(of.totalConstMem),
        Attribute::hipDeviceAttributeTotalGlobalMem => saturated(of.totalGlobalMem),
        Attribute::hipDeviceAttributeUnifiedAddressing => of.unifiedAddressing,
        Attribute::hipDeviceAttributeWarpSize => of.warpSize,
        Attribute::hipDeviceAttributeMemoryPoolsSupported => of.memoryPoolsSupported,
        Attribute::hipDeviceAttributeHostRegisterSupported => of.hostRegisterSupported,
        Attribute::hipDeviceAttributeMemoryPoolSupportedHandleTypes => {
            saturated(of.memoryPoolSupportedHandleTypes)
        }
        Attribute::hipDeviceAttributeClockInstructionRate => of.clockInstructionRate,
        Attribute::hipDeviceAttributeMaxSharedMemoryPerMultiprocessor => {
            saturated(of.maxSharedMemoryPerMultiProcessor)
        }
        Attribute::hipDeviceAttributeCooperativeMultiDeviceUnmatchedFunc => {
            of.cooperativeMultiDeviceUnmatchedFunc
        }
        Attribute::hipDeviceAttributeCooperativeMultiDeviceUnmatchedGridDim => {
            of.cooperativeMultiDeviceUnmatchedGridDim
        }
        Attribute::hipDeviceAttributeCooperativeMultiDeviceUnmatchedBlockDim => {
            of.cooperativeMultiDeviceUnmatchedBlockDim
        }
        Attribute::hipDeviceAttributeCooperativeMultiDeviceUnmatchedSharedMem => {
            of.cooperativeMultiDeviceUnmatchedSharedMem
        }
        Attribute::hipDeviceAttributeIsLargeBar => of.isLargeBar,
        Attribute::hipDeviceAttributeAsicRevision => of.asicRevision,
        Attribute::hipDeviceAttributePhysicalMultiProcessorCount => of.multiProcessorCount,
        Attribute::hipDeviceAttributeWallClockRate => {
            saturated(context.properties().wall_clock_khz)
        }
        Attribute::hipDeviceAttributeMaxAvailableVgprsPerThread => 256,
        Attribute::hipDeviceAttributeVirtualMemoryManagementSupported
        | Attribute::hipDeviceAttributeCanUseStreamWaitValue
        | Attribute::hipDeviceAttributeImageSupport
        | Attribute::hipDeviceAttributeFineGrainSupport
        | Attribute::hipDeviceAttributeNumberOfXccs => 1,
        Attribute::hipDeviceAttributeHostNumaId | Attribute::hipDeviceAttributePciChipId => 0,
        _ => return Err(invalid("there is no such attribute")),
    });
    Ok(())
}
