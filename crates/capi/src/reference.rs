//! Checks the exports against the headers, and `docs/api.md` against the exports.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use rosehip_toolchain::Install;

use crate::boundary::Export;
use crate::introspection::BY_NAME;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Every header that declares functions of this library.
const INCLUDES: &str = "#include <hip/hip_runtime_api.h>\n#include <hip/hip_ext.h>\n";

const INTRODUCTION: &str = "\
# Runtime API

Every function that `libamdhip64.so` exports, and whether it works on each device. One marked *no*
gives `hipErrorNotSupported`. A name that ends in `_spt` takes stream 0 as the calling thread's own.

This page is generated: `ROSEHIP_BLESS=1 cargo test -p rosehip-capi` rewrites it from the code.
";

/// The top-level modules in the page's order, with their headings.
const SECTIONS: [(&str, &str); 12] = [
    ("device", "Devices"),
    ("context", "Contexts"),
    ("errors", "Errors"),
    ("stream", "Streams"),
    ("event", "Events"),
    ("memory", "Memory"),
    ("launch", "Launches and occupancy"),
    ("module", "Modules, libraries and kernels"),
    ("graph", "Graphs and capture"),
    ("texture", "Textures and surfaces"),
    ("introspection", "Introspection"),
    ("interop", "Graphics and external interop"),
];

fn name(export: &Export) -> &'static str {
    export.name.to_str().unwrap()
}

fn page() -> String {
    let section_of = |export: &Export| export.description.module.split("::").nth(1).unwrap();
    for export in BY_NAME.iter() {
        assert!(SECTIONS.iter().any(|section| section.0 == section_of(export)), "{}", name(export));
        assert!(!export.description.summary.is_empty(), "{} is not documented", name(export));
    }
    let mut page = INTRODUCTION.to_owned();
    for (module, heading) in SECTIONS {
        write!(page, "\n## {heading}\n\n| Function | CPU | NVIDIA | What it does |\n").unwrap();
        page.push_str("| --- | --- | --- | --- |\n");
        for export in BY_NAME.iter().filter(|export| section_of(export) == module) {
            let about = &export.description;
            let [cpu, nvidia] = about.support.map(|works| if works { "yes" } else { "*no*" });
            let summary = about.summary.replace('|', "\\|");
            writeln!(page, "| `{}` | {cpu} | {nvidia} | {summary} |", name(export)).unwrap();
        }
    }
    page
}

#[test]
fn the_api_page_is_current() {
    let path = format!("{REPOSITORY}/docs/api.md");
    if std::env::var_os("ROSEHIP_BLESS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == page();
    assert!(is_current, "run ROSEHIP_BLESS=1 cargo test -p rosehip-capi");
}

/// Checks C source that follows the headers, and gives what clang prints.
fn check_c(source: &str, options: &[&str]) -> String {
    let mut clang = Command::new(Install::current().unwrap().clang())
        .args(["-x", "c", "-fsyntax-only", "-ferror-limit=0", "-", "-I"])
        .arg(format!("{REPOSITORY}/include"))
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    write!(clang.stdin.take().unwrap(), "{INCLUDES}{source}").unwrap();
    let output = clang.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The parameter types of each function that the headers declare and do not define.
fn declarations() -> BTreeMap<String, Vec<String>> {
    let parse = |line: &str| {
        let mut parts = line.split_once("-FunctionDecl ")?.1.split('\'');
        let (name, signature) = (parts.next()?.split_whitespace().last()?, parts.next()?);
        let types = signature.split_once('(')?.1.strip_suffix(')')?.split(", ");
        let types = types.filter(|&name| name != "void").map(String::from).collect();
        let is_ours = name.trim_start_matches('_').starts_with("hip") && !line.contains(" static");
        is_ours.then(|| (name.to_owned(), types))
    };
    check_c("", &["-Xclang", "-ast-dump"]).lines().filter_map(parse).collect()
}

#[test]
fn exports_agree_with_the_headers() {
    let declared = declarations();
    // Only the compiler calls the registration functions.
    let registers =
        |name: &str| name.starts_with("__hipRegister") || name == "__hipUnregisterFatBinary";
    let public = BY_NAME.iter().filter(|export| !registers(name(export)));
    let exported: BTreeSet<_> = public.clone().map(|export| name(export)).collect();
    let declared_names: BTreeSet<_> = declared.keys().map(String::as_str).collect();
    let unmatched: Vec<_> = exported.symmetric_difference(&declared_names).collect();
    assert!(unmatched.is_empty(), "declared or exported, but not both: {unmatched:?}");

    let mut assertions = String::new();
    for export in public {
        let (name, sizes) = (name(export), export.description.parameter_sizes);
        assert_eq!(declared[name].len(), sizes.len(), "the parameters of {name}");
        for (c_type, size) in declared[name].iter().zip(sizes) {
            writeln!(assertions, "_Static_assert(sizeof({c_type}) == {size}, \"{name}\");")
                .unwrap();
        }
    }
    check_c(&assertions, &[]);
}
