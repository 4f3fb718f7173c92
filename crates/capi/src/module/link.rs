//! Linking.

use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::handle::Kind;
use rosehip_runtime::module::Architecture;
use rosehip_toolchain::{Architectures, Linker};

use super::image::path_of;
use crate::prelude::*;

struct Link {
    linker: Mutex<Linker>,
    /// Every result so far, since the program may use each until it destroys the link.
    outputs: Mutex<Vec<Vec<u8>>>,
}

rosehip_runtime::resource!(Link, Kind::Link);

fn failed(reason: impl std::fmt::Display + 'static) -> Failure {
    Failure::new(hipErrorInvalidConfiguration, reason)
}

/// Only the options that pass flags to AMD's code generator are HIP's own, and they do not apply.
fn check_options(count: c_uint, options: In<hipJitOption>, values: In<*mut c_void>) -> HipResult {
    values.slice(count as usize)?;
    let is_for_cuda = |option: &hipJitOption| option.0 <= hipJitOption::hipJitOptionNumOptions.0;
    let any_for_cuda = options.slice(count as usize)?.iter().any(is_for_cuda);
    require(!any_for_cuda, hipErrorInvalidValue, "an option is CUDA's alone")
}

fn check_input(kind: hipJitInputType) -> HipResult {
    match kind {
        hipJitInputType::hipJitInputLLVMBitcode
        | hipJitInputType::hipJitInputLLVMBundledBitcode
        | hipJitInputType::hipJitInputLLVMArchivesOfBundledBitcode => Ok(()),
        hipJitInputType::hipJitInputSpirv => {
            Err(Failure::new(hipErrorNotSupported, "rosehip links LLVM bitcode, not SPIR-V"))
        }
        _ => Err(invalid("only LLVM bitcode can be linked")),
    }
}

/// Starts a link.
#[hip_api(hipLinkCreate)]
fn create(
    option_count: c_uint,
    options: In<hipJitOption>,
    values: In<*mut c_void>,
    link: Out<Handle<Link>>,
) -> HipResult {
    check_options(option_count, options, values)?;
    let (link, Architecture { name, warp_size }) = (link.required()?, Architecture::of_program());
    let mut architectures = Architectures::default();
    architectures.add(name).map_err(failed)?;
    architectures.wide_warps = warp_size == 64;
    let linker = Mutex::new(Linker::new(architectures));
    link.write(Handle::insert(Arc::new(Link { linker, outputs: Mutex::default() })));
    Ok(())
}

/// Adds hiprtc's bitcode, or an `-fgpu-rdc` object or archive, to a link. SPIR-V is not supported.
#[hip_api(hipLinkAddData)]
fn add_data(
    link: Handle<Link>,
    kind: hipJitInputType,
    data: In<u8>,
    size: usize,
    _name: Text,
    option_count: c_uint,
    options: In<hipJitOption>,
    values: In<*mut c_void>,
) -> HipResult {
    require(!data.is_null() && size > 0, hipErrorInvalidImage, "the input is empty")?;
    check_input(kind)?;
    check_options(option_count, options, values)?;
    link.get()?.linker.lock().add(data.slice(size)?).map_err(failed)
}

/// As `hipLinkAddData`, from a file.
#[hip_api(hipLinkAddFile)]
fn add_file(
    link: Handle<Link>,
    kind: hipJitInputType,
    path: Text,
    option_count: c_uint,
    options: In<hipJitOption>,
    values: In<*mut c_void>,
) -> HipResult {
    let (link, path) = (link.get()?, path_of(path)?);
    check_input(kind)?;
    check_options(option_count, options, values)?;
    let data =
        std::fs::read(&path).map_err(|error| failed(format!("{}: {error}", path.display())))?;
    link.linker.lock().add(&data).map_err(failed)
}

/// Links the inputs into a code object, which lives as long as the link.
#[hip_api(hipLinkComplete)]
fn complete(link: Handle<Link>, image: Out<*const u8>, size: Out<usize>) -> HipResult {
    let (image, size, link) = (image.required()?, size.required()?, link.get().map_err(invalid)?);
    let object = link.linker.lock().complete().map_err(failed)?;
    image.write(object.as_ptr());
    size.write(object.len());
    link.outputs.lock().push(object);
    Ok(())
}

/// Ends a link, and frees its result.
#[hip_api(hipLinkDestroy)]
fn destroy(link: Handle<Link>) -> HipResult {
    link.remove().map(drop).map_err(invalid)
}
