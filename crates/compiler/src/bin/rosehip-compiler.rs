//! The compiler process: one job from standard input, its product to standard output.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};
use std::process::ExitCode;

use rosehip_object::Job;

fn serve() -> Result<(), Box<dyn Error>> {
    let mut request = Vec::new();
    stdin().read_to_end(&mut request)?;
    let product = rosehip_compiler::run(Job::decode(&request)?)?;
    Ok(stdout().write_all(&product)?)
}

fn main() -> ExitCode {
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
