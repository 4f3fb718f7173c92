//! The runtime's device.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rosehip_runtime::device::{
    Device, DeviceError, DeviceResult, Executable, KernelCode, KernelSource, Limit, Mapper, Marker,
    MarkerOptions, MemoryInfo, MemoryKind, Properties, Queue,
};
use rosehip_runtime::{Address, Plan};
use smallvec::SmallVec;

use crate::kernel::{BLOCKS_PER_MULTIPROCESSOR, Code, SHARED_BYTES, THREADS_PER_MULTIPROCESSOR};
use crate::marker::CpuMarker;
use crate::memory::Memory;
use crate::processor::{self, SettingError, Settings};
use crate::queue::CpuQueue;
use crate::schedule::{Point, PreparedPlan, Sequence, Workers};
use crate::state::DeviceState;

/// The largest stack for a thread that AMD's devices allow.
const MAX_STACK_BYTES: usize = 256 << 10;

/// Presents the processor as `count` devices, which share its cores.
pub fn devices(count: usize) -> Result<Vec<Box<dyn Device>>, SettingError> {
    let settings = Settings::from_environment()?;
    Workers::set_up(settings.workers);
    Ok((0..count)
        .map(|index| Box::new(CpuDevice::new(index as u32, count, settings)) as _)
        .collect())
}

struct CpuDevice {
    properties: Properties,
    settings: Settings,
    memory: Memory,
    state: &'static DeviceState,
    /// A dropped queue's sequence lives on for as long as it has work.
    sequences: Mutex<Vec<Weak<Sequence>>>,
}

impl CpuDevice {
    fn new(index: u32, count: usize, settings: Settings) -> Self {
        let memory = Memory::new(count);
        let total_memory = memory.total();
        let clock_khz = processor::ticks_per_microsecond() as u32 * 1000;
        let uuid = format!("c0de{index:012x}").into_bytes().try_into().expect("sixteen digits");
        let properties = Properties {
            name: processor::name(),
            target: settings.isa.name().into(),
            uuid,
            pci: [0, index + 1, 0],
            integrated: true,
            reaches_pageable_memory: true,
            host_atomics: true,
            total_memory,
            l2_cache_bytes: processor::l2_cache_bytes() * settings.workers,
            memory_bus_bits: 128,
            multiprocessors: settings.workers as u32,
            threads_per_multiprocessor: THREADS_PER_MULTIPROCESSOR,
            blocks_per_multiprocessor: BLOCKS_PER_MULTIPROCESSOR,
            registers_per_block: 64 << 10,
            shared_bytes_per_block: SHARED_BYTES,
            shared_bytes_per_multiprocessor: SHARED_BYTES,
            max_grid: [i32::MAX as u32, 65536, 65536],
            clock_khz,
            memory_clock_khz: clock_khz,
            wall_clock_khz: clock_khz,
        };
        // Devices last as long as the process, and workers may outlast even its `main`.
        let state = Box::leak(Box::new(DeviceState::new(settings.workers, total_memory)));
        Self { properties, settings, memory, state, sequences: Mutex::default() }
    }
}

impl Device for CpuDevice {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn allocate(&self, kind: MemoryKind, size: usize) -> DeviceResult<Address> {
        self.memory.allocate(kind, size)
    }

    fn free(&self, _kind: MemoryKind, address: Address, _size: usize) {
        self.memory.free(address);
    }

    fn register_host(&self, address: Address, size: usize) -> DeviceResult<Address> {
        self.memory.register(address, size)
    }

    fn unregister_host(&self, _address: Address) {}

    fn memory_info(&self) -> DeviceResult<MemoryInfo> {
        Ok(self.memory.info())
    }

    fn mapper(&self) -> DeviceResult<&dyn Mapper> {
        Ok(&self.memory)
    }

    fn write(&self, destination: Address, bytes: &[u8]) -> DeviceResult<()> {
        let destination = ptr::with_exposed_provenance_mut(destination);
        // SAFETY: the runtime writes only within memory that it has allocated.
        unsafe { ptr::copy(bytes.as_ptr(), destination, bytes.len()) };
        Ok(())
    }

    fn read(&self, source: Address, bytes: &mut [u8]) -> DeviceResult<()> {
        // SAFETY: the runtime reads only within memory that it has allocated.
        unsafe { ptr::copy(ptr::with_exposed_provenance(source), bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    fn specializes_block_shapes(&self) -> bool {
        true
    }

    fn load_kernel(
        &self,
        source: &KernelSource,
        block: Option<[u32; 3]>,
    ) -> DeviceResult<Box<dyn KernelCode>> {
        Ok(Box::new(Code::load(source, self.settings.target(block))?))
    }

    /// Priority is a hint, which this device does not take: every queue gets its turn.
    fn create_queue(&self, _priority: i32) -> DeviceResult<Box<dyn Queue>> {
        if !Workers::current().open() {
            return Err(DeviceError::System("no worker thread can be started".into()));
        }
        let sequence = Sequence::new(self.state);
        let mut sequences = self.sequences.lock();
        if sequences.len() == sequences.capacity() {
            sequences.retain(|it| it.strong_count() > 0);
        }
        sequences.push(Arc::downgrade(&sequence));
        Ok(Box::new(CpuQueue(sequence)))
    }

    fn create_marker(&self, options: MarkerOptions) -> DeviceResult<Box<dyn Marker>> {
        Ok(Box::new(CpuMarker::new(self.state, options)))
    }

    fn prepare(&self, plan: Arc<Plan>) -> DeviceResult<Arc<dyn Executable>> {
        Ok(Arc::new(PreparedPlan::new(plan)))
    }

    fn synchronize(&self) -> DeviceResult<()> {
        let mut ends = SmallVec::<[Point; 4]>::new();
        self.sequences.lock().retain(|sequence| {
            let Some(sequence) = sequence.upgrade() else { return false };
            ends.extend(sequence.unreached_end());
            true
        });
        // Even after a fault every queue must be idle on return, since memory may then be freed.
        let waited = ends.iter().map(Point::wait).fold(Ok(()), Result::and);
        waited.and(self.state.check())
    }

    fn limit(&self, limit: Limit) -> DeviceResult<usize> {
        Ok(self.state.limit(limit).load(Relaxed))
    }

    fn set_limit(&self, limit: Limit, value: usize) -> DeviceResult<()> {
        let most =
            if limit == Limit::Stack { MAX_STACK_BYTES } else { self.properties.total_memory };
        if value > most {
            return Err(DeviceError::InvalidValue(format!("{value} bytes is more than {most}")));
        }
        self.state.limit(limit).store(value, Relaxed);
        Ok(())
    }

    fn reset(&self) -> DeviceResult<()> {
        self.state.reset();
        Ok(())
    }
}
