//! The options of one compilation.

use rosehip_toolchain::flags::{self, Audience};
use rosehip_toolchain::{Architectures, Error};

pub struct Options {
    pub architectures: Architectures,
    pub relocatable: bool,
    /// Whether the source sees the usual headers without including them.
    pub builtin_header: bool,
    pub for_clang: Vec<String>,
}

impl Options {
    /// `device_architecture` is asked only if the options name none.
    pub fn parse(
        words: Vec<String>,
        device_architecture: impl FnOnce() -> Option<String>,
    ) -> Result<Self, Error> {
        let mut options = Self {
            architectures: Architectures::default(),
            relocatable: false,
            builtin_header: true,
            for_clang: Vec::new(),
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.split_once('=').unwrap_or((&word, "")) {
                ("--offload-arch" | "--gpu-architecture", list) => {
                    options.architectures.add(list)?
                }
                ("-mwavefrontsize64", _) => options.architectures.wide_warps = true,
                ("-mno-wavefrontsize64", _) => options.architectures.wide_warps = false,
                ("-fgpu-rdc", _) => options.relocatable = true,
                ("-fno-gpu-rdc", _) => options.relocatable = false,
                ("--hiprtc-no-builtin-header", _) => options.builtin_header = false,
                ("-hip-pch" | "", _) => {}
                _ => {
                    let value = flags::takes_value(&word).then(|| words.next().unwrap_or_default());
                    let audience = flags::audience(&word, value.as_deref().unwrap_or_default());
                    if matches!(audience, Audience::All | Audience::Device) {
                        options.for_clang.extend([word].into_iter().chain(value));
                    }
                }
            }
        }
        if !options.architectures.names_amd()
            && let Some(name) = device_architecture()
        {
            options.architectures.add(&name)?;
        }
        Ok(options)
    }
}
