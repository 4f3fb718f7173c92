//! hipcc's command line. It is a C compiler's, in which order matters and most options are not ours.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rosehip_toolchain::flags::{self, Audience};
use rosehip_toolchain::{Architectures, Pass};

use super::response;

/// Whose habits to follow where the command line is silent.
#[derive(Clone, Copy, PartialEq)]
pub enum Defaults {
    /// C++ sources are HIP, and host code is optimised.
    Hipcc,
    Clang,
}

/// How far to go. Of several goals the earliest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Dependencies,
    Preprocessed,
    Checked,
    Assembly,
    Object,
    StaticLibrary,
    #[default]
    Program,
}

#[derive(Debug, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    /// As `-x` names it.
    pub language: String,
    /// Tells apart sources of one name.
    pub position: usize,
}

impl Source {
    pub fn is_hip(&self) -> bool {
        self.language == "hip"
    }

    /// The default name of an output, in the working folder.
    pub fn named_with(&self, extension: &str) -> PathBuf {
        PathBuf::from(self.path.file_name().unwrap_or_default()).with_extension(extension)
    }
}

#[derive(Debug, PartialEq)]
pub enum Input {
    Source(Source),
    /// An object or a library.
    File(PathBuf),
    LinkerWord(OsString),
}

/// What `-MD` and its relatives ask for.
#[derive(Default)]
pub struct Dependencies {
    pub flags: Vec<OsString>,
    pub beside_output: bool,
    pub names_target: bool,
    pub file: Option<PathBuf>,
}

#[derive(Default)]
pub struct Options {
    pub goal: Goal,
    pub output: Option<PathBuf>,
    pub inputs: Vec<Input>,
    pub architectures: Architectures,
    pub only_pass: Option<Pass>,
    pub relocatable: bool,
    pub emits_llvm: bool,
    pub dependencies: Dependencies,
    /// Options for every run of clang.
    pub shared: Vec<OsString>,
    pub host: Vec<OsString>,
    pub device: Vec<OsString>,
    /// The last `-x`.
    language: Option<String>,
    cxx_is_hip: bool,
}

