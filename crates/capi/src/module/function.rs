//! Kernel attributes.

use rosehip_runtime::module::{Architecture, Function};

use crate::device::{check_cache_config, check_shared_config};
use crate::prelude::*;

fn attributes_of(function: &Function) -> HipResult<hipFuncAttributes> {
    let (context, contents) = (Context::current()?, function.module().object().contents());
    let (resources, preferences) = (function.resources(context)?, *function.preferences());
    let (major, minor) = Architecture::of_program().version();
    let constants = contents.variables.iter().filter(|variable| variable.is_constant);
    let dynamic_limit = function.dynamic_shared_limit(context);
    Ok(hipFuncAttributes {
        binaryVersion: (major * 10 + minor) as c_int,
        ptxVersion: (major * 10 + minor) as c_int,
        cacheModeCA: 0,
        constSizeBytes: constants.map(|variable| variable.size as usize).sum(),
        localSizeBytes: resources.local_bytes as usize,
        sharedSizeBytes: function.signature().static_shared_bytes as usize,
        maxDynamicSharedSizeBytes: preferences.max_dynamic_shared_bytes.unwrap_or(dynamic_limit)
            as c_int,
        maxThreadsPerBlock: resources.max_block_threads as c_int,
        numRegs: resources.registers as c_int,
        preferredShmemCarveout: preferences.shared_carveout_percent,
    })
}

/// Writes the handle of the kernel that a host function stands for.
#[hip_api(hipGetFuncBySymbol)]
fn by_symbol(function: Out<Handle<Function>>, symbol: *const c_void) -> HipResult {
    let handle = Function::find(symbol as usize)?.handle();
    function.required()?.write(Handle::from_raw(handle));
    Ok(())
}

/// Writes a kernel's attributes, compiling it if need be.
#[hip_api(hipFuncGetAttributes)]
fn attributes(attributes: Out<hipFuncAttributes>, function: *const c_void) -> HipResult {
    attributes.required()?.write(attributes_of(&*Function::find(function as usize)?)?);
    Ok(())
}

/// Writes one of a kernel's attributes.
#[hip_api(hipFuncGetAttribute)]
fn attribute(
    value: Out<c_int>,
    attribute: hipFunction_attribute,
    function: Handle<Function>,
) -> HipResult {
    use hipFunction_attribute as Attribute;
    let (value, all) = (value.required()?, attributes_of(&*function.get()?)?);
    value.write(match attribute {
        Attribute::HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => all.maxThreadsPerBlock,
        Attribute::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => all.sharedSizeBytes as c_int,
        Attribute::HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES => all.constSizeBytes as c_int,
        Attribute::HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES => all.localSizeBytes as c_int,
        Attribute::HIP_FUNC_ATTRIBUTE_NUM_REGS => all.numRegs,
        Attribute::HIP_FUNC_ATTRIBUTE_PTX_VERSION => all.ptxVersion,
        Attribute::HIP_FUNC_ATTRIBUTE_BINARY_VERSION => all.binaryVersion,
        Attribute::HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA => all.cacheModeCA,
        Attribute::HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => {
            all.maxDynamicSharedSizeBytes
        }
        Attribute::HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => {
            all.preferredShmemCarveout
        }
        _ => return Err(invalid("there is no such attribute")),
    });
    Ok(())
}

/// Sets a kernel's preferences for shared memory. Large launches need no opting in.
#[hip_api(hipFuncSetAttribute)]
fn set_attribute(function: *const c_void, attribute: hipFuncAttribute, value: c_int) -> HipResult {
    let function = Function::find(function as usize)?;
    match attribute {
        hipFuncAttribute::hipFuncAttributeMaxDynamicSharedMemorySize => {
            let fits = value as u32 <= function.dynamic_shared_limit(Context::current()?);
            require(fits, hipErrorInvalidValue, "a block cannot have that much shared memory")?;
            function.preferences().max_dynamic_shared_bytes = Some(value as u32);
        }
        hipFuncAttribute::hipFuncAttributePreferredSharedMemoryCarveout => {
            require((-1..=100).contains(&value), hipErrorInvalidValue, "not a percentage or -1")?;
            function.preferences().shared_carveout_percent = value;
        }
        _ => return Err(invalid("there is no such attribute")),
    }
    Ok(())
}

/// As `hipDeviceSetCacheConfig`, for one kernel.
#[hip_api(hipFuncSetCacheConfig)]
fn set_cache_config(function: *const c_void, config: hipFuncCache_t) -> HipResult {
    Function::find(function as usize)?;
    check_cache_config(config)
}

/// As `hipDeviceSetSharedMemConfig`, for one kernel.
#[hip_api(hipFuncSetSharedMemConfig)]
fn set_shared_config(function: *const c_void, config: hipSharedMemConfig) -> HipResult {
    Function::find(function as usize)?;
    check_shared_config(config)
}

/// Gives a kernel's mangled name, or null.
#[hip_api(hipKernelNameRef)]
fn name(function: *const c_void) -> *const c_char {
    Function::find(function as usize).map_or(std::ptr::null(), |function| function.name().as_ptr())
}

/// Gives the mangled name of the kernel that a host function stands for, or null.
#[hip_api(hipKernelNameRefByPtr)]
fn name_by_host_function(function: *const c_void, _stream: StreamArg) -> *const c_char {
    name(function)
}
