//! Compiles the sources of a command, and links or archives them with its other files.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rosehip_toolchain::Linker;

use super::options::{Goal, Input};
use super::{Build, clang};

impl Build<'_> {
    pub(super) fn link(&self) -> Result<()> {
        let options = self.options;
        let output = options.output.as_deref().unwrap_or(Path::new("a.out"));
        let (mut words, mut files) = (Vec::new(), Vec::new());
        for input in &options.inputs {
            let file = match input {
                Input::Source(source) => {
                    let object = self.scratch_file(source, "o");
                    self.compile(source, &object)?;
                    object
                }
                Input::File(file) => file.clone(),
                Input::LinkerWord(word) => {
                    words.push(word.clone());
                    continue;
                }
            };
            words.push(file.clone().into());
            files.push(file);
        }
        let device_object = if options.relocatable {
            self.link_device_code(files.iter().cloned().chain(static_libraries(&words)))?
        } else {
            None
        };
        if options.goal == Goal::StaticLibrary {
            return self.archive(files.into_iter().chain(device_object), output);
        }
        let mut clang = self.front_end.clang();
        clang.arg("--driver-mode=g++").args(&options.shared).args(&options.host);
        clang.arg("-o").arg(output).args(words).args(device_object);
        if !options.shared.iter().any(|word| word == "-r" || word == "-no-hip-rt") {
            let lib = self.front_end.install.lib();
            clang.arg("-L").arg(&lib).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&lib);
            clang.args(["-lamdhip64", "-pthread"]);
        }
        self.run(&clang)
    }

    /// Makes the object that holds the linked device code of `files`, if they have any.
    fn link_device_code(&self, files: impl Iterator<Item = PathBuf>) -> Result<Option<PathBuf>> {
        let mut linker = Linker::new(self.options.architectures.clone());
        for file in files {
            linker.add_host_input(&file).with_context(|| file.display().to_string())?;
        }
        if linker.is_empty() {
            return Ok(None);
        }
        let [image, assembly, object] = ["co", "s", "o"]
            .map(|extension| self.scratch.path().join("device").with_extension(extension));
        fs::write(&image, linker.complete()?)?;
        fs::write(&assembly, linker.host_assembly(&image))?;
        self.run(self.front_end.clang().arg("-c").arg(assembly).arg("-o").arg(&object))?;
        Ok(Some(object))
    }

    fn archive(&self, objects: impl Iterator<Item = PathBuf>, output: &Path) -> Result<()> {
        // ar would add to an archive that is already there.
        let archive = self.scratch.path().join("library.a");
        let status = Command::new("ar").arg("qcsD").arg(&archive).args(objects).status();
        clang::check(status.context("cannot start ar")?)?;
        fs::copy(archive, output).with_context(|| format!("cannot write {}", output.display()))?;
        Ok(())
    }
}

/// The archives that `-l` options name in the folders of `-L` options.
fn static_libraries(words: &[OsString]) -> Vec<PathBuf> {
    let values = |option: &'static str| {
        words.iter().enumerate().filter_map(move |(at, word)| {
            match word.as_bytes().strip_prefix(option.as_bytes())? {
                [] => words.get(at + 1).map(OsString::as_os_str),
                joined => Some(OsStr::from_bytes(joined)),
            }
        })
    };
    let find = |name: &OsStr| {
        let file = match name.as_bytes().strip_prefix(b":") {
            Some(exact) => OsStr::from_bytes(exact).to_owned(),
            None => OsString::from_iter(["lib".as_ref(), name, ".a".as_ref()]),
        };
        values("-L").map(|folder| Path::new(folder).join(&file)).find(|path| path.is_file())
    };
    values("-l").filter_map(find).collect()
}
