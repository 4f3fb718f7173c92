//! `ROSEHIP_LOG`: `errors` gives the reason for each failure, and `1` shows each call as well.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::io::Write;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::Failure;

#[derive(PartialEq, PartialOrd)]
enum Level {
    Silent,
    Failures,
    Calls,
}

static LEVEL: LazyLock<Level> =
    LazyLock::new(|| match std::env::var("ROSEHIP_LOG").unwrap_or_default().as_str() {
        "" | "0" => Level::Silent,
        "errors" => Level::Failures,
        _ => Level::Calls,
    });

#[inline]
pub fn shows_calls() -> bool {
    *LEVEL == Level::Calls
}

#[cold]
pub fn call(name: &str, arguments: &[(&str, &dyn Debug)]) {
    let shown: Vec<_> =
        arguments.iter().map(|(name, value)| format!("{name}: {value:?}")).collect();
    line(format_args!("{name}({})", shown.join(", ")));
}

pub fn failure(name: &str, failure: &Failure) {
    if *LEVEL >= Level::Failures || failure.needs_explaining() && is_news(failure) {
        let status = crate::errors::name(failure.status()).to_string_lossy();
        line(format_args!("{name}: {status}: {failure}"));
    }
}

/// A launch in a loop fails the same way every time.
fn is_news(failure: &Failure) -> bool {
    static EXPLAINED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    EXPLAINED.lock().insert(failure.to_string())
}

/// One write, so that threads do not mix their lines. A closed standard error is no failure.
fn line(text: std::fmt::Arguments<'_>) {
    std::io::stderr().write_all(format!("rosehip: {text}\n").as_bytes()).ok();
}
