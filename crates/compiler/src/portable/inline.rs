//! Inlines nearly everything, as GPU compilers do, and tidies the result.
//!
//! A call stays only if it is recursive, if its target is cold, or if copying the target to each
//! of its callers would make the kernel very large.

use std::collections::{HashMap, HashSet};

use super::uses::{callees, is_recursive};
use crate::llvm::{Function, LlvmError, Machine, Module};

/// The most instructions that inlining one function into all its callers may add.
const GROWTH_LIMIT: usize = 8000;

const TIDY: &str = "sroa,early-cse,simplifycfg";

pub fn run(module: &Module, machine: &Machine) -> Result<(), LlvmError> {
    for function in module.definitions() {
        ["optnone", "noinline", "alwaysinline", "minsize", "optsize"]
            .iter()
            .for_each(|name| function.remove_attribute(name));
        for call in function.calls() {
            call.remove_call_attribute("noinline");
            call.remove_call_attribute("alwaysinline");
        }
    }
    module.run_passes(&format!("function({TIDY},tailcallelim),globaldce"), machine)?;
    let mut sizes = Sizes::default();
    for function in module.definitions().into_iter().filter(|function| !function.is_kernel()) {
        let stays = sizes.stays(function);
        function.add_attributes(&[if stays { "noinline" } else { "alwaysinline" }]);
    }
    // No `instcombine` yet: it would fold AMD's intrinsics for the warp size of `machine`.
    let pipeline = format!(
        "always-inline,globaldce,function({TIDY},infer-address-spaces,sroa,\
         early-cse,lower-expect,lower-constant-intrinsics,simplifycfg),globaldce"
    );
    module.run_passes(&pipeline, machine)
}

#[derive(Default)]
struct Sizes {
    inlined_size: HashMap<Function, usize>,
    staying: HashSet<Function>,
}

impl Sizes {
    fn stays(&mut self, function: Function) -> bool {
        self.measure(function);
        self.staying.contains(&function)
    }

    /// What a call of `function` costs its caller.
    fn measure(&mut self, function: Function) -> usize {
        if let Some(&size) = self.inlined_size.get(&function) {
            return size;
        }
        let mut size = 0;
        if function.has_attribute("cold") || is_recursive(function) {
            self.staying.insert(function);
        } else {
            let called: usize = callees(function).into_iter().map(|to| self.measure(to)).sum();
            size = function.instructions().len() + called;
            if size > 200 && size * function.calls().len().saturating_sub(1) > GROWTH_LIMIT {
                self.staying.insert(function);
                size = 0;
            }
        }
        self.inlined_size.insert(function, size);
        size
    }
}
