//! Describes each kernel for the runtime.

use rosehip_object::{Kernel, Parameter};

use crate::llvm::{Function, Layout, Module};
use crate::portable::shared_memory::SharedMemory;

const MAX_BLOCK_THREADS: u32 = 1024;

pub fn describe(module: &Module) -> Vec<Kernel> {
    let layout = module.layout();
    let kernels = module.definitions().into_iter().filter(|function| function.is_kernel());
    kernels.map(|function| describe_one(function, layout)).collect()
}

fn describe_one(function: Function, layout: Layout) -> Kernel {
    let mut argument_bytes = 0_u32;
    let mut parameters = Vec::new();
    for (index, parameter) in function.parameters().into_iter().enumerate() {
        let by_reference = function.parameter_type(index, "byref");
        let ty = by_reference.unwrap_or(parameter.ty());
        let alignment = by_reference
            .and(function.parameter_number(index, "align"))
            .map_or(layout.alignment(ty), |alignment| alignment as u32);
        let (offset, size) = (argument_bytes.next_multiple_of(alignment), layout.size(ty) as u32);
        parameters.push(Parameter { offset, size, is_pointer: ty.is_pointer() });
        argument_bytes = offset + size;
    }
    let bounds = function.text_attribute("amdgpu-flat-work-group-size");
    let bound = bounds.and_then(|bounds| bounds.split_once(',')?.1.parse().ok());
    let static_shared_bytes = SharedMemory::of(function, layout).static_bytes;
    Kernel {
        name: function.name(),
        parameters,
        argument_bytes,
        static_shared_bytes: static_shared_bytes.try_into().unwrap_or(u32::MAX),
        max_block_threads: bound.unwrap_or(MAX_BLOCK_THREADS).min(MAX_BLOCK_THREADS),
    }
}
