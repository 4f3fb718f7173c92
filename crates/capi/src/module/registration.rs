//! Registration by compiled programs.

use rosehip_runtime::module::registry::{self, BinaryId};

use super::image::read_embedded;
use crate::boundary::{report, start_runtime};
use crate::prelude::*;

/// What clang's host pass wraps a program's code object in.
#[repr(C)]
struct Wrapper {
    _magic: u32,
    _version: u32,
    image: *const u8,
}

/// Notes a program's embedded code object, which is read when first needed.
#[hip_api(__hipRegisterFatBinary)]
fn register_binary(wrapper: In<Wrapper>) -> BinaryId {
    let image = wrapper.optional().map_or(0, |wrapper| wrapper.image as usize);
    // SAFETY: the image stays mapped until the program unregisters it.
    registry::register_binary(move || read_embedded(unsafe { In::new(image as *const u8) }))
}

/// Forgets an embedded code object. Running work is given two seconds to finish.
#[hip_api(__hipUnregisterFatBinary)]
fn unregister_binary(binary: BinaryId) {
    if let Err(error) = registry::unregister_binary(binary) {
        report("__hipUnregisterFatBinary", &error.into());
    }
}

fn register(binary: BinaryId, host_address: *const c_void, name: Text) {
    if let Ok(name) = name.required() {
        registry::register_symbol(binary, host_address as usize, &name.to_string_lossy());
    }
}

/// Makes a host function stand for a kernel.
#[hip_api(__hipRegisterFunction)]
fn register_function(binary: BinaryId, host_function: *const c_void, name: Text) {
    register(binary, host_function, name);
}

/// Makes a host variable stand for a `__device__` or `__constant__` one, or a reference.
#[hip_api(__hipRegisterVar, __hipRegisterTexture, __hipRegisterSurface)]
fn register_variable(binary: BinaryId, host_variable: *const c_void, name: Text) {
    register(binary, host_variable, name);
}

/// Allocates a `__managed__` variable, and points the host's name at it.
#[hip_api(__hipRegisterManagedVar)]
fn register_managed(binary: BinaryId, pointer: Out<usize>, host_copy: usize, name: Text) {
    let allocate = || -> HipResult<usize> {
        start_runtime()?;
        Ok(registry::register_managed(binary, &name.required()?.to_string_lossy())?)
    };
    // With no device the program must still reach `main`, where its first call says what is wrong.
    pointer.write_if_wanted(allocate().unwrap_or_else(|failure| {
        report("__hipRegisterManagedVar", &failure);
        host_copy
    }));
}
