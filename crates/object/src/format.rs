//! The bytes of a code object: a fixed header, then [`Contents`] in postcard's encoding.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 8 | `ROSEHIP\0` |
//! | 4 | format version, little-endian |
//! | 4 | length of the payload, little-endian |
//! | 32 | BLAKE3 of the payload |

use crate::Contents;

const MAGIC: [u8; 8] = *b"ROSEHIP\0";
const VERSION: u32 = 1;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error("not a rosehip code object: rebuild it with rosehip's hipcc --genco")]
    Foreign,
    #[error("the code object has format version {0}, and this rosehip reads up to {VERSION}")]
    Version(u32),
    #[error("the code object is cut short: {found} of {expected} bytes")]
    Truncated { found: usize, expected: usize },
    #[error("the code object is damaged: {0}")]
    Damaged(&'static str),
    #[error("the code object would take {0} bytes, and the limit is 4 GiB")]
    TooLarge(usize),
}

/// A code object whose checksum and internal references have been verified.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeObject {
    contents: Contents,
    checksum: [u8; 32],
}

impl CodeObject {
    pub const HEADER_BYTES: usize = 48;

    /// Checks the start of an image, byte by byte, so that a short foreign one is not over-read.
    pub fn starts_with_magic(bytes: impl Iterator<Item = u8>) -> bool {
        bytes.take(MAGIC.len()).eq(MAGIC)
    }

    /// The whole size of the code object that starts with `header`.
    pub fn total_bytes(header: &[u8]) -> Result<usize, FormatError> {
        if !Self::starts_with_magic(header.iter().copied()) {
            return Err(FormatError::Foreign);
        }
        if header.len() < Self::HEADER_BYTES {
            return Err(FormatError::Truncated {
                found: header.len(),
                expected: Self::HEADER_BYTES,
            });
        }
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte]));
        match word(8) {
            VERSION => Ok(Self::HEADER_BYTES + word(12) as usize),
            other => Err(FormatError::Version(other)),
        }
    }

    /// Reads the code object at the start of `bytes`.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let expected = Self::total_bytes(bytes)?;
        let payload = bytes
            .get(Self::HEADER_BYTES..expected)
            .ok_or(FormatError::Truncated { found: bytes.len(), expected })?;
        let checksum = *blake3::hash(payload).as_bytes();
        if checksum != bytes[16..Self::HEADER_BYTES] {
            return Err(FormatError::Damaged("its checksum does not match"));
        }
        let contents = postcard::from_bytes(payload)
            .map_err(|_| FormatError::Damaged("its contents cannot be decoded"))?;
        check_references(&contents).map_err(FormatError::Damaged)?;
        Ok(Self { contents, checksum })
    }

    pub fn write(contents: &Contents) -> Result<Vec<u8>, FormatError> {
        let payload = postcard::to_stdvec(contents).expect("plain data always encodes");
        let length =
            u32::try_from(payload.len()).map_err(|_| FormatError::TooLarge(payload.len()))?;
        let checksum = blake3::hash(&payload);
        let (version, length) = (VERSION.to_le_bytes(), length.to_le_bytes());
        Ok([&MAGIC[..], &version, &length, checksum.as_bytes(), &payload].concat())
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// Identifies the contents, as a cache key does.
    pub fn checksum(&self) -> &[u8; 32] {
        &self.checksum
    }
}

fn check_references(contents: &Contents) -> Result<(), &'static str> {
    let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
    require(matches!(contents.warp_size, 32 | 64), "its warp size is neither 32 nor 64")?;
    for kernel in &contents.kernels {
        for parameter in &kernel.parameters {
            let end = u64::from(parameter.offset) + u64::from(parameter.size);
            require(end <= kernel.argument_bytes.into(), "a parameter overruns its buffer")?;
        }
    }
    for variable in &contents.variables {
        require(variable.alignment.is_power_of_two(), "an alignment is not a power of two")?;
        require(variable.initial.len() as u64 <= variable.size, "an initial value is too long")?;
        for relocation in &variable.relocations {
            let fits = relocation.offset.checked_add(8).is_some_and(|end| end <= variable.size);
            let exists = (relocation.variable as usize) < contents.variables.len();
            require(fits && exists, "a relocation is out of range")?;
        }
    }
    let has_kernel = |index: u32| (index as usize) < contents.kernels.len();
    require(contents.finished.iter().all(|code| has_kernel(code.kernel)), "code has no kernel")
}
