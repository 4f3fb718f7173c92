//! Plans as the driver's graphs.
//!
//! A plan is instantiated at its first launch or upload, so that one that is only ever a child, or
//! that is updated several times between launches, costs nothing.

use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::device::{DeviceResult, Executable, Queue, own};
use rosehip_runtime::operation::{GraphLaunch, HostFunction};
use rosehip_runtime::{Address, Plan};
use smallvec::{SmallVec, smallvec};

use crate::builtin::Scratch;
use crate::command::{self, Commands, Dispatch};
use crate::driver::*;
use crate::gpu::{Gpu, Lazy};
use crate::marker::Event;
use crate::queue::{NvidiaQueue, Stream};
use crate::retire;

pub struct Graph {
    gpu: &'static Gpu,
    plan: Arc<Plan>,
    instance: Lazy<Instance>,
    /// Where the latest launch went. The driver runs launches in order, so that one ends last.
    last_stream: Mutex<Option<Arc<Stream>>>,
}

struct Instance {
    gpu: &'static Gpu,
    handle: Handle<CUgraphExec_st>,
    /// The GPUs whose mailboxes the host must read during a launch.
    printers: Vec<&'static Gpu>,
    _scratch: Vec<Scratch>,
    /// Host nodes point into the plan.
    _plan: Arc<Plan>,
}

impl Graph {
    pub fn new(gpu: &'static Gpu, plan: Arc<Plan>) -> Self {
        Self { gpu, plan, instance: Lazy::default(), last_stream: Mutex::new(None) }
    }

    /// Gives the GPUs whose mailboxes the host must read meanwhile.
    pub fn launch(&self, stream: &Arc<Stream>) -> DeviceResult<&[&'static Gpu]> {
        let instance = self.instance()?;
        let mut last_stream = self.last_stream.lock();
        // SAFETY: both are live, and the lock keeps other threads from this instance.
        stream.gpu.call(|| unsafe { cuGraphLaunch(instance.handle.0, stream.raw()) })?;
        if !last_stream.as_ref().is_some_and(|last| Arc::ptr_eq(last, stream)) {
            *last_stream = Some(stream.clone());
        }
        Ok(&instance.printers)
    }

    fn instance(&self) -> DeviceResult<&Instance> {
        self.instance.get_or_make(|| self.gpu.run(|| Builder::new(self.gpu)?.build(&self.plan)))
    }
}

impl Executable for Graph {
    fn upload(&self, queue: &dyn Queue) -> DeviceResult<()> {
        let (instance, stream) = (self.instance()?, &own::<NvidiaQueue>(queue).stream);
        let _exclusive = self.last_stream.lock();
        // SAFETY: both are live, and the lock keeps other threads from this instance.
        stream.gpu.call(|| unsafe { cuGraphUpload(instance.handle.0, stream.raw()) })
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        if let (Some(instance), Some(stream)) = (self.instance.take(), self.last_stream.get_mut()) {
            retire::after(stream, instance).ok();
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: no launch is running.
        self.gpu.call(|| unsafe { cuGraphExecDestroy(self.handle.0) }).ok();
    }
}

type Nodes = SmallVec<[CUgraphNode; 2]>;

struct Builder {
    gpu: &'static Gpu,
    graph: CUgraph,
    /// What the next node depends on.
    tail: Nodes,
    printers: Vec<&'static Gpu>,
    scratch: Vec<Scratch>,
}

impl Builder {
    fn new(gpu: &'static Gpu) -> DeviceResult<Self> {
        // SAFETY: the call writes its one output.
        let graph = unsafe { output(|out| cuGraphCreate(out, 0)) }?;
        Ok(Self { gpu, graph, tail: Nodes::new(), printers: Vec::new(), scratch: Vec::new() })
    }

    fn build(mut self, plan: &Arc<Plan>) -> DeviceResult<Instance> {
        self.add_steps(plan)?;
        // SAFETY: the graph is live, and the call writes its one output.
        let raw = unsafe { output(|out| cuGraphInstantiateWithFlags(out, self.graph, 0)) }?;
        Ok(Instance {
            gpu: self.gpu,
            handle: Handle(raw),
            printers: std::mem::take(&mut self.printers),
            _scratch: std::mem::take(&mut self.scratch),
            _plan: plan.clone(),
        })
    }

    /// Adds a plan after the tail, which has one node at most, and gives the nodes that end it.
    fn add_steps(&mut self, plan: &Plan) -> DeviceResult<Nodes> {
        let start = self.tail.first().copied();
        let mut ends: Vec<Option<CUgraphNode>> = Vec::with_capacity(plan.operations().len());
        let mut is_last = vec![true; plan.operations().len()];
        for (rank, operation) in plan.operations().iter().enumerate() {
            let earlier = plan.dependencies(rank);
            earlier.iter().for_each(|&step| is_last[step as usize] = false);
            self.tail = distinct(earlier.iter().filter_map(|&step| ends[step as usize]));
            self.tail.extend(start.filter(|_| earlier.is_empty()));
            command::issue(operation, self)?;
            self.join()?;
            ends.push(self.tail.first().copied());
        }
        let last = ends.into_iter().zip(is_last).filter_map(|(end, last)| end.filter(|_| last));
        Ok(if plan.operations().is_empty() { self.tail.clone() } else { distinct(last) })
    }

