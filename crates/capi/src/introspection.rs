//! Finding functions by name.

use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use crate::boundary::{EXPORTS, Export};
use crate::prelude::*;

/// Functions whose plain name, in a program's source, means a later revision.
const REVISED: [(&CStr, &CStr); 2] = [
    (c"hipGetDeviceProperties", c"hipGetDevicePropertiesR0600"),
    (c"hipChooseDevice", c"hipChooseDeviceR0600"),
];

/// The version, as major * 100 + minor, that brought those revisions.
const REVISED_IN: c_int = 600;

pub static BY_NAME: LazyLock<Vec<&Export>> = LazyLock::new(|| {
    let mut exports: Vec<_> = EXPORTS.iter().collect();
    exports.sort_by_key(|export| export.name);
    exports
});

fn find(name: &CStr, version: c_int, flags: u64) -> Option<*mut c_void> {
    let exactly = |name: &CStr| {
        let index = BY_NAME.binary_search_by_key(&name, |export| export.name).ok()?;
        Some((BY_NAME[index].address)())
    };
    let revision = REVISED.iter().find(|(plain, _)| *plain == name && version >= REVISED_IN);
    let per_thread = (flags == u64::from(hipEnablePerThreadDefaultStream))
        .then(|| exactly(&CString::new([name.to_bytes(), b"_spt"].concat()).ok()?));
    per_thread.flatten().or_else(|| exactly(revision.map_or(name, |revision| revision.1)))
}

/// Writes the address of one of these functions.
#[hip_api(hipGetProcAddress, without_runtime)]
fn address(
    name: Text,
    address: Out<*mut c_void>,
    version: c_int,
    flags: u64,
    outcome: Out<hipDriverProcAddressQueryResult>,
) -> HipResult {
    use hipDriverProcAddressQueryResult as Outcome;
    let (name, address) = (name.required()?, address.required()?);
    require(!name.is_empty(), hipErrorInvalidValue, "the name is empty")?;
    let known = flags <= hipEnablePerThreadDefaultStream.into();
    require(known, hipErrorInvalidValue, "a flag is unknown")?;
    let found = find(name, version, flags);
    address.write(found.unwrap_or_default());
    outcome.write_if_wanted(match found {
        Some(_) => Outcome::HIP_GET_PROC_ADDRESS_SUCCESS,
        None => Outcome::HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND,
    });
    require(found.is_some(), hipErrorInvalidValue, "no function has that name")
}

/// As `hipGetProcAddress`, for the current version. The two number their outcomes alike.
#[hip_api(hipGetDriverEntryPoint, without_runtime)]
fn entry_point(
    name: Text,
    found: Out<*mut c_void>,
    flags: u64,
    outcome: Out<hipDriverEntryPointQueryResult>,
) -> HipResult {
    address(name, found, crate::device::VERSION, flags, outcome.cast())
}

/// As `hipGetDriverEntryPoint`, giving the per-thread forms by default.
#[hip_api(hipGetDriverEntryPoint_spt, without_runtime)]
fn entry_point_per_thread(
    name: Text,
    found: Out<*mut c_void>,
    flags: u64,
    outcome: Out<hipDriverEntryPointQueryResult>,
) -> HipResult {
    let is_default = flags == u64::from(hipEnableDefault);
    let flags = if is_default { hipEnablePerThreadDefaultStream.into() } else { flags };
    entry_point(name, found, flags, outcome)
}

/// Gives the name of the function with a number. rosehip numbers them alphabetically, from 1.
#[hip_api(hipApiName)]
fn name(id: u32) -> *const c_char {
    let export = (id as usize).checked_sub(1).and_then(|index| BY_NAME.get(index));
    export.map_or(c"unknown", |export| export.name).as_ptr()
}

/// Refused, as by AMD's runtime.
#[hip_api(hipProfilerStart, hipProfilerStop, unsupported)]
fn profiler() -> HipResult {
    Err(Failure::new(hipErrorNotSupported, "there is no profiler to control"))
}
