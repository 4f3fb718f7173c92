//! Sharing allocations, pools and events between processes.

mod pool;

use std::collections::BTreeMap;
use std::fs::File;

use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, memfd_create};

use super::allocation::{Block, Origin};
use super::{Allocation, MemoryError, lifetime, table, wait_for_users};
use crate::device::{DeviceError, IpcHandle, MemoryKind};
use crate::{Address, Context, Result, Runtime};

/// The handles of live allocations, with the process that made each: a fork inherits the list.
static EXPORTS: Mutex<BTreeMap<IpcHandle, u32>> = Mutex::new(BTreeMap::new());

struct Import {
    handle: IpcHandle,
    times_opened: usize,
}

static IMPORTS: Mutex<BTreeMap<Address, Import>> = Mutex::new(BTreeMap::new());

impl Allocation {
    fn exportable_block(&self) -> Option<&Block> {
        match &self.origin {
            Origin::Block(block) if block.kind == MemoryKind::Device => Some(block),
            Origin::Pool(lease) => Some(&lease.block),
            _ => None,
        }
    }

    /// The handle of the whole allocation. Making it waits for every device.
    fn export(&self) -> Result<IpcHandle> {
        let block = self.exportable_block();
        let block = block.ok_or(MemoryError::Invalid("only device memory can be exported"))?;
        if block.export.get().is_none() {
            Runtime::get()?.contexts().iter().try_for_each(Context::synchronize)?;
        }
        let mut exports = EXPORTS.lock();
        if let Some(handle) = block.export.get() {
            return Ok(*handle);
        }
        let handle = block.context.device().mapper()?.export_allocation(block.range.clone())?;
        exports.insert(handle, std::process::id());
        Ok(*block.export.get_or_init(|| handle))
    }
}

/// A handle that another process opens to get a pointer to the same byte as `address`.
pub fn export(address: Address) -> Result<IpcHandle> {
    let allocation = Allocation::get(address)?;
    let whole = allocation.export()?;
    match address - allocation.address() {
        0 => Ok(whole),
        offset => Ok(allocation.context().device().mapper()?.export_from(&whole, offset)?),
    }
}

pub(super) fn forget_export(handle: &IpcHandle) {
    EXPORTS.lock().remove(handle);
}

/// Opens another process's allocation. Opening it again gives the same address.
pub fn open(context: &'static Context, handle: &IpcHandle) -> Result<Address> {
    if EXPORTS.lock().get(handle) == Some(&std::process::id()) {
        return Err(MemoryError::OwnHandle.into());
    }
    let mut imports = IMPORTS.lock();
    if let Some((address, import)) = imports.iter_mut().find(|(_, open)| open.handle == *handle) {
        import.times_opened += 1;
        return Ok(*address);
    }
    let address = import(context, handle)?;
    imports.insert(address, Import { handle: *handle, times_opened: 1 });
    Ok(address)
}

/// Makes an exported allocation one of the program's own, which it frees as usual.
pub fn import(context: &'static Context, handle: &IpcHandle) -> Result<Address> {
    let imported = context.device().mapper()?.import_allocation(handle)?;
    let allocation = Allocation::over(context, imported.range(), Origin::Imported(imported), 0);
    table::hold(&allocation);
    Ok(allocation.address())
}

/// Undoes one [`open`]. The last waits for the device.
pub fn close(address: Address) -> Result<()> {
    let allocation = Allocation::get(address)?;
    {
        let mut imports = IMPORTS.lock();
        let import = imports.get_mut(&address).ok_or(MemoryError::NotFreeable(address))?;
        if import.times_opened > 1 {
            import.times_opened -= 1;
            return Ok(());
        }
        imports.remove(&address);
    }
    let waited = wait_for_users(&allocation);
    lifetime::release(&allocation)?;
    waited
}

pub(super) fn forget_import(address: Address) {
    IMPORTS.lock().remove(&address);
}

fn memory_file(name: &str) -> Result<File, DeviceError> {
    memfd_create(name, MemfdFlags::CLOEXEC).map(File::from).map_err(system_error)
}

fn system_error(error: impl std::fmt::Display) -> DeviceError {
    DeviceError::System(error.to_string())
}
