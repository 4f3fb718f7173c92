//! Modules.

mod function;
mod image;
mod library;
mod link;
mod registration;

use std::borrow::Cow;
use std::sync::Arc;

use rosehip_runtime::module::{Function, Module, ModuleError};

use crate::prelude::*;

impl Status for ModuleError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Format(_) => hipErrorInvalidImage,
            Self::Embedded(_) => hipErrorNoBinaryForGpu,
            Self::NoSuchKernel(_) | Self::NoSuchVariable(_) => hipErrorNotFound,
            Self::NotAKernel(_) => hipErrorInvalidDeviceFunction,
            Self::NotAVariable(_) => hipErrorInvalidSymbol,
        }
    }

    fn needs_explaining(&self) -> bool {
        matches!(self, Self::Embedded(_))
    }
}

impl Handle<Module> {
    /// As [`Handle::get`], with the code that module calls give for an unloaded module.
    pub fn loaded(self) -> HipResult<Arc<Module>> {
        require(!self.is_null(), hipErrorInvalidHandle, "the module is null")?;
        self.get().map_err(|failure| failure.with_status(hipErrorNotFound))
    }
}

pub fn symbol_name(name: &Text) -> HipResult<Cow<'_, str>> {
    require(!name.required()?.is_empty(), hipErrorInvalidValue, "the name is empty")?;
    Ok(name.required()?.to_string_lossy())
}

/// Loads a code object from a file.
#[hip_api(hipModuleLoad)]
fn load(module: Out<Handle<Module>>, path: Text) -> HipResult {
    module.required()?.write(Handle::insert(image::from_file(path)?));
    Ok(())
}

/// Loads a code object from memory.
#[hip_api(hipModuleLoadData, hipModuleLoadFatBinary)]
fn load_data(module: Out<Handle<Module>>, image: In<u8>) -> HipResult {
    module.required()?.write(Handle::insert(image::from_memory(image)?));
    Ok(())
}

/// As `hipModuleLoadData`. The options have no effect, as in AMD's runtime.
#[hip_api(hipModuleLoadDataEx)]
fn load_data_with_options(
    module: Out<Handle<Module>>,
    image: In<u8>,
    _count: c_uint,
    _options: In<hipJitOption>,
    _values: In<*mut c_void>,
) -> HipResult {
    load_data(module, image)
}

/// Waits for the devices that use a module, and unloads it.
#[hip_api(hipModuleUnload)]
fn unload(module: Handle<Module>) -> HipResult {
    module.loaded()?;
    Ok(module.remove()?.unload()?)
}

/// Finds a module's kernel by its mangled name.
#[hip_api(hipModuleGetFunction)]
fn find_function(function: Out<Handle<Function>>, module: Handle<Module>, name: Text) -> HipResult {
    let (function, name) = (function.required()?, symbol_name(&name)?);
    function.write(Handle::from_raw(module.loaded()?.function(&name)?.handle()));
    Ok(())
}

/// Writes the number of a module's kernels.
#[hip_api(hipModuleGetFunctionCount)]
fn function_count(count: Out<c_uint>, module: Handle<Module>) -> HipResult {
    let kernels = module.loaded()?.object().contents().kernels.len();
    count.required()?.write(kernels as c_uint);
    Ok(())
}

/// Writes the address and size of a module's variable on the current device.
#[hip_api(hipModuleGetGlobal)]
fn global(address: Out<usize>, size: Out<usize>, module: Handle<Module>, name: Text) -> HipResult {
    require(!(address.is_null() && size.is_null()), hipErrorInvalidValue, "nothing is asked for")?;
    let name = symbol_name(&name)?;
    let variable = module.loaded()?.variable(Context::current()?, &name)?;
    address.write_if_wanted(variable.address());
    size.write_if_wanted(variable.size());
    Ok(())
}
