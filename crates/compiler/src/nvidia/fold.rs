//! Recovers a thread's coordinates when its launch had to be folded to fit NVIDIA's limits.

use rosehip_object::nvidia::Fold;

use crate::llvm::{Builder, Module, Value};

const AXES: [&str; 3] = ["x", "y", "z"];

fn register(name: &str, axis: usize) -> String {
    format!("llvm.nvvm.read.ptx.sreg.{name}.{}", AXES[axis])
}

pub fn run(module: &Module, fold: Fold) {
    let reads = |name| [0, 1, 2].map(|axis| module.calls_to(&register(name, axis)));
    let replace = |calls: &[Value], value: &dyn Fn(&Builder) -> Value| {
        calls.iter().for_each(|&call| call.replace_with(value(&Builder::before(call))));
    };
    let long_axis = usize::from(fold.long_axis);
    for name in ["ctaid", "nctaid"].into_iter().filter(|_| long_axis != 0) {
        let calls = reads(name);
        for (axis, actual) in [(0, long_axis), (long_axis, 0)] {
            replace(&calls[axis], &|builder| builder.intrinsic(&register(name, actual), &[], &[]));
        }
    }
    let Some(block) = fold.block else { return };
    let (indices, sizes) = (reads("tid"), reads("ntid"));
    for axis in 0..AXES.len() {
        let stride = Value::i32(block[..axis].iter().product::<u32>().into());
        let size = Value::i32(block[axis].into());
        replace(&sizes[axis], &|_| size);
        replace(&indices[axis], &|builder| {
            let thread = builder.intrinsic(&register("tid", 0), &[], &[]);
            builder.urem(builder.udiv(thread, stride), size)
        });
    }
}
