//! One source's device code before linking, as `-fgpu-rdc` objects and hiprtc hold it.
//!
//! It is LLVM's wrapper around bitcode, so LLVM's tools read it: five little-endian words (magic,
//! version, offset, size, machine) and, before the bitcode, a gap that those tools skip. The warp
//! size goes in the machine word and the architecture's name in the gap.

use crate::{Architectures, Error};

const MAGIC: u32 = 0x0b17_c0de;
const HEADER_BYTES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub architecture: String,
    pub warp_size: u32,
    pub bitcode: Vec<u8>,
}

impl Unit {
    pub fn new(bitcode: Vec<u8>, architectures: &Architectures) -> Self {
        let architecture = architectures.chosen().into();
        Self { architecture, warp_size: architectures.warp_size(), bitcode }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let offset = HEADER_BYTES + self.architecture.len().next_multiple_of(4);
        let size = u32::try_from(self.bitcode.len()).map_err(|_| bad("is over 4 GiB"))?;
        let header = [MAGIC, 0, offset as u32, size, self.warp_size].map(u32::to_le_bytes);
        let mut bytes = [header.as_flattened(), self.architecture.as_bytes()].concat();
        bytes.resize(offset, 0);
        bytes.extend(&self.bitcode);
        Ok(bytes)
    }

    pub(crate) fn starts(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes())
    }

    /// Reads the unit at the start of `bytes`, and gives what follows it.
    pub(crate) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let parse = || {
            let (words, _) = bytes.get(..HEADER_BYTES).filter(|it| Self::starts(it))?.as_chunks();
            let [offset, size, warp_size] = [2, 3, 4].map(|at| u32::from_le_bytes(words[at]));
            let name = str::from_utf8(bytes.get(HEADER_BYTES..offset as usize)?).ok()?;
            let (bitcode, rest) = bytes[offset as usize..].split_at_checked(size as usize)?;
            let architecture = name.trim_end_matches('\0').into();
            let unit = Self { architecture, warp_size, bitcode: bitcode.into() };
            matches!(warp_size, 32 | 64).then_some((unit, rest))
        };
        parse().ok_or(bad("is damaged, or was not compiled by rosehip"))
    }
}

fn bad(fault: &str) -> Error {
    Error::Link(format!("the device code {fault}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_unit_reads_back_and_a_cut_one_is_refused() {
        let unit = Unit { architecture: "gfx90a".into(), warp_size: 64, bitcode: vec![7; 8] };
        let bytes = unit.to_bytes().unwrap();
        assert_eq!(Unit::read(&[&bytes[..], b"next"].concat()).unwrap(), (unit, &b"next"[..]));
        assert!((0..bytes.len()).all(|length| Unit::read(&bytes[..length]).is_err()));
    }
}