    /// Leaves one node at most in the tail.
    fn join(&mut self) -> DeviceResult<()> {
        if self.tail.len() < 2 {
            return Ok(());
        }
        // SAFETY: `add` gives valid arguments.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddEmptyNode(out, graph, after, count)
        })
    }

    fn add(
        &mut self,
        call: impl FnOnce(*mut CUgraphNode, CUgraph, *const CUgraphNode, usize) -> CUresult,
    ) -> DeviceResult<()> {
        let after = if self.tail.is_empty() { ptr::null() } else { self.tail.as_ptr() };
        let mut node = null_mut();
        check(call(&mut node, self.graph, after, self.tail.len()))?;
        self.tail = smallvec![node];
        Ok(())
    }
}

/// Steps that add no node share their predecessor's, and the driver refuses a repeated edge.
fn distinct(nodes: impl Iterator<Item = CUgraphNode>) -> Nodes {
    let mut nodes: Nodes = nodes.collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: an instance does not need the graph that it came from.
        unsafe { cuGraphDestroy(self.graph) };
    }
}

impl Commands for Builder {
    fn gpu(&self) -> &'static Gpu {
        self.gpu
    }

    fn dispatch(&mut self, dispatch: &Dispatch) -> DeviceResult<()> {
        let (grid, block) = (dispatch.shape.grid, dispatch.shape.block);
        let node = CUDA_KERNEL_NODE_PARAMS {
            func: dispatch.function,
            gridDimX: grid[0],
            gridDimY: grid[1],
            gridDimZ: grid[2],
            blockDimX: block[0],
            blockDimY: block[1],
            blockDimZ: block[2],
            sharedMemBytes: dispatch.shape.dynamic_shared_bytes,
            kernelParams: dispatch.argument_list(),
            extra: null_mut(),
            kern: null_mut(),
            ctx: null_mut(),
        };
        // SAFETY: the driver copies the arguments, and the plan keeps the function loaded.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddKernelNode_v2(out, graph, after, count, &node)
        })?;
        if !dispatch.cooperative {
            return Ok(());
        }
        let mut value = CUlaunchAttributeValue { pad: [0; 64] };
        value.cooperative = 1;
        let attribute = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
        // SAFETY: the tail is the kernel node just added.
        check(unsafe { cuGraphKernelNodeSetAttribute(self.tail[0], attribute, &value) })
    }

    fn copy(&mut self, copy: &CUDA_MEMCPY3D) -> DeviceResult<()> {
        let context = self.gpu.context()?;
        // SAFETY: the runtime has checked both ranges.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddMemcpyNode(out, graph, after, count, copy, context)
        })
    }

    fn fill(&mut self, fill: &CUDA_MEMSET_NODE_PARAMS) -> DeviceResult<()> {
        let context = self.gpu.context()?;
        // SAFETY: the runtime has checked the range.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddMemsetNode(out, graph, after, count, fill, context)
        })
    }

    fn call_host(&mut self, function: &HostFunction) -> DeviceResult<()> {
        unsafe extern "C" fn call(function: *mut c_void) {
            // SAFETY: the function lies in a plan, which outlives every launch.
            let function = unsafe { &*function.cast::<HostFunction>() };
            function();
        }
        let function = ptr::from_ref(function).cast_mut().cast();
        let node = CUDA_HOST_NODE_PARAMS { fn_: Some(call), userData: function };
        // SAFETY: the callback is given what it expects.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddHostNode(out, graph, after, count, &node)
        })
    }

    fn record(&mut self, event: &Event) -> DeviceResult<()> {
        // SAFETY: the plan keeps the event alive.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddEventRecordNode(out, graph, after, count, event.raw())
        })
    }

    fn wait(&mut self, event: &Event) -> DeviceResult<()> {
        // SAFETY: the plan keeps the event alive.
        self.add(|out, graph, after, count| unsafe {
            cuGraphAddEventWaitNode(out, graph, after, count, event.raw())
        })
    }

    fn graph(&mut self, launch: &GraphLaunch) -> DeviceResult<()> {
        self.join()?;
        self.tail = self.add_steps(&own::<Graph>(&*launch.executable).plan)?;
        Ok(())
    }

    fn scratch(&mut self) -> DeviceResult<Address> {
        let scratch = Scratch::new(self.gpu)?;
        let address = scratch.address;
        self.scratch.push(scratch);
        Ok(address)
    }

    fn needs_mailbox(&mut self, gpu: &'static Gpu) -> DeviceResult<()> {
        if !self.printers.iter().any(|known| ptr::eq(*known, gpu)) {
            self.printers.push(gpu);
        }
        Ok(())
    }
}
