//! Compiles one source: the device pass, the packing of its output, and the host pass.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rosehip_toolchain::{Pass, Unit};

use super::Build;
use super::diagnostics::Shown;
use super::options::{Goal, Source};

/// A HIP source on its way through the passes.
struct Translation<'a> {
    build: &'a Build<'a>,
    source: &'a Source,
    /// Where clang reads the source: standard input is saved, since it is read twice.
    path: PathBuf,
    shown: Shown,
    /// Make rules, from each pass so far.
    dependencies: Vec<u8>,
}

impl<'a> Build<'a> {
    pub(super) fn compile(&self, source: &Source, output: &Path) -> Result<()> {
        let options = self.options;
        if !source.is_hip() {
            return self.compile_plain(source, output);
        }
        let mut translation = Translation::new(self, source)?;
        let passes = options.only_pass.map_or(vec![Pass::Device, Pass::Host], |pass| vec![pass]);
        match (options.goal, options.only_pass) {
            (Goal::Checked | Goal::Dependencies, _) => {
                passes.iter().try_for_each(|&pass| translation.run(pass, &[]))?;
            }
            (Goal::Preprocessed, _) => {
                let texts = passes.iter().map(|&pass| translation.capture(pass, &["-E"]));
                write(output, &texts.collect::<Result<Vec<_>>>()?.concat())?;
            }
            // There is no AMD assembly: the device's assembly language is LLVM's.
            (_, Some(Pass::Device)) => {
                write(
                    output,
                    &translation.capture(Pass::Device, &[self.goal_flag(), "-emit-llvm"])?,
                )?;
            }
            _ => translation.make_host_code(output)?,
        }
        translation.write_dependencies()
    }

    /// Links the device code of `sources` into one code object.
    pub(super) fn code_object(&self, sources: &[&Source], output: &Path) -> Result<()> {
        let mut bitcode = Vec::new();
        for source in sources {
            if source.language == "ir" {
                bitcode.push(fs::read(&source.path).context(source.path.display().to_string())?);
                continue;
            }
            ensure!(source.is_hip(), "{} is not HIP source", source.path.display());
            let mut translation = Translation::new(self, source)?;
            bitcode.push(translation.bitcode()?);
            translation.write_dependencies()?;
        }
        write(output, &self.front_end.pack(bitcode)?)
    }

    fn compile_plain(&self, source: &Source, output: &Path) -> Result<()> {
        let options = self.options;
        let mut clang = self.front_end.clang();
        clang.args(&options.shared).args(&options.host).args(self.dependency_flags(source));
        if options.makes_rules() {
            clang.arg("-MF").arg(self.dependency_file(source));
        }
        clang.arg(self.goal_flag()).args(options.emits_llvm.then_some("-emit-llvm"));
        self.run(clang.arg("-o").arg(output).args(["-x", &source.language]).arg(&source.path))
    }

    fn goal_flag(&self) -> &'static str {
        match self.options.goal {
            Goal::Dependencies | Goal::Preprocessed => "-E",
            Goal::Assembly => "-S",
            _ => "-c",
        }
    }

    /// clang would name a rule after its own output, which is often a temporary file.
    fn dependency_flags(&self, source: &Source) -> Vec<OsString> {
        let dependencies = &self.options.dependencies;
        let mut flags = dependencies.flags.clone();
        if dependencies.beside_output && !dependencies.names_target {
            let target = self.options.output.clone().unwrap_or_else(|| source.named_with("o"));
            flags.extend(["-MQ".into(), target.into()]);
        }
        flags
    }

    fn dependency_file(&self, source: &Source) -> PathBuf {
        match (&self.options.dependencies.file, &self.options.output, self.options.goal) {
            (Some(file), ..) | (None, Some(file), Goal::Dependencies) => file.clone(),
            (None, None, Goal::Dependencies) => "-".into(),
            (None, Some(output), _) => output.with_extension("d"),
            (None, None, _) => source.named_with("d"),
        }
    }
}

