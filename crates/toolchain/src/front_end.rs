//! Stock clang as HIP's front end, for hipcc and hiprtc alike.

use std::io;
use std::path::Path;
use std::process::Command;

use rosehip_object::Job;

use crate::{Architectures, Compiler, Error, Install};

/// The release of HIP that rosehip stands in for. Bindings choose their layouts by the last part.
pub const HIP_VERSION: &str = "7.2.53211";

/// clang reads a HIP source twice, once for each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Host,
    Device,
}

#[derive(Clone, Copy)]
pub struct FrontEnd<'a> {
    pub install: &'a Install,
    pub architectures: &'a Architectures,
}

impl FrontEnd<'_> {
    /// clang for host code in any language, with HIP's headers at hand.
    pub fn clang(&self) -> Command {
        let mut clang = Command::new(self.install.clang());
        clang.args(["-Qunused-arguments", "-D__HIP_PLATFORM_AMD__"]);
        // Naming /usr/include again would put it ahead of the C++ library, which wraps it.
        if self.install.prefix() != Path::new("/usr") {
            clang.arg("-isystem").arg(self.install.include());
        }
        clang
    }

    /// clang for one pass over HIP source. Options added afterwards override these.
    pub fn pass(&self, pass: Pass) -> Command {
        let warp_size = self.architectures.warp_size();
        let mut clang = self.clang();
        clang.args(["--driver-mode=g++", "-nogpulib", "-nogpuinc", "--no-offload-new-driver"]);
        clang.arg(format!("--hip-version={HIP_VERSION}"));
        clang.arg(format!("--offload-arch={}", self.architectures.chosen()));
        // AMD's clang defines these, and libraries assume 64 without them.
        clang.arg(format!("-D__AMDGCN_WAVEFRONT_SIZE={warp_size}"));
        clang.arg(format!("-D__AMDGCN_WAVEFRONT_SIZE__={warp_size}"));
        clang.arg("-include").arg(self.install.include().join("hip/detail/prelude.h"));
        if pass == Pass::Host {
            clang.arg("--cuda-host-only");
            return clang;
        }
        clang.args(["--cuda-device-only", "--no-gpu-bundle-output", "-O3", "-gline-tables-only"]);
        // The kernel compiler optimises, once it knows the device and the block's shape.
        clang.args(["-Xclang", "-disable-llvm-passes"]);
        clang.args(self.architectures.wide_warps.then_some("-mwavefrontsize64"));
        clang
    }

    /// Links outputs of the device pass into a code object.
    pub fn pack(&self, bitcode: Vec<Vec<u8>>) -> Result<Vec<u8>, Error> {
        Compiler::of(self.install)?.run(&Job::Pack {
            bitcode: bitcode.into_iter().map(Into::into).collect(),
            architecture: self.architectures.chosen().into(),
            warp_size: self.architectures.warp_size(),
            finish: self.architectures.finish.clone(),
        })
    }

    /// Explains a failure to start clang.
    pub fn cannot_start(&self, error: io::Error) -> Error {
        let reason = format!("{error}; install clang 22, or name it in ROSEHIP_CLANG");
        Error::CannotStart { program: self.install.clang(), reason }
    }
}

/// Quotes any text for C or for the assembler.
pub fn string_literal(text: &[u8]) -> String {
    let escaped: String = text.iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}
