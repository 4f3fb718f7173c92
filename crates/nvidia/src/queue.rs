//! Queues, which are the driver's streams. The runtime does all the ordering between them.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::device::{DeviceResult, Location, Marker, Queue, own};
use rosehip_runtime::operation::{Copy3D, GraphLaunch, HostFunction, Operation, Residence, Shape};
use rosehip_runtime::{Address, background};

use crate::builtin::Scratch;
use crate::command::{self, Commands, Dispatch};
use crate::device::driver_device;
use crate::driver::CUmemorytype_enum::{CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST};
use crate::driver::*;
use crate::gpu::{Gpu, Lazy};
use crate::graph::Graph;
use crate::marker::Event;
use crate::retire;

pub struct Stream {
    pub gpu: &'static Gpu,
    handle: Handle<CUstream_st>,
    scratch: Lazy<Scratch>,
}

impl Stream {
    pub fn new(gpu: &'static Gpu, priority: i32) -> DeviceResult<Self> {
        // SAFETY: each call writes its outputs.
        let raw = gpu.run(|| unsafe {
            let (mut least, mut most) = (0, 0);
            check(cuCtxGetStreamPriorityRange(&mut least, &mut most))?;
            let priority = [most, (least + most) / 2, least][(priority.signum() + 1) as usize];
            let flags = CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
            output(|out| cuStreamCreateWithPriority(out, flags, priority))
        })?;
        gpu.releases.watch(raw);
        Ok(Self { gpu, handle: Handle(raw), scratch: Lazy::default() })
    }

    pub fn raw(&self) -> CUstream {
        self.handle.0
    }

    pub fn record(&self, event: &Event) -> DeviceResult<()> {
        // SAFETY: both are live.
        self.gpu.call(|| unsafe { cuEventRecord(event.raw(), self.raw()) })
    }

    pub fn wait(&self, event: &Event) -> DeviceResult<()> {
        // SAFETY: both are live.
        self.gpu.call(|| unsafe { cuStreamWaitEvent(self.raw(), event.raw(), 0) })
    }

    /// Has the host read `gpu`'s mailbox until the work so far has finished.
    pub fn attend_mailbox(&self, gpu: &'static Gpu) -> DeviceResult<()> {
        retire::after(self, gpu.mailbox()?.attend())
    }

    pub fn synchronize(&self) -> DeviceResult<()> {
        // SAFETY: the stream is live.
        self.gpu.call(|| unsafe { cuStreamSynchronize(self.raw()) })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Some(scratch) = self.scratch.take() {
            retire::after(self, scratch).ok();
        }
        self.gpu.releases.forget(self.raw());
        // SAFETY: the driver lets queued work finish, without waiting for it.
        self.gpu.call(|| unsafe { cuStreamDestroy_v2(self.raw()) }).ok();
    }
}

pub struct NvidiaQueue {
    pub stream: Arc<Stream>,
    /// Keeps a cooperative launch next to the command that fills in its state.
    cooperating: Mutex<()>,
}

impl NvidiaQueue {
    pub fn new(gpu: &'static Gpu, priority: i32) -> DeviceResult<Self> {
        // Loading code waits for the GPU, which may be waiting for just these kernels by then.
        gpu.builtins()?;
        Ok(Self { stream: Arc::new(Stream::new(gpu, priority)?), cooperating: Mutex::new(()) })
    }
}

impl Queue for NvidiaQueue {
    fn submit(&self, operation: Operation) -> DeviceResult<()> {
        let stream = &self.stream;
        let cooperates = matches!(&operation, Operation::Kernel(run) if run.cooperative.is_some());
        let _adjacent = cooperates.then(|| self.cooperating.lock());
        stream.gpu.run(|| match &operation {
            Operation::Graph(launch) => own::<Graph>(&*launch.executable).launch(stream),
            operation => command::issue(operation, &mut OnStream(stream)),
        })?;
        match operation {
            Operation::Free(retained)
            | Operation::Graph(GraphLaunch { retained: Some(retained), .. }) => {
                retire::after(stream, retained)
            }
            Operation::Kernel(launch) => {
                let barrier = launch.cooperative.and_then(|grids| grids.multi_grid_barrier);
                barrier.map_or(Ok(()), |barrier| retire::after(stream, barrier))
            }
            // The driver finishes with pageable memory at once only when the GPU's is the other side.
            Operation::Copy(copy) if has_unstaged_pageable_side(&copy) => stream.synchronize(),
            // Whoever frees what the rest use waits for the device first.
            _ => Ok(()),
        }
    }

    fn record(&self, marker: &dyn Marker) -> DeviceResult<()> {
        self.stream.record(Event::of(marker))
    }

    fn wait(&self, marker: &dyn Marker) -> DeviceResult<()> {
        self.stream.wait(Event::of(marker))
    }