impl Options {
    pub fn parse(words: Vec<OsString>, defaults: Defaults) -> Result<Self> {
        let mut options = Self::default();
        if defaults == Defaults::Clang {
            options.add(words)?;
            return Ok(options);
        }
        let appended =
            |name| response::split(env::var_os(name).unwrap_or_default().as_bytes()).context(name);
        options.cxx_is_hip = env::var_os("HIP_COMPILE_CXX_AS_HIP").is_none_or(|value| value != "0");
        options.shared.push("-O3".into());
        options.add(words)?;
        if options.sources().next().is_some() {
            options.add(appended("HIPCC_COMPILE_FLAGS_APPEND")?)?;
        }
        if options.goal == Goal::Program {
            options.add(appended("HIPCC_LINK_FLAGS_APPEND")?)?;
        }
        Ok(options)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    pub fn has_files(&self) -> bool {
        self.inputs.iter().any(|input| match input {
            Input::LinkerWord(word) => !word.as_bytes().starts_with(b"-L"),
            _ => true,
        })
    }

    pub fn makes_rules(&self) -> bool {
        self.dependencies.beside_output || self.goal == Goal::Dependencies
    }

    pub fn makes_code_object(&self) -> bool {
        self.only_pass == Some(Pass::Device) && !self.emits_llvm
    }

    fn add(&mut self, words: Vec<OsString>) -> Result<()> {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let text = &*word.to_string_lossy();
            if !text.starts_with('-') || text == "-" {
                self.add_file(word.into());
            } else if !self.add_switch(text) {
                self.add_option(&word, || words.next().context(format!("{text} needs a value")))?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf) {
        // Case matters only in extensions of one letter: .c and .C, .s and .S.
        let fold = |text: &str| if text.len() > 1 { text.to_lowercase() } else { text.into() };
        let extension = path.extension().and_then(OsStr::to_str).map(fold);
        let by_extension = match extension.as_deref() {
            Some("hip" | "cu") => Some("hip"),
            Some("cc" | "cpp" | "cxx" | "c++" | "C") => {
                Some(if self.cxx_is_hip { "hip" } else { "c++" })
            }
            Some("c") => Some("c"),
            Some("i") => Some("cpp-output"),
            Some("ii") => Some("c++-cpp-output"),
            Some("s") => Some("assembler"),
            Some("S") => Some("assembler-with-cpp"),
            Some("ll" | "bc") => Some("ir"),
            // Makefiles put objects after `-x hip`, and AMD's hipcc takes them as objects.
            Some("o" | "a" | "so") => return self.inputs.push(Input::File(path)),
            _ if path == OsStr::new("-") || self.goal <= Goal::Checked => Some("hip"),
            _ => None,
        };
        let position = self.inputs.len();
        self.inputs.push(match self.language.as_deref().or(by_extension) {
            Some(language) => Input::Source(Source { path, language: language.into(), position }),
            None => Input::File(path),
        });
    }

    /// Takes in an option of ours that has no value, or returns false.
    fn add_switch(&mut self, switch: &str) -> bool {
        let mut aim_at = |goal| self.goal = self.goal.min(goal);
        match switch {
            "-c" => aim_at(Goal::Object),
            "-S" => aim_at(Goal::Assembly),
            "-E" => aim_at(Goal::Preprocessed),
            "-fsyntax-only" | "-###" => {
                aim_at(Goal::Checked);
                self.shared.push(switch.into());
            }
            "--emit-static-lib" => aim_at(Goal::StaticLibrary),
            "--genco" | "--cuda-device-only" | "--offload-device-only" => {
                aim_at(Goal::Object);
                self.only_pass = Some(Pass::Device);
            }
            "--cuda-host-only" | "--offload-host-only" => self.only_pass = Some(Pass::Host),
            "-M" | "-MM" => {
                aim_at(Goal::Dependencies);
                self.dependencies.flags.push(switch.into());
            }
            "-MD" | "-MMD" | "-MP" | "-MG" => {
                self.dependencies.beside_output |= switch.ends_with('D');
                self.dependencies.flags.push(switch.into());
            }
            "-emit-llvm" => self.emits_llvm = true,
            "-fgpu-rdc" => self.relocatable = true,
            "-fno-gpu-rdc" => self.relocatable = false,
            "-mwavefrontsize64" => self.architectures.wide_warps = true,
            "-mno-wavefrontsize64" => self.architectures.wide_warps = false,
            "-use_fast_math" | "--use_fast_math" => self.device.push("-ffast-math".into()),
            _ => return false,
        }
        true
    }

    fn add_option(
        &mut self,
        word: &OsStr,
        mut next_word: impl FnMut() -> Result<OsString>,
    ) -> Result<()> {
        let text = &*word.to_string_lossy();
        let ours = ["--offload-arch", "--amdgpu-target", "--cuda-gpu-arch", "--output"]
            .into_iter()
            .chain(["-o", "-x", "-MF", "-MT", "-MQ", "-Xarch_host", "-Xarch_device"])
            .find(|name| text.starts_with(name));
        let Some(name) = ours else {
            let value = flags::takes_value(text).then(next_word).transpose()?;
            let audience =
                flags::audience(text, &value.clone().unwrap_or_default().to_string_lossy());
            let words = [word.to_owned()].into_iter().chain(value);
            match audience {
                Audience::All => self.shared.extend(words),
                Audience::Host => self.host.extend(words),
                Audience::Device => self.device.extend(words),
                Audience::Linker => self.inputs.extend(words.map(Input::LinkerWord)),
                Audience::Nobody => {}
            }
            return Ok(());
        };
        let value = match &word.as_bytes()[name.len()..] {
            [] => next_word()?,
            [b'=', joined @ ..] if name.starts_with("--") => OsStr::from_bytes(joined).into(),
            joined => OsStr::from_bytes(joined).into(),
        };
        match name {
            "-o" | "--output" => self.output = Some(value.into()),
            "-x" => {
                self.language = match &*value.to_string_lossy() {
                    "none" => None,
                    "cu" | "cuda" => Some("hip".into()),
                    other => Some(other.into()),
                }
            }
            "-MF" => self.dependencies.file = Some(value.into()),
            "-MT" | "-MQ" => {
                self.dependencies.names_target = true;
                self.dependencies.flags.extend([name.into(), value]);
            }
            "-Xarch_host" => self.host.push(value),
            "-Xarch_device" => self.device.push(value),
            _ => self.architectures.add(&value.to_string_lossy())?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str, defaults: Defaults) -> Options {
        Options::parse(line.split(' ').map(Into::into).collect(), defaults).unwrap()
    }

    fn languages(line: &str, defaults: Defaults) -> Vec<String> {
        parse(line, defaults).sources().map(|source| source.language.clone()).collect()
    }

    #[test]
    fn the_language_comes_from_x_or_else_the_extension() {
        let line = "a.CPP b.c c.CU -x c++ d.hip e.o -xnone f.hip";
        assert_eq!(languages(line, Defaults::Hipcc), ["hip", "c", "hip", "c++", "hip"]);
        assert_eq!(languages(line, Defaults::Clang), ["c++", "c", "hip", "c++", "hip"]);
    }

    #[test]
    fn an_options_value_is_not_a_file() {
        let options = parse("-include a.cpp -I src -MT b.cpp -o c.cpp d.cpp", Defaults::Clang);
        assert_eq!(options.sources().count(), 1);
        assert_eq!(options.shared, ["-include", "a.cpp", "-I", "src"]);
    }

    #[test]
    fn each_pass_gets_only_what_it_understands() {
        let line =
            "-mavx2 -munsafe-fp-atomics -mllvm -amdgpu-early-inline-all -Xarch_device -DD -g";
        let options = parse(line, Defaults::Clang);
        assert_eq!(options.host, ["-mavx2"]);
        assert_eq!(options.device, ["-munsafe-fp-atomics", "-DD"]);
        assert_eq!(options.shared, ["-g"]);
    }

    #[test]
    fn a_missing_value_is_an_error() {
        for option in ["-o", "-I", "--offload-arch"] {
            assert!(Options::parse(vec![option.into()], Defaults::Clang).is_err());
        }
    }
}
