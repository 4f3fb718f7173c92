//! Moves static shared variables into dynamic shared memory when there are too many bytes of them.
//!
//! AMD's hardware allows 64 KiB of static shared memory, and PTX only 48.
//!
//! Ensures: the program's own dynamic shared memory is aligned for any vector access, and starts
//! after the bytes that the device reserves.

use rosehip_object::Kernel;
use rosehip_object::nvidia::reserved_shared_bytes;

use crate::llvm::{Builder, Module, Type, Value, address_space};
use crate::portable::shared_memory::SharedMemory;

pub fn run(module: &Module, kernel: &Kernel) {
    let function = module.function(&kernel.name).expect("the kernel is in its module");
    let shared = SharedMemory::of(function, module.layout());
    let reserved = u64::from(reserved_shared_bytes(kernel));
    let dynamic = shared.dynamic.into_iter().map(|global| (global, reserved));
    let moved: Vec<_> = shared.fixed.into_iter().filter(|_| reserved > 0).chain(dynamic).collect();
    if let Some(alignment) = moved.iter().map(|(global, _)| global.alignment().max(16)).max() {
        let start =
            module.add_global("rosehip_shared", Type::int(8).array(0), address_space::SHARED);
        start.set_alignment(alignment);
        for (global, offset) in moved {
            global.replace_uses(Builder::detached().add_bytes(start, Value::i32(offset as i64)));
            global.erase_global();
        }
    }
    let sizes = module.calls_to("llvm.nvvm.read.ptx.sreg.dynamic_smem_size");
    for size in sizes.into_iter().filter(|_| reserved > 0) {
        let builder = Builder::before(size);
        size.replace_with(builder.sub(builder.copy(size), Value::i32(reserved as i64)));
    }
}
