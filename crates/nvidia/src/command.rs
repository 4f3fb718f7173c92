//! Turns an operation into the driver's commands, once for both streams and graphs.

use std::ffi::c_void;

use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceResult, own};
use rosehip_runtime::operation::{HostFunction, Launch, Operation, Shape};
use smallvec::SmallVec;

use crate::driver::*;
use crate::gpu::Gpu;
use crate::kernel::Kernel;
use crate::marker::Event;
use crate::transfer;

/// A launch as the driver takes it.
pub struct Dispatch<'a> {
    pub function: CUfunction,
    pub shape: Shape,
    /// The address of each argument.
    pub arguments: &'a [*const u8],
    pub cooperative: bool,
}

impl Dispatch<'_> {
    pub fn argument_list(&self) -> *mut *mut c_void {
        self.arguments.as_ptr().cast_mut().cast()
    }
}

/// Takes commands that run one after another. Its GPU is current.
pub trait Commands {
    fn gpu(&self) -> &'static Gpu;
    fn dispatch(&mut self, dispatch: &Dispatch) -> DeviceResult<()>;
    fn copy(&mut self, copy: &CUDA_MEMCPY3D) -> DeviceResult<()>;
    fn fill(&mut self, fill: &CUDA_MEMSET_NODE_PARAMS) -> DeviceResult<()>;
    fn call_host(&mut self, function: &HostFunction) -> DeviceResult<()>;
    fn record(&mut self, event: &Event) -> DeviceResult<()>;
    fn wait(&mut self, event: &Event) -> DeviceResult<()>;
    /// Device memory that nothing else uses while the next commands run.
    fn scratch(&mut self) -> DeviceResult<Address>;
    /// Says that the commands so far need the host to read `gpu`'s mailbox.
    fn needs_mailbox(&mut self, gpu: &'static Gpu) -> DeviceResult<()>;
}

#[inline]
pub fn issue(operation: &Operation, commands: &mut impl Commands) -> DeviceResult<()> {
    match operation {
        Operation::Kernel(launch) => issue_launch(launch, commands),
        Operation::Copy(copy) => transfer::copies(copy, |piece| commands.copy(piece)),
        Operation::Fill(fill) => transfer::fills(fill, |piece| commands.fill(piece)),
        Operation::HostCall(function) => commands.call_host(function),
        Operation::Record(event) => commands.record(Event::of(event.marker())),
        Operation::Wait(event) => commands.wait(Event::of(event.marker())),
        Operation::WaitValue(wait) => commands.gpu().builtins()?.wait(wait, commands),
        Operation::WriteValue(word) => commands.gpu().builtins()?.write(word, commands),
        Operation::Graph(_) => unreachable!("a queue launches graphs itself, and plans are flat"),
        Operation::Empty | Operation::Allocate(_) | Operation::Free(_) => Ok(()),
    }
}

#[inline]
fn issue_launch(launch: &Launch, commands: &mut impl Commands) -> DeviceResult<()> {
    let kernel: &Kernel = own(&*launch.kernel.code);
    let mut state: Address = 0;
    if let Some(cooperative) = &launch.cooperative {
        state = commands.scratch()?;
        commands.gpu().builtins()?.store(state, &cooperative.state(), commands)?;
    }
    let buffer = launch.arguments.bytes().as_ptr();
    let mut arguments = SmallVec::<[*const u8; 16]>::new();
    arguments.extend(kernel.offsets().iter().map(|&offset| buffer.wrapping_add(offset as usize)));
    arguments.push((&raw const state).cast());
    let (function, shape) = kernel.fitted(launch.shape)?;
    commands.dispatch(&Dispatch {
        function,
        shape,
        arguments: &arguments,
        cooperative: launch.cooperative.is_some(),
    })?;
    if kernel.prints() { commands.needs_mailbox(kernel.gpu()) } else { Ok(()) }
}
