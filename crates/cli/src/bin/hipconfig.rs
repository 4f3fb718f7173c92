//! Tells build systems where HIP is, with the options of AMD's program of this name.
#![forbid(unsafe_code)]

use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};
use rosehip_toolchain::Install;

/// An option's long and short name, what it tells, and its answer.
type Fact = (&'static str, Option<char>, &'static str, String);

fn facts(install: &Install) -> [Fact; 8] {
    let prefix = install.prefix().display().to_string();
    let flags = format!("-D__HIP_PLATFORM_AMD__= -I{}", install.include().display());
    [
        ("version", Some('v'), "HIP version", rosehip_cli::hip_version()),
        ("path", Some('p'), "HIP_PATH", prefix.clone()),
        ("rocmpath", Some('R'), "ROCM_PATH", prefix.clone()),
        ("hipclangpath", Some('l'), "HIP_CLANG_PATH", format!("{prefix}/llvm/bin")),
        ("platform", Some('P'), "HIP_PLATFORM", "amd".into()),
        ("compiler", Some('c'), "HIP_COMPILER", "clang".into()),
        ("runtime", Some('r'), "HIP_RUNTIME", "rocclr".into()),
        ("cpp_config", Some('C'), "CPP_CONFIG", flags),
    ]
}

fn run() -> anyhow::Result<()> {
    let facts = facts(Install::current()?);
    let flag = |long, short: Option<char>, help: String| {
        Arg::new(long).long(long).short(short).help(help).action(ArgAction::SetTrue)
    };
    let options = Command::new("hipconfig")
        .about("Prints the settings of this HIP installation")
        .args(
            facts.iter().map(|(long, short, what, _)| flag(*long, *short, format!("Print {what}"))),
        )
        .arg(flag("full", Some('f'), "Print every setting (the default)".into()))
        .arg(flag("newline", Some('n'), "End the answer with a newline".into()))
        .get_matches();
    let asked = facts.iter().filter(|(long, ..)| options.get_flag(long));
    let answers: Vec<&str> = asked.map(|(.., answer)| answer.as_str()).collect();
    if answers.is_empty() || options.get_flag("full") {
        facts.iter().for_each(|(_, _, what, answer)| println!("{what:<15}: {answer}"));
    } else {
        // CMake takes a trailing newline as part of the answer.
        print!("{}{}", answers.join("\n"), if options.get_flag("newline") { "\n" } else { "" });
    }
    Ok(())
}

fn main() -> ExitCode {
    rosehip_cli::finish("hipconfig", run())
}
