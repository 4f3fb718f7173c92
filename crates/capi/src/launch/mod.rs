//! Launches by host function.

mod arguments;
mod by_handle;
mod configured;
mod multi_device;
mod occupancy;

use std::sync::Arc;

pub use arguments::pack_arguments;
use rosehip_runtime::module::{Function, LaunchError};
use rosehip_runtime::operation::{Arguments, Launch, Shape};
use rosehip_runtime::{Event, Operation, Stream};

use crate::prelude::*;

type Pointers = In<*mut c_void>;

impl Status for LaunchError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Empty(_) | Self::BlockTooLarge(_) | Self::GridTooLarge(_) => {
                hipErrorInvalidConfiguration
            }
            Self::SharedTooLarge { .. } => hipErrorInvalidValue,
            Self::BeyondBounds { .. } => hipErrorLaunchFailure,
            Self::NotResident { .. } => hipErrorCooperativeLaunchTooLarge,
            Self::NullStream => hipErrorInvalidHandle,
            Self::RepeatedDevice(_) => hipErrorInvalidDevice,
        }
    }
}

#[inline]
pub fn shape(grid: dim3, block: dim3, shared_bytes: usize) -> Shape {
    Shape {
        grid: [grid.x, grid.y, grid.z],
        block: [block.x, block.y, block.z],
        dynamic_shared_bytes: shared_bytes.try_into().unwrap_or(u32::MAX),
    }
}

/// What every form of launch comes down to.
struct Request {
    function: Arc<Function>,
    stream: Arc<Stream>,
    shape: Shape,
    cooperative: bool,
}

impl Request {
    /// The kernel runs on the stream's device, whichever is current.
    #[inline]
    fn by_host_function(
        function: *const c_void,
        stream: StreamArg,
        shape: Shape,
    ) -> HipResult<Self> {
        let stream = stream.get_or(hipErrorInvalidValue)?;
        Ok(Self { function: Function::find(function as usize)?, stream, shape, cooperative: false })
    }

    /// Applies launch attributes. Those that only tune scheduling are hints.
    fn with_attributes(
        mut self,
        attributes: In<hipLaunchAttribute>,
        count: c_uint,
    ) -> HipResult<Self> {
        use hipLaunchAttributeID as Id;
        for attribute in attributes.slice(count as usize)? {
            match attribute.id {
                Id::hipLaunchAttributeCooperative => {
                    // SAFETY: the identifier says which member the program wrote.
                    self.cooperative = unsafe { attribute.__bindgen_anon_1.value.cooperative } != 0;
                }
                Id::hipLaunchAttributeAccessPolicyWindow
                | Id::hipLaunchAttributeSynchronizationPolicy
                | Id::hipLaunchAttributePriority
                | Id::hipLaunchAttributeMemSyncDomainMap
                | Id::hipLaunchAttributeMemSyncDomain => {}
                _ => return Err(invalid("there is no such launch attribute")),
            }
        }
        Ok(self)
    }

    /// A bad shape is reported ahead of bad arguments.
    #[inline]
    fn prepare(&self, arguments: HipResult<Arguments>) -> HipResult<Launch> {
        let context = self.stream.context();
        if arguments.is_err() {
            self.function.check_shape(context, &self.shape)?;
        }
        Ok(self.function.prepare(context, self.shape, arguments?, self.cooperative)?)
    }

    #[inline]
    fn launch(&self, pointers: Pointers, extra: Pointers) -> HipResult {
        let launch = self.prepare(pack_arguments(&self.function, pointers, extra))?;
        Ok(self.stream.submit(Operation::Kernel(launch))?)
    }

    /// Compiles first, so that the events time the kernel alone.
    fn launch_between(
        &self,
        pointers: Pointers,
        extra: Pointers,
        events: [Handle<Event>; 2],
    ) -> HipResult {
        let record = |event: Handle<Event>| -> HipResult<Option<Operation>> {
            let Some(event) = event.optional().map_err(invalid)? else { return Ok(None) };
            event.check_device(self.stream.context())?;
            Ok(Some(Operation::Record(event)))
        };
        let (start, stop) = (record(events[0])?, record(events[1])?);
        let launch = self.prepare(pack_arguments(&self.function, pointers, extra))?;
        let mut operations = [start, Some(Operation::Kernel(launch)), stop].into_iter().flatten();
        Ok(operations.try_for_each(|operation| self.stream.submit_node(operation, |work| work))?)
    }
}

/// Launches a kernel, as `<<<>>>` does.
#[hip_api(hipLaunchKernel, spt)]
fn launch(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    arguments: Pointers,
    shared_bytes: usize,
    stream: StreamArg,
) -> HipResult {
    let shape = shape(grid, block, shared_bytes);
    Request::by_host_function(function, stream, shape)?.launch(arguments, In::NULL)
}

/// Launches a kernel with attributes.
#[hip_api(hipLaunchKernelExC)]
fn launch_with_attributes(
    config: In<hipLaunchConfig_t>,
    function: *const c_void,
    arguments: Pointers,
) -> HipResult {
    require(!function.is_null(), hipErrorInvalidDeviceFunction, "the kernel is null")?;
    let config =
        config.required().map_err(|null| null.with_status(hipErrorInvalidConfiguration))?;
    let shape = shape(config.gridDim, config.blockDim, config.dynamicSmemBytes);
    // SAFETY: the configuration points at its attributes.
    let attributes = unsafe { In::new(config.attrs) };
    Request::by_host_function(function, StreamArg::from_pointer(config.stream), shape)?
        .with_attributes(attributes, config.numAttrs)?
        .launch(arguments, In::NULL)
}

/// Launches a kernel between two events. It keeps its place in the stream whatever the flags.
#[hip_api(hipExtLaunchKernel)]
fn launch_timed(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    arguments: Pointers,
    shared_bytes: usize,
    stream: StreamArg,
    start: Handle<Event>,
    stop: Handle<Event>,
    _flags: c_int,
) -> HipResult {
    let request = Request::by_host_function(function, stream, shape(grid, block, shared_bytes))?;
    request.launch_between(arguments, In::NULL, [start, stop])
}

/// Launches a kernel whose blocks all run at once.
#[hip_api(hipLaunchCooperativeKernel, spt)]
fn launch_cooperative(
    function: *const c_void,
    grid: dim3,
    block: dim3,
    arguments: Pointers,
    shared_bytes: c_uint,
    stream: StreamArg,
) -> HipResult {
    let shape = shape(grid, block, shared_bytes as usize);
    let request = Request::by_host_function(function, stream, shape)?;
    if let Err(error @ LaunchError::SharedTooLarge { .. }) =
        request.function.check_shape(request.stream.context(), &shape)
    {
        return Err(Failure::new(hipErrorCooperativeLaunchTooLarge, error));
    }
    Request { cooperative: true, ..request }.launch(arguments, In::NULL)
}
