//! Launches by function handle.

use rosehip_runtime::Event;
use rosehip_runtime::module::Function;
use rosehip_runtime::operation::Shape;

use super::{Pointers, Request};
use crate::prelude::*;

impl Request {
    fn by_handle(function: Handle<Function>, stream: StreamArg, shape: Shape) -> HipResult<Self> {
        let stream = stream.get()?;
        let here = stream.context() == Context::current()?;
        require(here, hipErrorInvalidHandle, "the stream is not on the current device")?;
        Ok(Self { function: function.get()?, stream, shape, cooperative: false })
    }
}

/// The older module calls have no code of their own for a bad shape.
fn as_invalid_value(failure: Failure) -> Failure {
    failure.replacing(hipErrorInvalidConfiguration, hipErrorInvalidValue)
}

/// Launches a module's kernel.
#[hip_api(hipModuleLaunchKernel)]
fn launch(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    dynamic_shared_bytes: c_uint,
    stream: StreamArg,
    arguments: Pointers,
    extra: Pointers,
) -> HipResult {
    let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
    let request =
        Request::by_handle(function, stream, Shape { grid, block, dynamic_shared_bytes })?;
    // AMD's runtime holds this call alone to the limits that it reports.
    let limits = request.stream.context().properties().max_grid;
    let fits = grid.into_iter().zip(limits).all(|(side, limit)| side <= limit);
    require(fits, hipErrorInvalidValue, "the grid is larger than the device's limit")?;
    request.launch(arguments, extra).map_err(as_invalid_value)
}

/// Launches a module's kernel whose blocks all run at once.
#[hip_api(hipModuleLaunchCooperativeKernel)]
fn launch_cooperative(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    dynamic_shared_bytes: c_uint,
    stream: StreamArg,
    arguments: Pointers,
) -> HipResult {
    let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
    stream.get_or(hipErrorInvalidValue)?;
    let request =
        Request::by_handle(function, stream, Shape { grid, block, dynamic_shared_bytes })?;
    Request { cooperative: true, ..request }.launch(arguments, In::NULL).map_err(as_invalid_value)
}

/// Launches a module's kernel with attributes.
#[hip_api(hipDrvLaunchKernelEx)]
fn launch_with_attributes(
    config: In<HIP_LAUNCH_CONFIG>,
    function: Handle<Function>,
    arguments: Pointers,
    extra: Pointers,
) -> HipResult {
    require(!function.is_null(), hipErrorInvalidHandle, "the kernel is null")?;
    let config = config.required()?;
    let shape = Shape {
        grid: [config.gridDimX, config.gridDimY, config.gridDimZ],
        block: [config.blockDimX, config.blockDimY, config.blockDimZ],
        dynamic_shared_bytes: config.sharedMemBytes,
    };
    // SAFETY: the configuration points at its attributes.
    let attributes = unsafe { In::new(config.attrs) };
    Request::by_handle(function, StreamArg::from_pointer(config.hStream), shape)?
        .with_attributes(attributes, config.numAttrs)?
        .launch(arguments, extra)
}

/// Launches a module's kernel between two events, on a whole number of blocks given in threads.
#[hip_api(hipExtModuleLaunchKernel)]
fn launch_timed(
    function: Handle<Function>,
    threads_x: u32,
    threads_y: u32,
    threads_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared_bytes: usize,
    stream: StreamArg,
    arguments: Pointers,
    extra: Pointers,
    start: Handle<Event>,
    stop: Handle<Event>,
    _flags: u32,
) -> HipResult {
    let (threads, block) = ([threads_x, threads_y, threads_z], [block_x, block_y, block_z]);
    require(!threads.contains(&0), hipErrorInvalidValue, "the launch has no threads")?;
    let dynamic_shared_bytes = shared_bytes.try_into().unwrap_or(u32::MAX);
    let one_block = Shape { grid: [1; 3], block, dynamic_shared_bytes };
    let mut request = Request::by_handle(function, stream, one_block)?;
    request.function.check_shape(request.stream.context(), &one_block)?;
    for axis in 0..3 {
        let side = block[axis].min(threads[axis]);
        let whole = threads[axis].is_multiple_of(side);
        require(whole, hipErrorInvalidValue, "the threads do not make whole blocks")?;
        (request.shape.grid[axis], request.shape.block[axis]) = (threads[axis] / side, side);
    }
    request.launch_between(arguments, extra, [start, stop])
}

/// As `hipExtModuleLaunchKernel`, with no flags.
#[hip_api(hipHccModuleLaunchKernel)]
fn launch_timed_without_flags(
    function: Handle<Function>,
    threads_x: u32,
    threads_y: u32,
    threads_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared_bytes: usize,
    stream: StreamArg,
    arguments: Pointers,
    extra: Pointers,
    start: Handle<Event>,
    stop: Handle<Event>,
) -> HipResult {
    launch_timed(
        function,
        threads_x,
        threads_y,
        threads_z,
        block_x,
        block_y,
        block_z,
        shared_bytes,
        stream,
        arguments,
        extra,
        start,
        stop,
        0,
    )
}
