//! Reads code objects from the program's memory and from files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use rosehip_object::{CodeObject, FormatError};
use rosehip_runtime::module::{Module, ModuleError};

use crate::prelude::*;

/// The length that an image states is checked by Linux, so that a truncated one cannot fault.
fn check_readable(image: *const u8, length: usize) -> Result<(), FormatError> {
    const PAGE: usize = 4096;
    let readable = |offset: usize| {
        let mut byte = 0u8;
        let local = libc::iovec { iov_base: (&raw mut byte).cast(), iov_len: 1 };
        let remote = libc::iovec { iov_base: image.wrapping_add(offset) as *mut _, iov_len: 1 };
        // SAFETY: this writes one byte to `byte`, and reports a bad source rather than faulting.
        let copied = unsafe { libc::process_vm_readv(libc::getpid(), &local, 1, &remote, 1, 0) };
        copied == 1 || std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
    };
    match (0..length).step_by(PAGE).chain([length - 1]).find(|&offset| !readable(offset)) {
        Some(found) => Err(FormatError::Truncated { found, expected: length }),
        None => Ok(()),
    }
}

fn module_of(object: Result<CodeObject, FormatError>) -> HipResult<Arc<Module>> {
    Ok(Module::new(object.map_err(|error| ModuleError::Format(Arc::new(error)))?))
}

/// Reads the code object at `image`, whose length only its own header gives. `check` is
/// asked about each length before that much is read.
fn read_image(
    image: In<u8>,
    check: impl Fn(usize) -> Result<(), FormatError>,
) -> Result<CodeObject, FormatError> {
    let first = |count| image.slice(count).unwrap_or_default();
    if !CodeObject::starts_with_magic((1..).map_while(|count| first(count).last().copied())) {
        return Err(FormatError::Foreign);
    }
    check(CodeObject::HEADER_BYTES)?;
    let length = CodeObject::total_bytes(first(CodeObject::HEADER_BYTES))?;
    check(length)?;
    CodeObject::read(first(length))
}

/// Reads a code object that the linker placed in the program, and so cannot have cut short.
pub fn read_embedded(image: In<u8>) -> Result<CodeObject, FormatError> {
    read_image(image, |_| Ok(()))
}

pub fn from_memory(image: In<u8>) -> HipResult<Arc<Module>> {
    let start: *const u8 = image.required()?;
    module_of(read_image(image, |length| check_readable(start, length)))
}

pub fn path_of(name: Text) -> HipResult<PathBuf> {
    require(!name.required()?.is_empty(), hipErrorInvalidValue, "the file name is empty")?;
    Ok(OsStr::from_bytes(name.required()?.to_bytes()).into())
}

pub fn from_file(name: Text) -> HipResult<Arc<Module>> {
    let path = path_of(name)?;
    // The header says how much to read, so that a huge foreign file is refused at once.
    let read = || {
        let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
        file.by_ref().take(CodeObject::HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let rest = CodeObject::total_bytes(&bytes).map_or(0, |total| total - bytes.len());
        file.take(rest as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|error| {
        let is_folder = error.kind() == ErrorKind::IsADirectory;
        let status = if is_folder { hipErrorInvalidImage } else { hipErrorFileNotFound };
        Failure::new(status, format!("{}: {error}", path.display()))
    })?;
    module_of(CodeObject::read(&bytes))
}
