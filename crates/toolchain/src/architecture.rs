//! What `--offload-arch` asks for.

use rosehip_object::{CpuTarget, Isa, NvidiaTarget, Target};

use crate::{Error, libdevice};

/// Has warps of 32 and no matrix builtins, so libraries keep to what every device can do.
pub const DEFAULT_ARCHITECTURE: &str = "gfx1030";

/// The AMD architectures that a build names, and the targets that it wants finished code for.
#[derive(Clone, Debug, Default)]
pub struct Architectures {
    amd: Vec<String>,
    pub finish: Vec<Target>,
    /// Set by `-mwavefrontsize64`.
    pub wide_warps: bool,
}

impl Architectures {
    /// Adds each name of a list such as `gfx90a:xnack+,sm_90`.
    pub fn add(&mut self, list: &str) -> Result<(), Error> {
        for name in list.split([',', ';']) {
            if name.starts_with("gfx") {
                let processor = name.split_once(':').map_or(name, |(processor, _)| processor);
                self.amd.push(processor.into());
            } else if !matches!(name, "native" | "amdgcnspirv") {
                let target = finished_target(name)?;
                if !self.finish.contains(&target) {
                    self.finish.push(target);
                }
            }
        }
        Ok(())
    }

    /// The one AMD architecture to compile for. Warps of 32 run on every device, so they win.
    pub fn chosen(&self) -> &str {
        let named = self.amd.iter().map(String::as_str);
        named
            .min_by_key(|&name| (native_warp_size(name), name != DEFAULT_ARCHITECTURE))
            .unwrap_or(DEFAULT_ARCHITECTURE)
    }

    pub fn names_amd(&self) -> bool {
        !self.amd.is_empty()
    }

    pub fn warp_size(&self) -> u32 {
        if self.wide_warps { 64 } else { native_warp_size(self.chosen()) }
    }
}

/// Generations 6 to 9 have warps of 64, and those from 10 on have warps of 32.
fn native_warp_size(name: &str) -> u32 {
    if name.starts_with("gfx1") { 32 } else { 64 }
}

fn finished_target(name: &str) -> Result<Target, Error> {
    if let Some(isa) = Isa::ALL.into_iter().find(|isa| isa.name() == name) {
        return Ok(Target::Cpu(CpuTarget { isa, block: None, force_general_path: false }));
    }
    let number = name.strip_prefix("sm_").map(|rest| rest.trim_end_matches(['a', 'f']));
    if number.is_some_and(|number| number.parse::<u16>().is_ok()) {
        return Ok(Target::Nvidia(NvidiaTarget::new(name, libdevice())));
    }
    Err(Error::Architecture(name.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(list: &str) -> (String, u32, Vec<String>) {
        let mut parsed = Architectures::default();
        parsed.add(list).unwrap();
        let finish = parsed.finish.iter().map(Target::architecture).collect();
        (parsed.chosen().into(), parsed.warp_size(), finish)
    }

    #[test]
    fn warps_are_wide_only_if_every_named_architecture_has_them() {
        assert_eq!(parse("gfx942:xnack-,gfx90a"), ("gfx942".into(), 64, vec![]));
        assert_eq!(parse("gfx942,gfx1100"), ("gfx1100".into(), 32, vec![]));
        assert_eq!(parse("gfx1100,gfx1030"), ("gfx1030".into(), 32, vec![]));
    }

    #[test]
    fn other_names_ask_for_finished_code_once_each() {
        let finish = vec!["sm_90".into(), "x86-64-v3".into()];
        assert_eq!(parse("sm_90,native,x86-64-v3,sm_90"), ("gfx1030".into(), 32, finish));
    }

    #[test]
    fn an_unknown_name_is_refused() {
        for name in ["", "sm_", "sm_x", "x86-64-v9", "arm64"] {
            assert!(Architectures::default().add(name).is_err(), "{name}");
        }
    }
}
