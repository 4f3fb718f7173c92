//! Tells build systems which architecture to compile for. Code for this one runs on every device.
#![forbid(unsafe_code)]

use clap::{Parser, ValueEnum};

#[derive(Clone, PartialEq, ValueEnum)]
#[value(rename_all = "UPPER")]
enum Agents {
    All,
    Gpu,
    Cpu,
}

/// Prints the architecture that rosehip's devices report by default
#[derive(Parser)]
struct Options {
    /// Which agents to list; AMD's name for the host is gfx000
    #[arg(short = 't', default_value = "GPU")]
    agents: Agents,
}

fn main() {
    // AMD's program spells this long option with one dash. The names have no features to add.
    let agents = Options::parse_from(std::env::args_os().filter(|word| word != "-name")).agents;
    if agents != Agents::Gpu {
        println!("gfx000");
    }
    if agents != Agents::Cpu {
        println!("{}", rosehip_toolchain::DEFAULT_ARCHITECTURE);
    }
}
