//! Compiles each folder of `library/` into one bitcode file, which the compiler embeds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The passes stay off because they would fold the warp size, which is not known yet.
const FLAGS: &str = "-x hip -std=c++20 --offload-arch=gfx1030 -nogpulib -nogpuinc \
    --cuda-device-only -fgpu-rdc -emit-llvm -c -O3 -Xclang -disable-llvm-passes \
    -Xclang -no-enable-noundef-analysis -ffp-contract=off -fno-math-errno \
    -Wall -Wextra -Werror \
    -Wno-bitwise-instead-of-logical -I../../include";

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn build_library(folder: &str, tools: &Path, out: &Path) {
    let mut sources: Vec<PathBuf> = fs::read_dir(Path::new("library").join(folder))
        .expect("the library's folder exists")
        .map(|entry| entry.expect("the library's folder is readable").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "hip"))
        .collect();
    sources.sort();
    let mut link = Command::new(tools.join("llvm-link"));
    for (index, source) in sources.iter().enumerate() {
        let bitcode = out.join(format!("{folder}-{index}.bc"));
        let mut clang = Command::new(tools.join("clang"));
        run(clang.args(FLAGS.split_whitespace()).arg(source).arg("-o").arg(&bitcode));
        link.arg(bitcode);
    }
    run(link.arg("/dev/null").arg("-o").arg(out.join(format!("{folder}.bc"))));
}

fn main() {
    println!("cargo::rerun-if-changed=library");
    println!("cargo::rerun-if-changed=../../include/hip/detail/intrinsics.h");
    let config = env::var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys names its llvm-config");
    let tools = PathBuf::from(run(Command::new(config).arg("--bindir")));
    let libraries = env::var("DEP_LLVM_22_LIBDIR").expect("llvm-sys names its library folder");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    println!("cargo::rustc-env=LLVM_TOOLS={}", tools.display());
    let out = PathBuf::from(env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    for folder in ["common", "cpu", "nvidia"] {
        build_library(folder, &tools, &out);
    }
}
