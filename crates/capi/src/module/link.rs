//! Linking.

use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_object::Job;
use rosehip_runtime::handle::Kind;
use rosehip_runtime::module::Architecture;
use rosehip_toolchain::{Compiler, Install};

use super::image::path_of;
use crate::prelude::*;

#[derive(Default)]
struct Link {
    inputs: Mutex<Vec<Vec<u8>>>,
    /// Every result so far, since the program may use each until it destroys the link.
    outputs: Mutex<Vec<Vec<u8>>>,
}

rosehip_runtime::resource!(Link, Kind::Link);

/// Only the options that pass flags to AMD's code generator are HIP's own, and they do not apply.
fn check_options(count: c_uint, options: In<hipJitOption>, values: In<*mut c_void>) -> HipResult {
    values.slice(count as usize)?;
    let is_for_cuda = |option: &hipJitOption| option.0 <= hipJitOption::hipJitOptionNumOptions.0;
    let any_for_cuda = options.slice(count as usize)?.iter().any(is_for_cuda);
    require(!any_for_cuda, hipErrorInvalidValue, "an option is CUDA's alone")
}

fn check_input(kind: hipJitInputType) -> HipResult {
    match kind {
        hipJitInputType::hipJitInputLLVMBitcode => Ok(()),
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
    link.required()?.write(Handle::insert(Arc::default()));
    Ok(())
}

/// Adds LLVM bitcode, such as hiprtc's, to a link. SPIR-V is not supported.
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
    link.get()?.inputs.lock().push(data.slice(size)?.to_vec());
    Ok(())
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
    let unreadable =
        |error| Failure::new(hipErrorInvalidConfiguration, format!("{}: {error}", path.display()));
    link.inputs.lock().push(std::fs::read(&path).map_err(unreadable)?);
    Ok(())
}

/// Links the inputs into a code object, which lives as long as the link.
#[hip_api(hipLinkComplete)]
fn complete(link: Handle<Link>, image: Out<*const u8>, size: Out<usize>) -> HipResult {
    let (image, size, link) = (image.required()?, size.required()?, link.get().map_err(invalid)?);
    let bitcode: Vec<_> = link.inputs.lock().iter().map(|input| input.clone().into()).collect();
    require(!bitcode.is_empty(), hipErrorInvalidConfiguration, "the link has no inputs")?;
    let Architecture { name, warp_size } = Architecture::of_program();
    let job = Job::Pack { bitcode, architecture: name.into(), warp_size, finish: Vec::new() };
    let object = Install::current().and_then(Compiler::of).and_then(|compiler| compiler.run(&job));
    let object = object.map_err(|error| Failure::new(hipErrorInvalidConfiguration, error))?;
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
