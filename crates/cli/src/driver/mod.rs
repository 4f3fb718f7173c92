//! hipcc: turns one compiler command line into runs of clang and the kernel compiler.

mod clang;
mod compile;
mod diagnostics;
mod link;
mod options;
mod response;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rosehip_toolchain::{FrontEnd, Install};
use tempfile::TempDir;

pub use options::Defaults;
use options::{Goal, Options, Source};

const HELP: &str = "\
usage: hipcc [OPTION]... FILE...

Compiles and links HIP programs. Sources named .hip, .cu, .cc, .cpp or .cxx are HIP.

  --offload-arch=gfxNNN     compile as for this AMD GPU, with its warp size (default gfx1030)
  --offload-arch=sm_NN      also embed finished code for this NVIDIA GPU
  --offload-arch=x86-64-v3  also embed finished code for CPUs (x86-64, x86-64-v3, x86-64-v4)
  --genco                   make a code object, for hipModuleLoad
  -fgpu-rdc                 link device code across files; needed when linking too
  --emit-static-lib         link device code, and archive it with the objects
  -Xarch_device OPTION      give OPTION to the device pass alone (or -Xarch_host)

Every other option goes to clang. The default is -O3.
";

/// One run of hipcc.
struct Build<'a> {
    options: &'a Options,
    front_end: FrontEnd<'a>,
    scratch: TempDir,
}

pub fn run(arguments: Vec<OsString>, defaults: Defaults) -> Result<()> {
    let options = &Options::parse(response::expand(arguments)?, defaults)?;
    let front_end =
        FrontEnd { install: Install::current()?, architectures: &options.architectures };
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let build = Build { options, front_end, scratch };
    let asked = |flag: &str| options.shared.iter().any(|word| word == flag);
    if defaults == Defaults::Hipcc && (asked("--help") || asked("-h")) {
        print!("{HELP}");
        return Ok(());
    }
    if defaults == Defaults::Hipcc && asked("--version") {
        println!("HIP version: {}", crate::hip_version());
    }
    if !options.has_files() || asked("--version") {
        return build.ask_clang();
    }
    // clang never sees the real output beside the real source, so it cannot notice this slip.
    if let Some(output) = options.output.as_ref().and_then(|path| path.canonicalize().ok()) {
        let is_output = |source: &Source| source.path.canonicalize().is_ok_and(|it| it == output);
        let overwrites = output.is_file() && options.sources().any(is_output);
        ensure!(!overwrites, "the output {} is a source file", output.display());
    }
    match options.goal {
        Goal::Program | Goal::StaticLibrary => build.link(),
        _ => build.compile_each(),
    }
}

impl Build<'_> {
    /// A command with no files is a question for clang, such as `-print-search-dirs`.
    fn ask_clang(&self) -> Result<()> {
        self.run(self.front_end.clang().arg("--driver-mode=g++").args(&self.options.shared))
    }

    fn compile_each(&self) -> Result<()> {
        let sources: Vec<&Source> = self.options.sources().collect();
        let (goal, output) = (self.options.goal, &self.options.output);
        ensure!(!sources.is_empty(), "no source files");
        if goal == Goal::Object && self.options.makes_code_object() {
            let output = output.clone().unwrap_or_else(|| sources[0].named_with("co"));
            return self.code_object(&sources, &output);
        }
        ensure!(output.is_none() || sources.len() == 1, "-o needs exactly one source file here");
        for source in sources {
            let output = output.clone().unwrap_or_else(|| match goal {
                Goal::Object if self.options.emits_llvm => source.named_with("bc"),
                Goal::Object => source.named_with("o"),
                Goal::Assembly if self.options.emits_llvm => source.named_with("ll"),
                Goal::Assembly => source.named_with("s"),
                _ => "-".into(),
            });
            self.compile(source, &output)?;
        }
        Ok(())
    }

    /// A temporary file's path, of this source alone.
    fn scratch_file(&self, source: &Source, extension: &str) -> PathBuf {
        let name = source.named_with(extension);
        self.scratch.path().join(format!("{}-{}", source.position, name.display()))
    }
}
