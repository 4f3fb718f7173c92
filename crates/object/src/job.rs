//! Requests to the compiler process.
//!
//! `rosehip-compiler` reads one encoded [`Job`] from standard input. It writes the product to
//! standard output and exits with 0, or says why not on standard error.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::nvidia::Fold;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    /// Links the outputs of clang's device pass into a code object.
    Pack {
        bitcode: Vec<ByteBuf>,
        /// The AMD architecture that clang was given.
        architecture: String,
        warp_size: u32,
        /// Targets to compile every kernel for now.
        finish: Vec<Target>,
    },
    /// Compiles one kernel into an ELF shared object or PTX text.
    Kernel {
        contents: crate::Contents,
        /// Index into [`crate::Contents::kernels`].
        kernel: u32,
        target: Target,
    },
    /// Says in words how each kernel would be compiled for the CPU.
    Explain { contents: crate::Contents, target: CpuTarget },
}

impl Job {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data always encodes")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, postcard::Error> {
        postcard::from_bytes(bytes)
    }
}

/// Everything besides the kernel itself that decides what code comes out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Cpu(CpuTarget),
    Nvidia(NvidiaTarget),
}

impl Target {
    /// The name that `--offload-arch` and [`crate::Finished`] use.
    pub fn architecture(&self) -> String {
        match self {
            Self::Cpu(cpu) => cpu.isa.name().to_owned(),
            Self::Nvidia(nvidia) => nvidia.architecture.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CpuTarget {
    pub isa: Isa,
    /// The one block shape that the code will run with, or `None` for any. Code for one shape
    /// also counts on the grid having fewer than 2^31 threads along each axis.
    pub block: Option<[u32; 3]>,
    /// Takes the general path even where the fast path would do.
    pub force_general_path: bool,
}

/// A level of the x86-64 instruction set. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Isa {
    Baseline,
    Avx2,
    Avx512,
}

impl Isa {
    pub const ALL: [Self; 3] = [Self::Baseline, Self::Avx2, Self::Avx512];

    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "x86-64",
            Self::Avx2 => "x86-64-v3",
            Self::Avx512 => "x86-64-v4",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NvidiaTarget {
    /// Such as `sm_90`.
    pub architecture: String,
    pub libdevice: Option<PathBuf>,
    pub fold: Fold,
}

impl NvidiaTarget {
    pub fn new(architecture: impl Into<String>, libdevice: Option<PathBuf>) -> Self {
        Self { architecture: architecture.into(), libdevice, fold: Fold::default() }
    }
}
