//! A source with its headers, and what compiling it gave.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rosehip_toolchain::{Error, FrontEnd, Install, Pass, Unit, string_literal};
use serde_json::json;

use crate::names;
use crate::options::Options;

/// Where clang sees the program's files. A temporary path would get into the line tables, and the
/// kernel cache would never recognise the code again.
const VIRTUAL_FOLDER: &str = "/hiprtc";
/// The driver wants a file that really exists, and the source is laid over it.
const MAIN_FILE: &str = "/dev/null";

#[derive(Default)]
pub struct Program {
    pub name: String,
    pub source: Vec<u8>,
    /// Each header's name for `#include`, and its text.
    pub headers: Vec<(String, Vec<u8>)>,
    pub expressions: Vec<String>,
    /// Terminated unless it is empty, since programs test its size against zero.
    pub log: String,
    pub product: Option<Product>,
}

pub struct Product {
    /// A code object, or with `-fgpu-rdc` bitcode.
    pub bytes: Vec<u8>,
    pub relocatable: bool,
    /// One for each name expression.
    pub lowered_names: Vec<CString>,
}

impl Program {
    /// Leaves the product if there is one, and in any case the log.
    pub fn compile(&mut self, options: Result<Options, Error>) {
        let mut log = String::new();
        let product = options.and_then(|options| self.translate(&options, &mut log));
        self.product = product.unwrap_or_else(|error| {
            log += &format!("error: {error}\n");
            None
        });
        log.extend((!log.is_empty()).then_some('\0'));
        self.log = log;
    }

    /// Gives nothing where clang has put the reason in the log.
    fn translate(&self, options: &Options, log: &mut String) -> Result<Option<Product>, Error> {
        let (install, architectures) = (Install::current()?, &options.architectures);
        let front_end = FrontEnd { install, architectures };
        let scratch = tempfile::tempdir()?;
        let mut run = |clang: &mut Command| capture(front_end, clang, scratch.path(), log);

        let mut clang = self.command(front_end, options, scratch.path())?;
        let mut lowered_names = Vec::new();
        if !self.expressions.is_empty() {
            let Some(text) = run(clang.arg("-S"))? else { return Ok(None) };
            let mut text = String::from_utf8_lossy(&text).into_owned();
            let symbols = names::take_symbols(&mut text, self.expressions.len());
            let unnamed = || Error::Refused("a name expression names no kernel or variable".into());
            for symbol in symbols.ok_or_else(unnamed)? {
                lowered_names.push(CString::new(symbol).map_err(|_| unnamed())?);
            }
            let module = scratch.path().join("module.ll");
            fs::write(&module, text)?;
            clang = front_end.clang();
            clang.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-emit-llvm", "-w"]);
            clang.args(["-Xclang", "-disable-llvm-passes"]).arg(module);
        }
        let Some(bitcode) = run(clang.arg("-c"))? else { return Ok(None) };
        let bytes = match options.relocatable {
            true => Unit::new(bitcode, architectures).to_bytes()?,
            false => front_end.pack(vec![bitcode])?,
        };
        Ok(Some(Product { bytes, relocatable: options.relocatable, lowered_names }))
    }

    fn command(
        &self,
        front_end: FrontEnd,
        options: &Options,
        scratch: &Path,
    ) -> io::Result<Command> {
        let line = format!("#line 1 {}\n", string_literal(self.name.as_bytes()));
        let source = self.source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.source);
        let main = [line.as_bytes(), source, names::probes(&self.expressions).as_bytes()].concat();
        let identity = blake3::hash(&[&main, options.for_clang.concat().as_bytes()].concat());

        let mut clang = front_end.pass(Pass::Device);
        clang.arg("-ivfsoverlay").arg(self.write_files(&main, scratch)?);
        clang.args(["-I", VIRTUAL_FOLDER, "-fdebug-compilation-dir=.", "-Wno-gnu-line-marker"]);
        clang.arg(format!("-cuid={identity}")).args(options.relocatable.then_some("-fgpu-rdc"));
        if options.builtin_header {
            clang.args(["-D__HIPCC_RTC__", "-include"]);
            clang.arg(front_end.install.include().join("hip/detail/hiprtc_builtins.h"));
        }
        clang.args(&options.for_clang).args(["-emit-llvm", "-x", "hip", MAIN_FILE]);
        Ok(clang)
    }

    /// Saves the sources under numbers, and gives the file that tells clang their names. A name
    /// such as `../x.h` therefore never reaches the real file system.
    fn write_files(&self, main: &[u8], scratch: &Path) -> io::Result<PathBuf> {
        let headers = self.headers.iter().map(|(name, text)| (name.as_str(), text.as_slice()));
        let mut roots = Vec::new();
        for (index, (name, text)) in headers.chain([(MAIN_FILE, main)]).enumerate() {
            let file = scratch.join(index.to_string());
            fs::write(&file, text)?;
            let name = Path::new(VIRTUAL_FOLDER).join(name);
            let (name, file) = (name.to_string_lossy(), file.to_string_lossy());
            roots.push(json!({"type": "file", "name": name, "external-contents": file}));
        }
        let overlay = scratch.join("overlay.json");
        let listing = json!({"version": 0, "use-external-names": false, "roots": roots});
        fs::write(&overlay, listing.to_string())?;
        Ok(overlay)
    }
}

/// Runs clang and gives its output, if it made any. The exit status would be no use: a host
/// program that ignores SIGCHLD takes it away.
fn capture(
    front_end: FrontEnd,
    clang: &mut Command,
    scratch: &Path,
    log: &mut String,
) -> Result<Option<Vec<u8>>, Error> {
    let (output, messages) = (scratch.join("output"), scratch.join("messages"));
    let sink = File::create(&messages)?;
    clang.arg("-o").arg(&output).stdin(Stdio::null()).stdout(sink.try_clone()?).stderr(sink);
    clang.spawn().map_err(|error| front_end.cannot_start(error))?.wait().ok();
    *log += &String::from_utf8_lossy(&fs::read(messages)?);
    let Ok(bytes) = fs::read(&output) else { return Ok(None) };
    fs::remove_file(output)?;
    Ok(Some(bytes))
}
