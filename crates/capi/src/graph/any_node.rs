//! The calls that work on nodes of every type.

use super::*;

/// Writes a node's type.
#[hip_api(hipGraphNodeGetType)]
fn node_type(node: Handle<Node>, node_type: Out<hipGraphNodeType>) -> HipResult {
    node_type.required()?.write(match node.get()?.work()?.kind() {
        NodeKind::Empty => hipGraphNodeType::hipGraphNodeTypeEmpty,
        NodeKind::Kernel => hipGraphNodeType::hipGraphNodeTypeKernel,
        NodeKind::Copy => hipGraphNodeType::hipGraphNodeTypeMemcpy,
        NodeKind::Fill => hipGraphNodeType::hipGraphNodeTypeMemset,
        NodeKind::HostCall => hipGraphNodeType::hipGraphNodeTypeHost,
        NodeKind::Child => hipGraphNodeType::hipGraphNodeTypeGraph,
        NodeKind::Record => hipGraphNodeType::hipGraphNodeTypeEventRecord,
        NodeKind::Wait => hipGraphNodeType::hipGraphNodeTypeWaitEvent,
        NodeKind::Allocate => hipGraphNodeType::hipGraphNodeTypeMemAlloc,
        NodeKind::Free => hipGraphNodeType::hipGraphNodeTypeMemFree,
        NodeKind::Batch => hipGraphNodeType::hipGraphNodeTypeBatchMemOp,
    });
    Ok(())
}

fn work(parameters: &hipGraphNodeParams) -> HipResult<Work> {
    let of = &parameters.__bindgen_anon_1;
    // SAFETY: the type says which member of the union the program filled in for this call.
    unsafe {
        match parameters.type_ {
            hipGraphNodeType::hipGraphNodeTypeEmpty => Ok(Operation::Empty.into()),
            hipGraphNodeType::hipGraphNodeTypeKernel => kernel::work(In::new(&of.kernel)),
            hipGraphNodeType::hipGraphNodeTypeMemcpy => copy::work(In::new(&of.memcpy.copyParams)),
            hipGraphNodeType::hipGraphNodeTypeMemset => fill::work(In::new(&of.memset)),
            hipGraphNodeType::hipGraphNodeTypeHost => control::host(In::new(&of.host)),
            hipGraphNodeType::hipGraphNodeTypeGraph => {
                control::child(Handle::from_pointer(of.graph.graph))
            }
            hipGraphNodeType::hipGraphNodeTypeEventRecord => {
                control::record(Handle::from_pointer(of.eventRecord.event))
            }
            hipGraphNodeType::hipGraphNodeTypeWaitEvent => {
                control::wait(Handle::from_pointer(of.eventWait.event))
            }
            hipGraphNodeType::hipGraphNodeTypeMemAlloc => memory::allocation(&of.alloc),
            hipGraphNodeType::hipGraphNodeTypeMemFree => Ok(Work::free(of.free.dptr as usize)?),
            hipGraphNodeType::hipGraphNodeTypeExtSemaphoreSignal
            | hipGraphNodeType::hipGraphNodeTypeExtSemaphoreWait => {
                Err(Failure::new(hipErrorNotSupported, "there are no external semaphores"))
            }
            other => Err(invalid(format!("no node has type {} and these parameters", other.0))),
        }
    }
}

/// Adds a node of any type.
#[hip_api(hipGraphAddNode)]
fn add(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    parameters: Out<hipGraphNodeParams>,
) -> HipResult {
    let place = parameters.required()?;
    let (mut parameters, mut address) = (place.read(), None);
    add_node(node, graph, after.slice(count)?, || {
        work(&parameters).inspect(|work| address = memory::allocated_address(work))
    })?;
    if let Some(address) = address {
        parameters.__bindgen_anon_1.alloc.dptr = address;
        place.write(parameters);
    }
    Ok(())
}

/// Changes a node of any type but allocation and free.
#[hip_api(hipGraphNodeSetParams)]
fn set(node: Handle<Node>, parameters: In<hipGraphNodeParams>) -> HipResult {
    Ok(node.get()?.set_work(work(parameters.required()?)?)?)
}

/// Changes an executable's node of any type but allocation and free.
#[hip_api(hipGraphExecNodeSetParams)]
fn update(
    exec: Handle<GraphExec>,
    node: Handle<Node>,
    parameters: In<hipGraphNodeParams>,
) -> HipResult {
    update_node(exec, node, work(parameters.required()?))
}