impl<'a> Translation<'a> {
    fn new(build: &'a Build<'a>, source: &'a Source) -> Result<Self> {
        let mut path = source.path.clone();
        if path == Path::new("-") {
            path = build.scratch.path().join("stdin");
            io::copy(&mut io::stdin(), &mut File::create(&path)?)?;
        }
        Ok(Self { build, source, path, shown: Shown::default(), dependencies: Vec::new() })
    }

    fn make_host_code(&mut self, output: &Path) -> Result<()> {
        let (build, options) = (self.build, self.build.options);
        let mut flags = vec![build.goal_flag().into(), "-o".into(), output.into()];
        flags.extend(options.emits_llvm.then(|| "-emit-llvm".into()));
        if options.only_pass.is_none() {
            let bitcode = self.bitcode()?;
            let file = build.scratch_file(self.source, "co");
            if options.relocatable {
                fs::write(&file, Unit::new(bitcode, &options.architectures).to_bytes()?)?;
                let mut embed = OsString::from("-fembed-offload-object=");
                embed.push(file);
                // With -flto the object would be bitcode, in which the link cannot find the section.
                flags.extend(["-Xclang".into(), embed, "-fno-lto".into()]);
            } else {
                fs::write(&file, build.front_end.pack(vec![bitcode])?)?;
                flags.extend(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"].map(Into::into));
                flags.push(file.into());
            }
        }
        self.run(Pass::Host, &flags)
    }

    fn bitcode(&mut self) -> Result<Vec<u8>> {
        self.capture(Pass::Device, &["-c", "-emit-llvm"])
    }

    /// Runs a pass and gives its output.
    fn capture(&mut self, pass: Pass, flags: &[&str]) -> Result<Vec<u8>> {
        let file = self.build.scratch_file(self.source, "out");
        let flags = flags.iter().chain(&["-o"]).map(Into::into).chain([file.clone().into()]);
        self.run(pass, &flags.collect::<Vec<_>>())?;
        Ok(fs::read(file)?)
    }

    fn run(&mut self, pass: Pass, flags: &[OsString]) -> Result<()> {
        let mut clang = self.command(pass);
        let rules = self.build.scratch_file(self.source, "d");
        let makes_rules = self.build.options.makes_rules();
        if makes_rules {
            // clang's driver keeps -MF from the device pass.
            clang
                .arg("-MF")
                .arg(&rules)
                .args(["-Xclang", "-dependency-file", "-Xclang"])
                .arg(&rules);
        }
        self.build
            .run_pass(clang.args(flags).args(["-x", "hip"]).arg(&self.path), &mut self.shown)?;
        if makes_rules {
            self.dependencies.extend(fs::read(rules)?);
        }
        Ok(())
    }

    fn command(&self, pass: Pass) -> Command {
        let options = self.build.options;
        let mut clang = self.build.front_end.pass(pass);
        clang.arg(format!("-cuid={}", self.identity()));
        clang.args(options.relocatable.then_some("-fgpu-rdc")).args(&options.shared);
        clang.args(if pass == Pass::Host { &options.host } else { &options.device });
        clang.args(self.build.dependency_flags(self.source));
        clang
    }

    /// Both passes put this in the names of static kernels and variables, so that they agree with
    /// each other and differ from those of any other object.
    fn identity(&self) -> String {
        let options = self.build.options;
        let inputs = (std::path::absolute(&self.path).ok(), &options.output, &options.shared);
        blake3::hash(format!("{inputs:?}").as_bytes()).to_hex()[..16].into()
    }

    /// Keeps the rules of both passes, since each may include files that the other does not.
    fn write_dependencies(&self) -> Result<()> {
        if self.dependencies.is_empty() {
            return Ok(());
        }
        write(&self.build.dependency_file(self.source), &self.dependencies)
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written =
        if path == Path::new("-") { io::stdout().write_all(bytes) } else { fs::write(path, bytes) };
    written.with_context(|| format!("cannot write {}", path.display()))
}
