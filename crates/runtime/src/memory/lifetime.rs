//! How a program gets memory and gives it up.

use std::sync::Arc;

use parking_lot::Mutex;

use super::allocation::{Block, Origin};
use super::error::require;
use super::{Allocation, MemoryError, PITCH_ALIGNMENT, advice, ipc, table, wait_for_users};
use crate::device::{DeviceError, MemoryKind};
use crate::{Address, Context, Operation, Result, Stream};

/// Gives the program `size` bytes, or a null pointer for none. `flags` are only remembered.
pub fn allocate(
    context: &'static Context,
    kind: MemoryKind,
    size: usize,
    flags: u32,
) -> Result<Address> {
    if size == 0 {
        return Ok(0);
    }
    let block = Block::new(context, kind, size)?;
    let allocation = Allocation::over(context, block.range.clone(), Origin::Block(block), flags);
    table::hold(&allocation);
    Ok(allocation.address())
}

/// Gives the address and the pitch of `height * depth` rows of `width` bytes of device memory.
pub fn allocate_pitched(
    context: &'static Context,
    [width, height, depth]: [usize; 3],
) -> Result<(Address, usize)> {
    if [width, height, depth].contains(&0) {
        return Ok((0, 0));
    }
    let pitch = width.checked_next_multiple_of(PITCH_ALIGNMENT).ok_or(MemoryError::Overflow)?;
    let size = pitch.saturating_mul(height).saturating_mul(depth);
    Ok((allocate(context, MemoryKind::Device, size, 0)?, pitch))
}

/// The allocation that starts at `address`, if the program can free it.
fn freeable(address: Address) -> Result<Arc<Allocation>, MemoryError> {
    let allocation = Allocation::get(address)?;
    let has_own_call = matches!(allocation.origin, Origin::Registered | Origin::Reserved(_));
    if has_own_call || allocation.address() != address || !table::is_held(&allocation) {
        return Err(MemoryError::NotFreeable(address));
    }
    Ok(allocation)
}

/// Frees, even if a kernel has faulted. As in HIP 7, this first waits for the device unless the
/// memory is a pool's.
pub fn free(address: Address) -> Result<()> {
    let allocation = freeable(address)?;
    let waited = if allocation.pool().is_some() { Ok(()) } else { wait_for_users(&allocation) };
    release(&allocation)?;
    allocation.context().release_idle_memory();
    waited
}

/// Frees once the work that `stream` has been given so far has finished.
pub fn free_in_order(address: Address, stream: &Arc<Stream>) -> Result<()> {
    let allocation = freeable(address)?;
    stream.execute(Operation::Free(allocation.clone()))?;
    disown(&allocation, Some(stream))
}

/// Frees memory that no work is using.
pub(super) fn release(allocation: &Arc<Allocation>) -> Result<()> {
    disown(allocation, None)
}

fn disown(allocation: &Arc<Allocation>, stream: Option<&Stream>) -> Result<()> {
    // A graph's allocation comes back, at the same address, each time that the graph is launched.
    if !table::release(allocation, matches!(allocation.origin, Origin::Graph(_))) {
        return Err(MemoryError::NotFreeable(allocation.address()).into());
    }
    match &allocation.origin {
        Origin::Pool(lease) => lease.end(allocation.size(), stream)?,
        Origin::Graph(backing) => backing.note_freed(),
        Origin::Registered => {
            advice::forget(allocation.range());
            allocation.context().device().unregister_host(allocation.address());
        }
        Origin::Imported(_) => ipc::forget_import(allocation.address()),
        Origin::Block(_) | Origin::Reserved(_) => {}
    }
    Ok(())
}

/// Lets devices reach `size` bytes of the program's own memory. `flags` are only remembered.
/// Registering the very same range again replaces the registration, as AMD's runtime allows.
pub fn register(
    context: &'static Context,
    address: Address,
    size: usize,
    flags: u32,
) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    require(address != 0 && size != 0, "the memory to register is null or empty")?;
    let range = address..address.checked_add(size).ok_or(MemoryError::Overflow)?;
    let _turn = ONE_AT_A_TIME.lock();
    if let Some(other) = table::overlapping(range.clone()) {
        require(other.is_registered(), "memory that HIP allocated cannot be registered")?;
        if other.range() != range {
            return Err(MemoryError::AlreadyRegistered(other.address()).into());
        }
        // The program may have freed the memory and been given the same addresses again.
        unregister(address)?;
    }
    if context.device().register_host(address, size)? != address {
        context.device().unregister_host(address);
        return Err(DeviceError::Unsupported("reaching host memory at the host's address").into());
    }
    table::hold(&Allocation::over(context, range, Origin::Registered, flags));
    Ok(())
}

/// Waits for the devices, and undoes [`register`].
pub fn unregister(address: Address) -> Result<()> {
    let allocation = Allocation::find(address)
        .filter(|allocation| allocation.is_registered() && allocation.address() == address)
        .ok_or(MemoryError::NotRegistered(address))?;
    let waited = wait_for_users(&allocation);
    release(&allocation)?;
    waited
}
