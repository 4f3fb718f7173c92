//! Executable graphs.

use rosehip_runtime::Error;
use rosehip_runtime::graph::{GraphError, Mismatch, MismatchKind};

use super::*;

const AUTO_FREE: u64 = hipGraphInstantiateFlags::hipGraphInstantiateFlagAutoFreeOnLaunch.0 as u64;
const UPLOAD: u64 = hipGraphInstantiateFlags::hipGraphInstantiateFlagUpload.0 as u64;
const DEVICE_LAUNCH: u64 = hipGraphInstantiateFlags::hipGraphInstantiateFlagDeviceLaunch.0 as u64;
const NODE_PRIORITY: u64 =
    hipGraphInstantiateFlags::hipGraphInstantiateFlagUseNodePriority.0 as u64;

fn make(graph: Handle<Graph>, flags: u64, allowed: u64) -> HipResult<Arc<GraphExec>> {
    require(flags & !allowed == 0, hipErrorInvalidValue, "a flag is unknown to this call")?;
    require(flags.count_ones() <= 1, hipErrorInvalidValue, "flags cannot be combined")?;
    Ok(GraphExec::instantiate(&*graph.get()?, Context::current()?, flags, flags & AUTO_FREE != 0)?)
}

/// Makes an executable graph. On failure the log holds the reason.
#[hip_api(hipGraphInstantiate)]
fn instantiate(
    exec: Out<Handle<GraphExec>>,
    graph: Handle<Graph>,
    error_node: Out<Handle<Node>>,
    log: Out<u8>,
    log_size: usize,
) -> HipResult {
    instantiate_with_flags(exec, graph, 0).inspect_err(|failure| {
        error_node.write_if_wanted(Handle::NULL);
        if let Some(log) = log.optional() {
            let reason = failure.to_string().into_bytes().into_iter();
            log.write_up_to(log_size, reason.take(log_size.saturating_sub(1)).chain([0]));
        }
    })
}

/// Makes an executable graph, which may free its earlier allocations at each launch.
#[hip_api(hipGraphInstantiateWithFlags)]
fn instantiate_with_flags(
    exec: Out<Handle<GraphExec>>,
    graph: Handle<Graph>,
    flags: u64,
) -> HipResult {
    let exec = exec.required()?;
    exec.write(Handle::insert(make(graph, flags, AUTO_FREE | NODE_PRIORITY)?));
    Ok(())
}

/// Makes an executable graph, and may upload it.
#[hip_api(hipGraphInstantiateWithParams)]
fn instantiate_with_parameters(
    exec: Out<Handle<GraphExec>>,
    graph: Handle<Graph>,
    parameters: Out<hipGraphInstantiateParams>,
) -> HipResult {
    let (exec, parameters) = (exec.required()?, parameters.required()?);
    let given = parameters.read();
    let allowed = AUTO_FREE | UPLOAD | DEVICE_LAUNCH | NODE_PRIORITY;
    let outcome = make(graph, given.flags, allowed).and_then(|made| {
        if given.flags & UPLOAD != 0 {
            made.upload(&*StreamArg::from_pointer(given.uploadStream).get()?)?;
        }
        exec.write(Handle::insert(made));
        Ok(())
    });
    let result_out = if outcome.is_ok() {
        hipGraphInstantiateResult::hipGraphInstantiateSuccess
    } else {
        hipGraphInstantiateResult::hipGraphInstantiateError
    };
    parameters.write(hipGraphInstantiateParams {
        result_out,
        errNode_out: std::ptr::null_mut(),
        ..given
    });
    outcome
}

/// Writes the flags that an executable graph was made with.
#[hip_api(hipGraphExecGetFlags)]
fn flags(exec: Handle<GraphExec>, flags: Out<u64>) -> HipResult {
    flags.required()?.write(exec.get()?.flags());
    Ok(())
}

/// Destroys an executable graph. Its launches still run, and the call does not wait for them.
#[hip_api(hipGraphExecDestroy)]
fn destroy(exec: Handle<GraphExec>) -> HipResult {
    exec.remove().map(drop)
}

/// Queues a launch of an executable graph.
#[hip_api(hipGraphLaunch, spt)]
fn launch(exec: Handle<GraphExec>, stream: StreamArg) -> HipResult {
    Ok(exec.get()?.launch(&stream.get()?)?)
}

/// Does ahead of time what the next launch would have to do first.
#[hip_api(hipGraphUpload)]
fn upload(exec: Handle<GraphExec>, stream: StreamArg) -> HipResult {
    Ok(exec.get()?.upload(&*stream.get()?)?)
}

/// Gives an executable graph all the parameters of a graph of the same shape, or none.
#[hip_api(hipGraphExecUpdate)]
fn update(
    exec: Handle<GraphExec>,
    graph: Handle<Graph>,
    error_node: Out<RawHandle>,
    result: Out<hipGraphExecUpdateResult>,
) -> HipResult {
    let (error_node, result) = (error_node.required()?, result.required()?);
    let outcome = exec.get()?.update(&*graph.get()?);
    let (node, reason) = match &outcome {
        Ok(()) => (0, hipGraphExecUpdateResult::hipGraphExecUpdateSuccess),
        Err(Error::Graph(GraphError::Mismatch(Mismatch { kind, node }))) => {
            (*node, update_result(*kind))
        }
        Err(_) => (0, hipGraphExecUpdateResult::hipGraphExecUpdateError),
    };
    error_node.write(node);
    result.write(reason);
    outcome.map_err(|error| match error {
        Error::Graph(error) => Failure::new(hipErrorGraphExecUpdateFailure, error),
        other => other.into(),
    })
}

fn update_result(kind: MismatchKind) -> hipGraphExecUpdateResult {
    match kind {
        MismatchKind::Topology => hipGraphExecUpdateResult::hipGraphExecUpdateErrorTopologyChanged,
        MismatchKind::NodeKind => hipGraphExecUpdateResult::hipGraphExecUpdateErrorNodeTypeChanged,
        MismatchKind::KernelDevice => {
            hipGraphExecUpdateResult::hipGraphExecUpdateErrorUnsupportedFunctionChange
        }
        MismatchKind::CopyDirection | MismatchKind::MemoryDevice | MismatchKind::FillExtent => {
            hipGraphExecUpdateResult::hipGraphExecUpdateErrorParametersChanged
        }
    }
}

pub fn update_node(
    exec: Handle<GraphExec>,
    node: Handle<Node>,
    work: HipResult<Work>,
) -> HipResult {
    // An impossible direction differs from the node's own, and is refused as any other change is.
    let work = work.map_err(|failure| {
        failure.replacing(hipErrorInvalidMemcpyDirection, hipErrorInvalidValue)
    })?;
    Ok(exec.get()?.set_work(node.get()?.handle(), work)?)
}

/// Turns an executable's kernel, copy or fill node on or off.
#[hip_api(hipGraphNodeSetEnabled)]
fn set_enabled(exec: Handle<GraphExec>, node: Handle<Node>, enabled: c_uint) -> HipResult {
    Ok(exec.get()?.set_enabled(node.get()?.handle(), enabled != 0)?)
}

/// Says whether an executable's kernel, copy or fill node is on.
#[hip_api(hipGraphNodeGetEnabled)]
fn is_enabled(exec: Handle<GraphExec>, node: Handle<Node>, enabled: Out<c_uint>) -> HipResult {
    enabled.required()?.write(exec.get()?.is_enabled(node.get()?.handle())?.into());
    Ok(())
}
