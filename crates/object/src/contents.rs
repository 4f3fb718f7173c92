//! What a code object holds. These types are the stored format: changing one needs a new version.

use serde::{Deserialize, Serialize};

/// One module's device code, and all that the runtime must know without reading that code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// The AMD architecture that the source was compiled for, such as `gfx1030`.
    pub architecture: String,
    /// Lanes in a warp: 32 or 64.
    pub warp_size: u32,
    pub kernels: Vec<Kernel>,
    /// Kernels reach variable `i` through entry `i` of a table of addresses.
    pub variables: Vec<Variable>,
    /// Portable LLVM bitcode for every kernel.
    #[serde(with = "serde_bytes")]
    pub bitcode: Vec<u8>,
    pub finished: Vec<Finished>,
}

/// A kernel's signature and needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// The mangled name.
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Size of the argument buffer, which ends with the last parameter.
    pub argument_bytes: u32,
    pub static_shared_bytes: u32,
    /// From `__launch_bounds__`, else 1024.
    pub max_block_threads: u32,
}

/// A parameter's place in the argument buffer, which is laid out as on AMD hardware.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub offset: u32,
    pub size: u32,
    pub is_pointer: bool,
}

/// A `__device__` or `__constant__` variable, which the runtime allocates once for each device.
///
/// A `__managed__` variable `x` is two of these: `x`, a pointer that the runtime sets, and
/// `x.managed`, which holds the initial value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// The mangled name.
    pub name: String,
    pub size: u64,
    pub alignment: u32,
    pub is_constant: bool,
    /// The first bytes of the initial value. The rest are zero.
    #[serde(with = "serde_bytes")]
    pub initial: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// Eight bytes of an initial value that hold an address inside another variable.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u64,
    /// Index into [`Contents::variables`].
    pub variable: u32,
    pub addend: i64,
}

/// One kernel compiled ahead of time, for any block shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finished {
    /// Index into [`Contents::kernels`].
    pub kernel: u32,
    /// As given to `--offload-arch`: `sm_90`, `x86-64-v3`.
    pub architecture: String,
    /// PTX text or an ELF shared object.
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
}
