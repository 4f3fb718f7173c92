//! Libraries.
//!
//! A library is a module, and its `hipKernel_t` is that module's `hipFunction_t`.

use rosehip_runtime::module::{Function, Library};

use super::image;
use crate::prelude::*;

fn refuse_compiler_options(count: c_uint) -> HipResult {
    require(count == 0, hipErrorInvalidValue, "libraries take no compiler options")
}

/// Loads a code object from memory as a library. It keeps its own copy.
#[hip_api(hipLibraryLoadData)]
fn load_data(
    library: Out<Handle<Library>>,
    image: In<u8>,
    _compiler_options: In<hipJitOption>,
    _compiler_values: In<*mut c_void>,
    compiler_option_count: c_uint,
    _options: In<hipLibraryOption>,
    _values: In<*mut c_void>,
    _option_count: c_uint,
) -> HipResult {
    refuse_compiler_options(compiler_option_count)?;
    library.required()?.write(Handle::from_raw(Library::create(image::from_memory(image)?)));
    Ok(())
}

/// Loads a code object from a file as a library.
#[hip_api(hipLibraryLoadFromFile)]
fn load_file(
    library: Out<Handle<Library>>,
    path: Text,
    _compiler_options: In<hipJitOption>,
    _compiler_values: In<*mut c_void>,
    compiler_option_count: c_uint,
    _options: In<hipLibraryOption>,
    _values: In<*mut c_void>,
    _option_count: c_uint,
) -> HipResult {
    refuse_compiler_options(compiler_option_count)?;
    let missing = |failure: Failure| failure.replacing(hipErrorFileNotFound, hipErrorInvalidValue);
    let (library, module) = (library.required()?, image::from_file(path).map_err(missing)?);
    library.write(Handle::from_raw(Library::create(module)));
    Ok(())
}

/// Waits for the devices that use a library, and unloads it.
#[hip_api(hipLibraryUnload)]
fn unload(library: Handle<Library>) -> HipResult {
    Ok(library.remove()?.0.unload()?)
}

/// Finds a library's kernel by its mangled name.
#[hip_api(hipLibraryGetKernel)]
fn kernel(kernel: Out<Handle<Function>>, library: Handle<Library>, name: Text) -> HipResult {
    let (kernel, name) = (kernel.required()?, name.required()?.to_string_lossy());
    kernel.write(Handle::from_raw(library.get()?.0.function(&name)?.handle()));
    Ok(())
}

/// Writes the number of a library's kernels.
#[hip_api(hipLibraryGetKernelCount)]
fn kernel_count(count: Out<c_uint>, library: Handle<Library>) -> HipResult {
    count.required()?.write(library.get()?.0.object().contents().kernels.len() as c_uint);
    Ok(())
}

/// Lists a library's kernels.
#[hip_api(hipLibraryEnumerateKernels)]
fn kernels(
    kernels: Out<Handle<Function>>,
    capacity: c_uint,
    library: Handle<Library>,
) -> HipResult {
    let (kernels, module) = (kernels.required()?, &library.get()?.0);
    let wanted = module.object().contents().kernels.iter().take(capacity as usize);
    let handles =
        wanted.map(|kernel| Ok(Handle::from_raw(module.function(&kernel.name)?.handle())));
    kernels.write_up_to(capacity as usize, handles.collect::<HipResult<Vec<_>>>()?);
    Ok(())
}

/// Writes the library that a kernel came from.
#[hip_api(hipKernelGetLibrary)]
fn library_of(library: Out<Handle<Library>>, kernel: Handle<Function>) -> HipResult {
    let library = library.required()?;
    require(!kernel.is_null(), hipErrorInvalidValue, "the kernel is null")?;
    let foreign = || Failure::new(hipErrorInvalidHandle, "the kernel is not from a library");
    library.write(Handle::from_raw(kernel.get()?.module().library().ok_or_else(foreign)?));
    Ok(())
}

/// Writes a kernel's mangled name, which lives as long as its library.
#[hip_api(hipKernelGetName)]
fn name(name: Out<*const c_char>, kernel: Handle<Function>) -> HipResult {
    require(!kernel.is_null(), hipErrorInvalidValue, "the kernel is null")?;
    name.required()?.write(kernel.get()?.name().as_ptr());
    Ok(())
}
