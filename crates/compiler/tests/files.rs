//! Runs each `tests/files/PASS/NAME.ll` by its `; RUN:` lines, in which `%s` is the file.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder of tests is readable");
    entries.map(|entry| entry.expect("its entries are readable").path()).collect()
}

fn run(file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let commands: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("; RUN:")).collect();
    if commands.is_empty() {
        return Err("the file has no RUN line".into());
    }
    let ours = Path::new(env!("CARGO_BIN_EXE_rosehip-opt")).with_file_name("");
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [ours, env!("LLVM_TOOLS").into()].into_iter().chain(env::split_paths(&inherited));
    let path = env::join_paths(folders)?;
    for command in commands {
        let script = command.replace("%s", r#""$0""#);
        let mut shell = Command::new("bash");
        let output =
            shell.args(["-o", "pipefail", "-c", &script]).arg(file).env("PATH", &path).output()?;
        if !output.status.success() {
            return Err(format!("{command}\n{}", String::from_utf8_lossy(&output.stderr)).into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let mut files: Vec<PathBuf> = children(&root).iter().flat_map(|pass| children(pass)).collect();
    files.sort();
    let trial = |file: PathBuf| {
        let name = file.strip_prefix(&root).expect("it was found there").with_extension("");
        Trial::test(name.display().to_string(), move || run(&file))
    };
    let trials = files.into_iter().map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
