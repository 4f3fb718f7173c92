//! Entry points that link.

use std::ffi::{OsStr, c_uint};
use std::fs;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;

use rosehip_abi::{hipJitInputType, hipJitOption};
use rosehip_toolchain::{Architectures, Error, Linker};

use super::boundary::{Array, Buffer, Failure, Handle, Out, Outcome, Status, Table, Text, guard};

static LINKS: Table<Link> = Table::new(Failure::InvalidInput);

struct Link {
    linker: Linker,
    /// The program's buffer for the reason of a failure, and its size.
    error_log: Option<(Buffer, usize)>,
    /// The program holds pointers into these until it destroys the link.
    code_objects: Vec<Vec<u8>>,
}

impl Link {
    fn explain(&self, error: Error, failure: Failure) -> Failure {
        if let Some((buffer, size @ 1..)) = self.error_log {
            let text: Vec<u8> = error.to_string().bytes().take(size - 1).chain([0]).collect();
            buffer.fill(&text);
        }
        failure
    }

    fn add(
        &mut self,
        kind: hipJitInputType,
        read: impl FnOnce() -> Result<Vec<u8>, Error>,
    ) -> Outcome {
        let linkable = [
            hipJitInputType::hipJitInputLLVMBitcode,
            hipJitInputType::hipJitInputLLVMBundledBitcode,
            hipJitInputType::hipJitInputLLVMArchivesOfBundledBitcode,
        ];
        if !linkable.contains(&kind) {
            return Err(Failure::InvalidInput);
        }
        let added = read().and_then(|bytes| self.linker.add(&bytes));
        added.map_err(|error| self.explain(error, Failure::ProgramCreation))
    }
}

/// Options other than the error log tune AMD's machine code, and change no result.
#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkCreate(
    count: c_uint,
    options: Array<hipJitOption>,
    values: Array<usize>,
    link: Out<Handle>,
) -> Status {
    guard(|| {
        let place = link.ok_or(Failure::InvalidInput)?;
        let (options, values) = (options.slice(count as usize)?, values.slice(count as usize)?);
        let is_known = |option: &hipJitOption| {
            option.0 < hipJitOption::hipJitOptionNumOptions.0
                || *option == hipJitOption::hipJitOptionIRtoISAOptExt
                || *option == hipJitOption::hipJitOptionIRtoISAOptCountExt
        };
        if !options.iter().all(is_known) {
            return Err(Failure::InvalidOption);
        }
        let value = |wanted| Some(values[options.iter().position(|&option| option == wanted)?]);
        let buffer = value(hipJitOption::hipJitOptionErrorLogBuffer);
        let buffer = buffer.and_then(NonZeroUsize::new).map(Buffer);
        let error_log = buffer.zip(value(hipJitOption::hipJitOptionErrorLogBufferSizeBytes));
        let mut architectures = Architectures::default();
        if let Some(name) = super::device_architecture() {
            architectures.add(&name).map_err(|_| Failure::Internal)?;
        }
        let linker = Linker::new(architectures);
        place.write(LINKS.insert(Link { linker, error_log, code_objects: Vec::new() }));
        Ok(())
    })
}

/// The options of one input, which follow in C, are ignored, as by AMD's library.
#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkAddFile(link: Handle, kind: hipJitInputType, path: Text) -> Status {
    LINKS.call(link, |link| {
        let path = OsStr::from_bytes(path.bytes()?);
        link.add(kind, || Ok(fs::read(path)?))
    })
}

/// The input's name and options, which follow in C, are ignored.
#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkAddData(
    link: Handle,
    kind: hipJitInputType,
    image: Array<u8>,
    size: usize,
) -> Status {
    LINKS.call(link, |link| match image.slice(size)? {
        [] => Err(Failure::InvalidInput),
        bytes => link.add(kind, || Ok(bytes.into())),
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkComplete(link: Handle, code: Out<*const u8>, size: Out<usize>) -> Status {
    LINKS.call(link, |link| {
        let (code, size) = code.zip(size).ok_or(Failure::InvalidInput)?;
        let linked =
            link.linker.complete().map_err(|error| link.explain(error, Failure::Linking))?;
        code.write(linked.as_ptr());
        size.write(linked.len());
        link.code_objects.push(linked);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkDestroy(link: Handle) -> Status {
    guard(|| LINKS.remove(link))
}
