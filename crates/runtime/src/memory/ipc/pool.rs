//! Sharing a pool's settings. Its allocations are shared one by one, as any others are.

use std::fs::File;
use std::io::Write;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::{memory_file, system_error};
use crate::device::Access;
use crate::memory::error::require;
use crate::memory::{MemoryError, Pool, PoolOptions};
use crate::{Context, Result, Runtime};

const SIGNATURE: &[u8] = b"rosehip pool 1\0";

impl Pool {
    /// A file that describes the pool to another process: a signature, the device's ordinal, and a
    /// byte for each device's access.
    pub fn export(&self) -> Result<OwnedFd> {
        require(self.options().shareable, "the pool was not created for sharing")?;
        let mut bytes = SIGNATURE.to_vec();
        bytes.extend((self.context().ordinal() as u32).to_le_bytes());
        bytes.extend(Runtime::get()?.contexts().iter().map(|device| self.access(device) as u8));
        let mut file = memory_file("rosehip-pool")?;
        file.write_all(&bytes).map_err(system_error)?;
        Ok(file.into())
    }

    pub fn import(file: BorrowedFd<'_>) -> Result<Arc<Self>> {
        let foreign = || MemoryError::Invalid("the file does not describe a pool");
        let file = File::from(file.try_clone_to_owned().map_err(|_| foreign())?);
        let devices = Runtime::get()?.contexts();
        let mut bytes = vec![0; SIGNATURE.len() + 4 + devices.len()];
        file.read_at(&mut bytes, 0).map_err(|_| foreign())?;
        let fields = bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
        let (ordinal, access) = fields.ok_or_else(foreign)?;
        let context = Context::get(i32::from_le_bytes(*ordinal))?;
        let known = [Access::None, Access::Read, Access::ReadWrite];
        let list = devices.iter().zip(access).filter(|(_, access)| **access != 0);
        let list = list.map(|(device, &byte)| Some((device, *known.get(usize::from(byte))?)));
        let list: Vec<_> = list.collect::<Option<_>>().ok_or_else(foreign)?;
        let pool = Self::create(context, PoolOptions { shareable: true, max_size: Some(0) });
        pool.set_access(&list).inspect_err(|_| _ = Self::destroy(pool.handle()))?;
        Ok(pool)
    }
}
