//! Device memory shared between processes.

use rosehip_runtime::Address;
use rosehip_runtime::memory::ipc;

use crate::prelude::*;

/// Writes a handle by which another process can reach device memory.
#[hip_api(hipIpcGetMemHandle)]
fn export(handle: Out<hipIpcMemHandle_t>, address: Address) -> HipResult {
    let handle = handle.required()?;
    let reserved = ipc::export(address)?.map(|byte| byte as c_char);
    handle.write(hipIpcMemHandle_t { reserved });
    Ok(())
}

/// Writes the address, in this process, of another process's device memory.
#[hip_api(hipIpcOpenMemHandle)]
fn open(pointer: Out<Address>, handle: hipIpcMemHandle_t, flags: c_uint) -> HipResult {
    let pointer = pointer.required()?;
    let is_lazy = flags == hipIpcMemLazyEnablePeerAccess;
    require(is_lazy, hipErrorInvalidValue, "the flags must be hipIpcMemLazyEnablePeerAccess")?;
    pointer.write(ipc::open(Context::current()?, &handle.reserved.map(|byte| byte as u8))?);
    Ok(())
}

/// Undoes one opening of another process's allocation.
#[hip_api(hipIpcCloseMemHandle)]
fn close(address: Address) -> HipResult {
    Ok(ipc::close(address)?)
}
