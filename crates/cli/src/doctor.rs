//! `rosehip doctor`: tries each step from source to result, and says how to mend one that fails.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use rosehip_toolchain::Install;

const PROGRAM: &str = include_str!("doctor.hip");

/// Gives the first line of a command's output, or all its messages as the error.
fn ask(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().context(name)?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} ({})", messages.trim_end(), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().into())
}

fn step(title: &str, remedy: &str, outcome: Result<String>) -> Result<()> {
    let detail = outcome.map_err(|error| anyhow::anyhow!("{title}: {error:#}\n{remedy}"))?;
    println!("ok: {title}: {detail}");
    Ok(())
}

pub fn run() -> Result<()> {
    let install = Install::current()?;
    let parts = [install.compiler(), install.lib().join("libamdhip64.so.7"), install.include()];
    let present = |part: &Path| fs::metadata(part).map(drop).context(part.display().to_string());
    let whole = parts.iter().try_for_each(|part| present(part));
    let prefix = install.prefix().display().to_string();
    step("installation", "Install rosehip again, with `make install`.", whole.map(|()| prefix))?;

    let clang = ask(Command::new(install.clang()).arg("--version")).and_then(|version| {
        ensure!(version.contains("version 22."), "found {version}");
        Ok(version)
    });
    step("clang 22", "Run `apt install clang-22`, or name yours in ROSEHIP_CLANG.", clang)?;
    step("linker", "Run `apt install binutils`.", ask(Command::new("ld").arg("--version")))?;

    let folder = tempfile::tempdir()?;
    let (source, program) = (folder.path().join("doctor.hip"), folder.path().join("doctor"));
    fs::write(&source, PROGRAM)?;
    let built =
        ask(Command::new(install.prefix().join("bin/hipcc")).arg(source).arg("-o").arg(&program));
    let remedy = "hipcc needs LLVM's library and the C++ one: `apt install libllvm22 g++`.";
    step("hipcc", remedy, built.map(|_| "builds a program".into()))?;
    step("kernel", "`rosehip devices` lists what was found.", ask(&mut Command::new(program)))?;

    if let Some(reason) = rosehip_devices::survey().passed_over {
        println!("note: a GPU is not used, because {reason}");
    }
    Ok(())
}
