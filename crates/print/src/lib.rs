//! What kernels print: the text of `printf` and of a failed `assert`, for every back end.

mod format;
mod number;

use std::io::{self, Write};

pub use format::format;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Writes through the C library's `stdout`, so that the text keeps its place among the host's.
pub fn write_to_stdout(text: &[u8]) {
    // SAFETY: `text` is readable for its length, and the C library owns and locks the stream.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout) };
}

/// To be called when a kernel that printed has finished or is waiting.
pub fn flush_stdout() {
    // SAFETY: the C library owns and locks the stream.
    unsafe { libc::fflush(stdout) };
}

/// Writes one line to standard error. A closed stream is no reason to fail.
pub fn report(line: &str) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

pub fn report_failed_assertion(condition: &str, file: &str, line: u32, function: &str) {
    report(&format!("{file}:{line}: {function}: Device-side assertion `{condition}' failed."));
}
