//! Why a job failed.

use crate::llvm::{LlvmError, Value};

#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error("in kernel {name}: {cause}")]
    InKernel { name: String, cause: Box<CompileError> },
    #[error("the code object has no kernel number {0}")]
    NoSuchKernel(u32),
    #[error("{place}{construct} is not supported")]
    Unsupported { construct: String, place: String },
    #[error("undefined device symbol {} (if another source file defines it, use -fgpu-rdc)", crate::demangle(.0))]
    Undefined(String),
    #[error(
        "maths on NVIDIA GPUs needs NVIDIA's libdevice, which {0}. Install a CUDA toolkit or run \
         `pip install nvidia-nvvm`, or set ROSEHIP_LIBDEVICE to the path of libdevice.10.bc"
    )]
    NoLibdevice(String),
    #[error("the linker failed: {0}")]
    Linker(String),
    #[error(transparent)]
    Llvm(#[from] LlvmError),
    #[error(transparent)]
    Format(#[from] rosehip_object::FormatError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl CompileError {
    pub fn within(self, kernel: &rosehip_object::Kernel) -> Self {
        Self::InKernel { name: crate::demangle(&kernel.name), cause: self.into() }
    }

    /// Names the source line of `instruction`, where it has one.
    pub fn unsupported(construct: impl Into<String>, instruction: Option<Value>) -> Self {
        let line = instruction.and_then(Value::source_line);
        let place = line.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
        Self::Unsupported { construct: construct.into(), place }
    }
}