    fn prefetch(&self, managed: Range<Address>, to: Location) -> DeviceResult<()> {
        let (start, to) = (managed.start as u64, driver_device(to));
        // SAFETY: the range is managed memory, and the stream is live.
        self.stream
            .gpu
            .call(|| unsafe { cuMemPrefetchAsync(start, managed.len(), to, self.stream.raw()) })
    }

    fn is_idle(&self) -> DeviceResult<bool> {
        // SAFETY: the stream is live.
        self.stream.gpu.query(|| unsafe { cuStreamQuery(self.stream.raw()) })
    }

    fn synchronize(&self) -> DeviceResult<()> {
        self.stream.synchronize()
    }
}

fn has_unstaged_pageable_side(copy: &Copy3D) -> bool {
    let sides = [copy.source.residence, copy.destination.residence];
    sides.contains(&Residence::Pageable) && !sides.contains(&Residence::Device)
}

struct OnStream<'a>(&'a Stream);

impl Commands for OnStream<'_> {
    fn gpu(&self) -> &'static Gpu {
        self.0.gpu
    }

    #[inline]
    fn dispatch(&mut self, dispatch: &Dispatch) -> DeviceResult<()> {
        let Shape { grid: [gx, gy, gz], block: [bx, by, bz], dynamic_shared_bytes: shared } =
            dispatch.shape;
        let (code, stream, list) = (dispatch.function, self.0.raw(), dispatch.argument_list());
        // SAFETY: the list has an address for each of the function's parameters.
        check(unsafe {
            if dispatch.cooperative {
                cuLaunchCooperativeKernel(code, gx, gy, gz, bx, by, bz, shared, stream, list)
            } else {
                cuLaunchKernel(code, gx, gy, gz, bx, by, bz, shared, stream, list, null_mut())
            }
        })
    }

    fn copy(&mut self, copy: &CUDA_MEMCPY3D) -> DeviceResult<()> {
        let (to, from, bytes) = (copy.dstDevice, copy.srcDevice, copy.WidthInBytes);
        let stream = self.0.raw();
        // SAFETY: the runtime has checked both ranges.
        check(unsafe {
            match (copy.srcMemoryType, copy.dstMemoryType) {
                _ if copy.Height > 1 || copy.Depth > 1 => cuMemcpy3DAsync_v2(copy, stream),
                (CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE) => {
                    cuMemcpyHtoDAsync_v2(to, copy.srcHost, bytes, stream)
                }
                (CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST) => {
                    cuMemcpyDtoHAsync_v2(copy.dstHost, from, bytes, stream)
                }
                (CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE) => {
                    cuMemcpyDtoDAsync_v2(to, from, bytes, stream)
                }
                _ => cuMemcpyAsync(to, from, bytes, stream),
            }
        })
    }

    fn fill(&mut self, fill: &CUDA_MEMSET_NODE_PARAMS) -> DeviceResult<()> {
        let CUDA_MEMSET_NODE_PARAMS { dst, pitch, value, width, height, .. } = *fill;
        let stream = self.0.raw();
        // SAFETY: the runtime has checked the range.
        check(unsafe {
            match (fill.elementSize, height) {
                (1, 1) => cuMemsetD8Async(dst, value as u8, width, stream),
                (2, 1) => cuMemsetD16Async(dst, value as u16, width, stream),
                (_, 1) => cuMemsetD32Async(dst, value, width, stream),
                (1, _) => cuMemsetD2D8Async(dst, pitch, value as u8, width, height, stream),
                (2, _) => cuMemsetD2D16Async(dst, pitch, value as u16, width, height, stream),
                (_, _) => cuMemsetD2D32Async(dst, pitch, value, width, height, stream),
            }
        })
    }

    fn call_host(&mut self, function: &HostFunction) -> DeviceResult<()> {
        unsafe extern "C" fn call_once(function: *mut c_void) {
            // SAFETY: this is the box made below, and the driver calls back once.
            let function = unsafe { Box::from_raw(function.cast::<HostFunction>()) };
            function();
            background::defer(move || drop(function));
        }
        let function = Box::into_raw(Box::new(function.clone()));
        // SAFETY: the callback takes the box over, unless the driver refuses it.
        unsafe {
            check(cuLaunchHostFunc(self.0.raw(), Some(call_once), function.cast()))
                .inspect_err(|_| drop(Box::from_raw(function)))
        }
    }

    fn record(&mut self, event: &Event) -> DeviceResult<()> {
        self.0.record(event)
    }

    fn wait(&mut self, event: &Event) -> DeviceResult<()> {
        self.0.wait(event)
    }

    fn scratch(&mut self) -> DeviceResult<Address> {
        Ok(self.0.scratch.get_or_make(|| Scratch::new(self.0.gpu))?.address)
    }

    fn needs_mailbox(&mut self, gpu: &'static Gpu) -> DeviceResult<()> {
        self.0.attend_mailbox(gpu)
    }
}
