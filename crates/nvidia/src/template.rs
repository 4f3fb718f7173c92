//! Builds the driver's graph for a plan.

use std::collections::HashSet;
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::Arc;

use rosehip_runtime::device::DeviceResult;
use rosehip_runtime::operation::HostFunction;
use rosehip_runtime::{Address, Plan};
use smallvec::{SmallVec, smallvec};

use crate::builtin::Scratch;
use crate::command::{self, Commands, Dispatch};
use crate::driver::*;
use crate::gpu::Gpu;
use crate::marker::Event;

type Nodes = SmallVec<[CUgraphNode; 2]>;

/// What the nodes of a graph point to, and so what must outlive its launches.
pub struct Referents {
    pub plan: Arc<Plan>,
    /// The GPUs whose mailboxes the host must read during a launch.
    pub printers: Vec<&'static Gpu>,
    scratch: Vec<Scratch>,
}

/// A graph, which lasts only until it has been instantiated.
pub struct Template(pub CUgraph);

/// Needs `gpu` to be current.
pub fn build(gpu: &'static Gpu, plan: &Arc<Plan>) -> DeviceResult<(Template, Referents)> {
    // SAFETY: the call writes its one output.
    let graph = Template(unsafe { output(|out| cuGraphCreate(out, 0)) }?);
    let referents = Referents { plan: plan.clone(), printers: Vec::new(), scratch: Vec::new() };
    let mut builder = Builder { gpu, graph, tail: Nodes::new(), referents };
    let mut ends: Vec<Option<CUgraphNode>> = Vec::with_capacity(plan.operations().len());
    for (rank, operation) in plan.operations().iter().enumerate() {
        let earlier = plan.dependencies(rank).iter().filter_map(|&step| ends[step as usize]);
        builder.tail = distinct(earlier);
        command::issue(operation, &mut builder)?;
        if builder.tail.len() > 1 {
            // SAFETY: `add` gives valid arguments.
            builder.add(|out, graph, after, count| unsafe {
                cuGraphAddEmptyNode(out, graph, after, count)
            })?;
        }
        ends.push(builder.tail.first().copied());
    }
    Ok((builder.graph, builder.referents))
}

struct Builder {
    gpu: &'static Gpu,
    graph: Template,
    /// What the next node depends on.
    tail: Nodes,
    referents: Referents,
}

impl Builder {
    fn add(
        &mut self,
        call: impl FnOnce(*mut CUgraphNode, CUgraph, *const CUgraphNode, usize) -> CUresult,
    ) -> DeviceResult<()> {
        let after = if self.tail.is_empty() { ptr::null() } else { self.tail.as_ptr() };
        let mut node = null_mut();
        check(call(&mut node, self.graph.0, after, self.tail.len()))?;
        self.tail = smallvec![node];
        Ok(())
    }
}

/// Steps that add no node share their predecessor's, and the driver refuses a repeated edge.
fn distinct(nodes: impl Iterator<Item = CUgraphNode>) -> Nodes {
    // Updating an instance needs edges in the same order as before.
    let mut seen = HashSet::new();
    nodes.filter(|&node| seen.insert(node)).collect()
}

impl Drop for Template {
    fn drop(&mut self) {
        // SAFETY: an instance does not need the graph that it came from.
        unsafe { cuGraphDestroy(self.0) };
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

    fn scratch(&mut self) -> DeviceResult<Address> {
        let scratch = Scratch::new(self.gpu)?;
        let address = scratch.address;
        self.referents.scratch.push(scratch);
        Ok(address)
    }

    fn needs_mailbox(&mut self, gpu: &'static Gpu) -> DeviceResult<()> {
        if !self.referents.printers.iter().any(|known| ptr::eq(*known, gpu)) {
            self.referents.printers.push(gpu);
        }
        Ok(())
    }
}
